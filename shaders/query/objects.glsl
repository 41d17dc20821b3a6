// Reads the host's objects as boxes.
#include "shaders/core/kernel.glsl"
#include "shaders/visibility/box.glsl"

#define SHAPE_MIN_MAX 1u
#define SHAPE_SPHERE 3u
#define SHAPE_SPRITE 4u
#define IS_GENERAL ((VARIANT & OBJECTS_ARE_GENERAL) != 0)
#define IS_IN_BVH ((VARIANT & OBJECTS_ARE_IN_BVH) != 0)

#if (VARIANT & OBJECTS_ARE_IN_PAIRS) != 0
layout(std430, binding = OBJECTS_BOUNDS_BINDING) readonly buffer bounds_block { vec2 pairs[]; };

mat2x3 read_parts(uint object, uint shape)
{
    uint at = element_at(OBJECTS_BOUNDS_BINDING, object) / 2u;
    return mat2x3(pairs[at], pairs[at + 1u], pairs[at + 2u]);
}
#else
layout(std430, binding = OBJECTS_BOUNDS_BINDING) readonly buffer bounds_block { uint bounds[]; };

vec3 read_vec3(uint at)
{
    return uintBitsToFloat(uvec3(bounds[at], bounds[at + 1u], bounds[at + 2u]));
}

mat2x3 read_parts(uint object, uint shape)
{
    uint at = element_at(OBJECTS_BOUNDS_BINDING, object);
    uint second = at + parameters.objects.second_part;
    return mat2x3(read_vec3(at + parameters.objects.first_part),
                  shape < SHAPE_SPHERE ? read_vec3(second) : vec3(uintBitsToFloat(bounds[second])));
}
#endif

#if IS_GENERAL && !IS_IN_BVH
layout(std430, binding = OBJECTS_TRANSFORMS_BINDING) readonly buffer transforms_block {
    uint transforms[];
};
layout(std430, binding = OBJECTS_INDICES_BINDING) readonly buffer indices_block {
    uint indices[];
};
#if STORAGE_BLOCKS > 4
layout(std430, binding = 4) readonly buffer live_block { uint live[]; };
#else
#define live indices
#endif

bool is_live(uint object)
{
    return !parameters.objects.has_live_count ||
           FIRST_OBJECT + object < live[element_at(OBJECTS_LIVE_BINDING(STORAGE_BLOCKS), 0u)];
}

vec4 read_column(uint at, float last_if_absent)
{
    uint down = parameters.objects.row_step;
    uvec3 bits = uvec3(transforms[at], transforms[at + down], transforms[at + 2u * down]);
    float last = last_if_absent;
    if (parameters.objects.has_fourth_row)
        last = uintBitsToFloat(transforms[at + 3u * down]);
    return vec4(uintBitsToFloat(bits), last);
}

hiz_box project_transformed(hiz_view view, uint object, vec3 center, vec3 extent, bool is_sphere,
                            float padding)
{
    uint index = object;
    if (parameters.objects.has_indices)
        index = indices[element_at(OBJECTS_INDICES_BINDING, object)];
    bool is_in_table = index < parameters.objects.transform_count;
    uint at = element_at(OBJECTS_TRANSFORMS_BINDING, is_in_table ? index : 0u);
    uint across = parameters.objects.column_step;
    mat4 to_world = mat4(read_column(at, 0.0), read_column(at + across, 0.0),
                         read_column(at + 2u * across, 0.0), read_column(at + 3u * across, 1.0));
    hiz_box box = hiz_project_oriented(view, center, extent, is_sphere, to_world, padding);
    box.is_valid = box.is_valid && is_in_table;
    return box;
}
#else
#define is_live(object) true
#endif

hiz_box read_box(hiz_view view, uint object, float padding)
{
    uint shape = IS_GENERAL ? parameters.objects.shape : SHAPE_MIN_MAX;
    mat2x3 parts = read_parts(object, shape);
    vec3 first = parts[0], second = parts[1];
    if (shape == SHAPE_SPRITE) {
        uint common_size = floatBitsToUint(parameters.objects.sprite_size);
        float size = common_size != 0u ? parameters.objects.sprite_size : second.x;
        padding = size < 0.0 ? size : padding + hiz_sprite_padding(size);
        second = vec3(0.0);
    }

    bool has_corners = shape == SHAPE_MIN_MAX;
    vec3 extent = has_corners ? 0.5 * (second - first) : second;
    vec3 to_center = has_corners ? extent : vec3(0.0);
    bool is_sphere = shape == SHAPE_SPHERE;
    vec3 center = hiz_subtract_origin(view, first) + to_center;
    hiz_box box = hiz_project_aligned(view, center, extent, is_sphere, padding);
#if IS_GENERAL && !IS_IN_BVH
    if (parameters.objects.column_step != 0u)
        box = project_transformed(view, object, first + to_center, extent, is_sphere, padding);
#endif
    return box;
}
