/* Rounding, polygon offset and margins make a host draw slightly outside its boxes. libhiz must
 * allow for those without losing much culling. */
#include "tests/support/cameras.h"
#include "tests/support/wall_scene.h"

enum { SIZE = 256 };

static uint32_t count_of(const uint32_t *reasons, uint32_t count, uint32_t reason)
{
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++)
        found += reasons[i] == reason;
    return found;
}

/* Makes a cleared depth texture and binds it for drawing. */
static GLuint start_drawing(GLenum format, uint32_t depth)
{
    const GLuint texture = make_depth_texture(
        format, SIZE, SIZE, make_image(SIZE, SIZE, depth == HIZ_DEPTH_STANDARD).depths);
    draw_into(GL_TEXTURE_2D, texture, format, 0);
    glViewport(0, 0, SIZE, SIZE);
    return texture;
}

static hiz_pyramid *build(GLuint texture, uint32_t depth, const matrix *camera,
                          const double *origin)
{
    hiz_pyramid *pyramid = make_pyramid(
        (hiz_pyramid_desc){.conventions = conventions_for(depth), .width = SIZE, .height = SIZE});
    assert_ok(hiz_pyramid_rebuild(
        pyramid, HIZ_DESC(hiz_rebuild_desc, .source = HIZ_DESC(hiz_depth_source, .name = texture),
                          .world_to_clip = camera->m, .origin = origin)));
    return pyramid;
}

static const hiz_objects *objects_of(const placed_box *boxes, uint32_t count, bool has_transforms)
{
    hiz_array *arrays = scratch(2, sizeof *arrays);
    arrays[0] = arrays[1] = *HIZ_DESC(hiz_array, .memory = boxes, .stride = sizeof *boxes);
    arrays[1].offset = offsetof(placed_box, transform);
    hiz_objects *objects = scratch(1, sizeof *objects);
    *objects = *HIZ_DESC(hiz_objects, .count = count, .bounds = arrays,
                         .transforms = has_transforms ? arrays + 1 : NULL,
                         .transform_layout = HIZ_TRANSFORM_4X4_COLUMN_MAJOR);
    return objects;
}

static uint32_t *reasons_of(hiz_pyramid *pyramid, hiz_query_desc desc, const placed_box *boxes,
                            uint32_t count, bool has_transforms)
{
    desc.objects = objects_of(boxes, count, has_transforms);
    return query_words(pyramid, desc, count, HIZ_RESULT_REASON);
}

static placed_box tile_at(const double corner[3], bool by_transform)
{
    placed_box tile = {{{0, 0, 0}, {0.125F, 0.125F, 0}}, identity_matrix};
    for (int axis = 0; axis < 3; axis++) {
        if (by_transform) {
            tile.transform.m[12 + axis] = (float)corner[axis];
        } else {
            tile.bounds.min[axis] = (float)corner[axis];
            tile.bounds.max[axis] = (float)(corner[axis] + tile.bounds.max[axis]);
        }
    }
    return tile;
}

/* The host keeps positions in doubles and draws relative to the eye. Each tile is just in front of
 * a backdrop. */
static void an_origin_allows_for_positions_that_were_rounded_to_floats(void **state)
{
    (void)state;
    enum { SIDE = 16, COUNT = SIDE * SIDE };
    const dmat4 projection = perspective(1, 1, 1, 100);
    const matrix camera = narrowed(&projection);
    for (int round = 0; round < 8; round++) {
        rng r = {round};
        const double away = round & 1 ? 1e5 : 1e3, ulp = round & 1 ? 0x1p-7 : 0x1p-14;
        const double eye[] = {away + 0.1, 1.7, away + random_between(&r, 3, 9)};
        const double distance = random_between(&r, 2, 3);
        placed_box drawn[COUNT + 1], given[COUNT], behind[COUNT];
        for (int i = 0; i < COUNT; i++) {
            const int column = i % SIDE, row = i / SIDE;
            const double at[] = {0.2 * column - 1.6, 0.2 * row - 1.6,
                                 -distance + random_between(&r, 0, ulp)};
            drawn[i] = tile_at(at, false);
            given[i] =
                tile_at((double[]){eye[0] + at[0], eye[1] + at[1], eye[2] + at[2]}, round & 2);
            behind[i] =
                tile_at((double[]){eye[0] + at[0], eye[1] + at[1], eye[2] + at[2] - 8 * ulp - 1e-3},
                        round & 2);
        }
        drawn[COUNT] =
            (placed_box){{{-9, -9, (float)-distance}, {9, 9, (float)-distance}}, identity_matrix};
        const GLuint depth = start_drawing(GL_DEPTH_COMPONENT32F, HIZ_DEPTH_STANDARD);
        draw_boxes(drawn, COUNT + 1, &camera, HIZ_DEPTH_STANDARD, true);
        hiz_pyramid *pyramid = build(depth, HIZ_DEPTH_STANDARD, &camera, eye);
        assert_int_equal(count_of(reasons_of(pyramid, (hiz_query_desc){0}, given, COUNT, round & 2),
                                  COUNT, HIZ_REASON_VISIBLE),
                         COUNT);
        assert_int_equal(
            count_of(reasons_of(pyramid, (hiz_query_desc){0}, behind, COUNT, round & 2), COUNT,
                     HIZ_REASON_OCCLUDED),
            COUNT);
    }
}

static uint32_t wrongly_hidden(const uint32_t *reasons, const uint32_t *seen, uint32_t count)
{
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < count; i++)
        wrong += seen[i] && reasons[i] != HIZ_REASON_VISIBLE;
    return wrong;
}

static placed_box *random_decals(rng *r, uint32_t count, float height)
{
    placed_box *decals = scratch(count, sizeof *decals);
    for (uint32_t i = 0; i < count; i++) {
        const float z = (float)-random_scale(r, 3, 40), x = z * (float)random_between(r, -0.5, 0.5);
        const float size = (float)random_scale(r, 0.05, 2);
        decals[i] = (placed_box){{{x, height, z - size}, {x + size, height, z}}, identity_matrix};
    }
    return decals;
}

static void decals_that_state_their_polygon_offset_are_kept(void **state)
{
    (void)state;
    enum { COUNT = 2000 };
    const dmat4 view =
        product(perspective(1.7, 1, 0.1, 500), look_at((dvec4){{0, 1.7, 0}}, (dvec4){{1, 0, -9}}));
    const placed_box ground = {{{-300, 0, -300}, {300, 0, -1}}, identity_matrix};
    for (int round = 0; round < 4; round++) {
        const uint32_t depth = HIZ_DEPTH_STANDARD + round % 2;
        const matrix camera = convert_matrix(narrowed(&view), conventions_for(depth));
        const float to_eye = depth == HIZ_DEPTH_STANDARD ? -1 : 1;
        /* The decals lie either on a larger decal with the same offset, or slightly below ground
         * that has no offset. */
        const bool is_sunk = round >= 2;
        hiz_query_desc desc = {
            .polygon_offset = {to_eye * (is_sunk ? 3 : 1), to_eye * (is_sunk ? 200 : 1)}};
        rng r = {round};
        const placed_box *decals = random_decals(&r, COUNT, is_sunk ? -0.1F : 0);
        const GLuint texture = start_drawing(GL_DEPTH_COMPONENT24, depth);
        glEnable(GL_POLYGON_OFFSET_FILL);
        glPolygonOffset(!is_sunk * desc.polygon_offset[0], !is_sunk * desc.polygon_offset[1]);
        draw_boxes(&ground, 1, &camera, depth, true);
        glPolygonOffset(desc.polygon_offset[0], desc.polygon_offset[1]);
        const uint32_t *seen = draw_boxes(decals, COUNT, &camera, depth, false);
        glDisable(GL_POLYGON_OFFSET_FILL);

        hiz_pyramid *pyramid = build(texture, depth, &camera, NULL);
        assert_true(wrongly_hidden(reasons_of(pyramid, (hiz_query_desc){0}, decals, COUNT, false),
                                   seen, COUNT) > 0);
        for (desc.precision = HIZ_PRECISION_COARSE; desc.precision <= HIZ_PRECISION_TIGHT;
             desc.precision++)
            assert_int_equal(
                wrongly_hidden(reasons_of(pyramid, desc, decals, COUNT, false), seen, COUNT), 0);
        desc.precision = HIZ_PRECISION_TIGHT;
        assert_int_equal(
            count_of(reasons_of(pyramid, desc, random_decals(&r, COUNT, -2), COUNT, false), COUNT,
                     HIZ_REASON_VISIBLE),
            0);
        desc.hierarchy = make_hierarchy(objects_of(decals, COUNT, false));
        assert_int_equal(
            wrongly_hidden(query_words(pyramid, desc, COUNT, HIZ_RESULT_REASON), seen, COUNT), 0);
    }
}

static void only_an_offset_toward_the_eye_keeps_more(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    const box boxes[] = {{{8, 8, WALL_DEPTH + 1e-4F}, {12, 12, WALL_DEPTH + 1e-4F}},
                         box_for(HIZ_REASON_OCCLUDED)};
    const hiz_objects *objects = HIZ_DESC(hiz_objects, .count = 2, .bounds = ARRAY_OF(boxes));
    assert_reasons(pyramid, "OO", .objects = objects, .polygon_offset = {-1, -1});
    assert_reasons(pyramid, "OO", .objects = objects, .polygon_offset = {0, -300});
    assert_reasons(pyramid, "VO", .objects = objects, .polygon_offset = {0, -2000});
    assert_reasons(pyramid, "OO", .objects = objects, .polygon_offset = {500, 2000});
}

/* Each object ends 0.1 behind the wall, whatever its own units are. */
static void a_margin_is_in_world_units(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    const float z = WALL_DEPTH + 0.1F;
    const placed_box boxes[] = {
        {{{8, 8, z}, {12, 12, 0.9F}}, identity_matrix},
        {{{0, 0, 0}, {1, 1, 1000}}, {{0, 4, 0, 0, -4, 0, 0, 0, 0, 0, 1e-4F, 0, 12, 8, z, 1}}},
        {{{0, 0, 0}, {1e-3F, 1, 1}}, {{0, 0, 100, 0, 0, 4, 0, 0, 4, 0, 0, 0, 8, 8, z, 1}}},
        {{{0, 0, 0}, {1, 1, 1}}, {{4, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 8, 8, z, 1}}},
        {{{0, 0, 0}, {1, 1, 1}}, {{4, 0, 0, 0, 4, 0.5F, 0, 0, 0, 0, 0.1F, 0, 8, 8, z, 1}}}};
    const hiz_objects *sphere = HIZ_DESC(hiz_objects, .count = 1, .shape = HIZ_SHAPE_SPHERE,
                                         .bounds = ARRAY_OF(FLOATS(8, 8, z + 0.2F, 0.2F)));
    hiz_objects scaled = *sphere;
    scaled.bounds = ARRAY_OF(FLOATS(16, 16, 2 * z + 0.4F, 0.4F));
    scaled.transforms = ARRAY_OF(FLOATS(0.5F, 0, 0, 0, 0.5F, 0, 0, 0, 0.5F, 0, 0, 0));
    scaled.transform_layout = HIZ_TRANSFORM_3X4_COLUMN_MAJOR;
    for (int reaches = 0; reaches < 2; reaches++) {
        const float margin = reaches ? 0.1F : 0.099F;
        assert_reasons(pyramid, reaches ? "V" : "O", .objects = objects_of(boxes, 1, false),
                       .margin = margin);
        assert_reasons(pyramid, reaches ? "VVVVV" : "OOOOO", .objects = objects_of(boxes, 5, true),
                       .margin = margin);
        assert_reasons(pyramid, reaches ? "V" : "O", .objects = sphere, .margin = margin);
        assert_reasons(pyramid, reaches ? "V" : "O", .objects = &scaled, .margin = margin);
        assert_reasons(pyramid, reaches ? "V" : "O",
                       .hierarchy = make_hierarchy(objects_of(boxes, 1, false)), .margin = margin);
    }
}

static void a_margin_reaches_into_the_view_and_keeps_doubt(void **state)
{
    (void)state;
    const box boxes[] = {{{66, 8, 0.5F}, {70, 12, 0.6F}},
                         {{70, 8, 0.5F}, {74, 12, 0.6F}},
                         {{100, 8, 0.5F}, {99, 12, 0.6F}}};
    assert_reasons(make_wall_pyramid(), "VXV",
                   .objects = HIZ_DESC(hiz_objects, .count = 3, .bounds = ARRAY_OF(boxes)),
                   .margin = 3);
}

static void a_transform_that_is_affine_to_within_rounding_is_culled(void **state)
{
    (void)state;
    enum { COUNT = 3000 };
    rng r = {8};
    hiz_pyramid *pyramid = make_wall_pyramid();
    rebuild_from_image(pyramid, random_walls(&r, SCENE_SIZE, SCENE_SIZE), scene_matrix());
    const box *bounds = random_boxes(&r, COUNT);
    placed_box *boxes = scratch(COUNT, sizeof *boxes);
    for (uint32_t i = 0; i < COUNT; i++)
        boxes[i] = (placed_box){bounds[i], identity_matrix};
    const uint32_t *exact = reasons_of(pyramid, (hiz_query_desc){0}, boxes, COUNT, true);
    for (uint32_t i = 0; i < COUNT; i++) {
        boxes[i].transform.m[15] = nextafterf(1, i & 1 ? 2 : 0);
        boxes[i].transform.m[3 + 4 * (i % 3)] = i & 2 ? 1e-9F : 0;
    }
    assert_memory_equal(reasons_of(pyramid, (hiz_query_desc){0}, boxes, COUNT, true), exact,
                        COUNT * sizeof *exact);
    assert_true(count_of(exact, COUNT, HIZ_REASON_OCCLUDED) > COUNT / 5);
}

/* The camera is that of a water reflection: it is under the surface, and draws only what is
 * above. */
static void an_oblique_near_plane_culls_as_well_as_an_ordinary_one(void **state)
{
    (void)state;
    enum { COUNT = 3000 };
    const dmat4 view = look_at((dvec4){{0, -2, 0}}, (dvec4){{3, 0, -20}});
    const dmat4 ordinary = perspective(1.7, 1, 0.1, 2000);
    const dmat4 projections[] = {
        ordinary, with_near_plane(ordinary, plane_in_view(&view, (dvec4){{0, 1, 0, 0}}))};
    const placed_box wall = {{{-200, 0, -41}, {200, 200, -40}}, identity_matrix};
    placed_box *above = scratch(COUNT, sizeof *above), *below = scratch(COUNT, sizeof *below);
    rng r = {6};
    for (uint32_t i = 0; i < COUNT; i++) {
        const float x = (float)random_between(&r, -20, 20), z = (float)random_between(&r, -100, 0);
        const float y = (float)random_scale(&r, 0.01, 10);
        above[i] = (placed_box){{{x, y + 4, z - 8}, {x + 8, y + 12, z}}, identity_matrix};
        below[i] = (placed_box){{{x, -y - 8, z - 8}, {x + 8, -y, z}}, identity_matrix};
    }
    uint32_t kept[2][HIZ_PRECISION_TIGHT + 1];
    for (int is_oblique = 0; is_oblique < 2; is_oblique++) {
        const dmat4 whole = product(projections[is_oblique], view);
        const matrix camera = narrowed(&whole);
        const GLuint depth = start_drawing(GL_DEPTH_COMPONENT32F, HIZ_DEPTH_STANDARD);
        draw_boxes(&wall, 1, &camera, HIZ_DEPTH_STANDARD, true);
        const uint32_t *seen = draw_boxes(above, COUNT, &camera, HIZ_DEPTH_STANDARD, false);
        hiz_pyramid *pyramid = build(depth, HIZ_DEPTH_STANDARD, &camera, NULL);
        for (uint32_t precision = HIZ_PRECISION_FAST; precision <= HIZ_PRECISION_TIGHT;
             precision++) {
            const hiz_query_desc desc = {.precision = precision};
            const uint32_t *reasons = reasons_of(pyramid, desc, above, COUNT, false);
            assert_int_equal(wrongly_hidden(reasons, seen, COUNT), 0);
            kept[is_oblique][precision] = count_of(reasons, COUNT, HIZ_REASON_VISIBLE);
            if (is_oblique)
                assert_int_equal(count_of(reasons_of(pyramid, desc, below, COUNT, false), COUNT,
                                          HIZ_REASON_OUTSIDE),
                                 COUNT);
        }
    }
    assert_true(kept[0][HIZ_PRECISION_TIGHT] < COUNT / 2);
    /* Under an oblique plane even a wall that faces the eye has a slope in depth across each cell.
     */
    assert_in_range(kept[1][HIZ_PRECISION_TIGHT], 1, kept[0][HIZ_PRECISION_TIGHT] * 115 / 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_origin_allows_for_positions_that_were_rounded_to_floats),
        TEST(decals_that_state_their_polygon_offset_are_kept),
        TEST(only_an_offset_toward_the_eye_keeps_more),
        TEST(a_margin_is_in_world_units),
        TEST(a_margin_reaches_into_the_view_and_keeps_doubt),
        TEST(a_transform_that_is_affine_to_within_rounding_is_culled),
        TEST(an_oblique_near_plane_culls_as_well_as_an_ordinary_one),
    };
    return RUN_TESTS(tests);
}
