// Reads an object's transform.
#include "shaders/core/kernel.glsl"

#define HAS_LAYOUT(layout) ((VARIANT & OBJECTS_LAYOUT_MASK) == OBJECTS_LAYOUT(layout))
#define IS_4X4 (HAS_LAYOUT(1) || HAS_LAYOUT(2))
#define IS_ROW_MAJOR (HAS_LAYOUT(2) || HAS_LAYOUT(4))

#if HAS_LAYOUT(0)
bool read_transform(uint object, out mat4 to_world)
{
    to_world = mat4(1.0);
    return true;
}
#else
#if (VARIANT & TRANSFORMS_ARE_VEC4) != 0
layout(std430, binding = OBJECTS_TRANSFORMS_BINDING) readonly buffer transforms_block {
    vec4 transforms[];
};
#define read_vec4(at, index) transforms[(at) / 4u + (index)]
#else
layout(std430, binding = OBJECTS_TRANSFORMS_BINDING) readonly buffer transforms_block {
    float transforms[];
};

vec4 read_vec4(uint at, uint index)
{
    at += 4u * index;
    return vec4(transforms[at], transforms[at + 1u], transforms[at + 2u], transforms[at + 3u]);
}
#endif

#if (VARIANT & OBJECTS_HAVE_INDICES) != 0
layout(std430, binding = OBJECTS_INDICES_BINDING) readonly buffer indices_block {
    uint indices[];
};
#define transform_index(object) indices[element_at(OBJECTS_INDICES_BINDING, object)]
#endif

// Returns false if the object's index lies past the table.
bool read_transform(uint object, out mat4 to_world)
{
#ifdef transform_index
    uint index = transform_index(object);
    bool is_in_table = index < parameters.objects.transform_count;
#else
    uint index = object;
    bool is_in_table = true;
#endif
    uint at = element_at(OBJECTS_TRANSFORMS_BINDING, is_in_table ? index : 0u);
    vec4 a = read_vec4(at, 0u), b = read_vec4(at, 1u), c = read_vec4(at, 2u);
    to_world = mat4(a, b, c, IS_4X4 ? read_vec4(at, 3u) : vec4(0.0, 0.0, 0.0, 1.0));
    if (IS_ROW_MAJOR)
        to_world = transpose(to_world);
    else if (!IS_4X4)
        to_world = mat4(mat4x3(a, b, c));
    return is_in_table;
}
#endif
