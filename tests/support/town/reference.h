/* What a query of a town should answer. The levels are picked on the CPU. Visibility comes from the
 * plain query, of every instance and placed cluster as an object of its own. */
#ifndef TESTS_SUPPORT_TOWN_REFERENCE_H
#define TESTS_SUPPORT_TOWN_REFERENCE_H

#include "tests/support/pair_set.h"
#include "tests/support/town/town.h"

typedef struct {
    const uint32_t *reasons, *levels; /* for each instance */
    pair_set placed;                  /* the parts of all instances that are tested */
    /* A cluster is needed if one view sees both it and its instance, and allowed if some view sees
     * each. With one view the two are the same. */
    pair_set needed, allowed;
    uint32_t clusters; /* of the visible instances */
} town_answers;

/* A transform index past the table gives NaNs. */
matrix transform_of(const town *t, uint32_t instance);
/* Returns what hiz_outputs.levels should hold without a history. */
uint32_t *reference_levels(const town *t);
/* Returns every part of every instance that is tested. */
pair_set placed_parts(const town *t, const uint32_t *levels);

/* The query's history is ignored. */
town_answers reference_answers(const town_query *query, const town *t);
town_answers reference_answers_at(const town_query *query, const town *t, const uint32_t *levels);

#endif
