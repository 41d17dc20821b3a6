/* The demo's three modes. Each prints the reason and returns false if something was wrong. */
#ifndef DEMO_DEMO_H
#define DEMO_DEMO_H

#include "examples/demo/options.h"
#include "tools/renderer.h"

/* Culls each view, prints a table of the results and writes the picture. */
bool run_views(hiz_context *context, renderer *painter, const render_target *target,
               const demo_options *options);

bool run_walk(hiz_context *context, renderer *painter, const render_target *target,
              const demo_options *options);

/* This mode opens a GL context of its own. */
bool run_window(const scene *world, const demo_options *options);

#endif
