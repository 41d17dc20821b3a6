// Projects any object to a box in homogeneous window space, with a bound on its rounding errors.
//
// In that space, xy / w is in pixels from the viewport's centre, and z / w is nearness (see
// uniforms.h). A box is a centre and three axes, so the greatest value of any linear function over
// it is one sum, with no loop over corners. A sphere is held as the box around it, and stands for
// the ellipsoid that touches that box's faces. docs/proof.md derives the error bounds.
#include "shaders/pyramid/storage.glsl"
#include "shaders/visibility/affine.glsl"

// A sphere's numbers are squared. They must stay below the first of these, and the second is added
// to each sum of squares in place of what may have underflowed.
#define HIZ_HUGE_ROOT 1e18
#define HIZ_TINY_SQUARE 1e-36

// A kernel may define this as a constant.
#ifndef HIZ_IS_SPHERE
#define HIZ_IS_SPHERE(object) (object).is_sphere
#endif

struct hiz_view {
    hiz_view_uniforms projection;
    hiz_origin_uniforms origin;
    float margin; // in world units
    int layer;
    bool is_built;
};

struct hiz_box {
    vec4 center;
    mat3x4 axes; // not scaled by the extent, so that a flat box still has three
    vec3 extent;
    vec4 error;    // the most that the host's rounding and ours can move a point of the box
    float padding; // in pixels
    int layer;
    bool is_valid; // if not, the box counts as visible
    bool is_sphere;
};

// The most that a linear function with these slopes along the axes rises from the centre.
float hiz_rise(hiz_box box, vec3 slopes)
{
    vec3 rises = slopes * box.extent;
    return HIZ_IS_SPHERE(box) ? sqrt(dot(rises, rises) + HIZ_TINY_SQUARE)
                              : dot(abs(slopes), box.extent);
}

// No coordinate of any point in the box is further than this from the centre's.
vec4 hiz_radius(hiz_box box)
{
    vec4 x = box.axes[0] * box.extent.x, y = box.axes[1] * box.extent.y;
    vec4 z = box.axes[2] * box.extent.z;
    return box.error + (HIZ_IS_SPHERE(box) ? sqrt(x * x + y * y + z * z + HIZ_TINY_SQUARE)
                                           : abs(x) + abs(y) + abs(z));
}

// The support function: no point of the box has a greater dot product with the plane.
float hiz_support(hiz_box box, vec4 plane)
{
    return dot(plane, box.center) + hiz_rise(box, plane * box.axes) + dot(abs(plane), box.error);
}

// The most that the matrix can make of a displacement with these magnitudes.
vec4 hiz_times_magnitudes(mat4 m, vec3 magnitudes)
{
    return abs(m[0]) * magnitudes.x + abs(m[1]) * magnitudes.y + abs(m[2]) * magnitudes.z;
}

// A sum's rounding error is in proportion to the magnitudes of its terms. `magnitudes` bounds those
// of the coordinates that go into the matrix.
hiz_box hiz_project(hiz_view view, vec3 center, mat3x4 axes, vec3 extent, bool is_sphere,
                    vec3 magnitudes, float padding)
{
    mat4 m = view.projection.to_window;
    vec4 terms = view.projection.base_error + abs(m[0]) * magnitudes.x + abs(m[1]) * magnitudes.y +
                 abs(m[2]) * magnitudes.z;
    terms.z = view.projection.base_error.z + dot(view.projection.nearness_error.xyz, magnitudes);
    hiz_box box = hiz_box(m * vec4(center, 1.0), axes, extent, terms * HIZ_ROUNDING, padding,
                          view.layer, view.is_built, is_sphere);
    // The sum is compared as bits, because a compiler may assume that floats are never NaN.
    uint sum = floatBitsToUint(terms.x + terms.y + terms.z + terms.w + abs(padding));
    uint limit = floatBitsToUint(HIZ_IS_SPHERE(box) ? HIZ_HUGE_ROOT : HIZ_HUGE);
    box.is_valid = box.is_valid && sum < limit && min(min(extent.x, extent.y), extent.z) >= 0.0 &&
                   padding >= 0.0;
    // A slightly larger radius covers the rounding of squares and their roots. It is never 0, as
    // that would make NaN of a root that has overflowed.
    if (HIZ_IS_SPHERE(box))
        box.extent = vec3(extent.x * (1.0 + 4.0 * HIZ_ROUNDING) + HIZ_TINY);
    return box;
}

// Under an encoding, depth follows from w, and the matrix's z only tells where the far plane is.
// So z becomes a constant, which is negative if the whole box lies past that plane.
hiz_box hiz_apply_encoding(hiz_box box)
{
    if (HIZ_IS_ENCODED) {
        vec4 radius = hiz_radius(box);
        bool is_past_far = box.center.z + radius.z < 0.0 &&
                           box.center.w - radius.w > hiz_pyramid.depth.encoding_end;
        box.center.z = is_past_far ? -HIZ_NEAREST_W : HIZ_NEAREST_W;
        box.axes[0].z = box.axes[1].z = box.axes[2].z = 0.0;
        box.error.z = HIZ_NEAREST_W * HIZ_ROUNDING;
    }
    return box;
}

// Large coordinates lose nothing if the origin is subtracted before any other sum.
vec3 hiz_subtract_origin(hiz_view view, vec3 point)
{
#if __VERSION__ >= 400 || (defined(GL_ES) && __VERSION__ >= 320)
    precise vec3 offset = point - view.origin.position;
    return offset;
#else
    // Without `precise`, a zero that the compiler cannot know keeps it from regrouping the sums.
    return uintBitsToFloat(floatBitsToUint(point - view.origin.position) ^ view.origin.zero);
#endif
}

// With an origin, the host may draw a point this far from where its world-space floats put it.
vec3 hiz_position_error(hiz_view view, vec3 world_magnitudes)
{
    vec3 powers_of_two = uintBitsToFloat(floatBitsToUint(world_magnitudes) & 0x7f800000u);
    return view.origin.rounding + view.origin.relative_error * powers_of_two;
}

// A negative extent is kept, since it marks the box as invalid.
vec3 hiz_grow(vec3 extent, vec3 growth)
{
    return mix(extent + growth, extent, lessThan(extent, vec3(0.0)));
}

// `center` is relative to the origin. A sphere grows equally on all axes, so that it stays one.
hiz_box hiz_project_aligned(hiz_view view, vec3 center, vec3 extent, bool is_sphere, float padding)
{
    if (view.origin.relative_error + view.margin > 0.0) {
        vec3 error = hiz_position_error(view, abs(view.origin.position + center) + extent);
        extent = hiz_grow(extent, view.margin + (is_sphere ? vec3(length(error)) : error));
    }
    return hiz_apply_encoding(hiz_project(view, center, mat3x4(view.projection.to_window), extent,
                                          is_sphere, abs(center) + extent, padding));
}

hiz_box hiz_project_corners(hiz_view view, vec3 low, vec3 high, float padding)
{
    vec3 extent = 0.5 * (high - low);
    vec3 center = hiz_subtract_origin(view, low) + extent;
    return hiz_project_aligned(view, center, extent, false, padding);
}

// How far each local coordinate can change when a point moves by one world unit. Gershgorin's bound
// on the axes' Gram matrix is exact for any rotation and scale. Returns false if the axes are too
// skewed or too flat for it.
bool hiz_local_steps(mat3 basis, bool is_sphere, out vec3 steps)
{
    vec3 squares = vec3(dot(basis[0], basis[0]), dot(basis[1], basis[1]), dot(basis[2], basis[2]));
    vec3 skews =
        abs(vec3(dot(basis[1], basis[2]), dot(basis[2], basis[0]), dot(basis[0], basis[1])));
    vec3 least = squares - skews.yzx - skews.zxy;
    steps = inversesqrt(max(least, HIZ_TINY)) * (1.0 + 1024.0 * HIZ_ROUNDING);
    steps = is_sphere ? vec3(max(max(steps.x, steps.y), steps.z)) : steps;
    return all(greaterThan(least, 0.25 * squares + HIZ_TINY));
}

hiz_box hiz_project_oriented(hiz_view view, vec3 center, vec3 extent, bool is_sphere, mat4 to_world,
                             float padding)
{
    mat4 to_window = view.projection.to_window;
    mat3 basis = mat3(to_world), magnitudes = mat3(abs(basis[0]), abs(basis[1]), abs(basis[2]));
    vec3 shift = hiz_subtract_origin(view, to_world[3].xyz);

    // World-space allowances grow the box where they can, since that is tighter than an error.
    vec4 error = vec4(0.0);
    if (view.origin.relative_error + view.margin > 0.0) {
        vec3 world = abs(to_world[3].xyz) + magnitudes * (abs(center) + extent), steps;
        vec3 rounding = hiz_position_error(view, world);
        if (hiz_local_steps(basis, is_sphere, steps))
            extent = hiz_grow(extent, (view.margin + length(rounding)) * steps);
        else
            error = hiz_times_magnitudes(to_window, view.margin + rounding);
    }
    vec3 local = abs(center) + extent;
    // Two matrices round twice as often as one.
    hiz_box box = hiz_project(view, basis * center + shift, mat3x4(to_window) * basis, extent,
                              is_sphere, 2.0 * (magnitudes * local + abs(shift)), padding);

    // An inverted matrix often has a last row that is off by rounding. Whether the host uses the w
    // that results or drops it, a point moves by no more than the error that is added here.
    float w_error = dot(hiz_off_affine(to_world), vec4(local, 1.0));
    if (w_error != 0.0) {
        vec4 moved = hiz_times_magnitudes(to_window, abs(view.origin.position));
        error += w_error * (1.0 + 16.0 * HIZ_ROUNDING) * (moved + abs(to_window[3]));
    }
    box.error += error;
    box.is_valid = box.is_valid && hiz_is_affine(to_world) &&
                   floatBitsToUint(dot(error, vec4(1.0))) < floatBitsToUint(HIZ_HUGE);
    return hiz_apply_encoding(box);
}

// A sprite is a point with this padding. GL draws no point smaller than a pixel.
float hiz_sprite_padding(float size)
{
    return size >= 0.0 && size < 1.0 ? 0.5 : 0.5 * size;
}
