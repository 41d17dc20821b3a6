// Reads the host's objects as boxes.
#include "shaders/query/live_count.glsl"

#define HAS_SHAPE(shape) ((VARIANT & OBJECTS_SHAPE_MASK) == OBJECTS_SHAPE(shape))
#define HAS_CORNERS HAS_SHAPE(1)
#define IS_SPHERE HAS_SHAPE(3)
#define IS_SPRITE HAS_SHAPE(4)
#define HAS_LAYOUT(layout) ((VARIANT & OBJECTS_LAYOUT_MASK) == OBJECTS_LAYOUT(layout))

#define HIZ_IS_SPHERE(object) IS_SPHERE
#include "shaders/visibility/box.glsl"

// The second part of the bounds has three floats or one.
#define SECOND_FLOATS (IS_SPHERE || IS_SPRITE ? 1 : 3)

#if (VARIANT & (BOUNDS_ARE_VEC2 | BOUNDS_ARE_VEC4)) != 0
#if (VARIANT & BOUNDS_ARE_VEC4) != 0
#define BOUNDS_VECTOR vec4
#define BOUNDS_WIDTH 4
#else
#define BOUNDS_VECTOR vec2
#define BOUNDS_WIDTH 2
#endif
layout(std430, binding = OBJECTS_BOUNDS_BINDING) readonly buffer bounds_block {
    BOUNDS_VECTOR bounds[];
};

mat2x3 read_parts(uint object)
{
    const int SECOND = (VARIANT & BOUNDS_HAVE_GAP) != 0 ? 4 : 3, LAST = SECOND + SECOND_FLOATS - 1;
    uint at = element_at(OBJECTS_BOUNDS_BINDING, object) / uint(BOUNDS_WIDTH);
    BOUNDS_VECTOR vectors[LAST / BOUNDS_WIDTH + 1];
    for (int i = 0; i <= LAST / BOUNDS_WIDTH; i++)
        vectors[i] = bounds[at + uint(i)];
#define FLOAT(i) vectors[(i) / BOUNDS_WIDTH][(i) % BOUNDS_WIDTH]
    return mat2x3(FLOAT(0), FLOAT(1), FLOAT(2), FLOAT(SECOND), FLOAT((SECOND + LAST) / 2),
                  FLOAT(LAST));
}
#else
layout(std430, binding = OBJECTS_BOUNDS_BINDING) readonly buffer bounds_block { uint bounds[]; };

vec3 read_vec3(uint at)
{
    return uintBitsToFloat(uvec3(bounds[at], bounds[at + 1u], bounds[at + 2u]));
}

mat2x3 read_parts(uint object)
{
    uint at = element_at(OBJECTS_BOUNDS_BINDING, object);
    uint second = at + parameters.objects.second_part;
    return mat2x3(read_vec3(at + parameters.objects.first_part),
                  SECOND_FLOATS == 3 ? read_vec3(second) : vec3(uintBitsToFloat(bounds[second])));
}
#endif

#if !HAS_LAYOUT(0)
#include "shaders/query/transforms.glsl"
#endif

hiz_box read_box(hiz_view view, uint object, float padding)
{
    mat2x3 parts = read_parts(object);
    vec3 first = parts[0], second = parts[1];
    if (IS_SPRITE) {
        uint common_size = floatBitsToUint(parameters.objects.sprite_size);
        float size = common_size != 0u ? parameters.objects.sprite_size : second.x;
        padding = size < 0.0 ? size : padding + hiz_sprite_padding(size);
        second = vec3(0.0);
    }
    vec3 extent = HAS_CORNERS ? 0.5 * (second - first) : second;
#if HAS_LAYOUT(0)
    vec3 start = hiz_subtract_origin(view, first);
    return hiz_project_aligned(view, HAS_CORNERS ? start + extent : start, extent, IS_SPHERE,
                               padding);
#else
    mat4 to_world;
    bool has_transform = read_transform(object, to_world);
    hiz_box box = hiz_project_oriented(view, HAS_CORNERS ? first + extent : first, extent,
                                       IS_SPHERE, to_world, padding);
    box.is_valid = box.is_valid && has_transform;
    return box;
#endif
}
