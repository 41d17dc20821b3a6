#include "lib/diagnostics/rays.h"

#include <float.h>
#include <math.h>

/* Pixels around a texel, for the rasteriser's snapping and a little polygon offset. */
static const double PIXEL_SLACK = 1;
/* What the host's float arithmetic may lose, relative to the sizes of its terms. */
static const double ROUNDING = 2 * FLT_EPSILON;

/* A box in clip space: its centre, and the way from there to three of its faces. */
typedef struct {
    double center[4], edges[4][3];
} clip_box;

static clip_box to_clip_space(const hiz_camera *camera, const hiz_box *box)
{
    clip_box clip;
    for (int row = 0; row < 4; row++) {
        const double *factors = camera->to_clip.at[row];
        clip.center[row] = hiz_dot(factors, box->center) + factors[3];
        for (int axis = 0; axis < 3; axis++)
            clip.edges[row][axis] = hiz_dot(factors, box->axes[axis]) * box->extent[axis];
    }
    return clip;
}

/* How far `row - slope * w` strays within the box from its value at the centre. */
static double spread(const clip_box *box, int row, double slope)
{
    const double *edges = box->edges[row], *w = box->edges[3];
    return fabs(edges[0] - slope * w[0]) + fabs(edges[1] - slope * w[1]) +
           fabs(edges[2] - slope * w[2]);
}

static bool is_outside(const clip_box *box, int row, double limit)
{
    return box->center[row] - limit * box->center[3] > spread(box, row, limit) ||
           -box->center[row] - limit * box->center[3] > spread(box, row, -limit);
}

/* Bounds on `row / w`. There are none for a box that reaches behind the eye. */
static hiz_interval project(const clip_box *box, int row, double padding)
{
    double least_w = box->center[3] - spread(box, 3, 0);
    if (least_w <= 0)
        return (hiz_interval){-INFINITY, INFINITY};
    double middle = box->center[row] / box->center[3];
    double reach = spread(box, row, middle) / least_w + padding;
    return (hiz_interval){middle - reach, middle + reach};
}

/* The normal of two opposite faces. A transform may flatten a box so that they have none, and a
 * plane of its world-aligned bounds then stands in. */
static void face_normal(const hiz_box *box, int axis, double normal[3])
{
    const double *u = box->axes[(axis + 1) % 3], *v = box->axes[(axis + 2) % 3];
    for (int i = 0; i < 3; i++)
        normal[i] = u[(i + 1) % 3] * v[(i + 2) % 3] - u[(i + 2) % 3] * v[(i + 1) % 3];
    if (hiz_dot(normal, box->axes[axis]) == 0)
        for (int i = 0; i < 3; i++)
            normal[i] = i == axis;
}

/* A ray at (x, y) is inside a face where the plane's product with (x, y, z, 1) is not negative. */
typedef struct {
    double planes[6][4];
} box_faces;

static box_faces make_faces(const hiz_camera *camera, const hiz_box *box, const double radius[2])
{
    double size[3], clip_error[4];
    for (int i = 0; i < 3; i++)
        size[i] = fabs(box->center[i]) + fabs(box->axes[0][i]) * box->extent[0] +
                  fabs(box->axes[1][i]) * box->extent[1] + fabs(box->axes[2][i]) * box->extent[2];
    const hiz_matrix magnitudes = hiz_matrix_abs(camera->to_clip);
    for (int row = 0; row < 4; row++)
        clip_error[row] = ROUNDING * (hiz_dot(magnitudes.at[row], size) + magnitudes.at[row][3]);

    box_faces faces;
    const double(*from_clip)[4] = camera->from_clip.at;
    for (int face = 0; face < 6; face++) {
        double normal[3], *plane = faces.planes[face], side = face % 2 ? -1 : 1, error = 0;
        face_normal(box, face / 2, normal);
        double offset = -side * hiz_dot(normal, box->center);
        for (int i = 0; i < 3; i++)
            offset += fabs(hiz_dot(normal, box->axes[i])) * box->extent[i] +
                      ROUNDING * fabs(normal[i] * camera->origin[i]);
        for (int i = 0; i < 4; i++) {
            const double column[3] = {from_clip[0][i], from_clip[1][i], from_clip[2][i]};
            plane[i] = side * hiz_dot(normal, column) + offset * from_clip[3][i];
            error += fabs(plane[i]) * clip_error[i];
        }
        for (int i = 0; i < 4; i++)
            plane[i] += error * from_clip[3][i];
        plane[2] *= camera->z_sign;
        plane[3] += fabs(plane[0]) * radius[0] + fabs(plane[1]) * radius[1];
    }
    return faces;
}

static bool intersect(const box_faces *faces, const double at[2], hiz_interval *hit)
{
    for (int face = 0; face < 6 && hit->low <= hit->high; face++) {
        const double *plane = faces->planes[face];
        double rest = plane[0] * at[0] + plane[1] * at[1] + plane[3];
        if (plane[2] > 0 && plane[2] * hit->low + rest < 0)
            hit->low = -rest / plane[2];
        else if (plane[2] < 0 && plane[2] * hit->high + rest < 0)
            hit->high = -rest / plane[2];
        else if (plane[2] == 0 && rest < 0)
            return false;
    }
    return hit->low <= hit->high;
}

static bool has_room_at(const hiz_ray *ray, double z)
{
    return ray->count < HIZ_MAX_HITS || z < ray->z[HIZ_MAX_HITS - 1].low;
}

static void insert(hiz_ray *ray, hiz_interval hit)
{
    if (!has_room_at(ray, hit.low))
        return;
    ray->count += ray->count < HIZ_MAX_HITS;
    uint32_t at = ray->count - 1;
    for (; at > 0 && ray->z[at - 1].low > hit.low; at--)
        ray->z[at] = ray->z[at - 1];
    ray->z[at] = hit;
}

static bool contains(hiz_interval interval, double value)
{
    return interval.low <= value && value <= interval.high;
}

static bool is_in_full_view(const clip_box *box, const hiz_interval rectangle[2],
                            const hiz_samples *samples)
{
    bool is_in = fabs(box->center[2]) < box->center[3];
    for (int axis = 0; axis < 2; axis++) {
        double pixels = (rectangle[axis].high - rectangle[axis].low) / 2 * samples->pixels[axis];
        is_in &= fabs(box->center[axis]) < box->center[3] && isfinite(pixels) &&
                 pixels >= 4 * (samples->block_size + PIXEL_SLACK);
    }
    return is_in;
}

static void cast_at_box(const hiz_samples *samples, const hiz_box *box, hiz_rays *rays)
{
    const hiz_camera *camera = &rays->camera;
    const clip_box clip = to_clip_space(camera, box);
    double width = samples->block_size + 2 * (PIXEL_SLACK + box->padding);
    const double radius[2] = {width / samples->pixels[0], width / samples->pixels[1]};
    /* Under perspective, other encodings draw past the near and far planes. */
    double z_limit = camera->is_perspective ? INFINITY : 1;
    if (is_outside(&clip, 0, 1 + radius[0]) || is_outside(&clip, 1, 1 + radius[1]) ||
        (!camera->is_perspective && is_outside(&clip, 2, z_limit)))
        return;
    const hiz_interval x = project(&clip, 0, radius[0]), y = project(&clip, 1, radius[1]);
    const hiz_interval z = project(&clip, 2, 0);
    rays->boxes_in_view++;
    rays->boxes_in_full_view += is_in_full_view(&clip, (hiz_interval[2]){x, y}, samples);

    box_faces faces;
    bool has_faces = false;
    uint32_t left = hiz_samples_cell(samples, 0, x.low),
             right = hiz_samples_cell(samples, 0, x.high);
    uint32_t top = hiz_samples_cell(samples, 1, y.high);
    for (uint32_t row = hiz_samples_cell(samples, 1, y.low); row <= top; row++) {
        for (uint32_t column = left; column <= right; column++) {
            int index = samples->of_cell[row * HIZ_GRID_SIZE + column];
            if (index == HIZ_NO_SAMPLE)
                continue;
            const double *at = samples->at[index].at;
            if (!contains(x, at[0]) || !contains(y, at[1]) ||
                !has_room_at(&rays->at[index], camera->z_sign > 0 ? z.low : -z.high))
                continue;
            if (!has_faces)
                faces = make_faces(camera, box, radius);
            has_faces = true;
            hiz_interval hit = {-z_limit, z_limit};
            if (intersect(&faces, at, &hit))
                insert(&rays->at[index], hit);
        }
    }
}

static void finish_ray(const hiz_camera *camera, const double at[2], hiz_ray *ray)
{
    if (ray->count == HIZ_MAX_HITS)
        ray->z[HIZ_MAX_HITS - 1].high = INFINITY;
    for (uint32_t i = 0; i < ray->count; i++) {
        double entry = hiz_camera_w(camera, at, camera->z_sign * ray->z[i].low);
        double exit = hiz_camera_w(camera, at, camera->z_sign * ray->z[i].high);
        ray->w[i] = (hiz_interval){fmin(entry, exit), fmax(entry, exit)};
    }
}

void hiz_rays_cast(const hiz_camera *camera, const hiz_samples *samples, const hiz_boxes *boxes,
                   hiz_rays *rays)
{
    rays->camera = *camera;
    rays->boxes_in_view = rays->boxes_in_full_view = 0;
    for (uint32_t i = 0; i < samples->count; i++)
        rays->at[i].count = 0;
    for (uint32_t i = 0; i < boxes->objects.count; i++) {
        hiz_box box;
        if (!hiz_boxes_get(boxes, i, &box))
            continue;
        for (int axis = 0; axis < 3; axis++)
            box.center[axis] -= camera->origin[axis];
        cast_at_box(samples, &box, rays);
    }
    for (uint32_t i = 0; i < samples->count; i++)
        finish_ray(camera, samples->at[i].at, &rays->at[i]);
}
