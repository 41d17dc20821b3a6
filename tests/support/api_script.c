#include "tests/support/api_script.h"

enum { BOXES = 300, TAG = 77, LEVEL_SIZE = STAGE_SIZE / 2 };

void end_tour(tour *t)
{
    hiz_pyramid_destroy(t->pyramid);
    hiz_pyramid_destroy(t->nbuffer);
    hiz_history_destroy(t->history);
    hiz_hierarchy_destroy(t->hierarchy);
    hiz_readback_destroy(t->readback);
    hiz_litmap_destroy(t->litmap);
    *t = (tour){0};
}

static void release_tour(void *t)
{
    end_tour(t);
}

static void draw_stage(const tour *t)
{
    glBindFramebuffer(GL_FRAMEBUFFER, t->framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER,
                              t->renderbuffer);
    glClearBufferfv(GL_DEPTH, 0, FLOATS(1));
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, STAGE_SIZE / 2, STAGE_SIZE);
    glClearBufferfv(GL_DEPTH, 0, FLOATS(WALL_DEPTH));
    glDisable(GL_SCISSOR_TEST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

tour *make_tour(void)
{
    tour *t = scratch(1, sizeof *t);
    t->boxes = make_random_crowd(BOXES, 1);
    t->picture = stage_picture();
    t->texture =
        make_depth_texture(GL_DEPTH_COMPONENT32F, STAGE_SIZE, STAGE_SIZE, t->picture.depths);
    t->renderbuffer = make_renderbuffer(GL_DEPTH_COMPONENT32F, STAGE_SIZE, STAGE_SIZE, 0);
    t->framebuffer = make_framebuffer();
    draw_stage(t);
    t->rectangle = ARRAY_OF(WORDS(28, 8, 8, 8))->buffer;
    t->wall = ARRAY_OF(FLOATS(0, 0, WALL_DEPTH, 0.5F * STAGE_SIZE, STAGE_SIZE, WALL_DEPTH))->buffer;
    t->plain = SHEET(BOXES, .ordered = true);
    t->uploaded = SHEET(BOXES, .slot_for_slot = true);
    t->listed = SHEET(BOXES, .with = WITH_DRAWS, .precision = HIZ_PRECISION_FAST);
    t->replayed = SHEET(BOXES, .with = WITH_ALL);
    t->remembered = SHEET(BOXES, .with = WITH_ALL);
    t->nested = SHEET(BOXES, .with = WITH_ALL);
    t->casters = SHEET(2, .with = WITH_ALL);
    t->range = make_guarded(2);
    t->intervals = make_guarded(4);
    t->level = scratch(LEVEL_SIZE * LEVEL_SIZE, sizeof(float));
    t->ticket.struct_size = sizeof t->ticket;
    release_later(release_tour, t);
    return t;
}

void assert_step_status(const tour_step *step, hiz_status got, hiz_status wanted)
{
    if (got != wanted)
        fail_msg("%s: %s instead of %s; last message: %s", step->name, hiz_status_name(got),
                 hiz_status_name(wanted), hiz_context_message(fixture.context));
}

static hiz_status get_capabilities(tour *t)
{
    (void)t;
    return hiz_context_get_capabilities(fixture.context, HIZ_DESC(hiz_capabilities, .is_es = 0));
}

static hiz_status self_test(tour *t)
{
    (void)t;
    return hiz_context_self_test(fixture.context);
}

static hiz_status create_pyramid(tour *t)
{
    return hiz_pyramid_create(fixture.context,
                              HIZ_DESC(hiz_pyramid_desc, .conventions = &gl_conventions, .width = 9,
                                       .height = 7, .extremes = HIZ_EXTREME_BOTH,
                                       .mipmap = HIZ_MIPMAP_FULL_SIZE),
                              &t->pyramid);
}

static hiz_status create_nbuffer(tour *t)
{
    return hiz_pyramid_create(fixture.context,
                              HIZ_DESC(hiz_pyramid_desc, .conventions = &gl_conventions,
                                       .kind = HIZ_KIND_NBUFFER, .width = STAGE_SIZE,
                                       .height = STAGE_SIZE),
                              &t->nbuffer);
}

static hiz_status create_history(tour *t)
{
    return hiz_history_create(fixture.context, &t->history);
}

static hiz_status create_hierarchy(tour *t)
{
    return hiz_hierarchy_create(fixture.context, &t->boxes->objects, &t->hierarchy);
}

static hiz_status create_readback(tour *t)
{
    return hiz_readback_create(fixture.context, 2, &t->readback);
}

static hiz_status resize(tour *t)
{
    return hiz_pyramid_resize(t->pyramid, STAGE_SIZE, STAGE_SIZE);
}

static hiz_status get_info(tour *t)
{
    return hiz_pyramid_get_info(t->pyramid, HIZ_DESC(hiz_pyramid_info, .kind = 0));
}

static hiz_status invalidate(tour *t)
{
    return hiz_pyramid_invalidate(t->pyramid);
}

#define REBUILD_DESC(...)                                                                          \
    HIZ_DESC(hiz_rebuild_desc, .source = HIZ_DESC(hiz_depth_source, __VA_ARGS__),                  \
             .world_to_clip = stage_matrix()->m)

static hiz_status warm_up(tour *t)
{
    return hiz_pyramid_warm_up(
        t->pyramid, REBUILD_DESC(.name = t->texture),
        HIZ_DESC(hiz_query_desc, .objects = &t->boxes->objects, .outputs = &t->replayed->outputs));
}

static void check_warm_up(tour *t)
{
    assert_sheet_blank(t->replayed);
}

static hiz_status rebuild_texture(tour *t)
{
    return hiz_pyramid_rebuild(t->pyramid, REBUILD_DESC(.name = t->texture));
}

static hiz_status rebuild_memory(tour *t)
{
    return hiz_pyramid_rebuild(
        t->pyramid, REBUILD_DESC(.kind = HIZ_SOURCE_MEMORY, .memory = t->picture.depths));
}

static hiz_status rebuild_renderbuffer(tour *t)
{
    return hiz_pyramid_rebuild(
        t->pyramid, REBUILD_DESC(.kind = HIZ_SOURCE_RENDERBUFFER, .name = t->renderbuffer));
}

static hiz_status rebuild_framebuffer(tour *t)
{
    return hiz_pyramid_rebuild(
        t->nbuffer, REBUILD_DESC(.kind = HIZ_SOURCE_FRAMEBUFFER, .name = t->framebuffer));
}

static hiz_status read_finest_level(tour *t)
{
    return hiz_pyramid_read_level(t->pyramid,
                                  HIZ_DESC(hiz_level_desc, .level = 1, .depths = t->level,
                                           .capacity = LEVEL_SIZE * LEVEL_SIZE));
}

static void check_level(tour *t)
{
    const size_t bytes = sizeof(float) * LEVEL_SIZE * LEVEL_SIZE;
    assert_memory_equal(t->level, reference_level(t->picture, true, 2, 2).depths, bytes);
    memset(t->level, 0, bytes);
}

static hiz_status check_conventions(tour *t)
{
    const hiz_objects *wall =
        HIZ_DESC(hiz_objects, .count = 1, .bounds = HIZ_DESC(hiz_array, .buffer = t->wall));
    return hiz_pyramid_check(t->pyramid, HIZ_DESC(hiz_check_desc, .objects = wall));
}

static hiz_status query(tour *t)
{
    t->plain->outputs.readback = t->readback;
    t->plain->outputs.tag = TAG;
    return query_into(t->pyramid, &t->boxes->objects, t->plain);
}

static void check_query(tour *t)
{
    assert_sheet(t->plain, t->boxes->reasons);
}

static hiz_status wait_for_ticket(tour *t)
{
    return hiz_readback_wait(t->readback, UINT64_MAX, &t->ticket);
}

static void check_ticket(tour *t)
{
    assert_int_equal(t->ticket.tag, TAG);
    assert_int_equal(t->ticket.count, BOXES);
    assert_memory_equal(t->ticket.results, t->boxes->reasons, BOXES * sizeof(uint32_t));
}

static hiz_status poll_empty_ring(tour *t)
{
    const hiz_status status = hiz_readback_poll(t->readback, &t->ticket);
    assert_int_not_equal(status, HIZ_OK);
    return status == HIZ_EMPTY ? HIZ_OK : status;
}

static hiz_status query_memory(tour *t)
{
    return query_into(t->nbuffer,
                      HIZ_DESC(hiz_objects, .count = BOXES,
                               .bounds = HIZ_DESC(hiz_array, .memory = t->boxes->boxes)),
                      t->uploaded);
}

static void check_memory_query(tour *t)
{
    assert_sheet(t->uploaded, t->boxes->reasons);
}

static hiz_status query_list(tour *t)
{
    return query_into(t->pyramid, &t->boxes->objects, t->listed);
}

static void check_list(tour *t)
{
    assert_sheet(t->listed, t->boxes->reasons);
}

static hiz_status query_ranges(tour *t)
{
    return hiz_query_ranges(t->pyramid,
                            HIZ_DESC(hiz_range_desc, .count = 1, .ranges = &t->range.array,
                                     .rectangles = HIZ_DESC(hiz_array, .buffer = t->rectangle)));
}

static void check_ranges(tour *t)
{
    assert_memory_equal(read_guarded(&t->range), FLOATS(WALL_DEPTH, 1), 2 * sizeof(float));
}

static hiz_status replay(tour *t)
{
    return hiz_history_replay(t->history, HIZ_DESC(hiz_query_desc, .objects = &t->boxes->objects,
                                                   .outputs = &t->replayed->outputs));
}

static void check_replay(tour *t)
{
    assert_sheet(t->replayed, scratch(BOXES, sizeof(uint32_t)));
}

static hiz_status query_with_history(tour *t)
{
    return hiz_query_aabbs(t->pyramid,
                           HIZ_DESC(hiz_query_desc, .objects = &t->boxes->objects,
                                    .history = t->history, .outputs = &t->remembered->outputs));
}

static void check_history_query(tour *t)
{
    assert_sheet(t->remembered, t->boxes->reasons);
}

static hiz_status query_hierarchy(tour *t)
{
    return hiz_query_aabbs(t->pyramid, HIZ_DESC(hiz_query_desc, .hierarchy = t->hierarchy,
                                                .outputs = &t->nested->outputs));
}

static void check_hierarchy_query(tour *t)
{
    const uint32_t *reasons = sheet_reasons(t->nested);
    for (uint32_t i = 0; i < BOXES; i++)
        assert_int_equal(reasons[i] == HIZ_REASON_VISIBLE,
                         t->boxes->reasons[i] == HIZ_REASON_VISIBLE);
    assert_sheet(t->nested, reasons);
}

static hiz_status create_litmap(tour *t)
{
    return hiz_litmap_create(fixture.context,
                             HIZ_DESC(hiz_litmap_desc, .camera = &gl_conventions,
                                      .light = &gl_conventions, .width = 16, .height = 16),
                             &t->litmap);
}

/* The light is at the eye, so the wall is the only receiver. */
static hiz_status rebuild_litmap(tour *t)
{
    return hiz_litmap_rebuild(t->litmap,
                              HIZ_DESC(hiz_litmap_rebuild_desc, .camera_matrix = stage_matrix()->m,
                                       .light_matrix = stage_matrix()->m,
                                       .source = HIZ_DESC(hiz_depth_source, .name = t->texture)));
}

static hiz_status query_casters(tour *t)
{
    const box casters[] = {{{10, 26, 0.05F}, {14, 30, 0.1F}}, {{50, 26, 0.05F}, {54, 30, 0.1F}}};
    const hiz_objects *objects =
        HIZ_DESC(hiz_objects, .count = 2, .bounds = HIZ_DESC(hiz_array, .memory = casters));
    return hiz_query_casters(t->litmap, HIZ_DESC(hiz_caster_desc, .objects = objects,
                                                 .outputs = &t->casters->outputs,
                                                 .intervals = &t->intervals.array));
}

static void check_casters(tour *t)
{
    assert_sheet(t->casters, spell("VO"));
    assert_memory_equal(read_guarded(&t->intervals) + 2, FLOATS(0, 0), 2 * sizeof(float));
}

/* clang-format off */
#define STEP(call, check) {#call, call, check, false}
#define WAITING_STEP(call, check) {#call, call, check, true}
/* clang-format on */

const tour_step tour_steps[] = {
    STEP(get_capabilities, NULL),
    STEP(create_pyramid, NULL),
    STEP(create_nbuffer, NULL),
    STEP(create_history, NULL),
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
    STEP(query, check_query),
    STEP(wait_for_ticket, check_ticket),
    STEP(poll_empty_ring, NULL),
    STEP(query_list, check_list),
    STEP(query_ranges, check_ranges),
    STEP(replay, check_replay),
    STEP(query_with_history, check_history_query),
    STEP(query_hierarchy, check_hierarchy_query),
    STEP(rebuild_litmap, NULL),
    STEP(query_casters, check_casters),
    WAITING_STEP(self_test, NULL),
    {0},
};
