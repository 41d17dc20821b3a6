/* The ways in which engines take a vertex to clip space, each of which rounds differently. */
#include "tests/support/world/world.h"

/* Rounds once from doubles, or at every step as arithmetic in floats does. */
static matrix multiply(const engine *host, dmat4 left, dmat4 right)
{
    if (host->multiplies_doubles) {
        const dmat4 wide = product(left, right);
        return narrowed(&wide);
    }
    const matrix a = narrowed(&left), b = narrowed(&right);
    matrix result = {0};
    for (int i = 0; i < 16; i++)
        for (int k = 0; k < 4; k++)
            result.m[i] += a.m[4 * k + i % 4] * b.m[i / 4 * 4 + k];
    return result;
}

void choose_engine(rng *r, camera *view)
{
    engine *host = &view->host;
    host->multiplies_doubles = random_chance(r, 0.5);
    host->subtraction = has_origin(view) ? random_below(r, SUBTRACTIONS) : FROM_FLOATS;
    /* A shader that subtracts the eye needs the world position on its own. */
    host->grouping = random_below(r, host->subtraction == IN_SHADER ? ALL_APART + 1 : GROUPINGS);
    if (view->traits & ALL_DOUBLES) {
        host->multiplies_doubles = true;
        host->grouping = host->grouping % 2 ? MODEL_VIEW : MODEL_VIEW_PROJECTION;
    }
    view->world_to_clip = multiply(host, view->projection, view->world_to_eye);
}

static dmat4 world_to_eye_doubles(const camera *view)
{
    const double *by = view->displacement;
    return product(view->world_to_eye, translation((double[]){-by[0], -by[1], -by[2]}));
}

dmat4 world_to_clip_doubles(const camera *view)
{
    return product(view->projection, world_to_eye_doubles(view));
}

dmat4 transform_doubles(const camera *view, const placed_box *placed)
{
    return product(translation(view->displacement), widened(&placed->transform));
}

box_program program_of(const camera *view)
{
    const engine *host = &view->host;
    box_program program = {.projection = narrowed(&view->projection),
                           .view = identity_matrix,
                           .multiplies_matrices_first = host->grouping == LEFT_TO_RIGHT,
                           .conventions = &view->conventions,
                           .encodes = host->encodes};
    if (host->grouping == VIEW_PROJECTION)
        program.projection = view->world_to_clip;
    else if (host->grouping == MODEL_VIEW_PROJECTION)
        program.projection = identity_matrix;
    else if (host->grouping != MODEL_VIEW)
        program.view = narrowed(&view->world_to_eye);
    for (int axis = 0; axis < 3 && host->subtraction == IN_SHADER; axis++)
        program.eye[axis] = (float)view->origin[axis];
    return program;
}

/* Returns a double that rounds to this float. As `share` runs from -1 to 1, it covers them all. */
static double unrounded(float rounded, double share)
{
    const double next = nextafterf(rounded, share < 0 ? -INFINITY : INFINITY);
    return rounded + 0.499 * fabs(share) * (next - rounded);
}

static placed_box subtract_origin(rng *r, const camera *view, placed_box placed)
{
    for (int axis = 0; axis < 3; axis++) {
        const double origin = view->origin[axis];
        const double share = view->host.subtraction == FROM_DOUBLES ? random_between(r, -1, 1) : 0;
        float *min = &placed.bounds.min[axis], *max = &placed.bounds.max[axis];
        float *shift = &placed.transform.m[12 + axis];
        if (view->traits & ORIENTED) {
            *shift = (float)(unrounded(*shift, share) - origin);
        } else {
            *min = (float)(unrounded(*min, share) - origin);
            *max = (float)(unrounded(*max, share) - origin);
        }
    }
    return placed;
}

placed_box as_drawn(rng *r, const camera *view, placed_box placed)
{
    const engine *host = &view->host;
    if (host->subtraction != IN_SHADER)
        placed = subtract_origin(r, view, placed);
    const dmat4 model = transform_doubles(view, &placed);
    const dmat4 view_projection =
        host->multiplies_doubles ? world_to_clip_doubles(view) : widened(&view->world_to_clip);
    if (host->grouping == MODEL_VIEW)
        placed.transform = multiply(host, world_to_eye_doubles(view), model);
    else if (host->grouping == MODEL_VIEW_PROJECTION)
        placed.transform = multiply(host, view_projection, model);
    return placed;
}
