/* A batch set holds the outputs of a query of a town, each between guard words. Its readers check
 * the form that hiz.h specifies, and return what a host would draw. */
#ifndef TESTS_SUPPORT_TOWN_BATCH_SET_H
#define TESTS_SUPPORT_TOWN_BATCH_SET_H

#include "tests/support/output_set.h"
#include "tests/support/town/reference.h"

/* The template of part p draws this many vertices or indices, from p times as many. */
enum { PART_VERTICES = 36 };

typedef struct {
    uint32_t with;          /* WITH_*, for whole instances; default the results */
    uint32_t gap;           /* words between the elements of every output */
    uint32_t command_words; /* default 5 */
    uint32_t base_instance; /* of every template */
    uint32_t group_count;   /* part p is in group p % group_count; implies compaction */
    uint32_t range_length;  /* gives each template a fixed range of instances, this long */
    uint32_t capacity;      /* of the instances */
    uint32_t pair_capacity, pairs_per_workgroup;
    bool is_alone; /* leaves out the outputs for whole instances, the levels and the report */
    bool is_compacted, has_bases;
    bool has_pairs, has_no_batches;
    bool has_one_word_count; /* of the pairs */
} batch_set_options;

/* A test may edit the three tables, and then calls upload_batch_tables(). */
typedef struct {
    const town *town;
    batch_set_options options;
    uint32_t *groups;
    range *group_ranges, *instance_ranges;

    output_set *whole;
    guarded commands, instances, counts, bases, pairs, pair_count, workgroups, levels, report;
    hiz_batch_list batch_list;
    hiz_pair_list pair_list;
    hiz_outputs outputs; /* the results are reasons */
} batch_set;

batch_set *make_batch_set(const town *t, batch_set_options options);
#define BATCH_SET(t, ...) make_batch_set(t, (batch_set_options){__VA_ARGS__})
/* Takes every default. */
batch_set *make_plain_batch_set(const town *t);
void upload_batch_tables(batch_set *out);

pair_set read_batches(const batch_set *out);
/* Also checks the count and the workgroups against the list. */
pair_set read_pairs(const batch_set *out);
/* Reads the batches or the pairs. Where the set has both, they must agree. */
pair_set read_drawn(const batch_set *out);
const uint32_t *read_levels(const batch_set *out);
const uint32_t *read_report(const batch_set *out);
void assert_batch_set_unwritten(const batch_set *out);

#endif
