#include "tools/two_phase.h"

#include "tools/gpu.h"
#include "tools/require.h"

hiz_pyramid *two_phase_pyramid(hiz_context *context, uint32_t kind, uint32_t precision)
{
    const hiz_pyramid_desc *desc =
        HIZ_DESC(hiz_pyramid_desc, .kind = kind, .conventions = &camera_conventions, .width = 1,
                 .height = 1, .block_size = precision == HIZ_PRECISION_EXACT ? 1 : 0);
    hiz_pyramid *pyramid = NULL;
    require_hiz(context, hiz_pyramid_create(context, desc, &pyramid));
    return pyramid;
}

two_phase two_phase_create(hiz_context *context, renderer *painter, uint32_t kind,
                           uint32_t precision)
{
    two_phase culler = {.context = context, .painter = painter, .precision = precision};
    culler.pyramid = two_phase_pyramid(context, kind, precision);
    require_hiz(context, hiz_history_create(context, &culler.history));
    for (int phase = REPLAY; phase <= QUERY; phase++) {
        phase_draws *draws = &culler.phases[phase];
        draws->commands = gpu_buffer(painter->world->object_count * sizeof(draw_command), NULL);
        if (renderer_has_draw_count())
            draws->count = gpu_buffer(2 * sizeof(uint32_t), NULL);
    }
    return culler;
}

void two_phase_destroy(two_phase *culler)
{
    for (int phase = REPLAY; phase <= QUERY; phase++) {
        glDeleteBuffers(1, &culler->phases[phase].commands);
        glDeleteBuffers(1, &culler->phases[phase].count);
    }
    hiz_history_destroy(culler->history);
    hiz_pyramid_destroy(culler->pyramid);
    *culler = (two_phase){0};
}

static void draw_phase(two_phase *culler, int phase)
{
    renderer *painter = culler->painter;
    const phase_draws out = culler->phases[phase];
    const hiz_objects *objects = HIZ_DESC(hiz_objects, .count = painter->world->object_count,
                                          .bounds = HIZ_DESC(hiz_array, .buffer = painter->bounds));
    const hiz_draw_list *draws = HIZ_DESC(
        hiz_draw_list, .templates = HIZ_DESC(hiz_array, .buffer = renderer_templates(painter)),
        .commands = HIZ_DESC(hiz_array, .buffer = out.commands),
        .count = out.count ? HIZ_DESC(hiz_array, .buffer = out.count) : NULL,
        .command_bytes = sizeof(draw_command));
    hiz_outputs *outputs = HIZ_DESC(hiz_outputs, .draws = draws);
    const hiz_array *reasons = HIZ_DESC(hiz_array, .buffer = culler->reasons);
    if (phase == QUERY && culler->reasons) {
        outputs->results = reasons;
        outputs->result_format = HIZ_RESULT_REASON;
    }
    const hiz_query_desc *query =
        HIZ_DESC(hiz_query_desc, .precision = culler->precision, .objects = objects,
                 .outputs = outputs, .history = culler->history);

    require_hiz(culler->context, phase == REPLAY ? hiz_history_replay(culler->history, query)
                                                 : hiz_query_aabbs(culler->pyramid, query));
    renderer_draw_commands(painter, out.commands, out.count);
}

void two_phase_rebuild(hiz_context *context, hiz_pyramid *pyramid, const render_target *target,
                       mat4s world_to_clip)
{
    const hiz_rebuild_desc *desc =
        HIZ_DESC(hiz_rebuild_desc, .source = HIZ_DESC(hiz_depth_source, .name = target->depth),
                 .world_to_clip = world_to_clip.raw[0]);
    require_hiz(context, hiz_pyramid_rebuild(pyramid, desc));
}

void two_phase_render(two_phase *culler, const render_target *target, render_pass pass,
                      mat4s world_to_clip)
{
    require_hiz(culler->context,
                hiz_pyramid_resize(culler->pyramid, target->width, target->height));
    target_clear(target);
    renderer_begin(culler->painter, target, pass, world_to_clip);

    draw_phase(culler, REPLAY);
    two_phase_rebuild(culler->context, culler->pyramid, target, world_to_clip);
    draw_phase(culler, QUERY);
}
