// Reads the host's objects as boxes.
#include "box.glsl"
#include "job.glsl"

#define SHAPE_MIN_MAX 1u
#define SHAPE_SPHERE 3u
#define SHAPE_SPRITE 4u
#define IS_GENERAL ((VARIANT & OBJECTS_ARE_GENERAL) != 0)
#define IS_IN_TREE ((VARIANT & OBJECTS_ARE_IN_TREE) != 0)

#if (VARIANT & OBJECTS_ARE_IN_PAIRS) != 0
layout(std430, binding = OBJECTS_BOUNDS) readonly buffer bounds_block { vec2 pairs[]; };

mat2x3 read_parts(uint object, uint shape)
{
    uint at = element_at(OBJECTS_BOUNDS, object) / 2u;
    return mat2x3(pairs[at], pairs[at + 1u], pairs[at + 2u]);
}
#else
layout(std430, binding = OBJECTS_BOUNDS) readonly buffer bounds_block { uint bounds[]; };

vec3 read_vec3(uint at)
{
    return uintBitsToFloat(uvec3(bounds[at], bounds[at + 1u], bounds[at + 2u]));
}

mat2x3 read_parts(uint object, uint shape)
{
    uint at = element_at(OBJECTS_BOUNDS, object), second = at + job_word(OBJECTS_SECOND_PART);
    return mat2x3(read_vec3(at + job_word(OBJECTS_FIRST_PART)),
                  shape < SHAPE_SPHERE ? read_vec3(second) : vec3(uintBitsToFloat(bounds[second])));
}
#endif

#if IS_GENERAL && !IS_IN_TREE
layout(std430, binding = OBJECTS_TRANSFORMS) readonly buffer table_block { uint transforms[]; };
layout(std430, binding = OBJECTS_INDICES) readonly buffer indices_block { uint indices[]; };
#if STORAGE_BLOCKS > 4
layout(std430, binding = 4) readonly buffer live_block { uint live[]; };
#else
#define live indices
#endif

bool is_live(uint object)
{
    return !job_flag(OBJECTS_HAS_LIVE_COUNT) ||
           job_word(JOB_START) + object < live[element_at(OBJECTS_LIVE(STORAGE_BLOCKS), 0u)];
}

vec4 read_column(uint at, float last_if_absent)
{
    uint down = job_word(OBJECTS_ROW_STEP);
    uvec3 bits = uvec3(transforms[at], transforms[at + down], transforms[at + 2u * down]);
    float last = last_if_absent;
    if (job_flag(OBJECTS_HAS_FOURTH_ROW))
        last = uintBitsToFloat(transforms[at + 3u * down]);
    return vec4(uintBitsToFloat(bits), last);
}

hiz_box place_transformed(hiz_view view, uint object, vec3 center, vec3 extent, bool is_sphere,
                          float padding)
{
    uint index =
        job_flag(OBJECTS_HAS_INDICES) ? indices[element_at(OBJECTS_INDICES, object)] : object;
    bool is_in_table = index < job_word(OBJECTS_TRANSFORM_COUNT);
    uint at = element_at(OBJECTS_TRANSFORMS, is_in_table ? index : 0u);
    uint across = job_word(OBJECTS_COLUMN_STEP);
    mat4 to_world = mat4(read_column(at, 0.0), read_column(at + across, 0.0),
                         read_column(at + 2u * across, 0.0), read_column(at + 3u * across, 1.0));
    hiz_box box = hiz_place_oriented(view, center, extent, is_sphere, to_world, padding);
    box.trusted = box.trusted && is_in_table;
    return box;
}
#else
#define is_live(object) true
#endif

hiz_box read_box(hiz_view view, uint object, float padding)
{
    uint shape = IS_GENERAL ? job_word(OBJECTS_SHAPE) : SHAPE_MIN_MAX;
    mat2x3 parts = read_parts(object, shape);
    vec3 first = parts[0], second = parts[1];
    if (shape == SHAPE_SPRITE) {
        float size = job_flag(OBJECTS_SPRITE_SIZE) ? job_float(OBJECTS_SPRITE_SIZE) : second.x;
        padding = size < 0.0 ? size : padding + hiz_sprite_padding(size);
        second = vec3(0.0);
    }

    bool has_corners = shape == SHAPE_MIN_MAX;
    vec3 extent = has_corners ? 0.5 * (second - first) : second;
    vec3 to_center = has_corners ? extent : vec3(0.0);
    bool is_sphere = shape == SHAPE_SPHERE;
    vec3 center = hiz_near_origin(view, first) + to_center;
    hiz_box box = hiz_place_aligned(view, center, extent, is_sphere, padding);
#if IS_GENERAL && !IS_IN_TREE
    if (job_flag(OBJECTS_COLUMN_STEP))
        box = place_transformed(view, object, first + to_center, extent, is_sphere, padding);
#endif
    if (is_sphere)
        box = hiz_face_eye(box);
    return box;
}
