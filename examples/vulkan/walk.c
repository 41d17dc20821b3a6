#include "examples/vulkan/walk.h"

#include "tools/progress.h"
#include "tools/vulkan/submission.h"

#include <string.h>

enum { CULLED, FULL, PICTURES };

/* A frame in flight, with the mapped buffers that bring its results to the CPU. */
typedef struct {
    submission work;
    vulkan_buffer depths[PICTURES], commands[PHASES], reports[PHASES];
} frame;

static frame frame_create(const vulkan_culler *culler)
{
    const vulkan_device *vk = culler->painter->vk;
    const VkExtent2D size = culler->painter->depth.size;
    frame made = {.work = submission_create(vk)};
    for (int picture = 0; picture < PICTURES; picture++)
        made.depths[picture] = vulkan_mapped_buffer(vk, sizeof(float) * size.width * size.height);
    for (int phase = 0; phase < PHASES; phase++) {
        made.commands[phase] = vulkan_mapped_buffer(vk, culler->phases[phase].commands.size);
        made.reports[phase] = vulkan_mapped_buffer(vk, culler->reports[phase].size);
    }
    return made;
}

static void frame_destroy(const frame *done)
{
    for (int picture = 0; picture < PICTURES; picture++)
        vulkan_buffer_destroy(done->work.vk, &done->depths[picture]);
    for (int phase = 0; phase < PHASES; phase++) {
        vulkan_buffer_destroy(done->work.vk, &done->commands[phase]);
        vulkan_buffer_destroy(done->work.vk, &done->reports[phase]);
    }
    submission_destroy(&done->work);
}

/* camera_matrix() puts clip z between -w and w, but Vulkan clips it at 0. */
static mat4s vulkan_matrix(camera view, VkExtent2D size)
{
    const mat4s halve_z = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 0.5F, 0}, {0, 0, 0.5F, 1}}};
    return glms_mat4_mul(halve_z, camera_matrix(view, (int)size.width, (int)size.height));
}

static void frame_submit(const frame *next, const vulkan_culler *culler, uint64_t serial,
                         camera view)
{
    depth_renderer *painter = culler->painter;
    const mat4s world_to_clip = vulkan_matrix(view, painter->depth.size);
    VkCommandBuffer commands = next->work.commands;
    submission_begin(&next->work);

    submission_start_timer(&next->work, CULLED);
    culler_record(culler, commands, serial, world_to_clip);
    submission_stop_timer(&next->work, CULLED);
    vulkan_depth_copy(commands, &painter->depth, &next->depths[CULLED]);
    for (int phase = 0; phase < PHASES; phase++) {
        vulkan_buffer_copy(commands, &culler->phases[phase].commands, &next->commands[phase]);
        vulkan_buffer_copy(commands, &culler->reports[phase], &next->reports[phase]);
    }

    submission_start_timer(&next->work, FULL);
    depth_renderer_draw(painter, commands, CLEAR_DEPTH, world_to_clip, &painter->scene->everything);
    submission_stop_timer(&next->work, FULL);
    vulkan_depth_copy(commands, &painter->depth, &next->depths[FULL]);
    submission_submit(&next->work);
}

static void frame_check(const frame *done, walk_findings *found)
{
    found->wrong_frames += memcmp(done->depths[CULLED].mapping, done->depths[FULL].mapping,
                                  done->depths[FULL].size) != 0;
    found->culled_milliseconds += submission_milliseconds(&done->work, CULLED);
    found->full_milliseconds += submission_milliseconds(&done->work, FULL);
    for (int phase = 0; phase < PHASES; phase++) {
        const VkDrawIndexedIndirectCommand *draws = done->commands[phase].mapping;
        for (size_t i = 0; i < done->commands[phase].size / sizeof *draws; i++)
            found->culled_triangles += (uint64_t)draws[i].instanceCount * (draws[i].indexCount / 3);
        const uint32_t *report = done->reports[phase].mapping;
        found->bad_entries += report[HIZ_REPORT_BAD_INDICES] + report[HIZ_REPORT_BAD_RANGES];
        found->dropped += report[HIZ_REPORT_DROPPED];
    }
}

walk_findings walk(const vulkan_culler *culler, const scene *world, uint32_t frame_count)
{
    frame frames[FRAMES_IN_FLIGHT];
    for (int i = 0; i < FRAMES_IN_FLIGHT; i++)
        frames[i] = frame_create(culler);

    /* The CPU waits only for the oldest frame, whose command buffer it is about to use again. */
    walk_findings found = {0};
    progress_begin("walking", frame_count);
    for (uint32_t serial = 1; serial <= frame_count + FRAMES_IN_FLIGHT; serial++) {
        const frame *oldest = &frames[serial % FRAMES_IN_FLIGHT];
        if (serial > FRAMES_IN_FLIGHT) {
            submission_wait(&oldest->work);
            culler_finished(culler, serial - FRAMES_IN_FLIGHT);
            frame_check(oldest, &found);
            progress_advance();
        }
        if (serial <= frame_count)
            frame_submit(oldest, culler, serial,
                         camera_on_walk(world->views, world->view_count, serial - 1, frame_count));
    }
    progress_end();

    for (int i = 0; i < FRAMES_IN_FLIGHT; i++)
        frame_destroy(&frames[i]);
    return found;
}
