// Bounds a sphere in window space, where it is a quadric: an ellipsoid, or one sheet of a
// hyperboloid if it reaches behind the eye.
//
// Let v be a point of the unit ball, whose third axis is the line of sight, and let b be the radius
// over the distance from the eye. With k = sqrt(1 - b^2), the vector (k v.x, k v.y, v.z + b) is no
// longer than 1 + b v.z. These four are linear in homogeneous window space, so dividing by w keeps
// that second-order cone. Only the third depends on nearness.
#include "shaders/visibility/box.glsl"

// At no point of the sphere is (across, up, max(front, 0)) longer than `limit`. Each is a dot
// product with (x, y, 1), or for `front` with (x, y, nearness, 1). All zeros exclude nothing.
struct hiz_cone {
    vec4 front;
    vec3 across, up, limit;
};

// Three orthonormal directions in the sphere's own space, of which the last is the line of sight:
// the one along which x / w and y / w do not change. Returns false if there is none.
bool hiz_find_line_of_sight(hiz_box ball, out mat3 frame)
{
    mat4x3 rows = transpose(ball.axes);
    vec3 ray = ball.center.w * cross(rows[0], rows[1]) + ball.center.y * cross(rows[3], rows[0]) +
               ball.center.x * cross(rows[1], rows[3]);
    float square = dot(ray, ray);
    ray *= inversesqrt(square);
    vec3 side = normalize(cross(ray, abs(ray.y) < 0.7 ? vec3(0, 1, 0) : vec3(1, 0, 0)));
    frame = mat3(side, cross(ray, side), ray);
    return square > HIZ_TINY && floatBitsToUint(square) < floatBitsToUint(1e36);
}

// The most by which a plane's value differs, at any point of the ball and with its errors, from the
// one that has these slopes and this value at the centre.
float hiz_deviation(hiz_box ball, vec4 plane, vec3 slopes, float at_center)
{
    return dot(abs(vec4(plane * ball.axes - slopes, dot(plane, ball.center) - at_center)),
               vec4(1.0)) +
           dot(abs(plane), ball.error) + 4.0 * HIZ_ROUNDING;
}

vec4 hiz_plane_of_line(vec3 line)
{
    return vec4(line.xy, 0.0, line.z);
}

bool hiz_is_below(vec4 magnitudes, float limit)
{
    return floatBitsToUint(dot(magnitudes, vec4(1.0))) < floatBitsToUint(limit);
}

// The four functions are only guessed, and the cone is then widened by their deviations. A bad
// guess thus costs tightness and never hides the sphere.
hiz_cone hiz_make_cone(hiz_box sphere)
{
    // The ball has a radius of 1 and a w of about 1, so that products stay in range.
    float scale = 1.0 / (abs(sphere.center.w) + hiz_radius(sphere).w);
    hiz_box ball = sphere;
    ball.center *= scale;
    ball.axes *= scale * sphere.extent.x;
    ball.error *= scale;
    mat3 frame;
    bool has_frame = hiz_find_line_of_sight(ball, frame);

    // Cramer's rule gives v.x, v.y and 1 + b v.z from x, y and w. The rest of z then gives v.z.
    vec4 center = ball.center;
    vec4 x = ball.axes * frame[0], y = ball.axes * frame[1], z = ball.axes * frame[2];
    vec3 normal = cross(x.xyw, y.xyw);
    float inverse_volume = 1.0 / dot(normal, center.xyw);
    vec4 across = hiz_plane_of_line(cross(y.xyw, center.xyw) * inverse_volume);
    vec4 up = hiz_plane_of_line(cross(center.xyw, x.xyw) * inverse_volume);
    vec4 limit = hiz_plane_of_line(normal * inverse_volume);
    float b = dot(limit, z), k_square = 1.0 - b * b;
    vec4 rest = vec4(0.0, 0.0, 1.0, 0.0) - x.z * across - y.z * up - center.z * limit;
    vec4 front = rest * (k_square / (z.z - b * center.z)) + b * limit;
    float k = sqrt(max(k_square - 2.0 * HIZ_ROUNDING, 0.0));
    across *= k;
    up *= k;

    // `limit` is at least this much in the ball, so a multiple of it can stand for any deviation.
    float limit_error = hiz_deviation(ball, limit, b * frame[2], 1.0);
    float least = 1.0 - abs(b) - limit_error;
    float front_error = hiz_deviation(ball, front, frame[2], b);
    front = (front.z < 0.0 ? -front : front) - front_error / least * limit;
    float error = limit_error + hiz_deviation(ball, across, k * frame[0], 0.0) +
                  hiz_deviation(ball, up, k * frame[1], 0.0);
    limit *= 1.0 + error / least;

    // With the eye inside the sphere, or a deviation as large as the sphere, nothing is proven.
    if (has_frame && least > 4.0 * error &&
        hiz_is_below(abs(across) + abs(up) + abs(limit), 1e12))
        return hiz_cone(hiz_is_below(abs(front), HIZ_HUGE_ROOT) ? front : vec4(0.0), across.xyw,
                        up.xyw, limit.xyw);
    return hiz_cone(vec4(0.0), vec3(0.0), vec3(0.0), vec3(0.0));
}
