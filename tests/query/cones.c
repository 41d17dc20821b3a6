/* A normal cone hides a cluster only if none of its triangles faces the eye. */
#include "tests/support/town/checks.h"

enum { TRIANGLES = 6, TOWNS = 3 };

typedef struct {
    dvec4 corners[3];
} triangle;

typedef struct {
    town *town;
    triangle (*triangles)[TRIANGLES]; /* of each cluster */
} coned_town;

static dvec4 sum(dvec4 a, double factor, dvec4 b)
{
    for (int i = 0; i < 4; i++)
        a.at[i] += factor * b.at[i];
    return a;
}

static dvec4 random_direction(rng *r)
{
    return unit(
        (dvec4){{random_between(r, -1, 1), random_between(r, -1, 1), random_between(r, -1, 1)}});
}

static dvec4 normal_of(const triangle *t)
{
    return cross(sum(t->corners[1], -1, t->corners[0]), sum(t->corners[2], -1, t->corners[0]));
}

static dvec4 centre_of(box b)
{
    return (dvec4){
        {(b.min[0] + b.max[0]) / 2, (b.min[1] + b.max[1]) / 2, (b.min[2] + b.max[2]) / 2, 1}};
}

/* The triangles lie within 1/8 of the centre, so every cluster's box holds them. */
static void invent_triangles(rng *r, dvec4 centre, triangle *triangles)
{
    const dvec4 axis = random_direction(r);
    const double spread = random_chance(r, 0.2) ? 0 : random_scale(r, 0.05, 3);
    for (int i = 0; i < TRIANGLES; i++) {
        const dvec4 normal = unit(sum(axis, spread, random_direction(r)));
        const dvec4 along = unit(cross(normal, random_direction(r)));
        const dvec4 start = sum(centre, 0.1, random_direction(r));
        triangles[i] =
            (triangle){{start, sum(start, 0.02, along), sum(start, 0.02, cross(normal, along))}};
    }
}

/* The apex lies on the axis, behind every triangle. The cutoff is the sine of the normals' widest
 * angle from the axis. Normals that spread too far get a cutoff of 1 and no axis. */
static cone cone_of(dvec4 centre, const triangle *triangles)
{
    dvec4 axis = {0};
    for (int i = 0; i < TRIANGLES; i++)
        axis = sum(axis, 1, unit(normal_of(&triangles[i])));
    axis = unit(axis);
    double cosine = 1, behind = 0;
    for (int i = 0; i < TRIANGLES; i++) {
        const dvec4 normal = unit(normal_of(&triangles[i]));
        cosine = fmin(cosine, dot(normal, axis));
        behind =
            fmax(behind, dot(sum(centre, -1, triangles[i].corners[0]), normal) / dot(axis, normal));
    }
    if (cosine <= 0.1)
        return (cone){.cutoff = 1};
    const dvec4 apex = sum(centre, -behind, axis);
    return (cone){{apex.at[0], apex.at[1], apex.at[2]},
                  {axis.at[0], axis.at[1], axis.at[2]},
                  sqrt(1 - cosine * cosine)};
}

/* The placements already scale unevenly. This adds mirroring, shear and flattening. */
static matrix distorted(rng *r, const matrix *placement)
{
    dmat4 distortion = widened(&identity_matrix);
    if (random_chance(r, 0.4))
        for (int i = 0; i < 9; i++)
            distortion.at[i / 3][i % 3] += random_between(r, -0.6, 0.6);
    if (random_chance(r, 0.3))
        distortion.at[1][1] *= -1;
    if (random_chance(r, 0.15)) {
        const double flattening = random_chance(r, 0.3) ? 0 : random_scale(r, 1e-7, 0.1);
        for (int row = 0; row < 3; row++)
            distortion.at[row][2] *= flattening;
        distortion = product(distortion, random_rotation(r));
    }
    const dmat4 result = product(widened(placement), distortion);
    return narrowed(&result);
}

static coned_town make_coned_town(uint64_t seed, const double offset[3])
{
    town *t = TOWN(.seed = seed, .has_clusters = true, .most_clusters = 40, .in_structs = true,
                   .in_memory = seed % 2);
    const coned_town result = {t, scratch(t->clusters.count, sizeof *result.triangles)};
    cone *cones = scratch(t->clusters.count, sizeof *cones);
    rng r = {seed};
    for (uint32_t i = 0; i < t->clusters.count; i++) {
        invent_triangles(&r, centre_of(t->cluster_boxes[i]), result.triangles[i]);
        cones[i] = cone_of(centre_of(t->cluster_boxes[i]), result.triangles[i]);
    }
    for (uint32_t i = 0; i < t->objects.count; i++) {
        t->transforms[i] = distorted(&r, &t->transforms[i]);
        for (int axis = 0; offset && axis < 3; axis++)
            t->transforms[i].m[12 + axis] += (float)offset[axis];
    }
    t->cones = cones;
    upload_town(t);
    return result;
}

static double determinant(const dmat4 *m)
{
    dvec4 rows[3];
    memcpy(rows, m->at, sizeof rows);
    return dot(rows[0], cross(rows[1], rows[2]));
}

/* An eye with a w of 0 is a direction towards the viewer. */
static dvec4 towards(dvec4 eye, dvec4 point)
{
    return sum(eye, -eye.at[3], point);
}

static bool faces(const coned_town *scene, pair placed, dvec4 eye)
{
    const dmat4 to_world = widened(&scene->town->transforms[placed.instance]);
    for (int i = 0; i < TRIANGLES; i++) {
        triangle world;
        for (int corner = 0; corner < 3; corner++)
            world.corners[corner] =
                apply(&to_world, scene->triangles[placed.part][i].corners[corner]);
        if (dot(normal_of(&world), towards(eye, world.corners[0])) > 0)
            return true;
    }
    return false;
}

/* This is meshoptimizer's test in the mesh's coordinates, with room for rounding. */
static bool is_clearly_behind(const coned_town *scene, pair placed, dvec4 eye)
{
    const dmat4 to_world = widened(&scene->town->transforms[placed.instance]);
    const dmat4 to_mesh = inverse(to_world);
    const cone *c = &scene->town->cones[placed.part];
    const dvec4 apex = {{c->apex[0], c->apex[1], c->apex[2], 1}};
    const dvec4 axis = {{c->axis[0], c->axis[1], c->axis[2]}};
    return determinant(&to_world) > 0.1 &&
           -dot(unit(towards(apply(&to_mesh, eye), apex)), axis) > c->cutoff + 0.05;
}

static pair_set draw(const town_query *query, const town *t)
{
    const batch_set *out = BATCH_SET(t, .has_no_batches = true);
    assert_ok(run_query(query, &t->objects, &out->outputs));
    return read_drawn(out);
}

static pair_set draw_without_cones(const town_query *query, town *t)
{
    const hiz_array *cones = t->clusters.cones;
    t->clusters.cones = NULL;
    const pair_set drawn = draw(query, t);
    t->clusters.cones = cones;
    return drawn;
}

/* The query asks about one view. Returns what it draws. */
static pair_set assert_cones_hide_back_faces(const town_query *query, const coned_town *scene,
                                             dvec4 eye)
{
    const pair_set all = draw_without_cones(query, scene->town), kept = draw(query, scene->town);
    assert_pairs_within(kept, all);
    for (uint32_t i = 0; i < all.count; i++) {
        const pair placed = all.pairs[i];
        const dmat4 to_world = widened(&scene->town->transforms[placed.instance]);
        const bool is_kept = has_pair(kept, placed);
        if (!is_kept && (determinant(&to_world) < 0 || faces(scene, placed, eye)))
            fail_msg("seed %u: (%u, %u) is hidden, but is mirrored or faces the eye",
                     (unsigned)scene->town->options.seed, placed.instance, placed.part);
        if (is_kept && is_clearly_behind(scene, placed, eye))
            fail_msg("seed %u: (%u, %u) faces away, but is kept",
                     (unsigned)scene->town->options.seed, placed.instance, placed.part);
    }
    assert_true(all.count - kept.count > all.count / 20);
    return kept;
}

typedef struct {
    dmat4 world_to_clip;
    dvec4 eye;
} camera;

static camera random_camera(rng *r, bool is_orthographic)
{
    const dvec4 target = {{0, 0, -25, 1}}, direction = random_direction(r);
    const dvec4 eye = sum(target, is_orthographic ? 60 : random_between(r, 5, 40), direction);
    dmat4 projection = is_orthographic ? orthographic(30, 1, 1, 120) : perspective(0.8, 1, 1, 120);
    /* The projection is off-centre, and may mirror the picture. Neither changes what faces away. */
    projection.at[0][2] = is_orthographic ? 0 : random_between(r, -0.3, 0.3);
    projection.at[1][1] *= random_chance(r, 0.5) ? -1 : 1;
    return (camera){product(projection, look_at(eye, target)), is_orthographic ? direction : eye};
}

/* Nothing is drawn in the pyramid, so only the frustum and the cones cull. */
static town_query query_of_empty_views(const hiz_conventions *conventions, const matrix *views,
                                       uint32_t view_count, const double *origin)
{
    hiz_pyramid *pyramid = make_pyramid((hiz_pyramid_desc){
        .conventions = conventions, .width = 16, .height = 16, .view_count = view_count});
    const image far = make_image(16, 16 * view_count, conventions->depth == HIZ_DEPTH_STANDARD);
    assert_ok(hiz_pyramid_rebuild(
        pyramid, HIZ_DESC(hiz_rebuild_desc, .world_to_clip = views->m, .origin = origin,
                          .source = HIZ_DESC(hiz_depth_source, .kind = HIZ_SOURCE_MEMORY,
                                             .memory = far.depths))));
    return (town_query){pyramid, .desc.precision = HIZ_PRECISION_COARSE};
}

static town_query query_from(const camera *view, const hiz_conventions *conventions,
                             const double *origin)
{
    const matrix converted = convert_matrix(narrowed(&view->world_to_clip), conventions);
    return query_of_empty_views(conventions, &converted, 1, origin);
}

static bool are_clusters_refused(void)
{
    const town_query query = coarse_query();
    return is_refused(&query, BATCH_SET(make_coned_town(0, NULL).town, .has_pairs = true));
}

static void cones_hide_back_faces_under_every_convention(void **state)
{
    (void)state;
    if (are_clusters_refused())
        return;
    rng r = {1};
    for (uint32_t i = 0; i < 8 * TOWNS; i++) {
        const size_t mark = release_mark();
        const hiz_conventions *conventions =
            HIZ_DESC(hiz_conventions, .depth = i & 1 ? HIZ_DEPTH_REVERSED : HIZ_DEPTH_STANDARD,
                     .clip = i & 2 ? HIZ_CLIP_ZERO_TO_ONE : HIZ_CLIP_NEG_ONE_TO_ONE,
                     .matrix_layout = HIZ_MATRIX_COLUMN_MAJOR + random_below(&r, 2),
                     .flags = random_chance(&r, 0.5) ? HIZ_VIEW_FLIP_Y : 0);
        const camera view = random_camera(&r, i & 4);
        const town_query query = query_from(&view, conventions, NULL);
        const coned_town scene = make_coned_town(i, NULL);
        assert_cones_hide_back_faces(&query, &scene, view.eye);
        release_since(mark);
    }
}

static void a_depth_range_that_runs_backwards_does_not_turn_the_eye_round(void **state)
{
    (void)state;
    if (are_clusters_refused())
        return;
    rng r = {2};
    hiz_conventions conventions = *conventions_for(HIZ_DEPTH_REVERSED);
    conventions.depth_range[0] = 1;
    for (uint32_t i = 0; i < 2; i++) {
        const camera view = random_camera(&r, i);
        const matrix standard = narrowed(&view.world_to_clip);
        const town_query query = query_of_empty_views(&conventions, &standard, 1, NULL);
        const coned_town scene = make_coned_town(i, NULL);
        assert_cones_hide_back_faces(&query, &scene, view.eye);
    }
}

static void cones_hide_back_faces_under_encoded_depth(void **state)
{
    (void)state;
    if (are_clusters_refused())
        return;
    rng r = {3};
    for (uint32_t i = 0; i < 4; i++) {
        hiz_conventions conventions = *conventions_for(HIZ_DEPTH_STANDARD + i % 2);
        conventions.encoding = i < 2 ? HIZ_ENCODING_LOG : HIZ_ENCODING_LINEAR;
        conventions.encoding_range[i != 3] = 120;
        const camera view = random_camera(&r, false);
        const town_query query = query_from(&view, &conventions, NULL);
        const coned_town scene = make_coned_town(i, NULL);
        assert_cones_hide_back_faces(&query, &scene, view.eye);
    }
}

static void the_eye_is_relative_to_the_origin(void **state)
{
    (void)state;
    if (are_clusters_refused())
        return;
    rng r = {4};
    const double origin[] = {20000.25, -3000, 9000.7};
    for (uint32_t i = 0; i < TOWNS; i++) {
        const camera view = random_camera(&r, i == 1);
        const town_query query = query_from(&view, &gl_conventions, origin);
        const coned_town scene = make_coned_town(i, origin);
        const dmat4 to_world = translation(origin);
        assert_cones_hide_back_faces(&query, &scene, apply(&to_world, view.eye));
    }
}

static void with_a_frustum_matrix_the_eye_is_that_cameras(void **state)
{
    (void)state;
    if (are_clusters_refused())
        return;
    rng r = {5};
    const double origin[] = {30, -20, 10};
    for (uint32_t i = 0; i < TOWNS; i++) {
        const camera old = random_camera(&r, false), new = random_camera(&r, i == 1);
        town_query query = query_from(&old, &gl_conventions, NULL);
        const dmat4 relative = product(new.world_to_clip, translation(origin));
        const matrix frustum = narrowed(i ? &relative : &new.world_to_clip);
        query.desc.frustum_matrix = frustum.m;
        query.desc.frustum_origin = i ? origin : NULL;
        const coned_town scene = make_coned_town(i, NULL);
        assert_cones_hide_back_faces(&query, &scene, new.eye);
    }
}

static void each_view_has_its_own_eye(void **state)
{
    (void)state;
    if (are_clusters_refused())
        return;
    rng r = {6};
    const camera views[] = {random_camera(&r, false), random_camera(&r, true)};
    const matrix matrices[] = {narrowed(&views[0].world_to_clip),
                               narrowed(&views[1].world_to_clip)};
    town_query query = query_of_empty_views(&gl_conventions, matrices, 2, NULL);
    const coned_town scene = make_coned_town(0, NULL);
    const pair_set both = draw(&query, scene.town);
    for (uint32_t view = 0; view < 2; view++) {
        query.desc.view_mask = 1U << view;
        assert_pairs_within(assert_cones_hide_back_faces(&query, &scene, views[view].eye), both);
    }
    query.desc.view_mask = 0;
    assert_true(both.count < draw_without_cones(&query, scene.town).count);
}

static void a_casters_eye_is_the_light(void **state)
{
    (void)state;
    if (are_clusters_refused())
        return;
    rng r = {7};
    for (uint32_t i = 0; i < 4; i++) {
        const hiz_conventions *conventions = conventions_for(HIZ_DEPTH_STANDARD + i / 2);
        const camera light = random_camera(&r, i % 2);
        const matrix converted = convert_matrix(narrowed(&light.world_to_clip), conventions);
        const town_query query = {
            .litmap = make_town_litmap((hiz_litmap_desc){.light = conventions}, &converted)};
        const coned_town scene = make_coned_town(i, NULL);
        assert_cones_hide_back_faces(&query, &scene, light.eye);
    }
}

static void assert_cones_hide_nothing(const town_query *query, town *t)
{
    const pair_set all = draw_without_cones(query, t);
    assert_true(all.count > 100);
    assert_same_pairs(draw(query, t), all);
}

static void margins_farthest_depth_and_doubt_are_exempt(void **state)
{
    (void)state;
    if (are_clusters_refused())
        return;
    rng r = {8};
    const coned_town scene = make_coned_town(0, NULL);
    town *t = scene.town;
    const camera view = random_camera(&r, false);
    town_query query = query_from(&view, &gl_conventions, NULL);
    assert_cones_hide_back_faces(&query, &scene, view.eye);
    query.desc.margin = 0.01F;
    assert_cones_hide_nothing(&query, t);
    query.desc.margin = 0;
    assert_ok(hiz_pyramid_invalidate(query.pyramid));
    assert_cones_hide_nothing(&query, t);

    hiz_conventions farthest = *conventions_for(HIZ_DEPTH_REVERSED);
    farthest.flags = HIZ_VIEW_KEEPS_FARTHEST;
    const matrix standard = narrowed(&view.world_to_clip);
    query = query_of_empty_views(&farthest, &standard, 1, NULL);
    assert_cones_hide_nothing(&query, t);

    float(*cones)[7] = scratch(t->clusters.count, sizeof(cone));
    memcpy(cones, t->cones, t->clusters.count * sizeof(cone));
    for (uint32_t i = 0; i < t->clusters.count; i++)
        cones[i][i % 7] = NAN;
    t->cones = (const void *)cones;
    upload_town(t);
    query = query_from(&view, &gl_conventions, NULL);
    assert_cones_hide_nothing(&query, t);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(cones_hide_back_faces_under_every_convention),
        TEST(a_depth_range_that_runs_backwards_does_not_turn_the_eye_round),
        TEST(cones_hide_back_faces_under_encoded_depth),
        TEST(the_eye_is_relative_to_the_origin),
        TEST(with_a_frustum_matrix_the_eye_is_that_cameras),
        TEST(each_view_has_its_own_eye),
        TEST(a_casters_eye_is_the_light),
        TEST(margins_farthest_depth_and_doubt_are_exempt),
    };
    return RUN_TESTS(tests);
}
