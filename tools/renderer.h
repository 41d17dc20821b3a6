/* Draws a scene with OpenGL 4.3. It uses the host's face culling, masks and stencil state. */
#ifndef TOOLS_RENDERER_H
#define TOOLS_RENDERER_H

#include "tools/scene.h"
#include "tools/target.h"

typedef enum {
    PASS_DEPTH,  /* depth alone */
    PASS_IDS,    /* and the target's ids */
    PASS_SHADED, /* and its colour */
    PASS_COUNT
} render_pass;

/* Links the vertex shader with each pass's fragment shader. */
void render_pass_programs(const char *vertex_shader, GLuint programs[PASS_COUNT]);

/* Binds the target without clearing it, and sets the pass's draw buffers and a GL_LESS depth
 * test. */
void render_pass_begin(const render_target *target, render_pass pass);

typedef struct {
    const scene *world;
    GLuint bounds; /* a buffer of the scene's boxes, fit for hiz_objects.bounds */
    GLuint templates, vertices, indices, objects, instances, vertex_array;
    GLuint programs[PASS_COUNT], box_test;
    uint32_t cube_first_index; /* the unit cube follows the meshes */
} renderer;

/* The scene must outlive its renderer. */
renderer renderer_create(const scene *world);
void renderer_destroy(renderer *painter);

/* Returns a buffer with each object's draw_command, for hiz_draw_list.templates. The first call
 * creates it. */
GLuint renderer_templates(renderer *painter);

/* Begins the pass, and sets its program. Every pass gives the same depth. To shade in another way,
 * follow this with renderer_use(). */
void renderer_begin(const renderer *painter, const render_target *target, render_pass pass,
                    mat4s world_to_clip);

/* Makes current a program whose vertex shader is tools_scene_vert. */
void renderer_use(const renderer *painter, GLuint program, mat4s world_to_clip);

/* This shader outputs `vec3 position` (in world space), `flat vec3 color` and `flat uint
 * object`. */
extern const char tools_scene_vert[];

void renderer_draw_all(renderer *painter);

/* Issues one multi-draw from `commands`, which has that many draw_command slots. If `count` is not
 * 0, it is a buffer whose first word is the draw count, and needs renderer_has_draw_count(). */
void multi_draw(GLuint commands, GLuint count, GLsizei slots);
bool renderer_has_draw_count(void);

/* The same, with a slot for each object. */
void renderer_draw_commands(const renderer *painter, GLuint commands, GLuint count);

/* Returns the command that draws one object. */
draw_command renderer_command(const renderer *painter, uint32_t object);

/* Sets one uniform and issues one draw call, which is the least that a scene graph does. */
void renderer_draw_object(const renderer *painter, uint32_t object);

/* Draws the bounding boxes of `count` objects from `first`, instead of their meshes. */
void renderer_draw_boxes(const renderer *painter, uint32_t first, uint32_t count);

/* Clears the target and draws everything. */
void renderer_render(renderer *painter, const render_target *target, render_pass pass,
                     mat4s world_to_clip);

#endif
