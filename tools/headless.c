#include "tools/headless.h"

#include <stdio.h>

enum { MAX_DEVICES = 16 };

static bool open_on(headless *gl, EGLDeviceEXT device, headless_options options)
{
    *gl = (headless){.display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, NULL),
                     .get_proc_address = eglGetProcAddress};
    if (!eglInitialize(gl->display, NULL, NULL) ||
        !eglBindAPI(options.es ? EGL_OPENGL_ES_API : EGL_OPENGL_API))
        return false;

    /* clang-format off */
    const EGLint wanted[] = {
        EGL_SURFACE_TYPE, EGL_PBUFFER_BIT,
        EGL_RENDERABLE_TYPE, options.es ? EGL_OPENGL_ES3_BIT : EGL_OPENGL_BIT,
        EGL_RED_SIZE, 8, EGL_DEPTH_SIZE, 24, EGL_STENCIL_SIZE, 8, EGL_SAMPLES, options.samples,
        EGL_NONE};
    const EGLint version[] = {
        EGL_CONTEXT_MAJOR_VERSION, options.version / 10,
        EGL_CONTEXT_MINOR_VERSION, options.version % 10,
        options.compatibility ? EGL_CONTEXT_OPENGL_PROFILE_MASK : EGL_NONE,
        EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT,
        EGL_NONE};
    /* clang-format on */
    const EGLint size[] = {EGL_WIDTH, options.width, EGL_HEIGHT, options.height, EGL_NONE};

    EGLConfig config = NULL;
    EGLint found = 0;
    if (!eglChooseConfig(gl->display, wanted, &config, 1, &found) || !found)
        return false;
    gl->context = eglCreateContext(gl->display, config, EGL_NO_CONTEXT, version);
    if (!gl->context)
        return false;
    if (options.width)
        gl->surface = eglCreatePbufferSurface(gl->display, config, size);
    return headless_set_current(gl, true);
}

bool headless_open(headless *gl, headless_options options)
{
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    eglQueryDevicesEXT(MAX_DEVICES, devices, &count);
    for (int i = 0; i < count; i++)
        if (open_on(gl, devices[i], options))
            return true;
    fprintf(stderr, "no EGL device offers OpenGL%s %d.%d\n", options.es ? " ES" : "",
            options.version / 10, options.version % 10);
    return false;
}

bool headless_set_current(const headless *gl, bool is_current)
{
    EGLSurface surface = is_current ? gl->surface : EGL_NO_SURFACE;
    return eglMakeCurrent(gl->display, surface, surface, is_current ? gl->context : EGL_NO_CONTEXT);
}

void headless_close(headless *gl)
{
    headless_set_current(gl, false);
    if (gl->surface)
        eglDestroySurface(gl->display, gl->surface);
    eglDestroyContext(gl->display, gl->context);
}
