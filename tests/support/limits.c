#include "tests/support/limits.h"

#include "tests/support/fixture.h"

#include <string.h>

static const struct {
    GLenum name;
    GLint value;
} lowest[] = {{GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS, 128},
              {GL_MAX_COMPUTE_SHARED_MEMORY_SIZE, 16384},
              {GL_MAX_COMPUTE_IMAGE_UNIFORMS, 4},
              {GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS, 4},
              {GL_MAX_COMBINED_SHADER_OUTPUT_RESOURCES, 4}};

static PFNGLGETINTEGERVPROC drivers_get_integer;

static void get_lowered_integer(GLenum name, GLint *value)
{
    drivers_get_integer(name, value);
    for (size_t i = 0; i < COUNT_OF(lowest); i++)
        if (name == lowest[i].name)
            *value = lowest[i].value;
}

void lower_limits(void)
{
    /* The first call makes libepoxy's pointer the driver's. */
    glGetIntegerv(GL_MAJOR_VERSION, &(GLint){0});
    drivers_get_integer = epoxy_glGetIntegerv;
    epoxy_glGetIntegerv = get_lowered_integer;
}

hiz_proc get_proc_address_with_low_limits(const char *name)
{
    return strcmp(name, "glGetIntegerv") == 0 ? (hiz_proc)get_lowered_integer
                                              : fixture.gl.get_proc_address(name);
}
