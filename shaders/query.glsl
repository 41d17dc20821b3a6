// What the kernels of a query share: the view, and the first look at an object.
#define JOB_WORDS QUERY_WORDS
#define HIZ_IS_NBUFFER ((VARIANT & QUERY_IS_NBUFFER) != 0)
#define HIZ_IS_ENCODED ((VARIANT & QUERY_IS_ENCODED) != 0)
// Plain boxes are for a single view, whose matrix is then a constant to the compiler.
#define MAY_MERGE IS_GENERAL
#define VIEW (IS_GENERAL ? job_word(STORE_VIEW) : 0u)
#if HAS_SUBGROUPS
// The first two invocations stand for all. If they are not running, any answer will do.
#define HIZ_IS_SCATTERED(x) (abs(subgroupShuffle(x, 0u) - subgroupShuffle(x, 1u)) > 32.0)
#endif
#include "job.glsl"
#include "hiz.glsl"
#include "objects.glsl"
#include "offset.glsl"

#define PRECISION uint((VARIANT & QUERY_PRECISION_MASK) >> QUERY_PRECISION_SHIFT)

hiz_box read_padded_box(hiz_view view, uint object)
{
    view.margin = IS_GENERAL ? job_float(QUERY_MARGIN) : 0.0;
    return read_box(view, object, IS_GENERAL ? job_float(QUERY_PADDING) : 0.0);
}

hiz_box with_polygon_offset(hiz_box box)
{
    float factor = job_float(QUERY_OFFSET_FACTOR), units = job_float(QUERY_OFFSET_UNITS);
    if (IS_GENERAL && factor + units > 0.0)
        box = hiz_apply_offset(box, factor, units);
    return box;
}

hiz_view frustum_view()
{
    const int at = QUERY_FRUSTUM_VIEW;
    return hiz_view(job_mat4(at), job_vec4(at + HIZ_VIEW_NEARNESS_ERROR).xyz,
                    job_vec4(at + HIZ_VIEW_BASE_ERROR), job_vec4(QUERY_FRUSTUM_ORIGIN).xyz,
                    job_vec4(QUERY_FRUSTUM_ORIGIN + 4), 0.0, 0, true);
}

uint look_at(uint object, uint precision_level)
{
    if (!is_live(object))
        return HIZ_REASON_NONE;
    hiz_box box = read_padded_box(hiz_get_view(VIEW), object);
    if (IS_GENERAL && job_flag(QUERY_HAS_FRUSTUM) && box.trusted) {
        hiz_box now = read_padded_box(frustum_view(), object);
        if (now.trusted && hiz_is_outside(now))
            return HIZ_REASON_OUTSIDE;
        if (!hiz_is_wholly_inside(box))
            return HIZ_REASON_VISIBLE;
    }
    float min_size = IS_GENERAL ? job_float(QUERY_MIN_SIZE) : 0.0;
    return hiz_look(with_polygon_offset(box), precision_level, min_size);
}
