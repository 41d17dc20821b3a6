/* One light of each kind, placed to suit a scene and a view of it. */
#ifndef SHADOWS_LIGHT_H
#define SHADOWS_LIGHT_H

#include "tools/scene.h"

typedef enum { LIGHT_SUN, LIGHT_SPOT, LIGHT_LOW_SUN, LIGHT_LAMP, LIGHT_KINDS } light_kind;
enum { CUBE_FACES = 6 };

extern const char *const light_names[LIGHT_KINDS];

typedef struct {
    vec4s position; /* with w = 0, the direction towards a sun */
    uint32_t view_count;
    mat4s views[CUBE_FACES]; /* world to clip, under camera_conventions */
} light;

light light_place(light_kind kind, aabb extent, camera view);

#endif
