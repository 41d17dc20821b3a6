/* Tests the promise for shadow casters in random worlds. A ray is traced in double precision from
 * every receiver to the light. Each box that it hits must be kept, with the receiver in its
 * interval.
 *   HIZ_TEST_WORLDS, HIZ_TEST_SEED   how many worlds, and the first one's seed */
#include "tests/support/litmaps.h"
#include "tests/support/world/world.h"

enum { CASTERS = 96 };

typedef struct {
    dvec4 start, step; /* towards the light, relative to the origin */
    double steps;      /* the distance to the light, in steps */
    double depth;      /* the receiver's window depth for the light, unclamped */
} ray;

typedef struct {
    camera eye, light;
    image depth;
    GLenum format;
    float padding, margin;
    dvec4 *receivers;
    uint32_t receiver_count;
} world;

static double farness(const camera *view, double depth)
{
    return view->conventions.depth == HIZ_DEPTH_STANDARD ? depth : -depth;
}

static double unclamped_depth(const camera *view, double device_z, double w)
{
    if (is_encoded(view))
        return encoded_depth(view, w);
    const float *range = view->conventions.depth_range;
    const double low = lowest_clip_z(view);
    return range[0] + (device_z - low) / (1 - low) * ((double)range[1] - range[0]);
}

/* Returns the device z of the point on that line of sight that has the given clip w. */
static double device_z_at_w(const dmat4 *to_world, dvec4 device, double w)
{
    device.at[2] = 0;
    return (1 / w - apply(to_world, device).at[3]) / to_world->at[3][2];
}

/* Far from the origin, rounding can lose the near plane. A litmap refuses such a camera. */
static bool has_same_z_and_w(const camera *view)
{
    const float *m = view->world_to_clip.m;
    bool is_same = true;
    for (int column = 0; column < 4; column++)
        is_same &= fabsf(m[4 * column + 2]) == fabsf(m[4 * column + 3]);
    return is_same;
}

/* A receiver is the point that a pixel's depth stands for, before the format rounded it. */
static void find_receivers(world *w)
{
    const camera *eye = &w->eye;
    const float *range = eye->conventions.depth_range;
    const double far_end = fmax(farness(eye, range[0]), farness(eye, range[1]));
    const dmat4 to_world = inverse(widened(&eye->world_to_clip));
    w->receivers = scratch((size_t)eye->width * eye->height, sizeof(dvec4));
    for (uint32_t y = 0; y < eye->height; y++) {
        for (uint32_t x = 0; x < eye->width; x++) {
            const float depth = w->depth.depths[y * eye->width + x];
            dvec4 device = device_point(eye, x + 0.5, y + 0.5, device_z_at_depth(eye, depth));
            if (is_encoded(eye))
                device.at[2] = device_z_at_w(&to_world, device, decoded_w(eye, depth));
            if (farness(eye, stored_depth(w->format, depth)) < far_end &&
                apply(&to_world, device).at[3] > 0)
                w->receivers[w->receiver_count++] = project(&to_world, device);
        }
    }
}

/* Aims the light at one receiver from a random side. Other receivers may then lie behind the light,
 * or beyond its clip planes. */
static void place_light(rng *r, world *w, uint32_t traits)
{
    const dvec4 focus = w->receivers[random_below(r, w->receiver_count)];
    camera *light = &w->light;
    *light = random_camera(r, traits);
    dmat4 turn = random_rotation(r);
    const double scale = light->wall / w->eye.wall * random_scale(r, 0.05, 20);
    for (int i = 0; i < 9; i++)
        turn.at[i / 3][i % 3] *= scale;
    const dmat4 to_focus = translation((double[]){-focus.at[0], -focus.at[1], -focus.at[2]});
    const dmat4 ahead = translation((double[]){0, 0, -light->wall});
    const dmat4 m = product(product(light->projection, ahead), product(turn, to_focus));
    light->world_to_clip = narrowed(&m);
}

/* Far from the origin, rounding can leave the light's matrix singular, and no ray can be traced. */
static bool leads_back(const world *w, const dmat4 *to_world, dvec4 device, dvec4 receiver)
{
    const dvec4 found = project(to_world, device);
    double distance = 0;
    for (int axis = 0; axis < 3; axis++)
        distance += fabs(found.at[axis] - receiver.at[axis]);
    return distance < 1e-4 * w->eye.wall;
}

/* The host's shadow lookup may be up to the padding away from the receiver. Returns false if the
 * lookup is outside the light's view. */
static bool trace(rng *r, const world *w, const dmat4 *to_world, dvec4 receiver, ray *traced)
{
    const camera *light = &w->light;
    const dmat4 to_clip = widened(&light->world_to_clip);
    dvec4 device = project(&to_clip, receiver);
    if (!leads_back(w, to_world, device, receiver))
        return false;
    device.at[0] += random_between(r, -2, 2) * w->padding / light->width;
    device.at[1] += random_between(r, -2, 2) * w->padding / light->height;
    if (apply(&to_clip, receiver).at[3] <= 0 || fmax(fabs(device.at[0]), fabs(device.at[1])) > 1)
        return false;

    traced->start = project(to_world, device);
    const double clip_w = apply(&to_clip, traced->start).at[3];
    traced->depth = unclamped_depth(light, device.at[2], clip_w);
    const bool z_rises =
        is_encoded(light)
            ? light->projection.at[2][3] < 0
            : farness(light, unclamped_depth(light, device.at[2] + 1, clip_w) - traced->depth) > 0;
    device.at[2] += z_rises ? -1 : 1;
    const dvec4 nearer = project(to_world, device);
    for (int axis = 0; axis < 3; axis++)
        traced->step.at[axis] = nearer.at[axis] - traced->start.at[axis];
    traced->step.at[3] = 0;
    const double w_lost = -apply(&to_clip, traced->step).at[3];
    traced->steps = w_lost > 0 ? clip_w / w_lost : INFINITY;
    return true;
}

static bool meets(const ray *traced, const box *caster, const double origin[3])
{
    double first = 0, last = traced->steps;
    for (int axis = 0; axis < 3; axis++) {
        const double from = traced->start.at[axis], step = traced->step.at[axis];
        const double a = (caster->min[axis] - origin[axis] - from) / step;
        const double b = (caster->max[axis] - origin[axis] - from) / step;
        first = fmax(first, fmin(a, b));
        last = fmin(last, fmax(a, b));
    }
    return first <= last;
}

/* The caster lies near a receiver, and sometimes just touches it. It may be flat, tiny or larger
 * than the scene. */
static box random_caster(rng *r, const world *w)
{
    const dvec4 near = w->receivers[random_below(r, w->receiver_count)];
    const double away = random_chance(r, 0.25) ? 0 : w->eye.wall * random_scale(r, 1e-3, 4);
    const double size = w->eye.wall * random_scale(r, 1e-3, random_chance(r, 0.1) ? 30 : 1);
    box caster;
    for (int axis = 0; axis < 3; axis++) {
        const double corner = w->eye.origin[axis] + near.at[axis] + random_between(r, -away, away);
        const double other = corner + (random_chance(r, 0.1) ? 0 : random_between(r, -size, size));
        caster.min[axis] = (float)fmin(corner, other);
        caster.max[axis] = (float)fmax(corner, other);
    }
    return caster;
}

static matrix as_given(const camera *view)
{
    hiz_conventions layout_only = gl_conventions;
    layout_only.matrix_layout = view->conventions.matrix_layout;
    return convert_matrix(view->world_to_clip, &layout_only);
}

static caster_answers ask_library(const world *w, const box *casters)
{
    hiz_litmap *litmap = make_litmap((hiz_litmap_desc){.camera = &w->eye.conventions,
                                                       .light = &w->light.conventions,
                                                       .width = w->light.width,
                                                       .height = w->light.height});
    const matrix eye = as_given(&w->eye), light = as_given(&w->light);
    const GLuint depth =
        make_depth_texture(w->format, w->eye.width, w->eye.height, w->depth.depths);
    assert_ok(
        hiz_litmap_rebuild(litmap, HIZ_DESC(hiz_litmap_rebuild_desc, .padding = w->padding,
                                            .source = HIZ_DESC(hiz_depth_source, .name = depth),
                                            .camera_matrix = eye.m, .light_matrix = light.m,
                                            .origin = w->eye.origin)));
    return query_casters(
        litmap, 1,
        (hiz_caster_desc){.objects = BOXES_IN_MEMORY(casters, CASTERS), .margin = w->margin});
}

typedef struct {
    uint32_t shadowing, idle, culled;
} counters;

static void check_casters(rng *r, const world *w, uint64_t seed, counters *seen)
{
    box casters[CASTERS], bounds[CASTERS];
    bool shadows[CASTERS] = {0};
    for (int i = 0; i < CASTERS; i++) {
        bounds[i] = casters[i] = random_caster(r, w);
        if (w->margin)
            bounds[i] = displaced(r, &w->eye, (placed_box){.bounds = casters[i]}, w->margin).bounds;
    }
    const caster_answers got = ask_library(w, bounds);
    const dmat4 to_world = inverse(widened(&w->light.world_to_clip));
    for (uint32_t receiver = 0; receiver < w->receiver_count; receiver++) {
        ray traced;
        const bool is_in_view = trace(r, w, &to_world, w->receivers[receiver], &traced);
        for (int i = 0; is_in_view && i < CASTERS; i++) {
            if (!meets(&traced, &casters[i], w->eye.origin))
                continue;
            shadows[i] = true;
            const interval depths = got.intervals[i];
            if (got.reasons[i] != HIZ_REASON_VISIBLE ||
                !(farness(&w->light, depths.nearer) <= farness(&w->light, traced.depth) &&
                  farness(&w->light, depths.farther) >= farness(&w->light, traced.depth)))
                fail_msg("seed %llu: caster %d has reason %u and depths %.9g to %.9g, but shadows "
                         "a receiver at %.9g",
                         (unsigned long long)seed, i, got.reasons[i], depths.nearer, depths.farther,
                         traced.depth);
        }
    }
    for (int i = 0; i < CASTERS; i++) {
        seen->shadowing += shadows[i];
        seen->idle += !shadows[i];
        seen->culled += got.reasons[i] != HIZ_REASON_VISIBLE;
    }
}

static void check_worlds(uint32_t traits, uint32_t light_traits)
{
    static const GLenum formats[] = {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT24,
                                     GL_DEPTH_COMPONENT32F};
    const uint64_t first = environment_number("HIZ_TEST_SEED", 1);
    counters seen = {0};
    for (uint64_t seed = first; seed < first + environment_number("HIZ_TEST_WORLDS", 100); seed++) {
        const size_t mark = release_mark();
        rng r = {2 * seed + !!traits};
        world w = {.eye = random_camera(&r, traits)};
        w.depth = random_backdrop(&r, &w.eye);
        w.format = formats[random_below(&r, COUNT_OF(formats))];
        w.padding = random_chance(&r, 0.5) ? 0 : (float)random_scale(&r, 0.1, 6);
        w.margin = traits & DISPLACED ? random_margin(&r, &w.eye) : 0;
        find_receivers(&w);
        if (w.receiver_count && !has_same_z_and_w(&w.eye)) {
            place_light(&r, &w, light_traits);
            check_casters(&r, &w, seed, &seen);
        }
        release_since(mark);
    }
    print_message("%u casters shadow a receiver; of the other %u, %u are culled\n", seen.shadowing,
                  seen.idle, seen.culled);
    assert_true(seen.shadowing > seen.idle / 20);
    assert_true(seen.culled > seen.idle / (traits & FAR_AWAY ? 8 : 4));
}

static void no_shadow_is_lost(void **state)
{
    (void)state;
    check_worlds(0, 0);
}

static void no_shadow_is_lost_far_from_the_origin(void **state)
{
    (void)state;
    check_worlds(FAR_AWAY, 0);
}

static void no_shadow_is_lost_within_a_margin(void **state)
{
    (void)state;
    check_worlds(DISPLACED, 0);
}

static void no_shadow_is_lost_when_the_camera_encodes_depth(void **state)
{
    (void)state;
    check_worlds(ENCODED, 0);
}

static void no_shadow_is_lost_when_the_light_encodes_depth(void **state)
{
    (void)state;
    check_worlds(0, ENCODED);
}

static void no_shadow_is_lost_with_all_of_these_at_once(void **state)
{
    (void)state;
    check_worlds(FAR_AWAY | DISPLACED | ENCODED, ENCODED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(no_shadow_is_lost),
        TEST(no_shadow_is_lost_far_from_the_origin),
        TEST(no_shadow_is_lost_within_a_margin),
        TEST(no_shadow_is_lost_when_the_camera_encodes_depth),
        TEST(no_shadow_is_lost_when_the_light_encodes_depth),
        TEST(no_shadow_is_lost_with_all_of_these_at_once),
    };
    return RUN_TESTS(tests);
}
