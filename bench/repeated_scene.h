/* Copies of a scene side by side, to show how costs grow with the number of instances. */
#ifndef BENCH_REPEATED_SCENE_H
#define BENCH_REPEATED_SCENE_H

#include "tools/scene.h"

/* The copies lie on a grid along +x and +z, with the first in the original's place. The result
 * borrows the original's meshes and views, so free it only with repeated_scene_free(). */
scene repeated_scene(const scene *original, uint32_t columns, uint32_t rows);
void repeated_scene_free(scene *repeated);

#endif
