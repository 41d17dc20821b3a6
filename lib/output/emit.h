/* The passes that turn a packed result for each object into the host's outputs. */
#ifndef HIZ_EMIT_H
#define HIZ_EMIT_H

#include "lib/core/pass.h"
#include "lib/output/outputs.h"
#include "shaders/output/parameters.h"

/* Chooses one of the test's `direct_ways` if it fits, and allocates all that the outputs will need.
 */
hiz_status hiz_outputs_prepare(hiz_context *context, hiz_output_set *set, uint32_t direct_ways);

/* Gives a pass the array of store.glsl, and returns its parameters. */
hiz_store_parameters hiz_pass_stores_results(hiz_pass *pass, const hiz_output_set *set,
                                             bool merges);

/* Appends a pass that includes direct.glsl. For a direct list, it first gives the pass that list's
 * arrays and parameters. */
hiz_status hiz_outputs_append_source(hiz_context *context, const hiz_output_set *set,
                                     hiz_pass *pass, uint32_t objects_per_workgroup,
                                     hiz_list_parameters *parameters);

/* Whether the passes that follow may take objects out of the packed results. */
bool hiz_outputs_drop_overflow_later(const hiz_output_set *set);

/* Appends the passes that follow the test. */
hiz_status hiz_outputs_append(hiz_context *context, const hiz_output_set *set);

/* Submits the command list, and then issues the read-back's ticket. */
hiz_status hiz_outputs_submit(hiz_context *context, const hiz_output_set *set);

#endif
