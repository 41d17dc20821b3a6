/* The one function by which the rest of the library knows the OpenGL back end. */
#ifndef HIZ_GL_OPEN_H
#define HIZ_GL_OPEN_H

#include "lib/gpu/gpu.h"

/* Joins the current GL context. */
hiz_status hiz_open_opengl(const hiz_context_desc *desc, hiz_logger *logger, hiz_gpu **gpu);

#endif
