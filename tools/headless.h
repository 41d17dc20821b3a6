/* An OpenGL context without a window, through EGL. */
#ifndef TOOLS_HEADLESS_H
#define TOOLS_HEADLESS_H

#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <stdbool.h>

typedef struct {
    bool es;
    bool compatibility; /* use desktop OpenGL's compatibility profile, not core */
    int version;        /* the minimum: 43 for 4.3 */
    int width, height;  /* of framebuffer 0, with 24-bit depth and stencil; 0 for none */
    int samples;        /* of framebuffer 0 */
} headless_options;

typedef struct {
    EGLDisplay display;
    EGLContext context;
    EGLSurface surface;
} headless;

/* Makes a context current on the first EGL device that offers one: a GPU if there is any, or
 * Mesa's software renderer. Returns false, and says so on stderr, if none does. */
bool headless_open(headless *gl, headless_options options);
void headless_close(headless *gl);

#endif
