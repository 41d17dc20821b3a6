/* One PNG that shows a view, its pyramid and a map of what was culled. */
#ifndef DEMO_PICTURE_H
#define DEMO_PICTURE_H

#include "examples/demo/culled_view.h"

bool picture_write(const char *path, const culled_view *subject);

#endif
