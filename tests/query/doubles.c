/* Matrices and transforms in doubles, as far from the world's origin as the Earth's surface is from
 * its centre. Floats there are half a metre apart. */
#include "tests/support/litmaps.h"
#include "tests/support/near_wall.h"
#include "tests/support/recorded_context.h"

static const double far_eye[3] = {6400000.3, -3100000.1, 2200000.2};

/* These hold only if errors stay within centimetres: the first box is 5 cm before the wall, the
 * second 20 cm behind it, and the next two end 2 pixels past its edge and 4 pixels short of it. */
#define REASONS "VOVOOX"
enum { COUNT = sizeof REASONS - 1 };

static box box_in_eye_space(uint32_t index)
{
    static const double places[COUNT][2] = {{-34, 1.95}, {-34, 2.2}, {-2, 4},
                                            {-8, 4},     {-34, 40},  {-200, 10}};
    return box_at(places[index % COUNT][0], places[index % COUNT][1]);
}

typedef struct {
    dmat4 eye_to_world, world_to_clip;
    box *bounds;
    dmat4 *models;
    hiz_array bound_array, model_array;
    hiz_objects objects;
} scene;

/* The camera is turned and each box lies off its model's origin, so that every element counts. */
static scene *make_scene(const double eye[3], uint32_t count)
{
    scene *s = scratch(1, sizeof *s);
    rng r = {7};
    s->eye_to_world = product(translation(eye), random_rotation(&r));
    s->world_to_clip = product(near_wall_projection(), inverse(s->eye_to_world));
    s->bounds = scratch(count, sizeof *s->bounds);
    s->models = scratch(count, sizeof *s->models);
    for (uint32_t i = 0; i < count; i++) {
        double offset[3];
        s->bounds[i] = box_in_eye_space(i);
        for (int axis = 0; axis < 3; axis++) {
            offset[axis] = random_between(&r, -5, 5);
            s->bounds[i].min[axis] -= offset[axis];
            s->bounds[i].max[axis] -= offset[axis];
        }
        s->models[i] = product(s->eye_to_world, translation(offset));
    }
    s->bound_array = *HIZ_DESC(hiz_array, .memory = s->bounds);
    s->model_array = *HIZ_DESC(hiz_array, .memory = s->models);
    s->objects = *HIZ_DESC(hiz_objects, .count = count, .bounds = &s->bound_array,
                           .transforms = &s->model_array, .flags = HIZ_OBJECTS_DOUBLE_TRANSFORMS,
                           .transform_layout = HIZ_TRANSFORM_4X4_ROW_MAJOR);
    return s;
}

static const hiz_conventions *by_rows(void)
{
    static hiz_conventions conventions;
    conventions = gl_conventions;
    conventions.matrix_layout = HIZ_MATRIX_ROW_MAJOR;
    return &conventions;
}

static hiz_pyramid *make_blank(const hiz_conventions *conventions)
{
    return make_pyramid((hiz_pyramid_desc){
        .conventions = conventions, .width = NEAR_WALL_SIZE, .height = NEAR_WALL_SIZE});
}

static hiz_status rebuild(hiz_pyramid *pyramid, const dmat4 *world_to_clip, const double *origin)
{
    return hiz_pyramid_rebuild(
        pyramid,
        HIZ_DESC(hiz_rebuild_desc, .source = near_wall_depth(&gl_conventions),
                 .world_to_clip_doubles = (const double *)world_to_clip, .origin = origin));
}

static hiz_pyramid *pyramid_of(const scene *s)
{
    hiz_pyramid *pyramid = make_blank(by_rows());
    assert_ok(rebuild(pyramid, &s->world_to_clip, NULL));
    return pyramid;
}

static matrix relative_to(const dmat4 *world_to_clip, const double origin[3])
{
    const dmat4 relative = product(*world_to_clip, translation(origin));
    return convert_matrix(narrowed(&relative), by_rows());
}

#define assert_fast(pyramid, letters, ...)                                                         \
    assert_reasons(pyramid, letters, .precision = HIZ_PRECISION_FAST, __VA_ARGS__)

static void doubles_are_tight_at_any_distance(void **state)
{
    (void)state;
    const double shares[] = {0, 1e-4, 2e-4, 1e-2, -1, 1};
    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        const double eye[] = {shares[i] * far_eye[0], shares[i] * far_eye[1],
                              shares[i] * far_eye[2]};
        const scene *s = make_scene(eye, COUNT);
        assert_reasons(pyramid_of(s), REASONS, .objects = &s->objects);
    }
}

static void write_doubles(const dmat4 *m, int rows, bool is_by_rows, char *to)
{
    for (int i = 0; i < 4 * rows; i++)
        memcpy(to + i * sizeof(double),
               is_by_rows ? &m->at[i / 4][i % 4] : &m->at[i % rows][i / rows], sizeof(double));
}

/* The gap leaves every other matrix off a double's alignment. */
static void every_layout_is_read_packed_or_with_a_stride(void **state)
{
    (void)state;
    scene *s = make_scene(far_eye, COUNT);
    hiz_pyramid *pyramid = pyramid_of(s);
    for (uint32_t layout = 1; layout <= HIZ_TRANSFORM_3X4_ROW_MAJOR; layout++) {
        const int rows = layout <= HIZ_TRANSFORM_4X4_ROW_MAJOR ? 4 : 3;
        for (uint32_t gap = 0; gap <= 12; gap += 12) {
            const uint32_t stride = rows * sizeof(double[4]) + gap;
            char *bytes = memset(scratch(COUNT, stride), 0xFF, COUNT * stride);
            for (uint32_t i = 0; i < COUNT; i++)
                write_doubles(&s->models[i], rows, layout % 2 == 0, bytes + gap + i * stride);
            s->model_array =
                *HIZ_DESC(hiz_array, .memory = bytes, .offset = gap, .stride = gap ? stride : 0);
            s->objects.transform_layout = layout;
            assert_fast(pyramid, REASONS, .objects = &s->objects);
        }
    }
}

static void each_view_has_its_own_matrix_in_columns(void **state)
{
    (void)state;
    const scene *s = make_scene(far_eye, COUNT);
    dmat4 mirrored = s->world_to_clip, columns[2];
    for (int column = 0; column < 4; column++)
        mirrored.at[0][column] *= -1;
    write_doubles(&s->world_to_clip, 4, false, (char *)&columns[0]);
    write_doubles(&mirrored, 4, false, (char *)&columns[1]);
    const image wall = *read_texture(GL_TEXTURE_2D, near_wall_depth(&gl_conventions)->name,
                                     NEAR_WALL_SIZE, NEAR_WALL_SIZE, 1, 1);
    const image both = make_image(NEAR_WALL_SIZE, 2 * NEAR_WALL_SIZE, 0);
    for (uint32_t view = 0; view < 2; view++)
        memcpy(view_of(both, view, 2).depths, wall.depths,
               sizeof(float) * NEAR_WALL_SIZE * NEAR_WALL_SIZE);
    hiz_pyramid *pyramid = make_pyramid(
        (hiz_pyramid_desc){.width = NEAR_WALL_SIZE, .height = NEAR_WALL_SIZE, .view_count = 2});
    assert_ok(hiz_pyramid_rebuild(
        pyramid, HIZ_DESC(hiz_rebuild_desc, .world_to_clip_doubles = (const double *)columns,
                          .source = HIZ_DESC(hiz_depth_source, .kind = HIZ_SOURCE_MEMORY,
                                             .memory = both.depths))));
    assert_fast(pyramid, REASONS, .objects = &s->objects, .view_mask = 1);
    assert_fast(pyramid, "VVVVVX", .objects = &s->objects, .view_mask = 2);
}

static void indices_pick_doubles_from_a_table(void **state)
{
    (void)state;
    scene *s = make_scene(far_eye, COUNT);
    const box bounds[] = {s->bounds[5], s->bounds[1], s->bounds[0], s->bounds[1]};
    s->bound_array.memory = bounds;
    s->objects.count = COUNT_OF(bounds);
    s->objects.transform_indices = ARRAY_OF(WORDS(5, 1, 0, COUNT));
    s->objects.transform_count = COUNT;
    assert_fast(pyramid_of(s), "XOVV", .objects = &s->objects);
}

static void doubles_that_no_float_holds_are_visible(void **state)
{
    (void)state;
    scene *s = make_scene(far_eye, COUNT);
    s->models[1].at[0][3] = NAN;
    s->models[3].at[1][1] = 1e300;
    s->models[5].at[3][3] = 2;
    assert_fast(pyramid_of(s), "VVVVOV", .objects = &s->objects);
}

/* Scaling a whole matrix moves no point, but its translation alone is then 13 cm or 6 m off. */
static void a_last_row_that_is_off_by_rounding_counts(void **state)
{
    (void)state;
    const double errors[] = {2e-8, -2e-8, 1e-6, -1e-6};
    for (size_t i = 0; i < COUNT_OF(errors); i++) {
        scene *s = make_scene(far_eye, COUNT);
        for (int k = 0; k < 16 * COUNT; k++)
            s->models[k / 16].at[k / 4 % 4][k % 4] *= 1 + errors[i];
        assert_fast(pyramid_of(s), REASONS, .objects = &s->objects);
    }
}

static void model_view_matrices_need_only_the_projection(void **state)
{
    (void)state;
    scene *s = make_scene(far_eye, COUNT);
    for (uint32_t i = 0; i < COUNT; i++)
        s->models[i] = product(inverse(s->eye_to_world), s->models[i]);
    s->world_to_clip = near_wall_projection();
    assert_fast(pyramid_of(s), REASONS, .objects = &s->objects);
    assert_fast(make_near_wall_pyramid(HIZ_KIND_HIZ, by_rows()), REASONS, .objects = &s->objects);
}

/* For where floats round the positions: what is visible stays so, and the clear cases are hidden.
 */
static void assert_loose_but_safe(hiz_pyramid *pyramid, const hiz_objects *objects)
{
    const uint32_t *flags =
        query_words(pyramid, (hiz_query_desc){.objects = objects, .precision = HIZ_PRECISION_FAST},
                    objects->count, HIZ_RESULT_FLAG);
    for (uint32_t i = 0; i < objects->count; i++)
        if (REASONS[i % COUNT] == 'V' || i % COUNT >= 4)
            assert_int_equal(flags[i], REASONS[i % COUNT] == 'V');
}

static void the_host_may_choose_the_origin(void **state)
{
    (void)state;
    const scene *s = make_scene(far_eye, 20 * COUNT);
    hiz_objects first = s->objects;
    first.count = COUNT;
    hiz_pyramid *pyramid = make_blank(by_rows());
    const double whole[] = {round(far_eye[0]), round(far_eye[1]), round(far_eye[2])};
    dmat4 relative = product(s->world_to_clip, translation(whole));
    assert_ok(rebuild(pyramid, &relative, whole));
    assert_fast(pyramid, REASONS, .objects = &first);

    relative = product(s->world_to_clip, translation(far_eye));
    assert_ok(rebuild(pyramid, &relative, far_eye));
    assert_loose_but_safe(pyramid, &s->objects);
}

/* hiz.h lets a host with a float matrix and an origin round its positions to floats in the world,
 * and that could bring the second box, which is 20 cm behind the wall, out in front of it. */
static void a_float_matrix_still_allows_for_rounding_in_the_world(void **state)
{
    (void)state;
    const scene *s = make_scene(far_eye, COUNT);
    const double whole[] = {round(far_eye[0]), round(far_eye[1]), round(far_eye[2])};
    hiz_pyramid *pyramid = make_blank(by_rows());
    assert_ok(hiz_pyramid_rebuild(
        pyramid,
        HIZ_DESC(hiz_rebuild_desc, .source = near_wall_depth(&gl_conventions),
                 .world_to_clip = relative_to(&s->world_to_clip, whole).m, .origin = whole)));
    assert_fast(pyramid, "VVVVOX", .objects = &s->objects);
}

/* The doubles are then rounded about an origin that the pyramid never got. */
static void a_dropped_rebuild_far_away_hides_nothing_here(void **state)
{
    (void)state;
    use_new_context(0);
    const scene *s = make_scene((double[]){0, 0, 0}, 20 * COUNT);
    hiz_pyramid *pyramid = pyramid_of(s);
    set_quirks((recorder_quirks){.drops_dispatches = true});
    assert_ok(rebuild(pyramid, &make_scene(far_eye, 0)->world_to_clip, NULL));
    recorder.quirks.drops_dispatches = false;
    assert_loose_but_safe(pyramid, &s->objects);
}

static void a_frustum_matrix_may_have_another_origin(void **state)
{
    (void)state;
    const scene *s = make_scene(far_eye, COUNT);
    hiz_pyramid *pyramid = pyramid_of(s);
    const double origin[] = {round(far_eye[0]) + 8, round(far_eye[1]), round(far_eye[2])};
    const dmat4 turned =
        product(near_wall_projection(),
                product(look_at((dvec4){{0}}, (dvec4){{-1, 0, -0.3}}), inverse(s->eye_to_world)));
    const uint32_t *reasons =
        query_words(pyramid,
                    (hiz_query_desc){.objects = &s->objects,
                                     .precision = HIZ_PRECISION_FAST,
                                     .frustum_matrix = relative_to(&turned, origin).m,
                                     .frustum_origin = origin},
                    COUNT, HIZ_RESULT_REASON);
    assert_int_equal(reasons[COUNT - 1], HIZ_REASON_VISIBLE);
    assert_int_not_equal(reasons[4], HIZ_REASON_VISIBLE);
    assert_fast(pyramid, REASONS, .objects = &s->objects, .frustum_origin = origin,
                .frustum_matrix = relative_to(&s->world_to_clip, origin).m);
}

static void cones_see_the_eye_where_it_is(void **state)
{
    (void)state;
    scene *s = make_scene(far_eye, 1);
    hiz_pyramid *pyramid = pyramid_of(s);
    s->models[0] = s->eye_to_world;
    add_opposed_clusters(&s->objects, box_at(10, 4));
    if (is_refused_for_blocks(pyramid, &s->objects))
        return;
    const hiz_query_desc desc = {.objects = &s->objects, .precision = HIZ_PRECISION_FAST};
    assert_int_equal(query_cluster_bits(pyramid, desc), 1);
    add_opposed_clusters(&s->objects, box_in_eye_space(1));
    assert_int_equal(query_cluster_bits(pyramid, desc), 0);
}

/* The second level's error spans a pixel at a distance of 32. As floats, the eye would be
 * further off than these distances are from that, and from the draw distance. */
static void levels_follow_the_distance_from_the_eye(void **state)
{
    (void)state;
    const double distances[] = {31.98, 32.02, 79.98, 80.02};
    scene *s = make_scene(far_eye, COUNT_OF(distances));
    hiz_pyramid *pyramid = pyramid_of(s);
    s->bounds[0] = (box){{0.4F, 0, 0}, {0.401F, 0.001F, 0.001F}};
    for (size_t i = 0; i < COUNT_OF(distances); i++)
        s->models[i] = product(s->eye_to_world, translation((double[]){0, 0, -distances[i]}));
    s->objects.mesh_indices = ARRAY_OF(WORDS(0, 0, 0, 0));
    s->objects.meshes =
        HIZ_DESC(hiz_meshes, .count = 1, .level_count = 2, .level_ranges = ARRAY_OF(WORDS(0, 2)),
                 .level_errors = ARRAY_OF(FLOATS(0, 0.5F)));
    s->objects.lod = HIZ_DESC(hiz_lod, .eye = {far_eye[0], far_eye[1], far_eye[2]},
                              .pixels_per_unit = 64, .threshold = 1, .draw_distance = 80);
    if (is_refused_for_blocks(pyramid, &s->objects))
        return;
    const guarded levels = make_guarded(COUNT_OF(distances));
    hiz_ticket ticket = {.struct_size = sizeof ticket};
    assert_ok(hiz_query_visible(pyramid,
                                HIZ_DESC(hiz_query_desc, .objects = &s->objects,
                                         .precision = HIZ_PRECISION_FAST,
                                         .outputs = HIZ_DESC(hiz_outputs, .levels = &levels.array)),
                                &ticket));
    assert_memory_equal(read_guarded(&levels), WORDS(0, 1, 1, HIZ_FREE_SLOT), 4 * sizeof(uint32_t));
    assert_memory_equal(ticket.results, WORDS(1, 1, 1, 0), 4 * sizeof(uint32_t));
}

/* The light is at the eye. A litmap takes floats, so the scene lies only 6 km out. */
static void casters_take_doubles(void **state)
{
    (void)state;
    const double eye[] = {far_eye[0] / 1000, far_eye[1] / 1000, far_eye[2] / 1000};
    scene *s = make_scene(eye, 3);
    const box casters[] = {box_at(-34, 1), box_at(30, 1), box_at(-34, 10)};
    for (size_t i = 0; i < COUNT_OF(casters); i++)
        s->models[i] = s->eye_to_world;
    s->bound_array.memory = casters;
    hiz_litmap *litmap = make_litmap(
        (hiz_litmap_desc){.camera = by_rows(), .light = by_rows(), .width = 32, .height = 32});
    const matrix view = relative_to(&s->world_to_clip, eye);
    assert_ok(hiz_litmap_rebuild(
        litmap, HIZ_DESC(hiz_litmap_rebuild_desc, .source = near_wall_depth(&gl_conventions),
                         .camera_matrix = view.m, .light_matrix = view.m, .origin = eye)));
    const caster_answers answers =
        query_casters(litmap, 1, (hiz_caster_desc){.objects = &s->objects});
    assert_memory_equal(answers.reasons, parse_reasons("VOO"), 3 * sizeof(uint32_t));
}

static void the_check_tells_a_wall_from_one_that_is_2_m_off(void **state)
{
    (void)state;
    scene *s = make_scene(far_eye, 1);
    hiz_pyramid *pyramid = pyramid_of(s);
    const hiz_check_desc *desc = HIZ_DESC(hiz_check_desc, .objects = &s->objects);
    s->bounds[0] = (box){{-3, -3, -NEAR_WALL_DISTANCE - 0.02F}, {0, 3, -NEAR_WALL_DISTANCE}};
    s->models[0] = s->eye_to_world;
    assert_ok(hiz_pyramid_check(pyramid, desc));
    s->models[0] = product(s->eye_to_world, translation((double[]){0, 0, -2}));
    assert_int_equal(hiz_pyramid_check(pyramid, desc), HIZ_ERROR_MISMATCH);
}

static void a_matrix_that_belies_the_conventions_is_refused(void **state)
{
    (void)state;
    const dmat4 *world_to_clip = &make_scene(far_eye, 0)->world_to_clip;
    hiz_conventions reversed = *by_rows();
    reversed.depth = HIZ_DEPTH_REVERSED;
    assert_refused(rebuild(make_blank(&reversed), world_to_clip, NULL), HIZ_ERROR_INVALID,
                   "depth direction");
    assert_refused(rebuild(make_blank(&gl_conventions),
                           &make_scene((double[]){640, -310, 220}, 0)->world_to_clip, NULL),
                   HIZ_ERROR_INVALID, "transposed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(doubles_are_tight_at_any_distance),
        TEST(every_layout_is_read_packed_or_with_a_stride),
        TEST(each_view_has_its_own_matrix_in_columns),
        TEST(indices_pick_doubles_from_a_table),
        TEST(doubles_that_no_float_holds_are_visible),
        TEST(a_last_row_that_is_off_by_rounding_counts),
        TEST(model_view_matrices_need_only_the_projection),
        TEST(the_host_may_choose_the_origin),
        TEST(a_float_matrix_still_allows_for_rounding_in_the_world),
        TEST(a_dropped_rebuild_far_away_hides_nothing_here),
        TEST(a_frustum_matrix_may_have_another_origin),
        TEST(cones_see_the_eye_where_it_is),
        TEST(levels_follow_the_distance_from_the_eye),
        TEST(casters_take_doubles),
        TEST(the_check_tells_a_wall_from_one_that_is_2_m_off),
        TEST(a_matrix_that_belies_the_conventions_is_refused),
    };
    return RUN_TESTS(tests);
}
