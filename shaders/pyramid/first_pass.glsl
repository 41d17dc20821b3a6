// What the kernels that start a rebuild share: they read the host's depth and write the uniforms.
#include "shaders/pyramid/parameters.h"
#define PARAMETERS hiz_rebuild_parameters
#define EXTRA_VECTORS ((HAS(SOURCE_IS_LAYERED) ? HIZ_MAX_VIEWS : 1) * HIZ_VIEW_VECTORS)
#include "shaders/pyramid/source.glsl"
#include "shaders/pyramid/write_uniforms.glsl"

#define HAS_BOTH HAS(REBUILD_HAS_BOTH)
#define VIEW gl_WorkGroupID.z

// The keys for a view's first extreme and for its second, from the bits of two depths.
uvec2 keys_of_range(uint least, uint greatest)
{
    uint mask = parameters.key_mask;
    return (mask == KEY_MASK_GREATEST ? uvec2(greatest, least) : uvec2(least, greatest)) ^
           uvec2(mask, ~mask);
}
