/* The steps that later frames rely on, such as a new image's layout or an invalidation. There may
 * be no command buffer when one arises, and the host may throw a recording away. So each is
 * recorded again for every serial until the GPU reports that it has run, and must do no harm if
 * repeated. */
#include "lib/gpu/vulkan/vk.h"

#include <stdlib.h>
#include <string.h>

/* An invalidation must not fail, so room for one fill stays in hand for each resource, and for the
 * next that is made. */
bool hiz_vk_reserve_steps(hiz_vk *vk, uint32_t more)
{
    uint32_t needed = vk->step_count + more + vk->resource_count + 1;
    if (needed <= vk->step_capacity)
        return true;
    uint32_t capacity = 2 * needed;
    hiz_vk_step *steps = realloc(vk->steps, capacity * sizeof *steps);
    if (!steps)
        return false;
    vk->steps = steps;
    vk->step_capacity = capacity;
    return true;
}

static void drop_reference(hiz_vk *vk, hiz_vk_resource *resource)
{
    if (--resource->references > 0)
        return;
    resource->last_serial = vk->serial;
    vk->has_garbage = true;
}

static void remove_step(hiz_vk *vk, uint32_t index)
{
    hiz_vk_resource *from = vk->steps[index].from;
    vk->step_count--;
    memmove(&vk->steps[index], &vk->steps[index + 1], (vk->step_count - index) * sizeof *vk->steps);
    vk->recorded_steps -= index < vk->recorded_steps;
    if (from)
        drop_reference(vk, from);
}

/* A copy comes after the steps that write its source, so one pass from the end finds them all. */
static void remove_steps_to_garbage(hiz_vk *vk)
{
    for (uint32_t i = vk->step_count; i-- > 0;)
        if (vk->steps[i].to->references == 0)
            remove_step(vk, i);
}

void hiz_vk_release(hiz_vk *vk, hiz_vk_resource *resource)
{
    drop_reference(vk, resource);
    remove_steps_to_garbage(vk);
}

static bool is_same_fill(const hiz_vk_step *a, const hiz_vk_step *b)
{
    return !a->from && !b->from && a->to == b->to && a->to_offset == b->to_offset &&
           a->size == b->size;
}

void hiz_vk_add_step(hiz_vk *vk, hiz_vk_step step)
{
    for (uint32_t i = vk->step_count; i-- > 0;)
        if (is_same_fill(&vk->steps[i], &step))
            remove_step(vk, i);
    if (step.from)
        step.from->references++;
    step.number = ++vk->last_step_number;
    vk->steps[vk->step_count++] = step;
}

static void record_new_image(hiz_vk *vk, const hiz_vk_resource *image)
{
    hiz_vk_record_layout(vk, image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    if (image->whole.aspectMask == VK_IMAGE_ASPECT_COLOR_BIT)
        vk->fn.CmdClearColorImage(vk->command_buffer, image->image, VK_IMAGE_LAYOUT_GENERAL,
                                  &(VkClearColorValue){.uint32 = {0}}, 1, &image->whole);
}

static void record_step(hiz_vk *vk, const hiz_vk_step *step)
{
    if (step->to->image)
        record_new_image(vk, step->to);
    else if (step->from)
        vk->fn.CmdCopyBuffer(vk->command_buffer, step->from->buffer, step->to->buffer, 1,
                             &(VkBufferCopy){step->from_offset, step->to_offset, step->size});
    else
        vk->fn.CmdFillBuffer(vk->command_buffer, step->to->buffer, step->to_offset, step->size, 0);
}

void hiz_vk_record_steps(hiz_vk *vk)
{
    if (!vk->command_buffer || vk->recorded_steps == vk->step_count)
        return;
    hiz_vk_record_entry_barrier(vk);
    for (; vk->recorded_steps < vk->step_count; vk->recorded_steps++) {
        record_step(vk, &vk->steps[vk->recorded_steps]);
        hiz_vk_record_barrier(vk, HIZ_USE_BUFFER_TRANSFER);
    }
    vk->fn.CmdFillBuffer(vk->command_buffer, hiz_vk_resource_of(vk->progress.handle)->buffer, 0,
                         sizeof(uint32_t), vk->steps[vk->step_count - 1].number);
    hiz_vk_record_exit_barrier(vk, 0, true);
}

void hiz_vk_confirm_steps(hiz_vk *vk)
{
    if (vk->step_count == 0)
        return;
    uint32_t last_run = *(const volatile uint32_t *)vk->progress.mapping;
    while (vk->step_count > 0 && last_run - vk->steps[0].number <= INT32_MAX)
        remove_step(vk, 0);
}
