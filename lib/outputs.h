/* A validated hiz_outputs, and the passes that fill it from a verdict for each object. */
#ifndef HIZ_OUTPUTS_H
#define HIZ_OUTPUTS_H

#include "lib/pass.h"

typedef struct {
    hiz_span items, count, templates; /* no count for draws that are copied slot for slot */
    uint32_t base;
    bool is_wanted, is_ordered;
} hiz_list;

typedef struct {
    uint32_t count, format;
    uint64_t tag;
    hiz_span results, mask, totals; /* with no buffer if not wanted */
    hiz_list indices, draws;
    hiz_readback *readback;

    /* Where the test writes: the host's own results if nothing else is wanted, or scratch. */
    hiz_span verdicts;
    bool is_direct;
} hiz_output_set;

hiz_status hiz_outputs_read(hiz_context *context, const hiz_outputs *given, uint32_t count,
                            hiz_output_set *set);

/* Chooses `verdicts`, and allocates all that emitting will need. */
hiz_status hiz_outputs_prepare(hiz_context *context, hiz_output_set *set, bool may_be_direct);

/* Gives a pass the array and the STORE_* words of verdicts.glsl, for one view. */
void hiz_outputs_attach(const hiz_output_set *set, uint32_t view, bool merges, hiz_pass *pass);

hiz_status hiz_outputs_emit(hiz_context *context, const hiz_output_set *set);

#endif
