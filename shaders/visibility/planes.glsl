// Bounds a box in window space by nine planes: its three front faces, and the six edges of its
// silhouette. No point (x, y, nearness, 1) of the box has a positive dot product with any of them.
#include "shaders/visibility/cone.glsl"

// The planes that belong to one axis: the front face across it, and the two edges along it.
struct hiz_planes {
    vec4 face;
    vec3 left, right; // these have no factor for nearness
};

// Moves a guessed plane out until the box, with its errors, is proven to lie behind it. A bad guess
// thus costs tightness and never hides the box. If nothing can be proven, the plane is all zeros,
// which excludes nothing.
vec4 hiz_make_conservative(hiz_box box, float least_w, vec4 plane)
{
    float scale = dot(abs(plane), vec4(1.0));
    plane *= 1.0 / scale;
    float excess = max(hiz_support(box, plane), 0.0) / least_w;
    plane.w -= excess * (1.0 + HIZ_ROUNDING);
    bool is_proven = floatBitsToUint(scale) < floatBitsToUint(1e36) && scale > 1e-30 &&
                     excess < HIZ_HUGE && plane.z >= 0.0;
    return is_proven ? plane : vec4(0.0);
}

// The plane through a point and along two directions: their cross product in four dimensions.
vec4 hiz_plane_through(vec4 point, vec4 u, vec4 v)
{
    vec3 normal = cross(u.xyw, v.xyw);
    vec3 rest = u.z * cross(v.xyw, point.xyw) + v.z * cross(point.xyw, u.xyw) + point.z * normal;
    return vec4(-rest.xy, dot(normal, point.xyw), -rest.z);
}

// The line on screen through a point and along a direction.
vec3 hiz_edge_through(hiz_box box, float least_w, vec4 point, vec4 direction)
{
    vec3 line = cross(point.xyw, direction.xyw);
    return hiz_make_conservative(box, least_w, vec4(line.xy, 0.0, line.z)).xyw;
}

hiz_planes hiz_box_planes(hiz_box box, float least_w, int axis)
{
    // The axes are rotated to put the wanted one first.
    mat3x4 axes = box.axes;
    vec4 x = axis == 0 ? axes[0] : axis == 1 ? axes[1] : axes[2];
    vec4 y = axis == 0 ? axes[1] : axis == 1 ? axes[2] : axes[0];
    vec4 z = axis == 0 ? axes[2] : axis == 1 ? axes[0] : axes[1];
    box.extent = axis == 0 ? box.extent : axis == 1 ? box.extent.yzx : box.extent.zxy;
    box.axes = mat3x4(x, y, z);

    // By Cramer's rule, `offset` is the way from the eye to the centre along each axis, times the
    // axes' determinant. A face shows if the eye lies outside the box along its axis.
    mat3 normals = mat3(cross(y.xyw, z.xyw), cross(z.xyw, x.xyw), cross(x.xyw, y.xyw));
    vec3 offset = box.center.xyw * normals;
    bvec3 shows_face = greaterThan(abs(offset), abs(dot(x.xyw, normals[0])) * box.extent);
    vec3 side = mix(vec3(1.0), vec3(-1.0), lessThan(offset, vec3(0.0)));
    float handedness = dot(hiz_plane_through(box.center, y, z), x) < 0.0 ? -1.0 : 1.0;
    vec3 to_front = handedness * side * box.extent;

    vec4 face = hiz_plane_through(box.center + to_front.x * x, y, z);
    // An edge is on the silhouette where a face that shows meets one that does not.
    vec4 u = to_front.y * y, v = to_front.z * z;
    vec4 along = handedness * side.y * side.z * x;
    return hiz_planes(
        hiz_make_conservative(box, least_w, side.x * face),
        hiz_edge_through(box, least_w, box.center + u + (shows_face.y ? -v : v), along),
        hiz_edge_through(box, least_w, box.center + v + (shows_face.z ? -u : u), -along));
}

// A sphere has a cone instead, which takes the place of the first two axes' planes.
hiz_planes hiz_make_planes(hiz_box box, float least_w, int axis)
{
    hiz_planes planes;
    if (HIZ_IS_SPHERE(box)) {
        hiz_cone cone = hiz_make_cone(box);
        planes = hiz_planes(cone.front, axis == 0 ? cone.across : cone.limit, cone.up);
    } else {
        planes = hiz_box_planes(box, least_w, axis);
    }
    return planes;
}

hiz_cone hiz_cone_in(hiz_planes x, hiz_planes y)
{
    return hiz_cone(x.face, x.left, x.right, y.left);
}
