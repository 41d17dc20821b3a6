/* What a host needs to run the visibility test in its own shaders. */
#include "lib/pyramid.h"

extern const char hiz_shader_hiz_glsl[];

const char *hiz_glsl(void)
{
    return hiz_shader_hiz_glsl;
}

static hiz_status bind_for_host(hiz_pyramid *pyramid, uint32_t unit, uint32_t binding)
{
    hiz_gl *gl = &pyramid->context->gl;
    HIZ_REQUIRE(pyramid->context, unit < gl->limits.texture_units,
                "texture_unit is %u, but the driver has only %u", unit, gl->limits.texture_units);
    HIZ_REQUIRE(pyramid->context, binding < gl->limits.uniform_bindings,
                "uniform_binding is %u, but the driver has only %u", binding,
                gl->limits.uniform_bindings);
    hiz_gl_bind_for_host(gl, unit, pyramid->keys.name, binding, pyramid->record.name);
    return HIZ_OK;
}

hiz_status hiz_pyramid_bind(hiz_pyramid *pyramid, uint32_t texture_unit, uint32_t uniform_binding)
{
    return HIZ_CALL(pyramid, pyramid->context,
                    bind_for_host(pyramid, texture_unit, uniform_binding));
}
