/* Draws a scene's instances in batches, with OpenGL 4.3: an instanced command for each level or
 * cluster. It gives the same depth as renderer.h. */
#ifndef TOOLS_INSTANCE_RENDERER_H
#define TOOLS_INSTANCE_RENDERER_H

#include "tools/mesh_tables.h"
#include "tools/renderer.h"

/* A buffer with a draw_command for each level, or for each cluster. */
typedef struct {
    GLuint commands;
    uint32_t count;
} draw_templates;

typedef struct {
    const scene *world;
    mesh_tables tables;
    uint64_t placed_clusters;                   /* the most that all instances together can have */
    GLuint instances, meshes, levels, clusters; /* copies of the scene's and the tables' arrays */
    draw_templates level_templates, cluster_templates;
    GLuint vertices, indices, vertex_array, instance_texture, programs[PASS_COUNT];
} instance_renderer;

/* Buffers with the layouts of hiz_batch_list. */
typedef struct {
    GLuint commands, instances;
    GLuint count; /* 0 if every slot holds a command */
    uint32_t slots;
} batch_buffers;

/* The scene must have meshes, and must outlive its renderer. A zeroed renderer may be destroyed. */
instance_renderer instance_renderer_create(const scene *world, mesh_options options);
void instance_renderer_destroy(instance_renderer *painter);

/* As renderer_begin(). */
void instance_renderer_begin(const instance_renderer *painter, const render_target *target,
                             render_pass pass, mat4s world_to_clip);

/* Issues one multi-draw. */
void instance_renderer_draw(batch_buffers batches);

void batch_buffers_destroy(batch_buffers *batches);

#endif
