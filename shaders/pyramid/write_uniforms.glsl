// Copies the pyramid uniforms from the end of a kernel's parameters into their buffer.
// The dispatch has one layer of workgroups for each view.
#define hiz_pyramid parameters.pyramid
#include "shaders/core/kernel.glsl"
#include "shaders/pyramid/storage.glsl"

layout(std430, binding = 0) buffer uniforms_block {
    uvec4 uniform_vectors[HIZ_PYRAMID_VECTORS + HIZ_MAX_VIEWS * HIZ_VIEW_VECTORS];
    vec4 level_corners[HIZ_MAX_LEVELS];
};
#define STORED_GENERATION uniform_vectors[0].x

// The first 32 threads of every workgroup call this, and those of the first workgroup write.
void write_uniforms(uint mip_tail_copy)
{
    uint count = uint(HIZ_PYRAMID_VECTORS) + gl_NumWorkGroups.z * uint(HIZ_VIEW_VECTORS);
    count = gl_WorkGroupID == uvec3(0u) ? count : 0u;
    for (uint i = THREAD; i < count; i += 32u)
        uniform_vectors[i] = parameter_vector(PARAMETER_VECTORS - HIZ_PYRAMID_VECTORS + int(i)) |
                             uvec4(i == 0u ? mip_tail_copy : 0u, 0u, 0u, 0u);
    if (count > 0u && THREAD < uint(HIZ_MAX_LEVELS)) {
        int level = min(int(THREAD), hiz_pyramid.last_level);
        level_corners[THREAD].xy =
            vec2(hiz_atlas_origin(level, mip_tail_copy) + 1) * hiz_pyramid.texel_size;
    }
}
