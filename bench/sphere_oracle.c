#include "bench/sphere_oracle.h"

#include "bench/shapes.h"

#include <stdlib.h>

/* The oracle for boxes has the same tolerance. */
static const double tolerance = 2e-7;

/* The eye is at the origin, and z is the distance along its line of sight. */
typedef struct {
    int size[2];
    double focal_length; /* pixels */
    double near;
    float *reach; /* the greatest z that passes the depth test, for each pixel */
} view_space;

typedef struct {
    double centre[3], radius;
} sphere;

static view_space view_space_of(const workload *w)
{
    const double near = w->view.near, far = w->view.far;
    const view_space view = {{w->size.width, w->size.height},
                             0.5 * w->size.height / tan(0.5 * CAMERA_FIELD_OF_VIEW),
                             near,
                             target_read_depth(&w->target)};
    for (size_t i = 0; i < (size_t)w->size.width * w->size.height; i++) {
        const double depth = fmin(view.reach[i] + tolerance, 1);
        view.reach[i] = (float)(near * far / (far - depth * (far - near)));
    }
    return view;
}

static double clip_coordinate(const mat4s *matrix, int row, vec4s point)
{
    double sum = matrix->raw[3][row];
    for (int axis = 0; axis < 3; axis++)
        sum += (double)matrix->raw[axis][row] * point.raw[axis];
    return sum;
}

static sphere seen_from(const view_space *view, const mat4s *world_to_clip, vec4s in_world)
{
    sphere seen = {.centre[2] = clip_coordinate(world_to_clip, 3, in_world), .radius = in_world.w};
    for (int axis = 0; axis < 2; axis++)
        seen.centre[axis] = clip_coordinate(world_to_clip, axis, in_world) * 0.5 *
                            view->size[axis] / view->focal_length;
    return seen;
}

static bool ray_hits(const view_space *view, const sphere *ball, int x, int y, double reach)
{
    const double dx = (x + 0.5 - 0.5 * view->size[0]) / view->focal_length;
    const double dy = (y + 0.5 - 0.5 * view->size[1]) / view->focal_length;
    const double *c = ball->centre;
    const double closest = (c[0] * dx + c[1] * dy + c[2]) / (dx * dx + dy * dy + 1);
    const double z = fmin(fmax(closest, view->near), reach);
    const double off[3] = {z * dx - c[0], z * dy - c[1], z - c[2]};
    return off[0] * off[0] + off[1] * off[1] + off[2] * off[2] <= ball->radius * ball->radius;
}

static bool is_visible(const view_space *view, sphere ball)
{
    const double front = fmax(ball.centre[2] - ball.radius, view->near);
    const double back = ball.centre[2] + ball.radius;
    if (back < front)
        return false;

    /* Only the pixels under the sphere's cube can see it. */
    int first[2], end[2];
    for (int axis = 0; axis < 2; axis++) {
        const double low = ball.centre[axis] - ball.radius, high = ball.centre[axis] + ball.radius;
        const double size = view->size[axis];
        const double from = fmin(low / front, low / back) * view->focal_length + 0.5 * size;
        const double to = fmax(high / front, high / back) * view->focal_length + 0.5 * size;
        first[axis] = (int)fmin(fmax(from, 0), size);
        end[axis] = (int)fmin(fmax(ceil(to), 0), size);
    }
    for (int y = first[1]; y < end[1]; y++) {
        const float *row = view->reach + (size_t)y * view->size[0];
        for (int x = first[0]; x < end[0]; x++)
            if (row[x] >= front && ray_hits(view, &ball, x, y, row[x]))
                return true;
    }
    return false;
}

uint32_t oracle_rasterised_spheres(workload *w)
{
    const view_space view = view_space_of(w);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < w->count; i++) {
        const vec4s ball = sphere_round(w->world->bounds[i]);
        w->flags[i] = is_visible(&view, seen_from(&view, &w->matrix, ball));
        kept += w->flags[i];
    }
    free(view.reach);
    return kept;
}
