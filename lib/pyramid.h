#ifndef HIZ_PYRAMID_H
#define HIZ_PYRAMID_H

#include "lib/layout.h"
#include "lib/pass.h"
#include "lib/source.h"

struct hiz_pyramid {
    hiz_context *context;
    hiz_conventions conventions;
    hiz_layout layout;
    uint32_t mipmap_kind, mipmap_extreme;
    hiz_gl_texture keys, mipmap, source_copy;
    hiz_gl_buffer record;
    uint32_t generation;
    bool is_built; /* as far as the CPU knows; the record has the last word */
    /* What the last rebuild was given, for hiz_pyramid_check(). */
    struct {
        float world_to_clip[HIZ_MAX_VIEWS][16];
        double origin[3];
        hiz_depth_precision precision;
    } last_rebuild;
};

/* Gives a pass the texture and the record that lookup.glsl reads. */
static inline void hiz_pyramid_attach(const hiz_pyramid *pyramid, hiz_pass *pass)
{
    pass->textures[0] = &pyramid->keys;
    pass->record = pyramid->record.name;
}

/* The level of the pyramid that the mipmap's level 0 matches. */
static inline uint32_t hiz_mipmap_first_level(const hiz_pyramid *pyramid)
{
    return pyramid->mipmap_kind == HIZ_MIPMAP_HALF_SIZE;
}

/* Public calls without their frame, for the library's own use. */
hiz_status hiz_pyramid_make(hiz_context *context, const hiz_pyramid_desc *desc,
                            hiz_pyramid **pyramid);
hiz_status hiz_pyramid_forget(hiz_pyramid *pyramid);
hiz_status hiz_pyramid_build(hiz_pyramid *pyramid, const hiz_rebuild_desc *given);

/* Requires an extreme that the pyramid holds, and resolves the default. */
hiz_status hiz_choose_extreme(hiz_context *context, const char *name, uint32_t held,
                              uint32_t *extreme);

/* A pass that writes the levels as an image and the record as storage. */
hiz_pass hiz_building_pass(const hiz_pyramid *pyramid, hiz_kernel kernel, uint32_t *job,
                           uint32_t job_words);

/* Builds an N-buffer's other levels from its finest, then marks the record as built. */
hiz_status hiz_nbuffer_build(hiz_pyramid *pyramid);

hiz_status hiz_mipmap_fill(hiz_pyramid *pyramid, const hiz_source *source);

#endif
