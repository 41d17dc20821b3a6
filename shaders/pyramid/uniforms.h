/* The pyramid uniforms, which describe a pyramid to the shaders that read it.
 *
 * Two measures of depth hide the host's conventions. Farness is window depth, negated if it is
 * reversed. Nearness is the distance in window depth from the far plane or, under a logarithmic or
 * linear encoding, HIZ_NEAREST_W / w. */
#ifndef HIZ_SHADERS_UNIFORMS_H
#define HIZ_SHADERS_UNIFORMS_H

#include "shaders/core/limits.h"
#include "shaders/gpu/types.h"

/* A workgroup of the rebuild reduces a tile of 2^6 x 2^6 pixels. The coarser levels are the mip
 * tail, which is stored twice: a rebuild merges its tiles into one copy and clears the other. */
#define HIZ_TILE_LEVEL 6

/* A descent visits no level with more cells across than this, so that a cell packs into a word. */
#define HIZ_MAX_DESCENT_CELLS 4096

/* The levels after the finest lie in a strip beside it. This is where the n-th of them starts. */
#define HIZ_STRIP_OFFSET(length, n) ((length) - ((length) >> (n)) + (n))

/* The relative error that is allowed for the host's rounding and ours: 16 half-ULPs. */
#define HIZ_ROUNDING (1.0 / 1048576.0)

/* The coarsest vertex snapping that GL allows, and a little for our arithmetic in pixels. */
#define HIZ_PIXEL_SLACK (5.0 / 64.0)

/* Under an encoding, anything with a smaller w is always visible. */
#define HIZ_NEAREST_W (1.0 / 1048576.0)

HIZ_STRUCT(hiz_depth_uniforms)
{
    float farness_sign;  /* farness is window depth times this */
    float far_farness;   /* the farness of the far plane */
    float near_nearness; /* the nearness of the near plane */
    float margin;        /* how much nearer the depth format may make a fragment */
    float format_step;   /* between neighbouring depths; 0 where it is in proportion to nearness */
    float ceiling;       /* the greatest depth that the source can hold */
    float sample_reach;  /* how far a pixel's samples reach past its border; negative if inside */
    hiz_bool is_clamped;
    /* For HIZ_ENCODING_LOG or _LINEAR, depth is f(w - start) / divisor. Otherwise all are 0. */
    uint encoding;
    float encoding_start;
    float encoding_divisor;
    float encoding_end; /* the w at the far end of the encoding's range */
};

/* All zero if the host gave no origin. */
HIZ_STRUCT(hiz_origin_uniforms)
{
    vec3 position;
    uint zero;            /* a zero that the compiler cannot know */
    vec3 rounding;        /* what `position` lost on its way to floats */
    float relative_error; /* of a world position, over the power of two below it */
};

/* Rounding errors are bounded by the magnitudes of a matrix's elements. Where the host's matrix has
 * greater ones than `to_window`, the two vectors hold those. Where the library chose the origin,
 * base_error also covers a host that works in world coordinates, and nearness_error.w does not. */
HIZ_STRUCT(hiz_view_uniforms)
{
    mat4 to_window;
    vec4 nearness_error; /* in place of the third row */
    vec4 base_error;     /* in place of the last column */
};
#define HIZ_VIEW_VECTORS 6

HIZ_STRUCT(hiz_pyramid_uniforms)
{
    uint generation;  /* twice the rebuild's number, plus the copy of the mip tail that it filled */
    uint built_views; /* 0 while the pyramid is invalid or half built */
    /* The library's HIZ_GLSL_VERSION. It never moves, since shaders of any age compare it. */
    uint glsl_version;
    uint unused;
    int first_level, last_level;
    int finest_descent_level;
    hiz_bool is_nbuffer;
    ivec2 strip_corner, strip_direction;
    ivec2 mip_tail_shift; /* from the first copy to the second */
    int strip_length;
    float finest_scale; /* cells per pixel in the first level */
    int view_layers;
    int nearest_layer; /* within a view's layers, of which the farthest depth comes first */
    hiz_bool has_farthest, has_nearest;
    vec2 half_size;
    vec2 edge;        /* half_size + HIZ_PIXEL_SLACK */
    vec2 pixel_size;  /* 1 / size */
    vec2 almost_size; /* the greatest floats below the size */
    vec2 texel_size;  /* of the storage, in texture coordinates */
    hiz_bool is_litmap;
    float caster_padding;
    /* For HIZ_PRECISION_EXACT, these replace depth.sample_reach and finest_descent_level. */
    float exact_reach;
    int finest_exact_level;
    ivec2 size; /* in pixels */
    hiz_depth_uniforms depth;
    hiz_origin_uniforms origin;
};
#define HIZ_PYRAMID_VECTORS 14

HIZ_STRUCT(hiz_uniform_buffer)
{
    hiz_pyramid_uniforms pyramid;
    hiz_view_uniforms views[HIZ_MAX_VIEWS];
    /* The texture coordinates at which to gather each level's first 2x2 cells. The GPU works them
     * out, since only it knows which copy of the mip tail it fills. The last level's repeat. */
    vec4 level_corners[HIZ_MAX_LEVELS];
};

#endif
