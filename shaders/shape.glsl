// The shape test: a box's outline and front faces, against cells of the pyramid.
#include "footprint.glsl"
#include "lookup.glsl"

// What one of a box's axes adds to its shape: the front face across it, and the two edges of the
// outline along it. No point (x, y, nearness, 1) of the box has a positive dot product with these.
struct hiz_planes {
    vec4 face;
    vec3 left, right; // without the factor for nearness
};

// A shape is these bounds, and the planes of three axes.
struct hiz_bounds {
    ivec4 pixels;
    float nearness;
    float padding;
};

// Moves a guessed plane out until the box, errors and all, is proven to lie behind it. A bad guess
// thus costs tightness and never the promise. A plane of zeros excludes nothing.
vec4 hiz_certify(hiz_box box, float least_w, vec4 plane)
{
    float scale = dot(abs(plane), vec4(1.0));
    plane *= 1.0 / scale;
    float excess = max(hiz_support(box, plane), 0.0) / least_w;
    plane.w -= excess * (1.0 + HIZ_ROUNDING);
    bool sound = floatBitsToUint(scale) < floatBitsToUint(1e36) && scale > 1e-30 &&
                 excess < HIZ_HUGE && plane.z >= 0.0;
    return sound ? plane : vec4(0.0);
}

vec4 hiz_plane_through(vec4 point, vec4 u, vec4 v)
{
    vec3 normal = cross(u.xyw, v.xyw);
    vec3 rest = u.z * cross(v.xyw, point.xyw) + v.z * cross(point.xyw, u.xyw) + point.z * normal;
    return vec4(-rest.xy, dot(normal, point.xyw), -rest.z);
}

vec3 hiz_edge_through(hiz_box box, float least_w, vec4 point, vec4 direction)
{
    vec3 line = cross(point.xyw, direction.xyw);
    return hiz_certify(box, least_w, vec4(line.xy, 0.0, line.z)).xyw;
}

hiz_planes hiz_make_planes(hiz_box box, float least_w, int axis)
{
    // Rotated to put that axis first.
    mat3x4 axes = box.axes;
    vec4 x = axis == 0 ? axes[0] : axis == 1 ? axes[1] : axes[2];
    vec4 y = axis == 0 ? axes[1] : axis == 1 ? axes[2] : axes[0];
    vec4 z = axis == 0 ? axes[2] : axis == 1 ? axes[0] : axes[1];
    box.extent = axis == 0 ? box.extent : axis == 1 ? box.extent.yzx : box.extent.zxy;
    box.axes = mat3x4(x, y, z);

    mat3 normals = mat3(cross(y.xyw, z.xyw), cross(z.xyw, x.xyw), cross(x.xyw, y.xyw));
    // The centre's offset from the eye along each axis, times the axes' determinant.
    vec3 offset = box.center.xyw * normals;
    bvec3 shows_face = greaterThan(abs(offset), abs(dot(x.xyw, normals[0])) * box.extent);
    vec3 side = mix(vec3(1.0), vec3(-1.0), lessThan(offset, vec3(0.0)));
    float handedness = dot(hiz_plane_through(box.center, y, z), x) < 0.0 ? -1.0 : 1.0;
    vec3 to_front = handedness * side * box.extent;

    vec4 face = hiz_plane_through(box.center + to_front.x * x, y, z);
    // An edge is on the outline where a face that shows meets one that does not.
    vec4 u = to_front.y * y, v = to_front.z * z;
    vec4 along = handedness * side.y * side.z * x;
    return hiz_planes(
        hiz_certify(box, least_w, side.x * face),
        hiz_edge_through(box, least_w, box.center + u + (shows_face.y ? -v : v), along),
        hiz_edge_through(box, least_w, box.center + v + (shows_face.z ? -u : u), -along));
}

hiz_bounds hiz_make_bounds(hiz_box box, hiz_footprint footprint)
{
    return hiz_bounds(hiz_pixels(footprint, box.padding), footprint.nearness, box.padding);
}

// Whether a point of the box is in front of the finest cell under it.
bool hiz_point_shows(int layer, vec4 point)
{
    vec2 half_size = hiz_vec2(HIZ_AT_HALF_SIZE);
    vec3 at = point.xyz / point.w;
    bool drawn = all(lessThan(vec3(abs(at.xy), -point.w), vec3(half_size - 0.25, 0.0)));
    uint key = hiz_finest_cell(layer, ivec2(drawn ? at.xy + half_size : vec2(0.0)));
    return key >= hiz_key_to_show(max(at.z, 0.0)) && drawn;
}

// Most visible boxes show their nearest corner or their centre.
bool hiz_plainly_shows(hiz_box box)
{
    vec3 slope = vec4(0.0, 0.0, box.center.w, -box.center.z) * box.axes;
    vec3 to_front = mix(box.extent, -box.extent, lessThan(slope, vec3(0.0)));
    return any(bvec2(hiz_point_shows(box.layer, box.center + box.axes * to_front),
                     hiz_point_shows(box.layer, box.center)));
}

// Takes the place of the children's four bits once the box is known to be visible.
#define HIZ_SEEN 16u

ivec2 hiz_child(ivec2 cell, int index)
{
    return 2 * cell + hiz_quarter(index);
}

uint hiz_bits(bvec4 set)
{
    return (set.x ? 1u : 0u) | (set.y ? 2u : 0u) | (set.z ? 4u : 0u) | (set.w ? 8u : 0u);
}

// A bit for each of the 2x2 cells from `cell` that lies in a rectangle of cells.
uint hiz_children_within(ivec2 cell, ivec2 first, ivec2 last)
{
    ivec4 x = cell.x + ivec4(0, 1, 0, 1), y = cell.y + ivec4(0, 0, 1, 1);
    return hiz_bits(greaterThanEqual((x - first.x) | (last.x - x) | (y - first.y) | (last.y - y),
                                     ivec4(0)));
}

// 2x2 cells, and how far all, or any, of each one's samples lie in front of some plane.
struct hiz_children {
    vec4 x, y, nearness;
    float reach;
    vec4 all_out, any_out;
    uint touched, inner; // a bit for each: in the bounds, and clear of their border
};

void hiz_cut(inout hiz_children children, vec3 plane, vec4 from_nearness)
{
    vec4 height = plane.x * children.x + (plane.y * children.y + plane.z) + from_nearness;
    float spread = children.reach * (abs(plane.x) + abs(plane.y));
    children.all_out = max(children.all_out, height - spread);
    children.any_out = max(children.any_out, height + spread);
}

void hiz_cut(inout hiz_children children, hiz_planes planes)
{
    hiz_cut(children, planes.face.xyw, planes.face.z * children.nearness);
    hiz_cut(children, planes.left, vec4(0.0));
    hiz_cut(children, planes.right, vec4(0.0));
}

// The children of a cell, before any plane has cut them.
hiz_children hiz_children_of(hiz_bounds bounds, int layer, int parent_level, ivec2 parent)
{
    int level = parent_level - 1;
    ivec2 cell = 2 * parent;
    uvec4 keys = hiz_quad(layer, level, cell);
    vec4 nearness = vec4(hiz_nearness_to_pass(keys.x), hiz_nearness_to_pass(keys.y),
                         hiz_nearness_to_pass(keys.z), hiz_nearness_to_pass(keys.w));
    if (hiz_flag(HIZ_AT_DEPTH_CLAMP))
        nearness = mix(nearness, vec4(-HIZ_HUGE), lessThanEqual(nearness, vec4(0.0)));

    float side = float(1 << level);
    vec2 middle = (vec2(cell) + 0.5) * side - hiz_vec2(HIZ_AT_HALF_SIZE);
    ivec4 cells = bounds.pixels >> level;
    return hiz_children(middle.x + vec4(0.0, side, 0.0, side),
                        middle.y + vec4(0.0, 0.0, side, side), nearness,
                        0.5 * side + hiz_float(HIZ_AT_SAMPLE_REACH) + bounds.padding,
                        nearness - bounds.nearness, nearness - bounds.nearness,
                        hiz_children_within(cell, cells.xy, cells.zw),
                        hiz_children_within(cell, cells.xy + 1, cells.zw - 1));
}

// A bit for each child through which the box might be seen, or HIZ_SEEN.
uint hiz_judge_children(hiz_children children, int parent_level)
{
    int level = parent_level - 1;
    uint open = children.touched & ~hiz_bits(greaterThan(children.all_out, vec4(0.0)));
    // A child that the box fills, in front of its farthest pixel, needs no closer look.
    uint filled = children.inner & hiz_bits(lessThanEqual(children.any_out, vec4(0.0)));
    uint seen = level <= hiz_int(HIZ_AT_SHAPE_LEVEL) ? open
                : level <= hiz_int(HIZ_AT_LAST_LEVEL) ? filled
                                                      : 0u;
    return seen != 0u ? HIZ_SEEN : open;
}

// Where a descent starts if it may begin with 2^doublings cells each way.
int hiz_root_level(ivec4 pixels, int doublings)
{
    int fitting = hiz_level_of(hiz_scale_to_fit(vec4(pixels), float(1 << doublings)));
    return max(fitting, hiz_int(HIZ_AT_SHAPE_LEVEL) + 1);
}
