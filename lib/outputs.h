/* A validated hiz_outputs, and the passes that fill it from a verdict for each object. */
#ifndef HIZ_OUTPUTS_H
#define HIZ_OUTPUTS_H

#include "lib/objects.h"

typedef struct {
    hiz_span items, count, templates; /* no count for draws that are copied slot for slot */
    uint32_t base;
    bool is_wanted, is_ordered;
} hiz_list;

/* A test writes verdicts to scratch, and other passes make the outputs of them. A shortcut lets it
 * write the host's only output itself. */
enum { HIZ_NO_SHORTCUT = 0, HIZ_SHORTCUT_TO_RESULTS = 1, HIZ_SHORTCUT_TO_LIST = 2 };

typedef struct {
    uint32_t count, format;
    uint64_t tag;
    hiz_span results, mask, totals; /* with no buffer if not wanted */
    hiz_list indices, draws;
    hiz_readback *readback;

    uint32_t views; /* a bit for each that is asked about */
    /* For a replay: what does not fit a list is taken out of the verdicts, and of all outputs. */
    bool drops_overflow;
    uint32_t shortcut;
    hiz_span verdicts; /* scratch, or the results */
} hiz_output_set;

hiz_status hiz_outputs_read(hiz_context *context, const hiz_outputs *given, uint32_t count,
                            hiz_output_set *set);

/* Requires that another output of the call overlaps none of these. */
hiz_status hiz_outputs_check_apart(hiz_context *context, const hiz_output_set *set,
                                   const char *name, const hiz_span *span);

/* If so, the test must be done with the objects before any output is written. */
bool hiz_outputs_overwrite(const hiz_output_set *set, const hiz_object_set *objects);

uint64_t hiz_verdict_bytes(uint32_t count);

/* Takes one of the test's `shortcuts` if it fits, and allocates all that the outputs will need.
 * The verdicts go to scratch unless the set already has a place for them. */
hiz_status hiz_outputs_prepare(hiz_context *context, hiz_output_set *set, uint32_t shortcuts);

/* Gives a pass the array and the STORE_* words of verdicts.glsl, for one view. */
void hiz_outputs_attach(const hiz_output_set *set, uint32_t view, bool merges, hiz_pass *pass);

/* Takes HIZ_SHORTCUT_TO_LIST: runs the test that is set up in `pass`. */
hiz_status hiz_outputs_append(hiz_context *context, const hiz_output_set *set, hiz_pass *pass);

hiz_status hiz_outputs_emit(hiz_context *context, const hiz_output_set *set);

#endif
