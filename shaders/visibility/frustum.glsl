// Tests a box against the planes of the frustum.
#include "shaders/visibility/box.glsl"

// The four sides come first.
#define HIZ_PLANE_NEAR 4
#define HIZ_PLANE_FAR 5

int hiz_plane_count()
{
    return HIZ_IS_CLAMPED ? 4 : 6;
}

// The planes face outward: nothing is drawn that has a positive dot product with one.
vec4 hiz_clip_plane(int index, float padding)
{
    vec2 edge = hiz_pyramid.edge + padding;
    float side = (index & 1) == 0 ? 1.0 : -1.0;
    float depth = index == HIZ_PLANE_FAR ? 0.0 : hiz_pyramid.depth.near_nearness;
    return index < 2                ? vec4(side, 0.0, 0.0, -edge.x)
           : index < HIZ_PLANE_NEAR ? vec4(0.0, side, 0.0, -edge.y)
                                    : vec4(0.0, 0.0, side, -depth);
}

// Whether the whole box is behind the eye, or beyond any one plane.
bool hiz_is_outside(hiz_box box)
{
    bool outside = hiz_support(box, vec4(0.0, 0.0, 0.0, 1.0)) < 0.0;
    for (int i = 0; i < 6; i++) {
        bool beyond = hiz_support(box, -hiz_clip_plane(i, box.padding)) < 0.0;
        outside = outside || (beyond && i < hiz_plane_count());
    }
    return outside;
}

bool hiz_is_wholly_inside(hiz_box box)
{
    float inward = -(box.padding + HIZ_PIXEL_SLACK);
    bool inside = hiz_support(box, vec4(0.0, 0.0, 0.0, -1.0)) < 0.0;
    for (int i = 0; i < hiz_plane_count(); i++)
        inside = inside && hiz_support(box, hiz_clip_plane(i, inward)) <= 0.0;
    return inside;
}

// The best multiple for a sphere, in the sense below: it turns the sum's gradient toward the point
// of least w on the circle where the plane cuts the sphere.
float hiz_multiple_for_sphere(float radius, float height, vec3 slopes, vec3 w_slopes)
{
    float squared = dot(slopes, slopes);
    float circle = inversesqrt(max(radius * radius * squared - height * height, HIZ_TINY_SQUARE));
    return (length(cross(slopes, w_slopes)) * height * circle - dot(slopes, w_slopes)) / squared;
}

// A lower bound on w over the part of the box that is inside a plane. There the plane's value is
// not positive, so w plus any positive multiple of it is at most w, and that sum's minimum over
// the whole box is a valid bound. The best multiple cancels w's slope along one of the box's axes.
float hiz_least_w_inside(hiz_box box, vec4 plane, inout bool is_outside)
{
    vec3 slopes = plane * box.axes, w_slopes = vec3(box.axes[0].w, box.axes[1].w, box.axes[2].w);
    float height = dot(plane, box.center) - dot(abs(plane), box.error), best = 0.0;
    is_outside = is_outside || height > hiz_rise(box, slopes);
    for (int axis = 0; axis < (HIZ_IS_SPHERE(box) ? 1 : 3); axis++) {
        float multiple = HIZ_IS_SPHERE(box)
                             ? hiz_multiple_for_sphere(box.extent.x, height, slopes, w_slopes)
                             : -w_slopes[axis] / slopes[axis];
        float bound = box.center.w - 2.0 * box.error.w + multiple * height -
                      hiz_rise(box, w_slopes + multiple * slopes);
        best = multiple > 0.0 && multiple < 1e6 && bound > best ? bound : best;
    }
    return best;
}
