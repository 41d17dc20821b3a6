/* A matrix that is provably wrong must be refused, and a real engine's matrix never. */
#include "tests/support/cameras.h"
#include "tests/support/wall_scene.h"

enum { WIDTH = 64, HEIGHT = 36, CAMERAS = 4000 };
static const double ASPECT = (double)WIDTH / HEIGHT;

typedef struct {
    hiz_conventions conventions;
    hiz_pyramid *pyramid;
} host;

/* Makes a host for each combination of depth direction, clip range and matrix layout. */
static host *make_hosts(uint32_t flags)
{
    host *hosts = scratch(8, sizeof *hosts);
    for (uint32_t i = 0; i < 8; i++) {
        hosts[i].conventions =
            *HIZ_DESC(hiz_conventions, .depth = 1 + (i & 1), .clip = 1 + (i >> 1 & 1),
                      .matrix_layout = 1 + (i >> 2), .flags = flags);
        hosts[i].pyramid = make_pyramid((hiz_pyramid_desc){
            .conventions = &hosts[i].conventions, .width = WIDTH, .height = HEIGHT});
    }
    return hosts;
}

/* Gives a pyramid the matrix of a host with the conventions `made_for`. */
static hiz_status offer(hiz_pyramid *pyramid, dmat4 camera, const hiz_conventions *made_for)
{
    static const float depths[WIDTH * HEIGHT];
    const matrix given = convert_matrix(narrowed(&camera), made_for);
    return hiz_pyramid_warm_up(
        pyramid,
        HIZ_DESC(hiz_rebuild_desc, .world_to_clip = given.m,
                 .source = HIZ_DESC(hiz_depth_source, .kind = HIZ_SOURCE_MEMORY, .memory = depths)),
        NULL);
}

/* The point often lies on an axis or in a coordinate plane, as cameras in real scenes do. */
static dvec4 random_point(rng *r, double reach)
{
    dvec4 point = {{0, 0, 0, 1}};
    for (int axis = 0; axis < 3; axis++)
        point.at[axis] = random_chance(r, 0.5) ? 0 : round(random_between(r, -reach, reach));
    return point;
}

static dmat4 random_view(rng *r, double reach)
{
    const dvec4 eye = random_point(r, reach);
    dvec4 target = random_point(r, 20);
    for (int axis = 0, is_relative = random_chance(r, 0.5); axis < 3; axis++)
        target.at[axis] += is_relative * eye.at[axis];
    if (eye.at[0] == target.at[0] && eye.at[2] == target.at[2])
        target.at[2] -= 1;
    return look_at(eye, target);
}

static dmat4 random_perspective(rng *r, double aspect, double near)
{
    return perspective(random_scale(r, 0.5, 5), aspect, near, near * random_scale(r, 20, 1e7));
}

static dmat4 random_camera(rng *r)
{
    const double aspect = random_chance(r, 0.7) ? ASPECT : random_scale(r, 0.5, 3);
    dmat4 view =
        random_chance(r, 0.2) ? widened(&identity_matrix) : random_view(r, random_scale(r, 1, 1e7));
    if (random_chance(r, 0.2)) {
        /* Inverting a matrix in floats leaves such noise in its last row. */
        for (int column = 0; column < 3 && random_chance(r, 0.5); column++)
            view.at[3][column] = random_between(r, -1e-8, 1e-8);
        return product(orthographic(random_scale(r, 1, 1000), aspect, 0, random_scale(r, 1, 1e4)),
                       view);
    }
    const double near = random_scale(r, 0.01, 2);
    dmat4 projection = random_perspective(r, aspect, near);
    if (random_chance(r, 0.6)) {
        const dvec4 normal = random_point(r, 3);
        const dvec4 plane = {{normal.at[0], normal.at[1] + 0.5, -fabs(normal.at[2]),
                              -near * random_scale(r, 0.1, 1.5)}};
        projection = with_near_plane(projection, plane);
    }
    const double shift = random_chance(r, 0.5) ? 0 : random_scale(r, 1e-5, 1);
    return product(translation((double[]){shift, -shift / 3, 0}), product(projection, view));
}

static void no_real_camera_is_refused(void **state)
{
    (void)state;
    const host *hosts = make_hosts(0);
    rng r = {1};
    for (int i = 0; i < 10 * CAMERAS; i++)
        assert_ok(offer(hosts[i % 8].pyramid, random_camera(&r), &hosts[i % 8].conventions));
}

static void a_transposed_camera_is_refused(void **state)
{
    (void)state;
    const host *hosts = make_hosts(HIZ_VIEW_KEEPS_FARTHEST);
    rng r = {2};
    for (int i = 0; i < CAMERAS; i++) {
        dvec4 eye, target;
        for (int axis = 0; axis < 3; axis++) {
            eye.at[axis] = random_between(&r, -99, 99);
            target.at[axis] = random_between(&r, -99, 99);
        }
        const dmat4 view = look_at(eye, target);
        const dmat4 projection = i % 5 ? random_perspective(&r, i % 3 ? ASPECT : 1, 0.1)
                                       : orthographic(10, ASPECT, 0.5, 200);
        assert_refused(
            offer(hosts[i % 8].pyramid, product(projection, view), &hosts[i % 8 ^ 4].conventions),
            HIZ_ERROR_INVALID, "transposed");
    }
    /* Cameras that look at the origin, or straight along an axis. */
    const dvec4 eyes[] = {{{0, 2, 5}}, {{4, 0, 5}}, {{3, 2, 5}}};
    for (int i = 0; i < 48; i++) {
        const dvec4 eye = eyes[i / 16], ahead = {{eye.at[0], eye.at[1], 0}};
        const dmat4 view = look_at(eye, i & 8 ? ahead : (dvec4){0});
        assert_refused(offer(hosts[i % 8].pyramid,
                             product(perspective(1.7, ASPECT, 0.1, 100), view),
                             &hosts[i % 8 ^ 4].conventions),
                       HIZ_ERROR_INVALID, "matrix_layout");
    }
}

static void depth_that_runs_the_wrong_way_is_refused_unless_it_is_meant(void **state)
{
    (void)state;
    const host *hosts = make_hosts(0), *meaning_it = make_hosts(HIZ_VIEW_KEEPS_FARTHEST);
    rng r = {3};
    for (int i = 0; i < CAMERAS; i++) {
        const dmat4 camera = product(random_perspective(&r, ASPECT, 0.1), random_view(&r, 500));
        const hiz_conventions *other_way = &hosts[i % 8 ^ 1].conventions;
        assert_refused(offer(hosts[i % 8].pyramid, camera, other_way), HIZ_ERROR_INVALID,
                       i & 1 ? "HIZ_DEPTH_STANDARD" : "HIZ_DEPTH_REVERSED");
        assert_ok(offer(meaning_it[i % 8].pyramid, camera, other_way));
    }
}

static void a_depth_range_can_reverse_the_direction(void **state)
{
    (void)state;
    for (uint32_t depth = HIZ_DEPTH_STANDARD; depth <= HIZ_DEPTH_REVERSED; depth++) {
        hiz_conventions conventions = *conventions_for(depth);
        conventions.depth_range[0] = 1;
        hiz_pyramid *pyramid = make_pyramid(
            (hiz_pyramid_desc){.conventions = &conventions, .width = WIDTH, .height = HEIGHT});
        assert_int_equal(offer(pyramid, perspective(1, ASPECT, 0.1, 100), &gl_conventions),
                         depth == HIZ_DEPTH_REVERSED ? HIZ_OK : HIZ_ERROR_INVALID);
    }
}

static void every_matrix_argument_is_checked(void **state)
{
    (void)state;
    const dmat4 camera =
        product(perspective(1, 1, 0.1, 100), look_at((dvec4){{3, 2, 5}}, (dvec4){{1, 0, 0}}));
    const matrix right = narrowed(&camera);
    const matrix transposed =
        convert_matrix(right, &(hiz_conventions){.matrix_layout = HIZ_MATRIX_ROW_MAJOR});
    const matrix reversed = convert_matrix(right, conventions_for(HIZ_DEPTH_REVERSED));
    hiz_query_desc query = *HIZ_DESC(
        hiz_query_desc, .objects = &make_box_set("V")->objects, .frustum_matrix = transposed.m,
        .outputs = HIZ_DESC(hiz_outputs, .readback = make_readback(1)));
    assert_refused(hiz_query_aabbs(make_wall_pyramid(), &query), HIZ_ERROR_INVALID,
                   "frustum_matrix is transposed");
    query.frustum_matrix = reversed.m; /* depth direction does not matter to a frustum */
    assert_ok(hiz_query_aabbs(make_wall_pyramid(), &query));

    hiz_litmap *litmap = NULL;
    assert_ok(hiz_litmap_create(fixture.context,
                                HIZ_DESC(hiz_litmap_desc, .camera = &gl_conventions,
                                         .light = &gl_conventions, .width = 8, .height = 8),
                                &litmap));
    const hiz_depth_source *source =
        HIZ_DESC(hiz_depth_source, .name = make_depth_texture(GL_R32F, 8, 8, NULL));
    for (int i = 0; i < 4; i++) {
        const float *wrong = i & 1 ? transposed.m : reversed.m;
        assert_refused(
            hiz_litmap_rebuild(litmap, HIZ_DESC(hiz_litmap_rebuild_desc, .source = source,
                                                .camera_matrix = i & 2 ? wrong : right.m,
                                                .light_matrix = i & 2 ? right.m : wrong)),
            HIZ_ERROR_INVALID, i & 2 ? "camera_matrix" : "light_matrix");
    }
    hiz_litmap_destroy(litmap);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(no_real_camera_is_refused),
        TEST(a_transposed_camera_is_refused),
        TEST(depth_that_runs_the_wrong_way_is_refused_unless_it_is_meant),
        TEST(a_depth_range_can_reverse_the_direction),
        TEST(every_matrix_argument_is_checked),
    };
    return RUN_TESTS(tests);
}
