/* One broken call for each rule in hiz.h. Each must give its status and a message that names the
 * field, raise no GL error, and write nothing. */
#include "tests/support/output_set.h"

enum { COUNT = 40, NO_SUCH_NAME = 999999, UNKNOWN = 0x4000 };
enum { INVALID = HIZ_ERROR_INVALID, UNSUPPORTED = HIZ_ERROR_UNSUPPORTED, LIMIT = HIZ_ERROR_LIMIT };

/* The arguments of every call, all valid until a rule breaks one. */
static struct arguments {
    hiz_pyramid *pyramid;
    hiz_history *history;
    hiz_context_desc context;
    hiz_conventions conventions;
    hiz_pyramid_desc shape;
    hiz_depth_source source;
    matrix view;
    hiz_rebuild_desc rebuild;
    float depths[STAGE_SIZE * STAGE_SIZE / 4];
    hiz_level_desc level;
    hiz_array bounds, transforms, transform_indices, live_count;
    hiz_objects objects;
    sheet out;
    hiz_query_desc query;
    hiz_array rectangles;
    hiz_range_desc ranges;
} a;

static struct arguments valid;
static unsigned broken_rules;

static void prepare_rebuild(void)
{
    a.conventions = gl_conventions;
    a.shape = *HIZ_DESC(hiz_pyramid_desc, .conventions = &a.conventions, .width = STAGE_SIZE,
                        .height = STAGE_SIZE);
    a.source =
        *HIZ_DESC(hiz_depth_source, .name = make_depth_texture(GL_DEPTH_COMPONENT32F, STAGE_SIZE,
                                                               STAGE_SIZE, stage_picture().depths));
    a.view = *stage_matrix();
    a.rebuild = *HIZ_DESC(hiz_rebuild_desc, .source = &a.source, .world_to_clip = a.view.m);
    a.level =
        *HIZ_DESC(hiz_level_desc, .level = 1, .depths = a.depths, .capacity = COUNT_OF(a.depths));
}

static hiz_array zeros(size_t words)
{
    return *HIZ_DESC(hiz_array, .buffer = make_buffer(scratch(words, 4), words * 4));
}

static void prepare_query(void)
{
    a.bounds = make_random_crowd(COUNT, 1)->bounds;
    a.transforms = zeros(COUNT * 16);
    a.transform_indices = zeros(COUNT);
    a.live_count = zeros(1);
    a.objects = *HIZ_DESC(hiz_objects, .count = COUNT, .bounds = &a.bounds);

    a.out = *SHEET(COUNT, .with = WITH_ALL);
    a.out.outputs = *HIZ_DESC(hiz_outputs, .results = &a.out.results.array,
                              .mask = &a.out.mask.array, .totals = &a.out.totals.array,
                              .indices = &a.out.index_list, .draws = &a.out.draw_list);
    a.out.index_list.indices = &a.out.indices.array;
    a.out.index_list.count = &a.out.index_count.array;
    a.out.draw_list.templates = &a.out.templates;
    a.out.draw_list.commands = &a.out.commands.array;
    a.out.draw_list.count = a.out.draw_list.count ? &a.out.draw_count.array : NULL;
    a.query = *HIZ_DESC(hiz_query_desc, .objects = &a.objects, .outputs = &a.out.outputs);

    a.rectangles = zeros(COUNT / 2 * 4);
    a.ranges = *HIZ_DESC(hiz_range_desc, .count = COUNT / 2, .rectangles = &a.rectangles,
                         .ranges = &a.out.results.array);
}

static void prepare(void)
{
    a = (struct arguments){.pyramid = make_stage(), .history = make_history()};
    a.context = recorded_context_desc();
    prepare_rebuild();
    prepare_query();
    valid = a;
    broken_rules = 0;
}

static hiz_status create_context(void)
{
    hiz_context *context = fixture.context;
    const hiz_status status = hiz_context_create(&a.context, &context);
    assert_int_equal(context == NULL, status != HIZ_OK);
    hiz_context_destroy(context);
    return status;
}

static hiz_status create_pyramid(void)
{
    hiz_pyramid *pyramid = a.pyramid;
    const hiz_status status = hiz_pyramid_create(fixture.context, &a.shape, &pyramid);
    assert_int_equal(pyramid == NULL, status != HIZ_OK);
    hiz_pyramid_destroy(pyramid);
    return status;
}

static hiz_status create_hierarchy(void)
{
    hiz_hierarchy *hierarchy = (hiz_hierarchy *)&a;
    const hiz_status status = hiz_hierarchy_create(fixture.context, &a.objects, &hierarchy);
    assert_int_equal(hierarchy == NULL, status != HIZ_OK);
    hiz_hierarchy_destroy(hierarchy);
    return status;
}

static hiz_status rebuild(void)
{
    return hiz_pyramid_rebuild(a.pyramid, &a.rebuild);
}

static hiz_status fetch_level(void)
{
    return hiz_pyramid_read_level(a.pyramid, &a.level);
}

static hiz_status query(void)
{
    return hiz_query_aabbs(a.pyramid, &a.query);
}

static hiz_status replay(void)
{
    return hiz_history_replay(a.history, &a.query);
}

static hiz_status query_ranges(void)
{
    return hiz_query_ranges(a.pyramid, &a.ranges);
}

static hiz_status warm_up(void)
{
    return hiz_pyramid_warm_up(a.pyramid, &a.rebuild, &a.query);
}

/* Carries on after a wrong answer, so that one run shows them all. */
static void judge(hiz_status got, hiz_status wanted, const char *words, const char *message,
                  int line)
{
    const GLenum error = glGetError();
    if (got != wanted || !strstr(message, words) || error) {
        print_error("line %d: wanted %s and \"%s\", got %s, GL error 0x%x and \"%s\"\n", line,
                    hiz_status_name(wanted), words, hiz_status_name(got), error, message);
        broken_rules++;
    }
    assert_memory_equal(a.depths, valid.depths, sizeof a.depths);
    a = valid;
}

/* The edits, separated by commas, make `call` give that status and mention those words. */
#define RULE(call, status, words, ...) ((void)(__VA_ARGS__), REFUSAL(call(), status, words))
#define REFUSAL(result, status, words)                                                             \
    (last_status = (result),                                                                       \
     judge(last_status, status, words, hiz_context_message(fixture.context), __LINE__))
#define CONTEXT_RULE(status, words, ...)                                                           \
    ((void)(__VA_ARGS__), judge(create_context(), status, words, fixture.desc.message, __LINE__))
static hiz_status last_status;

/* The call that was being broken works when it is left alone. */
static void conclude(hiz_status (*call)(void))
{
    assert_int_equal(broken_rules, 0);
    assert_sheet_blank(&a.out);
    assert_ok(call());
}

static void null_handles_are_invalid_or_ignored(void **state)
{
    (void)state;
    prepare();
    hiz_ticket ticket = {.struct_size = sizeof ticket};
    const hiz_status statuses[] = {
        hiz_context_get_capabilities(NULL, &fixture.capabilities),
        hiz_context_self_test(NULL),
        hiz_pyramid_create(NULL, &a.shape, &(hiz_pyramid *){NULL}),
        hiz_pyramid_resize(NULL, 1, 1),
        hiz_pyramid_invalidate(NULL),
        hiz_pyramid_get_info(NULL, HIZ_DESC(hiz_pyramid_info, .kind = 0)),
        hiz_pyramid_rebuild(NULL, &a.rebuild),
        hiz_pyramid_read_level(NULL, &a.level),
        hiz_pyramid_warm_up(NULL, &a.rebuild, &a.query),
        hiz_pyramid_bind(NULL, 0, 0),
        hiz_query_aabbs(NULL, &a.query),
        hiz_query_ranges(NULL, &a.ranges),
        hiz_history_create(NULL, &(hiz_history *){NULL}),
        hiz_history_replay(NULL, &a.query),
        hiz_hierarchy_create(NULL, &a.objects, &(hiz_hierarchy *){NULL}),
        hiz_readback_create(NULL, 0, &(hiz_readback *){NULL}),
        hiz_readback_poll(NULL, &ticket),
        hiz_readback_wait(NULL, 0, &ticket)};
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        assert_int_equal(statuses[i], INVALID);
    hiz_context_destroy(NULL);
    hiz_context_abandon(NULL);
    hiz_pyramid_destroy(NULL);
    hiz_history_destroy(NULL);
    hiz_hierarchy_destroy(NULL);
    hiz_readback_destroy(NULL);
    assert_non_null(hiz_context_message(NULL));
    conclude(query);
}

static void null_arguments_are_named(void **state)
{
    (void)state;
    prepare();
    hiz_context *context = fixture.context;
    hiz_readback *ring = make_readback(1);
    assert_int_equal(hiz_context_create(NULL, &(hiz_context *){NULL}), INVALID);
    assert_int_equal(hiz_context_create(&a.context, NULL), INVALID);
    REFUSAL(hiz_context_get_capabilities(context, NULL), INVALID, "capabilities");
    REFUSAL(hiz_pyramid_create(context, NULL, &(hiz_pyramid *){NULL}), INVALID, "desc");
    REFUSAL(hiz_pyramid_create(context, &a.shape, NULL), INVALID, "pyramid");
    REFUSAL(hiz_pyramid_get_info(a.pyramid, NULL), INVALID, "info");
    REFUSAL(hiz_pyramid_read_level(a.pyramid, NULL), INVALID, "desc");
    REFUSAL(hiz_history_create(context, NULL), INVALID, "history");
    REFUSAL(hiz_query_aabbs(a.pyramid, NULL), INVALID, "desc");
    REFUSAL(hiz_hierarchy_create(context, NULL, &(hiz_hierarchy *){NULL}), INVALID, "objects");
    REFUSAL(hiz_query_ranges(a.pyramid, NULL), INVALID, "desc");
    REFUSAL(hiz_hierarchy_create(context, &a.objects, NULL), INVALID, "hierarchy");
    REFUSAL(hiz_history_replay(a.history, NULL), INVALID, "desc");
    REFUSAL(hiz_readback_create(context, 0, NULL), INVALID, "readback");
    REFUSAL(hiz_readback_poll(ring, NULL), INVALID, "ticket");
    REFUSAL(hiz_pyramid_rebuild(a.pyramid, NULL), INVALID, "desc");
    REFUSAL(hiz_readback_wait(ring, 0, NULL), INVALID, "ticket");
    conclude(query);
}

static void every_status_has_a_name(void **state)
{
    (void)state;
    assert_string_equal(hiz_status_name(HIZ_ERROR_LIMIT), "HIZ_ERROR_LIMIT");
    for (hiz_status status = HIZ_OK; status <= HIZ_EMPTY; status++)
        for (hiz_status other = -1; other < status; other++)
            assert_string_not_equal(hiz_status_name(status), hiz_status_name(other));
    assert_non_null(hiz_status_name(INT32_MAX));
}

static void context_rules(void **state)
{
    (void)state;
    prepare();
    CONTEXT_RULE(INVALID, "get_proc_address", a.context.get_proc_address = NULL);
    CONTEXT_RULE(INVALID, "flags", a.context.flags = UNKNOWN);

    char message[] = "0123456789";
    a.context = *HIZ_DESC(hiz_context_desc, .message = message, .message_size = 5);
    assert_int_equal(create_context(), INVALID);
    assert_int_equal(strlen(message), 4);
    assert_string_equal(message + 5, "56789");
    a.context.message = NULL;
    assert_int_equal(create_context(), INVALID);
    a.context.struct_size = 0;
    assert_int_equal(create_context(), INVALID);
    a = valid;
    conclude(create_context);
}

static void pyramid_rules(void **state)
{
    (void)state;
    prepare();
    const hiz_capabilities *limits = &fixture.capabilities;
    hiz_pyramid_desc *shape = &a.shape;
    RULE(create_pyramid, INVALID, "struct_size", shape->struct_size = 0);
    RULE(create_pyramid, INVALID, "kind", shape->kind = 3);
    RULE(create_pyramid, INVALID, "conventions", shape->conventions = NULL);
    RULE(create_pyramid, INVALID, "width", shape->width = 0);
    RULE(create_pyramid, INVALID, "height", shape->height = 0);
    RULE(create_pyramid, LIMIT, "width", shape->width = limits->max_size + 1);
    RULE(create_pyramid, LIMIT, "height", shape->height = UINT32_MAX);
    RULE(create_pyramid, INVALID, "block_size", shape->block_size = 3);
    RULE(create_pyramid, INVALID, "block_size", shape->block_size = 8);
    RULE(create_pyramid, INVALID, "extremes", shape->extremes = 4);
    RULE(create_pyramid, LIMIT, "view_count", shape->view_count = limits->max_views + 1);
    RULE(create_pyramid, INVALID, "max_square", shape->max_square = 16);
    RULE(create_pyramid, INVALID, "max_square", shape->kind = HIZ_KIND_NBUFFER,
         shape->max_square = 12);
    RULE(create_pyramid, INVALID, "mipmap", shape->mipmap = 3);
    RULE(create_pyramid, INVALID, "mipmap_extreme", shape->mipmap = HIZ_MIPMAP_FULL_SIZE,
         shape->mipmap_extreme = HIZ_EXTREME_NEAREST);
    RULE(create_pyramid, INVALID, "mipmap_extreme", shape->mipmap = HIZ_MIPMAP_FULL_SIZE,
         shape->extremes = shape->mipmap_extreme = HIZ_EXTREME_BOTH);

    REFUSAL(hiz_pyramid_resize(a.pyramid, 0, 0), INVALID, "width");
    REFUSAL(hiz_pyramid_resize(a.pyramid, 1, limits->max_size + 1), LIMIT, "height");
    REFUSAL(hiz_pyramid_bind(a.pyramid, 100000, 0), INVALID, "texture_unit");
    REFUSAL(hiz_pyramid_bind(a.pyramid, 0, 100000), INVALID, "uniform_binding");
    assert_reasons(a.pyramid, "VO", .objects = &make_crowd("VO")->objects);
    conclude(create_pyramid);
}

static void convention_rules(void **state)
{
    (void)state;
    prepare();
    hiz_conventions *given = &a.conventions;
    RULE(create_pyramid, INVALID, "struct_size", given->struct_size = 0);
    RULE(create_pyramid, INVALID, "depth", given->depth = 0);
    RULE(create_pyramid, INVALID, "clip", given->clip = 0);
    RULE(create_pyramid, INVALID, "matrix_layout", given->matrix_layout = 0);
    RULE(create_pyramid, INVALID, "depth", given->depth = 3);
    RULE(create_pyramid, INVALID, "clip", given->clip = 3);
    RULE(create_pyramid, INVALID, "matrix_layout", given->matrix_layout = 3);
    RULE(create_pyramid, INVALID, "flags", given->flags = UNKNOWN);
    RULE(create_pyramid, INVALID, "depth_range", given->depth_range[1] = NAN);
    RULE(create_pyramid, INVALID, "depth_range", given->depth_range[1] = INFINITY);
    conclude(create_pyramid);
}

static GLuint make_colour_texture(void)
{
    const GLuint texture = make_texture();
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, STAGE_SIZE, STAGE_SIZE);
    return texture;
}

static GLuint make_empty_texture(void)
{
    const GLuint texture = make_texture();
    glBindTexture(GL_TEXTURE_2D, texture);
    return texture;
}

static void set_viewport(uint32_t x, uint32_t y, uint32_t width, uint32_t height)
{
    memcpy(a.source.viewport, WORDS(x, y, width, height), sizeof a.source.viewport);
}

static void rebuild_rules(void **state)
{
    (void)state;
    prepare();
    RULE(rebuild, INVALID, "struct_size", a.rebuild.struct_size = 0);
    RULE(rebuild, INVALID, "flags", a.rebuild.flags = 1);
    RULE(rebuild, INVALID, "source", a.rebuild.source = NULL);
    RULE(rebuild, INVALID, "world_to_clip", a.rebuild.world_to_clip = NULL);
    RULE(rebuild, INVALID, "world_to_clip", a.view.m[15] = NAN);
    RULE(rebuild, INVALID, "origin", a.rebuild.origin = (const double[]){0, INFINITY, 0});
    RULE(warm_up, INVALID, "source", a.rebuild.source = NULL);
    RULE(rebuild, INVALID, "struct_size", a.source.struct_size = 0);
    RULE(rebuild, INVALID, "kind", a.source.kind = 10);
    RULE(rebuild, INVALID, "depth_bits", a.source.depth_bits = 8);
    RULE(rebuild, INVALID, "viewport", set_viewport(0, 0, STAGE_SIZE, STAGE_SIZE - 1));
    RULE(rebuild, INVALID, "viewport", set_viewport(1, 0, STAGE_SIZE, STAGE_SIZE));
    RULE(rebuild, INVALID, "viewport", set_viewport(0, UINT32_MAX, STAGE_SIZE, STAGE_SIZE));
    RULE(rebuild, INVALID, "viewport", a.source.name = make_depth_texture(GL_R32F, 65, 64, NULL));
    conclude(rebuild);
}

static void source_rules(void **state)
{
    (void)state;
    prepare();
    hiz_depth_source *source = &a.source;
    const float *memory = stage_picture().depths;
    RULE(rebuild, INVALID, "name", source->name = 0);
    RULE(rebuild, INVALID, "name", source->name = NO_SUCH_NAME);
    RULE(rebuild, INVALID, "name", source->name = make_texture());
    RULE(rebuild, INVALID, "name", source->name = make_empty_texture());
    RULE(rebuild, INVALID, "name", source->name = make_colour_texture());
    RULE(rebuild, INVALID, "layer", source->layer = 1);
    RULE(rebuild, INVALID, "layer", source->kind = HIZ_SOURCE_TEXTURE_2D_ARRAY, source->layer = 2,
         source->name =
             make_layered_texture(GL_TEXTURE_2D_ARRAY, GL_R32F, STAGE_SIZE, STAGE_SIZE, 2, NULL));
    RULE(rebuild, INVALID, "name", source->kind = HIZ_SOURCE_RENDERBUFFER,
         source->name = NO_SUCH_NAME);
    RULE(rebuild, INVALID, "name", source->kind = HIZ_SOURCE_RENDERBUFFER,
         source->name = make_renderbuffer(GL_RGBA8, STAGE_SIZE, STAGE_SIZE, 0));
    RULE(rebuild, INVALID, "name", source->kind = HIZ_SOURCE_FRAMEBUFFER,
         source->name = NO_SUCH_NAME);
    RULE(rebuild, INVALID, "name", source->kind = HIZ_SOURCE_FRAMEBUFFER,
         source->name = make_framebuffer(), glBindFramebuffer(GL_FRAMEBUFFER, source->name));
    RULE(rebuild, INVALID, "memory", source->kind = HIZ_SOURCE_MEMORY, source->name = 0);
    source->kind = valid.source.kind = HIZ_SOURCE_MEMORY;
    source->name = valid.source.name = 0;
    source->memory = valid.source.memory = memory;
    RULE(rebuild, INVALID, "row_bytes", source->row_bytes = 4 * STAGE_SIZE - 4);
    RULE(rebuild, INVALID, "row_bytes", source->row_bytes = 4 * STAGE_SIZE + 2);
    conclude(rebuild);
}

static void a_refused_rebuild_leaves_everything_visible(void **state)
{
    (void)state;
    prepare();
    RULE(rebuild, INVALID, "name", a.source.name = NO_SUCH_NAME);
    assert_reasons(a.pyramid, "VVV", .objects = &make_crowd("VOX")->objects);
    REFUSAL(fetch_level(), INVALID, "rebuil");
    conclude(rebuild);
}

static void level_and_range_rules(void **state)
{
    (void)state;
    prepare();
    RULE(fetch_level, INVALID, "struct_size", a.level.struct_size = 0);
    RULE(fetch_level, INVALID, "level", a.level.level = 0);
    RULE(fetch_level, INVALID, "level", a.level.level = 7);
    RULE(fetch_level, INVALID, "depths", a.level.depths = NULL);
    RULE(fetch_level, INVALID, "capacity", a.level.capacity--);
    RULE(fetch_level, INVALID, "extreme", a.level.extreme = HIZ_EXTREME_NEAREST);
    RULE(fetch_level, INVALID, "extreme", a.level.extreme = HIZ_EXTREME_BOTH);
    RULE(fetch_level, INVALID, "view", a.level.view = 1);

    RULE(query_ranges, INVALID, "struct_size", a.ranges.struct_size = 0);
    RULE(query_ranges, INVALID, "rectangles", a.ranges.rectangles = NULL);
    RULE(query_ranges, INVALID, "ranges", a.ranges.ranges = NULL);
    RULE(query_ranges, INVALID, "rectangles", a.rectangles.offset = 4);
    RULE(query_ranges, INVALID, "ranges", a.out.results.array.stride = 16);
    RULE(query_ranges, INVALID, "view", a.ranges.view = 1);
    RULE(query_ranges, INVALID, "flags", a.ranges.flags = 1);
    RULE(query_ranges, LIMIT, "count", a.ranges.count = fixture.capabilities.max_objects + 1);
    conclude(fetch_level);
    assert_ok(query_ranges());
}

static void array_rules(void **state)
{
    (void)state;
    prepare();
    hiz_array *bounds = &a.bounds, *results = &a.out.results.array;
    RULE(query, INVALID, "struct_size", bounds->struct_size = 0);
    RULE(query, INVALID, "stride", bounds->stride = 26);
    RULE(query, INVALID, "stride", bounds->stride = 8);
    RULE(query, INVALID, "offset", bounds->offset = 2);
    RULE(query, INVALID, "flags", bounds->flags = 1);
    RULE(query, INVALID, "buffer", bounds->buffer = 0);
    RULE(query, INVALID, "memory", bounds->memory = a.depths);
    RULE(query, INVALID, "buffer", bounds->buffer = NO_SUCH_NAME);
    RULE(query, INVALID, "bounds", bounds->buffer = make_buffer(NULL, 0));
    RULE(query, INVALID, "bounds", bounds->offset = 4);
    RULE(query, INVALID, "bounds", bounds->stride = 28);
    /* Sums and products that wrap round in 32 or 64 bits. */
    RULE(query, INVALID, "bounds", bounds->offset = UINT64_MAX - 3);
    RULE(query, INVALID, "bounds", bounds->offset = 1ULL << 32);
    RULE(query, LIMIT, "stride", bounds->stride = 1U << 31, a.objects.count = 3);
    RULE(query, INVALID, "results", results->buffer = 0, results->memory = a.depths);
    RULE(query, INVALID, "results", results->offset += 4 * GUARD_COUNT + 4);
    conclude(query);
}

static void a_mapped_buffer_is_refused(void **state)
{
    (void)state;
    prepare();
    glBindBuffer(GL_ARRAY_BUFFER, a.bounds.buffer);
    assert_non_null(glMapBufferRange(GL_ARRAY_BUFFER, 0, 4, GL_MAP_READ_BIT));
    REFUSAL(query(), INVALID, "mapped");
    REFUSAL(create_hierarchy(), INVALID, "mapped");
    glUnmapBuffer(GL_ARRAY_BUFFER);
    conclude(query);
}

static void add_transforms(void)
{
    a.objects.transforms = &a.transforms;
    a.objects.transform_layout = HIZ_TRANSFORM_4X4_ROW_MAJOR;
}

static void add_indexed_transforms(uint32_t count)
{
    add_transforms();
    a.objects.transform_indices = &a.transform_indices;
    a.objects.transform_count = count;
}

static void object_rules(void **state)
{
    (void)state;
    prepare();
    hiz_objects *objects = &a.objects;
    RULE(query, INVALID, "struct_size", objects->struct_size = 0);
    RULE(query, LIMIT, "count", objects->count = fixture.capabilities.max_objects + 1);
    RULE(query, INVALID, "bounds", objects->bounds = NULL);
    RULE(query, INVALID, "shape", objects->shape = 5);
    RULE(query, INVALID, "flags", objects->flags = 1);
    RULE(query, INVALID, "second_offset", objects->second_offset = 14);
    RULE(query, INVALID, "second_offset", objects->second_offset = -12);
    RULE(query, INVALID, "second_offset", objects->second_offset = INT32_MIN);
    RULE(query, INVALID, "bounds", objects->second_offset = 16, a.bounds.stride = 24);
    RULE(query, INVALID, "sprite_size", objects->sprite_size = 4);
    RULE(query, INVALID, "sprite_size", objects->shape = HIZ_SHAPE_SPRITE,
         objects->sprite_size = -1);
    RULE(query, INVALID, "sprite_size", objects->shape = HIZ_SHAPE_SPRITE,
         objects->sprite_size = NAN);
    RULE(query, INVALID, "transform_layout", objects->transforms = &a.transforms);
    RULE(query, INVALID, "transform_layout", add_transforms(), objects->transform_layout = 5);
    RULE(query, INVALID, "transforms", add_transforms(), a.transforms.offset = 4);
    RULE(query, INVALID, "transform_indices", objects->transform_indices = &a.transform_indices);
    RULE(query, INVALID, "transform_count", add_indexed_transforms(0));
    RULE(query, INVALID, "transforms", add_indexed_transforms(COUNT + 1));
    RULE(query, INVALID, "transform_indices", add_indexed_transforms(1),
         a.transform_indices.offset = 4);
    RULE(query, INVALID, "live_count", objects->live_count = &a.live_count,
         a.live_count.offset = 4);
    conclude(query);
}

static void shorten(guarded *output)
{
    output->array.offset += 4 * GUARD_COUNT + 4;
}

static void output_rules(void **state)
{
    (void)state;
    prepare();
    hiz_outputs *outputs = &a.out.outputs;
    hiz_index_list *indices = &a.out.index_list;
    hiz_draw_list *draws = &a.out.draw_list;
    RULE(query, INVALID, "struct_size", outputs->struct_size = 0);
    RULE(query, INVALID, "outputs", *outputs = *HIZ_DESC(hiz_outputs, .tag = 1));
    RULE(query, INVALID, "result_format", outputs->result_format = 4);
    RULE(query, INVALID, "mask", shorten(&a.out.mask));
    RULE(query, INVALID, "totals", shorten(&a.out.totals));

    RULE(query, INVALID, "struct_size", indices->struct_size = 0);
    RULE(query, INVALID, "flags", indices->flags = UNKNOWN);
    RULE(query, INVALID, "indices", indices->indices = NULL);
    RULE(query, INVALID, "count", indices->count = NULL);
    RULE(query, INVALID, "indices", shorten(&a.out.indices));
    RULE(query, INVALID, "count", shorten(&a.out.index_count));

    RULE(query, INVALID, "struct_size", draws->struct_size = 0);
    RULE(query, INVALID, "flags", draws->flags = UNKNOWN);
    RULE(query, INVALID, "templates", draws->templates = NULL);
    RULE(query, INVALID, "commands", draws->commands = NULL);
    RULE(query, INVALID, "templates", a.out.templates.offset = 4);
    RULE(query, INVALID, "commands", shorten(&a.out.commands));
    RULE(query, INVALID, "commands", draws->templates = draws->commands);
    RULE(query, INVALID, "capacity", draws->count = NULL, draws->capacity = COUNT - 1);
    RULE(query, INVALID, "command_bytes", draws->command_bytes = 0);
    RULE(query, INVALID, "command_bytes", draws->command_bytes = 12);
    RULE(query, INVALID, "command_bytes", draws->command_bytes = 18);
    RULE(query, INVALID, "command_bytes", draws->command_bytes = 260);
    conclude(query);
}

static void query_rules(void **state)
{
    (void)state;
    prepare();
    hiz_query_desc *desc = &a.query;
    hiz_hierarchy *hierarchy = make_hierarchy(&a.objects);
    RULE(query, INVALID, "struct_size", desc->struct_size = 0);
    RULE(query, INVALID, "precision", desc->precision = 4);
    RULE(query, INVALID, "objects", desc->objects = NULL);
    RULE(query, INVALID, "hierarchy", desc->hierarchy = hierarchy);
    RULE(query, INVALID, "outputs", desc->outputs = NULL);
    RULE(query, INVALID, "test_count", desc->test_count = &a.live_count);
    RULE(query, INVALID, "frustum_origin", desc->frustum_origin = (const double[3]){0});
    RULE(query, INVALID, "frustum_matrix", desc->frustum_matrix = a.view.m, a.view.m[0] = INFINITY);
    RULE(query, INVALID, "padding", desc->padding = -1);
    RULE(query, INVALID, "padding", desc->padding = NAN);
    RULE(query, INVALID, "min_size", desc->min_size = -1);
    RULE(query, INVALID, "min_size", desc->min_size = NAN);
    RULE(query, INVALID, "view_mask", desc->view_mask = 2);
    RULE(query, INVALID, "flags", desc->flags = 1);
    RULE(query, INVALID, "extreme", a.shape.extremes = HIZ_EXTREME_NEAREST,
         a.pyramid = make_pyramid(a.shape));
    RULE(warm_up, INVALID, "outputs", desc->outputs = NULL);
    RULE(replay, INVALID, "history", desc->history = make_history());
    RULE(replay, INVALID, "outputs", desc->outputs = NULL);
    RULE(replay, INVALID, "mask", shorten(&a.out.mask));
    conclude(replay);
}

static void hierarchy_and_ring_rules(void **state)
{
    (void)state;
    prepare();
    RULE(create_hierarchy, INVALID, "shape", a.objects.shape = HIZ_SHAPE_SPRITE);
    RULE(create_hierarchy, INVALID, "transforms", add_transforms());
    RULE(create_hierarchy, INVALID, "live_count", a.objects.live_count = &a.live_count);
    RULE(create_hierarchy, INVALID, "bounds", a.bounds.offset = 4);
    RULE(create_hierarchy, LIMIT, "count", a.objects.count = fixture.capabilities.max_objects + 1);

    hiz_readback *ring = make_readback(64);
    REFUSAL(hiz_readback_poll(ring, &(hiz_ticket){0}), INVALID, "struct_size");
    REFUSAL(hiz_readback_create(fixture.context, 65, &ring), LIMIT, "slot_count");
    assert_null(ring);
    conclude(create_hierarchy);
}

static void handles_of_another_context_are_refused(void **state)
{
    (void)state;
    hiz_history *history = make_history();
    hiz_readback *ring = make_readback(0);
    hiz_hierarchy *hierarchy = make_hierarchy(&make_random_crowd(COUNT, 1)->objects);
    use_new_context(0);
    prepare();
    RULE(query, INVALID, "history", a.query.history = history);
    RULE(query, INVALID, "readback", a.out.outputs.readback = ring);
    RULE(query, INVALID, "hierarchy", a.query.objects = NULL, a.query.hierarchy = hierarchy);
    conclude(rebuild);
}

static void four_storage_blocks_rule_out_what_the_capabilities_say(void **state)
{
    (void)state;
    set_quirks((recorder_quirks){.limit = GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS, .limit_value = 4});
    use_new_context(0);
    assert_int_equal(fixture.capabilities.max_storage_blocks, 4);
    prepare();
    RULE(query, UNSUPPORTED, "draws", a.out.draw_list.count = &a.out.draw_count.array);
    RULE(query, UNSUPPORTED, "live_count", add_indexed_transforms(1),
         a.objects.live_count = &a.live_count);
    a.out.outputs.result_format = HIZ_RESULT_REASON;
    conclude(query);
    assert_sheet(&a.out, make_random_crowd(COUNT, 1)->reasons);
}

/* A copy of the descriptor as a newer host would pass it, with two more words. */
static void *lengthened(const void *desc, uint32_t last_word)
{
    uint32_t size = 0;
    memcpy(&size, desc, sizeof size);
    uint32_t *words = scratch(size + 8, 1);
    memcpy(words, desc, size);
    words[0] = size + 8;
    words[size / 4 + 1] = last_word;
    return words;
}

/* The same for an older host. The block ends where the descriptor does, for the sanitizer. */
static void *shortened(const void *desc, uint32_t size)
{
    uint32_t *words = scratch(size, 1);
    memcpy(words, desc, size);
    words[0] = size;
    return words;
}
#define BEFORE(type, field, desc) ((type *)shortened(desc, offsetof(type, field)))

static void a_longer_descriptor_is_refused_unless_its_tail_is_zero(void **state)
{
    (void)state;
    prepare();
    const char *words = "struct_size";
    hiz_context *context = NULL;
    assert_int_equal(hiz_context_create(lengthened(&a.context, 1), &context), UNSUPPORTED);
    REFUSAL(hiz_pyramid_create(fixture.context, lengthened(&a.shape, 1), &(hiz_pyramid *){NULL}),
            UNSUPPORTED, words);
    RULE(create_pyramid, UNSUPPORTED, words, a.shape.conventions = lengthened(&a.conventions, 1));
    REFUSAL(hiz_pyramid_read_level(a.pyramid, lengthened(&a.level, 1)), UNSUPPORTED, words);
    REFUSAL(hiz_query_ranges(a.pyramid, lengthened(&a.ranges, 1)), UNSUPPORTED, words);
    REFUSAL(hiz_query_aabbs(a.pyramid, lengthened(&a.query, 1)), UNSUPPORTED, words);
    RULE(query, UNSUPPORTED, words, a.query.objects = lengthened(&a.objects, 1));
    RULE(query, UNSUPPORTED, words, a.objects.bounds = lengthened(&a.bounds, 1));
    RULE(query, UNSUPPORTED, words, a.query.outputs = lengthened(&a.out.outputs, 1));
    RULE(query, UNSUPPORTED, words, a.out.outputs.indices = lengthened(&a.out.index_list, 1));
    RULE(query, UNSUPPORTED, words, a.out.outputs.draws = lengthened(&a.out.draw_list, 1));
    RULE(rebuild, UNSUPPORTED, words, a.rebuild.source = lengthened(&a.source, 1));
    REFUSAL(hiz_pyramid_rebuild(a.pyramid, lengthened(&a.rebuild, 1)), UNSUPPORTED, words);

    a.rebuild.source = lengthened(&a.source, 0);
    conclude(rebuild);
    a.out.outputs.result_format = HIZ_RESULT_REASON;
    a.out.outputs.indices = lengthened(&a.out.index_list, 0);
    a.out.outputs.draws = lengthened(&a.out.draw_list, 0);
    a.objects.bounds = lengthened(&a.bounds, 0);
    a.query.objects = lengthened(&a.objects, 0);
    a.query.outputs = lengthened(&a.out.outputs, 0);
    assert_ok(hiz_query_aabbs(a.pyramid, lengthened(&a.query, 0)));
    assert_sheet(&a.out, make_random_crowd(COUNT, 1)->reasons);
}

static void a_shorter_descriptor_reads_as_zero_past_its_end(void **state)
{
    (void)state;
    prepare();
    hiz_context *context = NULL;
    assert_ok(hiz_context_create(BEFORE(hiz_context_desc, log, &a.context), &context));
    hiz_context_destroy(context);

    a.shape.conventions = BEFORE(hiz_conventions, flags, &a.conventions);
    hiz_pyramid *pyramid = NULL;
    assert_ok(hiz_pyramid_create(fixture.context, BEFORE(hiz_pyramid_desc, block_size, &a.shape),
                                 &pyramid));
    a.rebuild.source = BEFORE(hiz_depth_source, layer, &a.source);
    assert_ok(hiz_pyramid_rebuild(pyramid, BEFORE(hiz_rebuild_desc, origin, &a.rebuild)));

    a.objects.bounds = BEFORE(hiz_array, flags, &a.bounds);
    a.query.objects = BEFORE(hiz_objects, transforms, &a.objects);
    a.out.outputs.result_format = HIZ_RESULT_REASON;
    a.query.outputs = BEFORE(hiz_outputs, mask, &a.out.outputs);
    assert_ok(hiz_query_aabbs(pyramid, BEFORE(hiz_query_desc, history, &a.query)));
    hiz_pyramid_destroy(pyramid);
    assert_memory_equal(sheet_reasons(&a.out), make_random_crowd(COUNT, 1)->reasons, 4 * COUNT);
    assert_int_equal(read_guarded(&a.out.mask)[0], GUARD_WORD);

    a = valid;
    RULE(query, INVALID, "outputs", a.query.struct_size = offsetof(hiz_query_desc, outputs));
    assert_int_equal(broken_rules, 0);
}

#define CUT(type, field, desc) ((type *)shortened(desc, offsetof(type, field) + 4))

static void a_size_that_ends_inside_a_field_is_refused(void **state)
{
    (void)state;
    prepare();
    const char *words = "inside a field";
    RULE(create_pyramid, INVALID, words,
         a.shape.conventions = CUT(hiz_conventions, depth_range, &a.conventions));
    RULE(rebuild, INVALID, words, a.rebuild.source = CUT(hiz_depth_source, viewport, &a.source));
    RULE(query, INVALID, words, a.objects.bounds = CUT(hiz_array, offset, &a.bounds));
    RULE(query, INVALID, words, a.query.outputs = CUT(hiz_outputs, tag, &a.out.outputs));
    REFUSAL(hiz_query_aabbs(a.pyramid, CUT(hiz_query_desc, polygon_offset, &a.query)), INVALID,
            words);
    REFUSAL(hiz_pyramid_get_info(a.pyramid, CUT(hiz_pyramid_info, memory_bytes,
                                                HIZ_DESC(hiz_pyramid_info, .kind = 0))),
            INVALID, words);
    if (sizeof(void *) > 4) {
        RULE(create_pyramid, INVALID, words, a.shape.struct_size = 12);
        RULE(rebuild, INVALID, words, a.rebuild.struct_size = 20);
        RULE(query, INVALID, words, a.query.objects = CUT(hiz_objects, bounds, &a.objects));
        RULE(query, INVALID, words,
             a.out.outputs.draws = CUT(hiz_draw_list, count, &a.out.draw_list));
        /* Half of a pointer is never called, even to report the refusal. */
        a.context.log = (hiz_log)abort;
        assert_int_equal(
            hiz_context_create(CUT(hiz_context_desc, log, &a.context), &(hiz_context *){NULL}),
            INVALID);
    }
    conclude(query);
}

static void encoding_and_allowance_rules(void **state)
{
    (void)state;
    prepare();
    hiz_conventions *c = &a.conventions;
    RULE(create_pyramid, INVALID, "encoding", c->encoding = 4);
    RULE(create_pyramid, INVALID, "encoding_range", c->encoding_range[1] = 100);
    RULE(create_pyramid, INVALID, "encoding_range", c->encoding = HIZ_ENCODING_LOG);
    valid.conventions.encoding = c->encoding = HIZ_ENCODING_LINEAR;
    valid.conventions.encoding_range[1] = c->encoding_range[1] = 100;
    RULE(create_pyramid, INVALID, "nearer first", c->encoding_range[0] = 200);
    RULE(create_pyramid, INVALID, "farther", c->depth = HIZ_DEPTH_REVERSED);
    RULE(create_pyramid, INVALID, "finite", c->encoding_range[1] = INFINITY);
    RULE(create_pyramid, INVALID, "finite", c->encoding_range[0] = NAN);
    RULE(create_pyramid, INVALID, "depth_range", c->depth_range[1] = 0.5F);
    RULE(create_pyramid, INVALID, "KEEPS_FARTHEST", c->flags = HIZ_VIEW_KEEPS_FARTHEST);
    RULE(rebuild, INVALID, "orthographic", a.pyramid = make_pyramid(a.shape));
    RULE(query, INVALID, "margin", a.query.margin = -1);
    RULE(query, INVALID, "margin", a.query.margin = NAN);
    RULE(query, INVALID, "polygon_offset", a.query.polygon_offset[1] = INFINITY);
    RULE(query, INVALID, "reserved", a.query.reserved = 1);
    conclude(create_pyramid);
}

static hiz_status get_capabilities(void *out)
{
    return hiz_context_get_capabilities(fixture.context, out);
}

static hiz_status get_info(void *out)
{
    return hiz_pyramid_get_info(a.pyramid, out);
}

static hiz_status get_ticket(void *out)
{
    assert_ok(query());
    return hiz_readback_wait(a.out.outputs.readback, UINT64_MAX, out);
}

/* Word 1 of each struct is known to the caller. */
static void assert_fills_any_length(hiz_status (*get)(void *), uint32_t size, uint32_t word_1)
{
    const uint32_t sizes[] = {8, size, size + 8};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        uint32_t *words = memset(scratch(size + 12, 1), 0xFF, size + 12);
        words[0] = sizes[i];
        assert_ok(get(words));
        assert_int_equal(words[0], sizes[i]);
        assert_int_equal(words[1], word_1);
        for (uint32_t word = size / 4; word < sizes[i] / 4; word++)
            assert_int_equal(words[word], 0);
        assert_int_equal(words[sizes[i] / 4], UINT32_MAX);
    }
    assert_refused(get(scratch(size, 1)), INVALID, "struct_size");
}

static void output_structs_are_filled_to_the_hosts_length(void **state)
{
    (void)state;
    prepare();
    a.out.outputs.readback = make_readback(0);
    assert_fills_any_length(get_capabilities, sizeof(hiz_capabilities), epoxy_gl_version());
    assert_fills_any_length(get_info, sizeof(hiz_pyramid_info), HIZ_KIND_HIZ);
    assert_fills_any_length(get_ticket, sizeof(hiz_ticket), COUNT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(null_handles_are_invalid_or_ignored),
        TEST(null_arguments_are_named),
        TEST(every_status_has_a_name),
        TEST(context_rules),
        TEST(pyramid_rules),
        TEST(convention_rules),
        TEST(rebuild_rules),
        TEST(source_rules),
        TEST(a_refused_rebuild_leaves_everything_visible),
        TEST(level_and_range_rules),
        TEST(array_rules),
        TEST(a_mapped_buffer_is_refused),
        TEST(object_rules),
        TEST(output_rules),
        TEST(query_rules),
        TEST(hierarchy_and_ring_rules),
        TEST(handles_of_another_context_are_refused),
        TEST(four_storage_blocks_rule_out_what_the_capabilities_say),
        TEST(a_longer_descriptor_is_refused_unless_its_tail_is_zero),
        TEST(a_shorter_descriptor_reads_as_zero_past_its_end),
        TEST(a_size_that_ends_inside_a_field_is_refused),
        TEST(encoding_and_allowance_rules),
        TEST(output_structs_are_filled_to_the_hosts_length),
    };
    return RUN_RECORDED_TESTS(tests);
}
