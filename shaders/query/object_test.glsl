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
#include "shaders/visibility/hiz.glsl"
#include "shaders/visibility/polygon_offset.glsl"
#include "shaders/query/objects.glsl"

#define PRECISION uint((VARIANT & QUERY_PRECISION_MASK) >> QUERY_PRECISION_SHIFT)
// Plain boxes are tested only in view 0, so that the compiler knows where its matrix is.
#define VIEW (IS_GENERAL ? parameters.view : 0u)
#define MAY_MERGE IS_GENERAL

hiz_box read_padded_box(hiz_view view, uint object)
{
    view.margin = IS_GENERAL ? parameters.margin : 0.0;
    return read_box(view, object, IS_GENERAL ? parameters.padding : 0.0);
}

hiz_box with_polygon_offset(hiz_box box)
{
    if (IS_GENERAL && parameters.offset_factor + parameters.offset_units > 0.0)
        box = hiz_apply_polygon_offset(box, parameters.offset_factor, parameters.offset_units);
    return box;
}

uint test_object(uint object, uint precision_level)
{
    if (!is_live(object))
        return HIZ_REASON_NONE;
    hiz_box box = read_padded_box(hiz_get_view(VIEW), object);
    // With old depth and a new camera, only what lies wholly in the old view can be occluded.
    if (IS_GENERAL && parameters.has_frustum && box.is_valid) {
        hiz_view new_view = hiz_view(parameters.frustum, parameters.frustum_origin, 0.0, 0, true);
        hiz_box in_new_view = read_padded_box(new_view, object);
        if (in_new_view.is_valid && hiz_is_outside(in_new_view))
            return HIZ_REASON_OUTSIDE;
        if (!hiz_is_wholly_inside(box))
            return HIZ_REASON_VISIBLE;
    }
    float min_size = IS_GENERAL ? parameters.min_size : 0.0;
    return hiz_constant_time_test(with_polygon_offset(box), precision_level, min_size);
}
