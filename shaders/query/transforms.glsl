// Reads an object's transform.
#include "shaders/query/selection.glsl"

#define HAS_LAYOUT(layout) ((VARIANT & OBJECTS_LAYOUT_MASK) == OBJECTS_LAYOUT(layout))
#define IS_4X4 ((VARIANT & OBJECTS_LAYOUT_MASK) <= OBJECTS_LAYOUT(2))
#define IS_ROW_MAJOR (HAS_LAYOUT(2) || HAS_LAYOUT(4))

#define TRANSFORMS_BLOCK layout(std430, binding = OBJECTS_TRANSFORMS_BINDING) readonly buffer

#if MAY_HAVE(TRANSFORMS_ARE_VEC4)
TRANSFORMS_BLOCK transform_vec4_block { vec4 transform_vec4s[]; };
#define transform_vec4(at) transform_vec4s[at]
#else
#define transform_vec4(at) vec4(0.0)
#endif

#if MAY_HAVE(OBJECTS_LAYOUT_MASK) && MAY_LACK(TRANSFORMS_ARE_VEC4)
TRANSFORMS_BLOCK transform_float_block { float transform_floats[]; };
#define transform_float(at) transform_floats[at]
#else
#define transform_float(at) 0.0
#endif

vec4 read_vec4(uint at, uint index)
{
    uint first = at + 4u * index;
    return HAS(TRANSFORMS_ARE_VEC4)
               ? transform_vec4(at / 4u + index)
               : vec4(transform_float(first), transform_float(first + 1u),
                      transform_float(first + 2u), transform_float(first + 3u));
}

mat4 read_matrix(uint at)
{
    vec4 a = read_vec4(at, 0u), b = read_vec4(at, 1u), c = read_vec4(at, 2u);
    mat4 matrix = mat4(a, b, c, IS_4X4 ? read_vec4(at, 3u) : vec4(0.0, 0.0, 0.0, 1.0));
    if (IS_ROW_MAJOR)
        matrix = transpose(matrix);
    else if (!IS_4X4)
        matrix = mat4(mat4x3(a, b, c));
    return matrix;
}

// Returns false if the object's index lies past the table.
bool read_transform(uint object, out mat4 to_world)
{
    bool is_in_table = true;
    if (HAS_LAYOUT(0)) {
        to_world = mat4(1.0);
    } else {
        uint index = transform_index(object);
        is_in_table = !HAS_TRANSFORM_INDEX || index < parameters.objects.transform_count;
        to_world = read_matrix(element_at(OBJECTS_TRANSFORMS_BINDING, is_in_table ? index : 0u));
    }
    return is_in_table;
}
