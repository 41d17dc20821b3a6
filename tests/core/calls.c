/* Seeded random sequences of valid and slightly invalid calls. Whatever came before, a query gives
 * what a plain one gives on new handles, a refused call writes nothing, and nothing leaks.
 *   HIZ_TEST_SEQUENCES, HIZ_TEST_SEED   how many sequences, and the first one's seed */
#include "tests/core/calls.h"
#include "tests/support/recorded_context.h"

#include <inttypes.h>

enum { STEPS = 600, STEPS_WITHOUT_CONTEXT = 40 };

static const struct {
    const char *name;
    void (*take)(sequence *);
    uint32_t weight;
} steps[] = {{"replace_pyramid", replace_pyramid, 2},
             {"replace_hierarchy", replace_hierarchy, 2},
             {"replace_history", replace_history, 1},
             {"replace_readback", replace_readback, 1},
             {"resize", resize, 2},
             {"invalidate", invalidate, 1},
             {"rebuild", rebuild, 10},
             {"query", query, 20},
             {"replay", replay, 6},
             {"collect", collect, 5}};

/* For the report of a failure. `name` is NULL outside a sequence. */
static struct {
    uint64_t seed;
    uint32_t step;
    const char *name;
} progress;

bool makes_mistake(sequence *s)
{
    return random_chance(&s->random, 0.15);
}

void assert_outcome(sequence *s, hiz_status status, bool is_mistaken)
{
    if (is_mistaken)
        assert_in_range(status, HIZ_ERROR_INVALID, HIZ_ERROR_LIMIT);
    else if (status != HIZ_OK)
        fail_msg("%s: %s", hiz_status_name(status), hiz_context_message(s->context));
    s->refusals += is_mistaken;
    assert_int_equal(s->errors_logged, s->refusals);
}

uint32_t random_count(sequence *s)
{
    return (uint32_t)random_scale(&s->random, 0.7, MAX_OBJECTS);
}

static void count_errors(void *user, uint32_t level, const char *message)
{
    sequence *s = user;
    assert_true(*message);
    s->errors_logged += level == HIZ_LOG_ERROR;
}

static void take_step(sequence *s)
{
    uint32_t total = 0, i = 0;
    for (size_t step = 0; step < COUNT_OF(steps); step++)
        total += steps[step].weight;
    for (uint32_t pick = random_below(&s->random, total); pick >= steps[i].weight; i++)
        pick -= steps[i].weight;

    const size_t mark = release_mark();
    progress.name = steps[i].name;
    steps[i].take(s);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    release_since(mark);
}

static void run_sequence(sequence *s)
{
    const unsigned held = recorder_held().objects;
    hiz_context_desc desc = recorded_context_desc();
    desc.log = count_errors;
    desc.log_user = s;
    desc.flags = progress.seed % 2 ? 0 : HIZ_CONTEXT_NO_STATE_RESTORE;
    assert_int_equal(hiz_context_create(&desc, &s->context), HIZ_OK);

    const bool handles_outlive_context = progress.seed % 3 != 0;
    for (progress.step = 0; progress.step < STEPS; progress.step++) {
        if (handles_outlive_context && progress.step == STEPS - STEPS_WITHOUT_CONTEXT) {
            hiz_context_destroy(s->context);
            s->context = NULL;
        }
        take_step(s);
    }
    progress.name = "destroy_all";
    destroy_all(s);
    /* On Vulkan this also counts the fixture's context, so leaks show when the program ends. */
    if (!fixture.is_vulkan)
        assert_int_equal(recorder_held().objects, held);
    progress.name = NULL;
}

static void report_failure(void *unused)
{
    (void)unused;
    if (progress.name)
        print_error("HIZ_TEST_SEED=%" PRIu64 " failed at step %u, in %s\n", progress.seed,
                    progress.step, progress.name);
}

static void no_call_spoils_a_later_one(void **state)
{
    (void)state;
    release_later(report_failure, NULL);
    const uint64_t first = environment_number("HIZ_TEST_SEED", 1);
    for (uint64_t i = 0; i < environment_number("HIZ_TEST_SEQUENCES", 3); i++) {
        sequence *s = scratch(1, sizeof *s);
        s->random.state = progress.seed = first + i;
        run_sequence(s);
        printf("%u refusals, %u full rings, %u tickets; %u objects visible, %u occluded, "
               "%u already drawn\n",
               s->refusals, s->full_rings, s->tickets, s->reasons[HIZ_REASON_VISIBLE],
               s->reasons[HIZ_REASON_OCCLUDED], s->reasons[HIZ_REASON_ALREADY_DRAWN]);
        assert_true(s->refusals && s->tickets);
        assert_true(s->reasons[HIZ_REASON_OCCLUDED] && s->reasons[HIZ_REASON_ALREADY_DRAWN]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(no_call_spoils_a_later_one)};
    return RUN_TESTS(tests);
}
