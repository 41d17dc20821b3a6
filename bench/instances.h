/* A workload's boxes as an engine keeps them: in structs, each with a local box and a transform. */
#ifndef BENCH_INSTANCES_H
#define BENCH_INSTANCES_H

#include "bench/workload.h"

typedef struct {
    aabb local;
    uint32_t padding[2];
    float to_world[4][4]; /* columns */
} instance;

/* Returns an instance for each box, to be passed to free(). In the world it fills that box. */
instance *instances_of(const workload *w);

/* `objects` points to the two arrays, so do not copy this. */
typedef struct {
    hiz_array bounds, transforms;
    hiz_objects objects;
} objects_desc;

const hiz_objects *instances_describe(objects_desc *desc, GLuint buffer, uint32_t count);

#endif
