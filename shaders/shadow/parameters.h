/* The parameters of the kernels in this folder. */
#ifndef HIZ_SHADERS_SHADOW_PARAMETERS_H
#define HIZ_SHADERS_SHADOW_PARAMETERS_H

#include "shaders/pyramid/parameters.h"
#include "shaders/query/parameters.h"

#define LITMAP_CELLS_BINDING 1
#define LITMAP_WORKGROUP_WIDTH 32

HIZ_STRUCT(hiz_receivers_parameters)
{
    hiz_dispatch_parameters dispatch;
    hiz_source_parameters source;
    mat4 to_light; /* from the camera's window space to the light's */
    /* Times the magnitudes of a point in the camera's window space, these bound the rounding of its
     * projection by the camera and by the light. */
    mat4 camera_error, light_error;
    hiz_depth_uniforms camera;
    hiz_pyramid_uniforms pyramid;
    uint first_cell; /* of this view */
    uint unused_0, unused_1, unused_2;
};
#define RECEIVERS_ROWS_PER_THREAD 8

/* The uniforms of each view follow the struct. */
HIZ_STRUCT(hiz_litmap_parameters)
{
    hiz_dispatch_parameters dispatch;
    uint view_cells;
    uint unused_0, unused_1, unused_2;
    hiz_pyramid_uniforms pyramid;
};

HIZ_STRUCT(hiz_casters_parameters)
{
    hiz_dispatch_parameters dispatch;
    hiz_objects_parameters objects;
    uint view;
    float margin;
    hiz_bool has_light_depth;
    uint unused;
};
#define CASTER_ANSWER_WORDS 3 /* a reason, then an interval */

HIZ_STRUCT(hiz_intervals_parameters)
{
    hiz_dispatch_parameters dispatch;
    hiz_store_parameters store;
    uint view;
    hiz_bool has_outputs;
    hiz_bool has_intervals;
    uint unused;
};

#endif
