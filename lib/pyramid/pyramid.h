/* A pyramid's storage, from creation to destruction. */
#ifndef HIZ_PYRAMID_H
#define HIZ_PYRAMID_H

#include "lib/core/pass.h"
#include "lib/pyramid/layout.h"
#include "lib/pyramid/make_uniforms.h"

struct hiz_pyramid {
    hiz_context *context;
    hiz_conventions conventions;
    hiz_layout layout;
    uint32_t mipmap_kind, mipmap_extreme;
    hiz_texture keys, mipmap, source_copy;
    hiz_buffer uniforms;
    uint32_t rebuild_serial;
    bool is_built;          /* as far as the CPU knows; only the uniforms know if the rebuild ran */
    hiz_readback *own_ring; /* for hiz_query_start(), once that has been called */
    /* The last rebuild's matrices, which are relative to its origin. */
    struct {
        float world_to_clip[HIZ_MAX_VIEWS][16];
        double origin[3];
        bool has_doubles;
        hiz_depth_precision precision;
    } last_rebuild;
};

/* Gives a pass the texture and the uniforms that lookup.glsl reads. */
static inline void hiz_pass_reads_pyramid(hiz_pass *pass, const hiz_pyramid *pyramid)
{
    pass->textures[0] = &pyramid->keys;
    pass->uniforms = &pyramid->uniforms;
}

/* Gives a pass the levels as image 0, and the uniforms as array 0. */
static inline void hiz_pass_writes_pyramid(hiz_pass *pass, const hiz_pyramid *pyramid)
{
    pass->images[0] = (hiz_pass_image){&pyramid->keys, 0, HIZ_ALL_LAYERS};
    pass->arrays[0] =
        hiz_writing(hiz_in_buffer(&pyramid->uniforms, hiz_table(1, sizeof(hiz_uniform_buffer))));
}

/* The level of the pyramid that the mipmap's level 0 matches. */
static inline uint32_t hiz_mipmap_first_level(const hiz_pyramid *pyramid)
{
    return pyramid->mipmap_kind == HIZ_MIPMAP_HALF_SIZE;
}

/* Drops any commands that have been appended, and makes everything visible. */
hiz_status hiz_pyramid_submit_invalidation(hiz_pyramid *pyramid);

hiz_status hiz_check_view(const hiz_pyramid *pyramid, uint32_t view);
/* Requires an extreme that the pyramid holds, and resolves the default. */
hiz_status hiz_choose_extreme(hiz_context *context, const char *name, uint32_t held,
                              uint32_t *extreme);

#endif
