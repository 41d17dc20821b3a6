// What the kernels of a query share: reading an object, and its constant-time test.
#include "shaders/query/parameters.h"
#define PARAMETERS hiz_query_parameters
#include "shaders/core/kernel.glsl"

#define HIZ_IS_NBUFFER ((VARIANT & QUERY_IS_NBUFFER) != 0)
#define HIZ_IS_ENCODED ((VARIANT & QUERY_IS_ENCODED) != 0)
#if HAS_SUBGROUPS
// The first two invocations stand for the subgroup. If they are not running, any answer will do.
#define HIZ_IS_SCATTERED(x) (abs(subgroupShuffle(x, 0u) - subgroupShuffle(x, 1u)) > 32.0)
#endif
#define PRECISION uint(VARIANT >> QUERY_PRECISION_SHIFT)
#define HIZ_IS_EXACT(bounds) (PRECISION == HIZ_PRECISION_EXACT)
#define HAS_OPTIONS ((VARIANT & QUERY_HAS_OPTIONS) != 0)
// The compiler knows where the matrix of view 0 is.
#define VIEW (HAS_OPTIONS ? parameters.view : 0u)
#define MAY_MERGE HAS_OPTIONS

#include "shaders/query/objects.glsl"
#include "shaders/visibility/hiz.glsl"
#if (VARIANT & QUERY_HAS_OFFSET) != 0
#include "shaders/visibility/polygon_offset.glsl"
#endif

hiz_box read_padded_box(hiz_view view, uint object)
{
    view.margin = HAS_OPTIONS ? parameters.margin : 0.0;
    return read_box(view, object, HAS_OPTIONS ? parameters.padding : 0.0);
}

// `box` is set if the object stays undecided.
uint test_object(uint object, uint precision_level, out hiz_box box)
{
    if (!is_live(object))
        return HIZ_REASON_NONE;
    box = read_padded_box(hiz_get_view(VIEW), object);
#if (VARIANT & QUERY_HAS_FRUSTUM) != 0
    // With old depth and a new camera, only what lies wholly in the old view can be occluded.
    if (box.is_valid) {
        hiz_view new_view = hiz_view(parameters.frustum, parameters.frustum_origin, 0.0, 0, true);
        hiz_box in_new_view = read_padded_box(new_view, object);
        if (in_new_view.is_valid && hiz_is_outside(in_new_view))
            return HIZ_REASON_OUTSIDE;
        if (!hiz_is_wholly_inside(box))
            return HIZ_REASON_VISIBLE;
    }
#endif
#if (VARIANT & QUERY_HAS_OFFSET) != 0
    box = hiz_apply_polygon_offset(box, parameters.offset_factor, parameters.offset_units);
#endif
    return hiz_constant_time_test(box, precision_level, HAS_OPTIONS ? parameters.min_size : 0.0);
}
