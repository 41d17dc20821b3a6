/* The parameters of the kernels in this folder, and the bits that make up each one's VARIANT. */
#ifndef HIZ_SHADERS_PYRAMID_PARAMETERS_H
#define HIZ_SHADERS_PYRAMID_PARAMETERS_H

#include "shaders/core/parameters.h"
#include "shaders/pyramid/uniforms.h"

/* A depth's bits, xor one of these, give a key whose maximum is the greatest or the least depth. */
#define KEY_MASK_GREATEST 0x80000000u
#define KEY_MASK_LEAST 0x7fffffffu

HIZ_STRUCT(hiz_source_parameters)
{
    ivec2 corner, size; /* of the viewport */
    vec2 texel_size;    /* in texture coordinates */
    int layer, samples;
    float far_depth; /* what a NaN stands for */
    float ceiling;   /* greater depths are clamped to it */
    uvec2 unused;
};
#define SOURCE_IS_ARRAY 1
#define SOURCE_IS_MULTISAMPLED 2
#define SOURCE_IS_CUBE 4
#define SOURCE_IS_LAYERED (SOURCE_IS_ARRAY | SOURCE_IS_CUBE)
/* The sample count follows the REBUILD_* bits. Fetches overlap only if it is a constant. */
#define SOURCE_SAMPLES_SHIFT 6

/* For rebuild.comp and nbuffer_base.comp. The uniforms of each view follow the struct. */
HIZ_STRUCT(hiz_rebuild_parameters)
{
    hiz_dispatch_parameters dispatch;
    hiz_source_parameters source;
    uint key_mask;  /* for a view's first layer */
    int last_level; /* that this pass builds */
    uvec2 unused;
    hiz_pyramid_uniforms pyramid;
};
#define REBUILD_HAS_BOTH 8
#define REBUILD_HAS_ATOMICS 16
#define REBUILD_HAS_LEVEL_0 32

HIZ_STRUCT(hiz_mip_tail_parameters)
{
    hiz_dispatch_parameters dispatch;
    uint built_views;
    int last_level;
    uvec2 unused;
};

HIZ_STRUCT(hiz_nbuffer_parameters)
{
    hiz_dispatch_parameters dispatch;
    ivec2 size;       /* in texels */
    int read_level;   /* counted from the finest */
    int level_count;  /* of the whole N-buffer */
    uint built_views; /* 0 until the last pass */
    uint unused_0, unused_1, unused_2;
};
#define NBUFFER_IS_FIRST 1
#define NBUFFER_IS_SINGLE 2 /* only one level is left to build */
/* The texels that each thread writes in a level. */
#define NBUFFER_PATCH_WIDTH(variant) (((variant)&NBUFFER_IS_SINGLE) != 0 ? 1 : 2)
#define NBUFFER_PATCH_HEIGHT(variant) ((variant) != 0 ? 1 : 2)
#define NBUFFER_WORKGROUP_WIDTH 2 /* narrow, because textures lie in memory as tall tiles */

HIZ_STRUCT(hiz_mipmap_parameters)
{
    hiz_dispatch_parameters dispatch;
    hiz_source_parameters source;
    uint view;
    int level; /* of the pyramid, for the first image */
    hiz_bool is_nearest;
    uint unused;
    uvec4 workgroup_ends[2]; /* for each image, the first workgroup past it */
};
#define MIPMAP_TILE 32

HIZ_STRUCT(hiz_read_level_parameters)
{
    hiz_dispatch_parameters dispatch;
    uint view;
    int level;
    hiz_bool is_nearest;
    uint width;
    uint last_texel;
    uint unused_0, unused_1, unused_2;
};

HIZ_STRUCT(hiz_ranges_parameters)
{
    hiz_dispatch_parameters dispatch;
    uint view;
    float near_end, far_end; /* of the whole depth range */
    uint unused;
};

#endif
