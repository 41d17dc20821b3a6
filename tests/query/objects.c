/* Tests every shape, memory layout and transform in which a host can pass its objects. */
#include "tests/support/output_set.h"

#define OBJECTS(number, ...) .objects = HIZ_DESC(hiz_objects, .count = number, __VA_ARGS__)

static const uint32_t precisions[] = {HIZ_PRECISION_COARSE, HIZ_PRECISION_FAST,
                                      HIZ_PRECISION_TIGHT};

/* The shapes in these tests are small, so that every precision gives the same answers. */
static void assert_shapes(uint32_t shape, const hiz_array *bounds, const char *letters)
{
    hiz_pyramid *pyramid = make_wall_pyramid();
    for (size_t i = 0; i < COUNT_OF(precisions); i++)
        assert_reasons(pyramid, letters, .precision = precisions[i],
                       OBJECTS(strlen(letters), .bounds = bounds, .shape = shape));
}

static void boxes_by_centre_and_extent(void **state)
{
    (void)state;
    const float boxes[][6] = {{28, 20, 0.5F, 2, 2, 0.1F},  {28, 20, 0.5F, 5, 2, 0.1F},
                              {28, 20, 0.5F, 2, 2, 0.35F}, {67, 20, 0.5F, 2, 2, 0.1F},
                              {67, 20, 0.5F, 4, 2, 0.1F},  {40, -3, 0.5F, 2, 4, 0.1F},
                              {10, 20, 0.5F, 0, 0, 0}};
    assert_shapes(HIZ_SHAPE_CENTER_EXTENT, ARRAY_OF(boxes), "OVVXVVO");
}

/* Here z also spans 64 world units, so that spheres are round. The wall stands at z = 16. */
static hiz_pyramid *make_cubic_wall_pyramid(void)
{
    matrix view = *scene_matrix();
    view.m[10] /= SCENE_SIZE;
    hiz_pyramid *pyramid = make_wall_pyramid();
    rebuild_from_image(pyramid, scene_picture(), &view);
    return pyramid;
}

static void spheres(void **state)
{
    (void)state;
    const float balls[][4] = {{28, 20, 30, 2}, {28, 20, 30, 5}, {20, 20, 19, 2}, {20, 20, 19, 4},
                              {67, 20, 30, 2}, {67, 20, 30, 4}, {10, 20, 30, 0}};
    hiz_pyramid *pyramid = make_cubic_wall_pyramid();
    for (size_t i = 0; i < COUNT_OF(precisions); i++)
        assert_reasons(pyramid, "OVOVXVO", .precision = precisions[i],
                       OBJECTS(7, .bounds = ARRAY_OF(balls), .shape = HIZ_SHAPE_SPHERE));
}

/* Each of these strides is read in vectors of another width. */
static void a_radius_may_follow_its_centre_after_a_gap(void **state)
{
    (void)state;
    const float balls[][4] = {{28, 20, 30, 2}, {28, 20, 30, 5}, {67, 20, 30, 2}};
    hiz_pyramid *pyramid = make_cubic_wall_pyramid();
    for (uint32_t stride = 6; stride <= 8; stride++) {
        float words[COUNT_OF(balls) * 8];
        memset(words, 0xFF, sizeof words);
        for (size_t i = 0; i < COUNT_OF(balls); i++) {
            memcpy(&words[i * stride], balls[i], 3 * sizeof(float));
            words[i * stride + 4] = balls[i][3];
        }
        hiz_array *bounds = ARRAY_OF(words);
        bounds->stride = stride * sizeof(float);
        assert_reasons(
            pyramid, "OVX", .precision = HIZ_PRECISION_FAST,
            OBJECTS(3, .bounds = bounds, .shape = HIZ_SHAPE_SPHERE, .second_offset = 16));
    }
}

static void sprites_of_their_own_size(void **state)
{
    (void)state;
    const float sprites[][4] = {{28, 20, 0.5F, 4},  {28, 20, 0.5F, 10}, {28, 20, 0.1F, 4},
                                {67, 20, 0.5F, 4},  {67, 20, 0.5F, 8},  {0, 0, 0.5F, 8},
                                {40, 20, -0.5F, 4}, {10, 20, 0.5F, 500}};
    assert_shapes(HIZ_SHAPE_SPRITE, ARRAY_OF(sprites), "OVVXVOXV");
}

static void sprites_of_one_size(void **state)
{
    (void)state;
    const float points[][3] = {{28, 20, 0.5F}, {10, 20, 0.5F}, {67, 20, 0.5F}};
    hiz_pyramid *pyramid = make_wall_pyramid();
    const hiz_array *bounds = ARRAY_OF(points);
    assert_reasons(pyramid, "OOX",
                   OBJECTS(3, .bounds = bounds, .shape = HIZ_SHAPE_SPRITE, .sprite_size = 4));
    assert_reasons(pyramid, "VOV",
                   OBJECTS(3, .bounds = bounds, .shape = HIZ_SHAPE_SPRITE, .sprite_size = 10));
}

static void doubtful_bounds_are_visible(void **state)
{
    (void)state;
    const float hidden[][6] = {[HIZ_SHAPE_MIN_MAX] = {10, 20, 0.5F, 14, 24, 0.6F},
                               [HIZ_SHAPE_CENTER_EXTENT] = {10, 20, 0.5F, 2, 2, 0.1F},
                               [HIZ_SHAPE_SPHERE] = {10, 20, 0.5F, 0.1F},
                               [HIZ_SHAPE_SPRITE] = {10, 20, 0.5F, 4}};
    const float poisons[] = {NAN, INFINITY, -INFINITY};
    for (uint32_t shape = HIZ_SHAPE_MIN_MAX; shape <= HIZ_SHAPE_SPRITE; shape++) {
        const size_t floats = shape <= HIZ_SHAPE_CENTER_EXTENT ? 6 : 4;
        float all[32][6];
        char letters[32] = "O";
        for (size_t i = 0; i < COUNT_OF(all); i++)
            memcpy(all[i], hidden[shape], sizeof all[i]);
        size_t count = 1;
        for (size_t i = 0; i < floats * COUNT_OF(poisons); i++)
            all[count++][i % floats] = poisons[i / floats];
        /* These bounds have their minimum above their maximum, or a negative size. */
        for (size_t i = 3; i < floats; i++, count++)
            all[count][i] = shape == HIZ_SHAPE_MIN_MAX ? all[count][i - 3] - 0.01F : -0.01F;
        memset(letters + 1, 'V', count - 1);
        hiz_array *bounds = ARRAY_OF(all);
        bounds->stride = sizeof all[0];
        assert_shapes(shape, bounds, letters);
    }
}

typedef struct {
    uint32_t offset, stride;
    int32_t second_offset;
} layout;

/* Lays the boxes out with NaN in every gap. The array ends at the last byte that is needed, to
 * expose any read past it. */
static hiz_array lay_out(const box_set *all, layout place, bool in_memory)
{
    const int32_t second = place.second_offset;
    const size_t size = place.offset + (all->count - 1) * place.stride + (second > 0 ? second : 0) +
                        3 * sizeof(float);
    char *bytes = memset(scratch(size, 1), 0xFF, size);
    for (uint32_t i = 0; i < all->count; i++) {
        char *element = bytes + place.offset + i * place.stride;
        memcpy(element, all->boxes[i].min, 3 * sizeof(float));
        memcpy(element + second, all->boxes[i].max, 3 * sizeof(float));
    }
    return *HIZ_DESC(hiz_array, .stride = place.stride, .offset = place.offset,
                     .memory = in_memory ? bytes : NULL,
                     .buffer = in_memory ? 0 : make_buffer(bytes, size));
}

static void bounds_inside_the_hosts_structs(void **state)
{
    (void)state;
    enum { COUNT = 300 };
    const layout layouts[] = {{0, 24, 12},   {4, 24, 12},   {8, 24, 12},   {0, 32, 16},
                              {16, 32, 16},  {260, 44, 28}, {12, 24, -12}, {272, 48, -32},
                              {0, 4100, 12}, {0, 400, 388}, {8, 40, 16},   {0, 96, 12}};
    hiz_pyramid *pyramid = make_wall_pyramid();
    const box_set *all = make_random_box_set(COUNT, 2);
    for (size_t i = 0; i < 2 * COUNT_OF(layouts); i++) {
        const hiz_array bounds = lay_out(all, layouts[i / 2], i % 2);
        const output_set *out = OUTPUT_SET(COUNT, .with = WITH_RESULTS);
        assert_ok(query_into(pyramid,
                             HIZ_DESC(hiz_objects, .count = COUNT, .bounds = &bounds,
                                      .second_offset = layouts[i / 2].second_offset),
                             out));
        assert_output_set(out, all->reasons);
    }
}

static void memory_is_not_needed_after_the_call(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    const char *plans[] = {"VOX", "OXV", "XVOV"};
    const output_set *output_sets[COUNT_OF(plans)];
    box boxes[4];
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        const box_set *all = make_box_set(plans[i]);
        output_sets[i] = OUTPUT_SET(all->count, .with = WITH_RESULTS);
        memcpy(boxes, all->boxes, all->count * sizeof(box));
        assert_ok(query_into(pyramid,
                             HIZ_DESC(hiz_objects, .count = all->count,
                                      .bounds = HIZ_DESC(hiz_array, .memory = boxes)),
                             output_sets[i]));
        memset(boxes, 0xFF, sizeof boxes);
    }
    for (size_t i = 0; i < COUNT_OF(plans); i++)
        assert_output_set(output_sets[i], parse_reasons(plans[i]));
}

/* An affine transform is three rows of four. */
typedef float affine[3][4];

/* clang-format off */
#define MOVE(x, y, z) {{1, 0, 0, x}, {0, 1, 0, y}, {0, 0, 1, z}}
/* clang-format on */

/* The rod runs from the origin along +x. The comments say what each transform does to it. */
static const box rod = {{0, -1, -0.02F}, {12, 1, 0.02F}};
static const affine rod_transforms[] = {
    MOVE(8, 20, 0.5F),
    MOVE(26, 20, 0.5F),
    MOVE(8, 20, 0.1F),
    MOVE(8, 80, 0.5F),
    {{0, -1, 0, 26}, {1, 0, 0, 20}, {0, 0, 1, 0.5F}},    /* turned to +y */
    {{0, -1, 0, 40}, {1, 0, 0, -8}, {0, 0, 1, 0.5F}},    /* turned, and reaching into the view */
    {{-1, 0, 0, 26}, {0, 1, 0, 20}, {0, 0, 1, 0.5F}},    /* mirrored */
    {{3, 0, 0, 8}, {0, 1, 0, 20}, {0, 0, 1, 0.5F}},      /* stretched */
    {{1, 0, 0, 8}, {0, 1, 0, 20}, {-0.03F, 0, 1, 0.5F}}, /* sheared through the wall */
    {{0, 0, 0, 8}, {0, 0, 0, 20}, {0, 0, 0, 0.5F}},      /* shrunk to a point */
    MOVE(8, NAN, 0.5F)};
static const char rod_reasons[] = "OVVXOVOVVOV";
enum { RODS = COUNT_OF(rod_transforms) };

/* `gap` floats lie before each transform. */
static hiz_array pack_transforms(const affine *from, uint32_t count, uint32_t order, uint32_t gap)
{
    const uint32_t rows = order <= HIZ_TRANSFORM_4X4_ROW_MAJOR ? 4 : 3;
    const bool by_row =
        order == HIZ_TRANSFORM_4X4_ROW_MAJOR || order == HIZ_TRANSFORM_3X4_ROW_MAJOR;
    const uint32_t stride = 4 * rows + gap;
    float *floats = scratch((size_t)count * stride, sizeof *floats);
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t row = 0; row < rows; row++)
            for (uint32_t column = 0; column < 4; column++)
                floats[i * stride + gap + (by_row ? 4 * row + column : rows * column + row)] =
                    row < 3 ? from[i][row][column] : (float)(column == 3);
    return *HIZ_DESC(hiz_array, .memory = floats, .offset = 4 * gap,
                     .stride = gap ? 4 * stride : 0);
}

static hiz_array in_buffer(hiz_array array, size_t bytes)
{
    array.buffer = make_buffer(array.memory, bytes);
    array.memory = NULL;
    return array;
}

static hiz_array repeat_box(box one, uint32_t count)
{
    box *boxes = scratch(count, sizeof *boxes);
    for (uint32_t i = 0; i < count; i++)
        boxes[i] = one;
    return *HIZ_DESC(hiz_array, .buffer = make_buffer(boxes, count * sizeof *boxes));
}

static void a_transform_for_each_object_in_every_layout(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    const hiz_array bounds = repeat_box(rod, RODS);
    for (uint32_t order = 1; order <= HIZ_TRANSFORM_3X4_ROW_MAJOR; order++) {
        const hiz_array packed = pack_transforms(rod_transforms, RODS, order, 0);
        hiz_array spaced = pack_transforms(rod_transforms, RODS, order, 3);
        spaced = in_buffer(spaced, RODS * spaced.stride);
        assert_reasons(
            pyramid, rod_reasons,
            OBJECTS(RODS, .bounds = &bounds, .transforms = &packed, .transform_layout = order));
        assert_reasons(
            pyramid, rod_reasons, .precision = HIZ_PRECISION_FAST,
            OBJECTS(RODS, .bounds = &bounds, .transforms = &spaced, .transform_layout = order));
    }
}

static void transforms_by_index(void **state)
{
    (void)state;
    const uint32_t picks[][2] = {{3}, {0},        {0},          {1},       {9},
                                 {4}, {RODS - 1}, {UINT32_MAX}, {1U << 30}};
    hiz_pyramid *pyramid = make_wall_pyramid();
    const hiz_array bounds = repeat_box(rod, COUNT_OF(picks));
    hiz_array *indices = ARRAY_OF(picks);
    indices->stride = sizeof picks[0];
    for (uint32_t order = 1; order <= HIZ_TRANSFORM_3X4_ROW_MAJOR; order++) {
        const hiz_array table = pack_transforms(rod_transforms, RODS, order, order % 2);
        hiz_objects objects = *HIZ_DESC(hiz_objects, .count = COUNT_OF(picks), .bounds = &bounds,
                                        .transforms = &table, .transform_indices = indices,
                                        .transform_layout = order, .transform_count = RODS);
        assert_reasons(pyramid, "XOOVOOVVV", .objects = &objects);
        objects.transform_count = 4;
        assert_reasons(pyramid, "XOOVVVVVV", .objects = &objects);
    }
}

static void a_transform_that_is_not_affine_makes_its_object_visible(void **state)
{
    (void)state;
    float transforms[5][16];
    for (int i = 0; i < 5; i++)
        memcpy(transforms[i], FLOATS(1, 0, 0, 8, 0, 1, 0, 20, 0, 0, 1, 0.5F, 0, 0, 0, 1), 64);
    for (int i = 0; i < 4; i++)
        transforms[i + 1][12 + i] += 0.001F;
    const hiz_array bounds = repeat_box(rod, 5);
    assert_reasons(make_wall_pyramid(), "OVVVV",
                   OBJECTS(5, .bounds = &bounds, .transforms = ARRAY_OF(transforms),
                           .transform_layout = HIZ_TRANSFORM_4X4_ROW_MAJOR));
}

static void a_turned_box_is_tested_as_the_oriented_box(void **state)
{
    (void)state;
    /* Both rods lie along a diagonal. The wall's hole is inside both bounding rectangles, but only
     * the second rod crosses it. */
    const image picture = make_image(SCENE_SIZE, SCENE_SIZE, WALL_DEPTH);
    fill_rectangle(picture, 40, 8, 8, 8, 1);
    hiz_pyramid *pyramid = make_wall_pyramid();
    rebuild_from_image(pyramid, picture, scene_matrix());
    const affine turned[] = {{{3.5F, -1, 0, 8}, {3.5F, 1, 0, 8}, {0, 0, 1, 0.5F}},
                             {{3.5F, 1, 0, 8}, {-3.5F, 1, 0, 50}, {0, 0, 1, 0.5F}}};
    const hiz_array bounds = repeat_box(rod, 2);
    assert_reasons(pyramid, "OV",
                   OBJECTS(2, .bounds = &bounds, .transforms = ARRAY_OF(turned),
                           .transform_layout = HIZ_TRANSFORM_3X4_ROW_MAJOR));
}

static void transforms_move_spheres_and_sprites(void **state)
{
    (void)state;
    const affine moves[] = {MOVE(26, 20, 30),
                            {{4, 0, 0, 26}, {0, 1, 0, 20}, {0, 0, 1, 30}},
                            {{0, 4, 0, 26}, {1, 0, 0, 20}, {0, 0, 1, 30}},
                            MOVE(40, 20, 30)};
    const float bounds[][4] = {{0, 0, 0, 2}, {0, 0, 0, 2}, {0, 0, 0, 2}, {0, 0, 0, 2}};
    hiz_pyramid *pyramid = make_cubic_wall_pyramid();
    hiz_objects *objects =
        HIZ_DESC(hiz_objects, .count = 4, .bounds = ARRAY_OF(bounds), .transforms = ARRAY_OF(moves),
                 .transform_layout = HIZ_TRANSFORM_3X4_ROW_MAJOR, .shape = HIZ_SHAPE_SPHERE);
    assert_reasons(pyramid, "OVVV", .objects = objects);
    objects->shape = HIZ_SHAPE_SPRITE;
    assert_reasons(pyramid, "OOOV", .objects = objects);
}

static void objects_past_the_live_count_are_not_visible(void **state)
{
    (void)state;
    enum { COUNT = 300 };
    const uint32_t lives[] = {0, 1, 33, 256, COUNT - 1, COUNT, COUNT + 1, UINT32_MAX};
    hiz_pyramid *pyramid = make_wall_pyramid();
    const GLuint buffer = ARRAY_OF(lives)->buffer;
    for (uint32_t i = 0; i < COUNT_OF(lives); i++) {
        box_set *all = make_random_box_set(COUNT, 3);
        all->objects.live_count = HIZ_DESC(hiz_array, .offset = 4 * i, .buffer = i % 2 ? buffer : 0,
                                           .memory = i % 2 ? NULL : lives);
        for (uint32_t dead = lives[i]; dead < COUNT; dead++)
            all->reasons[dead] = HIZ_REASON_NONE;
        const output_set *out = OUTPUT_SET(COUNT, .uncompacted = i % 2);
        assert_ok(query_into(pyramid, &all->objects, out));
        assert_output_set(out, all->reasons);
    }
}

static void indexed_transforms_with_a_live_count(void **state)
{
    (void)state;
    const hiz_array bounds = repeat_box(rod, 3);
    const hiz_objects *objects =
        HIZ_DESC(hiz_objects, .count = 3, .bounds = &bounds, .transforms = ARRAY_OF(rod_transforms),
                 .transform_layout = HIZ_TRANSFORM_3X4_ROW_MAJOR, .transform_count = RODS,
                 .transform_indices = ARRAY_OF(WORDS(1, 0, 1)), .live_count = ARRAY_OF(WORDS(2)));
    if (fixture.capabilities.max_storage_blocks < 5)
        assert_refused(
            query_into(make_wall_pyramid(), objects, OUTPUT_SET(3, .with = WITH_RESULTS)),
            HIZ_ERROR_UNSUPPORTED, "live_count");
    else
        assert_reasons(make_wall_pyramid(), "VO-", .objects = objects);
}

static void padding_widens_every_side(void **state)
{
    (void)state;
    const image picture = make_image(SCENE_SIZE, SCENE_SIZE, 1);
    fill_rectangle(picture, 16, 16, 32, 32, WALL_DEPTH);
    hiz_pyramid *pyramid = make_wall_pyramid();
    rebuild_from_image(pyramid, picture, scene_matrix());
    /* Four boxes lie three pixels inside the wall's edges, one is in its middle, and the last is
     * three pixels outside the view. */
    const box boxes[] = {{{19, 30, 0.5F}, {21, 32, 0.6F}}, {{43, 30, 0.5F}, {45, 32, 0.6F}},
                         {{30, 19, 0.5F}, {32, 21, 0.6F}}, {{30, 43, 0.5F}, {32, 45, 0.6F}},
                         {{31, 31, 0.5F}, {33, 33, 0.6F}}, {{67, 30, 0.5F}, {69, 32, 0.6F}}};
    const hiz_objects *objects = HIZ_DESC(hiz_objects, .count = 6, .bounds = ARRAY_OF(boxes));
    for (uint32_t precision = HIZ_PRECISION_FAST; precision <= HIZ_PRECISION_TIGHT; precision++) {
        assert_reasons(pyramid, "OOOOOX", .objects = objects, .precision = precision, .padding = 2);
        assert_reasons(pyramid, "VVVVOV", .objects = objects, .precision = precision, .padding = 4);
    }
}

static void min_size_drops_what_is_small_both_ways(void **state)
{
    (void)state;
    const box boxes[] = {{{40, 20, 0.5F}, {43, 23, 0.6F}}, {{40, 20, 0.5F}, {45, 21, 0.6F}},
                         {{40, 20, 0.5F}, {41, 25, 0.6F}}, {{10, 20, 0.5F}, {15, 25, 0.6F}},
                         {{63, 20, 0.5F}, {73, 21, 0.6F}}, {{40, 20, NAN}, {41, 21, 0.6F}}};
    const hiz_objects *objects = HIZ_DESC(hiz_objects, .count = 6, .bounds = ARRAY_OF(boxes));
    hiz_pyramid *pyramid = make_wall_pyramid();
    assert_reasons(pyramid, "VVVOVV", .objects = objects, .min_size = 2);
    assert_reasons(pyramid, "SVVOVV", .objects = objects, .min_size = 4);
    const float sprites[][4] = {{40, 20, 0.5F, 3}, {40, 20, 0.5F, 5}};
    assert_reasons(pyramid, "SV", .min_size = 4,
                   OBJECTS(2, .bounds = ARRAY_OF(sprites), .shape = HIZ_SHAPE_SPRITE));
}

static void a_tiny_box_at_the_eye_is_not_too_small(void **state)
{
    (void)state;
    const matrix view = perspective_matrix();
    hiz_pyramid *pyramid = make_wall_pyramid();
    rebuild_from_image(pyramid, make_image(SCENE_SIZE, SCENE_SIZE, 1), &view);
    const box boxes[] = {{{-0.02F, -0.02F, -0.2F}, {0.02F, 0.02F, 0.2F}},
                         {{-0.02F, -0.02F, -20.2F}, {0.02F, 0.02F, -19.8F}}};
    assert_reasons(pyramid, "VS", .min_size = 8, OBJECTS(2, .bounds = ARRAY_OF(boxes)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(boxes_by_centre_and_extent),
        TEST(spheres),
        TEST(a_radius_may_follow_its_centre_after_a_gap),
        TEST(sprites_of_their_own_size),
        TEST(sprites_of_one_size),
        TEST(doubtful_bounds_are_visible),
        TEST(bounds_inside_the_hosts_structs),
        TEST(memory_is_not_needed_after_the_call),
        TEST(a_transform_for_each_object_in_every_layout),
        TEST(transforms_by_index),
        TEST(a_transform_that_is_not_affine_makes_its_object_visible),
        TEST(a_turned_box_is_tested_as_the_oriented_box),
        TEST(transforms_move_spheres_and_sprites),
        TEST(objects_past_the_live_count_are_not_visible),
        TEST(indexed_transforms_with_a_live_count),
        TEST(padding_widens_every_side),
        TEST(min_size_drops_what_is_small_both_ways),
        TEST(a_tiny_box_at_the_eye_is_not_too_small),
    };
    return RUN_TESTS(tests);
}
