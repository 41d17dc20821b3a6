/* What shadow maps and shadow volumes share: the camera's picture, and the litmap made from it. */
#ifndef SHADOWS_STAGE_H
#define SHADOWS_STAGE_H

#include "examples/shadows/light.h"
#include "tools/renderer.h"

enum { LITMAP_SIZE = 512 };

typedef struct {
    hiz_context *context;
    renderer painter;
    render_target target;
    hiz_litmap *litmaps[2]; /* for one view, and for six */
    GLuint shading;
    GLuint totals; /* of the last stage_cull() */

    /* The host sets these two. */
    mat4s world_to_clip;
    light lamp;
} stage;

/* The scene must outlive its stage. */
stage stage_create(hiz_context *context, const scene *world, int width, int height);
void stage_destroy(stage *s);

static inline hiz_litmap *stage_litmap(const stage *s)
{
    return s->litmaps[s->lamp.view_count > 1];
}

/* Clears the target, and draws the scene all in shadow. */
void stage_draw_unlit(stage *s);

/* Draws it again where the light reaches, as far as the stencil test allows. `shadow_map` is an
 * array texture with a layer for each view, or 0. The target's ids become a mask of the light. */
void stage_draw_lit(stage *s, GLuint shadow_map);

/* From the target's depth. */
hiz_status stage_rebuild(const stage *s, float padding);

typedef struct {
    uint32_t count;
    GLuint bounds;    /* a buffer of aabb */
    GLuint all, kept; /* buffers of draw_command */
} caster_list;

/* Copies each caster's draw command, with no instances if it shadows nothing in those views. */
hiz_status stage_cull(const stage *s, const caster_list *casters, uint32_t view_mask);

typedef struct {
    uint32_t *colors, *mask;
} picture;

picture stage_read(const stage *s);

/* Pixels at which the target differs from the picture, which is freed. */
uint32_t stage_differences(const stage *s, picture before);

/* Work done without and with the litmap, and pixels that differed. */
typedef struct {
    uint64_t plain, culled, differing;
} tally;

static inline double tally_saved(tally t)
{
    return t.plain ? 100 - 100.0 * (double)t.culled / (double)t.plain : 0;
}

#endif
