/* An output set holds every output of a query, each between guard words. The assertions compare
 * them with what hiz.h specifies. */
#ifndef TESTS_SUPPORT_OUTPUT_SET_H
#define TESTS_SUPPORT_OUTPUT_SET_H

#include "tests/support/wall_scene.h"

enum {
    WITH_RESULTS = 1,
    WITH_MASK = 2,
    WITH_TOTALS = 4,
    WITH_INDICES = 8,
    WITH_DRAWS = 16,
    WITH_ALL = 31
};

typedef struct {
    uint32_t with;          /* WITH_*; default all */
    uint32_t gap;           /* words between the elements of every array */
    uint32_t command_words; /* default 5 */
    uint32_t capacity;      /* of both lists */
    uint32_t base;
    uint32_t precision; /* for query_into() */
    bool ordered;
    bool uncompacted; /* forced on where the driver cannot compact draws */
} output_set_options;

typedef struct {
    uint32_t count;
    output_set_options options;
    guarded results, mask, totals, indices, index_count, commands, draw_count;
    hiz_array templates;
    hiz_index_list index_list;
    hiz_draw_list draw_list;
    hiz_outputs outputs; /* the results are reasons */
} output_set;

output_set *make_output_set(uint32_t count, output_set_options options);
#define OUTPUT_SET(count, ...) make_output_set(count, (output_set_options){__VA_ARGS__})

/* Reads the results. The set's gap must be 0. */
const uint32_t *read_reasons(const output_set *out);
/* Asserts that every output agrees with the reasons, and that nothing else was written. */
void assert_output_set(const output_set *out, const uint32_t *reasons);
/* Checks the replay of objects that had these reasons. Every output must hold the same objects, as
 * many as fit the shorter list, and that list must report the overflow. The set must have
 * results. */
void assert_replayed_output_set(const output_set *out, const uint32_t *reasons);
void assert_output_set_unwritten(const output_set *out);

hiz_status query_into(hiz_pyramid *pyramid, const hiz_objects *objects, const output_set *out);

#endif
