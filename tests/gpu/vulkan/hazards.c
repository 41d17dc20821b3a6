/* The recorder's check for hazards, on which every other test on Vulkan relies, finds them. */
#include "tests/support/vulkan/hazards.h"
#include "tests/support/recorded_context.h"
#include "tests/support/vulkan/recording.h"
#include "tests/support/vulkan/resources.h"
#include "tests/support/wall_scene.h"

#define COMPUTE VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT
#define TRANSFER VK_PIPELINE_STAGE_TRANSFER_BIT

static const access_scope reading = {COMPUTE, VK_ACCESS_SHADER_READ_BIT};
static const access_scope writing = {COMPUTE, VK_ACCESS_SHADER_WRITE_BIT};
static const access_scope filling = {TRANSFER, VK_ACCESS_TRANSFER_WRITE_BIT};
static const access_scope execution = {COMPUTE, 0}, nothing = {0};

static const char *hazard(access_scope first, access_scope before, access_scope after,
                          access_scope second, uint64_t second_start)
{
    const resource_access accesses[] = {{&reading, {0, 8}, {0, 1}, .by = first},
                                        {&reading, {second_start, 16}, {0, 1}, .by = second}};
    end_command_stream();
    assert_null(note_command(&accesses[0], 1));
    note_barrier(before, after);
    const char *found = note_command(&accesses[1], 1);
    assert_true(end_command_stream());
    return found ? found : "none";
}

static void each_hazard_needs_its_own_kind_of_barrier(void **state)
{
    (void)state;
    assert_string_equal(hazard(writing, nothing, nothing, writing, 4), "write after write");
    assert_string_equal(hazard(writing, execution, execution, writing, 4), "write after write");
    assert_string_equal(hazard(writing, writing, reading, writing, 4), "write after write");
    assert_string_equal(hazard(writing, writing, writing, filling, 4), "write after write");
    assert_string_equal(hazard(filling, writing, writing, writing, 4), "write after write");
    assert_string_equal(hazard(writing, writing, writing, reading, 4), "read after write");
    assert_string_equal(hazard(reading, nothing, nothing, writing, 4), "write after read");
    assert_string_equal(hazard(writing, writing, writing, writing, 4), "none");
    assert_string_equal(hazard(reading, execution, execution, writing, 4), "none");
    assert_string_equal(hazard(reading, nothing, nothing, reading, 4), "none");
    assert_string_equal(hazard(writing, nothing, nothing, writing, 8), "none");
}

/* The dispatch for each view writes the same results. */
static void a_query_without_its_barriers_is_noticed(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_three_views();
    const box_set *all = make_box_set("VO");
    const hiz_query_desc desc = {.objects = &all->objects, .precision = HIZ_PRECISION_FAST};
    assert_memory_equal(query_words(pyramid, desc, 2, HIZ_RESULT_VIEW_BITS), WORDS(1, 2), 8);
    assert_int_equal(vulkan.faults, 0);
    set_quirks((recorder_quirks){.drops_barriers_between_dispatches = true});
    printf("These faults are expected:\n");
    query_words(pyramid, desc, 2, HIZ_RESULT_VIEW_BITS);
    assert_true(vulkan.faults >= 2);
    vulkan.faults = 0;
}

/* A run that asks for the layers would prove little if they or their synchronisation were off. */
static void the_validation_layers_listen_if_they_are_asked_to(void **state)
{
    (void)state;
    const vulkan_buffer from = make_device_buffer(16), to = make_device_buffer(16);
    recording unordered = start_recording(&vulkan.graphics);
    printf("A fault is expected if there are layers:\n");
    vk.CmdFillBuffer(unordered.commands, from.handle, 0, 16, 0);
    vk.CmdCopyBuffer(unordered.commands, from.handle, to.handle, 1, &(VkBufferCopy){.size = 16});
    free_recording(&unordered);
    assert_int_equal(vulkan.faults > 0, vulkan.is_validated);
    vulkan.faults = 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_hazard_needs_its_own_kind_of_barrier),
        TEST(a_query_without_its_barriers_is_noticed),
        TEST(the_validation_layers_listen_if_they_are_asked_to),
    };
    return RUN_VULKAN_TESTS(tests);
}
