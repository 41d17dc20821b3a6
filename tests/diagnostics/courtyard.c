#include "tests/diagnostics/courtyard.h"

/* These are half the view's width and height: first for the perspective camera at a distance of 1,
 * then for the orthographic one. */
static const double half_sizes[2][2] = {{0.9, 0.6}, {18, 12}};

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static double hit_block(const box *bounds, const double from[3], const double along[3])
{
    double enter = 0, leave = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        const double a = (bounds->min[axis] - from[axis]) / along[axis];
        const double b = (bounds->max[axis] - from[axis]) / along[axis];
        enter = fmax(enter, fmin(a, b));
        leave = fmin(leave, fmax(a, b));
    }
    return enter <= leave ? enter : INFINITY;
}

static double hit_ball(const box *bounds, const double from[3], const double along[3])
{
    const double radius = (bounds->max[0] - bounds->min[0]) / 2.0;
    double to_center[3];
    for (int axis = 0; axis < 3; axis++)
        to_center[axis] = bounds->min[axis] + radius - from[axis];
    const double a = dot(along, along), b = dot(along, to_center);
    const double discriminant = b * b - a * (dot(to_center, to_center) - radius * radius);
    return discriminant >= 0 && b > 0 ? (b - sqrt(discriminant)) / a : INFINITY;
}

static double trace(const courtyard *yard, uint32_t options, int column, int row)
{
    const double *half = half_sizes[yard->is_orthographic];
    const double x = ((2 * column + 1.0) / YARD_WIDTH - 1) * half[0];
    const double y = ((2 * row + 1.0) / YARD_HEIGHT - 1) * half[1];
    double from[3], along[3], nearest = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        const double aside = x * yard->axes[0][axis] + y * yard->axes[1][axis];
        from[axis] = yard->eye[axis] + (yard->is_orthographic ? aside : 0);
        along[axis] = yard->axes[2][axis] + (yard->is_orthographic ? 0 : aside);
    }
    for (int i = 0; i < YARD_OBJECTS + !(options & YARD_NO_GROUND); i++) {
        const bool is_ball = i < YARD_OBJECTS && (i % 2 || options & YARD_ONLY_BALLS);
        nearest = fmin(nearest, (is_ball ? hit_ball : hit_block)(&yard->boxes[i], from, along));
    }
    return nearest < YARD_FAR ? nearest : INFINITY;
}

static void place_camera(courtyard *yard, rng *r)
{
    const double yaw = random_between(r, 0, 6.28), pitch = yard->is_orthographic ? 0.6 : 0.25;
    const double axes[3][3] = {{cos(yaw), 0, sin(yaw)},
                               {sin(pitch) * sin(yaw), cos(pitch), -sin(pitch) * cos(yaw)},
                               {cos(pitch) * sin(yaw), -sin(pitch), -cos(pitch) * cos(yaw)}};
    const double middle[3] = {60, 0, -45};
    memcpy(yard->axes, axes, sizeof axes);
    for (int axis = 0; axis < 3; axis++)
        yard->eye[axis] = middle[axis] - 27 * axes[2][axis];
}

courtyard *make_courtyard(uint64_t seed, uint32_t options)
{
    rng r = {seed};
    courtyard *yard = scratch(1, sizeof *yard);
    yard->is_orthographic = options & YARD_ORTHOGRAPHIC;
    place_camera(yard, &r);
    for (int i = 0; i < YARD_OBJECTS; i++) {
        const float x = random_between(&r, 44, 72), z = random_between(&r, -61, -33);
        const float y = random_between(&r, 0, 3), size = random_between(&r, 1, 4);
        yard->boxes[i] = (box){{x, y, z}, {x + size, y + size, z + size}};
    }
    yard->boxes[YARD_OBJECTS] = (box){{0, -0.1F, -105}, {120, 0, 15}};
    yard->boxes[YARD_OBJECTS + 1] = (box){{-900, -900, -900}, {900, 900, 900}};
    for (int i = 0; i < YARD_PIXELS; i++)
        yard->distances[i] = trace(yard, options, i % YARD_WIDTH, i / YARD_WIDTH);
    return yard;
}

/* Depth runs from 0 at the near plane to 1 at the far plane, and depth * w is slope * distance +
 * offset. */
typedef struct {
    double slope, offset;
} depth_line;

static depth_line depth_line_of(bool is_orthographic)
{
    const double slope = (is_orthographic ? 1 : YARD_FAR) / (YARD_FAR - YARD_NEAR);
    return (depth_line){slope, -slope * YARD_NEAR};
}

static matrix camera_matrix(const double axes[3][3], const double eye[3], bool is_orthographic)
{
    const double *half = half_sizes[is_orthographic];
    const depth_line line = depth_line_of(is_orthographic);
    matrix made;
    for (int column = 0; column < 4; column++) {
        double view[3];
        for (int row = 0; row < 3; row++)
            view[row] = column < 3 ? axes[row][column] : -dot(axes[row], eye);
        const double w = is_orthographic ? column == 3 : view[2];
        made.m[4 * column] = view[0] / half[0];
        made.m[4 * column + 1] = view[1] / half[1];
        made.m[4 * column + 2] = 2 * (line.slope * view[2] + line.offset * (column == 3)) - w;
        made.m[4 * column + 3] = w;
    }
    return made;
}

matrix courtyard_matrix(const courtyard *yard, const hiz_conventions *conventions,
                        const double *origin)
{
    double eye[3];
    for (int axis = 0; axis < 3; axis++)
        eye[axis] = yard->eye[axis] - (origin ? origin[axis] : 0);
    return convert_matrix(camera_matrix(yard->axes, eye, yard->is_orthographic), conventions);
}

matrix courtyard_projection(void)
{
    static const double axes[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, -1}}, eye[3];
    return camera_matrix(axes, eye, false);
}

static double encode(const courtyard *yard, const hiz_conventions *conventions, double distance)
{
    const double a = conventions->encoding_range[0], b = conventions->encoding_range[1];
    const bool is_standard = conventions->depth == HIZ_DEPTH_STANDARD;
    if (isinf(distance))
        return is_standard;
    if (conventions->encoding == HIZ_ENCODING_LINEAR)
        return (distance - a) / (b - a);
    const depth_line line = depth_line_of(yard->is_orthographic);
    const double depth =
        conventions->encoding == HIZ_ENCODING_LOG
            ? log2(1 + distance - a) / log2(1 + b - a)
            : (line.slope * distance + line.offset) / (yard->is_orthographic ? 1 : distance);
    return is_standard ? depth : 1 - depth;
}

float *courtyard_depth(const courtyard *yard, const hiz_conventions *conventions)
{
    float *depths = scratch(YARD_PIXELS, sizeof *depths);
    for (int i = 0; i < YARD_PIXELS; i++) {
        int row = i / YARD_WIDTH;
        if (conventions->flags & HIZ_VIEW_FLIP_Y)
            row = YARD_HEIGHT - 1 - row;
        depths[i] = encode(yard, conventions, yard->distances[row * YARD_WIDTH + i % YARD_WIDTH]);
    }
    return depths;
}
