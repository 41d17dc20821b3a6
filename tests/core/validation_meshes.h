/* The rules for instances, levels of detail, clusters, subsets and their outputs. */
#ifndef TESTS_CORE_VALIDATION_MESHES_H
#define TESTS_CORE_VALIDATION_MESHES_H

#include <stdbool.h>

/* Makes the query in `args` one of a town with every table and every output. If the driver
 * has too few storage blocks for that, it asserts the refusal and returns false. */
bool prepare_town_args(void);

void mesh_and_level_rules(void **state);
void cluster_rules(void **state);
void subset_rules(void **state);
void batch_rules(void **state);
void pair_and_report_rules(void **state);
void a_hierarchy_takes_no_instances(void **state);

#endif
