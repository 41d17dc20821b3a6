/* Limits that both C and GLSL need. */
#ifndef HIZ_SHADERS_LIMITS_H
#define HIZ_SHADERS_LIMITS_H

#define HIZ_MAX_VIEWS 16
#define HIZ_MAX_LEVELS 32

#endif
