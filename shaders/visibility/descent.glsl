// The descent: a quadtree traversal of the pyramid, which tests cells against a box's planes.
//
// A cell stands for the space in front of its farthest depth, where a fragment could pass. If all
// of that lies outside one plane, no fragment of the box passes there, and the cell is dropped.
// Otherwise the cell is open, and its four children are tested. An open cell of the finest level
// makes the box visible.
#include "shaders/visibility/depth_test.glsl"
#include "shaders/visibility/footprint.glsl"
#include "shaders/visibility/planes.glsl"
#include "shaders/visibility/rectangle.glsl"
#include "shaders/visibility/samples.glsl"

// A kernel may define this as a constant.
#ifndef HIZ_IS_EXACT
#define HIZ_IS_EXACT(bounds) (bounds).is_exact
#endif

// What the descent needs of a box besides its planes.
struct hiz_bounds {
    ivec4 pixels;
    float nearness;
    float reach; // of a pixel's samples past its border, with the padding
    bool is_sphere, is_exact;
};

hiz_bounds hiz_make_bounds(hiz_box box, hiz_footprint footprint, uint precision_level)
{
    bool is_exact = precision_level == HIZ_PRECISION_EXACT;
    float reach = is_exact ? hiz_exact_reach(footprint, box.padding)
                           : hiz_pyramid.depth.sample_reach + box.padding;
    vec4 rectangle =
        is_exact ? hiz_sample_rectangle(footprint, reach) : hiz_rectangle(footprint, box.padding);
    return hiz_bounds(ivec4(rectangle), footprint.nearness, reach, box.is_sphere, is_exact);
}

int hiz_finest_level(hiz_bounds bounds)
{
    return HIZ_IS_EXACT(bounds) ? hiz_pyramid.finest_exact_level : hiz_pyramid.finest_descent_level;
}

// Whether a point is on screen, and in front of the finest cell under it.
bool hiz_point_shows(int layer, vec4 point)
{
    vec2 half_size = hiz_pyramid.half_size;
    vec3 at = point.xyz / point.w;
    bool drawn = all(lessThan(vec3(abs(at.xy), -point.w), vec3(half_size - 0.25, 0.0)));
    uint key = hiz_finest_cell(layer, ivec2(drawn ? at.xy + half_size : vec2(0.0)));
    return key >= hiz_key_to_show(max(at.z, 0.0)) && drawn;
}

// Most visible boxes show their nearest corner or their centre, and so need no descent.
bool hiz_corner_or_center_shows(hiz_box box)
{
    vec3 slope = vec4(0.0, 0.0, box.center.w, -box.center.z) * box.axes;
    vec3 to_front = mix(box.extent, -box.extent, lessThan(slope, vec3(0.0)));
    if (HIZ_IS_SPHERE(box))
        to_front = box.extent * slope * inversesqrt(dot(slope, slope) + HIZ_TINY_SQUARE);
    return any(bvec2(hiz_point_shows(box.layer, box.center + box.axes * to_front),
                     hiz_point_shows(box.layer, box.center)));
}

ivec2 hiz_child(ivec2 cell, int index)
{
    return 2 * cell + hiz_quadrant(index);
}

uint hiz_bits(bvec4 set)
{
    uvec4 bits = uvec4(set) * uvec4(1u, 2u, 4u, 8u);
    return bits.x | bits.y | bits.z | bits.w;
}

// A bit for each of the 2x2 cells from `cell` that lies in a rectangle of cells.
uint hiz_children_within(ivec2 cell, ivec2 first, ivec2 last)
{
    ivec4 x = cell.x + ivec4(0, 1, 0, 1), y = cell.y + ivec4(0, 0, 1, 1);
    return hiz_bits(greaterThanEqual((x - first.x) | (last.x - x) | (y - first.y) | (last.y - y),
                                     ivec4(0)));
}

// The four children of a cell, one in each component.
struct hiz_children {
    vec4 x, y;     // of the centre
    vec4 nearness; // the least that could pass the depth test
    float radius;  // from a centre to its furthest samples, with the padding
    // These are positive once some plane has all of a child outside it, or any part of it.
    vec4 all_outside, any_outside;
    uint touched; // a bit for each child in the box's rectangle
    uint inner;   // a bit for each that is also clear of the rectangle's border
};

// The box's greatest nearness serves as the first plane.
hiz_children hiz_children_of(hiz_bounds bounds, int layer, int parent_level, ivec2 parent)
{
    int level = parent_level - 1;
    ivec2 cell = 2 * parent;
    // Cells that are finer than the pyramid's blocks take their block's key.
    bool is_in_block = HIZ_IS_EXACT(bounds) && level < hiz_pyramid.first_level;
    uvec4 keys =
        is_in_block ? uvec4(hiz_finest_cell(layer, cell << level)) : hiz_quad(layer, level, cell);
    vec4 nearness = vec4(hiz_nearness_to_pass(keys.x), hiz_nearness_to_pass(keys.y),
                         hiz_nearness_to_pass(keys.z), hiz_nearness_to_pass(keys.w));
    // Under depth clamp, anything past the far plane passes where the depth is far.
    if (HIZ_IS_CLAMPED)
        nearness = mix(nearness, vec4(-HIZ_HUGE), lessThanEqual(nearness, vec4(0.0)));

    float side = float(1 << level);
    vec2 middle = (vec2(cell) + 0.5) * side - hiz_pyramid.half_size;
    ivec4 cells = bounds.pixels >> level;
    return hiz_children(middle.x + vec4(0.0, side, 0.0, side),
                        middle.y + vec4(0.0, 0.0, side, side), nearness,
                        0.5 * side + bounds.reach,
                        nearness - bounds.nearness, nearness - bounds.nearness,
                        hiz_children_within(cell, cells.xy, cells.zw),
                        hiz_children_within(cell, cells.xy + 1, cells.zw - 1));
}

// No plane falls with nearness, so a child's least nearness gives its least height over the plane.
void hiz_cut(inout hiz_children children, vec3 plane, vec4 from_nearness)
{
    vec4 height = plane.x * children.x + (plane.y * children.y + plane.z) + from_nearness;
    float spread = children.radius * (abs(plane.x) + abs(plane.y));
    children.all_outside = max(children.all_outside, height - spread);
    children.any_outside = max(children.any_outside, height + spread);
}

void hiz_cut(inout hiz_children children, hiz_planes planes)
{
    hiz_cut(children, planes.face.xyw, planes.face.z * children.nearness);
    hiz_cut(children, planes.left, vec4(0.0));
    hiz_cut(children, planes.right, vec4(0.0));
}

// A cone is convex, so each child is cut by the tangent plane that faces the child's centre.
void hiz_cut(inout hiz_children children, hiz_cone cone)
{
    vec4 x = children.x, y = children.y;
    vec4 across = cone.across.x * x + (cone.across.y * y + cone.across.z);
    vec4 up = cone.up.x * x + (cone.up.y * y + cone.up.z);
    vec4 front = cone.front.x * x + (cone.front.y * y + cone.front.w);
    front = clamp(front + cone.front.z * children.nearness, 0.0, HIZ_HUGE_ROOT);
    vec4 square = across * across + up * up + front * front;
    vec4 inverse_length = inversesqrt(square + HIZ_TINY_SQUARE);
    vec4 height = square * inverse_length - (cone.limit.x * x + (cone.limit.y * y + cone.limit.z));

    mat3x4 normals = mat3x4(across * inverse_length, up * inverse_length, front * inverse_length);
    vec3 per_x = vec3(cone.across.x, cone.up.x, cone.front.x);
    vec3 per_y = vec3(cone.across.y, cone.up.y, cone.front.y);
    vec4 slope = abs(normals * per_x - cone.limit.x) + abs(normals * per_y - cone.limit.y);
    float steepest = length(abs(per_x) + abs(per_y)) + abs(cone.limit.x) + abs(cone.limit.y);
    children.all_outside = max(children.all_outside, height - children.radius * slope);
    children.any_outside = max(children.any_outside, height + children.radius * steepest);
}

#define HIZ_BOX_SHOWS 16u

// After all cuts: a bit for each open child, or HIZ_BOX_SHOWS if the descent is over.
uint hiz_open_children(hiz_children children, int parent_level, int finest_level)
{
    int level = parent_level - 1;
    uint open = children.touched & ~hiz_bits(greaterThan(children.all_outside, vec4(0.0)));
    // A box that covers a whole child, in front of its farthest depth, shows at that depth's pixel.
    uint covered = children.inner & hiz_bits(lessThanEqual(children.any_outside, vec4(0.0)));
    uint showing = level <= finest_level ? open : level <= hiz_pyramid.last_level ? covered : 0u;
    return showing != 0u ? HIZ_BOX_SHOWS : open;
}

uint hiz_visit(hiz_bounds bounds, hiz_planes x, hiz_planes y, hiz_planes z, int layer, int level,
               ivec2 cell)
{
    hiz_children children = hiz_children_of(bounds, layer, level, cell);
    if (HIZ_IS_SPHERE(bounds)) {
        hiz_cut(children, hiz_cone_in(x, y));
    } else {
        hiz_cut(children, x);
        hiz_cut(children, y);
        hiz_cut(children, z);
    }
    return hiz_open_children(children, level, hiz_finest_level(bounds));
}

// One invocation visits at most this many cells, and then answers "visible".
#ifndef HIZ_DESCENT_BUDGET
#define HIZ_DESCENT_BUDGET 1024
#endif

// The whole descent in one invocation, depth first. The library's kernels share it out instead.
uint hiz_descend_alone(hiz_box box, hiz_footprint footprint, uint precision_level)
{
    hiz_bounds bounds = hiz_make_bounds(box, footprint, precision_level);
    hiz_planes x = hiz_make_planes(box, footprint.least_w, 0);
    hiz_planes y = hiz_make_planes(box, footprint.least_w, 1);
    hiz_planes z = hiz_make_planes(box, footprint.least_w, 2);
    // The root is the finest cell that holds the whole rectangle.
    ivec2 differing = bounds.pixels.xy ^ bounds.pixels.zw;
    int root = max(hiz_highest_bit(differing.x | differing.y), hiz_finest_level(bounds)) + 1;
    int level = root;
    ivec2 cell = bounds.pixels.xy >> root;
    uint pending[18]; // the children still to visit, for each level of the path
    pending[root] = 0u;
    for (int visits = 0; visits < HIZ_DESCENT_BUDGET; visits++) {
        uint open = hiz_visit(bounds, x, y, z, box.layer, level, cell);
        if (open == HIZ_BOX_SHOWS)
            break;
        while (open == 0u && level < root) {
            open = pending[++level];
            cell >>= 1;
        }
        if (open == 0u)
            return HIZ_REASON_OCCLUDED;
        pending[level--] = open & (open - 1u);
        cell = hiz_child(cell, hiz_lowest_bit(open));
    }
    return HIZ_REASON_VISIBLE;
}
