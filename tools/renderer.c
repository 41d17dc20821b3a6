#include "tools/renderer.h"

#include "tools/gpu.h"
#include "tools/memory.h"
#include "tools/shape.h"

#include <stb_ds.h>

extern const char tools_ids_frag[], tools_shaded_frag[], tools_box_test_frag[];

/* The locations in scene.vert. */
enum { POSITION, COLOR, OBJECT, BOX_MIN, BOX_MAX, TINT, TO_WORLD };
enum { WORLD_TO_CLIP, AS_BOXES };
enum { CUBE_INDICES = 36 };

static GLuint joined_buffer(const void *head, size_t head_bytes, const void *tail,
                            size_t tail_bytes)
{
    const GLuint buffer = gpu_buffer(head_bytes + tail_bytes, NULL);
    if (head_bytes)
        glBufferSubData(GL_COPY_WRITE_BUFFER, 0, head_bytes, head);
    glBufferSubData(GL_COPY_WRITE_BUFFER, head_bytes, tail_bytes, tail);
    return buffer;
}

static void upload_meshes(renderer *painter)
{
    const scene *world = painter->world;
    scene cube = {0};
    shape_add(&cube, SHAPE_BOX, (aabb){{{0, 0, 0}}, {{1, 1, 1}}}, 0xd8d2c6);
    for (int i = 0; i < CUBE_INDICES; i++)
        cube.indices[i] += arrlenu(world->vertices);

    painter->cube_first_index = arrlenu(world->indices);
    painter->vertices =
        joined_buffer(world->vertices, arrlenu(world->vertices) * sizeof(scene_vertex),
                      cube.vertices, arrlenu(cube.vertices) * sizeof(scene_vertex));
    painter->indices = joined_buffer(world->indices, arrlenu(world->indices) * sizeof(uint32_t),
                                     cube.indices, CUBE_INDICES * sizeof(uint32_t));
    scene_free(&cube);
}

/* OpenGL 4.3 shows a draw's base instance to the shader only through an instanced attribute. */
static GLuint counting_buffer(uint32_t count)
{
    uint32_t *numbers = allocate(count, sizeof *numbers);
    for (uint32_t i = 0; i < count; i++)
        numbers[i] = i;
    const GLuint buffer = gpu_buffer(count * sizeof *numbers, numbers);
    free(numbers);
    return buffer;
}

static void describe_vertices(renderer *painter)
{
    glGenVertexArrays(1, &painter->vertex_array);
    glBindVertexArray(painter->vertex_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, painter->indices);
    glBindBuffer(GL_ARRAY_BUFFER, painter->vertices);
    glVertexAttribPointer(POSITION, 3, GL_FLOAT, GL_FALSE, sizeof(scene_vertex), NULL);
    glVertexAttribIPointer(COLOR, 1, GL_UNSIGNED_INT, sizeof(scene_vertex),
                           (void *)offsetof(scene_vertex, color));
    glBindBuffer(GL_ARRAY_BUFFER, painter->objects);
    glVertexAttribIPointer(OBJECT, 1, GL_UNSIGNED_INT, 0, NULL);
    glBindBuffer(GL_ARRAY_BUFFER, painter->bounds);
    glVertexAttribPointer(BOX_MIN, 3, GL_FLOAT, GL_FALSE, sizeof(aabb), NULL);
    glVertexAttribPointer(BOX_MAX, 3, GL_FLOAT, GL_FALSE, sizeof(aabb),
                          (void *)offsetof(aabb, max));
    for (GLuint attribute = POSITION; attribute <= BOX_MAX; attribute++) {
        glEnableVertexAttribArray(attribute);
        glVertexAttribDivisor(attribute, attribute >= OBJECT);
    }
}

static void add_instances(renderer *painter)
{
    const scene *world = painter->world;
    painter->instances = gpu_buffer(world->object_count * sizeof(scene_instance), world->instances);
    glBindBuffer(GL_ARRAY_BUFFER, painter->instances);
    glVertexAttribIPointer(TINT, 1, GL_UNSIGNED_INT, sizeof(scene_instance),
                           (void *)offsetof(scene_instance, tint));
    for (GLuint row = 0; row < 3; row++)
        glVertexAttribPointer(TO_WORLD + row, 4, GL_FLOAT, GL_FALSE, sizeof(scene_instance),
                              (void *)(offsetof(scene_instance, to_world) + row * sizeof(vec4s)));
    for (GLuint attribute = TINT; attribute < TO_WORLD + 3; attribute++) {
        glEnableVertexAttribArray(attribute);
        glVertexAttribDivisor(attribute, 1);
    }
}

void render_pass_programs(const char *vertex_shader, GLuint programs[PASS_COUNT])
{
    programs[PASS_DEPTH] = gpu_program(vertex_shader, NULL);
    programs[PASS_IDS] = gpu_program(vertex_shader, tools_ids_frag);
    programs[PASS_SHADED] = gpu_program(vertex_shader, tools_shaded_frag);
}

renderer renderer_create(const scene *world)
{
    renderer painter = {.world = world};
    painter.bounds = gpu_buffer(world->object_count * sizeof(aabb), world->bounds);
    painter.objects = counting_buffer(world->object_count);
    upload_meshes(&painter);
    describe_vertices(&painter);
    if (world->instances)
        add_instances(&painter);
    render_pass_programs(tools_scene_vert, painter.programs);
    painter.box_test = gpu_program(tools_scene_vert, tools_box_test_frag);
    return painter;
}

void renderer_destroy(renderer *painter)
{
    for (int pass = 0; pass < PASS_COUNT; pass++)
        glDeleteProgram(painter->programs[pass]);
    glDeleteProgram(painter->box_test);
    glDeleteVertexArrays(1, &painter->vertex_array);
    glDeleteBuffers(6, (GLuint[]){painter->bounds, painter->templates, painter->vertices,
                                  painter->indices, painter->objects, painter->instances});
    *painter = (renderer){0};
}

draw_command renderer_command(const renderer *painter, uint32_t object)
{
    const scene *world = painter->world;
    const scene_mesh cube = {.first_index = painter->cube_first_index, .index_count = CUBE_INDICES};
    const scene_mesh *mesh =
        world->instances ? &world->meshes[world->instances[object].mesh] : &cube;
    return (draw_command){mesh->index_count, 1, mesh->first_index, 0, object};
}

GLuint renderer_templates(renderer *painter)
{
    if (painter->templates)
        return painter->templates;
    const scene *world = painter->world;
    draw_command *commands = allocate(world->object_count, sizeof *commands);
    for (uint32_t i = 0; i < world->object_count; i++)
        commands[i] = renderer_command(painter, i);
    painter->templates = gpu_buffer(world->object_count * sizeof *commands, commands);
    free(commands);
    return painter->templates;
}

void render_pass_begin(const render_target *target, render_pass pass)
{
    target_bind(target);
    glDrawBuffers(2, (GLenum[]){pass == PASS_SHADED ? GL_COLOR_ATTACHMENT0 : GL_NONE,
                                pass == PASS_DEPTH ? GL_NONE : GL_COLOR_ATTACHMENT1});
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LESS);
}

void renderer_begin(const renderer *painter, const render_target *target, render_pass pass,
                    mat4s world_to_clip)
{
    render_pass_begin(target, pass);
    renderer_use(painter, painter->programs[pass], world_to_clip);
}

void renderer_use(const renderer *painter, GLuint program, mat4s world_to_clip)
{
    glUseProgram(program);
    glUniformMatrix4fv(WORLD_TO_CLIP, 1, GL_FALSE, world_to_clip.raw[0]);
    glBindVertexArray(painter->vertex_array);
}

void renderer_draw_all(renderer *painter)
{
    if (painter->world->instances)
        renderer_draw_commands(painter, renderer_templates(painter), 0);
    else
        renderer_draw_boxes(painter, 0, painter->world->object_count);
}

bool renderer_has_draw_count(void)
{
    return epoxy_has_gl_extension("GL_ARB_indirect_parameters");
}

void multi_draw(GLuint commands, GLuint count, GLsizei slots)
{
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, commands);
    if (count) {
        glBindBuffer(GL_PARAMETER_BUFFER_ARB, count);
        glMultiDrawElementsIndirectCountARB(GL_TRIANGLES, GL_UNSIGNED_INT, NULL, 0, slots, 0);
        /* Mesa 22 would take the count of a plain multi-draw from this binding too. */
        glBindBuffer(GL_PARAMETER_BUFFER_ARB, 0);
    } else {
        glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, NULL, slots, 0);
    }
}

void renderer_draw_commands(const renderer *painter, GLuint commands, GLuint count)
{
    glUniform1i(AS_BOXES, !painter->world->instances);
    multi_draw(commands, count, (GLsizei)painter->world->object_count);
}

void renderer_draw_object(const renderer *painter, uint32_t object)
{
    const draw_command command = renderer_command(painter, object);
    const void *indices = (const void *)(command.first_index * sizeof(uint32_t));
    glUniform1i(AS_BOXES, !painter->world->instances);
    glDrawElementsInstancedBaseInstance(GL_TRIANGLES, (GLsizei)command.index_count, GL_UNSIGNED_INT,
                                        indices, 1, object);
}

void renderer_draw_boxes(const renderer *painter, uint32_t first, uint32_t count)
{
    const void *cube = (const void *)(painter->cube_first_index * sizeof(uint32_t));
    glUniform1i(AS_BOXES, GL_TRUE);
    glDrawElementsInstancedBaseInstance(GL_TRIANGLES, CUBE_INDICES, GL_UNSIGNED_INT, cube,
                                        (GLsizei)count, first);
}

void renderer_render(renderer *painter, const render_target *target, render_pass pass,
                     mat4s world_to_clip)
{
    target_clear(target);
    renderer_begin(painter, target, pass, world_to_clip);
    renderer_draw_all(painter);
}
