/* The parameters that every kernel starts with, and those of clear.comp. */
#ifndef HIZ_SHADERS_CORE_PARAMETERS_H
#define HIZ_SHADERS_CORE_PARAMETERS_H

#include "shaders/gpu/types.h"

/* A long array is split into chunks, with one dispatch for each. */
HIZ_STRUCT(hiz_dispatch_parameters)
{
    uint first_object; /* of this chunk */
    uint object_count; /* in this chunk */
    uvec2 unused;
    /* For each storage binding, in words: where its first element starts, and its stride. */
    uvec4 array_starts[3];
    uvec4 array_strides[3];
};

HIZ_STRUCT(hiz_clear_parameters)
{
    hiz_dispatch_parameters dispatch;
    uint element_words;
    uint unused_0, unused_1, unused_2;
};
#define CLEAR_ELEMENTS_PER_THREAD 16

#endif
