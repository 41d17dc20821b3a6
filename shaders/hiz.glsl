// libhiz's visibility test. The library's kernels and the host's shaders both run this text.
//
// For hosts: hiz_box_visible(), hiz_sprite_visible(), hiz_caster_interval() and the hiz_test_*()
// functions at the end. Other names that start with hiz_ or HIZ_ are private and may change.
#include "litmap.glsl"
#include "shape.glsl"

// The verdict of a stage that leaves the box to the next.
#define HIZ_UNDECIDED 7u

// Cells that one invocation visits before it gives up and answers visible.
#ifndef HIZ_DESCENT_BUDGET
#define HIZ_DESCENT_BUDGET 1024
#endif

bool hiz_is_too_small(hiz_box box, hiz_footprint footprint, float min_size)
{
    vec2 size = footprint.high - footprint.low + 2.0 * box.padding;
    return min_size > 0.0 && max(size.x, size.y) < min_size;
}

// Whether neighbouring invocations look at distant pixels. The answer affects only the speed.
#ifndef HIZ_IS_SCATTERED
#define HIZ_IS_SCATTERED(x) true
#endif

// One lookup settles most boxes. But some invocation of almost every subgroup goes on to four, so
// in an atlas the one pays only if those would miss the cache.
bool hiz_is_span_hidden(int layer, vec4 span, float nearness, bool is_coarse)
{
    uint to_show = hiz_key_to_show(nearness);
    if (HIZ_IS_NBUFFER) {
        ivec4 blocks = ivec4(span) >> hiz_int(HIZ_AT_FIRST_LEVEL);
        bool is_exact;
        if (hiz_cover_with_square(layer, blocks, is_exact) < to_show)
            return true;
        return !is_coarse && !is_exact && hiz_cover_with_squares(layer, blocks) < to_show;
    }
    if (is_coarse)
        return hiz_cover_with_gather(layer, span) < to_show;
    if (HIZ_IS_SCATTERED(span.x) && hiz_cover_at_a_glance(layer, span) < to_show)
        return true;
    return hiz_cover_with_gathers(layer, span) < to_show;
}

// The stage that takes constant time. Only HIZ_PRECISION_TIGHT leaves boxes undecided.
uint hiz_look(hiz_box box, uint precision_level, float min_size)
{
    if (!box.trusted)
        return HIZ_REASON_VISIBLE;
    hiz_footprint footprint = hiz_bound(box);
    if (hiz_is_off_screen(footprint, box.padding))
        return HIZ_REASON_OUTSIDE;
    if (hiz_is_too_small(box, footprint, min_size))
        return HIZ_REASON_TOO_SMALL;
    vec4 span = hiz_span(footprint, box.padding);
    bool is_coarse = precision_level == HIZ_PRECISION_COARSE;
    if (hiz_is_span_hidden(box.layer, span, footprint.nearness, is_coarse))
        return HIZ_REASON_OCCLUDED;
    if (is_coarse || precision_level == HIZ_PRECISION_FAST)
        return HIZ_REASON_VISIBLE;
    ivec4 cells = ivec4(span) >> hiz_int(HIZ_AT_SHAPE_LEVEL);
    bool settled = footprint.least_w == 0.0 || cells.xy == cells.zw || hiz_plainly_shows(box);
    return settled ? HIZ_REASON_VISIBLE : HIZ_UNDECIDED;
}

// The descent, for one invocation alone: depth first through the cells that are open.
uint hiz_descend(hiz_box box)
{
    hiz_footprint footprint = hiz_bound(box);
    hiz_bounds bounds = hiz_make_bounds(box, footprint);
    hiz_planes x = hiz_make_planes(box, footprint.least_w, 0);
    hiz_planes y = hiz_make_planes(box, footprint.least_w, 1);
    hiz_planes z = hiz_make_planes(box, footprint.least_w, 2);
    ivec2 differing = bounds.pixels.xy ^ bounds.pixels.zw;
    int root = max(hiz_highest_bit(differing.x | differing.y), hiz_int(HIZ_AT_SHAPE_LEVEL)) + 1;
    int level = root;
    ivec2 cell = bounds.pixels.xy >> root;
    uint pending[18]; // the children still to visit, for each level of the path
    pending[root] = 0u;
    for (int visits = 0; visits < HIZ_DESCENT_BUDGET; visits++) {
        hiz_children children = hiz_children_of(bounds, box.layer, level, cell);
        hiz_cut(children, x);
        hiz_cut(children, y);
        hiz_cut(children, z);
        uint open = hiz_judge_children(children, level);
        if (open == HIZ_SEEN)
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

uint hiz_judge(hiz_box box, uint precision_level)
{
    uint reason = hiz_look(box, precision_level, 0.0);
    return reason == HIZ_UNDECIDED ? hiz_descend(box) : reason;
}

// Each hiz_test_*() returns a HIZ_REASON_*. Positions are in the world and padding is in pixels.

uint hiz_test_box(vec3 low, vec3 high, uint precision_level, uint view, float padding)
{
    return hiz_judge(hiz_place_corners(hiz_get_view(view), low, high, padding), precision_level);
}

uint hiz_test_oriented_box(vec3 low, vec3 high, mat4 object_to_world, uint precision_level,
                           uint view, float padding)
{
    hiz_box box = hiz_place_oriented(hiz_get_view(view), 0.5 * (low + high), 0.5 * (high - low),
                                     false, object_to_world, padding);
    return hiz_judge(box, precision_level);
}

uint hiz_test_sphere(vec3 center, float radius, uint precision_level, uint view, float padding)
{
    hiz_view seen_from = hiz_get_view(view);
    hiz_box cube = hiz_place_aligned(seen_from, hiz_near_origin(seen_from, center), vec3(radius),
                                     true, padding);
    return hiz_judge(hiz_face_eye(cube), precision_level);
}

// A square of `size` pixels about a point: one lookup, and four more if that square was too large.
uint hiz_test_sprite(vec3 position, float size, uint view)
{
    hiz_view seen_from = hiz_get_view(view);
    hiz_box point = hiz_place_aligned(seen_from, hiz_near_origin(seen_from, position), vec3(0.0),
                                      false, hiz_sprite_padding(size));
    return hiz_look(point, HIZ_PRECISION_FAST, 0.0);
}

bool hiz_box_visible(vec3 low, vec3 high)
{
    return hiz_test_box(low, high, HIZ_PRECISION_DEFAULT, 0u, 0.0) == HIZ_REASON_VISIBLE;
}

bool hiz_sprite_visible(vec3 position, float size)
{
    return hiz_test_sprite(position, size, 0u) == HIZ_REASON_VISIBLE;
}

// With a litmap bound: whether the caster is kept, and its interval as in hiz_caster_desc.
bool hiz_caster_interval(vec3 low, vec3 high, uint view, out vec2 interval)
{
    float padding = hiz_float(HIZ_AT_CASTER_PADDING);
    hiz_box box = hiz_place_corners(hiz_get_light_view(view), low, high, padding);
    return hiz_judge_caster(box, interval) == HIZ_REASON_VISIBLE;
}
