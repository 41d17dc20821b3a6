// Tests objects against one view. Each stage of hiz.glsl leaves fewer boxes undecided, and the
// group packs those together so that the next, dearer stage runs on full warps.
#define JOB_WORDS QUERY_WORDS
#define HIZ_IS_NBUFFER ((VARIANT & QUERY_IS_NBUFFER) != 0)
#define IS_TIGHT ((VARIANT & QUERY_IS_TIGHT) != 0)
#include "job.glsl"

layout(local_size_x = GROUP_SIZE) in;

#include "hiz.glsl"
#include "objects.glsl"
#include "verdicts.glsl"

#if IS_IN_TREE
#include "tree.glsl"
#else
#define run_count() (((job_word(JOB_COUNT) - 1u) >> job_word(QUERY_RUN_SHIFT)) + 1u)
#define listed_run(run) (run)
#define RUN_IS_OUTSIDE 0u
#define settle store_verdict
#endif

#if IS_TIGHT
#include "descent.glsl"
#define after_glance stack // free until the descent starts
shared uint after_look[QUERY_BOXES_PER_THREAD * GROUP_SIZE];
#else
shared uint after_glance[QUERY_BOXES_PER_THREAD * GROUP_SIZE];
#endif
shared uint after_glance_count, after_look_count;

#define job_vec4(at) uintBitsToFloat(job[(at) >> 2])
#define read_padded_box(view, object) read_box(view, object, job_float(QUERY_PADDING))

hiz_view frustum_view()
{
    const int at = QUERY_FRUSTUM_VIEW;
    return hiz_view(mat4(job_vec4(at), job_vec4(at + 4), job_vec4(at + 8), job_vec4(at + 12)),
                    job_vec4(at + 16), job_vec4(QUERY_FRUSTUM_ORIGIN).xyz,
                    job_vec4(QUERY_FRUSTUM_ORIGIN + 4), 0, true);
}

uint glance_at(hiz_view view, uint object)
{
    if (!is_live(object))
        return HIZ_REASON_NONE;
    hiz_box box = read_padded_box(view, object);
    if (IS_GENERAL && job_flag(QUERY_HAS_FRUSTUM) && box.trusted) {
        hiz_box now = read_padded_box(frustum_view(), object);
        if (now.trusted && hiz_is_outside(now))
            return HIZ_REASON_OUTSIDE;
        if (!hiz_is_wholly_inside(box))
            return HIZ_REASON_VISIBLE;
    }
    return hiz_glance(box);
}

// Groups take short runs of objects in turn. Neighbours in an array tend to be equally hard, so a
// group with one long run could be left with all of the work. Returns this thread's tests.
uint glance_at_all(hiz_view view)
{
    uint shift = job_word(QUERY_RUN_SHIFT), runs = run_count(), tests = 0u;
    uint in_run = THREAD & ((1u << shift) - 1u);
    uint first = (THREAD >> shift) * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    for (uint run = first; run < runs; run += (THREADS >> shift) * gl_NumWorkGroups.x) {
        uint listed = listed_run(run);
        uint object = listed << shift | in_run;
        if (object >= job_word(JOB_COUNT))
            continue;
        uint reason = HIZ_REASON_OUTSIDE;
        if ((listed & RUN_IS_OUTSIDE) == 0u) {
            reason = glance_at(view, object);
            tests++;
        }
        if (reason == HIZ_UNDECIDED)
            after_glance[atomicAdd(after_glance_count, 1u)] = object;
        else
            settle(object, reason);
    }
    return tests;
}

void look_at_rest(hiz_view view)
{
    uint precision_level = job_word(QUERY_PRECISION);
    if (!IS_TIGHT && precision_level != HIZ_PRECISION_COARSE)
        precision_level = HIZ_PRECISION_FAST;
    for (uint i = THREAD; i < after_glance_count; i += THREADS) {
        uint object = after_glance[i];
        uint reason =
            hiz_look(read_padded_box(view, object), precision_level, job_float(QUERY_MIN_SIZE));
#if IS_TIGHT
        if (reason == HIZ_UNDECIDED)
            after_look[atomicAdd(after_look_count, 1u)] = object;
        else
#endif
            settle(object, reason);
    }
}

#if IS_TIGHT
void descend_into_rest(hiz_view view)
{
    uint total = after_look_count;
    for (uint first = 0u; first < total; first += SHAPES) {
        uint count = min(total - first, SHAPES);
        if (THREAD < count) {
            hiz_box box = read_padded_box(view, after_look[first + THREAD]);
            shapes[THREAD] = hiz_make_shape(box, hiz_bound(box));
        }
        descend_together(count, view.layer);
        if (THREAD < count)
            settle(after_look[first + THREAD],
                   shape_seen[THREAD] ? HIZ_REASON_VISIBLE : HIZ_REASON_OCCLUDED);
    }
}
#endif

void main()
{
    if (THREAD == 0u) {
        after_glance_count = 0u;
        after_look_count = 0u;
#if IS_IN_TREE
        start_level();
#endif
    }
    synchronize();

    hiz_view view = hiz_get_view(job_word(STORE_VIEW));
    uint tests = glance_at_all(view);
    synchronize();
    look_at_rest(view);
#if IS_TIGHT
    synchronize();
    descend_into_rest(view);
#endif
#if IS_IN_TREE
    finish_level(tests);
#endif
}
