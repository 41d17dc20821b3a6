/* Work that conditional rendering drops must not corrupt any later frame. On Vulkan, the bridge
 * throws its recording away. */
#include "tests/support/api_script.h"
#include "tests/support/recorded_context.h"
#include "tests/support/tickets.h"

/* At this size a rebuild takes several workgroups. */
enum { LARGE = 256 };

static GLuint nothing_passed;

/* With `by_driver`, real conditional rendering drops all work, if the driver has it. Otherwise the
 * recorder drops the work after letting `kept` dispatches through, as GL_QUERY_NO_WAIT may. */
static void start_dropping(bool by_driver, unsigned kept)
{
    if (!by_driver || fixture.is_vulkan ||
        (fixture.options.es && !epoxy_has_gl_extension("GL_NV_conditional_render"))) {
        set_quirks((recorder_quirks){.drops_dispatches = true, .dispatches_before_drop = kept});
        return;
    }
    glGenQueries(1, &nothing_passed);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, nothing_passed);
    glEndQuery(GL_ANY_SAMPLES_PASSED);
    glBeginConditionalRender(nothing_passed, GL_QUERY_WAIT);
}

static void stop_dropping(void)
{
    recorder.quirks.drops_dispatches = false;
    recorder.quirks.dispatches_before_drop = 0;
    if (nothing_passed)
        glEndConditionalRender();
    glDeleteQueries(1, &nothing_passed);
    nothing_passed = 0;
}

static void drop_rebuild(hiz_pyramid *pyramid, image picture, const matrix *view, bool by_driver)
{
    const GLuint texture = make_depth_texture(GL_R32F, LARGE, LARGE, picture.depths);
    start_dropping(by_driver, 0);
    rebuild_from_source(pyramid, HIZ_DESC(hiz_depth_source, .name = texture), view);
    stop_dropping();
}

static float top_of(hiz_pyramid *pyramid)
{
    float top = -1;
    assert_ok(hiz_pyramid_read_level(
        pyramid, HIZ_DESC(hiz_level_desc, .level = 8, .depths = &top, .capacity = 1)));
    return top;
}

static void a_dropped_rebuild_never_pairs_old_depth_with_a_new_matrix(void **state)
{
    (void)state;
    /* The second frame mirrors the first, so pairing the depth of one with the matrix of the other
     * would swap the results. */
    matrix mirror = *scene_matrix();
    mirror.m[0] *= -1;
    mirror.m[12] *= -1;
    const box_set *all = make_box_set("VO");
    hiz_pyramid *pyramid = make_pyramid((hiz_pyramid_desc){.width = LARGE, .height = LARGE});
    for (int drops = 0; drops < 4; drops++) {
        rebuild_from_image(pyramid, wall_picture(LARGE, 0, 32), scene_matrix());
        for (int i = 0; i <= drops / 2; i++) {
            drop_rebuild(pyramid, wall_picture(LARGE, 32, 64), &mirror, drops % 2);
            assert_reasons(pyramid, "VO", .objects = &all->objects);
        }
        rebuild_from_image(pyramid, wall_picture(LARGE, 0, 64), scene_matrix());
        assert_true(top_of(pyramid) == WALL_DEPTH);
        assert_reasons(pyramid, "OO", .objects = &all->objects);
    }
}

static void a_dropped_rebuild_does_not_make_a_pyramid_valid(void **state)
{
    (void)state;
    const box_set *all = make_box_set("VO");
    hiz_pyramid *pyramid = make_pyramid((hiz_pyramid_desc){.width = LARGE, .height = LARGE});
    for (int round = 0; round < 2; round++) {
        drop_rebuild(pyramid, wall_picture(LARGE, 0, 64), scene_matrix(), false);
        assert_reasons(pyramid, "VV", .objects = &all->objects);
        float top = -1;
        assert_refused(hiz_pyramid_read_level(pyramid, HIZ_DESC(hiz_level_desc, .level = 8,
                                                                .depths = &top, .capacity = 1)),
                       HIZ_ERROR_INVALID, "not built");
        assert_true(top == -1);
        rebuild_from_image(pyramid, wall_picture(LARGE, 0, 32), scene_matrix());
        assert_reasons(pyramid, "VO", .objects = &all->objects);
        assert_ok(hiz_pyramid_invalidate(pyramid));
    }
}

static void replay_into(hiz_history *history, const hiz_objects *objects, const output_set *out)
{
    assert_ok(hiz_history_replay(
        history, HIZ_DESC(hiz_query_desc, .objects = objects, .outputs = &out->outputs)));
}

static void assert_two_phases(const api_script *script, const uint32_t *reasons)
{
    const uint32_t count = script->boxes->count;
    const output_set *early = OUTPUT_SET(count, .with = WITH_ALL);
    replay_into(script->history, &script->boxes->objects, early);
    const uint32_t *replayed = read_reasons(early);
    assert_output_set(early, replayed);
    const uint32_t *late = query_words(
        script->pyramid,
        (hiz_query_desc){.objects = &script->boxes->objects, .history = script->history}, count,
        HIZ_RESULT_REASON);
    for (uint32_t i = 0; i < count; i++) {
        const bool is_drawn = replayed[i] == HIZ_REASON_VISIBLE && reasons[i] == HIZ_REASON_VISIBLE;
        assert_int_equal(late[i], is_drawn ? HIZ_REASON_ALREADY_DRAWN : reasons[i]);
    }
}

static void assert_two_phases_of_town(const api_script *script)
{
    const town *t = script->town;
    const town_query query = {script->pyramid, .desc = {.precision = HIZ_PRECISION_COARSE,
                                                        .history = script->town_history}};
    const batch_set *early = make_full_batch_set(t), *late = make_full_batch_set(t);
    assert_ok(run_replay(&query, &t->objects, &early->outputs));
    assert_ok(run_query(&query, &t->objects, &late->outputs));
    const pair_set needed = wall_town_answers(t, true).needed, added = read_drawn(late);
    assert_pairs_within(needed, disjoint_union(read_drawn(early), added));
    assert_pairs_within(added, needed);
}

static void assert_casters(const api_script *script, const hiz_depth_source *source,
                           const char *letters)
{
    const box casters[] = {{{10, 26, 0.05F}, {14, 30, 0.1F}}, {{50, 26, 0.05F}, {54, 30, 0.1F}}};
    const output_set *out = OUTPUT_SET(2, .with = WITH_ALL);
    assert_ok(hiz_litmap_rebuild(script->litmap, HIZ_DESC(hiz_litmap_rebuild_desc, .source = source,
                                                          .camera_matrix = scene_matrix()->m,
                                                          .light_matrix = scene_matrix()->m)));
    assert_ok(hiz_query_casters(
        script->litmap,
        HIZ_DESC(hiz_caster_desc, .outputs = &out->outputs,
                 .objects = HIZ_DESC(hiz_objects, .count = 2,
                                     .bounds = HIZ_DESC(hiz_array, .memory = casters)))));
    assert_output_set(out, parse_reasons(letters));
}

/* Runs a frame through every handle. The wall is on the other side, so stale data gives wrong
 * results. */
static void assert_mirrored_frame(api_script *script)
{
    const size_t mark = release_mark();
    const uint32_t count = script->boxes->count;
    uint32_t *reasons = scratch(count, sizeof *reasons);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t was = script->boxes->reasons[i];
        reasons[i] =
            was == HIZ_REASON_OUTSIDE ? was : HIZ_REASON_VISIBLE + HIZ_REASON_OCCLUDED - was;
    }
    const hiz_depth_source *source = HIZ_DESC(
        hiz_depth_source, .name = make_depth_texture(GL_R32F, SCENE_SIZE, SCENE_SIZE,
                                                     wall_picture(SCENE_SIZE, 32, 64).depths));
    while (hiz_readback_wait(script->readback, UINT64_MAX, &script->ticket) == HIZ_OK)
        continue;
    hiz_pyramid *pyramids[] = {script->pyramid, script->nbuffer};
    for (size_t i = 0; i < COUNT_OF(pyramids); i++) {
        output_set *out = OUTPUT_SET(count, .ordered = i == 0);
        out->outputs.readback = script->readback;
        rebuild_from_source(pyramids[i], source, scene_matrix());
        assert_ok(query_into(pyramids[i], &script->boxes->objects, out));
        assert_output_set(out, reasons);
        assert_ok(hiz_readback_wait(script->readback, UINT64_MAX, &script->ticket));
        assert_ticket_holds(&script->ticket, reasons, count, HIZ_RESULT_REASON);
        assert_ok(hiz_query_visible(pyramids[i],
                                    HIZ_DESC(hiz_query_desc, .objects = &script->boxes->objects),
                                    &script->ticket));
        assert_ticket_holds(&script->ticket, reasons, count, HIZ_RESULT_FLAG);
    }
    const uint32_t *flags = query_words(
        script->pyramid, (hiz_query_desc){.hierarchy = script->hierarchy}, count, HIZ_RESULT_FLAG);
    for (uint32_t i = 0; i < count; i++)
        assert_int_equal(flags[i], reasons[i] == HIZ_REASON_VISIBLE);
    assert_two_phases(script, reasons);
    assert_two_phases_of_town(script);
    assert_casters(script, source, "OV");
    release_since(mark);
}

/* Runs the API script and drops the work of one step. Returns that step's number of dispatches. */
static unsigned drop_step(const api_step *dropped, bool by_driver, unsigned kept)
{
    const size_t mark = release_mark();
    api_script *script = make_api_script();
    unsigned dispatches = 0;
    bool has_handles = false;
    for (const api_step *step = api_steps; step <= dropped || !has_handles; step++) {
        if (step == dropped)
            start_dropping(by_driver, kept);
        recorder.counts.dispatches = 0;
        const hiz_status status = step->call(script);
        dispatches = step == dropped ? recorder.counts.dispatches : dispatches;
        stop_dropping();
        /* A call that waits for its own work must notice that it was dropped. */
        if (step == dropped && step->waits && dispatches > kept)
            assert_int_not_equal(status, HIZ_OK);
        else
            assert_step_status(step, status, HIZ_OK);
        if (strcmp(step->name, "resize") == 0) {
            has_handles = true;
            assert_mirrored_frame(script);
        }
    }
    assert_mirrored_frame(script);
    release_since(mark);
    return dispatches;
}

static void each_call_can_be_dropped_whole_or_from_any_dispatch_on(void **state)
{
    (void)state;
    unsigned partial_drops = 0;
    for (const api_step *step = api_steps; step->name; step++) {
        const unsigned dispatches = drop_step(step, true, 0);
        for (unsigned kept = 1; kept < dispatches && !step->waits; kept++, partial_drops++)
            drop_step(step, false, kept);
    }
    assert_true(partial_drops > 20);
}

static void a_dropped_query_leaves_its_outputs_and_its_ticket_is_all_visible(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_three_views();
    const box_set *all = make_box_set("OXO");
    const guarded test_count = make_guarded(1);
    hiz_query_desc desc =
        *HIZ_DESC(hiz_query_desc, .hierarchy = make_hierarchy(&all->objects), .view_mask = 5);
    hiz_readback *ring = make_readback(1);
    for (uint32_t round = 0; round < 6; round++) {
        output_set *out = OUTPUT_SET(all->count, .with = WITH_ALL);
        const bool drops = round % 2 == 0;
        out->outputs.readback = ring;
        out->outputs.result_format = HIZ_RESULT_FLAG + round / 2;
        desc.outputs = &out->outputs;
        desc.test_count = drops ? &test_count.array : NULL;
        if (drops)
            start_dropping(true, 0);
        assert_ok(hiz_query_aabbs(pyramid, &desc));
        stop_dropping();

        hiz_ticket ticket = {.struct_size = sizeof ticket};
        assert_ok(hiz_readback_wait(ring, UINT64_MAX, &ticket));
        const uint32_t visible = out->outputs.result_format == HIZ_RESULT_VIEW_BITS ? 5 : 1;
        for (uint32_t i = 0; drops && i < all->count; i++)
            assert_int_equal(ticket.results[i], visible);
        if (drops)
            assert_output_set_unwritten(out);
        else
            assert_int_not_equal(ticket.results[0], visible);
    }
    assert_int_equal(*read_guarded(&test_count), GUARD_WORD);
}

static void an_earlier_replay_does_not_stand_in_for_a_dropped_one(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    hiz_history *history = make_history();
    const box_set *all = make_box_set("VO");
    const output_set *out = OUTPUT_SET(2, .with = WITH_ALL);
    assert_reasons(pyramid, "VO", .objects = &all->objects, .history = history);
    replay_into(history, &all->objects, out);
    start_dropping(true, 0);
    assert_ok(hiz_query_aabbs(pyramid, HIZ_DESC(hiz_query_desc, .objects = &all->objects,
                                                .history = history, .outputs = &out->outputs)));
    replay_into(history, &all->objects, out);
    stop_dropping();
    assert_reasons(pyramid, "VO", .objects = &all->objects, .history = history);
}

static void drop_town_call(const town_query *query, const town *t, bool is_replay)
{
    const batch_set *out = make_full_batch_set(t);
    start_dropping(true, 0);
    assert_ok((is_replay ? run_replay : run_query)(query, &t->objects, &out->outputs));
    stop_dropping();
    assert_batch_set_unwritten(out);
}

static void after_a_dropped_replay_the_query_hands_out_every_cluster(void **state)
{
    (void)state;
    town_query query = coarse_query();
    query.desc.history = make_history();
    town *t = DETAILED_TOWN(.seed = 1);
    for (uint32_t drops_query = 0; drops_query < 2; drops_query++) {
        run_town_frame(&query, t, (batch_set_options){0});
        if (drops_query) {
            start_frame(&query, make_full_batch_set(t));
            drop_town_call(&query, t, false);
        }
        t->lod.eye[2] -= 10;
        drop_town_call(&query, t, true);
        assert_culls(&query, make_full_batch_set(t));
    }
}

static void a_dropped_query_of_clusters_spoils_no_later_frame(void **state)
{
    (void)state;
    town_query query = coarse_query();
    query.desc.history = make_history();
    town *t = DETAILED_TOWN(.seed = 2);
    for (unsigned kept = 0, dispatches = 1; kept < dispatches; kept++) {
        const size_t mark = release_mark();
        run_town_frame(&query, t, (batch_set_options){0});
        t->mesh_indices[kept] = HIZ_FREE_SLOT;
        t->lod.eye[2] = -10.0F * (kept % 3);
        upload_town(t);
        start_frame(&query, make_full_batch_set(t));
        rebuild_town_pyramid(query.pyramid, kept);
        const batch_set *out = make_full_batch_set(t);
        recorder.counts.dispatches = 0;
        start_dropping(false, kept);
        assert_ok(run_query(&query, &t->objects, &out->outputs));
        stop_dropping();
        dispatches = recorder.counts.dispatches;
        run_town_frame(&query, t, (batch_set_options){0});
        const town_frame still = run_town_frame(&query, t, (batch_set_options){0});
        assert_same_pairs(still.replayed, reference_answers(&query, t).needed);
        release_since(mark);
        upload_town(t);
    }
}

/* A small storage block makes each pass take several dispatches, which share their counters. */
static void counters_survive_a_pass_that_is_dropped_halfway(void **state)
{
    (void)state;
    set_quirks(
        (recorder_quirks){.limit = GL_MAX_SHADER_STORAGE_BLOCK_SIZE, .limit_value = 1 << 15});
    use_new_context(0);
    hiz_pyramid *pyramid = make_wall_pyramid();
    const box_set *all = make_random_box_set(9000, 3);
    for (uint32_t precision = HIZ_PRECISION_FAST; precision <= HIZ_PRECISION_TIGHT; precision++) {
        const uint32_t with = WITH_INDICES | (precision == HIZ_PRECISION_FAST ? 0 : WITH_TOTALS);
        for (unsigned kept = 1, dispatches = 2; kept < dispatches; kept++) {
            const output_set *out =
                OUTPUT_SET(all->count, .with = with, .capacity = 4000, .precision = precision);
            start_dropping(false, kept);
            recorder.counts.dispatches = 0;
            assert_ok(query_into(pyramid, &all->objects, out));
            dispatches = recorder.counts.dispatches;
            assert_true(dispatches > 4);
            stop_dropping();
            assert_ok(query_into(pyramid, &all->objects, out));
            assert_output_set(out, all->reasons);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_dropped_rebuild_never_pairs_old_depth_with_a_new_matrix),
        TEST(a_dropped_rebuild_does_not_make_a_pyramid_valid),
        TEST(each_call_can_be_dropped_whole_or_from_any_dispatch_on),
        TEST(a_dropped_query_leaves_its_outputs_and_its_ticket_is_all_visible),
        TEST(an_earlier_replay_does_not_stand_in_for_a_dropped_one),
        TEST(after_a_dropped_replay_the_query_hands_out_every_cluster),
        TEST(a_dropped_query_of_clusters_spoils_no_later_frame),
        TEST(counters_survive_a_pass_that_is_dropped_halfway),
    };
    return RUN_RECORDED_TESTS(tests);
}
