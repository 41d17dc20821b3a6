/* Runs fixture.context's GL calls through the recorder. */
#ifndef TESTS_SUPPORT_RECORDED_CONTEXT_H
#define TESTS_SUPPORT_RECORDED_CONTEXT_H

#include "tests/support/fixture.h"
#include "tests/support/recorder/recorder.h"

/* For the rest of the test, fixture.context is a new context that calls GL through the recorder. It
 * is created under the current quirks. */
void use_new_context(uint32_t flags);
hiz_context_desc recorded_context_desc(void);
/* This cmocka group set-up does the same for the whole program. */
int use_recorder(void **state);
#define RUN_RECORDED_TESTS(tests)                                                                  \
    (fixture_open() ? fixture_close(cmocka_run_group_tests(tests, use_recorder, NULL)) : 1)
/* Both of these last until the test ends. */
void set_quirks(recorder_quirks quirks);
void watch_barriers(void);

#endif
