#include "bench/instances.h"

#include "tools/memory.h"
#include "tools/random.h"

_Static_assert(sizeof(instance) == 96, "the baseline's shader reads this layout");

static float rounded_down(double value)
{
    const float nearest = (float)value;
    return nearest > value ? nextafterf(nearest, -INFINITY) : nearest;
}

/* Quarter turns and powers of two are exact, and the local box is rounded outwards. So what is
 * known to be visible as a box is also visible as an instance. */
static instance place(aabb box, uint64_t *random)
{
    const vec3s centre = glms_vec3_center(box.min, box.max);
    instance placed = {.to_world[3] = {centre.x, centre.y, centre.z, 1}};
    const uint32_t turn = random_bits(random) % 3;
    const float size = ldexpf(1, (int)(random_bits(random) % 5) - 2);
    float signs[3] = {random_bits(random) >> 31 ? -1 : 1, random_bits(random) >> 31 ? -1 : 1};
    signs[2] = signs[0] * signs[1];

    for (uint32_t axis = 0; axis < 3; axis++) {
        const uint32_t along = (axis + turn) % 3;
        const float factor = signs[axis] * size;
        const double from = ((double)box.min.raw[along] - centre.raw[along]) / factor;
        const double to = ((double)box.max.raw[along] - centre.raw[along]) / factor;
        placed.to_world[axis][along] = factor;
        placed.local.min.raw[axis] = rounded_down(fmin(from, to));
        placed.local.max.raw[axis] = -rounded_down(-fmax(from, to));
    }
    return placed;
}

instance *instances_of(const workload *w)
{
    uint64_t random = SEED;
    instance *instances = allocate(w->count, sizeof *instances);
    for (uint32_t i = 0; i < w->count; i++)
        instances[i] = place(w->world->bounds[i], &random);
    return instances;
}

const hiz_objects *instances_describe(objects_desc *desc, GLuint buffer, uint32_t count)
{
    desc->bounds = *HIZ_DESC(hiz_array, .buffer = buffer, .stride = sizeof(instance));
    desc->transforms = desc->bounds;
    desc->transforms.offset = offsetof(instance, to_world);
    desc->objects = *HIZ_DESC(hiz_objects, .count = count, .bounds = &desc->bounds,
                              .transforms = &desc->transforms,
                              .transform_layout = HIZ_TRANSFORM_4X4_COLUMN_MAJOR);
    return &desc->objects;
}
