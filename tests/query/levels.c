/* An instance takes the level of detail that the formula in hiz.h gives. */
#include "tests/support/town/checks.h"

static void assert_takes_every_level(const town *t, const uint32_t *levels)
{
    bool is_taken[4] = {0};
    assert_int_equal(t->level_ranges[0].count, COUNT_OF(is_taken));
    for (uint32_t i = 0; i < t->objects.count; i++)
        if (t->mesh_indices[i] == 0)
            is_taken[levels[i]] = true;
    for (size_t level = 0; level < COUNT_OF(is_taken); level++)
        assert_true(is_taken[level]);
}

static void levels_follow_the_distance_and_the_scale(void **state)
{
    (void)state;
    const town_query query = coarse_query();
    const town_options towns[] = {
        {.in_memory = true},
        {.shape = HIZ_SHAPE_SPHERE, .layout = HIZ_TRANSFORM_3X4_ROW_MAJOR, .in_structs = true},
        {.shape = HIZ_SHAPE_CENTER_EXTENT, .is_indexed = true}};
    for (size_t i = 0; i < COUNT_OF(towns); i++) {
        town_options options = towns[i];
        options.seed = i;
        options.count = 1000;
        options.has_levels = true;
        town *t = make_town(options);
        memcpy(t->lod.eye, (double[]){3.0 * i, -2, -10.0 * i}, sizeof t->lod.eye);
        const batch_set *out = BATCH_SET(t, .gap = i);
        if (is_refused(&query, out))
            continue;
        assert_culls(&query, out);
        assert_takes_every_level(t, read_levels(out));
    }
}

/* Returns one instance of a cube about (0, 0, -9), whose nearest face is 8 from the origin. Its
 * levels have errors of 0, 1, 2 and 4. */
static town *make_cube(void)
{
    town *t = TOWN(.count = 1, .mesh_count = 1, .has_levels = true);
    t->mesh_boxes[0] = (box){{-1, -1, -1}, {1, 1, 1}};
    t->transforms[0] = identity_matrix;
    t->transforms[0].m[14] = -9;
    memcpy(t->level_errors, FLOATS(0, 1, 2, 4), 4 * sizeof(float));
    t->lod.pixels_per_unit = 8;
    upload_town(t);
    return t;
}

static uint32_t level_of(const town_query *query, town *t, float threshold)
{
    t->lod.threshold = threshold;
    upload_town(t);
    const guarded level = make_guarded(1);
    assert_ok(run_query(query, &t->objects, HIZ_DESC(hiz_outputs, .levels = &level.array)));
    return *read_guarded(&level);
}

static void the_last_level_under_the_threshold_is_taken_or_else_the_first(void **state)
{
    (void)state;
    const town_query query = coarse_query();
    town *t = make_cube();
    if (is_refused(&query, make_plain_batch_set(t)))
        return;
    assert_int_equal(level_of(&query, t, 0), 0);
    assert_int_equal(level_of(&query, t, 0.99F), 0);
    assert_int_equal(level_of(&query, t, 1.01F), 1);
    assert_int_equal(level_of(&query, t, 3.99F), 2);
    assert_int_equal(level_of(&query, t, 4.01F), 3);

    memcpy(t->level_errors, FLOATS(3, 5, 2, NAN), 4 * sizeof(float));
    assert_int_equal(level_of(&query, t, 1), 0);
    assert_int_equal(level_of(&query, t, 2.5F), 2);
    assert_int_equal(level_of(&query, t, 100), 2);
}

static void doubt_and_an_eye_inside_the_box_take_the_first_level(void **state)
{
    (void)state;
    const town_query query = coarse_query();
    town *t = make_cube();
    if (is_refused(&query, make_plain_batch_set(t)))
        return;
    assert_int_equal(level_of(&query, t, 100), 3);
    t->lod.eye[2] = -8.5F;
    assert_int_equal(level_of(&query, t, 100), 0);

    const uint32_t elements[] = {0, 6, 13};
    for (size_t i = 0; i < COUNT_OF(elements); i++) {
        t = make_cube();
        t->transforms[0].m[elements[i]] = NAN;
        assert_int_equal(level_of(&query, t, 100), 0);
    }
    t = make_cube();
    t->objects.lod = NULL;
    assert_int_equal(level_of(&query, t, 100), 0);
}

static void a_mesh_may_have_the_most_levels_and_no_more(void **state)
{
    (void)state;
    const town_query query = coarse_query();
    town *t = make_cube();
    if (is_refused(&query, make_plain_batch_set(t)))
        return;
    t->meshes.level_count = 2 + HIZ_MAX_MESH_LEVELS + 1;
    t->level_errors = scratch(t->meshes.level_count, sizeof(float));
    t->level_ranges[0] = (range){2, HIZ_MAX_MESH_LEVELS};
    assert_int_equal(level_of(&query, t, 1), 2 + HIZ_MAX_MESH_LEVELS - 1);
    t->level_ranges[0].count++;
    assert_int_equal(level_of(&query, t, 1), HIZ_FREE_SLOT);
}

static void an_orthographic_level_follows_the_scale_alone(void **state)
{
    (void)state;
    const town_query query = coarse_query();
    town *t = TOWN(.count = 1000, .has_levels = true);
    for (uint32_t i = 0; i < 12 * t->objects.count; i++)
        t->transforms[i / 12].m[i % 12] *= i / 12 % 2 ? 3 : 1;
    t->lod.flags = HIZ_LOD_ORTHOGRAPHIC;
    t->lod.pixels_per_unit = 1.2F;
    upload_town(t);
    const batch_set *out = make_plain_batch_set(t);
    if (is_refused(&query, out))
        return;
    assert_culls(&query, out);
    assert_takes_every_level(t, read_levels(out));
}

static void shear_and_mirroring_never_make_a_level_too_coarse(void **state)
{
    (void)state;
    const town_query query = coarse_query();
    town *t = TOWN(.count = 1000, .has_levels = true);
    rng r = {7};
    for (uint32_t i = 0; i < t->objects.count; i++) {
        dmat4 shear = widened(&identity_matrix);
        for (int element = 0; element < 9; element++)
            shear.at[element / 3][element % 3] += i % 2 ? random_between(&r, -0.7, 0.7) : 0;
        shear.at[0][0] *= i % 4 < 2 ? -1 : 1;
        const dmat4 sheared = product(widened(&t->transforms[i]), shear);
        t->transforms[i] = narrowed(&sheared);
    }
    upload_town(t);
    const batch_set *out = make_plain_batch_set(t);
    if (is_refused(&query, out))
        return;
    assert_ok(run_query(&query, &t->objects, &out->outputs));
    const uint32_t *levels = read_levels(out), *exact = reference_levels(t);
    t->lod.threshold /= 2;
    const uint32_t *finer = reference_levels(t);
    for (uint32_t i = 0; i < t->objects.count; i++)
        assert_in_range(levels[i], i % 2 ? finer[i] : exact[i], exact[i]);
    assert_takes_every_level(t, levels);
}

static void nothing_past_the_draw_distance_is_visible(void **state)
{
    (void)state;
    const town_query query = coarse_query();
    town *towns[] = {TOWN(.seed = 1), TOWN(.seed = 2, .has_levels = true, .has_clusters = true)};
    for (size_t i = 0; i < COUNT_OF(towns); i++) {
        town *t = towns[i];
        const batch_set *out = BATCH_SET(t, .with = WITH_ALL);
        t->objects.lod = &t->lod;
        if (is_refused(&query, out))
            continue;
        const uint32_t unlimited = reference_answers(&query, t).needed.count;
        t->lod.draw_distance = 30;
        assert_in_range(assert_matches_reference(&query, out).needed.count, 1, unlimited - 1);
    }
}

static void plain_objects_have_a_draw_distance_too(void **state)
{
    (void)state;
    box_set *all = make_box_set("VOX");
    hiz_lod lod = *HIZ_DESC(hiz_lod, .eye = {0, 28, 0.55F}, .draw_distance = 42.5F);
    all->objects.lod = &lod;
    hiz_pyramid *pyramid = make_wall_pyramid();
    if (fixture.capabilities.max_storage_blocks < 8) {
        assert_refused(query_into(pyramid, &all->objects, OUTPUT_SET(3, .with = WITH_ALL)),
                       HIZ_ERROR_UNSUPPORTED, "max_storage_blocks");
        return;
    }
    assert_reasons(pyramid, "VO-", .objects = &all->objects, .precision = HIZ_PRECISION_COARSE);
    lod.draw_distance = 41.5F;
    assert_reasons(pyramid, "-O-", .objects = &all->objects, .precision = HIZ_PRECISION_COARSE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(levels_follow_the_distance_and_the_scale),
        TEST(the_last_level_under_the_threshold_is_taken_or_else_the_first),
        TEST(doubt_and_an_eye_inside_the_box_take_the_first_level),
        TEST(a_mesh_may_have_the_most_levels_and_no_more),
        TEST(an_orthographic_level_follows_the_scale_alone),
        TEST(shear_and_mirroring_never_make_a_level_too_coarse),
        TEST(nothing_past_the_draw_distance_is_visible),
        TEST(plain_objects_have_a_draw_distance_too),
    };
    return RUN_TESTS(tests);
}
