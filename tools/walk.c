#include "tools/walk.h"

#include "tools/gpu.h"
#include "tools/memory.h"
#include "tools/two_phase.h"

#include <string.h>

/* Adds what the draws drew to `cost`, and returns how many objects they drew more than once. */
static uint32_t count_draws(const phase_draws *draws, int draw_count, uint32_t object_count,
                            walk_cost *cost)
{
    draw_command *commands = allocate(object_count, sizeof *commands);
    bool *drawn = allocate(object_count, sizeof *drawn);
    uint32_t repeats = 0;
    for (int d = 0; d < draw_count; d++) {
        uint32_t count = object_count;
        if (draws[d].count)
            gpu_read_buffer(draws[d].count, sizeof count, &count);
        gpu_read_buffer(draws[d].commands, count * sizeof *commands, commands);
        for (uint32_t i = 0; i < count; i++) {
            if (!commands[i].instance_count)
                continue;
            repeats += drawn[commands[i].base_instance];
            drawn[commands[i].base_instance] = true;
            cost->objects++;
            cost->triangles += commands[i].index_count / 3.0;
        }
    }
    free(drawn);
    free(commands);
    return repeats;
}

static void walk_frame(two_phase *culler, const render_target *target, render_pass pass,
                       camera view, walk_report *report)
{
    renderer *painter = culler->painter;
    const uint32_t object_count = painter->world->object_count;
    const mat4s matrix = camera_matrix(view, target->width, target->height);

    gpu_timer timer = gpu_timer_start();
    renderer_render(painter, target, pass, matrix);
    report->everything.milliseconds += gpu_timer_stop(timer);
    float *expected = target_read_depth(target);
    count_draws(&(phase_draws){.commands = renderer_templates(painter)}, 1, object_count,
                &report->everything);

    timer = gpu_timer_start();
    two_phase_render(culler, target, pass, matrix);
    report->culled.milliseconds += gpu_timer_stop(timer);
    float *found = target_read_depth(target);
    report->drawn_twice += count_draws(culler->phases, 2, object_count, &report->culled);

    report->wrong_frames +=
        memcmp(expected, found, sizeof *found * target->width * target->height) != 0;
    free(found);
    free(expected);
}

static walk_cost mean(walk_cost sum, uint32_t frames)
{
    return (walk_cost){sum.objects / frames, sum.triangles / frames, sum.milliseconds / frames};
}

walk_report walk_run(hiz_context *context, renderer *painter, const render_target *target,
                     walk_options options)
{
    const scene *world = painter->world;
    two_phase culler = two_phase_create(context, painter, options.kind, options.precision);

    /* The first frame compiles the shaders, so it is not counted. */
    walk_frame(&culler, target, options.pass, world->views[0], &(walk_report){0});

    walk_report report = {0};
    for (uint32_t frame = 0; frame < options.frames; frame++) {
        const camera view = camera_on_walk(world->views, world->view_count, frame, options.frames);
        walk_frame(&culler, target, options.pass, view, &report);
    }
    two_phase_destroy(&culler);
    report.everything = mean(report.everything, options.frames);
    report.culled = mean(report.culled, options.frames);
    return report;
}
