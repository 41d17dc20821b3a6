#include "bench/hand_fused.h"

#include "bench/dispatches.h"

#include <stdlib.h>

extern const char bench_fused_replay_comp[], bench_fused_pyramid_comp[], bench_fused_query_comp[];

enum { TILE = 64, WORKGROUP_SIZE = 256 };

/* The shaders' uniform locations, and the storage bindings of the two phases. */
enum { INSTANCE_COUNT, SIZE, WORLD_TO_CLIP, ATLAS_WIDTH, ATLAS_TEXEL_SIZE, DEPTH_TEXEL_SIZE = 0 };
enum { HISTORY, TEMPLATES, COMMANDS, COUNT, NEXT_COUNT, INSTANCES };

static const char name[] = "hand-fused";

static GLuint zeroed_words(size_t count)
{
    const GLuint buffer = gpu_buffer(count * sizeof(uint32_t), NULL);
    buffer_fill(buffer, 0);
    return buffer;
}

static void set_sizes(const hand_fused *state, GLuint kernel, GLint texel_size, screen sampled)
{
    const screen size = state->frame->boxes->size;
    glProgramUniform2i(kernel, SIZE, size.width, size.height);
    glProgramUniform1i(kernel, ATLAS_WIDTH, state->atlas_size.width);
    glProgramUniform2f(kernel, texel_size, 1.0F / (float)sampled.width,
                       1.0F / (float)sampled.height);
}

hand_fused hand_fused_create(bench *b, const frame_data *frame)
{
    const workload *w = frame->boxes;
    hand_fused state = {
        .frame = frame,
        .kernels = {bench_program(b, bench_fused_replay_comp),
                    bench_program(b, bench_fused_query_comp)},
        .pyramid_kernel = bench_program(b, bench_fused_pyramid_comp),
        .tiles = zeroed_words(1 + workgroups_for(w->size.width, TILE) *
                                      workgroups_for(w->size.height, TILE)),
        .history = zeroed_words(w->count),
        .atlas_size = {1 << (nbuffer_level_count(w->size) - 1), (w->size.height + 1) / 2}};
    state.atlas = gpu_texture(GL_R32F, state.atlas_size.width, state.atlas_size.height);
    for (int phase = 0; phase < PHASES; phase++) {
        state.phases[phase] = (phase_draws){frame->phases[phase].commands, zeroed_words(1)};
        state.next_counts[phase] = zeroed_words(1);
        glProgramUniform1ui(state.kernels[phase], INSTANCE_COUNT, w->count);
    }
    set_sizes(&state, state.pyramid_kernel, DEPTH_TEXEL_SIZE, w->size);
    set_sizes(&state, state.kernels[QUERY], ATLAS_TEXEL_SIZE, state.atlas_size);
    return state;
}

void hand_fused_destroy(hand_fused *state)
{
    glDeleteTextures(1, &state->atlas);
    glDeleteBuffers(2, (GLuint[]){state->tiles, state->history});
    for (int phase = 0; phase < PHASES; phase++)
        glDeleteBuffers(2, (GLuint[]){state->phases[phase].count, state->next_counts[phase]});
}

static void dispatch_phase(hand_fused *state, int phase, uint32_t turn)
{
    const frame_data *frame = state->frame;
    const GLuint count = state->next_counts[phase];
    state->next_counts[phase] = state->phases[phase].count;
    state->phases[phase].count = count;

    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, HISTORY, state->history);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, TEMPLATES,
                     frame->templates[turn % frame->copy_count]);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, COMMANDS, state->phases[phase].commands);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, COUNT, count);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, NEXT_COUNT, state->next_counts[phase]);
    dispatch_counted(workgroups_for(frame->boxes->count, WORKGROUP_SIZE), 1, 1);
    glMemoryBarrier(GL_COMMAND_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT);
}

static hiz_status run_replay(void *data, uint32_t turn)
{
    hand_fused *state = data;
    glUseProgram(state->kernels[REPLAY]);
    dispatch_phase(state, REPLAY, turn);
    return HIZ_OK;
}

static hiz_status run_rebuild(void *data, uint32_t turn)
{
    const hand_fused *state = data;
    const frame_data *frame = state->frame;
    const screen size = frame->boxes->size;
    glUseProgram(state->pyramid_kernel);
    glBindTexture(GL_TEXTURE_2D, frame->depths[turn % frame->depth_count]);
    glBindImageTexture(0, state->atlas, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_R32F);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, state->tiles);
    dispatch_counted(workgroups_for(size.width, TILE), workgroups_for(size.height, TILE), 1);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT);
    return HIZ_OK;
}

static hiz_status run_query(void *data, uint32_t turn)
{
    hand_fused *state = data;
    const frame_data *frame = state->frame;
    glUseProgram(state->kernels[QUERY]);
    glUniformMatrix4fv(WORLD_TO_CLIP, 1, GL_FALSE, frame->boxes->matrix.raw[0]);
    glBindTexture(GL_TEXTURE_2D, state->atlas);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, INSTANCES,
                     frame->instances[turn % frame->copy_count]);
    dispatch_phase(state, QUERY, turn);
    return HIZ_OK;
}

static bool check_levels(bench *b, const void *data, image depth)
{
    const hand_fused *state = data;
    const image atlas = image_of_texture(state->atlas, state->atlas_size);
    const bool correct = check_atlas(b, name, atlas, depth);
    free(atlas.depths);
    return correct;
}

culler hand_fused_culler(hand_fused *state)
{
    return (culler){.name = name,
                    .frame = state->frame,
                    .phases = state->phases,
                    .state = state,
                    .steps = {run_replay, run_rebuild, run_query},
                    .check_levels = check_levels};
}
