// Two-phase culling. For each object, the history holds the views that last saw it, and the verdict
// of the last replay, which says what was handed out.
#define JOB_WORDS HISTORY_WORDS
#include "job.glsl"

layout(local_size_x = GROUP_SIZE) in;
layout(std430, binding = 0) buffer replayed_block { uint replayed[]; };
layout(std430, binding = 1) buffer seen_block { uint seen[]; };
// The serial number of the last replay that conditional rendering let through.
layout(std430, binding = 2) buffer stamp_block { uint stamp[]; };
// For a replay, the live count. For a query, its verdicts.
layout(std430, binding = 3) buffer given_block { uint given[]; };

void replay(uint object, uint index)
{
    bool is_live = !job_flag(OBJECTS_HAS_LIVE_COUNT) || object < given[element_at(3, 0u)];
    uint views = is_live ? seen[element_at(1, index)] : 0u;
    replayed[element_at(0, index)] = views == 0u ? 0u : HIZ_REASON_VISIBLE << VERDICT_SHIFT | views;
    if (object == 0u)
        stamp[element_at(2, 0u)] = job_word(HISTORY_SERIAL);
}

void update(uint object, uint index)
{
    bool was_replayed =
        object < job_word(HISTORY_REPLAYED) && stamp[element_at(2, 0u)] == job_word(HISTORY_SERIAL);
    uint handed_out = was_replayed ? replayed[element_at(0, index)] & VERDICT_VIEWS : 0u;
    if (handed_out != 0u && !job_flag(HISTORY_IS_PER_VIEW))
        handed_out = VERDICT_VIEWS;
    uint views = given[element_at(3, index)] & VERDICT_VIEWS, fresh = views & ~handed_out;
    seen[element_at(1, index)] = views;
    if (views != fresh)
        given[element_at(3, index)] =
            (fresh != 0u ? HIZ_REASON_VISIBLE : HIZ_REASON_ALREADY_DRAWN) << VERDICT_SHIFT | fresh;
}

void main()
{
    uint index = gl_GlobalInvocationID.x;
    if (index >= job_word(JOB_COUNT))
        return;
    if (job_flag(HISTORY_IS_REPLAY))
        replay(job_word(JOB_START) + index, index);
    else
        update(job_word(JOB_START) + index, index);
}
