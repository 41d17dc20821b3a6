#include "tools/level_reference.h"

#include <float.h>

#define RELATIVE_ROUNDING 1e-5

/* The greatest row sum of the Gram matrix bounds its greatest eigenvalue, which is the square of
 * the most that the transform stretches. */
static double greatest_scale(const vec4s rows[3])
{
    double greatest = 0;
    for (int a = 0; a < 3; a++) {
        double sum = 0;
        for (int b = 0; b < 3; b++) {
            double dot = 0;
            for (int axis = 0; axis < 3; axis++)
                dot += (double)rows[axis].raw[a] * rows[axis].raw[b];
            sum += fabs(dot);
        }
        greatest = fmax(greatest, sum);
    }
    return sqrt(greatest);
}

/* Returns the distance from the eye to the world-aligned box around the transformed box. */
static double distance_to(aabb box, const vec4s rows[3], const double eye[3])
{
    double squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        double least = rows[axis].w, most = rows[axis].w;
        for (int i = 0; i < 3; i++) {
            const double factor = rows[axis].raw[i];
            least += fmin(factor * box.min.raw[i], factor * box.max.raw[i]);
            most += fmax(factor * box.min.raw[i], factor * box.max.raw[i]);
        }
        const double gap = fmax(0, fmax(least - eye[axis], eye[axis] - most));
        squared += gap * gap;
    }
    return sqrt(squared);
}

static uint32_t last_level_under(const mesh_level *levels, table_range chain, double error)
{
    uint32_t chosen = chain.first;
    for (uint32_t level = chain.first; level < chain.first + chain.count; level++)
        if (levels[level].error < error)
            chosen = level;
    return chosen;
}

level_choice level_reference(const mesh_tables *tables, const scene_instance *instance,
                             const hiz_lod *lod)
{
    const mesh_entry mesh = tables->meshes[instance->mesh];
    const double distance = distance_to(mesh.bounds, instance->to_world, lod->eye);
    const double error_per_distance =
        lod->threshold / (greatest_scale(instance->to_world) * lod->pixels_per_unit);
    /* A short distance is a difference of large coordinates, so it also has their rounding. */
    const double coordinates = fabs(lod->eye[0]) + fabs(lod->eye[1]) + fabs(lod->eye[2]);
    const double rounding = RELATIVE_ROUNDING * distance + FLT_EPSILON * coordinates;
    return (level_choice){
        last_level_under(tables->levels, mesh.levels, error_per_distance * (distance - rounding)),
        last_level_under(tables->levels, mesh.levels, error_per_distance * (distance + rounding))};
}
