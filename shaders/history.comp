// Two-phase culling. For each object, the history holds the views that last saw it and, above
// them, the views for which the replay has handed it out.
#define JOB_WORDS HISTORY_WORDS
#include "job.glsl"

layout(local_size_x = GROUP_SIZE) in;
layout(std430, binding = 0) buffer verdicts_block { uint verdicts[]; };
layout(std430, binding = 1) buffer history_block { uint history[]; };
layout(std430, binding = 2) readonly buffer live_block { uint live[]; };

void replay(uint object, uint verdict_at, uint history_at)
{
    bool is_live = !job_flag(OBJECTS_HAS_LIVE_COUNT) || object < live[element_at(2, 0u)];
    uint views = is_live ? history[history_at] & VERDICT_VIEWS : 0u;
    uint handed_out = views == 0u || job_flag(HISTORY_IS_PER_VIEW) ? views : VERDICT_VIEWS;
    history[history_at] = handed_out << VERDICT_SHIFT | views;
    verdicts[verdict_at] = views == 0u ? 0u : HIZ_REASON_VISIBLE << VERDICT_SHIFT | views;
}

void update(uint object, uint verdict_at, uint history_at)
{
    bool was_replayed = object < job_word(HISTORY_REPLAYED);
    uint handed_out = was_replayed ? history[history_at] >> VERDICT_SHIFT : 0u;
    uint views = verdicts[verdict_at] & VERDICT_VIEWS, fresh = views & ~handed_out;
    history[history_at] = views;
    if (views != fresh)
        verdicts[verdict_at] =
            (fresh != 0u ? HIZ_REASON_VISIBLE : HIZ_REASON_ALREADY_DRAWN) << VERDICT_SHIFT | fresh;
}

void main()
{
    uint index = gl_GlobalInvocationID.x;
    if (index >= job_word(JOB_COUNT))
        return;
    if (job_flag(HISTORY_IS_REPLAY))
        replay(job_word(JOB_START) + index, element_at(0, index), element_at(1, index));
    else
        update(job_word(JOB_START) + index, element_at(0, index), element_at(1, index));
}
