#include "bench/repeated_scene.h"

#include <stb_ds.h>

static void add_copy(scene *repeated, const scene *original, vec3s offset)
{
    for (uint32_t i = 0; i < original->object_count; i++) {
        scene_instance instance = original->instances[i];
        for (int axis = 0; axis < 3; axis++)
            instance.to_world[axis].w += offset.raw[axis];
        const aabb box = original->bounds[i];
        arrput(repeated->instances, instance);
        arrput(repeated->bounds,
               ((aabb){glms_vec3_add(box.min, offset), glms_vec3_add(box.max, offset)}));
    }
}

scene repeated_scene(const scene *original, uint32_t columns, uint32_t rows)
{
    scene repeated = *original;
    repeated.object_count *= columns * rows;
    repeated.instances = NULL;
    repeated.bounds = NULL;
    const aabb extent = scene_extent(original);
    const vec3s size = glms_vec3_sub(extent.max, extent.min);
    for (uint32_t row = 0; row < rows; row++)
        for (uint32_t column = 0; column < columns; column++)
            add_copy(&repeated, original,
                     (vec3s){{(float)column * size.x, 0, (float)row * size.z}});
    return repeated;
}

void repeated_scene_free(scene *repeated)
{
    arrfree(repeated->instances);
    arrfree(repeated->bounds);
    *repeated = (scene){0};
}
