// What the kernels of a query share: reading an object, and its constant-time test.
#include "shaders/query/parameters.h"
#define PARAMETERS hiz_query_parameters
#include "shaders/core/kernel.glsl"

#define HIZ_IS_NBUFFER HAS(QUERY_IS_NBUFFER)
#define HIZ_IS_ENCODED HAS(QUERY_IS_ENCODED)
// A later far plane may lie further out, so what is past this one is tested as if it lay on it.
#define HIZ_IS_CLAMPED (HAS(QUERY_IS_LATE) || hiz_pyramid.depth.is_clamped)
#if HAS_SUBGROUPS
// The first two invocations stand for the subgroup. If they are not running, any answer will do.
#define HIZ_IS_SCATTERED(x) (abs(subgroupShuffle(x, 0u) - subgroupShuffle(x, 1u)) > 32.0)
#endif
#define PRECISION uint(VARIANT >> QUERY_PRECISION_SHIFT)
#define HIZ_IS_EXACT(bounds) (PRECISION == HIZ_PRECISION_EXACT)
#define HAS_OPTIONS HAS(QUERY_HAS_OPTIONS)
// A loop around the test sets this to a 0 that seems to change on each turn. Otherwise compilers
// move the test's loads and their addresses before the loop, and run out of registers.
uint opaque_zero = 0u;
// The compiler knows where the matrix of view 0 is.
#define VIEW (HAS_OPTIONS ? parameters.view + opaque_zero : 0u)
#define MAY_MERGE HAS_OPTIONS

#include "shaders/query/objects.glsl"
#include "shaders/visibility/hiz.glsl"
#include "shaders/visibility/polygon_offset.glsl"
#include "shaders/query/late.glsl"

hiz_box read_padded_box(hiz_view view, uint object)
{
    view.margin = HAS_OPTIONS ? parameters.margin : 0.0;
    return read_box(view, object, HAS_OPTIONS ? parameters.padding : 0.0);
}

// What the descent needs of an object that stays undecided.
struct projection {
    hiz_box box;
    hiz_footprint footprint;
};

uint test_live_object(uint object, uint precision_level, out projection projected)
{
    // The new view comes first, so that only one box at a time takes registers.
    bool is_outside = false;
    if (HAS(QUERY_HAS_FRUSTUM)) {
        hiz_view new_view = hiz_view(parameters.frustum, parameters.frustum_origin, 0.0, 0, true);
        hiz_box in_new_view = read_padded_box(new_view, object);
        is_outside = all(bvec2(in_new_view.is_valid, hiz_is_outside(in_new_view)));
    }
    hiz_box box = read_padded_box(hiz_get_view(VIEW), object);
    if (HAS(QUERY_HAS_FRUSTUM)) {
        // With old depth and a new camera, only what lies wholly in the old view can be occluded.
        is_outside = all(bvec2(box.is_valid, is_outside));
        box.is_valid = all(bvec3(box.is_valid, !is_outside, hiz_is_wholly_inside(box)));
    }
    if (HAS(QUERY_IS_LATE))
        box = allow_for_later_camera(box);
    if (HAS(QUERY_HAS_OFFSET))
        box = hiz_apply_polygon_offset(box, parameters.offset_factor, parameters.offset_units);
    projected = projection(box, hiz_footprint_of(box));
    float min_size = HAS_OPTIONS ? parameters.min_size : 0.0;
    uint reason = hiz_constant_time_test(box, projected.footprint, precision_level, min_size);
    return is_outside ? HIZ_REASON_OUTSIDE : reason;
}

uint test_object(uint object, uint precision_level, out projection projected)
{
    return is_live(object) ? test_live_object(object, precision_level, projected) : HIZ_REASON_NONE;
}
