/* Each cluster of a visible instance is culled as an object with that transform would be. */
#include "tests/support/recorded_context.h"
#include "tests/support/town/checks.h"

static void every_layout_and_shape_gives_the_plain_querys_answers(void **state)
{
    (void)state;
    const town_query query = coarse_query();
    const town_options towns[] = {{.has_levels = true},
                                  {.layout = HIZ_TRANSFORM_4X4_ROW_MAJOR},
                                  {.layout = HIZ_TRANSFORM_3X4_COLUMN_MAJOR,
                                   .cluster_shape = HIZ_SHAPE_CENTER_EXTENT,
                                   .shape = HIZ_SHAPE_SPHERE,
                                   .in_structs = true},
                                  {.layout = HIZ_TRANSFORM_3X4_ROW_MAJOR,
                                   .cluster_shape = HIZ_SHAPE_SPHERE,
                                   .has_levels = true,
                                   .is_indexed = true,
                                   .in_structs = true}};
    for (size_t i = 0; i < 2 * COUNT_OF(towns); i++) {
        town_options options = towns[i / 2];
        options.seed = i;
        options.has_clusters = true;
        options.in_memory = i % 2;
        assert_culls(&query, BATCH_SET(make_town(options), .with = WITH_ALL));
    }
}

static void without_transforms_a_cluster_lies_where_its_bounds_do(void **state)
{
    (void)state;
    const town_query query = {make_wall_pyramid(), .desc.precision = HIZ_PRECISION_COARSE};
    town *t = TOWN(.count = 2, .mesh_count = 1, .has_clusters = true, .is_untransformed = true);
    t->mesh_boxes[0] = (box){{0, 0, 0.5F}, {128, 64, 0.6F}};
    t->clusters.count = 4;
    t->cluster_ranges[0] = (range){1, 3};
    memcpy(t->cluster_boxes, make_box_set("VOVX")->boxes, 4 * sizeof(box));
    upload_town(t);
    const batch_set *out = BATCH_SET(t, .has_pairs = true);
    if (is_refused(&query, out))
        return;
    assert_matches_reference(&query, out);
    assert_same_pairs(read_drawn(out), make_pair_set((pair[]){{0, 2}, {1, 2}}, 2));
}

/* The frames of instance_frames.c run at TIGHT. */
static void the_other_precisions_and_nbuffers_work(void **state)
{
    (void)state;
    const town *t = DETAILED_TOWN(.seed = 1);
    town_query query = coarse_query();
    query.desc.precision = HIZ_PRECISION_EXACT;
    assert_culls(&query, make_plain_batch_set(t));
    query.pyramid = make_town_pyramid((hiz_pyramid_desc){.kind = HIZ_KIND_NBUFFER});
    query.desc.precision = HIZ_PRECISION_FAST;
    assert_culls(&query, make_plain_batch_set(t));
}

static void what_several_views_see_is_drawn_and_reported_once(void **state)
{
    (void)state;
    town *t = DETAILED_TOWN(.seed = 2);
    town_query query = {make_town_pyramid((hiz_pyramid_desc){.view_count = 3}),
                        .desc.precision = HIZ_PRECISION_COARSE};
    const uint32_t masks[] = {4, 6, 0};
    uint32_t drawn_before = 0;
    for (size_t i = 0; i < COUNT_OF(masks); i++) {
        query.desc.view_mask = masks[i];
        const batch_set *out = BATCH_SET(t, .has_pairs = t->options.has_clusters);
        assert_culls(&query, out);
        assert_true(read_drawn(out).count > drawn_before);
        drawn_before = read_drawn(out).count;
    }

    t->mesh_indices[0] = t->meshes.count;
    upload_town(t);
    const batch_set *out = make_plain_batch_set(t);
    assert_ok(run_query(&query, &t->objects, &out->outputs));
    assert_int_equal(read_report(out)[HIZ_REPORT_BAD_INDICES], 1);
}

static void the_querys_options_apply_to_clusters(void **state)
{
    (void)state;
    const town *t = DETAILED_TOWN(.seed = 3);
    town_query query = coarse_query();
    const uint32_t plain = reference_answers(&query, t).needed.count;
    const matrix turned = town_camera(1);
    const hiz_query_desc options[] = {{.padding = 3},
                                      {.margin = 1},
                                      {.min_size = t->options.has_clusters ? 2.5F : 8},
                                      {.frustum_matrix = turned.m}};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        query.desc = options[i];
        query.desc.precision = HIZ_PRECISION_COARSE;
        const batch_set *out = make_plain_batch_set(t);
        assert_culls(&query, out);
        assert_int_not_equal(read_drawn(out).count, plain);
    }
}

static void meshes_may_have_few_clusters_or_thousands(void **state)
{
    (void)state;
    const town_query query = coarse_query();
    town *t = TOWN(.count = 150, .mesh_count = 10, .most_clusters = 3000, .has_clusters = true);
    const uint32_t counts[] = {0, 1, 31, 32, 33, 64, 65, 256, 257, 2500};
    /* The ranges overlap, as those of meshes that share their clusters do. */
    for (uint32_t mesh = 0; mesh < COUNT_OF(counts); mesh++)
        t->cluster_ranges[mesh] = (range){7 * mesh, counts[mesh]};
    upload_town(t);
    assert_culls(&query, BATCH_SET(t, .has_pairs = true, .is_compacted = true));
}

/* One workgroup expands these instances, and llvmpipe ends a shader's loops after 65,535 turns. */
static void a_million_clusters_of_neighbouring_instances_all_expand(void **state)
{
    (void)state;
    enum { INSTANCES = 128, CLUSTERS = 8500 };
    const town_query query = coarse_query();
    assert_ok(hiz_pyramid_invalidate(query.pyramid));
    town *t =
        TOWN(.count = INSTANCES, .mesh_count = 1, .most_clusters = CLUSTERS, .has_clusters = true);
    t->clusters.count = t->cluster_ranges[0].count = CLUSTERS;
    upload_town(t);
    const batch_set *out = make_plain_batch_set(t);
    if (is_refused(&query, out))
        return;
    assert_ok(run_query(&query, &t->objects, &out->outputs));
    assert_int_equal(read_drawn(out).count, INSTANCES * CLUSTERS);
}

static const hiz_array *spread_out(const hiz_array *packed, uint32_t count, uint32_t bytes)
{
    enum { STRIDE = 256 };
    const char *elements = read_buffer(packed->buffer, 0, (size_t)count * bytes);
    char *spread = scratch(count, STRIDE);
    for (size_t i = 0; i < count; i++)
        memcpy(spread + i * STRIDE, elements + i * bytes, bytes);
    hiz_array *array = scratch(1, sizeof *array);
    *array = *HIZ_DESC(hiz_array, .buffer = make_buffer(spread, count * STRIDE), .stride = STRIDE);
    return array;
}

/* Each pass over the instances or the templates then takes several dispatches. */
static void arrays_may_be_longer_than_a_storage_block(void **state)
{
    (void)state;
    set_quirks(
        (recorder_quirks){.limit = GL_MAX_SHADER_STORAGE_BLOCK_SIZE, .limit_value = 1 << 17});
    use_new_context(0);
    town_query query = coarse_query();
    const town *towns[] = {TOWN(.count = 5000, .mesh_count = 1200),
                           DETAILED_TOWN(.count = 1500, .mesh_count = 250, .most_clusters = 4)};
    for (size_t i = 0; i < COUNT_OF(towns); i++) {
        const town *t = towns[i];
        query.desc.history = make_history();
        town_frame frame = {0};
        for (int phase = 0; phase < 3; phase++) {
            batch_set *out =
                BATCH_SET(t, .group_count = fixture.capabilities.max_storage_blocks >= 8 ? 3 : 0);
            out->batch_list.templates = spread_out(out->batch_list.templates, part_count(t), 20);
            if (phase == 0) {
                assert_culls(&query, out);
                rebuild_town_pyramid(query.pyramid, i + 1);
            } else if (phase == 1) {
                frame = start_frame(&query, out);
            } else {
                finish_frame(&query, out, &frame);
            }
        }
        assert_true(frame.replayed.count > 0 && frame.added.count > 0);
    }
}

static void doubt_keeps_a_cluster(void **state)
{
    (void)state;
    const town_query query = coarse_query();
    town *t = TOWN(.seed = 4, .has_clusters = true);
    t->cluster_boxes[0].min[1] = NAN;
    t->transforms[5].m[12] = INFINITY;
    t->transforms[6].m[3] = 0.5F;
    upload_town(t);
    const batch_set *out = make_plain_batch_set(t);
    if (is_refused(&query, out))
        return;
    assert_culls(&query, out);
    assert_true(has_pair(read_drawn(out), (pair){6, t->cluster_ranges[t->mesh_indices[6]].first}));

    assert_ok(hiz_pyramid_invalidate(query.pyramid));
    const town_answers answers = assert_matches_reference(&query, make_plain_batch_set(t));
    assert_same_pairs(answers.needed, answers.placed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_layout_and_shape_gives_the_plain_querys_answers),
        TEST(without_transforms_a_cluster_lies_where_its_bounds_do),
        TEST(the_other_precisions_and_nbuffers_work),
        TEST(what_several_views_see_is_drawn_and_reported_once),
        TEST(the_querys_options_apply_to_clusters),
        TEST(meshes_may_have_few_clusters_or_thousands),
        TEST(a_million_clusters_of_neighbouring_instances_all_expand),
        TEST(arrays_may_be_longer_than_a_storage_block),
        TEST(doubt_keeps_a_cluster),
    };
    return RUN_TESTS(tests);
}
