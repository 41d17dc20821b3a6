#include "tools/frame_check.h"

#include "tools/buffer.h"
#include "tools/cpu_batches.h"
#include "tools/gpu.h"
#include "tools/level_reference.h"
#include "tools/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void render_in_full(renderer *painter, const render_target *target, render_pass pass,
                           mat4s world_to_clip, frame_findings *findings)
{
    audit_object_draws(&(phase_draws){.commands = renderer_templates(painter)}, 1,
                       painter->world->object_count, &findings->reference, &findings->faults);
    const gpu_timer timer = gpu_timer_start();
    renderer_render(painter, target, pass, world_to_clip);
    findings->reference.milliseconds += gpu_timer_stop(timer);
}

/* libhiz's level is kept only where the reference allows it. */
static cpu_batches batch_at_reference_levels(const two_phase_instances *culler,
                                             frame_findings *findings)
{
    const instance_renderer *painter = culler->painter;
    const scene *world = painter->world;
    uint32_t *levels = allocate(world->object_count, sizeof *levels);
    buffer_read(culler->levels, world->object_count * sizeof *levels, levels);
    for (uint32_t i = 0; i < world->object_count; i++) {
        const level_choice right =
            level_reference(&painter->tables, &world->instances[i], &culler->lod);
        findings->ties += right.finest != right.coarsest;
        if (levels[i] < right.finest || levels[i] > right.coarsest) {
            findings->faults.wrong_levels++;
            levels[i] = right.finest;
        }
    }
    const cpu_batches batches = cpu_batches_at_levels(painter, levels);
    free(levels);
    return batches;
}

static void render_at_levels(const two_phase_instances *culler, const render_target *target,
                             render_pass pass, mat4s world_to_clip, frame_findings *findings)
{
    cpu_batches batches = batch_at_reference_levels(culler, findings);
    const gpu_timer timer = gpu_timer_start();
    cpu_batches_render(&batches, culler->painter, target, pass, world_to_clip);
    findings->reference.milliseconds += gpu_timer_stop(timer);
    findings->reference.objects += batches.instances;
    findings->reference.triangles += batches.triangles;
    batch_buffers_destroy(&batches.buffers);
}

void frame_render_reference(const scene_culler *culler, const render_target *target,
                            render_pass pass, camera view, frame_findings *findings)
{
    const mat4s world_to_clip = camera_matrix(view, target->width, target->height);
    if (culler->options.threshold > 0)
        render_at_levels(&culler->instances, target, pass, world_to_clip, findings);
    else
        render_in_full(culler->painters.objects, target, pass, world_to_clip, findings);
}

void frame_compare_depth(const render_target *target, const float *expected, frame_faults *faults)
{
    float *found = target_read_depth(target);
    faults->wrong_frames +=
        memcmp(expected, found, sizeof *found * target->width * target->height) != 0;
    free(found);
}

bool frame_is_faultless(frame_faults faults)
{
    return !memcmp(&faults, &(frame_faults){0}, sizeof faults);
}

const char *frame_describe_batch_faults(frame_faults faults, char text[FAULT_TEXT_BYTES])
{
    snprintf(text, FAULT_TEXT_BYTES,
             "%" PRIu64 " at two levels, %" PRIu64 " at a wrong level, %" PRIu64
             " bad entries, %" PRIu64 " dropped",
             faults.two_levels, faults.wrong_levels, faults.bad_entries, faults.dropped);
    return text;
}

const char *frame_describe_faults(frame_faults faults, char text[FAULT_TEXT_BYTES])
{
    char rest[FAULT_TEXT_BYTES];
    snprintf(text, FAULT_TEXT_BYTES,
             "%" PRIu64 " with other depth, %" PRIu64 " drawn twice, %.160s", faults.wrong_frames,
             faults.drawn_twice, frame_describe_batch_faults(faults, rest));
    return text;
}
