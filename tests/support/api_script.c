#include "tests/support/api_script.h"

#include "tests/support/tickets.h"

enum { BOXES = 300, TAG = 77, LEVEL_SIZE = SCENE_SIZE / 2 };

void end_api_script(api_script *script)
{
    hiz_pyramid_destroy(script->pyramid);
    hiz_pyramid_destroy(script->nbuffer);
    hiz_history_destroy(script->history);
    hiz_history_destroy(script->town_history);
    hiz_hierarchy_destroy(script->hierarchy);
    hiz_readback_destroy(script->readback);
    hiz_litmap_destroy(script->litmap);
    *script = (api_script){0};
}

static void release_api_script(void *script)
{
    end_api_script(script);
}

static void draw_wall_scene(const api_script *script)
{
    glBindFramebuffer(GL_FRAMEBUFFER, script->framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER,
                              script->renderbuffer);
    glClearBufferfv(GL_DEPTH, 0, FLOATS(1));
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, SCENE_SIZE / 2, SCENE_SIZE);
    glClearBufferfv(GL_DEPTH, 0, FLOATS(WALL_DEPTH));
    glDisable(GL_SCISSOR_TEST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

batch_set *make_full_batch_set(const town *t)
{
    const bool has_clusters = t->options.has_clusters;
    return BATCH_SET(t, .has_bases = true, .group_count = has_clusters ? 2 : 0,
                     .has_pairs = has_clusters);
}

static void add_towns(api_script *script)
{
    static const bool is_in_subset[WALL_TOWN_INSTANCES] = {false, true, true, true, true};
    const bool has_detail = fixture.capabilities.max_storage_blocks >= 8;
    town_options options = {.has_levels = has_detail, .has_clusters = has_detail};
    script->town = make_wall_town(options, false);
    options.in_memory = true;
    script->caster_town = make_wall_town(options, true);
    script->subset_town = make_wall_town((town_options){0}, false);
    script->subset_town->objects.subset = make_subset(WORDS(4, 3, 2, 1), 4);
    script->subset_town->is_in_subset = is_in_subset;
    script->town_replayed = make_full_batch_set(script->town);
    script->town_queried = make_full_batch_set(script->town);
    script->town_casters = make_full_batch_set(script->caster_town);
    script->subset_batches = BATCH_SET(script->subset_town, .range_length = 4);
}

api_script *make_api_script(void)
{
    api_script *script = scratch(1, sizeof *script);
    script->boxes = make_random_box_set(BOXES, 1);
    script->picture = scene_picture();
    script->texture =
        make_depth_texture(GL_DEPTH_COMPONENT32F, SCENE_SIZE, SCENE_SIZE, script->picture.depths);
    script->renderbuffer = make_renderbuffer(GL_DEPTH_COMPONENT32F, SCENE_SIZE, SCENE_SIZE, 0);
    script->framebuffer = make_framebuffer();
    draw_wall_scene(script);
    script->rectangle = ARRAY_OF(WORDS(28, 8, 8, 8))->buffer;
    script->wall =
        ARRAY_OF(FLOATS(0, 0, WALL_DEPTH, 0.5F * SCENE_SIZE, SCENE_SIZE, WALL_DEPTH))->buffer;
    script->plain = OUTPUT_SET(BOXES, .ordered = true);
    script->from_memory = OUTPUT_SET(BOXES, .uncompacted = true);
    script->draws_only = OUTPUT_SET(BOXES, .with = WITH_DRAWS, .precision = HIZ_PRECISION_FAST);
    script->replayed = OUTPUT_SET(BOXES, .with = WITH_ALL);
    script->with_history = OUTPUT_SET(BOXES, .with = WITH_ALL);
    script->from_bvh = OUTPUT_SET(BOXES, .with = WITH_ALL);
    script->casters = OUTPUT_SET(2, .with = WITH_ALL);
    add_towns(script);
    script->range = make_guarded(2);
    script->intervals = make_guarded(4);
    script->level = scratch(LEVEL_SIZE * LEVEL_SIZE, sizeof(float));
    script->ticket.struct_size = sizeof script->ticket;
    release_later(release_api_script, script);
    return script;
}

void assert_step_status(const api_step *step, hiz_status got, hiz_status wanted)
{
    if (got != wanted)
        fail_msg("%s: %s instead of %s; last message: %s", step->name, hiz_status_name(got),
                 hiz_status_name(wanted), hiz_context_message(fixture.context));
}

static hiz_status get_capabilities(api_script *script)
{
    (void)script;
    return hiz_context_get_capabilities(fixture.context, HIZ_DESC(hiz_capabilities, .is_es = 0));
}

static hiz_status self_test(api_script *script)
{
    (void)script;
    return hiz_context_self_test(fixture.context);
}

static hiz_status create_pyramid(api_script *script)
{
    return hiz_pyramid_create(fixture.context,
                              HIZ_DESC(hiz_pyramid_desc, .conventions = &gl_conventions, .width = 9,
                                       .height = 7, .extremes = HIZ_EXTREME_BOTH,
                                       .mipmap = HIZ_MIPMAP_FULL_SIZE),
                              &script->pyramid);
}

static hiz_status create_nbuffer(api_script *script)
{
    return hiz_pyramid_create(fixture.context,
                              HIZ_DESC(hiz_pyramid_desc, .conventions = &gl_conventions,
                                       .kind = HIZ_KIND_NBUFFER, .width = SCENE_SIZE,
                                       .height = SCENE_SIZE),
                              &script->nbuffer);
}

static hiz_status create_history(api_script *script)
{
    return hiz_history_create(fixture.context, &script->history);
}

static hiz_status create_town_history(api_script *script)
{
    return hiz_history_create(fixture.context, &script->town_history);
}

static hiz_status create_hierarchy(api_script *script)
{
    return hiz_hierarchy_create(fixture.context, &script->boxes->objects, &script->hierarchy);
}

static hiz_status create_readback(api_script *script)
{
    return hiz_readback_create(fixture.context, 2, &script->readback);
}

static hiz_status resize(api_script *script)
{
    return hiz_pyramid_resize(script->pyramid, SCENE_SIZE, SCENE_SIZE);
}

static hiz_status get_info(api_script *script)
{
    return hiz_pyramid_get_info(script->pyramid, HIZ_DESC(hiz_pyramid_info, .kind = 0));
}

static hiz_status invalidate(api_script *script)
{
    return hiz_pyramid_invalidate(script->pyramid);
}

#define REBUILD_DESC(...)                                                                          \
    HIZ_DESC(hiz_rebuild_desc, .source = HIZ_DESC(hiz_depth_source, __VA_ARGS__),                  \
             .world_to_clip = scene_matrix()->m)

static hiz_status warm_up(api_script *script)
{
    return hiz_pyramid_warm_up(script->pyramid, REBUILD_DESC(.name = script->texture),
                               HIZ_DESC(hiz_query_desc, .objects = &script->boxes->objects,
                                        .outputs = &script->replayed->outputs));
}

static void check_warm_up(api_script *script)
{
    assert_output_set_unwritten(script->replayed);
}

static hiz_status rebuild_texture(api_script *script)
{
    return hiz_pyramid_rebuild(script->pyramid, REBUILD_DESC(.name = script->texture));
}

static hiz_status rebuild_memory(api_script *script)
{
    return hiz_pyramid_rebuild(
        script->pyramid, REBUILD_DESC(.kind = HIZ_SOURCE_MEMORY, .memory = script->picture.depths));
}

/* Vulkan has neither renderbuffers nor framebuffers to read from. */
static hiz_status rebuild_renderbuffer(api_script *script)
{
    if (fixture.is_vulkan)
        return rebuild_texture(script);
    return hiz_pyramid_rebuild(script->pyramid, REBUILD_DESC(.kind = HIZ_SOURCE_RENDERBUFFER,
                                                             .name = script->renderbuffer));
}

static hiz_status rebuild_framebuffer(api_script *script)
{
    if (fixture.is_vulkan)
        return hiz_pyramid_rebuild(script->nbuffer, REBUILD_DESC(.name = script->texture));
    return hiz_pyramid_rebuild(
        script->nbuffer, REBUILD_DESC(.kind = HIZ_SOURCE_FRAMEBUFFER, .name = script->framebuffer));
}

static hiz_status read_finest_level(api_script *script)
{
    return hiz_pyramid_read_level(script->pyramid,
                                  HIZ_DESC(hiz_level_desc, .level = 1, .depths = script->level,
                                           .capacity = LEVEL_SIZE * LEVEL_SIZE));
}

static void check_level(api_script *script)
{
    const size_t bytes = sizeof(float) * LEVEL_SIZE * LEVEL_SIZE;
    assert_memory_equal(script->level, reference_level(script->picture, true, 2, 2).depths, bytes);
    memset(script->level, 0, bytes);
}

static hiz_status check_conventions(api_script *script)
{
    const hiz_objects *wall =
        HIZ_DESC(hiz_objects, .count = 1, .bounds = HIZ_DESC(hiz_array, .buffer = script->wall));
    return hiz_pyramid_check(script->pyramid, HIZ_DESC(hiz_check_desc, .objects = wall));
}

static hiz_status query(api_script *script)
{
    script->plain->outputs.readback = script->readback;
    script->plain->outputs.tag = TAG;
    return query_into(script->pyramid, &script->boxes->objects, script->plain);
}

static void check_query(api_script *script)
{
    assert_output_set(script->plain, script->boxes->reasons);
}

static hiz_status wait_for_ticket(api_script *script)
{
    return hiz_readback_wait(script->readback, UINT64_MAX, &script->ticket);
}

static void check_ticket(api_script *script)
{
    assert_int_equal(script->ticket.tag, TAG);
    assert_ticket_holds(&script->ticket, script->boxes->reasons, BOXES, HIZ_RESULT_REASON);
}

static hiz_status poll_empty_ring(api_script *script)
{
    const hiz_status status = hiz_readback_poll(script->readback, &script->ticket);
    assert_int_not_equal(status, HIZ_OK);
    return status == HIZ_EMPTY ? HIZ_OK : status;
}

static hiz_status drop_tickets(api_script *script)
{
    return hiz_readback_drop(script->readback);
}

static hiz_status start_query(api_script *script)
{
    return hiz_query_start(
        script->pyramid,
        HIZ_DESC(hiz_query_desc, .objects = &script->boxes->objects,
                 .outputs = HIZ_DESC(hiz_outputs, .result_format = HIZ_RESULT_REASON, .tag = TAG)));
}

static hiz_status finish_query(api_script *script)
{
    return hiz_query_finish(script->pyramid, &script->ticket);
}

static hiz_status rebuild_doubles(api_script *script)
{
    double doubles[16];
    for (int i = 0; i < 16; i++)
        doubles[i] = scene_matrix()->m[i];
    return hiz_pyramid_rebuild(
        script->nbuffer,
        HIZ_DESC(hiz_rebuild_desc, .source = HIZ_DESC(hiz_depth_source, .name = script->texture),
                 .world_to_clip_doubles = doubles));
}

/* Every box has the same transform, which leaves it where it is. */
static hiz_status query_visible(api_script *script)
{
    static const double identity[12] = {[0] = 1, [5] = 1, [10] = 1};
    static const uint32_t indices[BOXES];
    const hiz_objects *objects = HIZ_DESC(
        hiz_objects, .count = BOXES, .bounds = &script->boxes->bounds,
        .transforms = HIZ_DESC(hiz_array, .memory = identity), .transform_count = 1,
        .transform_indices = HIZ_DESC(hiz_array, .memory = indices),
        .transform_layout = HIZ_TRANSFORM_3X4_ROW_MAJOR, .flags = HIZ_OBJECTS_DOUBLE_TRANSFORMS);
    return hiz_query_visible(
        script->nbuffer,
        HIZ_DESC(hiz_query_desc, .objects = objects, .precision = HIZ_PRECISION_COARSE),
        &script->ticket);
}

static void check_flags(api_script *script)
{
    assert_ticket_holds(&script->ticket, script->boxes->reasons, BOXES, HIZ_RESULT_FLAG);
}

static hiz_status query_memory(api_script *script)
{
    return query_into(script->nbuffer,
                      HIZ_DESC(hiz_objects, .count = BOXES,
                               .bounds = HIZ_DESC(hiz_array, .memory = script->boxes->boxes)),
                      script->from_memory);
}

static void check_memory_query(api_script *script)
{
    assert_output_set(script->from_memory, script->boxes->reasons);
}

static hiz_status query_list(api_script *script)
{
    return query_into(script->pyramid, &script->boxes->objects, script->draws_only);
}

static void check_list(api_script *script)
{
    assert_output_set(script->draws_only, script->boxes->reasons);
}

static hiz_status query_ranges(api_script *script)
{
    return hiz_query_ranges(
        script->pyramid, HIZ_DESC(hiz_range_desc, .count = 1, .ranges = &script->range.array,
                                  .rectangles = HIZ_DESC(hiz_array, .buffer = script->rectangle)));
}

static void check_ranges(api_script *script)
{
    assert_memory_equal(read_guarded(&script->range), FLOATS(WALL_DEPTH, 1), 2 * sizeof(float));
}

static hiz_status replay(api_script *script)
{
    return hiz_history_replay(script->history,
                              HIZ_DESC(hiz_query_desc, .objects = &script->boxes->objects,
                                       .outputs = &script->replayed->outputs));
}

static void check_replay(api_script *script)
{
    assert_output_set(script->replayed, scratch(BOXES, sizeof(uint32_t)));
}

static hiz_status query_with_history(api_script *script)
{
    return hiz_query_aabbs(script->pyramid,
                           HIZ_DESC(hiz_query_desc, .objects = &script->boxes->objects,
                                    .history = script->history,
                                    .outputs = &script->with_history->outputs));
}

static void check_history_query(api_script *script)
{
    assert_output_set(script->with_history, script->boxes->reasons);
}

static hiz_status query_hierarchy(api_script *script)
{
    return hiz_query_aabbs(script->pyramid, HIZ_DESC(hiz_query_desc, .hierarchy = script->hierarchy,
                                                     .outputs = &script->from_bvh->outputs));
}

static void check_hierarchy_query(api_script *script)
{
    const uint32_t *reasons = read_reasons(script->from_bvh);
    for (uint32_t i = 0; i < BOXES; i++)
        assert_int_equal(reasons[i] == HIZ_REASON_VISIBLE,
                         script->boxes->reasons[i] == HIZ_REASON_VISIBLE);
    assert_output_set(script->from_bvh, reasons);
}

#define TOWN_DESC(out, ...)                                                                        \
    HIZ_DESC(hiz_query_desc, .precision = HIZ_PRECISION_COARSE, .objects = &(out)->town->objects,  \
             .outputs = &(out)->outputs, __VA_ARGS__)

static void assert_wall_town(const batch_set *out, bool is_mirrored)
{
    const town_answers answers = wall_town_answers(out->town, is_mirrored);
    assert_in_range(answers.needed.count, 1, answers.placed.count - 1);
    assert_report(out, 0, 0, 0, answers.clusters, assert_answers(out, &answers).count);
}

static hiz_status query_subset(api_script *script)
{
    return hiz_query_aabbs(script->pyramid, TOWN_DESC(script->subset_batches, .history = NULL));
}

static void check_subset(api_script *script)
{
    assert_wall_town(script->subset_batches, false);
}

static hiz_status query_town(api_script *script)
{
    return hiz_query_aabbs(script->pyramid,
                           TOWN_DESC(script->town_queried, .history = script->town_history));
}

static void check_town(api_script *script)
{
    assert_wall_town(script->town_queried, false);
}

static hiz_status replay_town(api_script *script)
{
    return hiz_history_replay(script->town_history,
                              TOWN_DESC(script->town_replayed, .history = NULL));
}

static void check_town_replay(api_script *script)
{
    assert_same_pairs(read_drawn(script->town_replayed), read_drawn(script->town_queried));
}

static hiz_status create_litmap(api_script *script)
{
    return hiz_litmap_create(fixture.context,
                             HIZ_DESC(hiz_litmap_desc, .camera = &gl_conventions,
                                      .light = &gl_conventions, .width = 16, .height = 16),
                             &script->litmap);
}

/* The light is at the eye, so the wall is the only receiver. */
#define LITMAP_REBUILD_DESC(script)                                                                \
    HIZ_DESC(hiz_litmap_rebuild_desc, .camera_matrix = scene_matrix()->m,                          \
             .light_matrix = scene_matrix()->m,                                                    \
             .source = HIZ_DESC(hiz_depth_source, .name = (script)->texture))

static const box casters[] = {{{10, 26, 0.05F}, {14, 30, 0.1F}}, {{50, 26, 0.05F}, {54, 30, 0.1F}}};
#define CASTER_DESC(script)                                                                        \
    HIZ_DESC(hiz_caster_desc, .outputs = &(script)->casters->outputs,                              \
             .intervals = &(script)->intervals.array,                                              \
             .objects = HIZ_DESC(hiz_objects, .count = 2,                                          \
                                 .bounds = HIZ_DESC(hiz_array, .memory = casters)))

static hiz_status warm_up_litmap(api_script *script)
{
    return hiz_litmap_warm_up(script->litmap, LITMAP_REBUILD_DESC(script), CASTER_DESC(script));
}

static void check_litmap_warm_up(api_script *script)
{
    assert_output_set_unwritten(script->casters);
}

static hiz_status rebuild_litmap(api_script *script)
{
    return hiz_litmap_rebuild(script->litmap, LITMAP_REBUILD_DESC(script));
}

static hiz_status query_casters(api_script *script)
{
    return hiz_query_casters(script->litmap, CASTER_DESC(script));
}

static void check_casters(api_script *script)
{
    assert_output_set(script->casters, parse_reasons("VO"));
    assert_memory_equal(read_guarded(&script->intervals) + 2, FLOATS(0, 0), 2 * sizeof(float));
}

static hiz_status query_town_casters(api_script *script)
{
    return hiz_query_casters(script->litmap,
                             HIZ_DESC(hiz_caster_desc, .objects = &script->caster_town->objects,
                                      .outputs = &script->town_casters->outputs));
}

/* Casters are kept on the side where objects are hidden. */
static void check_town_casters(api_script *script)
{
    assert_wall_town(script->town_casters, true);
}

/* clang-format off */
#define STEP(call, check) {#call, call, check, false}
#define WAITING_STEP(call, check) {#call, call, check, true}
/* clang-format on */

const api_step api_steps[] = {
    STEP(get_capabilities, NULL),
    STEP(create_pyramid, NULL),
    STEP(create_nbuffer, NULL),
    STEP(create_history, NULL),
    STEP(create_town_history, NULL),
    STEP(create_hierarchy, NULL),
    STEP(create_readback, NULL),
    STEP(create_litmap, NULL),
    STEP(resize, NULL),
    STEP(get_info, NULL),
    STEP(warm_up, check_warm_up),
    STEP(rebuild_memory, NULL),
    WAITING_STEP(read_finest_level, check_level),
    STEP(invalidate, NULL),
    STEP(rebuild_renderbuffer, NULL),
    WAITING_STEP(read_finest_level, check_level),
    STEP(rebuild_framebuffer, NULL),
    STEP(query_memory, check_memory_query),
    STEP(rebuild_texture, NULL),
    WAITING_STEP(check_conventions, NULL),
    STEP(start_query, NULL),
    STEP(query, check_query),
    STEP(wait_for_ticket, check_ticket),
    STEP(query, check_query),
    STEP(drop_tickets, NULL),
    STEP(poll_empty_ring, NULL),
    STEP(finish_query, check_ticket),
    STEP(rebuild_doubles, NULL),
    STEP(query_visible, check_flags),
    STEP(query_list, check_list),
    STEP(query_ranges, check_ranges),
    STEP(replay, check_replay),
    STEP(query_with_history, check_history_query),
    STEP(query_hierarchy, check_hierarchy_query),
    STEP(query_subset, check_subset),
    STEP(query_town, check_town),
    STEP(replay_town, check_town_replay),
    STEP(warm_up_litmap, check_litmap_warm_up),
    STEP(rebuild_litmap, NULL),
    STEP(query_casters, check_casters),
    STEP(query_town_casters, check_town_casters),
    WAITING_STEP(self_test, NULL),
    {0},
};
