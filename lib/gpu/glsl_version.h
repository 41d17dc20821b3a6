#ifndef HIZ_GLSL_VERSION_H
#define HIZ_GLSL_VERSION_H

#include <stdint.h>

/* The HIZ_GLSL_VERSION of this build's hiz.glsl. */
extern const uint32_t hiz_glsl_version_number;

#endif
