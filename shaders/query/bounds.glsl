// Reads the two parts of an element of the host's bounds.
#include "shaders/core/kernel.glsl"

#define HAS_SHAPE(shape) ((VARIANT & OBJECTS_SHAPE_MASK) == OBJECTS_SHAPE(shape))
#define HAS_CORNERS HAS_SHAPE(1)
#define IS_SPHERE HAS_SHAPE(3)
#define IS_SPRITE HAS_SHAPE(4)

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

mat2x3 read_parts(uint index)
{
    const int SECOND = (VARIANT & BOUNDS_HAVE_GAP) != 0 ? 4 : 3, LAST = SECOND + SECOND_FLOATS - 1;
    uint at = element_at(OBJECTS_BOUNDS_BINDING, index) / uint(BOUNDS_WIDTH);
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

mat2x3 read_parts(uint index)
{
    uint at = element_at(OBJECTS_BOUNDS_BINDING, index);
    uint second = at + parameters.objects.second_part;
    return mat2x3(read_vec3(at + parameters.objects.first_part),
                  SECOND_FLOATS == 3 ? read_vec3(second) : vec3(uintBitsToFloat(bounds[second])));
}
#endif
