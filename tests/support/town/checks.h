/* Compares queries of a town with the reference. */
#ifndef TESTS_SUPPORT_TOWN_CHECKS_H
#define TESTS_SUPPORT_TOWN_CHECKS_H

#include "tests/support/town/batch_set.h"

/* Returns whether the driver has too few storage blocks for these outputs of their town. If so, it
 * first asserts that the query is refused and writes nothing. */
bool is_refused(const town_query *query, const batch_set *out);

/* The report's words, in their order; the others must be 0. */
#define assert_report(out, ...)                                                                    \
    assert_report_at(out, (const uint32_t[HIZ_REPORT_WORDS]){__VA_ARGS__}, __FILE__, __LINE__)
void assert_report_at(const batch_set *out, const uint32_t *wanted, const char *file, int line);

/* Asserts that every output but the report holds these answers. Returns what is drawn. */
pair_set assert_answers(const batch_set *out, const town_answers *answers);
/* Runs the query, and asserts that it gives the reference's answers and reports no fault. */
town_answers assert_matches_reference(const town_query *query, const batch_set *out);
/* Does the same unless the query is refused. Some parts must be drawn, and some culled. */
void assert_culls(const town_query *query, const batch_set *out);

typedef struct {
    const batch_set *early, *late;
    pair_set replayed, added;
} town_frame;

/* These are the two phases of a frame, with the query's history. */
town_frame start_frame(const town_query *query, const batch_set *early);
/* Asserts that nothing is handed out twice or at two levels, and that the second phase hands out
 * nothing hidden. Unless that phase reports a drop, nothing may be missed. */
void finish_frame(const town_query *query, const batch_set *late, town_frame *frame);
town_frame run_town_frame(const town_query *query, const town *t, batch_set_options options);

#endif
