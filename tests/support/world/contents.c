/* Generates depth images and boxes that are likely to expose a culler's mistakes. */
#include "tests/support/world/world.h"

static float depth_at(const camera *view, double distance)
{
    return (float)window_depth(view, device_z_at_distance(view, distance), distance);
}

/* The backdrop is a sloped or stepped wall with pinholes, so a box behind it shows in one pixel or
 * in none. */
image random_backdrop(rng *r, const camera *view)
{
    const image picture = make_image(view->width, view->height, 0);
    const uint32_t cell = (uint32_t)random_scale(r, 1, 40);
    const double roughness = random_chance(r, 0.4) ? random_scale(r, 1.001, 3) : 1;
    const double across = random_chance(r, 0.5) ? random_between(r, -0.45, 0.45) / view->width : 0;
    const double up = random_chance(r, 0.5) ? random_between(r, -0.45, 0.45) / view->height : 0;
    const uint64_t seed = random_word(r);
    for (uint32_t y = 0; y < view->height; y++)
        for (uint32_t x = 0; x < view->width; x++) {
            rng of_cell = {seed + x / cell + y / cell * view->width};
            const double step = random_scale(&of_cell, 1, roughness);
            picture.depths[y * view->width + x] =
                depth_at(view, view->wall * step / (1 + across * x + up * y));
        }

    const float cleared = view->conventions.depth == HIZ_DEPTH_STANDARD ? 1 : 0;
    for (uint32_t holes = (uint32_t)random_scale(r, 0.5, 24); holes; holes--) {
        const uint32_t pixel = random_below(r, view->width * view->height);
        picture.depths[pixel] =
            random_chance(r, 0.5) ? cleared : depth_at(view, view->wall * random_scale(r, 1.5, 8));
    }
    return picture;
}

/* An anchor is a point of a box, and the world-space size of a pixel at that point. */
typedef struct {
    dvec4 point;
    double pixel;
    dvec4 ray; /* along the line of sight */
} anchor;

static anchor anchor_at(const camera *view, double x, double y, double device_z)
{
    const dvec4 point = project(&view->clip_to_world, device_point(view, x, y, device_z));
    const dvec4 next = project(&view->clip_to_world, device_point(view, x + 1, y, device_z));
    const dmat4 *m = &view->clip_to_world;
    dvec4 ray = {0};
    double squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        squared += (next.at[axis] - point.at[axis]) * (next.at[axis] - point.at[axis]);
        ray.at[axis] = m->at[axis][2] - point.at[axis] * m->at[3][2];
    }
    return (anchor){point, sqrt(squared), ray};
}

static anchor random_anchor(rng *r, const camera *view, family of)
{
    double distance = view->wall * random_scale(r, 0.5, 6);
    if (of == OCCLUDER)
        distance = view->wall * random_scale(r, 0.4, 1.2);
    else if (of == DISTANT)
        distance = view->far * (1 + random_between(r, -0.9, 0.9) * random_scale(r, 1e-7, 1));
    else if (of == CROSSING)
        distance = view->near * (random_chance(r, 0.3) ? 1 : random_between(r, -2, 3));
    const double margin = of == CROSSING ? 3 : 0.1;
    const double x = random_between(r, -margin, 1 + margin) * view->width;
    const double y = random_between(r, -margin, 1 + margin) * view->height;
    return anchor_at(view, x, y, device_z_at_distance(view, distance));
}

/* The anchor lies on a sample's line of sight, at or very near its depth. Far samples are
 * preferred, because only they decide visibility. */
static anchor grazing_anchor(rng *r, const camera *view, const depth_buffer *depth)
{
    const float *depths = depth->samples.depths;
    const uint32_t pixels = view->width * view->height;
    const uint32_t total = pixels * depth->sample_count;
    const double farther = view->conventions.depth == HIZ_DEPTH_STANDARD ? 1 : -1;
    uint32_t best = random_below(r, total);
    const uint32_t end = best + (uint32_t)random_scale(r, 1, 400);
    for (uint32_t i = best; i < end && i < total; i++)
        if (farther * depths[i] > farther * depths[best])
            best = i;

    const float *within = depth->positions[best / pixels];
    const uint32_t row = best % pixels / view->width;
    const double miss = random_between(r, -1, 1) * random_scale(r, 1e-5, 0.1);
    const double gap = random_between(r, -1, 1) * random_scale(r, 1e-9, 1e-4);
    const double z = device_z_at_depth(view, depths[best] * (1 + gap));
    const anchor at =
        anchor_at(view, best % view->width + within[0] + miss, row + within[1] - miss, z);
    return at.pixel < view->far ? at : random_anchor(r, view, PLAIN);
}

static void choose_size(rng *r, const camera *view, family of, double pixel, double size[3])
{
    double scale = pixel * random_scale(r, of == GRAZING ? 0.05 : 1, 30);
    if (of == VAST)
        scale = view->wall * random_scale(r, 1, 1e4);
    else if (of == CROSSING)
        scale = random_scale(r, view->near / 4, 8 * view->wall);
    for (int axis = 0; axis < 3; axis++)
        size[axis] = scale * random_scale(r, of == VAST ? 1e-4 : 0.2, 1);

    const uint32_t axis = random_below(r, 3);
    if (of == THIN) {
        size[axis] *= 8;
        size[(axis + 1) % 3] *= random_scale(r, 1e-6, 0.1);
        size[(axis + 2) % 3] *= random_scale(r, 1e-3, 0.1);
    } else if (of == FLAT || (of != PLAIN && random_chance(r, 0.3))) {
        size[axis] *= random_chance(r, 0.6) ? 0 : random_scale(r, 1e-8, 1e-3);
    }
}

/* The transform rotates, and sometimes also stretches, mirrors or shears. */
static dmat4 random_orientation(rng *r)
{
    dmat4 distortion = widened(&identity_matrix);
    for (int axis = 0; axis < 3 && random_chance(r, 0.5); axis++) {
        distortion.at[axis][axis] = random_scale(r, 0.3, 2);
        distortion.at[axis][axis] *= random_chance(r, 0.3) ? -1 : 1;
        distortion.at[axis][(axis + 1) % 3] = random_chance(r, 0.3) ? random_between(r, -1, 1) : 0;
    }
    return product(random_rotation(r), distortion);
}

/* Adds the noise that inverting a matrix in floats leaves, so that w is a few ULPs from 1. */
static void spoil_last_row(rng *r, placed_box *placed)
{
    float *m = placed->transform.m;
    m[15] += random_chance(r, 0.5) ? -0x1p-24F * random_below(r, 4) : 0x1p-23F;
    double reach = 0;
    for (int axis = 0; axis < 3; axis++)
        reach += fabsf(placed->bounds.min[axis]) + fabsf(placed->bounds.max[axis]);
    for (int axis = 0; axis < 3 && random_chance(r, 0.3); axis++)
        m[4 * axis + 3] = (float)(random_between(r, -1e-7, 1e-7) / (1 + reach));
}

/* Makes the box's diagonal start at the anchor, so that the sphere around the box passes through
 * that point. The line of sight meets it there at any angle, from grazing to head-on. */
static void aim_diagonal(rng *r, dvec4 ray, double size[3], double below[3])
{
    const dmat4 turn = random_rotation(r);
    const dvec4 across = unit(cross(ray, apply(&turn, (dvec4){{1, 0, 0, 0}}))), along = unit(ray);
    const double lean = random_between(r, -1, 1) * random_scale(r, 1e-3, 100);
    const double length = fmax(fmax(size[0], size[1]), size[2]) / hypot(1, lean);
    for (int axis = 0; axis < 3; axis++) {
        const double step = length * (across.at[axis] + lean * along.at[axis]);
        size[axis] = fabs(step);
        below[axis] = step < 0;
    }
}

placed_box random_box(rng *r, const camera *view, const depth_buffer *depth, family of)
{
    anchor at = of == GRAZING ? grazing_anchor(r, view, depth) : random_anchor(r, view, of);
    double size[3];
    choose_size(r, view, of, at.pixel, size);
    for (int axis = 0; axis < 3; axis++)
        at.point.at[axis] += view->origin[axis];

    placed_box placed = {.transform = identity_matrix};
    if (view->traits & ORIENTED) {
        /* Some boxes lie far from their object's own origin. */
        const double away = random_chance(r, 0.2) ? at.pixel * random_scale(r, 1, 1e4) : 0;
        const double local[] = {away, -0.3 * away, 0.7 * away};
        const double back[] = {-local[0], -local[1], -local[2]};
        const dmat4 transform =
            product(translation(at.point.at), product(random_orientation(r), translation(back)));
        placed.transform = narrowed(&transform);
        memcpy(at.point.at, local, sizeof local);
        const dmat4 to_local = inverse(transform);
        at.ray = apply(&to_local, at.ray);
    }
    /* The anchor is a corner, or on an edge or a face, more often than inside. */
    double below[3];
    for (int axis = 0; axis < 3; axis++)
        below[axis] = random_chance(r, 0.7) ? random_below(r, 2) : random_between(r, 0, 1);
    if (view->traits & SPHERES && of == GRAZING)
        aim_diagonal(r, at.ray, size, below);
    for (int axis = 0; axis < 3; axis++) {
        placed.bounds.min[axis] = (float)(at.point.at[axis] - below[axis] * size[axis]);
        placed.bounds.max[axis] = (float)(at.point.at[axis] + (1 - below[axis]) * size[axis]);
    }
    if (view->traits & ORIENTED && view->traits & NEARLY_AFFINE)
        spoil_last_row(r, &placed);
    return placed;
}

placed_box sphere_around(placed_box placed)
{
    float *min = placed.bounds.min, *max = placed.bounds.max;
    double squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        const float center = (min[axis] + max[axis]) / 2;
        const double reach = fmax((double)max[axis] - center, (double)center - min[axis]);
        squared += reach * reach;
        min[axis] = center;
    }
    max[0] = max[1] = max[2] = nextafterf((float)sqrt(squared), INFINITY);
    return placed;
}

/* Adds the offset to a coordinate. Rounding never makes the move longer. */
static void move(float *coordinate, double offset)
{
    const float moved = (float)(*coordinate + offset);
    const bool overshoots = fabs((double)moved - *coordinate) > fabs(offset);
    *coordinate = overshoots ? nextafterf(moved, *coordinate) : moved;
}

placed_box displaced(rng *r, const camera *view, placed_box placed, double margin)
{
    const dmat4 turn = random_rotation(r);
    const uint32_t direction = random_below(r, 3);
    const double length = margin * (random_chance(r, 0.8) ? 1 : random_between(r, 0, 1));
    const double sign = random_chance(r, 0.5) ? 1 : -1;
    for (int axis = 0; axis < 3; axis++) {
        const double offset = sign * length * turn.at[axis][direction];
        if (view->traits & ORIENTED) {
            move(&placed.transform.m[12 + axis], offset);
        } else {
            move(&placed.bounds.min[axis], offset);
            move(&placed.bounds.max[axis], view->traits & SPHERES ? 0 : offset);
        }
    }
    return placed;
}

float random_margin(rng *r, const camera *view)
{
    const anchor at = anchor_at(view, 0, 0, device_z_at_distance(view, view->wall));
    return (float)(at.pixel * random_scale(r, 0.01, 3));
}
