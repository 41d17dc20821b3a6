#include "tools/instance_renderer.h"

#include "tools/buffer.h"
#include "tools/memory.h"

#include <stb_ds.h>
#include <stdio.h>

extern const char tools_instanced_vert[];

/* The locations in vertex.glsl. */
enum { POSITION, COLOR, OBJECT };
enum { WORLD_TO_CLIP };
enum { TEXELS_PER_INSTANCE = 4 };
_Static_assert(sizeof(scene_instance) == TEXELS_PER_INSTANCE * sizeof(vec4s), "see instanced.vert");

#define UPLOAD(array) buffer_upload(array, arrlenu(array) * sizeof *(array))

/* `indices` is a field of the first of `count` structs. */
static draw_templates upload_templates(const table_range *indices, size_t stride, uint32_t count)
{
    draw_command *commands = allocate(count, sizeof *commands);
    for (uint32_t i = 0; i < count; i++) {
        const table_range *range = (const void *)((const char *)indices + i * stride);
        commands[i] = (draw_command){.index_count = range->count, .first_index = range->first};
    }
    const draw_templates templates = {buffer_upload(commands, count * sizeof *commands), count};
    free(commands);
    return templates;
}

static void upload_tables(instance_renderer *painter)
{
    const mesh_tables *tables = &painter->tables;
    painter->meshes = UPLOAD(tables->meshes);
    painter->levels = UPLOAD(tables->levels);
    painter->level_templates =
        upload_templates(&tables->levels->indices, sizeof(mesh_level), arrlenu(tables->levels));
    if (!tables->clusters)
        return;
    painter->clusters = UPLOAD(tables->clusters);
    painter->cluster_templates = upload_templates(&tables->clusters->indices, sizeof(mesh_cluster),
                                                  arrlenu(tables->clusters));
}

static void upload_instances(instance_renderer *painter)
{
    const scene *world = painter->world;
    GLint most_texels = 0;
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &most_texels);
    if (world->object_count > (uint32_t)most_texels / TEXELS_PER_INSTANCE) {
        fprintf(stderr, "the scene has %u instances, but this driver's buffer textures hold %d\n",
                world->object_count, most_texels / TEXELS_PER_INSTANCE);
        exit(EXIT_FAILURE);
    }
    painter->instances = UPLOAD(world->instances);
    glGenTextures(1, &painter->instance_texture);
    glBindTexture(GL_TEXTURE_BUFFER, painter->instance_texture);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32UI, painter->instances);
}

/* A command's baseInstance offsets an instanced attribute, so that attribute reads the batch's part
 * of the list of instances, and the shader needs no gl_BaseInstance. */
static void upload_vertices(instance_renderer *painter)
{
    painter->vertices = UPLOAD(painter->world->vertices);
    painter->indices = UPLOAD(painter->tables.indices);
    glGenVertexArrays(1, &painter->vertex_array);
    glBindVertexArray(painter->vertex_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, painter->indices);
    glBindVertexBuffer(POSITION, painter->vertices, 0, sizeof(scene_vertex));
    glVertexAttribFormat(POSITION, 3, GL_FLOAT, GL_FALSE, offsetof(scene_vertex, position));
    glVertexAttribIFormat(COLOR, 1, GL_UNSIGNED_INT, offsetof(scene_vertex, color));
    glVertexAttribBinding(COLOR, POSITION);
    glVertexAttribIFormat(OBJECT, 1, GL_UNSIGNED_INT, 0);
    glVertexBindingDivisor(OBJECT, 1);
    for (GLuint attribute = POSITION; attribute <= OBJECT; attribute++)
        glEnableVertexAttribArray(attribute);
}

instance_renderer instance_renderer_create(const scene *world, mesh_options options)
{
    instance_renderer painter = {.world = world, .tables = mesh_tables_build(world, options)};
    for (uint32_t i = 0; i < world->object_count; i++)
        painter.placed_clusters += painter.tables.meshes[world->instances[i].mesh].most_clusters;
    upload_tables(&painter);
    upload_instances(&painter);
    upload_vertices(&painter);
    render_pass_programs(tools_instanced_vert, painter.programs);
    return painter;
}

void instance_renderer_destroy(instance_renderer *painter)
{
    const GLuint buffers[] = {painter->instances,
                              painter->meshes,
                              painter->levels,
                              painter->clusters,
                              painter->level_templates.commands,
                              painter->cluster_templates.commands,
                              painter->vertices,
                              painter->indices};
    glDeleteBuffers(sizeof buffers / sizeof *buffers, buffers);
    glDeleteTextures(1, &painter->instance_texture);
    glDeleteVertexArrays(1, &painter->vertex_array);
    /* libhiz refuses to replace a current program that awaits deletion. */
    glUseProgram(0);
    for (int pass = 0; pass < PASS_COUNT; pass++)
        glDeleteProgram(painter->programs[pass]);
    mesh_tables_free(&painter->tables);
    *painter = (instance_renderer){0};
}

void instance_renderer_begin(const instance_renderer *painter, const render_target *target,
                             render_pass pass, mat4s world_to_clip)
{
    render_pass_begin(target, pass);
    glUseProgram(painter->programs[pass]);
    glUniformMatrix4fv(WORLD_TO_CLIP, 1, GL_FALSE, world_to_clip.raw[0]);
    glBindVertexArray(painter->vertex_array);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_BUFFER, painter->instance_texture);
}

void instance_renderer_draw(batch_buffers batches)
{
    glBindVertexBuffer(OBJECT, batches.instances, 0, sizeof(uint32_t));
    multi_draw(batches.commands, batches.count, (GLsizei)batches.slots);
}

void batch_buffers_destroy(batch_buffers *batches)
{
    glDeleteBuffers(3, (GLuint[]){batches->commands, batches->instances, batches->count});
    *batches = (batch_buffers){0};
}
