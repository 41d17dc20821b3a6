#include "examples/particles/snow.h"

#include "tools/gpu.h"
#include "tools/memory.h"

#include <stdio.h>

extern const char snow_fall_comp[], snow_sprite_vert[], snow_flake_frag[], snow_mark_frag[];

/* These match the shaders' uniform locations and workgroup size. */
enum { WORLD_TO_CLIP, SKY, SECONDS, SIZE_RANGE, COUNT };
enum { WORKGROUP_SIZE = 256 };

static GLuint sprite_program(snow_mode mode, const char *fragment)
{
    char defines[128];
    snprintf(defines, sizeof defines,
             "#define CULL\n#define HIZ_TEXTURE_UNIT %d\n#define HIZ_UNIFORM_BINDING %d\n",
             SNOW_TEXTURE_UNIT, SNOW_UNIFORM_BINDING);
    const bool cull = mode == SNOW_CULLED;
    const char *vertex[] = {"#version 430 core\n", cull ? defines : "", cull ? hiz_glsl() : "",
                            snow_sprite_vert};
    const GLuint shaders[] = {gpu_shader(GL_VERTEX_SHADER, vertex, 4),
                              gpu_shader(GL_FRAGMENT_SHADER, &fragment, 1)};
    return gpu_link(shaders, 2);
}

snow snow_create(uint32_t count, const scene *city)
{
    snow flakes = {.count = count,
                   .sky = scene_extent(city).max,
                   .sprites = gpu_buffer(count * sizeof(vec4s), NULL),
                   .fall = gpu_compute_program(snow_fall_comp)};
    for (snow_mode mode = 0; mode < SNOW_MODES; mode++) {
        flakes.shade[mode] = sprite_program(mode, snow_flake_frag);
        flakes.mark[mode] = sprite_program(mode, snow_mark_frag);
    }
    glGenVertexArrays(1, &flakes.vertex_array);
    glBindVertexArray(flakes.vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, flakes.sprites);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    return flakes;
}

void snow_destroy(snow *flakes)
{
    glUseProgram(0);
    glDeleteProgram(flakes->fall);
    for (snow_mode mode = 0; mode < SNOW_MODES; mode++) {
        glDeleteProgram(flakes->shade[mode]);
        glDeleteProgram(flakes->mark[mode]);
    }
    glDeleteVertexArrays(1, &flakes->vertex_array);
    glDeleteBuffers(1, &flakes->sprites);
    *flakes = (snow){0};
}

void snow_fall(snow *flakes, float seconds, mat4s world_to_clip, float least_size)
{
    flakes->world_to_clip = world_to_clip;
    glUseProgram(flakes->fall);
    glUniformMatrix4fv(WORLD_TO_CLIP, 1, GL_FALSE, world_to_clip.raw[0]);
    glUniform3fv(SKY, 1, flakes->sky.raw);
    glUniform1f(SECONDS, seconds);
    glUniform2f(SIZE_RANGE, least_size, SNOW_MAX_SIZE);
    glUniform1ui(COUNT, flakes->count);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, flakes->sprites);
    glDispatchCompute((flakes->count + WORKGROUP_SIZE - 1) / WORKGROUP_SIZE, 1, 1);
    glMemoryBarrier(GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT);
}

static void begin(const snow *flakes, const render_target *target, GLuint program, GLenum test)
{
    target_bind(target);
    glUseProgram(program);
    glUniformMatrix4fv(WORLD_TO_CLIP, 1, GL_FALSE, flakes->world_to_clip.raw[0]);
    glBindVertexArray(flakes->vertex_array);
    glEnable(GL_PROGRAM_POINT_SIZE);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(test);
    glDepthMask(GL_FALSE);
}

void snow_begin(const snow *flakes, const render_target *target, snow_mode mode)
{
    begin(flakes, target, flakes->shade[mode], GL_LEQUAL);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
}

void snow_end(void)
{
    glDisable(GL_BLEND);
    glDepthMask(GL_TRUE);
}

void snow_draw(const snow *flakes, const render_target *target, snow_mode mode)
{
    snow_begin(flakes, target, mode);
    glDrawArrays(GL_POINTS, 0, (GLsizei)flakes->count);
    snow_end();
}

/* Returns a word for each sprite, which is 1 if one of its fragments passed `test`. Pass the array
 * to free(). */
static uint32_t *rasterise(const snow *flakes, const render_target *target, snow_mode mode,
                           GLenum test)
{
    uint32_t *marks = allocate(flakes->count, sizeof *marks);
    const GLuint buffer = gpu_buffer(flakes->count * sizeof *marks, marks);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
    begin(flakes, target, flakes->mark[mode], test);
    glDrawBuffer(GL_NONE);
    glDrawArrays(GL_POINTS, 0, (GLsizei)flakes->count);
    snow_end();
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    gpu_read_buffer(buffer, flakes->count * sizeof *marks, marks);
    glDeleteBuffers(1, &buffer);
    return marks;
}

snow_counts snow_count_sprites(const snow *flakes, const render_target *target)
{
    uint32_t *on_screen = rasterise(flakes, target, SNOW_PLAIN, GL_ALWAYS);
    uint32_t *visible = rasterise(flakes, target, SNOW_PLAIN, GL_LEQUAL);
    uint32_t *kept = rasterise(flakes, target, SNOW_CULLED, GL_ALWAYS);
    snow_counts counts = {0};
    for (uint32_t i = 0; i < flakes->count; i++) {
        const bool hidden = on_screen[i] && !visible[i];
        counts.visible += visible[i];
        counts.wrongly_culled += visible[i] && !kept[i];
        counts.hidden += hidden;
        counts.culled += hidden && !kept[i];
    }
    free(on_screen);
    free(visible);
    free(kept);
    return counts;
}
