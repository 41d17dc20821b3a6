// Whether a transform may be taken as affine.
#include "shaders/core/constants.glsl"

// A transform counts as affine if its last row is this close to (0, 0, 0, 1).
#define HIZ_AFFINE_TOLERANCE (1.0 / 16384.0)

vec4 hiz_off_affine(mat4 m)
{
    return abs(vec4(m[0].w, m[1].w, m[2].w, m[3].w - 1.0));
}

// The row is compared as bits, because a compiler may assume that floats are never NaN.
bool hiz_is_affine(mat4 m)
{
    uvec4 off = floatBitsToUint(hiz_off_affine(m));
    return max(max(off.x, off.y), max(off.z, off.w)) <= floatBitsToUint(HIZ_AFFINE_TOLERANCE);
}
