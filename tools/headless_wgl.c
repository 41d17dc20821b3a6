/* headless.h on Windows. Framebuffer 0 is a pbuffer, since a hidden window owns no pixels. */
#include <windows.h>

#include "tools/headless.h"

#include <GL/wglext.h>
#include <stdio.h>

#define WGL_FUNCTION(type, name) ((type)(headless_proc)wglGetProcAddress(name))

/* WGL offers its extensions only to a current context, and the first context needs a window. */
static HGLRC open_first_context(HDC window)
{
    const PIXELFORMATDESCRIPTOR wanted = {
        .nSize = sizeof wanted, .nVersion = 1, .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL};
    if (!SetPixelFormat(window, ChoosePixelFormat(window, &wanted), &wanted))
        return NULL;
    HGLRC context = wglCreateContext(window);
    wglMakeCurrent(window, context);
    return context;
}

static bool open_pbuffer(headless *gl, HDC window, headless_options options)
{
    PFNWGLCHOOSEPIXELFORMATARBPROC choose_format =
        WGL_FUNCTION(PFNWGLCHOOSEPIXELFORMATARBPROC, "wglChoosePixelFormatARB");
    PFNWGLCREATEPBUFFERARBPROC create =
        WGL_FUNCTION(PFNWGLCREATEPBUFFERARBPROC, "wglCreatePbufferARB");
    /* clang-format off */
    const int wanted[] = {
        WGL_DRAW_TO_PBUFFER_ARB, TRUE, WGL_SUPPORT_OPENGL_ARB, TRUE, WGL_DOUBLE_BUFFER_ARB, FALSE,
        WGL_RED_BITS_ARB, 8, WGL_DEPTH_BITS_ARB, 24, WGL_STENCIL_BITS_ARB, 8,
        WGL_SAMPLES_ARB, options.samples,
        0};
    /* clang-format on */
    int format = 0;
    UINT found = 0;
    if (!choose_format || !create || !choose_format(window, wanted, NULL, 1, &format, &found) ||
        !found)
        return false;
    gl->surface = create(window, format, max(options.width, 1), max(options.height, 1), (int[]){0});
    if (gl->surface)
        gl->display = WGL_FUNCTION(PFNWGLGETPBUFFERDCARBPROC, "wglGetPbufferDCARB")(gl->surface);
    return gl->display;
}

static bool open_context(headless *gl, headless_options options)
{
    PFNWGLCREATECONTEXTATTRIBSARBPROC create =
        WGL_FUNCTION(PFNWGLCREATECONTEXTATTRIBSARBPROC, "wglCreateContextAttribsARB");
    /* clang-format off */
    const int version[] = {
        WGL_CONTEXT_MAJOR_VERSION_ARB, options.version / 10,
        WGL_CONTEXT_MINOR_VERSION_ARB, options.version % 10,
        WGL_CONTEXT_PROFILE_MASK_ARB,
        options.es ? WGL_CONTEXT_ES2_PROFILE_BIT_EXT :
        options.compatibility ? WGL_CONTEXT_COMPATIBILITY_PROFILE_BIT_ARB :
                                WGL_CONTEXT_CORE_PROFILE_BIT_ARB,
        0};
    /* clang-format on */
    gl->context = create ? create(gl->display, NULL, version) : NULL;
    return gl->context && headless_set_current(gl, true);
}

bool headless_open(headless *gl, headless_options options)
{
    *gl = (headless){.get_proc_address = (headless_loader)wglGetProcAddress};
    HWND window = CreateWindowA("STATIC", "", WS_POPUP, 0, 0, 1, 1, NULL, NULL, NULL, NULL);
    HDC device = GetDC(window);
    HGLRC first = open_first_context(device);
    const bool is_open = first && open_pbuffer(gl, device, options) && open_context(gl, options);
    wglDeleteContext(first);
    ReleaseDC(window, device);
    DestroyWindow(window);
    if (!is_open)
        fprintf(stderr, "WGL does not offer OpenGL%s %d.%d\n", options.es ? " ES" : "",
                options.version / 10, options.version % 10);
    return is_open;
}

bool headless_set_current(const headless *gl, bool is_current)
{
    return wglMakeCurrent(gl->display, is_current ? gl->context : NULL);
}

void headless_close(headless *gl)
{
    headless_set_current(gl, true);
    PFNWGLRELEASEPBUFFERDCARBPROC release =
        WGL_FUNCTION(PFNWGLRELEASEPBUFFERDCARBPROC, "wglReleasePbufferDCARB");
    PFNWGLDESTROYPBUFFERARBPROC destroy =
        WGL_FUNCTION(PFNWGLDESTROYPBUFFERARBPROC, "wglDestroyPbufferARB");
    wglDeleteContext(gl->context);
    release(gl->surface, gl->display);
    destroy(gl->surface);
}
