/* Lets C and GLSL read the same struct definitions.
 *
 * C packs the fields without gaps, so they must come in an order that needs no std140 padding, and
 * each struct must fill whole 16-byte vectors. tests/gpu/layouts.c checks that. */
#ifndef HIZ_SHADERS_TYPES_H
#define HIZ_SHADERS_TYPES_H

#ifdef __STDC_VERSION__
typedef unsigned int uint;
typedef uint hiz_bool;
typedef int ivec2[2];
typedef uint uvec2[2], uvec4[4];
typedef float vec2[2], vec3[3], vec4[4];
typedef vec4 mat4[4]; /* column, row */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define HIZ_STRUCT(name)                                                                           \
    typedef struct name name;                                                                      \
    struct name
/* NOLINTEND(bugprone-macro-parentheses) */
#else
#define hiz_bool bool
#define HIZ_STRUCT(name) struct name
#endif

#if defined(GL_ES) || defined(VULKAN)
precision highp float;
precision highp int;
#endif

#endif
