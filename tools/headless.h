/* An OpenGL context without a window, through EGL, or on Windows through WGL. */
#ifndef TOOLS_HEADLESS_H
#define TOOLS_HEADLESS_H

#ifndef _WIN32
#include <epoxy/egl.h>
#endif
#include <epoxy/gl.h>
#include <stdbool.h>

typedef struct {
    bool es;
    bool compatibility; /* use desktop OpenGL's compatibility profile, not core */
    int version;        /* the minimum: 43 for 4.3 */
    int width, height;  /* of framebuffer 0, with 24-bit depth and stencil; 0 for none */
    int samples;        /* of framebuffer 0 */
} headless_options;

typedef void (*headless_proc)(void);
typedef headless_proc (*headless_loader)(const char *name);

typedef struct {
    void *display, *context, *surface;
    headless_loader get_proc_address; /* on Windows, wglGetProcAddress itself */
} headless;

/* Makes a context current on the first EGL device that offers one: a GPU if there is any, or
 * Mesa's software renderer. Returns false, and says so on stderr, if none does. */
bool headless_open(headless *gl, headless_options options);
/* Makes the context current on this thread, or leaves the thread with none. */
bool headless_set_current(const headless *gl, bool is_current);
void headless_close(headless *gl);

#endif
