/* A scene under one light, with its render target and litmaps. Shadow maps and volumes both use
 * it. */
#ifndef SHADOWS_LIT_SCENE_H
#define SHADOWS_LIT_SCENE_H

#include "examples/shadows/light.h"
#include "tools/renderer.h"

enum { LITMAP_SIZE = 512 };

typedef struct {
    hiz_context *context;
    renderer painter;
    render_target target;
    hiz_litmap *litmaps[2]; /* for one view, and for six */
    GLuint shading;
    GLuint totals; /* of the last lit_scene_cull() */

    /* The host sets these two. */
    mat4s world_to_clip;
    light lamp;
} lit_scene;

/* `world` must outlive the result. */
lit_scene lit_scene_create(hiz_context *context, const scene *world, int width, int height);
void lit_scene_destroy(lit_scene *s);

static inline hiz_litmap *lit_scene_litmap(const lit_scene *s)
{
    return s->litmaps[s->lamp.view_count > 1];
}

/* Clears the target, and draws the scene all in shadow. */
void lit_scene_draw_unlit(lit_scene *s);

/* Draws the scene again where the light reaches and the stencil test passes. `shadow_map` is an
 * array texture with a layer for each view, or 0. The target's ids become a mask of the lit
 * pixels. */
void lit_scene_draw_lit(lit_scene *s, GLuint shadow_map);

/* Rebuilds the litmap from the target's depth. */
hiz_status lit_scene_rebuild(const lit_scene *s, float padding);

typedef struct {
    uint32_t count;
    GLuint bounds;    /* a buffer of aabb */
    GLuint all, kept; /* buffers of draw_command */
} caster_list;

/* Copies each caster's draw command from `all` to `kept`. A caster that shadows nothing in those
 * views gets an instance count of 0. */
hiz_status lit_scene_cull(const lit_scene *s, const caster_list *casters, uint32_t view_mask);

typedef struct {
    uint32_t *colors, *mask;
} picture;

picture lit_scene_read(const lit_scene *s);

/* Returns the number of pixels at which the target differs from `before`, and frees `before`. */
uint32_t lit_scene_differences(const lit_scene *s, picture before);

/* Work done without and with the litmap, and pixels that differed. */
typedef struct {
    uint64_t plain, culled, differing;
} counters;

static inline double percent_saved(counters work)
{
    return work.plain ? 100 - 100.0 * (double)work.culled / (double)work.plain : 0;
}

#endif
