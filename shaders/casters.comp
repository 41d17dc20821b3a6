// Judges casters against one of the light's views. Objects take up all other storage blocks that
// GL guarantees, so the answers go to scratch, and intervals.comp hands them out.
#define JOB_WORDS CASTERS_WORDS
#include "job.glsl"

layout(local_size_x = GROUP_SIZE) in;
layout(std430, binding = 0) buffer answers_block { uint answers[]; };

#include "litmap.glsl"
#include "objects.glsl"

void main()
{
    uint object = gl_GlobalInvocationID.x;
    if (object >= job_word(JOB_COUNT))
        return;
    uint at = element_at(0, object), reason = HIZ_REASON_NONE;
    vec2 interval = vec2(0.0);
    if (job_flag(CASTERS_HAS_LIGHT_DEPTH) && answers[at] == HIZ_REASON_OCCLUDED) {
        reason = HIZ_REASON_OCCLUDED;
    } else if (is_live(object)) {
        hiz_view view = hiz_get_light_view(job_word(CASTERS_VIEW));
        view.margin = job_float(CASTERS_MARGIN);
        hiz_box box = read_box(view, object, hiz_float(HIZ_AT_CASTER_PADDING));
        reason = hiz_judge_caster(box, interval);
    }
    answers[at] = reason;
    answers[at + 1u] = floatBitsToUint(interval.x);
    answers[at + 2u] = floatBitsToUint(interval.y);
}
