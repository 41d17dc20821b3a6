#include "tests/core/validation_args.h"

arguments args, valid_args;
unsigned broken_rules;
hiz_status last_status;

static void prepare_rebuild(void)
{
    args.conventions = gl_conventions;
    args.shape = *HIZ_DESC(hiz_pyramid_desc, .conventions = &args.conventions, .width = SCENE_SIZE,
                           .height = SCENE_SIZE);
    args.source =
        *HIZ_DESC(hiz_depth_source, .name = make_depth_texture(GL_DEPTH_COMPONENT32F, SCENE_SIZE,
                                                               SCENE_SIZE, scene_picture().depths));
    args.view = *scene_matrix();
    args.rebuild =
        *HIZ_DESC(hiz_rebuild_desc, .source = &args.source, .world_to_clip = args.view.m);
    args.level = *HIZ_DESC(hiz_level_desc, .level = 1, .depths = args.depths,
                           .capacity = COUNT_OF(args.depths));
}

static hiz_array zeros(size_t words)
{
    return *HIZ_DESC(hiz_array, .buffer = make_buffer(scratch(words, 4), words * 4));
}

static void prepare_query(void)
{
    args.bounds = make_random_box_set(COUNT, 1)->bounds;
    args.transforms = zeros(COUNT * 16);
    args.transform_indices = zeros(COUNT);
    args.live_count = zeros(1);
    args.objects = *HIZ_DESC(hiz_objects, .count = COUNT, .bounds = &args.bounds);

    args.out = *OUTPUT_SET(COUNT, .with = WITH_ALL);
    args.out.outputs = *HIZ_DESC(hiz_outputs, .results = &args.out.results.array,
                                 .mask = &args.out.mask.array, .totals = &args.out.totals.array,
                                 .indices = &args.out.index_list, .draws = &args.out.draw_list);
    args.out.index_list.indices = &args.out.indices.array;
    args.out.index_list.count = &args.out.index_count.array;
    args.out.draw_list.templates = &args.out.templates;
    args.out.draw_list.commands = &args.out.commands.array;
    args.out.draw_list.count = args.out.draw_list.count ? &args.out.draw_count.array : NULL;
    args.query = *HIZ_DESC(hiz_query_desc, .objects = &args.objects, .outputs = &args.out.outputs);

    args.rectangles = zeros(COUNT / 2 * 4);
    args.ranges = *HIZ_DESC(hiz_range_desc, .count = COUNT / 2, .rectangles = &args.rectangles,
                            .ranges = &args.out.results.array);
}

void prepare_args(void)
{
    args = (arguments){.pyramid = make_wall_pyramid(), .history = make_history()};
    args.context = recorded_context_desc();
    prepare_rebuild();
    prepare_query();
    valid_args = args;
    broken_rules = 0;
}

hiz_status create_context(void)
{
    hiz_context *context = fixture.context;
    const hiz_status status = hiz_context_create(&args.context, &context);
    assert_int_equal(context == NULL, status != HIZ_OK);
    hiz_context_destroy(context);
    return status;
}

hiz_status create_pyramid(void)
{
    hiz_pyramid *pyramid = args.pyramid;
    const hiz_status status = hiz_pyramid_create(fixture.context, &args.shape, &pyramid);
    assert_int_equal(pyramid == NULL, status != HIZ_OK);
    hiz_pyramid_destroy(pyramid);
    return status;
}

hiz_status create_hierarchy(void)
{
    hiz_hierarchy *hierarchy = (hiz_hierarchy *)&args;
    const hiz_status status = hiz_hierarchy_create(fixture.context, &args.objects, &hierarchy);
    assert_int_equal(hierarchy == NULL, status != HIZ_OK);
    hiz_hierarchy_destroy(hierarchy);
    return status;
}

hiz_status rebuild(void)
{
    return hiz_pyramid_rebuild(args.pyramid, &args.rebuild);
}

hiz_status fetch_level(void)
{
    return hiz_pyramid_read_level(args.pyramid, &args.level);
}

hiz_status query(void)
{
    return hiz_query_aabbs(args.pyramid, &args.query);
}

hiz_status replay(void)
{
    return hiz_history_replay(args.history, &args.query);
}

hiz_status query_ranges(void)
{
    return hiz_query_ranges(args.pyramid, &args.ranges);
}

hiz_status warm_up(void)
{
    return hiz_pyramid_warm_up(args.pyramid, &args.rebuild, &args.query);
}

void check_refusal(hiz_status got, hiz_status wanted, const char *words, const char *message,
                   int line)
{
    const GLenum error = glGetError();
    if (got != wanted || !strstr(message, words) || error) {
        print_error("line %d: wanted %s and \"%s\", got %s, GL error 0x%x and \"%s\"\n", line,
                    hiz_status_name(wanted), words, hiz_status_name(got), error, message);
        broken_rules++;
    }
    assert_memory_equal(args.depths, valid_args.depths, sizeof args.depths);
    args = valid_args;
}

void finish_rules(hiz_status (*call)(void))
{
    assert_int_equal(broken_rules, 0);
    assert_output_set_unwritten(&args.out);
    assert_ok(call());
}
