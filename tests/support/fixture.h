/* One GL context and one hiz_context for a whole test program, chosen by the environment:
 *   HIZ_TEST_API                gl33, gl43, gl45, compat, es31, es32 or vulkan; default: 4.3 or up
 *   HIZ_TEST_DISABLED_FEATURES  a sum of HIZ_FEATURE_* values
 *   HIZ_TEST_LOW_LIMITS         1 for the lowest limits that OpenGL ES 3.1 or Vulkan allows
 *   HIZ_TEST_VALIDATION         1 for Vulkan's validation layers, whose every message fails a test
 *   HIZ_TEST_FILTER             runs only the tests whose names match this wildcard */
#ifndef TESTS_SUPPORT_FIXTURE_H
#define TESTS_SUPPORT_FIXTURE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <hiz.h>

#include "tests/support/bridged_calls.h"
#include "tools/headless.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Framebuffer 0 has this size, and 24-bit depth with stencil. */
enum { WINDOW_WIDTH = 96, WINDOW_HEIGHT = 80 };

typedef struct {
    hiz_context *context;
    hiz_context_desc desc; /* what `context` was made from */
    hiz_capabilities capabilities;
    headless_options options; /* what `gl` was made from */
    headless gl;
    bool is_vulkan; /* GL still draws and holds the buffers: see vulkan/bridge.h */
    bool has_low_limits;
} test_fixture;

extern test_fixture fixture;

/* main() holds `const struct CMUnitTest tests[] = {TEST(name), ...}` and returns RUN_TESTS(tests).
 * A test fails if it leaves a GL error behind. */
#define TEST(function) cmocka_unit_test_teardown(function, fixture_finish_test)
#define RUN_TESTS(tests)                                                                           \
    (fixture_open() ? fixture_close(cmocka_run_group_tests(tests, NULL, NULL)) : 1)
/* For a test that is about GL itself, and is skipped on Vulkan. */
#define OPENGL_TEST(function)                                                                      \
    ((struct CMUnitTest){#function, fixture_run_on_opengl, NULL, fixture_finish_test,              \
                         &(CMUnitTestFunction){function}})
/* Runs on Vulkan with no optional feature, whatever HIZ_TEST_API says. */
#define RUN_VULKAN_TESTS(tests)                                                                    \
    (fixture_open_vulkan() ? fixture_close(cmocka_run_group_tests(tests, NULL, NULL)) : 1)

bool fixture_open(void);
bool fixture_open_vulkan(void);
void fixture_run_on_opengl(void **state);
int fixture_finish_test(void **state);
int fixture_close(int failures);

/* The number in an environment variable, or `fallback` where it is not set. */
uint64_t environment_number(const char *name, uint64_t fallback);
/* Tests that loop over every size take only each nth, and this returns n. */
uint32_t size_step(void);

#define assert_ok(call) assert_status_at(call, HIZ_OK, NULL, __FILE__, __LINE__)
/* Asserts that the call returns `status`, and that the context's message contains `words`, which
 * must not be empty. */
#define assert_refused(call, status, words)                                                        \
    assert_status_at(call, status, words, __FILE__, __LINE__)
void assert_status_at(hiz_status got, hiz_status wanted, const char *words, const char *file,
                      int line);

/* Whatever the support code makes is released after the test, or earlier by release_since(). */
void release_later(void (*release)(void *), void *thing);
size_t release_mark(void);
void release_since(size_t mark);
/* Exempts the GL objects made since the mark from release, so they last as long as the context. */
void keep_since(size_t mark);

/* Returns zeroed memory, which is released after the test. */
void *scratch(size_t count, size_t size);

#endif
