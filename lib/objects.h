/* A validated hiz_objects, as objects.glsl reads it. */
#ifndef HIZ_OBJECTS_H
#define HIZ_OBJECTS_H

#include "lib/pass.h"

typedef struct {
    uint32_t count, shape;
    uint32_t first_part, second_part; /* bytes into an element of the bounds */
    float sprite_size;
    uint32_t transform_layout;
    hiz_span bounds, transforms, indices, live_count; /* with no elements if not given */
} hiz_object_set;

hiz_status hiz_objects_read(hiz_context *context, const hiz_objects *given, hiz_object_set *set);
hiz_status hiz_objects_upload(hiz_context *context, hiz_object_set *set);

bool hiz_objects_collide(const hiz_object_set *set, const hiz_span *span);

/* Min and max, with no transforms and no count on the GPU. */
bool hiz_objects_are_plain(const hiz_object_set *set);

/* Gives a pass the OBJECTS_* arrays, words and variant. */
void hiz_objects_attach(const hiz_context *context, const hiz_object_set *set, bool as_general,
                        hiz_pass *pass);

#endif
