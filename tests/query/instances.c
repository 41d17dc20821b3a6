/* An instance is culled as an object with its mesh's bounds and its own transform would be. */
#include "tests/support/town/checks.h"

static void every_layout_and_shape_gives_the_plain_querys_answers(void **state)
{
    (void)state;
    const town_query query = coarse_query();
    const town_options towns[] = {
        {.layout = HIZ_TRANSFORM_4X4_COLUMN_MAJOR},
        {.layout = HIZ_TRANSFORM_4X4_ROW_MAJOR, .shape = HIZ_SHAPE_SPHERE, .in_structs = true},
        {.layout = HIZ_TRANSFORM_3X4_COLUMN_MAJOR, .shape = HIZ_SHAPE_CENTER_EXTENT},
        {.layout = HIZ_TRANSFORM_3X4_ROW_MAJOR, .in_structs = true, .is_indexed = true},
        {.shape = HIZ_SHAPE_SPRITE, .mesh_count = 1}};
    for (size_t i = 0; i < 2 * COUNT_OF(towns); i++) {
        town_options options = towns[i / 2];
        options.seed = i;
        options.in_memory = i % 2;
        assert_culls(&query, BATCH_SET(make_town(options), .with = WITH_ALL));
    }
}

static void without_transforms_an_instance_lies_where_its_mesh_does(void **state)
{
    (void)state;
    const town_query query = {make_wall_pyramid(), .desc.precision = HIZ_PRECISION_COARSE};
    town *t = TOWN(.mesh_count = 3, .is_untransformed = true);
    for (uint32_t mesh = 0; mesh < 3; mesh++)
        t->mesh_boxes[mesh] = box_for(HIZ_REASON_VISIBLE + mesh);
    upload_town(t);
    const town_answers answers = assert_matches_reference(&query, BATCH_SET(t, .with = WITH_ALL));
    for (uint32_t i = 0; i < t->objects.count; i++)
        assert_int_equal(answers.reasons[i], HIZ_REASON_VISIBLE + t->mesh_indices[i]);
}

static void instances_need_no_batches(void **state)
{
    (void)state;
    const town_query query = coarse_query();
    const town *t = TOWN(.seed = 1);
    const uint32_t *reasons = reference_answers(&query, t).reasons;
    const output_set *sets[] = {OUTPUT_SET(t->objects.count, .ordered = true),
                                OUTPUT_SET(t->objects.count, .with = WITH_INDICES)};
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        assert_ok(run_query(&query, &t->objects, &sets[i]->outputs));
        assert_output_set(sets[i], reasons);
    }
    assert_non_null(memchr(reasons, HIZ_REASON_OCCLUDED, t->objects.count * sizeof *reasons));
}

static void a_free_slot_is_not_visible_whatever_else_it_holds(void **state)
{
    (void)state;
    const town_query query = coarse_query();
    town *t = TOWN(.seed = 2);
    for (uint32_t i = 0; i < t->objects.count; i += 3) {
        t->mesh_indices[i] = HIZ_FREE_SLOT;
        t->transforms[i].m[i % 16] = i % 2 ? NAN : t->transforms[i].m[i % 16];
    }
    upload_town(t);
    const batch_set *out = BATCH_SET(t, .with = WITH_ALL);
    assert_culls(&query, out);
    assert_int_equal(read_reasons(out->whole)[3], HIZ_REASON_NONE);

    assert_ok(hiz_pyramid_invalidate(query.pyramid));
    assert_int_equal(assert_matches_reference(&query, BATCH_SET(t, .with = WITH_ALL)).needed.count,
                     t->objects.count / 3 * 2);
}

static void slots_past_the_live_count_are_not_visible(void **state)
{
    (void)state;
    const town_query query = coarse_query();
    const uint32_t live_counts[] = {0, 129, 300, UINT32_MAX};
    for (size_t i = 0; i < COUNT_OF(live_counts); i++) {
        town *t = DETAILED_TOWN(.seed = 3, .in_memory = i % 2);
        t->live_count = &live_counts[i];
        /* A host need not keep its dead slots valid, so they are no fault. */
        for (uint32_t dead = live_counts[i]; dead < t->objects.count - 1; dead += 2)
            t->mesh_indices[dead] = t->meshes.count;
        upload_town(t);
        const town_answers answers = assert_matches_reference(&query, make_plain_batch_set(t));
        assert_int_equal(answers.needed.count > 0, live_counts[i] > 0);
        assert_int_equal(answers.allowed.count<answers.placed.count, live_counts[i]> 0);
    }
}

static void without_instances_every_command_is_empty(void **state)
{
    (void)state;
    const town_query query = coarse_query();
    town *towns[] = {TOWN(.seed = 4), DETAILED_TOWN(.seed = 4)};
    for (size_t i = 0; i < COUNT_OF(towns); i++) {
        town *t = towns[i];
        const bool has_clusters = t->options.has_clusters;
        assert_culls(&query, BATCH_SET(t, .has_pairs = has_clusters));
        t->objects.count = 0;
        const batch_set *out =
            BATCH_SET(t, .has_pairs = has_clusters, .is_compacted = has_clusters);
        assert_ok(run_query(&query, &t->objects, &out->outputs));
        assert_int_equal(read_drawn(out).count, 0);
        assert_report(out, 0);
    }
}

static void without_meshes_there_is_no_command(void **state)
{
    (void)state;
    const town_query query = coarse_query();
    town *t = DETAILED_TOWN(.count = 5);
    t->meshes.count = t->meshes.level_count = t->clusters.count = 0;
    for (uint32_t i = 1; i < t->objects.count; i++)
        t->mesh_indices[i] = HIZ_FREE_SLOT;
    upload_town(t);
    const batch_set *out = BATCH_SET(t, .is_compacted = t->options.has_clusters);
    assert_ok(run_query(&query, &t->objects, &out->outputs));
    assert_output_set(out->whole, parse_reasons("V----"));
    assert_int_equal(read_drawn(out).count, 0);
    assert_report(out, 1);
}

static void any_number_of_instances_and_meshes_works(void **state)
{
    (void)state;
    const town_query query = coarse_query();
    const uint32_t sizes[][2] = {{63, 1}, {257, 256}, {1025, 1025}, {20000, 3}, {5000, 70000}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const size_t mark = release_mark();
        const town *t = TOWN(.count = sizes[i][0], .mesh_count = sizes[i][1], .most_clusters = 1);
        assert_culls(&query, make_plain_batch_set(t));
        release_since(mark);
    }
}

static void the_check_call_reads_instances(void **state)
{
    (void)state;
    town *t = DETAILED_TOWN(.seed = 5, .count = 60);
    placed_box *boxes = scratch(t->objects.count, sizeof *boxes);
    for (uint32_t i = 0; i < t->objects.count; i++)
        boxes[i] = (placed_box){t->mesh_boxes[t->mesh_indices[i]], t->transforms[i]};
    const GLuint depth = make_depth_texture(GL_DEPTH_COMPONENT32F, 256, 256, NULL);
    draw_into(GL_TEXTURE_2D, depth, GL_DEPTH_COMPONENT32F, 0);
    glViewport(0, 0, 256, 256);
    glClearBufferfv(GL_DEPTH, 0, FLOATS(1));
    const matrix camera = town_camera(0);
    draw_boxes(boxes + 10, t->objects.count - 10, &camera, HIZ_DEPTH_STANDARD, true);
    for (uint32_t i = 0; i < 10; i++)
        t->mesh_indices[i] = HIZ_FREE_SLOT;
    upload_town(t);

    hiz_conventions conventions = gl_conventions;
    for (int is_flipped = 0; is_flipped < 2; is_flipped++) {
        conventions.flags = is_flipped ? HIZ_VIEW_FLIP_Y : 0;
        hiz_pyramid *pyramid = make_pyramid(
            (hiz_pyramid_desc){.conventions = &conventions, .width = 256, .height = 256});
        rebuild_from_source(pyramid, HIZ_DESC(hiz_depth_source, .name = depth), &camera);
        assert_refused(hiz_pyramid_check(pyramid, HIZ_DESC(hiz_check_desc, .objects = &t->objects)),
                       is_flipped ? HIZ_ERROR_MISMATCH : HIZ_OK, is_flipped ? "FLIP_Y" : NULL);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_layout_and_shape_gives_the_plain_querys_answers),
        TEST(without_transforms_an_instance_lies_where_its_mesh_does),
        TEST(instances_need_no_batches),
        TEST(a_free_slot_is_not_visible_whatever_else_it_holds),
        TEST(slots_past_the_live_count_are_not_visible),
        TEST(without_instances_every_command_is_empty),
        TEST(without_meshes_there_is_no_command),
        TEST(any_number_of_instances_and_meshes_works),
        TEST(the_check_call_reads_instances),
    };
    return RUN_TESTS(tests);
}
