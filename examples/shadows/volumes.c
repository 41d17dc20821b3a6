#include "examples/shadows/volumes.h"

#include "examples/shadows/extrude.h"
#include "tools/gpu.h"
#include "tools/memory.h"
#include "tools/require.h"

#include <stb_ds.h>

extern const char shadows_volume_vert[];

/* The locations and bindings in volume.vert. */
enum { VERTEX, BOX_MIN, BOX_MAX };
enum { WORLD_TO_CLIP, LIGHT, IS_CLAMPED, VIEW_COUNT, VIEWS };
enum { LITMAP_UNIT = 1, LITMAP_BINDING = 1 };

static GLuint create_program(void)
{
    const char *pieces[] = {"#version 430 core\n"
                            "#define HIZ_TEXTURE_UNIT 1\n"
                            "#define HIZ_UNIFORM_BINDING 1\n",
                            hiz_glsl(), shadows_volume_vert};
    const char *empty = "#version 430 core\nvoid main() {}\n";
    return gpu_link((GLuint[]){gpu_shader(GL_VERTEX_SHADER, pieces, 3),
                               gpu_shader(GL_FRAGMENT_SHADER, &empty, 1)},
                    2);
}

static GLuint create_vertices(const scene *parts)
{
    const size_t count = RINGS * arrlenu(parts->vertices);
    vec4s *vertices = allocate(count, sizeof *vertices);
    for (size_t i = 0; i < count; i++)
        vertices[i] = glms_vec4(parts->vertices[i / RINGS].position, (float)(i % RINGS));
    const GLuint buffer = gpu_buffer(count * sizeof *vertices, vertices);
    free(vertices);
    return buffer;
}

volumes volumes_create(const scene *city)
{
    volumes v = {.parts = split_into_parts(city), .program = create_program()};
    const uint32_t count = v.parts.object_count;
    v.neighbours = find_neighbours(&v.parts);
    v.vertices = create_vertices(&v.parts);
    v.casters = (caster_list){count, gpu_buffer(count * sizeof(aabb), v.parts.bounds),
                              gpu_buffer(count * sizeof(draw_command), NULL),
                              gpu_buffer(count * sizeof(draw_command), NULL)};
    glGenBuffers(1, &v.indices);
    glGenQueries(1, &v.query);
    glGenVertexArrays(1, &v.vertex_array);
    glBindVertexArray(v.vertex_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, v.indices);
    glBindBuffer(GL_ARRAY_BUFFER, v.vertices);
    glVertexAttribPointer(VERTEX, 4, GL_FLOAT, GL_FALSE, 0, NULL);
    glBindBuffer(GL_ARRAY_BUFFER, v.casters.bounds);
    glVertexAttribPointer(BOX_MIN, 3, GL_FLOAT, GL_FALSE, sizeof(aabb), NULL);
    glVertexAttribPointer(BOX_MAX, 3, GL_FLOAT, GL_FALSE, sizeof(aabb),
                          (void *)offsetof(aabb, max));
    for (GLuint attribute = VERTEX; attribute <= BOX_MAX; attribute++) {
        glEnableVertexAttribArray(attribute);
        glVertexAttribDivisor(attribute, attribute != VERTEX);
    }
    return v;
}

void volumes_destroy(volumes *v)
{
    scene_free(&v->parts);
    free(v->neighbours);
    glDeleteProgram(v->program);
    glDeleteVertexArrays(1, &v->vertex_array);
    glDeleteBuffers(
        5, (GLuint[]){v->vertices, v->indices, v->casters.bounds, v->casters.all, v->casters.kept});
    glDeleteQueries(1, &v->query);
}

static void upload_volumes(const volumes *v, const lit_scene *s)
{
    const scene *world = &v->parts;
    draw_command *commands = allocate(world->object_count, sizeof *commands);
    uint32_t *indices = extrude(world, v->neighbours, s->lamp.position, commands);
    glBindBuffer(GL_ARRAY_BUFFER, v->indices);
    glBufferData(GL_ARRAY_BUFFER, arrlenu(indices) * sizeof *indices, indices, GL_STATIC_DRAW);
    glBindBuffer(GL_ARRAY_BUFFER, v->casters.all);
    glBufferData(GL_ARRAY_BUFFER, world->object_count * sizeof *commands, commands, GL_STATIC_DRAW);
    arrfree(indices);
    free(commands);
}

static void use_program(const volumes *v, const lit_scene *s, bool is_clamped)
{
    glUseProgram(v->program);
    glUniformMatrix4fv(WORLD_TO_CLIP, 1, GL_FALSE, s->world_to_clip.raw[0]);
    glUniform4fv(LIGHT, 1, s->lamp.position.raw);
    glUniform1i(IS_CLAMPED, is_clamped);
    glUniform1ui(VIEW_COUNT, s->lamp.view_count);
    glUniformMatrix4fv(VIEWS, CUBE_FACES, GL_FALSE, s->lamp.views[0].raw[0]);
    glBindVertexArray(v->vertex_array);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, is_clamped ? v->casters.kept : v->casters.all);
}

/* Counts the faces behind each pixel in the stencil buffer (z-fail), which also works with the eye
 * inside a volume. Returns the number of fragments, from a second draw that lets them all pass. */
static uint64_t draw_volumes(const volumes *v, const lit_scene *s, bool is_clamped)
{
    const GLsizei count = (GLsizei)v->casters.count;
    use_program(v, s, is_clamped);
    glDrawBuffer(GL_NONE);
    glDepthMask(GL_FALSE);
    glEnable(GL_DEPTH_CLAMP);
    glStencilFunc(GL_ALWAYS, 0, 0xff);
    glStencilOpSeparate(GL_BACK, GL_KEEP, GL_INCR_WRAP, GL_KEEP);
    glStencilOpSeparate(GL_FRONT, GL_KEEP, GL_DECR_WRAP, GL_KEEP);
    glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, NULL, count, 0);

    GLuint64 fragments = 0;
    glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
    glDepthFunc(GL_ALWAYS);
    glBeginQuery(GL_SAMPLES_PASSED, v->query);
    glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, NULL, count, 0);
    glEndQuery(GL_SAMPLES_PASSED);
    glGetQueryObjectui64v(v->query, GL_QUERY_RESULT, &fragments);
    glDisable(GL_DEPTH_CLAMP);
    glDepthMask(GL_TRUE);
    return fragments;
}

static uint64_t light_through_stencil(const volumes *v, lit_scene *s, bool is_clamped)
{
    glEnable(GL_STENCIL_TEST);
    const uint64_t fragments = draw_volumes(v, s, is_clamped);
    glStencilFunc(GL_EQUAL, 0, 0xff);
    lit_scene_draw_lit(s, 0);
    glDisable(GL_STENCIL_TEST);
    return fragments;
}

void volumes_compare(const volumes *v, lit_scene *s, counters *fragments)
{
    upload_volumes(v, s);
    lit_scene_draw_unlit(s);
    require_hiz(s->context, lit_scene_rebuild(s, 0));
    require_hiz(s->context, hiz_litmap_bind(lit_scene_litmap(s), LITMAP_UNIT, LITMAP_BINDING));
    fragments->plain += light_through_stencil(v, s, false);
    const picture plain = lit_scene_read(s);

    lit_scene_draw_unlit(s);
    require_hiz(s->context, lit_scene_cull(s, &v->casters, 0));
    fragments->culled += light_through_stencil(v, s, true);
    fragments->differing += lit_scene_differences(s, plain);
}
