/* The queries that return their results to the CPU themselves. */
#include "tests/support/output_set.h"
#include "tests/support/recorded_context.h"
#include "tests/support/tickets.h"

#define REASONS_OF(...)                                                                            \
    HIZ_DESC(hiz_query_desc, .outputs = HIZ_DESC(hiz_outputs, .result_format = HIZ_RESULT_REASON), \
             __VA_ARGS__)

static hiz_ticket visible(hiz_pyramid *pyramid, const hiz_query_desc *desc)
{
    hiz_ticket ticket = {.struct_size = sizeof ticket};
    assert_ok(hiz_query_visible(pyramid, desc, &ticket));
    return ticket;
}

static hiz_status start(hiz_pyramid *pyramid, const char *letters)
{
    return hiz_query_start(pyramid, REASONS_OF(.objects = &make_box_set(letters)->objects));
}

static hiz_ticket finish(hiz_pyramid *pyramid, const char *letters)
{
    hiz_ticket ticket = {.struct_size = sizeof ticket};
    assert_ok(hiz_query_finish(pyramid, &ticket));
    assert_ticket_reads(&ticket, letters);
    return ticket;
}

static void assert_nothing_started(hiz_pyramid *pyramid)
{
    hiz_ticket ticket = {.struct_size = sizeof ticket};
    assert_int_equal(hiz_query_finish(pyramid, &ticket), HIZ_EMPTY);
    assert_null(ticket.results);
}

static void the_objects_may_differ_in_every_call(void **state)
{
    (void)state;
    const uint32_t counts[] = {0, 1, 300, 299, 0, 33, 5000, 2, 4999, 64};
    hiz_pyramid *pyramid = make_wall_pyramid();
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        /* A set's last box is always visible, so it is left out. */
        const box_set *all = make_random_box_set(counts[i] + 1, i);
        const hiz_objects *objects = HIZ_DESC(hiz_objects, .count = counts[i],
                                              .bounds = HIZ_DESC(hiz_array, .memory = all->boxes));
        const hiz_ticket ticket = visible(pyramid, HIZ_DESC(hiz_query_desc, .objects = objects));
        assert_ticket_holds(&ticket, all->reasons, counts[i], HIZ_RESULT_FLAG);
    }
    assert_nothing_started(pyramid);
}

static void results_come_back_without_persistent_mapping(void **state)
{
    const bool es = fixture.options.es;
    set_quirks((recorder_quirks){.version = es ? NULL : "4.3",
                                 .hidden_extension =
                                     es ? "GL_EXT_buffer_storage" : "GL_ARB_buffer_storage"});
    use_new_context(0);
    recorder.counts.persistent_maps = 0;
    the_objects_may_differ_in_every_call(state);

    hiz_pyramid *pyramid = make_wall_pyramid();
    for (int round = 0; round < 4; round++) {
        recorder.quirks.drops_dispatches = round >= 2;
        assert_ok(start(pyramid, "OXO"));
        finish(pyramid, round >= 2 ? "VVV" : "OXO");
    }
    assert_int_equal(recorder.counts.persistent_maps, 0);
}

static void each_format_gives_the_same_indices_and_the_tag(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    const box_set *all = make_box_set("XVOVO");
    for (uint32_t format = 0; format <= HIZ_RESULT_VIEW_BITS; format++) {
        const hiz_outputs *outputs =
            HIZ_DESC(hiz_outputs, .result_format = format, .tag = UINT64_MAX - format);
        const hiz_ticket ticket = visible(
            pyramid, HIZ_DESC(hiz_query_desc, .objects = &all->objects, .outputs = outputs));
        assert_ticket_holds(&ticket, all->reasons, all->count, format);
        assert_int_equal(ticket.tag, outputs->tag);
    }
}

static void the_indices_are_of_what_any_view_sees(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_three_views();
    hiz_query_desc desc =
        *HIZ_DESC(hiz_query_desc, .objects = &make_box_set("OXV")->objects,
                  .outputs = HIZ_DESC(hiz_outputs, .result_format = HIZ_RESULT_VIEW_BITS));
    const struct {
        uint32_t view_mask, bits[3], visible_count, indices[3];
    } cases[] = {{0, {2, 4, 1}, 3, {0, 1, 2}}, {5, {0, 4, 1}, 2, {1, 2}}, {4, {0, 4, 0}, 1, {1}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        desc.view_mask = cases[i].view_mask;
        const hiz_ticket ticket = visible(pyramid, &desc);
        assert_memory_equal(ticket.results, cases[i].bits, sizeof cases[i].bits);
        assert_int_equal(ticket.visible_count, cases[i].visible_count);
        assert_memory_equal(ticket.indices, cases[i].indices, 4 * cases[i].visible_count);
    }
}

static void a_hierarchy_keeps_the_objects_order(void **state)
{
    (void)state;
    const box_set *all = make_random_box_set(500, 2);
    const hiz_ticket ticket = visible(
        make_wall_pyramid(), HIZ_DESC(hiz_query_desc, .hierarchy = make_hierarchy(&all->objects),
                                      .precision = HIZ_PRECISION_FAST));
    assert_ticket_holds(&ticket, all->reasons, all->count, HIZ_RESULT_FLAG);
}

static void free_slots_among_instances_are_not_listed(void **state)
{
    (void)state;
    const hiz_objects *instances =
        HIZ_DESC(hiz_objects, .count = 5, .bounds = &make_box_set("OVX")->bounds,
                 .meshes = HIZ_DESC(hiz_meshes, .count = 3),
                 .mesh_indices = ARRAY_OF(WORDS(1, 0, 2, 1, HIZ_FREE_SLOT)));
    const hiz_ticket ticket = visible(
        make_wall_pyramid(), REASONS_OF(.objects = instances, .precision = HIZ_PRECISION_FAST));
    assert_ticket_reads(&ticket, "VOXV-");
}

static void what_a_replay_handed_out_is_not_listed(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    hiz_history *history = make_history();
    hiz_readback *ring = make_readback(1);
    hiz_ticket ticket =
        visible(pyramid, REASONS_OF(.objects = &make_box_set("VOO")->objects, .history = history));
    assert_ticket_reads(&ticket, "VOO");
    const box_set *moved = make_box_set("VVO");
    assert_ok(
        hiz_history_replay(history, HIZ_DESC(hiz_query_desc, .objects = &moved->objects,
                                             .outputs = HIZ_DESC(hiz_outputs, .readback = ring))));
    assert_ok(hiz_readback_wait(ring, UINT64_MAX, &ticket));
    assert_ticket_holds(&ticket, parse_reasons("V--"), 3, HIZ_RESULT_FLAG);
    ticket = visible(pyramid, REASONS_OF(.objects = &moved->objects, .history = history));
    assert_ticket_reads(&ticket, "DVO");
}

static void other_outputs_are_written_beside_the_ticket(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    const box_set *all = make_random_box_set(100, 3);
    const uint32_t choices[] = {WITH_RESULTS, WITH_INDICES, WITH_DRAWS, WITH_ALL};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        const output_set *out = OUTPUT_SET(all->count, .with = choices[i]);
        const hiz_ticket ticket = visible(
            pyramid, HIZ_DESC(hiz_query_desc, .objects = &all->objects, .outputs = &out->outputs));
        assert_ticket_holds(&ticket, all->reasons, all->count, HIZ_RESULT_REASON);
        assert_output_set(out, all->reasons);
    }
}

static void a_start_answers_for_the_depth_and_the_boxes_that_it_was_given(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    box_set *all = make_box_set("VOX");
    all->bounds = *HIZ_DESC(hiz_array, .memory = all->boxes);
    assert_ok(hiz_query_start(pyramid, REASONS_OF(.objects = &all->objects)));
    all->boxes[0] = all->boxes[2];
    rebuild_from_image(pyramid, wall_picture(SCENE_SIZE, 32, 64), scene_matrix());
    assert_reasons(pyramid, "XVX", .objects = &all->objects);
    assert_ok(hiz_pyramid_resize(pyramid, 8, 8));
    finish(pyramid, "VOX");
}

static void a_second_start_takes_the_place_of_the_first(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    const char *lists[] = {"VO", "OXVO", "", "XXVOV", "OV"};
    assert_nothing_started(pyramid);
    for (size_t last = 0; last < COUNT_OF(lists); last++) {
        for (size_t i = 0; i <= last; i++)
            assert_ok(start(pyramid, lists[i]));
        finish(pyramid, lists[last]);
        assert_nothing_started(pyramid);
    }
    assert_ok(start(pyramid, "VO"));
    const hiz_ticket ticket = visible(pyramid, REASONS_OF(.objects = &make_box_set("O")->objects));
    assert_ticket_reads(&ticket, "O");
    assert_nothing_started(pyramid);
}

static void a_second_start_does_not_wait_for_the_first(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    assert_ok(start(pyramid, "VOO"));
    set_quirks((recorder_quirks){.busy_polls = 2});
    recorder.counts.waits = 0;
    assert_ok(start(pyramid, "OVO"));
    assert_ok(start(pyramid, "OOV"));
    assert_int_equal(recorder.counts.waits, 0);
    finish(pyramid, "OOV");
}

static void a_refused_call_or_a_warm_up_leaves_the_start_intact(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    const hiz_objects *others = &make_random_box_set(900, 4)->objects;
    const hiz_outputs *with_ring = HIZ_DESC(hiz_outputs, .readback = make_readback(1));
    assert_ok(start(pyramid, "OVXO"));
    assert_refused(hiz_query_start(pyramid, REASONS_OF(.objects = others, .padding = -1)),
                   HIZ_ERROR_INVALID, "padding");
    assert_refused(
        hiz_query_start(pyramid, HIZ_DESC(hiz_query_desc, .objects = others, .outputs = with_ring)),
        HIZ_ERROR_INVALID, "readback");
    assert_refused(hiz_query_visible(pyramid, REASONS_OF(.objects = others), &(hiz_ticket){0}),
                   HIZ_ERROR_INVALID, "struct_size");
    assert_refused(hiz_query_finish(pyramid, NULL), HIZ_ERROR_INVALID, "ticket");
    set_quirks((recorder_quirks){.fail_at = 1});
    assert_refused(hiz_query_start(pyramid, REASONS_OF(.objects = others)), HIZ_ERROR_MEMORY,
                   "bytes");
    assert_ok(hiz_pyramid_warm_up(pyramid, NULL, HIZ_DESC(hiz_query_desc, .objects = others)));
    finish(pyramid, "OVXO");
    assert_nothing_started(pyramid);
}

static void a_ticket_lasts_until_the_next_of_its_pyramid(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid(), *other = make_wall_pyramid();
    assert_ok(start(pyramid, "OVXV"));
    assert_ok(start(other, "VO"));
    const hiz_ticket ticket = finish(pyramid, "OVXV");
    finish(other, "VO");
    for (uint32_t count = 1000; count <= 3000; count += 1000)
        assert_ok(hiz_query_start(pyramid,
                                  REASONS_OF(.objects = &make_random_box_set(count, 5)->objects)));
    assert_ticket_reads(&ticket, "OVXV");
}

static void a_ticket_of_the_first_release_is_not_overrun(void **state)
{
    (void)state;
    hiz_ticket ticket = {.struct_size = offsetof(hiz_ticket, indices), .visible_count = GUARD_WORD};
    assert_ok(hiz_query_visible(make_wall_pyramid(),
                                REASONS_OF(.objects = &make_box_set("OV")->objects), &ticket));
    assert_int_equal(ticket.count, 2);
    assert_memory_equal(ticket.results, parse_reasons("OV"), 2 * sizeof(uint32_t));
    assert_null(ticket.indices);
    assert_int_equal(ticket.visible_count, GUARD_WORD);
}

/* A small storage block splits the test over several dispatches, and the slots still hold the
 * results of earlier calls. */
static void a_query_that_is_dropped_from_any_dispatch_on_is_all_visible(void **state)
{
    (void)state;
    enum { COUNT = 4000 };
    set_quirks(
        (recorder_quirks){.limit = GL_MAX_SHADER_STORAGE_BLOCK_SIZE, .limit_value = 1 << 15});
    use_new_context(0);
    hiz_pyramid *pyramid = make_wall_pyramid();
    box_set *all = make_random_box_set(COUNT + 1, 6);
    all->objects.count = COUNT;
    const hiz_query_desc *desc = REASONS_OF(.objects = &all->objects);
    for (unsigned kept = 0, dispatches = 1; kept < dispatches; kept++) {
        hiz_ticket ticket;
        for (int slot = 0; slot < 2; slot++) {
            recorder.counts.dispatches = 0;
            ticket = visible(pyramid, desc);
            assert_ticket_holds(&ticket, all->reasons, COUNT, HIZ_RESULT_REASON);
        }
        dispatches = recorder.counts.dispatches;
        assert_true(dispatches > 1);
        set_quirks((recorder_quirks){.drops_dispatches = true, .dispatches_before_drop = kept});
        ticket = visible(pyramid, desc);
        recorder.quirks.drops_dispatches = false;
        assert_int_equal(ticket.visible_count, COUNT);
    }
}

static void a_pyramid_and_its_context_may_go_in_any_order_after_a_start(void **state)
{
    (void)state;
    enum { PYRAMID_FIRST, CONTEXT_FIRST, FINISHED_WITHOUT_CONTEXT, ORDERS };
    const hiz_context_desc desc = recorded_context_desc();
    const unsigned held = recorder_held().objects;
    for (int order = 0; order < ORDERS; order++) {
        hiz_context *context = NULL;
        hiz_pyramid *pyramid = NULL;
        assert_ok(hiz_context_create(&desc, &context));
        assert_ok(hiz_pyramid_create(context,
                                     HIZ_DESC(hiz_pyramid_desc, .conventions = &gl_conventions,
                                              .width = SCENE_SIZE, .height = SCENE_SIZE),
                                     &pyramid));
        rebuild_wall_pyramid(pyramid);
        assert_ok(start(pyramid, "VOX"));
        if (order != PYRAMID_FIRST)
            hiz_context_destroy(context);
        if (order == FINISHED_WITHOUT_CONTEXT)
            finish(pyramid, "VOX");
        hiz_pyramid_destroy(pyramid);
        if (order == PYRAMID_FIRST)
            hiz_context_destroy(context);
        assert_int_equal(recorder_held().objects, held);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_objects_may_differ_in_every_call),
        TEST(results_come_back_without_persistent_mapping),
        TEST(each_format_gives_the_same_indices_and_the_tag),
        TEST(the_indices_are_of_what_any_view_sees),
        TEST(a_hierarchy_keeps_the_objects_order),
        TEST(free_slots_among_instances_are_not_listed),
        TEST(what_a_replay_handed_out_is_not_listed),
        TEST(other_outputs_are_written_beside_the_ticket),
        TEST(a_start_answers_for_the_depth_and_the_boxes_that_it_was_given),
        TEST(a_second_start_takes_the_place_of_the_first),
        TEST(a_second_start_does_not_wait_for_the_first),
        TEST(a_refused_call_or_a_warm_up_leaves_the_start_intact),
        TEST(a_ticket_lasts_until_the_next_of_its_pyramid),
        TEST(a_ticket_of_the_first_release_is_not_overrun),
        TEST(a_query_that_is_dropped_from_any_dispatch_on_is_all_visible),
        TEST(a_pyramid_and_its_context_may_go_in_any_order_after_a_start),
    };
    return RUN_RECORDED_TESTS(tests);
}
