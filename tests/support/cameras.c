#include "tests/support/cameras.h"

dmat4 perspective(double focal_length, double aspect, double near, double far)
{
    const double depth = far - near;
    return (dmat4){{{focal_length / aspect},
                    {0, focal_length},
                    {0, 0, -(far + near) / depth, -2 * far * near / depth},
                    {0, 0, -1}}};
}

dmat4 orthographic(double half_height, double aspect, double near, double far)
{
    const double depth = far - near;
    return (dmat4){{{1 / half_height / aspect},
                    {0, 1 / half_height},
                    {0, 0, -2 / depth, -(far + near) / depth},
                    {0, 0, 0, 1}}};
}

dmat4 look_at(dvec4 eye, dvec4 target)
{
    const double x = eye.at[0] - target.at[0], y = eye.at[1] - target.at[1],
                 z = eye.at[2] - target.at[2];
    const double level = hypot(x, z), length = hypot(level, y), rise = y / length;
    const dmat4 turn = {{{z / level, 0, -x / level},
                         {-rise * x / level, level / length, -rise * z / level},
                         {x / length, rise, z / length},
                         {0, 0, 0, 1}}};
    return product(turn, translation((double[]){-eye.at[0], -eye.at[1], -eye.at[2]}));
}

dvec4 plane_in_view(const dmat4 *view, dvec4 plane)
{
    const dmat4 to_world = inverse(*view);
    dvec4 seen = {0};
    for (int i = 0; i < 16; i++)
        seen.at[i % 4] += plane.at[i / 4] * to_world.at[i / 4][i % 4];
    return seen;
}

/* The far plane tilts so that it keeps the frustum's farthest corner. */
dmat4 with_near_plane(dmat4 projection, dvec4 plane)
{
    const dmat4 to_eye = inverse(projection);
    const dvec4 corner =
        apply(&to_eye, (dvec4){{copysign(1, plane.at[0]), copysign(1, plane.at[1]), 1, 1}});
    double height = 0;
    for (int i = 0; i < 4; i++)
        height += plane.at[i] * corner.at[i];
    for (int i = 0; i < 4; i++)
        projection.at[2][i] = 2 * plane.at[i] / height - projection.at[3][i];
    return projection;
}
