// Tests casters against one of the light's views. The objects take up all but one of the storage
// blocks that GL guarantees, so the answers go to scratch, and intervals.comp splits them up.
#include "shaders/shadow/parameters.h"
#define PARAMETERS hiz_casters_parameters
#include "shaders/query/objects.glsl"
#include "shaders/visibility/caster.glsl"
#include "shaders/visibility/views.glsl"

layout(local_size_x = WORKGROUP_SIZE) in;
layout(std430, binding = 0) buffer answers_block { uint answers[]; };

void main()
{
    uint object = gl_GlobalInvocationID.x;
    if (object >= OBJECT_COUNT)
        return;
    uint at = element_at(0, object), reason = HIZ_REASON_NONE;
    vec2 interval = vec2(0.0);
    if (parameters.has_light_depth && answers[at] == HIZ_REASON_OCCLUDED) {
        reason = HIZ_REASON_OCCLUDED;
    } else if (is_live(object)) {
        hiz_view view = hiz_get_light_view(parameters.view);
        view.margin = parameters.margin;
        hiz_box box = read_box(view, object, hiz_pyramid.caster_padding);
        reason = hiz_cull_caster(box, interval);
    }
    answers[at] = reason;
    answers[at + 1u] = floatBitsToUint(interval.x);
    answers[at + 2u] = floatBitsToUint(interval.y);
}
