/* Decides visibility exactly, in double precision. The rasteriser sees only a box's faces, but this
 * sees its inside too. A sample's line of sight is a line in the box's own space, along which each
 * face bounds device z from one side, and a sphere bounds it by the roots of a quadratic. */
#include "tests/support/world/world.h"

typedef struct {
    double low, high;
} interval;

/* Narrows the interval to the z where constant + slope * z >= 0. */
static void require(interval *z, double constant, double slope)
{
    if (slope > 0)
        z->low = fmax(z->low, -constant / slope);
    else if (slope < 0)
        z->high = fmin(z->high, -constant / slope);
    else if (!(constant >= 0))
        *z = (interval){INFINITY, -INFINITY};
}

/* A line of sight is the homogeneous point start + along * z. */
static void require_box(interval *z, dvec4 start, dvec4 along, const box *bounds)
{
    for (int axis = 0; axis < 3 && z->low <= z->high; axis++) {
        const double min = bounds->min[axis];
        const double max = bounds->max[axis];
        require(z, start.at[axis] - min * start.at[3], along.at[axis] - min * along.at[3]);
        require(z, max * start.at[3] - start.at[axis], max * along.at[3] - along.at[axis]);
    }
}

static void require_sphere(interval *z, dvec4 start, dvec4 along, const box *bounds)
{
    const double square = (double)bounds->max[0] * bounds->max[0];
    dvec4 direction = {0};
    for (int axis = 0; axis < 3; axis++) {
        start.at[axis] -= bounds->min[axis] * start.at[3];
        along.at[axis] -= bounds->min[axis] * along.at[3];
        direction.at[axis] = start.at[3] * along.at[axis] - along.at[3] * start.at[axis];
    }
    /* In this form, the discriminant of a small and distant sphere does not cancel. */
    const dvec4 moment = cross(start, along);
    const double root = sqrt(square * dot(direction, direction) - dot(moment, moment));
    const double leading = dot(along, along) - square * along.at[3] * along.at[3];
    const double linear = dot(start, along) - square * start.at[3] * along.at[3];
    if (isnan(root)) {
        *z = (interval){INFINITY, -INFINITY};
        return;
    }
    /* If the eye is inside, `leading` is negative and only one of the roots lies before the eye. */
    if (leading > 0 || along.at[3] < 0)
        require(z, leading > 0 ? root - linear : linear - root, -fabs(leading));
    if (leading > 0 || along.at[3] > 0)
        require(z, leading > 0 ? root + linear : -linear - root, fabs(leading));
}

static interval inside_box(const camera *view, const dmat4 *clip_to_box, const box *bounds,
                           double x, double y)
{
    const dvec4 start = apply(clip_to_box, device_point(view, x, y, 0));
    const dvec4 along = {{clip_to_box->at[0][2], clip_to_box->at[1][2], clip_to_box->at[2][2],
                          clip_to_box->at[3][2]}};
    interval z = {lowest_clip_z(view), 1};
    if (view->conventions.flags & HIZ_VIEW_DEPTH_CLAMP)
        z = (interval){-1e300, 1e300};
    require(&z, start.at[3], along.at[3]);
    (view->traits & SPHERES ? require_sphere : require_box)(&z, start, along, bounds);
    return z;
}

/* The window depth of the box's point that has these device coordinates. */
static double depth_of(const camera *view, const dmat4 *from_clip, double x, double y, double z)
{
    const double w = is_encoded(view) ? 1 / apply(from_clip, device_point(view, x, y, z)).at[3] : 0;
    return window_depth(view, z, w);
}

double exact_clearance(const camera *view, const depth_buffer *depth, const placed_box *placed)
{
    const double back[] = {-view->origin[0], -view->origin[1], -view->origin[2]};
    const dmat4 to_relative = product(translation(back), widened(&placed->transform));
    const dmat4 clip_to_box = product(inverse(to_relative), inverse(widened(&view->world_to_clip)));
    const double farther = view->conventions.depth == HIZ_DEPTH_STANDARD ? 1 : -1;

    double clearance = -INFINITY;
    const float *stored = depth->samples.depths;
    for (uint32_t sample = 0; sample < depth->sample_count; sample++)
        for (uint32_t y = 0; y < view->height; y++)
            for (uint32_t x = 0; x < view->width; x++, stored++) {
                const float *within = depth->positions[sample];
                const double at_x = x + within[0], at_y = y + within[1];
                const interval z = inside_box(view, &clip_to_box, &placed->bounds, at_x, at_y);
                if (z.low > z.high)
                    continue;
                const double first = depth_of(view, &clip_to_box, at_x, at_y, z.low);
                const double last = depth_of(view, &clip_to_box, at_x, at_y, z.high);
                clearance =
                    fmax(clearance, fmax(farther * (*stored - first), farther * (*stored - last)));
            }
    return clearance;
}
