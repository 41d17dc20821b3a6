#include "tools/scene.h"

#include <stb_ds.h>

static const aabb empty = {{{INFINITY, INFINITY, INFINITY}}, {{-INFINITY, -INFINITY, -INFINITY}}};

static aabb including(aabb box, vec3s point)
{
    return (aabb){glms_vec3_minv(box.min, point), glms_vec3_maxv(box.max, point)};
}

void scene_free(scene *world)
{
    scene_keep_only_boxes(world);
    arrfree(world->bounds);
    arrfree(world->views);
    *world = (scene){0};
}

void scene_keep_only_boxes(scene *world)
{
    arrfree(world->commands);
    arrfree(world->vertices);
    arrfree(world->indices);
}

aabb scene_extent(const scene *world)
{
    aabb extent = empty;
    for (uint32_t i = 0; i < world->object_count; i++)
        extent = including(including(extent, world->bounds[i].min), world->bounds[i].max);
    return extent;
}

void scene_add_view(scene *world, aabb extent, vec3s eye, vec3s target)
{
    const float reach =
        fmaxf(glms_vec3_distance(eye, extent.min), glms_vec3_distance(eye, extent.max));
    const float scale = reach > 1000 ? reach / 1000 : fminf(reach / 20, 1);
    arrput(world->views, ((camera){eye, target, CAMERA_NEAR * scale, CAMERA_FAR * scale}));
    world->view_count++;
}

void scene_end_object(scene *world)
{
    draw_command command = {.instance_count = 1, .base_instance = world->object_count};
    if (world->commands)
        command.first_index =
            arrlast(world->commands).first_index + arrlast(world->commands).index_count;
    command.index_count = arrlenu(world->indices) - command.first_index;
    if (!command.index_count)
        return;

    aabb bounds = empty;
    for (size_t i = command.first_index; i < arrlenu(world->indices); i++)
        bounds = including(bounds, world->vertices[world->indices[i]].position);
    arrput(world->bounds, bounds);
    arrput(world->commands, command);
    world->object_count++;
}
