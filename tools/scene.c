#include "tools/scene.h"

#include <stb_ds.h>
#include <stdio.h>

const aabb aabb_empty = {{{INFINITY, INFINITY, INFINITY}}, {{-INFINITY, -INFINITY, -INFINITY}}};

aabb aabb_including(aabb box, vec3s point)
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
    arrfree(world->instances);
    arrfree(world->meshes);
    arrfree(world->vertices);
    arrfree(world->indices);
}

aabb scene_extent(const scene *world)
{
    aabb extent = aabb_empty;
    for (uint32_t i = 0; i < world->object_count; i++)
        extent = aabb_including(aabb_including(extent, world->bounds[i].min), world->bounds[i].max);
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

bool scene_set_near(scene *world, float near)
{
    for (uint32_t i = 0; i < world->view_count; i++) {
        if (near >= world->views[i].far) {
            fprintf(stderr, "--near is %g, but the far plane of view %u is at %g\n", near, i + 1,
                    world->views[i].far);
            return false;
        }
        world->views[i].near = near;
    }
    return true;
}

bool scene_end_mesh(scene *world)
{
    scene_mesh mesh = {.bounds = aabb_empty};
    if (world->meshes)
        mesh.first_index = arrlast(world->meshes).first_index + arrlast(world->meshes).index_count;
    mesh.index_count = arrlenu(world->indices) - mesh.first_index;
    if (!mesh.index_count)
        return false;

    for (size_t i = mesh.first_index; i < arrlenu(world->indices); i++)
        mesh.bounds = aabb_including(mesh.bounds, world->vertices[world->indices[i]].position);
    arrput(world->meshes, mesh);
    return true;
}

/* This sum has the same order as vertex.glsl's, so that bounds and drawn vertices round alike. */
static float transformed(vec4s row, vec3s point)
{
    return row.x * point.x + row.y * point.y + row.z * point.z + row.w;
}

void scene_add_instance(scene *world, scene_instance instance)
{
    const scene_mesh mesh = world->meshes[instance.mesh];
    const uint32_t *indices = world->indices + mesh.first_index;
    aabb bounds = aabb_empty;
    for (int axis = 0; axis < 3; axis++) {
        float least = INFINITY, most = -INFINITY;
        for (uint32_t i = 0; i < mesh.index_count; i++) {
            const float at =
                transformed(instance.to_world[axis], world->vertices[indices[i]].position);
            least = glm_min(least, at);
            most = glm_max(most, at);
        }
        bounds.min.raw[axis] = least;
        bounds.max.raw[axis] = most;
    }
    arrput(world->bounds, bounds);
    arrput(world->instances, instance);
    world->object_count++;
}

void scene_end_object(scene *world)
{
    if (!scene_end_mesh(world))
        return;
    scene_add_instance(
        world, (scene_instance){.to_world = {{{1, 0, 0, 0}}, {{0, 1, 0, 0}}, {{0, 0, 1, 0}}},
                                .mesh = arrlenu(world->meshes) - 1,
                                .tint = 0xffffff});
}
