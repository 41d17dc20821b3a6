// Writes one view's answer for an object: as the host's own result, or as a verdict.
#include "job.glsl"

#ifndef MAY_MERGE
#define MAY_MERGE true
#endif

layout(std430, binding = 0) buffer verdicts_block { uint verdicts[]; };

// Marks a word that awaits the descent. The rest of it is left as an earlier view wrote it.
#define AWAITS_DESCENT 0x80000000u

void store_verdict(uint object, uint reason)
{
    uint at = element_at(0, object);
    uint word = reason == HIZ_REASON_VISIBLE ? job_word(STORE_VISIBLE_WORD)
                                             : reason * job_word(STORE_REASON_SCALE);
    if (MAY_MERGE && job_flag(STORE_MERGES)) {
        uint earlier = verdicts[at] & ~AWAITS_DESCENT;
        word = (min(word, earlier) & ~VERDICT_VIEWS) | ((word | earlier) & VERDICT_VIEWS);
    }
    verdicts[at] = word;
}

void defer_verdict(uint object)
{
    uint at = element_at(0, object);
    bool merges = MAY_MERGE && job_flag(STORE_MERGES);
    verdicts[at] = (merges ? verdicts[at] : job_word(STORE_VISIBLE_WORD)) | AWAITS_DESCENT;
}

bool is_deferred(uint object)
{
    return verdicts[element_at(0, object)] >= AWAITS_DESCENT;
}
