// Objects as boxes in homogeneous window space, with a bound on rounding.
//
// There, xy / w is in pixels from the viewport's centre and z / w is nearness: the distance in
// window depth from the far plane. docs/promise.md argues the error bounds.
#include "storage.glsl"

#if __VERSION__ >= 400 || (defined(GL_ES) && __VERSION__ >= 320)
#define HIZ_AS_WRITTEN precise
#else
#define HIZ_AS_WRITTEN
#endif

#define HIZ_HUGE 1e24
#define HIZ_TINY 1e-24

struct hiz_view {
    mat4 to_window;
    vec3 nearness_error; // in bounding errors, these take the place of the third row
    vec4 base_error;     // and of the last column
    vec3 origin;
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
                    hiz_vec4(HIZ_AT_ORIGIN).xyz, hiz_layer(index, false), built);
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

// Large coordinates lose nothing if the origin comes off before any other sum.
vec3 hiz_near_origin(hiz_view view, vec3 point)
{
    HIZ_AS_WRITTEN vec3 offset = point - view.origin;
    return offset;
}

// `center` counts from the origin.
hiz_box hiz_place_aligned(hiz_view view, vec3 center, vec3 extent, float padding)
{
    return hiz_place(view, center, mat3x4(view.to_window), extent, abs(center) + extent, padding);
}

hiz_box hiz_place_corners(hiz_view view, vec3 low, vec3 high, float padding)
{
    vec3 extent = 0.5 * (high - low);
    return hiz_place_aligned(view, hiz_near_origin(view, low) + extent, extent, padding);
}

hiz_box hiz_place_oriented(hiz_view view, vec3 center, vec3 extent, mat4 to_world, float padding)
{
    mat3 turn = mat3(to_world);
    vec3 shift = hiz_near_origin(view, to_world[3].xyz);
    vec3 reach = mat3(abs(turn[0]), abs(turn[1]), abs(turn[2])) * (abs(center) + extent);
    vec4 last_row = vec4(to_world[0].w, to_world[1].w, to_world[2].w, to_world[3].w);
    // Two matrices round twice as often as one.
    hiz_box box = hiz_place(view, turn * center + shift, mat3x4(view.to_window) * turn, extent,
                            2.0 * (reach + abs(shift)), padding);
    box.trusted = box.trusted && last_row == vec4(0.0, 0.0, 0.0, 1.0);
    return box;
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
