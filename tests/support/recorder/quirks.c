/* Wraps the calls whose answers are altered to imitate an old or a broken driver. */
#include "tests/support/recorder/parts.h"

#include <string.h>

static const GLubyte *recorded_GetString(GLenum name)
{
    recorder.counts.calls++;
    if (name == GL_VERSION && recorder.quirks.version)
        return (const GLubyte *)recorder.quirks.version;
    if (name == GL_RENDERER && recorder.quirks.poses_as_hardware) /* zink still needs its fix */
        return (const GLubyte *)(strstr((const char *)glGetString(name), "zink") ? "zink" : "GPU");
    if (name == GL_EXTENSIONS) /* only old contexts are asked this; core ones refuse it */
        return (const GLubyte *)"";
    return glGetString(name);
}

static const GLubyte *recorded_GetStringi(GLenum name, GLuint index)
{
    recorder.counts.calls++;
    const GLubyte *text = glGetStringi(name, index);
    const char *hidden = recorder.quirks.hidden_extension;
    return hidden && strcmp((const char *)text, hidden) == 0 ? (const GLubyte *)"GL_none" : text;
}

static void recorded_GetIntegerv(GLenum name, GLint *value)
{
    recorder.counts.calls++;
    if (recorder.quirks.version && (name == GL_MAJOR_VERSION || name == GL_MINOR_VERSION))
        *value = strchr(recorder.quirks.version, '.')[name == GL_MAJOR_VERSION ? -1 : 1] - '0';
    else if (name == recorder.quirks.limit)
        *value = recorder.quirks.limit_value;
    else
        glGetIntegerv(name, value);
}

static void recorded_GetInteger64v(GLenum name, GLint64 *value)
{
    recorder.counts.calls++;
    glGetInteger64v(name, value);
    if (name == recorder.quirks.limit)
        *value = recorder.quirks.limit_value;
}

static void recorded_GetIntegeri_v(GLenum name, GLuint index, GLint *value)
{
    recorder.counts.calls++;
    glGetIntegeri_v(name, index, value);
    if (name == recorder.quirks.limit)
        *value = recorder.quirks.limit_value;
}

static void recorded_ClearBufferfv(GLenum buffer, GLint index, const GLfloat *value)
{
    recorder.counts.calls++;
    const GLfloat zero = 0;
    bool spoil = buffer == GL_DEPTH && recorder.quirks.clears_depth_to_zero;
    glClearBufferfv(buffer, index, spoil ? &zero : value);
}

/* clang-format off */
const wrapper quirk_wrappers[] = {
    WRAPPER(GetString) WRAPPER(GetStringi)
    WRAPPER(GetIntegerv) WRAPPER(GetInteger64v) WRAPPER(GetIntegeri_v)
    WRAPPER(ClearBufferfv)
    {0}};
/* clang-format on */
