/* A validated hiz_objects, as objects.glsl reads it. */
#ifndef HIZ_OBJECTS_H
#define HIZ_OBJECTS_H

#include "lib/core/pass.h"
#include "shaders/query/parameters.h"

typedef struct {
    uint32_t count, shape;
    uint32_t first_part, second_part; /* bytes into an element of the bounds */
    float sprite_size;
    uint32_t transform_layout;
    hiz_buffer_view bounds, transforms, indices, live_count; /* all zero if not given */
} hiz_object_set;

hiz_status hiz_objects_read(hiz_context *context, const hiz_objects *given, hiz_object_set *set);
hiz_status hiz_objects_upload(hiz_context *context, hiz_object_set *set);

bool hiz_objects_overlap(const hiz_object_set *set, const hiz_buffer_view *view);

/* Gives a pass the arrays and the variant of objects.glsl, and returns its parameters. */
hiz_objects_parameters hiz_pass_reads_objects(const hiz_context *context, hiz_pass *pass,
                                              const hiz_object_set *set);

#endif
