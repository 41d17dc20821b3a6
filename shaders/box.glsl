// Objects as boxes in homogeneous window space, with a bound on rounding.
//
// There, xy / w is in pixels from the viewport's centre and z / w is nearness: the distance in
// window depth from the far plane or, under an encoding, HIZ_NEAREST_W / w. docs/promise.md argues
// the error bounds.
#include "storage.glsl"

// A transform counts as affine if its last row is this close to (0, 0, 0, 1).
#define HIZ_AFFINE_TOLERANCE (1.0 / 16384.0)

struct hiz_view {
    mat4 to_window;
    vec3 nearness_error; // in bounding errors, these take the place of the third row
    vec4 base_error;     // and of the last column
    vec3 origin;
    vec4 origin_error; // see HIZ_ORIGIN_WORDS; zero without an origin
    float margin;      // in world units
    int layer;
    bool built;
};

struct hiz_box {
    vec4 center;
    mat3x4 axes; // not scaled by the extent, so that a flat box still has three
    vec3 extent;
    vec4 error; // the most that the host's rounding and ours can move a point of the box
    float padding;
    int layer;
    bool trusted;
};

hiz_view hiz_get_view(uint index)
{
    int at = HIZ_AT_VIEWS + HIZ_VIEW_WORDS * int(min(index, uint(HIZ_MAX_VIEWS - 1)));
    bool built = index < hiz_word(HIZ_AT_BUILT_VIEWS) && hiz_flag(HIZ_AT_HAS_FARTHEST);
    return hiz_view(mat4(hiz_vec4(at), hiz_vec4(at + 4), hiz_vec4(at + 8), hiz_vec4(at + 12)),
                    hiz_vec4(at + HIZ_VIEW_NEARNESS_ERROR).xyz, hiz_vec4(at + HIZ_VIEW_BASE_ERROR),
                    hiz_vec4(HIZ_AT_ORIGIN).xyz, hiz_vec4(HIZ_AT_ORIGIN + 4), 0.0,
                    hiz_layer(index, false), built);
}

// No coordinate of the box strays further than this from its centre's.
vec4 hiz_radius(hiz_box box)
{
    return box.error + abs(box.axes[0]) * box.extent.x + abs(box.axes[1]) * box.extent.y +
           abs(box.axes[2]) * box.extent.z;
}

// No point of the box has a greater dot product with the plane.
float hiz_support(hiz_box box, vec4 plane)
{
    return dot(plane, box.center) + dot(abs(plane * box.axes), box.extent) +
           dot(abs(plane), box.error);
}

vec4 hiz_times_magnitudes(mat4 m, vec3 vector)
{
    return abs(m[0]) * vector.x + abs(m[1]) * vector.y + abs(m[2]) * vector.z;
}

// `reach` bounds the magnitudes that met in the sums which gave the box's points.
hiz_box hiz_place(hiz_view view, vec3 center, mat3x4 axes, vec3 extent, vec3 reach, float padding)
{
    mat4 m = view.to_window;
    vec4 size = view.base_error + abs(m[0]) * reach.x + abs(m[1]) * reach.y + abs(m[2]) * reach.z;
    size.z = view.base_error.z + dot(view.nearness_error, reach);
    hiz_box box = hiz_box(m * vec4(center, 1.0), axes, extent, size * HIZ_ROUNDING, padding,
                          view.layer, view.built);
    // Compared as bits, because a compiler may assume that floats are never NaN.
    uint magnitude = floatBitsToUint(size.x + size.y + size.z + size.w + abs(padding));
    box.trusted = box.trusted && magnitude < floatBitsToUint(HIZ_HUGE) &&
                  min(min(extent.x, extent.y), extent.z) >= 0.0 && padding >= 0.0;
    return box;
}

// Under an encoding, the matrix's z only tells where the far plane is, and depth follows from w.
// So z becomes a constant, which is negative if the whole box lies past that plane.
hiz_box hiz_apply_encoding(hiz_box box)
{
    if (HIZ_IS_ENCODED) {
        vec4 radius = hiz_radius(box);
        bool is_past_far = box.center.z + radius.z < 0.0 &&
                           box.center.w - radius.w > hiz_float(HIZ_AT_ENCODING_END);
        box.center.z = is_past_far ? -HIZ_NEAREST_W : HIZ_NEAREST_W;
        box.axes[0].z = box.axes[1].z = box.axes[2].z = 0.0;
        box.error.z = HIZ_NEAREST_W * HIZ_ROUNDING;
    }
    return box;
}

// Large coordinates lose nothing if the origin comes off before any other sum.
vec3 hiz_near_origin(hiz_view view, vec3 point)
{
#if __VERSION__ >= 400 || (defined(GL_ES) && __VERSION__ >= 320)
    precise vec3 offset = point - view.origin;
    return offset;
#else
    // Without `precise`, a zero that the compiler cannot know keeps it from regrouping the sums.
    return uintBitsToFloat(floatBitsToUint(point - view.origin) ^ hiz_word(HIZ_AT_ZERO));
#endif
}

// With an origin, how far the host may draw a point from where its floats in the world say.
vec3 hiz_position_error(hiz_view view, vec3 world_magnitudes)
{
    vec3 powers_of_two = uintBitsToFloat(floatBitsToUint(world_magnitudes) & 0x7f800000u);
    return view.origin_error.xyz + view.origin_error.w * powers_of_two;
}

// A negative extent stays, since it puts the box in doubt.
vec3 hiz_grow(vec3 extent, vec3 growth)
{
    return mix(extent + growth, extent, lessThan(extent, vec3(0.0)));
}

// `center` counts from the origin. The cube around a sphere stays a cube.
hiz_box hiz_place_aligned(hiz_view view, vec3 center, vec3 extent, bool is_sphere, float padding)
{
    if (view.origin_error.w + view.margin > 0.0) {
        vec3 error = hiz_position_error(view, abs(view.origin + center) + extent);
        extent = hiz_grow(extent, view.margin + (is_sphere ? vec3(length(error)) : error));
    }
    return hiz_apply_encoding(
        hiz_place(view, center, mat3x4(view.to_window), extent, abs(center) + extent, padding));
}

hiz_box hiz_place_corners(hiz_view view, vec3 low, vec3 high, float padding)
{
    vec3 extent = 0.5 * (high - low);
    return hiz_place_aligned(view, hiz_near_origin(view, low) + extent, extent, false, padding);
}

// How far a step of one world unit can go along each of an object's axes, by Gershgorin's bound.
// It is exact for any rotation and scale. False if the axes are too skewed, or flat, to have one.
bool hiz_local_steps(mat3 turn, bool is_sphere, out vec3 steps)
{
    vec3 squares = vec3(dot(turn[0], turn[0]), dot(turn[1], turn[1]), dot(turn[2], turn[2]));
    vec3 skews = abs(vec3(dot(turn[1], turn[2]), dot(turn[2], turn[0]), dot(turn[0], turn[1])));
    vec3 least = squares - skews.yzx - skews.zxy;
    steps = inversesqrt(max(least, HIZ_TINY)) * (1.0 + 1024.0 * HIZ_ROUNDING);
    steps = is_sphere ? vec3(max(max(steps.x, steps.y), steps.z)) : steps;
    return all(greaterThan(least, 0.25 * squares + HIZ_TINY));
}

hiz_box hiz_place_oriented(hiz_view view, vec3 center, vec3 extent, bool is_sphere, mat4 to_world,
                           float padding)
{
    mat3 turn = mat3(to_world), magnitudes = mat3(abs(turn[0]), abs(turn[1]), abs(turn[2]));
    vec3 shift = hiz_near_origin(view, to_world[3].xyz);
    vec4 error = vec4(0.0);
    if (view.origin_error.w + view.margin > 0.0) {
        vec3 world = abs(to_world[3].xyz) + magnitudes * (abs(center) + extent), steps;
        vec3 rounding = hiz_position_error(view, world);
        if (hiz_local_steps(turn, is_sphere, steps))
            extent = hiz_grow(extent, (view.margin + length(rounding)) * steps);
        else
            error = hiz_times_magnitudes(view.to_window, view.margin + rounding);
    }
    vec3 local = abs(center) + extent;
    // Two matrices round twice as often as one.
    hiz_box box = hiz_place(view, turn * center + shift, mat3x4(view.to_window) * turn, extent,
                            2.0 * (magnitudes * local + abs(shift)), padding);

    // An inverted matrix often has a last row that is off by rounding. Whether the host uses the w
    // that results or drops it, that moves a point by no more than this.
    vec4 off_row = abs(vec4(to_world[0].w, to_world[1].w, to_world[2].w, to_world[3].w - 1.0));
    float w_error = dot(off_row, vec4(local, 1.0));
    if (w_error != 0.0) {
        vec4 moved = hiz_times_magnitudes(view.to_window, abs(view.origin));
        error += w_error * (1.0 + 16.0 * HIZ_ROUNDING) * (moved + abs(view.to_window[3]));
    }
    box.error += error;
    box.trusted = box.trusted &&
                  hiz_greatest(floatBitsToUint(off_row)) <= floatBitsToUint(HIZ_AFFINE_TOLERANCE) &&
                  floatBitsToUint(dot(error, vec4(1.0))) < floatBitsToUint(HIZ_HUGE);
    return hiz_apply_encoding(box);
}

// Turns the cube around a sphere to face the eye, where its outline is smallest.
hiz_box hiz_face_eye(hiz_box cube)
{
    mat4x3 rows = transpose(cube.axes);
    vec3 ray = cube.center.w * cross(rows[0], rows[1]) + cube.center.y * cross(rows[3], rows[0]) +
               cube.center.x * cross(rows[1], rows[3]);
    float scale = abs(ray.x) + abs(ray.y) + abs(ray.z);
    if (scale > HIZ_TINY && scale < HIZ_HUGE) {
        ray = normalize(ray / scale);
        vec3 side = normalize(cross(ray, abs(ray.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0)));
        cube.axes = cube.axes * mat3(side, cross(ray, side), ray);
        cube.extent *= 1.0 + 16.0 * HIZ_ROUNDING;
        cube.error *= 2.0;
    }
    return cube;
}

// GL draws no point smaller than a pixel.
float hiz_sprite_padding(float size)
{
    return size >= 0.0 && size < 1.0 ? 0.5 : 0.5 * size;
}
