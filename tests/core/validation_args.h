/* Holds valid arguments for every call, so that a test can break one at a time. */
#ifndef TESTS_CORE_VALIDATION_ARGS_H
#define TESTS_CORE_VALIDATION_ARGS_H

#include "tests/support/output_set.h"
#include "tests/support/recorded_context.h"

enum { COUNT = 40 };
enum { INVALID = HIZ_ERROR_INVALID, UNSUPPORTED = HIZ_ERROR_UNSUPPORTED, LIMIT = HIZ_ERROR_LIMIT };

/* These are the arguments of every call. All are valid until a rule's test edits one. */
typedef struct {
    hiz_pyramid *pyramid;
    hiz_history *history;
    hiz_context_desc context;
    hiz_conventions conventions;
    hiz_pyramid_desc shape;
    hiz_depth_source source;
    matrix view;
    hiz_rebuild_desc rebuild;
    float depths[SCENE_SIZE * SCENE_SIZE / 4];
    hiz_level_desc level;
    hiz_array bounds, transforms, transform_indices, live_count;
    hiz_objects objects;
    hiz_meshes meshes;
    hiz_clusters clusters;
    hiz_lod lod;
    hiz_index_list subset;
    output_set out;
    hiz_batch_list batches;
    hiz_pair_list pairs;
    hiz_query_desc query;
    hiz_array rectangles;
    hiz_range_desc ranges;
} arguments;

extern arguments args, valid_args;
extern unsigned broken_rules;
extern hiz_status last_status;

/* Makes every argument valid. Each test starts with this. */
void prepare_args(void);

/* Each of these makes one call with `args`. */
hiz_status create_context(void);
hiz_status create_pyramid(void);
hiz_status create_hierarchy(void);
hiz_status rebuild(void);
hiz_status fetch_level(void);
hiz_status query(void);
hiz_status replay(void);
hiz_status query_ranges(void);
hiz_status warm_up(void);

/* Counts a wrong answer and carries on, so that one run shows them all. It then restores the valid
 * arguments. */
void check_refusal(hiz_status got, hiz_status wanted, const char *words, const char *message,
                   int line);

/* Checks that every refusal was right and wrote nothing, and that `call` works unedited. */
void finish_rules(hiz_status (*call)(void));

/* Applies the edits, which are separated by commas. `call` must then return `status`, with `words`
 * in its message. */
#define RULE(call, status, words, ...) ((void)(__VA_ARGS__), REFUSAL(call(), status, words))
#define REFUSAL(result, status, words)                                                             \
    (last_status = (result),                                                                       \
     check_refusal(last_status, status, words, hiz_context_message(fixture.context), __LINE__))
#define CONTEXT_RULE(status, words, ...)                                                           \
    ((void)(__VA_ARGS__),                                                                          \
     check_refusal(create_context(), status, words, fixture.desc.message, __LINE__))

#endif
