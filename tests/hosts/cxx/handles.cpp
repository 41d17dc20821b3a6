/* Each handle of hiz.hpp culls, owns what it holds, and moves. */
#include "tests/hosts/cxx/fixture.hpp"

namespace
{
template <class... Handles>
constexpr bool only_move = ((!std::is_copy_constructible_v<Handles> &&
                             std::is_nothrow_move_constructible_v<Handles> &&
                             std::is_nothrow_move_assignable_v<Handles>)&&...);
static_assert(only_move<hiz::Context, hiz::Pyramid, hiz::History, hiz::Hierarchy, hiz::Readback,
                        hiz::Litmap>);

constexpr hiz::ViewFlags two_flags = hiz::ViewFlags::flip_y | hiz::ViewFlags::depth_clamp;
static_assert(static_cast<uint32_t>(two_flags) == (HIZ_VIEW_FLIP_Y | HIZ_VIEW_DEPTH_CLAMP));
static_assert(contains(two_flags, hiz::ViewFlags::flip_y) &&
              !contains(two_flags, hiz::ViewFlags::keeps_farthest));

void a_context_describes_itself_and_takes_its_options(void **)
{
    assert_int_equal(hiz::version(library()), hiz::header_version);
    assert_string_equal(hiz::status_name(hiz::StatusCode::limit, library()), "HIZ_ERROR_LIMIT");
    assert_non_null(std::strstr(hiz::glsl(library()), "HIZ_TEXTURE_UNIT"));

    hiz::ContextDesc desc{eglGetProcAddress};
    desc.disabled_features |= hiz::Features::subgroups | hiz::Features::image_atomics;
    hiz::Context context = hiz::Context::create(desc, library());
    assert_true(context.capabilities().gl_version >= 43);
    assert_true(context.capabilities().features == hiz::Features{});
    assert_true(contains(Wall().context.capabilities().features, hiz::Features::image_atomics));
}

void two_contexts_keep_their_own_loaders_and_logs(void **)
{
    int lookups[2]{}, errors[2]{};
    const auto create = [&](int i) {
        const auto find = [&lookups, i](const char *name) {
            lookups[i]++;
            return reinterpret_cast<void *>(eglGetProcAddress(name));
        };
        const auto log = [&errors, i](hiz::LogLevel level, const char *) {
            errors[i] += level == hiz::LogLevel::error;
        };
        return hiz::Context::create({find, {}, log}, library());
    };
    hiz::Context contexts[]{create(0), create(1)};
    assert_true(lookups[0] > 0 && lookups[0] == lookups[1]);
    assert_true(!contexts[0].create_pyramid({}));
    assert_true(errors[0] == 1 && errors[1] == 0);
}

void a_pyramid_culls_in_the_same_frame(void **)
{
    Wall wall;
    assert_ok(wall.pyramid.warm_up(wall.rebuild, {{boxes}}));
    const hiz::Ticket ticket = wall.pyramid.visible(boxes);
    assert_words(ticket.results, {1, 0, 1});
    assert_true(ticket.is_visible(0) && !ticket.is_visible(1) && ticket.is_visible(3));

    assert_ok(wall.pyramid.start({{boxes}}));
    assert_words(wall.pyramid.finish().indices, {0, 2});
    assert_ok(wall.pyramid.invalidate());
    assert_words(wall.visible({boxes}), {0, 1, 2});
}

void a_pyramid_shows_its_depth(void **)
{
    Wall wall;
    std::vector<float> level(side * side / 4);
    assert_ok(wall.pyramid.read_level({1, level}));
    assert_float_equal(level.back(), 0.5F, 1e-3F);

    const int32_t rectangles[][4]{{0, 0, 2, 2}};
    const hiz::Buffer ranges = upload(Words(2));
    assert_ok(wall.pyramid.query_ranges({rectangles, ranges}));
    assert_float_equal(download<float>(ranges, 2)[1], 0.5F, 1e-3F);

    const Box slab[]{{{-1, -1, -0.1F}, {1, 1, 0.1F}}};
    assert_ok(wall.pyramid.check({{slab}}));

    GLint bound = 0;
    assert_ok(wall.pyramid.bind(0, 3));
    glGetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, 3, &bound);
    assert_int_not_equal(bound, 0);

    assert_ok(wall.pyramid.resize(4, 2));
    const hiz::PyramidInfo info = wall.pyramid.info();
    assert_true(info.width == 4 && info.height == 2 && info.kind == hiz::Kind::hiz);
}

void a_history_replays_what_was_visible(void **)
{
    Wall wall;
    hiz::History history = wall.context.create_history();
    const hiz::Buffer results = upload(Words(3));
    const hiz::QueryDesc query{{upload(boxes), 3}, {}, {results}, &history};
    for (const Words &replayed : {Words{0, 0, 0}, Words{1, 0, 1}}) {
        assert_ok(history.replay(query));
        assert_true(download(results, 3) == replayed);
        assert_ok(wall.pyramid.query(query));
    }
    assert_words(download(results, 3), {0, 0, 0});
}

void a_hierarchy_culls_into_a_readback(void **)
{
    Wall wall;
    const hiz::Hierarchy hierarchy = wall.context.create_hierarchy({boxes});
    hiz::Readback readback = wall.context.create_readback(1);
    hiz::QueryDesc query{{}, &hierarchy};
    query.outputs.readback = &readback;
    query.outputs.tag = 7;
    assert_ok(wall.pyramid.query(query));
    assert_true(wall.pyramid.query(query).status() == hiz::StatusCode::full);
    const hiz::Ticket ticket = readback.wait();
    assert_words(ticket.indices, {0, 2});
    assert_int_equal(ticket.tag, 7);

    assert_ok(wall.pyramid.query(query));
    assert_ok(readback.drop());
    assert_string_equal(readback.poll().message(), "HIZ_EMPTY");
}

void instances_pick_levels_and_cull_clusters(void **)
{
    struct Instance {
        uint32_t mesh;
        float transform[12];
    };
    const Instance instances[]{{hiz::free_slot, {}},
                               {0, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}},
                               {0, {0.1F, 0, 0, 0, 0, 0.1F, 0, 0, 0, 0, 0.1F, 0.8F}}};
    const Box mesh_bounds[]{{{0, 0, -0.6F}, {0.5F, 0.5F, 0.6F}}};
    const Words level_ranges{0, 2}, cluster_ranges{0, 1, 1, 2}, templates(3 * 4, 3);
    const float level_errors[]{0, 1e-4F};
    const hiz::Buffer commands = upload(templates), pairs = upload(Words(16));

    hiz::QueryDesc query{{mesh_bounds}};
    query.objects.mesh_indices = {instances, &Instance::mesh};
    query.objects.transforms = {instances, &Instance::transform};
    query.objects.transform_layout = hiz::TransformLayout::row_major_3x4;
    query.objects.meshes = {{}, level_ranges, level_errors, {}, {boxes, cluster_ranges}};
    query.objects.meshes.clusters.capacity = 8;
    query.objects.lod = {{0, 0, -10}, 100, 1};
    query.outputs.batches = {templates, commands, 16, upload(Words(8))};
    query.outputs.pairs = {pairs, upload(Words(2))};

    Wall wall;
    assert_words(wall.pyramid.visible(query).indices, {1});
    const Words written = download(commands, 12);
    assert_words(Words({written[1], written[5], written[9]}), {0, 0, 1});
    assert_words(download(pairs, 2), {1, 2});
}

void a_litmap_culls_casters_behind_its_receivers(void **)
{
    Wall wall;
    hiz::Litmap litmap = wall.context.create_litmap({side, side, conventions, conventions});
    hiz::LitmapRebuildDesc rebuild{wall.rebuild.source, identity, identity};
    rebuild.source.viewport = {0, 0, side, side};
    const hiz::Buffer results = upload(Words(3));
    const hiz::CasterDesc casters{{boxes}, {results}};
    assert_ok(litmap.warm_up(rebuild, casters));
    assert_ok(litmap.rebuild(rebuild));
    assert_ok(litmap.bind(0, 3));
    assert_ok(litmap.query_casters(casters));
    assert_words(download(results, 3), {1, 0, 1});

    rebuild.light_matrix = hiz::Span<const float>(identity, 15);
    assert_string_equal(litmap.rebuild(rebuild).message(), "light_matrix has 15 numbers; give 16");
    assert_ok(litmap.query_casters(casters));
    assert_words(download(results, 3), {1, 1, 1});
}

void a_moved_pyramid_outlives_its_context_and_then_frees_its_texture(void **)
{
    Wall wall;
    hiz::PyramidDesc desc{side, side, conventions};
    desc.mipmap = hiz::Mipmap::full_size;
    wall.pyramid = wall.context.create_pyramid(desc);
    hiz::Pyramid moved = std::move(wall.pyramid);
    wall.context = {};
    assert_true(!wall.pyramid);
    assert_ok(moved.rebuild(wall.rebuild));
    assert_words(moved.visible(boxes).indices, {0, 2});
    assert_non_null(std::strstr(moved.rebuild({wall.rebuild.source}).message(), "world_to_clip"));

    const GLuint texture = moved.info().mipmap_texture;
    assert_true(glIsTexture(texture));
    moved = {};
    assert_true(!glIsTexture(texture));
}

#if __cplusplus >= 202002L
void descriptors_take_designated_initialisers(void **)
{
    Wall wall;
    hiz::Pyramid pyramid = wall.context.create_pyramid(
        {.width = side, .height = side, .conventions = conventions, .block_size = 1});
    assert_ok(pyramid.rebuild({.source = {.memory = wall.depth}, .world_to_clip = identity}));
    const hiz::Buffer indices = upload(Words(3)), count = upload(Words(2));
    assert_ok(pyramid.query({.objects = {.bounds = boxes},
                             .outputs = {.indices = {.indices = indices,
                                                     .count = count,
                                                     .flags = hiz::ListFlags::ordered}},
                             .precision = hiz::Precision::fast}));
    assert_words(download(indices, download(count, 1)[0]), {0, 2});
}
#endif
} // namespace

int run_handle_tests()
{
    const CMUnitTest tests[] = {
        cmocka_unit_test(a_context_describes_itself_and_takes_its_options),
        cmocka_unit_test(two_contexts_keep_their_own_loaders_and_logs),
        cmocka_unit_test(a_pyramid_culls_in_the_same_frame),
        cmocka_unit_test(a_pyramid_shows_its_depth),
        cmocka_unit_test(a_history_replays_what_was_visible),
        cmocka_unit_test(a_hierarchy_culls_into_a_readback),
        cmocka_unit_test(instances_pick_levels_and_cull_clusters),
        cmocka_unit_test(a_litmap_culls_casters_behind_its_receivers),
        cmocka_unit_test(a_moved_pyramid_outlives_its_context_and_then_frees_its_texture),
#if __cplusplus >= 202002L
        cmocka_unit_test(descriptors_take_designated_initialisers),
#endif
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
