#include "bench/gl_usage.h"

#include <epoxy/gl.h>

/* GL cannot list its objects, but drivers hand out small names, so try every name up to this one.
 * Some drivers never reuse a name, and their next buffer's name may then lie further on. */
static GLuint last_name(void)
{
    const GLuint usual = 1 << 14;
    GLuint next = 0;
    glGenBuffers(1, &next);
    glDeleteBuffers(1, &next);
    return next > usual ? next : usual;
}

gl_usage gl_usage_measure(void)
{
    gl_usage found = {0};
    for (GLuint name = 1, last = last_name(); name <= last; name++) {
        found.objects += glIsTexture(name) + glIsSampler(name) + glIsFramebuffer(name) +
                         glIsProgram(name) + glIsShader(name) + glIsQuery(name);
        if (!glIsBuffer(name))
            continue;
        GLint64 bytes = 0;
        glBindBuffer(GL_COPY_READ_BUFFER, name);
        glGetBufferParameteri64v(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &bytes);
        found.objects++;
        found.buffer_megabytes += 1e-6 * (double)bytes;
    }
    glBindBuffer(GL_COPY_READ_BUFFER, 0);
    return found;
}
