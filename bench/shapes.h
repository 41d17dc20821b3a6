/* A workload's boxes in the other forms that a query takes. Each form contains its box, so what is
 * known to be visible stays so. */
#ifndef BENCH_SHAPES_H
#define BENCH_SHAPES_H

#include "bench/workload.h"

typedef enum { AS_CENTER_EXTENT, AS_SPHERES, AS_INSTANCES } shape_form;

typedef struct {
    shape_form form;
    GLuint copies[MAX_COPIES]; /* to be used in turn */
    uint32_t copy_count;
} shapes;

shapes shapes_create(bench *b, const workload *w, shape_form form);
void shapes_destroy(shapes *objects);

/* Returns the centre and the radius. */
vec4s sphere_round(aabb box);

#endif
