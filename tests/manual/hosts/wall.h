/* What the hosts in C share: three objects, of which the first is a wall that hides the second.
 * The matrix is the identity, so the wall at z = 0 has a depth of a half. */
#ifndef TESTS_MANUAL_WALL_H
#define TESTS_MANUAL_WALL_H

#include "tools/gpu.h"
#include "tools/headless.h"
#include "tools/target.h"

#include <assert.h>
#include <hiz.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { width = 64, height = 64, count = 3 };

static const float box_floats[count][6] = {
    {-1, -1, 0, 1, 1, 0}, {0, 0, 0.5F, 0.5F, 0.5F, 0.6F}, {0, 0, -0.6F, 0.5F, 0.5F, -0.5F}};
static const float world_to_clip[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

/* The objects have 1, 2 and 4 triangles, so the number that were drawn tells which. */
enum { WALL = 1, BEHIND = 2, IN_FRONT = 4 };
static const uint32_t template_words[count][5] = {{3, 1, 0}, {6, 1, 3}, {12, 1, 3}};

static const hiz_conventions standard = {.struct_size = sizeof standard,
                                         .depth = HIZ_DEPTH_STANDARD,
                                         .clip = HIZ_CLIP_NEG_ONE_TO_ONE,
                                         .matrix_layout = HIZ_MATRIX_COLUMN_MAJOR};

/* Returns the depth texture that draws go to. Only the wall's triangle has an area. */
static inline GLuint open_gl(int target_width, int target_height)
{
    headless gl;
    assert(headless_open(&gl, (headless_options){.version = 43}));
    const render_target target = target_create(target_width, target_height, GL_DEPTH_COMPONENT24);
    target_clear(&target);
    glEnable(GL_DEPTH_TEST);
    glUseProgram(gpu_program("#version 430\nvoid main() { gl_Position = vec4("
                             "gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }",
                             NULL));
    GLuint vertex_array = 0;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    const uint32_t indices[15] = {0, 1, 2};
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, gpu_buffer(sizeof indices, indices));
    return target.depth;
}

static inline void draw_wall(void)
{
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

/* The snippets leave out their checks, so this ends the program at any error. */
static inline void refuse_errors(void *user, uint32_t level, const char *message)
{
    (void)user;
    if (level == HIZ_LOG_ERROR) {
        fprintf(stderr, "%s\n", message);
        exit(EXIT_FAILURE);
    }
}

static inline hiz_context *create_context(void)
{
    hiz_context *context = NULL;
    hiz_context_create(
        HIZ_DESC(hiz_context_desc, .get_proc_address = eglGetProcAddress, .log = refuse_errors),
        &context);
    return context;
}

static inline hiz_pyramid *create_pyramid(hiz_context *context)
{
    hiz_pyramid *pyramid = NULL;
    hiz_pyramid_create(
        context,
        HIZ_DESC(hiz_pyramid_desc, .conventions = &standard, .width = width, .height = height),
        &pyramid);
    return pyramid;
}

static inline void rebuild_with_wall(hiz_pyramid *pyramid, GLuint depth)
{
    draw_wall();
    hiz_pyramid_rebuild(pyramid, HIZ_DESC(hiz_rebuild_desc, .world_to_clip = world_to_clip,
                                          .source = HIZ_DESC(hiz_depth_source, .name = depth)));
}

static inline const hiz_objects *wall_objects(void)
{
    static const hiz_array bounds = {.struct_size = sizeof bounds, .memory = box_floats};
    static const hiz_objects objects = {
        .struct_size = sizeof objects, .count = count, .bounds = &bounds};
    return &objects;
}

static inline uint32_t word_of(GLuint buffer, uint32_t index)
{
    uint32_t words[32];
    gpu_read_buffer(buffer, (index + 1) * sizeof *words, words);
    return words[index];
}

static inline GLuint start_counting(void)
{
    GLuint counter = 0;
    glGenQueries(1, &counter);
    glBeginQuery(GL_PRIMITIVES_GENERATED, counter);
    return counter;
}

static inline GLuint primitives_drawn(GLuint counter)
{
    GLuint primitives = 0;
    glEndQuery(GL_PRIMITIVES_GENERATED);
    glGetQueryObjectuiv(counter, GL_QUERY_RESULT, &primitives);
    assert(gpu_raised_no_error());
    return primitives;
}

#endif
