// Takes one view out of the results of the clusters that face away from its eye.
#include "shaders/query/instancing.h"
#define PARAMETERS hiz_query_parameters
#include "shaders/query/selection.glsl"
#include "shaders/query/transforms.glsl"
#include "shaders/query/relative_view.glsl"
#include "shaders/visibility/normal_cone.glsl"
#include "shaders/visibility/views.glsl"

layout(local_size_x = QUERY_THREADS) in;
layout(std430, binding = STORE_BINDING) buffer results_block { uint results[]; };
layout(std430, binding = OBJECTS_BOUNDS_BINDING) readonly buffer cones_block { float cones[]; };

#define read_vec3(at) vec3(cones[at], cones[(at) + 1u], cones[(at) + 2u])

void main()
{
    uint item = WORKGROUP_INDEX * uint(QUERY_THREADS) + THREAD, view_bit = 1u << parameters.view;
    if (item >= OBJECT_COUNT || (results[element_at(STORE_BINDING, item)] & view_bit) == 0u)
        return;
    hiz_view view;
    if (HAS(QUERY_HAS_FRUSTUM)) {
        view = hiz_view(parameters.frustum, parameters.frustum_origin, 0.0, 0, true);
    } else {
        view = hiz_get_view(parameters.view);
        // The view may be a litmap's, which hiz_get_view() takes for one that is not built.
        view.is_built = parameters.view < hiz_pyramid.built_views;
    }
    view = view_for_transforms(view);
    uint at = element_at(OBJECTS_BOUNDS_BINDING, bounds_index(item));
    mat4 to_world;
    if (read_transform(item, to_world) &&
        hiz_faces_away(view, read_vec3(at), read_vec3(at + 3u), cones[at + 6u], to_world))
        results[element_at(STORE_BINDING, item)] &= ~view_bit;
}
