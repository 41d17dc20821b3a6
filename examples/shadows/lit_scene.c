#include "examples/shadows/lit_scene.h"

#include "tools/gpu.h"
#include "tools/require.h"

#include <stdlib.h>

extern const char shadows_shading_frag[];

/* The locations in shading.frag. */
enum { LIGHT = 2, HAS_MAP, VIEW_COUNT, VIEWS };

lit_scene lit_scene_create(hiz_context *context, const scene *world, int width, int height)
{
    lit_scene s = {.context = context,
                   .painter = renderer_create(world),
                   .target = target_create(width, height, GL_DEPTH24_STENCIL8),
                   .shading = gpu_program(tools_scene_vert, shadows_shading_frag),
                   .totals = gpu_buffer(HIZ_TOTALS_WORDS * sizeof(uint32_t), NULL)};
    for (int i = 0; i < 2; i++) {
        const hiz_litmap_desc *desc =
            HIZ_DESC(hiz_litmap_desc, .camera = &camera_conventions, .light = &camera_conventions,
                     .width = LITMAP_SIZE, .height = LITMAP_SIZE, .view_count = i ? CUBE_FACES : 1);
        require_hiz(context, hiz_litmap_create(context, desc, &s.litmaps[i]));
    }
    return s;
}

void lit_scene_destroy(lit_scene *s)
{
    hiz_litmap_destroy(s->litmaps[0]);
    hiz_litmap_destroy(s->litmaps[1]);
    glDeleteBuffers(1, &s->totals);
    glDeleteProgram(s->shading);
    target_destroy(&s->target);
    renderer_destroy(&s->painter);
}

static void begin_shading(lit_scene *s, uint32_t view_count)
{
    renderer_begin(&s->painter, &s->target, PASS_SHADED, s->world_to_clip);
    renderer_use(&s->painter, s->shading, s->world_to_clip);
    glUniform1i(VIEW_COUNT, (GLint)view_count);
}

void lit_scene_draw_unlit(lit_scene *s)
{
    target_clear(&s->target);
    begin_shading(s, 0);
    renderer_draw_all(&s->painter);
}

void lit_scene_draw_lit(lit_scene *s, GLuint shadow_map)
{
    begin_shading(s, s->lamp.view_count);
    glUniform4fv(LIGHT, 1, s->lamp.position.raw);
    glUniformMatrix4fv(VIEWS, CUBE_FACES, GL_FALSE, s->lamp.views[0].raw[0]);
    glUniform1i(HAS_MAP, shadow_map != 0);
    glBindTexture(GL_TEXTURE_2D_ARRAY, shadow_map);
    glDepthFunc(GL_EQUAL);
    renderer_draw_all(&s->painter);
    glBindTexture(GL_TEXTURE_2D_ARRAY, 0);
}

hiz_status lit_scene_rebuild(const lit_scene *s, float padding)
{
    return hiz_litmap_rebuild(
        lit_scene_litmap(s), HIZ_DESC(hiz_litmap_rebuild_desc, .padding = padding,
                                      .source = HIZ_DESC(hiz_depth_source, .name = s->target.depth),
                                      .camera_matrix = s->world_to_clip.raw[0],
                                      .light_matrix = s->lamp.views[0].raw[0]));
}

hiz_status lit_scene_cull(const lit_scene *s, const caster_list *casters, uint32_t view_mask)
{
    const hiz_objects *objects = HIZ_DESC(hiz_objects, .count = casters->count,
                                          .bounds = HIZ_DESC(hiz_array, .buffer = casters->bounds));
    const hiz_draw_list *draws = HIZ_DESC(hiz_draw_list, .command_bytes = sizeof(draw_command),
                                          .templates = HIZ_DESC(hiz_array, .buffer = casters->all),
                                          .commands = HIZ_DESC(hiz_array, .buffer = casters->kept));
    const hiz_outputs *outputs =
        HIZ_DESC(hiz_outputs, .draws = draws, .totals = HIZ_DESC(hiz_array, .buffer = s->totals));
    return hiz_query_casters(
        lit_scene_litmap(s),
        HIZ_DESC(hiz_caster_desc, .objects = objects, .outputs = outputs, .view_mask = view_mask));
}

picture lit_scene_read(const lit_scene *s)
{
    return (picture){target_read_color(&s->target), target_read_ids(&s->target)};
}

uint32_t lit_scene_differences(const lit_scene *s, picture before)
{
    const picture now = lit_scene_read(s);
    uint32_t count = 0;
    for (int i = 0; i < s->target.width * s->target.height; i++)
        count += before.colors[i] != now.colors[i] || before.mask[i] != now.mask[i];
    free(before.colors);
    free(before.mask);
    free(now.colors);
    free(now.mask);
    return count;
}
