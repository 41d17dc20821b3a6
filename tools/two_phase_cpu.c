#include "tools/two_phase_cpu.h"

#include "tools/memory.h"
#include "tools/require.h"
#include "tools/two_phase.h"

two_phase_cpu two_phase_cpu_create(hiz_context *context, const renderer *painter, uint32_t kind,
                                   uint32_t precision)
{
    return (two_phase_cpu){.context = context,
                           .pyramid = two_phase_pyramid(context, kind, precision),
                           .precision = precision,
                           .calls = {.painter = painter},
                           .last_visible =
                               allocate(painter->world->object_count, sizeof(uint32_t))};
}

void two_phase_cpu_destroy(two_phase_cpu *culler)
{
    free(culler->last_visible);
    draw_calls_destroy(&culler->calls);
    hiz_pyramid_destroy(culler->pyramid);
    *culler = (two_phase_cpu){0};
}

void two_phase_cpu_render(two_phase_cpu *culler, const render_target *target, render_pass pass,
                          mat4s world_to_clip)
{
    hiz_context *context = culler->context;
    draw_calls *calls = &culler->calls;
    const uint32_t previous_frame = culler->frame++;
    require_hiz(context, hiz_pyramid_resize(culler->pyramid, target->width, target->height));
    draw_calls_begin(calls, target, pass, world_to_clip);

    /* What was visible in the previous frame is likely to hide the most in this one. */
    for (uint32_t i = 0; i < calls->count; i++)
        if (culler->last_visible[calls->in_frustum[i]] == previous_frame)
            draw_calls_draw(calls, calls->in_frustum[i]);

    /* The objects just drawn are tested too, so that those now hidden drop out of the next frame.
     */
    two_phase_rebuild(context, culler->pyramid, target, world_to_clip);
    const hiz_objects *objects = HIZ_DESC(hiz_objects, .count = calls->count,
                                          .bounds = HIZ_DESC(hiz_array, .memory = calls->boxes));
    const hiz_query_desc *query =
        HIZ_DESC(hiz_query_desc, .precision = culler->precision, .objects = objects);
    hiz_ticket ticket = {.struct_size = sizeof ticket};
    require_hiz(context, hiz_query_visible(culler->pyramid, query, &ticket));

    for (uint32_t i = 0; i < ticket.visible_count; i++) {
        const uint32_t object = calls->in_frustum[ticket.indices[i]];
        if (culler->last_visible[object] != previous_frame)
            draw_calls_draw(calls, object);
        culler->last_visible[object] = culler->frame;
    }
}
