/* The barriers that are derived for a command list order every hazard, and none is needless. */
#include "lib/gpu/backend.h"
#include "tests/support/fixture.h"
#include "tests/support/random.h"

static hiz_binding buffer(hiz_access access, hiz_use use, hiz_gpu_handle handle)
{
    return (hiz_binding){use, access, .buffer = {.handle = handle}};
}

static hiz_binding image(hiz_gpu_handle handle, int level, int layer)
{
    return (hiz_binding){HIZ_USE_IMAGE, HIZ_WRITES, .texture = {handle}, .level = level,
                         .layer = layer};
}

static hiz_binding sampled(hiz_gpu_handle handle)
{
    return (hiz_binding){HIZ_USE_SAMPLED, HIZ_READS, .texture = {handle}};
}

#define READ(handle) buffer(HIZ_READS, HIZ_USE_STORAGE, handle)
#define WRITE(handle) buffer(HIZ_WRITES, HIZ_USE_STORAGE, handle)

/* The barrier between two commands. The first also writes other resources, and so starts with the
 * barriers that any first write needs. */
static uint32_t barrier_between(hiz_binding first, hiz_binding second)
{
    hiz_command commands[] = {{.binding_count = 3, .bindings = {first, WRITE(9), image(9, 0, 0)}},
                              {.binding_count = 1, .bindings = {second}}};
    hiz_derive_barriers(commands, 2);
    return commands[1].barrier;
}

static void each_kind_of_hazard_gets_the_barrier_of_the_later_use(void **state)
{
    (void)state;
    assert_int_equal(barrier_between(WRITE(1), READ(1)), HIZ_USE_STORAGE);
    assert_int_equal(barrier_between(READ(1), WRITE(1)), HIZ_USE_STORAGE);
    assert_int_equal(barrier_between(WRITE(1), WRITE(1)), HIZ_USE_STORAGE);
    assert_int_equal(barrier_between(WRITE(1), buffer(HIZ_READS, HIZ_USE_UNIFORM, 1)),
                     HIZ_USE_UNIFORM);
    assert_int_equal(barrier_between(image(1, 3, 0), sampled(1)), HIZ_USE_SAMPLED);
    assert_int_equal(barrier_between(sampled(1), image(1, 3, 0)), HIZ_USE_IMAGE);
    assert_int_equal(barrier_between(image(1, 0, HIZ_ALL_LAYERS), image(1, 0, 2)), HIZ_USE_IMAGE);
}

static void independent_commands_may_overlap(void **state)
{
    (void)state;
    assert_int_equal(barrier_between(READ(1), READ(1)), 0);
    assert_int_equal(barrier_between(WRITE(1), WRITE(2)), 0);
    assert_int_equal(barrier_between(WRITE(1), sampled(1)), 0); /* a buffer and a texture */
    assert_int_equal(barrier_between(WRITE(0), WRITE(0)), 0);   /* blocks that are not touched */
    assert_int_equal(barrier_between(image(1, 0, 0), image(1, 1, 0)), 0);
    assert_int_equal(barrier_between(image(1, 0, 0), image(1, 0, 1)), 0);
}

static void the_last_barrier_covers_whoever_may_read_next(void **state)
{
    (void)state;
    const uint32_t kernels = HIZ_USE_STORAGE | HIZ_USE_UNIFORM;
    hiz_command command = {.binding_count = 1, .bindings = {READ(1)}};
    assert_int_equal(hiz_derive_barriers(&command, 1), 0);
    command.bindings[0] = WRITE(1);
    assert_int_equal(hiz_derive_barriers(&command, 1), kernels);
    command.bindings[0].buffer.usage = HIZ_BUFFER_READBACK;
    assert_int_equal(hiz_derive_barriers(&command, 1), HIZ_USE_BUFFER_TRANSFER);
    command.bindings[0].buffer.usage = HIZ_BUFFER_IMPORTED;
    assert_int_equal(hiz_derive_barriers(&command, 1),
                     kernels | HIZ_USE_BUFFER_TRANSFER | HIZ_USE_HOST_BUFFER);
    command.bindings[0] = image(1, 0, 0);
    command.bindings[0].texture.desc.usage = HIZ_TEXTURE_EXPORTED;
    assert_int_equal(hiz_derive_barriers(&command, 1),
                     HIZ_USE_SAMPLED | HIZ_USE_IMAGE | HIZ_USE_TEXTURE_TRANSFER);
}

enum { LIST_LENGTH = 8, BINDINGS = 2 };

static bool has_barrier(const hiz_command *list, int first, int last, hiz_use use)
{
    uint32_t barriers = 0;
    for (int i = first; i <= last; i++)
        barriers |= list[i].barrier;
    return barriers & use;
}

/* By the definition, for lists of buffers. A write also waits for the host's draws before them. */
static bool is_ordered(const hiz_command *list)
{
    bool ordered = true;
    for (int later = 0; later < LIST_LENGTH * BINDINGS; later++) {
        const hiz_binding *b = &list[later / BINDINGS].bindings[later % BINDINGS];
        ordered &= b->access == HIZ_READS || has_barrier(list, 0, later / BINDINGS, b->use);
        for (int earlier = 0; earlier < later / BINDINGS * BINDINGS; earlier++) {
            const hiz_binding *a = &list[earlier / BINDINGS].bindings[earlier % BINDINGS];
            if (a->buffer.handle == b->buffer.handle &&
                (a->access == HIZ_WRITES || b->access == HIZ_WRITES))
                ordered &= has_barrier(list, earlier / BINDINGS + 1, later / BINDINGS, b->use);
        }
    }
    return ordered;
}

static void random_lists_get_every_barrier_that_they_need_and_no_other(void **state)
{
    (void)state;
    hiz_command *list = scratch(LIST_LENGTH, sizeof *list);
    rng random = {1};
    for (int trial = 0; trial < 2000; trial++) {
        for (int i = 0; i < LIST_LENGTH * BINDINGS; i++) {
            const hiz_access access = random_below(&random, 3) ? HIZ_READS : HIZ_WRITES;
            const hiz_use use = 1 << random_below(&random, 3);
            list[i / BINDINGS].binding_count = BINDINGS;
            list[i / BINDINGS].bindings[i % BINDINGS] =
                buffer(access, use, 1 + random_below(&random, 6));
        }
        hiz_derive_barriers(list, LIST_LENGTH);
        assert_true(is_ordered(list));
        for (int i = 0; i < LIST_LENGTH; i++) {
            const uint32_t derived = list[i].barrier;
            for (uint32_t rest = derived; rest; rest &= rest - 1) {
                list[i].barrier = derived & ~(rest & -rest);
                assert_false(is_ordered(list));
            }
            list[i].barrier = derived;
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_kind_of_hazard_gets_the_barrier_of_the_later_use),
        TEST(independent_commands_may_overlap),
        TEST(the_last_barrier_covers_whoever_may_read_next),
        TEST(random_lists_get_every_barrier_that_they_need_and_no_other),
    };
    return RUN_TESTS(tests);
}
