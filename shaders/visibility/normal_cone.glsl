// Whether all triangles of a cluster face away from the eye.
//
// An affine transform keeps a point on its side of every plane. So the line of sight is taken into
// the mesh's coordinates, where the cone is exact under any scale or shear.
#include "shaders/visibility/box.glsl"

// Triangles that are seen almost edge-on stay, since snapping may turn them over.
#define HIZ_CONE_SLACK (1.0 / 512.0)
#define HIZ_CONE_ROUNDING (4.0 * HIZ_ROUNDING)

// Its columns are the cross products of the other two, so its transpose is the adjugate.
mat3 hiz_cofactors(mat3 m)
{
    return mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
}

// The sums of the magnitudes of their terms, which bound the cofactors' rounding.
mat3 hiz_cofactor_terms(mat3 m)
{
    vec3 x = abs(m[0]), y = abs(m[1]), z = abs(m[2]);
    return mat3(y.yzx * z.zxy + y.zxy * z.yzx, z.yzx * x.zxy + z.zxy * x.yzx,
                x.yzx * y.zxy + x.zxy * y.yzx);
}

// The eye is the homogeneous point where x, y and w are 0; in a parallel view, that is a direction.
// It is scaled to lie on the side where nearness rises, and is all zero if that side is in doubt.
vec4 hiz_find_eye(hiz_view view, out vec4 error)
{
    mat4 rows = transpose(view.projection.to_window);
    mat3 sides = mat3(rows[0].xyz, rows[1].xyz, rows[3].xyz);
    vec3 shift = view.projection.to_window[3].xyw;
    mat3 cofactors = hiz_cofactors(sides), terms = hiz_cofactor_terms(sides);
    vec4 eye = vec4(-(cofactors * shift), dot(sides[0], cofactors[0]));
    error = HIZ_CONE_ROUNDING * vec4(terms * abs(shift), dot(abs(sides[0]), terms[0]));
    // Under an encoding, z says nothing of nearness, but the view is a perspective one.
    vec4 nearness = HIZ_IS_ENCODED ? vec4(0.0, 0.0, 0.0, 1.0) : rows[2];
    float side = dot(nearness, eye);
    return abs(side) > dot(abs(nearness), error) ? sign(side) * eye : vec4(0.0);
}

// They do if the cosine between the axis and the line of sight to the apex passes the cutoff.
bool hiz_faces_away(hiz_view view, vec3 apex, vec3 axis, float cutoff, mat4 to_world)
{
    mat3 basis = mat3(to_world);
    vec3 shift = hiz_subtract_origin(view, to_world[3].xyz);
    vec3 spread = mat3(abs(basis[0]), abs(basis[1]), abs(basis[2])) * abs(apex);
    vec3 world = spread + abs(to_world[3].xyz), terms = spread + abs(shift);
    float w_error = dot(hiz_off_affine(to_world), vec4(abs(apex), 1.0));
    vec3 apex_error =
        HIZ_ROUNDING * terms + hiz_position_error(view, world) + 2.0 * w_error * world;

    vec4 eye_error, eye = hiz_find_eye(view, eye_error);
    vec3 sight = (basis * apex + shift) * eye.w - eye.xyz;
    vec3 error = eye_error.xyz + eye_error.w * terms + abs(eye.w) * apex_error;

    mat3 cofactors = hiz_cofactors(basis), cofactor_terms = hiz_cofactor_terms(basis);
    bool keeps_winding =
        dot(basis[0], cofactors[0]) > HIZ_CONE_ROUNDING * dot(abs(basis[0]), cofactor_terms[0]);
    sight = sight * cofactors;
    float doubt = dot(error * cofactor_terms, vec3(1.0));

    // The size is compared as bits, because a compiler may assume that floats are never NaN.
    float size = dot(abs(sight), vec3(1.0)) + doubt;
    float cone_size = dot(abs(vec4(axis, cutoff)), vec4(1.0));
    bool is_in_range = floatBitsToUint(size) < floatBitsToUint(HIZ_HUGE) && size > HIZ_TINY &&
                       floatBitsToUint(cone_size) < floatBitsToUint(HIZ_HUGE);
    sight /= size;
    return view.is_built && hiz_is_affine(to_world) && keeps_winding && is_in_range &&
           dot(sight, axis) > (cutoff + HIZ_CONE_SLACK) * length(sight) + cone_size * doubt / size;
}
