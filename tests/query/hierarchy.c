/* A hierarchy is a BVH over static objects. It must answer as the flat query does, in fewer
 * tests. */
#include "shaders/query/parameters.h"
#include "tests/support/output_set.h"

/* Checks that every output agrees with the reasons, and returns them. */
static const uint32_t *query_bvh(hiz_pyramid *pyramid, hiz_query_desc desc, const output_set *out,
                                 uint32_t *tests)
{
    const guarded test_count = make_guarded(1);
    desc.struct_size = sizeof desc;
    desc.outputs = &out->outputs;
    desc.test_count = &test_count.array;
    assert_ok(hiz_query_aabbs(pyramid, &desc));
    *tests = read_guarded(&test_count)[0];
    const uint32_t *reasons = read_reasons(out);
    assert_output_set(out, reasons);
    return reasons;
}

/* The BVH may report an object outside the view as occluded, if its whole subtree is. */
static void assert_same_reasons(const uint32_t *bvh, const uint32_t *flat, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (flat[i] != HIZ_REASON_OUTSIDE || bvh[i] != HIZ_REASON_OCCLUDED)
            assert_int_equal(bvh[i], flat[i]);
}

static void every_output_keeps_the_objects_order(void **state)
{
    (void)state;
    const uint32_t counts[] = {0, 1, 2, 31, 33, 64, 65, 1025, 4097, 70001};
    hiz_pyramid *pyramid = make_wall_pyramid();
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        const box_set *all = make_random_box_set(counts[i], i);
        const hiz_query_desc desc = {.hierarchy = make_hierarchy(&all->objects)};
        for (uint32_t mode = 0; mode < 3; mode++) {
            const output_set *out =
                OUTPUT_SET(all->count, .ordered = mode == 1, .uncompacted = mode == 2,
                           .capacity = mode == 1 ? 40 : 0);
            assert_same_reasons(query_bvh(pyramid, desc, out, &(uint32_t){0}), all->reasons,
                                all->count);
        }
    }
}

static uint32_t tests_of(hiz_pyramid *pyramid, const box *boxes, uint32_t count)
{
    const hiz_objects *objects =
        HIZ_DESC(hiz_objects, .count = count, .bounds = HIZ_DESC(hiz_array, .memory = boxes));
    const hiz_query_desc desc = {.precision = HIZ_PRECISION_FAST,
                                 .hierarchy = make_hierarchy(objects)};
    uint32_t tests = 0;
    assert_same_reasons(query_bvh(pyramid, desc, OUTPUT_SET(count, .with = WITH_RESULTS), &tests),
                        query_boxes(pyramid, (hiz_query_desc){.precision = HIZ_PRECISION_FAST},
                                    boxes, count, HIZ_RESULT_REASON),
                        count);
    return tests;
}

static void far_outliers_do_not_spoil_the_bvh(void **state)
{
    (void)state;
    enum { COUNT = 200000, OUTLIERS = 4 };
    const float parked[OUTLIERS] = {-1e9F, 3e14F, -1e20F, 1e23F};
    hiz_pyramid *pyramid = make_wall_pyramid();
    box *boxes = scratch(COUNT + OUTLIERS, sizeof *boxes);
    rng r = {4};
    for (uint32_t i = 0; i < COUNT; i++) {
        const float x = (float)random_between(&r, -1000, 1000),
                    y = (float)random_between(&r, -1000, 1000);
        boxes[i] = (box){{x, y, 0.5F}, {x + 2, y + 2, 0.6F}};
    }
    const uint32_t usual = tests_of(pyramid, boxes, COUNT);
    assert_in_range(usual, 200, COUNT / 50);
    for (uint32_t i = 0; i < OUTLIERS; i++) {
        boxes[COUNT + i] = (box){{0, parked[i], 0.5F}, {1, parked[i], 0.6F}};
        if (i == 0 || i == OUTLIERS - 1)
            assert_in_range(tests_of(pyramid, boxes, COUNT + i + 1), 1, usual * 3 / 2);
    }
}

/* The counter of the BVH's work queue is reset only rarely, so this runs enough queries to reach a
 * reset. */
static void a_bvh_serves_thousands_of_queries(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    const box_set *all = make_random_box_set(200, 9);
    hiz_hierarchy *hierarchy = make_hierarchy(&all->objects);
    for (int i = 0; i < 2100; i++) {
        const size_t mark = release_mark();
        const hiz_query_desc desc = {.precision = HIZ_PRECISION_FAST, .hierarchy = hierarchy};
        assert_same_reasons(query_words(pyramid, desc, all->count, HIZ_RESULT_REASON), all->reasons,
                            all->count);
        release_since(mark);
    }
}

static void each_output_works_alone(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    const box_set *all = make_box_set("OVOOVVOOOV");
    hiz_hierarchy *hierarchy = make_hierarchy(&all->objects);
    for (uint32_t with = 1; with < WITH_ALL; with *= 2) {
        const output_set *out = OUTPUT_SET(all->count, .with = with, .gap = 1);
        assert_ok(hiz_query_aabbs(
            pyramid, HIZ_DESC(hiz_query_desc, .hierarchy = hierarchy, .outputs = &out->outputs)));
        assert_output_set(out, all->reasons);
    }
    hiz_readback *ring = make_readback(1);
    assert_ok(
        hiz_query_aabbs(pyramid, HIZ_DESC(hiz_query_desc, .hierarchy = hierarchy,
                                          .outputs = HIZ_DESC(hiz_outputs, .readback = ring))));
    hiz_ticket ticket = {.struct_size = sizeof ticket};
    assert_ok(hiz_readback_wait(ring, UINT64_MAX, &ticket));
    assert_int_equal(ticket.count, all->count);
    assert_memory_equal(ticket.results, WORDS(0, 1, 0, 0, 1, 1, 0, 0, 0, 1), 40);
}

/* Returns whether the box is in front of the depth at any pixel centre, under scene_matrix(). */
static bool shows(box one, image picture)
{
    for (int y = 0; y < SCENE_SIZE; y++)
        for (int x = 0; x < SCENE_SIZE; x++)
            if (x + 0.5F >= one.min[0] && x + 0.5F <= one.max[0] && y + 0.5F >= one.min[1] &&
                y + 0.5F <= one.max[1] && one.min[2] <= picture.depths[y * SCENE_SIZE + x])
                return true;
    return false;
}

static void it_is_as_tight_as_the_flat_query_and_hides_nothing_visible(void **state)
{
    (void)state;
    enum { COUNT = 3000 };
    rng r = {11};
    const box *boxes = random_boxes(&r, COUNT);
    hiz_hierarchy *hierarchy = make_hierarchy(
        HIZ_DESC(hiz_objects, .count = COUNT, .bounds = HIZ_DESC(hiz_array, .memory = boxes)));
    for (uint32_t round = 0; round < 6; round++) {
        const image picture = random_walls(&r, SCENE_SIZE, SCENE_SIZE);
        hiz_pyramid *pyramid = make_pyramid((hiz_pyramid_desc){
            .width = SCENE_SIZE, .height = SCENE_SIZE, .kind = HIZ_KIND_HIZ + round % 2});
        rebuild_from_image(pyramid, picture, scene_matrix());
        hiz_query_desc desc = {.precision = HIZ_PRECISION_COARSE + round / 2};
        const uint32_t *flat = query_boxes(pyramid, desc, boxes, COUNT, HIZ_RESULT_FLAG);
        desc.hierarchy = hierarchy;
        const uint32_t *bvh = query_words(pyramid, desc, COUNT, HIZ_RESULT_FLAG);
        uint32_t kept = 0;
        for (uint32_t i = 0; i < COUNT; i++) {
            assert_in_range(bvh[i], shows(boxes[i], picture), flat[i]);
            kept += bvh[i];
        }
        assert_in_range(kept, COUNT / 20, COUNT * 3 / 4);
    }
}

/* So many leaves are reached that each workgroup goes round its loop more than once. */
static void a_large_bvh_starts_every_query_afresh(void **state)
{
    (void)state;
    enum { TWO_ROUNDS = 2 * BVH_LEAF_WORKGROUPS * QUERY_THREADS };
    enum { COUNT = 2 * TWO_ROUNDS + 1, MOST_PARENTS = COUNT / 31, SAMPLE_STEP = 499 };
    rng r = {5};
    const box *boxes = random_boxes(&r, COUNT);
    hiz_hierarchy *hierarchy = make_hierarchy(
        HIZ_DESC(hiz_objects, .count = COUNT, .bounds = HIZ_DESC(hiz_array, .memory = boxes)));
    hiz_pyramid *pyramid = make_wall_pyramid();
    for (uint32_t round = 0; round < 2; round++) {
        const image picture = random_walls(&r, SCENE_SIZE, SCENE_SIZE);
        rebuild_from_image(pyramid, picture, scene_matrix());
        const uint32_t *flat =
            query_boxes(pyramid, (hiz_query_desc){0}, boxes, COUNT, HIZ_RESULT_FLAG);
        const guarded tests = make_guarded(1);
        const hiz_query_desc desc = {.hierarchy = hierarchy, .test_count = &tests.array};
        const uint32_t *bvh = query_words(pyramid, desc, COUNT, HIZ_RESULT_FLAG);
        assert_in_range(read_guarded(&tests)[0], TWO_ROUNDS + MOST_PARENTS, COUNT + MOST_PARENTS);
        uint32_t kept = 0;
        for (uint32_t i = 0; i < COUNT; i++) {
            assert_in_range(bvh[i], i % SAMPLE_STEP == 0 && shows(boxes[i], picture), flat[i]);
            kept += bvh[i];
        }
        assert_in_range(kept, COUNT / 20, COUNT * 3 / 4);
    }
}

static void hidden_subtrees_are_skipped(void **state)
{
    (void)state;
    /* The grid of boxes is four times as wide as the view, and its order is scrambled. */
    enum { SIDE = 256, COUNT = SIDE * SIDE };
    box *boxes = scratch(COUNT, sizeof *boxes);
    for (uint32_t i = 0; i < COUNT; i++) {
        const uint32_t cell = i * 40503 % COUNT, x = cell % SIDE, y = cell / SIDE;
        boxes[i] = (box){{x + 0.25F, y + 0.25F, 0.5F}, {x + 0.75F, y + 0.75F, 0.6F}};
    }
    hiz_pyramid *pyramid = make_wall_pyramid();
    const hiz_query_desc desc = {
        .hierarchy = make_hierarchy(
            HIZ_DESC(hiz_objects, .count = COUNT, .bounds = HIZ_DESC(hiz_array, .memory = boxes)))};
    uint32_t tests = 0;
    assert_same_reasons(query_bvh(pyramid, desc, OUTPUT_SET(COUNT, .with = WITH_ALL), &tests),
                        query_boxes(pyramid, (hiz_query_desc){0}, boxes, COUNT, HIZ_RESULT_REASON),
                        COUNT);
    assert_in_range(tests, SCENE_SIZE * SCENE_SIZE / 2, COUNT / 8);

    const uint32_t half_open = tests;
    rebuild_from_image(pyramid, wall_picture(SCENE_SIZE, 0, SCENE_SIZE), scene_matrix());
    query_bvh(pyramid, desc, OUTPUT_SET(COUNT, .with = WITH_ALL), &tests);
    assert_in_range(tests, 1, half_open - SCENE_SIZE * SCENE_SIZE / 2);
}

/* Puts the box among many hidden ones, where it could be wrongly culled with its subtree. */
static void assert_odd_one_out(box odd, hiz_query_desc desc, char reason)
{
    enum { COUNT = 5000, ODD = 1234 };
    char *letters = memset(scratch(COUNT + 1, 1), 'O', COUNT);
    box_set *all = make_box_set(letters);
    write_buffer(all->bounds.buffer, ODD * sizeof odd, &odd, sizeof odd);
    letters[ODD] = reason;
    desc.hierarchy = make_hierarchy(&all->objects);
    assert_reasons_at(make_wall_pyramid(), desc, letters, __LINE__);
}

static void a_doubtful_box_is_not_hidden_with_its_neighbours(void **state)
{
    (void)state;
    const box doubtful[] = {{{10, NAN, 0.5F}, {14, 30, 0.6F}},
                            {{10, 26, 0.5F}, {14, 30, INFINITY}},
                            {{-INFINITY, 26, 0.5F}, {14, 30, 0.6F}},
                            {{14, 26, 0.5F}, {10, 30, 0.6F}},
                            {{-3e38F, -3e38F, 0.5F}, {3e38F, 3e38F, 0.6F}}};
    for (size_t i = 0; i < COUNT_OF(doubtful); i++)
        assert_odd_one_out(doubtful[i], (hiz_query_desc){0}, 'V');
}

static void padding_and_min_size_apply(void **state)
{
    (void)state;
    const box near_the_edge = {{25, 26, 0.5F}, {29, 30, 0.6F}};
    assert_odd_one_out(near_the_edge, (hiz_query_desc){.padding = 2}, 'O');
    assert_odd_one_out(near_the_edge, (hiz_query_desc){.padding = 4}, 'V');
    assert_odd_one_out((box){{40, 26, 0.5F}, {41, 27, 0.6F}}, (hiz_query_desc){.min_size = 2}, 'S');
}

static void an_invalid_pyramid_hides_no_subtree(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    hiz_hierarchy *hierarchy = make_hierarchy(&make_random_box_set(3000, 1)->objects);
    assert_ok(hiz_pyramid_invalidate(pyramid));
    assert_reasons(pyramid, memset(scratch(3001, 1), 'V', 3000), .hierarchy = hierarchy);
}

static void other_shapes_and_layouts_are_copied(void **state)
{
    (void)state;
    /* Each object has a spare word, three half-sizes and a centre. The last half-size doubles as a
     * sphere's radius. */
    const float objects[][7] = {{NAN, 5, 2, 0.1F, 28, 20, 0.5F},
                                {NAN, 2, 2, 0.1F, 28, 20, 0.5F},
                                {NAN, 2, 2, 0.35F, 10, 20, 0.5F}};
    hiz_array *bounds = ARRAY_OF(objects);
    bounds->stride = sizeof objects[0];
    bounds->offset = 16;
    hiz_hierarchy *boxes =
        make_hierarchy(HIZ_DESC(hiz_objects, .count = 3, .bounds = bounds,
                                .shape = HIZ_SHAPE_CENTER_EXTENT, .second_offset = -12));
    hiz_hierarchy *spheres = make_hierarchy(HIZ_DESC(
        hiz_objects, .count = 3, .bounds = bounds, .shape = HIZ_SHAPE_SPHERE, .second_offset = -4));
    write_buffer(bounds->buffer, 0, scratch(sizeof objects, 1), sizeof objects);
    hiz_pyramid *pyramid = make_wall_pyramid();
    assert_reasons(pyramid, "VOV", .hierarchy = boxes);
    assert_reasons(pyramid, "OOV", .hierarchy = spheres);
}

static void several_views_share_one_traversal(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_three_views();
    const box_set *all = make_random_box_set(3000, 1);
    hiz_query_desc desc = {.hierarchy = make_hierarchy(&all->objects)};
    for (desc.view_mask = 1; desc.view_mask < 8; desc.view_mask += 2) {
        const uint32_t *bits = query_words(pyramid, desc, all->count, HIZ_RESULT_VIEW_BITS);
        /* A box shows in exactly one view, which follows from its reason in the wall scene. */
        for (uint32_t i = 0; i < all->count; i++)
            assert_int_equal(bits[i], 1U << (all->reasons[i] - 1) & desc.view_mask);
    }
}

static uint32_t count_tests(hiz_pyramid *pyramid, hiz_query_desc desc, uint32_t count)
{
    const guarded tests = make_guarded(1);
    desc.test_count = &tests.array;
    query_words(pyramid, desc, count, HIZ_RESULT_VIEW_BITS);
    return read_guarded(&tests)[0];
}

static void tests_add_up_over_views_but_not_over_queries(void **state)
{
    (void)state;
    enum { COUNT = 3000 };
    hiz_pyramid *pyramid = make_three_views();
    hiz_query_desc desc = {.hierarchy = make_hierarchy(&make_random_box_set(COUNT, 1)->objects)};
    uint32_t sum = 0;
    for (desc.view_mask = 1; desc.view_mask < 8; desc.view_mask *= 2) {
        const uint32_t tests = count_tests(pyramid, desc, COUNT);
        assert_in_range(tests, 1, COUNT - 1);
        sum += tests;
    }
    desc.view_mask = 7;
    assert_int_equal(count_tests(pyramid, desc, COUNT), sum);
    query_words(pyramid, desc, COUNT, HIZ_RESULT_VIEW_BITS);
    assert_int_equal(count_tests(pyramid, desc, COUNT), sum);
}

static void a_new_camera_sees_past_the_old_view(void **state)
{
    (void)state;
    /* This view is twice as wide, from x = 0, so it includes the boxes outside the wall scene. */
    const matrix wide = pixel_matrix(2 * SCENE_SIZE, SCENE_SIZE);
    const box_set *all = make_random_box_set(3000, 1);
    const hiz_query_desc desc = {.hierarchy = make_hierarchy(&all->objects),
                                 .frustum_matrix = wide.m,
                                 .precision = HIZ_PRECISION_FAST};
    const uint32_t *flags = query_words(make_wall_pyramid(), desc, all->count, HIZ_RESULT_FLAG);
    for (uint32_t i = 0; i < all->count; i++)
        assert_int_equal(flags[i], all->reasons[i] != HIZ_REASON_OCCLUDED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_output_keeps_the_objects_order),
        TEST(far_outliers_do_not_spoil_the_bvh),
        TEST(a_bvh_serves_thousands_of_queries),
        TEST(each_output_works_alone),
        TEST(it_is_as_tight_as_the_flat_query_and_hides_nothing_visible),
        TEST(a_large_bvh_starts_every_query_afresh),
        TEST(hidden_subtrees_are_skipped),
        TEST(a_doubtful_box_is_not_hidden_with_its_neighbours),
        TEST(padding_and_min_size_apply),
        TEST(an_invalid_pyramid_hides_no_subtree),
        TEST(other_shapes_and_layouts_are_copied),
        TEST(several_views_share_one_traversal),
        TEST(tests_add_up_over_views_but_not_over_queries),
        TEST(a_new_camera_sees_past_the_old_view),
    };
    return RUN_TESTS(tests);
}
