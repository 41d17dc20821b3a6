// Writes one view's answer for an object: as the host's own result, or as a verdict.
#include "job.glsl"

layout(std430, binding = 0) buffer verdicts_block { uint verdicts[]; };

void store_verdict(uint object, uint reason)
{
    uint at = element_at(0, object);
    uint word = reason == HIZ_REASON_VISIBLE ? job_word(STORE_VISIBLE_WORD)
                                             : reason * job_word(STORE_REASON_SCALE);
    if (job_flag(STORE_MERGES)) {
        uint earlier = verdicts[at];
        word = (min(word, earlier) & ~VERDICT_VIEWS) | ((word | earlier) & VERDICT_VIEWS);
    }
    verdicts[at] = word;
}
