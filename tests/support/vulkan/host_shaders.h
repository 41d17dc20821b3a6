/* Reads a pyramid or a litmap as the host's own Vulkan shaders and copies do. Each call waits. */
#ifndef TESTS_SUPPORT_VULKAN_HOST_SHADERS_H
#define TESTS_SUPPORT_VULKAN_HOST_SHADERS_H

#include "tests/support/pyramids.h"
#include "tests/support/vulkan/passes.h"

/* That of the hiz.glsl which the build installs, and compiles these shaders with. */
extern const uint32_t compiled_glsl_version;

hiz_vulkan_bindings pyramid_bindings(hiz_pyramid *pyramid);

/* The functions of hiz.glsl, in the order of the cases in answer.glsl. */
typedef enum {
    GLSL_BOX,
    GLSL_ORIENTED_BOX,
    GLSL_SPHERE,
    GLSL_SPRITE,
    GLSL_BOX_VISIBLE,
    GLSL_SPRITE_VISIBLE,
    GLSL_CASTER_INTERVAL
} glsl_function;

enum { MAX_GLSL_OBJECTS = 1024 };

/* A question for hiz.glsl about each object. */
typedef struct {
    GLenum stage;
    glsl_function function;
    bool is_stale; /* the compute shader has another HIZ_GLSL_VERSION */
    struct {
        matrix transform;
        uint32_t precision, view;
        float padding;
    } arguments;
} glsl_question;

const uint32_t *ask_hiz_glsl(const hiz_vulkan_bindings *bound, glsl_question question,
                             const box *objects, uint32_t count);

/* Copies every level of the mipmap, whose first has that size. Layers are stacked as for view_of().
 */
image *copy_mipmap(hiz_pyramid *pyramid, uint32_t width, uint32_t height);

#endif
