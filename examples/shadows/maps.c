#include "examples/shadows/maps.h"

#include "tools/gpu.h"
#include "tools/require.h"

maps maps_create(lit_scene *s)
{
    const uint32_t count = s->painter.world->object_count;
    maps m = {.casters = {count, s->painter.bounds, renderer_templates(&s->painter),
                          gpu_buffer(count * sizeof(draw_command), NULL)}};
    glGenFramebuffers(1, &m.framebuffer);
    glGenTextures(1, &m.texture);
    glBindTexture(GL_TEXTURE_2D_ARRAY, m.texture);
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_DEPTH_COMPONENT24, MAP_SIZE, MAP_SIZE, CUBE_FACES);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glBindTexture(GL_TEXTURE_2D_ARRAY, 0);
    return m;
}

void maps_destroy(maps *m)
{
    glDeleteBuffers(1, &m->casters.kept);
    glDeleteFramebuffers(1, &m->framebuffer);
    glDeleteTextures(1, &m->texture);
}

static void draw_casters(const maps *m, lit_scene *s, uint32_t view, GLuint commands)
{
    const render_target layer = {MAP_SIZE, MAP_SIZE, .framebuffer = m->framebuffer};
    renderer_begin(&s->painter, &layer, PASS_DEPTH, s->lamp.views[view]);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, m->texture, 0, (GLint)view);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(4, 16);
    renderer_draw_commands(&s->painter, commands, 0);
    glDisable(GL_POLYGON_OFFSET_FILL);
}

void maps_compare(const maps *m, lit_scene *s, counters *casters)
{
    lit_scene_draw_unlit(s);
    for (uint32_t view = 0; view < s->lamp.view_count; view++)
        draw_casters(m, s, view, m->casters.all);
    lit_scene_draw_lit(s, m->texture);
    const picture plain = lit_scene_read(s);

    lit_scene_draw_unlit(s);
    require_hiz(s->context, lit_scene_rebuild(s, MAP_PADDING));
    for (uint32_t view = 0; view < s->lamp.view_count; view++) {
        require_hiz(s->context, lit_scene_cull(s, &m->casters, 1U << view));
        draw_casters(m, s, view, m->casters.kept);
        uint32_t totals[HIZ_TOTALS_WORDS];
        gpu_read_buffer(s->totals, sizeof totals, totals);
        casters->culled += totals[HIZ_REASON_VISIBLE];
        casters->plain += totals[HIZ_REASON_VISIBLE] + totals[HIZ_REASON_OCCLUDED];
    }
    lit_scene_draw_lit(s, m->texture);
    casters->differing += lit_scene_differences(s, plain);
}
