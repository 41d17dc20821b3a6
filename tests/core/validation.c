/* Makes one invalid call for each rule in hiz.h. Each call must return the right status and a
 * message that names the field, raise no GL error, and write nothing. */
#include "tests/core/validation_args.h"
#include "tests/core/validation_meshes.h"
#include "tests/core/validation_sizes.h"
#include "tests/support/town/town.h"

enum { NO_SUCH_NAME = 999999, UNKNOWN = 0x4000 };

static void null_handles_are_invalid_or_ignored(void **state)
{
    (void)state;
    prepare_args();
    hiz_ticket ticket = {.struct_size = sizeof ticket};
    const hiz_status statuses[] = {
        hiz_context_get_capabilities(NULL, &fixture.capabilities),
        hiz_context_self_test(NULL),
        hiz_pyramid_create(NULL, &args.shape, &(hiz_pyramid *){NULL}),
        hiz_pyramid_resize(NULL, 1, 1),
        hiz_pyramid_invalidate(NULL),
        hiz_pyramid_get_info(NULL, HIZ_DESC(hiz_pyramid_info, .kind = 0)),
        hiz_pyramid_rebuild(NULL, &args.rebuild),
        hiz_pyramid_read_level(NULL, &args.level),
        hiz_pyramid_warm_up(NULL, &args.rebuild, &args.query),
        hiz_pyramid_bind(NULL, 0, 0),
        hiz_query_aabbs(NULL, &args.query),
        hiz_query_ranges(NULL, &args.ranges),
        hiz_history_create(NULL, &(hiz_history *){NULL}),
        hiz_history_replay(NULL, &args.query),
        hiz_hierarchy_create(NULL, &args.objects, &(hiz_hierarchy *){NULL}),
        hiz_readback_create(NULL, 0, &(hiz_readback *){NULL}),
        hiz_readback_poll(NULL, &ticket),
        hiz_readback_wait(NULL, 0, &ticket),
        hiz_readback_drop(NULL),
        hiz_query_visible(NULL, &args.query, &ticket),
        hiz_query_start(NULL, &args.query),
        hiz_query_finish(NULL, &ticket)};
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        assert_int_equal(statuses[i], INVALID);
    hiz_context_destroy(NULL);
    hiz_context_abandon(NULL);
    hiz_pyramid_destroy(NULL);
    hiz_history_destroy(NULL);
    hiz_hierarchy_destroy(NULL);
    hiz_readback_destroy(NULL);
    assert_non_null(hiz_context_message(NULL));
    finish_rules(query);
}

static void null_arguments_are_named(void **state)
{
    (void)state;
    prepare_args();
    hiz_context *context = fixture.context;
    hiz_readback *ring = make_readback(1);
    assert_int_equal(hiz_context_create(NULL, &(hiz_context *){NULL}), INVALID);
    assert_int_equal(hiz_context_create(&args.context, NULL), INVALID);
    REFUSAL(hiz_context_get_capabilities(context, NULL), INVALID, "capabilities");
    REFUSAL(hiz_pyramid_create(context, NULL, &(hiz_pyramid *){NULL}), INVALID, "desc");
    REFUSAL(hiz_pyramid_create(context, &args.shape, NULL), INVALID, "pyramid");
    REFUSAL(hiz_pyramid_get_info(args.pyramid, NULL), INVALID, "info");
    REFUSAL(hiz_pyramid_read_level(args.pyramid, NULL), INVALID, "desc");
    REFUSAL(hiz_history_create(context, NULL), INVALID, "history");
    REFUSAL(hiz_query_aabbs(args.pyramid, NULL), INVALID, "desc");
    REFUSAL(hiz_hierarchy_create(context, NULL, &(hiz_hierarchy *){NULL}), INVALID, "objects");
    REFUSAL(hiz_query_ranges(args.pyramid, NULL), INVALID, "desc");
    REFUSAL(hiz_hierarchy_create(context, &args.objects, NULL), INVALID, "hierarchy");
    REFUSAL(hiz_history_replay(args.history, NULL), INVALID, "desc");
    REFUSAL(hiz_readback_create(context, 0, NULL), INVALID, "readback");
    REFUSAL(hiz_readback_poll(ring, NULL), INVALID, "ticket");
    REFUSAL(hiz_pyramid_rebuild(args.pyramid, NULL), INVALID, "desc");
    REFUSAL(hiz_readback_wait(ring, 0, NULL), INVALID, "ticket");
    REFUSAL(hiz_query_start(args.pyramid, NULL), INVALID, "desc");
    REFUSAL(hiz_query_finish(args.pyramid, NULL), INVALID, "ticket");
    REFUSAL(hiz_query_visible(args.pyramid, NULL, HIZ_DESC(hiz_ticket, .count = 0)), INVALID,
            "desc");
    REFUSAL(hiz_query_visible(args.pyramid, &args.query, NULL), INVALID, "ticket");
    finish_rules(query);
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
    prepare_args();
    CONTEXT_RULE(INVALID, "get_proc_address", args.context.get_proc_address = NULL);
    CONTEXT_RULE(INVALID, "flags", args.context.flags = UNKNOWN);

    char message[] = "0123456789";
    args.context = *HIZ_DESC(hiz_context_desc, .message = message, .message_size = 5);
    assert_int_equal(create_context(), INVALID);
    assert_int_equal(strlen(message), 4);
    assert_string_equal(message + 5, "56789");
    args.context.message = NULL;
    assert_int_equal(create_context(), INVALID);
    args.context.struct_size = 0;
    assert_int_equal(create_context(), INVALID);
    args = valid_args;
    finish_rules(create_context);
}

static void pyramid_rules(void **state)
{
    (void)state;
    prepare_args();
    const hiz_capabilities *limits = &fixture.capabilities;
    hiz_pyramid_desc *shape = &args.shape;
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

    REFUSAL(hiz_pyramid_resize(args.pyramid, 0, 0), INVALID, "width");
    REFUSAL(hiz_pyramid_resize(args.pyramid, 1, limits->max_size + 1), LIMIT, "height");
    REFUSAL(hiz_pyramid_bind(args.pyramid, 100000, 0), INVALID,
            fixture.is_vulkan ? "no units" : "texture_unit");
    REFUSAL(hiz_pyramid_bind(args.pyramid, 0, 100000), INVALID,
            fixture.is_vulkan ? "no units" : "uniform_binding");
    assert_reasons(args.pyramid, "VO", .objects = &make_box_set("VO")->objects);
    finish_rules(create_pyramid);
}

static void convention_rules(void **state)
{
    (void)state;
    prepare_args();
    hiz_conventions *given = &args.conventions;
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
    finish_rules(create_pyramid);
}

static GLuint make_colour_texture(void)
{
    const GLuint texture = make_texture();
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, SCENE_SIZE, SCENE_SIZE);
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
    memcpy(args.source.viewport, WORDS(x, y, width, height), sizeof args.source.viewport);
}

static void rebuild_rules(void **state)
{
    (void)state;
    prepare_args();
    RULE(rebuild, INVALID, "struct_size", args.rebuild.struct_size = 0);
    RULE(rebuild, INVALID, "flags", args.rebuild.flags = 1);
    RULE(rebuild, INVALID, "source", args.rebuild.source = NULL);
    RULE(rebuild, INVALID, "world_to_clip", args.rebuild.world_to_clip = NULL);
    RULE(rebuild, INVALID, "world_to_clip", args.view.m[15] = NAN);
    RULE(rebuild, INVALID, "origin", args.rebuild.origin = (const double[]){0, INFINITY, 0});
    RULE(rebuild, INVALID, "both", args.rebuild.world_to_clip_doubles = (const double[16]){1});
    RULE(rebuild, INVALID, "world_to_clip_doubles", args.rebuild.world_to_clip = NULL,
         args.rebuild.world_to_clip_doubles = (const double[16]){[15] = NAN});
    RULE(rebuild, INVALID, "world_to_clip_doubles", args.rebuild.world_to_clip = NULL,
         args.rebuild.world_to_clip_doubles = (const double[16]){[12] = 1e300});
    RULE(warm_up, INVALID, "source", args.rebuild.source = NULL);
    RULE(rebuild, INVALID, "struct_size", args.source.struct_size = 0);
    RULE(rebuild, INVALID, "kind", args.source.kind = 10);
    RULE(rebuild, INVALID, "depth_bits", args.source.depth_bits = 8);
    RULE(rebuild, INVALID, "viewport", set_viewport(0, 0, SCENE_SIZE, SCENE_SIZE - 1));
    RULE(rebuild, INVALID, "viewport", set_viewport(1, 0, SCENE_SIZE, SCENE_SIZE));
    RULE(rebuild, INVALID, "viewport", set_viewport(0, UINT32_MAX, SCENE_SIZE, SCENE_SIZE));
    RULE(rebuild, INVALID, "viewport",
         args.source.name = make_depth_texture(GL_R32F, 65, 64, NULL));
    finish_rules(rebuild);
}

static void source_rules(void **state)
{
    (void)state;
    prepare_args();
    hiz_depth_source *source = &args.source;
    const float *memory = scene_picture().depths;
    RULE(rebuild, INVALID, fixture.is_vulkan ? "vulkan_view" : "name", source->name = 0);
    RULE(rebuild, INVALID, "name", source->name = NO_SUCH_NAME);
    RULE(rebuild, INVALID, "name", source->name = make_texture());
    RULE(rebuild, INVALID, "name", source->name = make_empty_texture());
    RULE(rebuild, INVALID, "name", source->name = make_colour_texture());
    RULE(rebuild, INVALID, "layer", source->layer = 1);
    RULE(rebuild, INVALID, "layer", source->kind = HIZ_SOURCE_TEXTURE_2D_ARRAY, source->layer = 2,
         source->name =
             make_layered_texture(GL_TEXTURE_2D_ARRAY, GL_R32F, SCENE_SIZE, SCENE_SIZE, 2, NULL));
    RULE(rebuild, INVALID, "name", source->kind = HIZ_SOURCE_RENDERBUFFER,
         source->name = NO_SUCH_NAME);
    RULE(rebuild, INVALID, "name", source->kind = HIZ_SOURCE_RENDERBUFFER,
         source->name = make_renderbuffer(GL_RGBA8, SCENE_SIZE, SCENE_SIZE, 0));
    RULE(rebuild, INVALID, "name", source->kind = HIZ_SOURCE_FRAMEBUFFER,
         source->name = NO_SUCH_NAME);
    RULE(rebuild, INVALID, "name", source->kind = HIZ_SOURCE_FRAMEBUFFER,
         source->name = make_framebuffer(), glBindFramebuffer(GL_FRAMEBUFFER, source->name));
    RULE(rebuild, INVALID, "memory", source->kind = HIZ_SOURCE_MEMORY, source->name = 0);
    source->kind = valid_args.source.kind = HIZ_SOURCE_MEMORY;
    source->name = valid_args.source.name = 0;
    source->memory = valid_args.source.memory = memory;
    RULE(rebuild, INVALID, "row_bytes", source->row_bytes = 4 * SCENE_SIZE - 4);
    RULE(rebuild, INVALID, "row_bytes", source->row_bytes = 4 * SCENE_SIZE + 2);
    finish_rules(rebuild);
}

static void a_refused_rebuild_leaves_everything_visible(void **state)
{
    (void)state;
    prepare_args();
    RULE(rebuild, INVALID, "name", args.source.name = NO_SUCH_NAME);
    assert_reasons(args.pyramid, "VVV", .objects = &make_box_set("VOX")->objects);
    REFUSAL(fetch_level(), INVALID, "rebuil");
    finish_rules(rebuild);
}

static void level_and_range_rules(void **state)
{
    (void)state;
    prepare_args();
    RULE(fetch_level, INVALID, "struct_size", args.level.struct_size = 0);
    RULE(fetch_level, INVALID, "level", args.level.level = 0);
    RULE(fetch_level, INVALID, "level", args.level.level = 7);
    RULE(fetch_level, INVALID, "depths", args.level.depths = NULL);
    RULE(fetch_level, INVALID, "capacity", args.level.capacity--);
    RULE(fetch_level, INVALID, "extreme", args.level.extreme = HIZ_EXTREME_NEAREST);
    RULE(fetch_level, INVALID, "extreme", args.level.extreme = HIZ_EXTREME_BOTH);
    RULE(fetch_level, INVALID, "view", args.level.view = 1);

    RULE(query_ranges, INVALID, "struct_size", args.ranges.struct_size = 0);
    RULE(query_ranges, INVALID, "rectangles", args.ranges.rectangles = NULL);
    RULE(query_ranges, INVALID, "ranges", args.ranges.ranges = NULL);
    RULE(query_ranges, INVALID, "rectangles", args.rectangles.offset = 4);
    RULE(query_ranges, INVALID, "ranges", args.out.results.array.stride = 16);
    RULE(query_ranges, INVALID, "view", args.ranges.view = 1);
    RULE(query_ranges, INVALID, "flags", args.ranges.flags = 1);
    RULE(query_ranges, LIMIT, "count", args.ranges.count = fixture.capabilities.max_objects + 1);
    finish_rules(fetch_level);
    assert_ok(query_ranges());
}

static void array_rules(void **state)
{
    (void)state;
    prepare_args();
    hiz_array *bounds = &args.bounds, *results = &args.out.results.array;
    RULE(query, INVALID, "struct_size", bounds->struct_size = 0);
    RULE(query, INVALID, "stride", bounds->stride = 26);
    RULE(query, INVALID, "stride", bounds->stride = 8);
    RULE(query, INVALID, "offset", bounds->offset = 2);
    RULE(query, INVALID, "flags", bounds->flags = 1);
    RULE(query, INVALID, "buffer", bounds->buffer = 0);
    RULE(query, INVALID, "memory", bounds->memory = args.depths);
    RULE(query, INVALID, "buffer", bounds->buffer = NO_SUCH_NAME);
    RULE(query, INVALID, "bounds", bounds->buffer = make_buffer(NULL, 0));
    RULE(query, INVALID, "bounds", bounds->offset = 4);
    RULE(query, INVALID, "bounds", bounds->stride = 28);
    /* These offsets and strides overflow in 32-bit or 64-bit arithmetic. */
    RULE(query, INVALID, "bounds", bounds->offset = UINT64_MAX - 3);
    RULE(query, INVALID, "bounds", bounds->offset = 1ULL << 32);
    RULE(query, LIMIT, "stride", bounds->stride = 1U << 31, args.objects.count = 3);
    RULE(query, INVALID, "results", results->buffer = 0, results->memory = args.depths);
    RULE(query, INVALID, "results", results->offset += 4 * GUARD_COUNT + 4);
    finish_rules(query);
}

static void a_mapped_buffer_is_refused(void **state)
{
    (void)state;
    prepare_args();
    glBindBuffer(GL_ARRAY_BUFFER, args.bounds.buffer);
    assert_non_null(glMapBufferRange(GL_ARRAY_BUFFER, 0, 4, GL_MAP_READ_BIT));
    REFUSAL(query(), INVALID, "mapped");
    REFUSAL(create_hierarchy(), INVALID, "mapped");
    glUnmapBuffer(GL_ARRAY_BUFFER);
    finish_rules(query);
}

static void add_transforms(void)
{
    args.objects.transforms = &args.transforms;
    args.objects.transform_layout = HIZ_TRANSFORM_4X4_ROW_MAJOR;
}

static void add_indexed_transforms(uint32_t count)
{
    add_transforms();
    args.objects.transform_indices = &args.transform_indices;
    args.objects.transform_count = count;
}

static void object_rules(void **state)
{
    (void)state;
    prepare_args();
    hiz_objects *objects = &args.objects;
    RULE(query, INVALID, "struct_size", objects->struct_size = 0);
    RULE(query, LIMIT, "count", objects->count = fixture.capabilities.max_objects + 1);
    RULE(query, INVALID, "bounds", objects->bounds = NULL);
    RULE(query, INVALID, "shape", objects->shape = 5);
    RULE(query, INVALID, "flags", objects->flags = 2);
    RULE(query, INVALID, "CPU memory", add_transforms(), objects->count = 1,
         objects->flags = HIZ_OBJECTS_DOUBLE_TRANSFORMS);
    RULE(query, INVALID, "stride", add_transforms(), objects->flags = HIZ_OBJECTS_DOUBLE_TRANSFORMS,
         args.transforms = *HIZ_DESC(hiz_array, .memory = args.depths, .stride = 64));
    RULE(query, INVALID, "second_offset", objects->second_offset = 14);
    RULE(query, INVALID, "second_offset", objects->second_offset = -12);
    RULE(query, INVALID, "second_offset", objects->second_offset = INT32_MIN);
    RULE(query, INVALID, "bounds", objects->second_offset = 16, args.bounds.stride = 24);
    RULE(query, INVALID, "sprite_size", objects->sprite_size = 4);
    RULE(query, INVALID, "sprite_size", objects->shape = HIZ_SHAPE_SPRITE,
         objects->sprite_size = -1);
    RULE(query, INVALID, "sprite_size", objects->shape = HIZ_SHAPE_SPRITE,
         objects->sprite_size = NAN);
    RULE(query, INVALID, "transform_layout", objects->transforms = &args.transforms);
    RULE(query, INVALID, "transform_layout", add_transforms(), objects->transform_layout = 5);
    RULE(query, INVALID, "transforms", add_transforms(), args.transforms.offset = 4);
    RULE(query, INVALID, "transform_indices", objects->transform_indices = &args.transform_indices);
    RULE(query, INVALID, "transform_count", add_indexed_transforms(0));
    RULE(query, INVALID, "transforms", add_indexed_transforms(COUNT + 1));
    RULE(query, INVALID, "transform_indices", add_indexed_transforms(1),
         args.transform_indices.offset = 4);
    RULE(query, INVALID, "live_count", objects->live_count = &args.live_count,
         args.live_count.offset = 4);
    finish_rules(query);
}

static void shorten(guarded *output)
{
    output->array.offset += 4 * GUARD_COUNT + 4;
}

static void output_rules(void **state)
{
    (void)state;
    prepare_args();
    hiz_outputs *outputs = &args.out.outputs;
    hiz_index_list *indices = &args.out.index_list;
    hiz_draw_list *draws = &args.out.draw_list;
    RULE(query, INVALID, "struct_size", outputs->struct_size = 0);
    RULE(query, INVALID, "outputs", *outputs = *HIZ_DESC(hiz_outputs, .tag = 1));
    RULE(query, INVALID, "result_format", outputs->result_format = 4);
    RULE(query, INVALID, "mask", shorten(&args.out.mask));
    RULE(query, INVALID, "totals", shorten(&args.out.totals));

    RULE(query, INVALID, "struct_size", indices->struct_size = 0);
    RULE(query, INVALID, "flags", indices->flags = UNKNOWN);
    RULE(query, INVALID, "indices", indices->indices = NULL);
    RULE(query, INVALID, "count", indices->count = NULL);
    RULE(query, INVALID, "indices", shorten(&args.out.indices));
    RULE(query, INVALID, "count", shorten(&args.out.index_count));

    RULE(query, INVALID, "struct_size", draws->struct_size = 0);
    RULE(query, INVALID, "flags", draws->flags = UNKNOWN);
    RULE(query, INVALID, "templates", draws->templates = NULL);
    RULE(query, INVALID, "commands", draws->commands = NULL);
    RULE(query, INVALID, "templates", args.out.templates.offset = 4);
    RULE(query, INVALID, "commands", shorten(&args.out.commands));
    RULE(query, INVALID, "commands", draws->templates = draws->commands);
    RULE(query, INVALID, "capacity", draws->count = NULL, draws->capacity = COUNT - 1);
    RULE(query, INVALID, "command_bytes", draws->command_bytes = 0);
    RULE(query, INVALID, "command_bytes", draws->command_bytes = 12);
    RULE(query, INVALID, "command_bytes", draws->command_bytes = 18);
    RULE(query, INVALID, "command_bytes", draws->command_bytes = 260);
    finish_rules(query);
}

static void query_rules(void **state)
{
    (void)state;
    prepare_args();
    hiz_query_desc *desc = &args.query;
    hiz_hierarchy *hierarchy = make_hierarchy(&args.objects);
    RULE(query, INVALID, "struct_size", desc->struct_size = 0);
    RULE(query, INVALID, "precision", desc->precision = HIZ_PRECISION_EXACT + 1);
    RULE(query, INVALID, "objects", desc->objects = NULL);
    RULE(query, INVALID, "hierarchy", desc->hierarchy = hierarchy);
    RULE(query, INVALID, "outputs", desc->outputs = NULL);
    RULE(query, INVALID, "test_count", desc->test_count = &args.live_count);
    RULE(query, INVALID, "frustum_origin", desc->frustum_origin = (const double[3]){0});
    RULE(query, INVALID, "frustum_matrix", desc->frustum_matrix = args.view.m,
         args.view.m[0] = INFINITY);
    RULE(query, INVALID, "padding", desc->padding = -1);
    RULE(query, INVALID, "padding", desc->padding = NAN);
    RULE(query, INVALID, "min_size", desc->min_size = -1);
    RULE(query, INVALID, "min_size", desc->min_size = NAN);
    RULE(query, INVALID, "view_mask", desc->view_mask = 2);
    RULE(query, INVALID, "flags", desc->flags = 2);
    RULE(query, INVALID, "camera_travel", desc->flags = HIZ_QUERY_LATE, desc->camera_travel = -1);
    RULE(query, INVALID, "camera_travel", desc->flags = HIZ_QUERY_LATE, desc->camera_travel = NAN);
    RULE(query, INVALID, "extreme", args.shape.extremes = HIZ_EXTREME_NEAREST,
         args.pyramid = make_pyramid(args.shape));
    RULE(warm_up, INVALID, "outputs", desc->outputs = HIZ_DESC(hiz_outputs, .tag = 1));
    RULE(replay, INVALID, "history", desc->history = make_history());
    RULE(replay, INVALID, "outputs", desc->outputs = NULL);
    RULE(replay, INVALID, "mask", shorten(&args.out.mask));
    finish_rules(replay);
}

static void hierarchy_and_ring_rules(void **state)
{
    (void)state;
    prepare_args();
    RULE(create_hierarchy, INVALID, "shape", args.objects.shape = HIZ_SHAPE_SPRITE);
    RULE(create_hierarchy, INVALID, "transforms", add_transforms());
    RULE(create_hierarchy, INVALID, "live_count", args.objects.live_count = &args.live_count);
    RULE(create_hierarchy, INVALID, "bounds", args.bounds.offset = 4);
    RULE(create_hierarchy, LIMIT, "count",
         args.objects.count = fixture.capabilities.max_objects + 1);

    hiz_readback *ring = make_readback(64);
    REFUSAL(hiz_readback_poll(ring, &(hiz_ticket){0}), INVALID, "struct_size");
    REFUSAL(hiz_readback_create(fixture.context, 65, &ring), LIMIT, "slot_count");
    assert_null(ring);
    finish_rules(create_hierarchy);
}

static void handles_of_another_context_are_refused(void **state)
{
    (void)state;
    hiz_history *history = make_history();
    hiz_readback *ring = make_readback(0);
    hiz_hierarchy *hierarchy = make_hierarchy(&make_random_box_set(COUNT, 1)->objects);
    use_new_context(0);
    prepare_args();
    RULE(query, INVALID, "history", args.query.history = history);
    RULE(query, INVALID, "readback", args.out.outputs.readback = ring);
    RULE(query, INVALID, "hierarchy", args.query.objects = NULL, args.query.hierarchy = hierarchy);
    finish_rules(rebuild);
}

static void four_storage_blocks_rule_out_what_the_capabilities_say(void **state)
{
    (void)state;
    set_quirks((recorder_quirks){.limit = GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS, .limit_value = 4});
    use_new_context(0);
    assert_int_equal(fixture.capabilities.max_storage_blocks, 4);
    prepare_args();
    RULE(query, UNSUPPORTED, "draws", args.out.draw_list.count = &args.out.draw_count.array);
    RULE(query, UNSUPPORTED, "live_count", add_indexed_transforms(1),
         args.objects.live_count = &args.live_count);
    RULE(query, UNSUPPORTED, "subset", add_indexed_transforms(1),
         args.objects.subset = make_subset(WORDS(1), 1));
    args.out.outputs.result_format = HIZ_RESULT_REASON;
    finish_rules(query);
    assert_output_set(&args.out, make_random_box_set(COUNT, 1)->reasons);
}

static void encoding_and_allowance_rules(void **state)
{
    (void)state;
    prepare_args();
    hiz_conventions *c = &args.conventions;
    RULE(create_pyramid, INVALID, "encoding", c->encoding = 4);
    RULE(create_pyramid, INVALID, "encoding_range", c->encoding_range[1] = 100);
    RULE(create_pyramid, INVALID, "encoding_range", c->encoding = HIZ_ENCODING_LOG);
    valid_args.conventions.encoding = c->encoding = HIZ_ENCODING_LINEAR;
    valid_args.conventions.encoding_range[1] = c->encoding_range[1] = 100;
    RULE(create_pyramid, INVALID, "nearer first", c->encoding_range[0] = 200);
    RULE(create_pyramid, INVALID, "farther", c->depth = HIZ_DEPTH_REVERSED);
    RULE(create_pyramid, INVALID, "finite", c->encoding_range[1] = INFINITY);
    RULE(create_pyramid, INVALID, "finite", c->encoding_range[0] = NAN);
    RULE(create_pyramid, INVALID, "depth_range", c->depth_range[1] = 0.5F);
    RULE(create_pyramid, INVALID, "KEEPS_FARTHEST", c->flags = HIZ_VIEW_KEEPS_FARTHEST);
    RULE(rebuild, INVALID, "orthographic", args.pyramid = make_pyramid(args.shape));
    RULE(query, INVALID, "margin", args.query.margin = -1);
    RULE(query, INVALID, "margin", args.query.margin = NAN);
    RULE(query, INVALID, "polygon_offset", args.query.polygon_offset[1] = INFINITY);
    RULE(query, INVALID, "camera_travel", args.query.camera_travel = 1);
    finish_rules(create_pyramid);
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
        OPENGL_TEST(a_mapped_buffer_is_refused),
        TEST(object_rules),
        TEST(output_rules),
        TEST(query_rules),
        TEST(hierarchy_and_ring_rules),
        TEST(mesh_and_level_rules),
        TEST(cluster_rules),
        TEST(subset_rules),
        TEST(batch_rules),
        TEST(pair_and_report_rules),
        TEST(a_hierarchy_takes_no_instances),
        TEST(handles_of_another_context_are_refused),
        TEST(four_storage_blocks_rule_out_what_the_capabilities_say),
        TEST(a_longer_descriptor_is_refused_unless_its_tail_is_zero),
        TEST(a_shorter_descriptor_reads_as_zero_past_its_end),
        TEST(a_size_that_ends_inside_a_field_is_refused),
        TEST(the_descriptors_of_instances_follow_the_same_rules_of_size),
        TEST(encoding_and_allowance_rules),
        TEST(output_structs_are_filled_to_the_hosts_length),
    };
    return RUN_RECORDED_TESTS(tests);
}
