/* Draws the scene from above and behind a camera, with each object coloured by its result. */
#ifndef DEMO_MAP_H
#define DEMO_MAP_H

#include "examples/demo/canvas.h"
#include "examples/demo/culled_view.h"

canvas map_draw(const culled_view *subject, int width, int height, uint32_t background);

#endif
