#include "bench/builds.h"

#include <string.h>
#include <sys/param.h>

extern const char bench_empty_comp[], bench_read_once_comp[], bench_read_samples_once_comp[],
    bench_copy_depth_comp[], bench_tutorial_level_comp[], bench_nbuffer_level_comp[];

enum { LEVEL_TILE = 16, MAX_LEVELS = 16 };

typedef struct {
    const depths *inputs;
    hiz_pyramid *pyramid;
    GLuint program, copy, checksum;
    tutorial_chain chain;
    GLuint levels[MAX_LEVELS];
    GLuint renderbuffer;
} build;

static GLuint depth_for(const build *work, uint32_t turn)
{
    return work->inputs->textures[turn % work->inputs->count];
}

static hiz_status run_rebuild(const void *data, uint32_t turn)
{
    const build *work = data;
    const depths *inputs = work->inputs;
    const uint32_t texture_kind =
        inputs->target == GL_TEXTURE_2D ? HIZ_SOURCE_TEXTURE_2D : HIZ_SOURCE_TEXTURE_2D_MULTISAMPLE;
    const hiz_depth_source *source =
        work->renderbuffer
            ? HIZ_DESC(hiz_depth_source, .name = work->renderbuffer,
                       .kind = HIZ_SOURCE_RENDERBUFFER)
            : HIZ_DESC(hiz_depth_source, .name = depth_for(work, turn), .kind = texture_kind);
    return hiz_pyramid_rebuild(
        work->pyramid, HIZ_DESC(hiz_rebuild_desc, .source = source,
                                .world_to_clip = inputs->matrices[turn % inputs->count].raw[0]));
}

static figure check_and_time_rebuild(bench *b, hiz_context *context, const build *work)
{
    const timed_call call = {run_rebuild, work};
    const bool correct = bench_succeeded(b, context, depths_build_first(call)) &&
                         check_pyramid(b, context, work->pyramid, work->inputs->first);
    return measure_gpu(b, call, correct);
}

figure time_rebuild(bench *b, hiz_context *context, hiz_pyramid *pyramid, const depths *inputs)
{
    return check_and_time_rebuild(b, context, &(build){.inputs = inputs, .pyramid = pyramid});
}

figure time_rebuild_from_renderbuffer(bench *b, const depths *inputs)
{
    hiz_pyramid *pyramid = bench_pyramid(b, b->context, inputs->size, (hiz_pyramid_desc){0});
    const build work = {
        .inputs = inputs, .pyramid = pyramid, .renderbuffer = depths_copy_to_renderbuffer(inputs)};
    const figure time = check_and_time_rebuild(b, b->context, &work);
    hiz_pyramid_destroy(pyramid);
    glDeleteRenderbuffers(1, &work.renderbuffer);
    return time;
}

static hiz_status run_empty(const void *program, uint32_t turn)
{
    (void)turn;
    glUseProgram(*(const GLuint *)program);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT);
    return HIZ_OK;
}

figure time_empty_dispatch(bench *b)
{
    const GLuint program = bench_program(b, bench_empty_comp);
    return measure_gpu(b, (timed_call){run_empty, &program}, true);
}

static uint32_t read_once_tile(const depths *inputs)
{
    return inputs->target == GL_TEXTURE_2D ? 64 : 32;
}

static hiz_status run_read_once(const void *data, uint32_t turn)
{
    const build *work = data;
    const screen size = work->inputs->size;
    const uint32_t tile = read_once_tile(work->inputs);
    glUseProgram(work->program);
    glBindTexture(work->inputs->target, depth_for(work, turn));
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, work->checksum);
    glDispatchCompute(workgroups_for(size.width, tile), workgroups_for(size.height, tile), 1);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT);
    return HIZ_OK;
}

/* The sum covers whole tiles, as the shader's does: a gather past the edge repeats the edge
 * texel. */
static uint32_t sum_of_bits(image depth, uint32_t tile)
{
    const int width = (int)(tile * workgroups_for(depth.width, tile));
    const int height = (int)(tile * workgroups_for(depth.height, tile));
    uint32_t sum = 0;
    for (int y = 0; y < height; y++) {
        const float *row = depth.depths + (size_t)MIN(y, depth.height - 1) * depth.width;
        for (int x = 0; x < width; x++) {
            uint32_t bits = 0;
            memcpy(&bits, &row[MIN(x, depth.width - 1)], sizeof bits);
            sum += bits;
        }
    }
    return sum;
}

static GLuint read_once_program(bench *b, const depths *inputs)
{
    const screen size = inputs->size;
    const bool gathers = inputs->target == GL_TEXTURE_2D;
    const GLuint program =
        bench_program(b, gathers ? bench_read_once_comp : bench_read_samples_once_comp);
    if (gathers)
        glProgramUniform2f(program, 0, 1.0F / (float)size.width, 1.0F / (float)size.height);
    else
        glProgramUniform2i(program, 0, size.width, size.height);
    return program;
}

figure time_read_once(bench *b, const depths *inputs)
{
    const build work = {
        .inputs = inputs, .program = read_once_program(b, inputs), .checksum = b->scratch};
    glProgramUniform1f(work.program, 1, -1);
    buffer_fill(work.checksum, 0);
    run_read_once(&work, 0);
    uint32_t sum = 0;
    buffer_read(work.checksum, sizeof sum, &sum);
    const uint32_t expected = sum_of_bits(inputs->first, read_once_tile(inputs));
    const bool correct = report_check(&b->report, sum == expected,
                                      "read-once: its checksum is %08x, not %08x", sum, expected);
    glProgramUniform1f(work.program, 1, 2);
    return measure_gpu(b, (timed_call){run_read_once, &work}, correct);
}

static void write_level(GLuint texture, int level, screen size)
{
    glBindImageTexture(0, texture, level, GL_FALSE, 0, GL_WRITE_ONLY, GL_R32F);
    glDispatchCompute(workgroups_for(size.width, LEVEL_TILE),
                      workgroups_for(size.height, LEVEL_TILE), 1);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
}

static void copy_depth(GLuint program, GLuint depth, GLuint texture, screen size)
{
    glUseProgram(program);
    glUniform2i(0, size.width, size.height);
    glBindTexture(GL_TEXTURE_2D, depth);
    write_level(texture, 0, size);
}

tutorial_chain tutorial_create(bench *b, screen size)
{
    tutorial_chain chain = {.size = size,
                            .copy = bench_program(b, bench_copy_depth_comp),
                            .reduce = bench_program(b, bench_tutorial_level_comp)};
    glGenTextures(1, &chain.texture);
    glBindTexture(GL_TEXTURE_2D, chain.texture);
    glTexStorage2D(GL_TEXTURE_2D, mipmap_level_count(size), GL_R32F, size.width, size.height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return chain;
}

void tutorial_build(const tutorial_chain *chain, GLuint depth)
{
    screen size = chain->size;
    copy_depth(chain->copy, depth, chain->texture, size);
    glUseProgram(chain->reduce);
    glBindTexture(GL_TEXTURE_2D, chain->texture);
    for (int below = 0; size.width > 1 || size.height > 1; below++) {
        glUniform2i(0, size.width, size.height);
        glUniform1i(1, below);
        size = (screen){MAX(size.width / 2, 1), MAX(size.height / 2, 1)};
        write_level(chain->texture, below + 1, size);
    }
}

void tutorial_destroy(tutorial_chain *chain)
{
    glDeleteTextures(1, &chain->texture);
}

static hiz_status run_tutorial(const void *data, uint32_t turn)
{
    const build *work = data;
    tutorial_build(&work->chain, depth_for(work, turn));
    return HIZ_OK;
}

figure time_tutorial(bench *b, const depths *inputs)
{
    build state = {.inputs = inputs, .chain = tutorial_create(b, inputs->size)};
    const timed_call work = {run_tutorial, &state};
    depths_build_first(work);
    const bool correct = check_mipmap(b, "tutorial", state.chain.texture, inputs->first);
    const figure time = measure_gpu(b, work, correct);
    tutorial_destroy(&state.chain);
    return time;
}

static hiz_status run_nbuffer(const void *data, uint32_t turn)
{
    const build *work = data;
    const screen size = work->inputs->size;
    copy_depth(work->copy, depth_for(work, turn), work->levels[0], size);
    glUseProgram(work->program);
    glUniform2i(0, size.width, size.height);
    for (int below = 0; work->levels[below + 1]; below++) {
        glUniform1i(1, below);
        glBindTexture(GL_TEXTURE_2D, work->levels[below]);
        write_level(work->levels[below + 1], 0, size);
    }
    return HIZ_OK;
}

figure time_nbuffer_by_level(bench *b, const depths *inputs)
{
    build state = {.inputs = inputs,
                   .copy = bench_program(b, bench_copy_depth_comp),
                   .program = bench_program(b, bench_nbuffer_level_comp)};
    for (int level = 0; level < nbuffer_level_count(inputs->size); level++)
        state.levels[level] = gpu_texture(GL_R32F, inputs->size.width, inputs->size.height);
    const timed_call work = {run_nbuffer, &state};
    depths_build_first(work);
    const bool correct =
        check_nbuffer_textures(b, "dispatch per level", state.levels, inputs->first);
    const figure time = measure_gpu(b, work, correct);
    glDeleteTextures(MAX_LEVELS, state.levels);
    return time;
}
