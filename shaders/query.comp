// Tests objects against one view, in constant time. TIGHT defers what stays open to descend.comp.
#include "query.glsl"

#if IS_IN_TREE
layout(local_size_x = GROUP_SIZE) in;
#else
layout(local_size_x = QUERY_THREADS) in;
#endif

#define PRECISION uint(VARIANT >> QUERY_PRECISION_SHIFT)
#define job_vec4(at) uintBitsToFloat(job[(at) >> 2])

hiz_view frustum_view()
{
    const int at = QUERY_FRUSTUM_VIEW;
    return hiz_view(mat4(job_vec4(at), job_vec4(at + 4), job_vec4(at + 8), job_vec4(at + 12)),
                    job_vec4(at + 16), job_vec4(QUERY_FRUSTUM_ORIGIN).xyz,
                    job_vec4(QUERY_FRUSTUM_ORIGIN + 4), 0, true);
}

uint look_at(uint object)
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
    return hiz_look(box, PRECISION, IS_GENERAL ? job_float(QUERY_MIN_SIZE) : 0.0);
}

void answer(uint object, uint reason)
{
    if (PRECISION == HIZ_PRECISION_TIGHT && reason == HIZ_UNDECIDED)
        defer_verdict(host_index(object));
    else
        store_verdict(host_index(object), reason);
}

#if IS_IN_TREE
#include "tree.glsl"
#else
void main()
{
    uint object = gl_GlobalInvocationID.x;
    if (object < job_word(JOB_COUNT))
        answer(object, look_at(object));
}
#endif
