#include "tools/cpu_batches.h"

#include "tools/buffer.h"
#include "tools/memory.h"

cpu_batches cpu_batches_at_levels(const instance_renderer *painter, const uint32_t *levels)
{
    const uint32_t count = painter->world->object_count, slots = painter->level_templates.count;
    draw_command *commands = allocate(slots, sizeof *commands);
    for (uint32_t i = 0; i < count; i++)
        if (levels[i] != HIZ_FREE_SLOT)
            commands[levels[i]].instance_count++;

    /* Each base starts at the end of its batch, and reaches the start as the batch is filled. */
    cpu_batches batches = {.buffers.slots = slots};
    for (uint32_t level = 0; level < slots; level++) {
        const table_range indices = painter->tables.levels[level].indices;
        const uint32_t instances = commands[level].instance_count;
        batches.instances += instances;
        batches.triangles += instances * (indices.count / 3.0);
        commands[level] =
            (draw_command){indices.count, instances, indices.first, 0, (uint32_t)batches.instances};
    }
    uint32_t *list = allocate(count, sizeof *list);
    for (uint32_t i = count; i-- > 0;)
        if (levels[i] != HIZ_FREE_SLOT)
            list[--commands[levels[i]].base_instance] = i;

    batches.buffers.commands = buffer_upload(commands, slots * sizeof *commands);
    batches.buffers.instances = buffer_upload(list, count * sizeof *list);
    free(list);
    free(commands);
    return batches;
}

cpu_batches cpu_batches_in_frustum(const instance_renderer *painter, mat4s world_to_clip)
{
    const scene *world = painter->world;
    vec4s planes[6];
    glms_frustum_planes(world_to_clip, planes);
    uint32_t *levels = allocate(world->object_count, sizeof *levels);
    for (uint32_t i = 0; i < world->object_count; i++) {
        levels[i] = aabb_meets_frustum(world->bounds[i], planes)
                        ? painter->tables.meshes[world->instances[i].mesh].levels.first
                        : HIZ_FREE_SLOT;
    }
    const cpu_batches batches = cpu_batches_at_levels(painter, levels);
    free(levels);
    return batches;
}

void cpu_batches_render(const cpu_batches *batches, const instance_renderer *painter,
                        const render_target *target, render_pass pass, mat4s world_to_clip)
{
    target_clear(target);
    instance_renderer_begin(painter, target, pass, world_to_clip);
    instance_renderer_draw(batches->buffers);
}
