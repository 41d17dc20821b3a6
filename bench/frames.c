#include "bench/frames.h"

#include "bench/instances.h"
#include "tools/memory.h"

#include <string.h>

frame_data frame_data_create(bench *b, workload *w)
{
    const size_t instance_bytes = w->count * sizeof(instance);
    const size_t command_bytes = w->count * sizeof(draw_command);
    const size_t depth_bytes = sizeof(float) * w->size.width * w->size.height;
    frame_data frame = {w, .copy_count = bench_rotation(b, instance_bytes, MAX_COPIES),
                        .depth_count = bench_rotation(b, depth_bytes, MAX_DEPTHS)};
    instance *instances = instances_of(w);
    buffer_upload_copies(instances, instance_bytes, frame.copy_count, frame.instances);
    free(instances);
    for (uint32_t i = 0; i < frame.copy_count; i++)
        frame.templates[i] = buffer_copy(renderer_templates(&w->painter), command_bytes);
    for (uint32_t i = 0; i < frame.depth_count; i++)
        frame.depths[i] = gpu_texture(GL_DEPTH_COMPONENT32F, w->size.width, w->size.height);
    glBindTexture(GL_TEXTURE_2D, 0);
    for (int phase = 0; phase < PHASES; phase++)
        frame.phases[phase] =
            (phase_draws){gpu_buffer(command_bytes, NULL), gpu_buffer(2 * sizeof(uint32_t), NULL)};
    return frame;
}

void frame_data_copy_depth(const frame_data *frame)
{
    const workload *w = frame->boxes;
    for (uint32_t i = 0; i < frame->depth_count; i++)
        glCopyImageSubData(w->target.depth, GL_TEXTURE_2D, 0, 0, 0, 0, frame->depths[i],
                           GL_TEXTURE_2D, 0, 0, 0, 0, w->size.width, w->size.height, 1);
}

void frame_data_destroy(frame_data *frame)
{
    glDeleteBuffers(MAX_COPIES, frame->instances);
    glDeleteBuffers(MAX_COPIES, frame->templates);
    glDeleteTextures(MAX_DEPTHS, frame->depths);
    for (int phase = 0; phase < PHASES; phase++)
        glDeleteBuffers(2, (GLuint[]){frame->phases[phase].commands, frame->phases[phase].count});
}

hiz_status frame_run(const void *data, uint32_t turn)
{
    const culler *method = data;
    hiz_status status = HIZ_OK;
    for (int step = 0; status == HIZ_OK && step < STEPS; step++)
        status = method->steps[step](method->state, turn);
    return status;
}

/* Sets the workload's flag of each instance that the phase hands out. */
static bool flag_draws(bench *b, const culler *method, int phase, const draw_command *templates)
{
    const workload *w = method->frame->boxes;
    const phase_draws draws = method->phases[phase];
    uint32_t count = 0, slot = 0;
    buffer_read(draws.count, sizeof count, &count);
    if (!report_check(&b->report, count <= w->count, "%s: phase %d has %u draws for %u instances",
                      method->name, phase + 1, count, w->count))
        return false;

    draw_command *commands = allocate(w->count, sizeof *commands);
    buffer_read(draws.commands, w->count * sizeof *commands, commands);
    for (; slot < count; slot++) {
        const uint32_t index = commands[slot].base_instance;
        if (index >= w->count || w->flags[index] ||
            memcmp(&commands[slot], &templates[index], sizeof *commands) != 0)
            break;
        w->flags[index] = 1;
    }
    free(commands);
    return report_check(&b->report, slot == count,
                        "%s: draw %u of phase %d is repeated, or is not a template", method->name,
                        slot, phase + 1);
}

outcome frame_check(bench *b, const culler *method, bool is_repeat)
{
    const frame_data *frame = method->frame;
    workload *w = frame->boxes;
    for (int phase = 0; phase < PHASES; phase++)
        buffer_fill(frame->phases[phase].commands, UINT32_MAX);
    bool correct = bench_succeeded(b, method->context, frame_run(method, is_repeat));

    draw_command *templates = allocate(w->count, sizeof *templates);
    buffer_read(frame->templates[0], w->count * sizeof *templates, templates);
    memset(w->flags, 0, w->count * sizeof *w->flags);
    correct = correct && flag_draws(b, method, REPLAY, templates);
    const uint32_t forgotten = is_repeat ? workload_count(w).wrongly_hidden : 0;
    correct = correct && flag_draws(b, method, QUERY, templates);
    free(templates);

    outcome counted = workload_count(w);
    counted.time.wrong =
        !correct || !workload_check_flags(b, w, method->name, counted) ||
        !report_check(&b->report, !forgotten, "%s: the replay leaves out %u visible instances",
                      method->name, forgotten);
    return counted;
}
