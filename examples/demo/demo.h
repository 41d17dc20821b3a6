/* The demo's modes. Each prints the reason and returns false if something was wrong. */
#ifndef DEMO_DEMO_H
#define DEMO_DEMO_H

#include "examples/demo/options.h"

/* Culls each view, prints a table of the results and writes the picture. */
bool run_views(hiz_context *context, renderer *painter, const render_target *target,
               const demo_options *options);

/* Times the pictured view's whole frame without occlusion culling, and in each of the options' draw
 * modes. */
bool run_whole_frame(hiz_context *context, scene_renderers painters, const render_target *target,
                     const demo_options *options);

bool run_walk(hiz_context *context, scene_renderers painters, const render_target *target,
              const demo_options *options);

/* This mode opens a GL context of its own. */
bool run_window(const scene *world, const demo_options *options);

/* Builds only the levels and clusters that the options need. The renderer is zeroed if they need
 * none, or the scene has no meshes. */
static inline instance_renderer demo_instance_renderer(const scene *world,
                                                       const demo_options *options)
{
    const bool needed = options_are_still(options) ? options->draw_modes
                                                   : draw_mode_is_instanced(options->culling.mode);
    if (!needed || !world->instances)
        return (instance_renderer){0};
    return instance_renderer_create(
        world, (mesh_options){.coarser_levels = options->culling.threshold > 0,
                              .clusters = options->draw_modes >> DRAW_CLUSTERS & 1});
}

#endif
