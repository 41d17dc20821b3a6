/* The passes that turn a packed result for each object into the host's outputs. */
#ifndef HIZ_EMIT_H
#define HIZ_EMIT_H

#include "lib/core/pass.h"
#include "lib/output/outputs.h"
#include "shaders/output/parameters.h"

/* Room for so many packed results, which kernels read as whole vectors. */
uint64_t hiz_packed_bytes(uint32_t count);

/* Chooses one of the test's `direct_ways` if it fits, and allocates all that the outputs will need.
 * The packed results go to scratch unless the set already has a place for them. */
hiz_status hiz_outputs_prepare(hiz_context *context, hiz_output_set *set, uint32_t direct_ways);

/* Gives a pass the array of store.glsl, and returns its parameters for one view. */
hiz_store_parameters hiz_pass_stores_results(hiz_pass *pass, const hiz_output_set *set,
                                             uint32_t view, bool merges);

/* For HIZ_DIRECT_LIST: gives a pass the arrays and parameters of compaction.glsl, and appends it.
 */
hiz_status hiz_outputs_append_direct_list(hiz_context *context, const hiz_output_set *set,
                                          hiz_pass *pass, hiz_list_parameters *parameters);

/* Appends the passes that follow the test. */
hiz_status hiz_outputs_append(hiz_context *context, const hiz_output_set *set);

/* Submits the command list, and then issues the read-back's ticket. */
hiz_status hiz_outputs_submit(hiz_context *context, const hiz_output_set *set);

#endif
