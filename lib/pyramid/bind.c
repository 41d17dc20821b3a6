/* What a host needs to run the visibility test in its own shaders. */
#include "lib/core/call.h"
#include "lib/pyramid/pyramid.h"

extern const char hiz_shader_hiz_glsl[];

const char *hiz_glsl(void)
{
    return hiz_shader_hiz_glsl;
}

hiz_status hiz_pyramid_bind(hiz_pyramid *pyramid, uint32_t texture_unit, uint32_t uniform_binding)
{
    return HIZ_CALL(pyramid, pyramid->context,
                    hiz_gpu_bind_for_host(pyramid->context->gpu, &pyramid->keys, texture_unit,
                                          &pyramid->uniforms, uniform_binding));
}
