// Reads the two parts of an element of the host's bounds.
#include "shaders/core/kernel.glsl"

#define HAS_SHAPE(shape) ((VARIANT & OBJECTS_SHAPE_MASK) == OBJECTS_SHAPE(shape))
#define HAS_CORNERS HAS_SHAPE(1)
#define IS_SPHERE HAS_SHAPE(3)
#define IS_SPRITE HAS_SHAPE(4)

// The second part of the bounds has three floats or, for spheres and sprites, one.
#define SECOND_FLOATS ((VARIANT & OBJECTS_SHAPE_MASK) >= OBJECTS_SHAPE(3) ? 1 : 3)

#define BOUNDS_BLOCK layout(std430, binding = OBJECTS_BOUNDS_BINDING) readonly buffer

#if MAY_HAVE(BOUNDS_ARE_VEC4)
BOUNDS_BLOCK bounds_vec4_block { vec4 bounds_vec4s[]; };
#define bounds_vec4(at) bounds_vec4s[at]
#else
#define bounds_vec4(at) vec4(0.0)
#endif

#if MAY_HAVE(BOUNDS_ARE_VEC2)
BOUNDS_BLOCK bounds_vec2_block { vec2 bounds_vec2s[]; };
#define bounds_vec2(at) bounds_vec2s[at]
#else
#define bounds_vec2(at) vec2(0.0)
#endif

#if MAY_LACK(BOUNDS_ARE_VEC2 | BOUNDS_ARE_VEC4)
BOUNDS_BLOCK bounds_block { uint bounds[]; };
#define bounds_word(at) bounds[at]
#else
#define bounds_word(at) 0u
#endif

mat2x3 read_parts_as_vectors(uint at)
{
    const int WIDTH = HAS(BOUNDS_ARE_VEC4) ? 4 : 2;
    const int SECOND = HAS(BOUNDS_HAVE_GAP) ? 4 : 3, LAST = SECOND + SECOND_FLOATS - 1;
    at /= uint(WIDTH);
    vec4 vectors[LAST / WIDTH + 1];
    for (int i = 0; i <= LAST / WIDTH; i++)
        vectors[i] = WIDTH == 4 ? bounds_vec4(at + uint(i)) : bounds_vec2(at + uint(i)).xyxy;
#define FLOAT(i) vectors[(i) / WIDTH][(i) % WIDTH]
    return mat2x3(FLOAT(0), FLOAT(1), FLOAT(2), FLOAT(SECOND), FLOAT((SECOND + LAST) / 2),
                  FLOAT(LAST));
}

vec3 read_vec3(uint at)
{
    return uintBitsToFloat(uvec3(bounds_word(at), bounds_word(at + 1u), bounds_word(at + 2u)));
}

mat2x3 read_parts_as_words(uint at)
{
    uint second = at + parameters.objects.second_part;
    return mat2x3(read_vec3(at + parameters.objects.first_part),
                  SECOND_FLOATS == 3 ? read_vec3(second)
                                     : vec3(uintBitsToFloat(bounds_word(second))));
}

mat2x3 read_parts(uint index)
{
    uint at = element_at(OBJECTS_BOUNDS_BINDING, index);
    return HAS(BOUNDS_ARE_VEC2 | BOUNDS_ARE_VEC4) ? read_parts_as_vectors(at)
                                                  : read_parts_as_words(at);
}
