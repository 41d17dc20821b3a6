/* Finds GL's functions through the host's loader. */
#include "lib/gpu/gl/gl.h"

#ifdef _WIN32

/* <windows.h> would turn names such as `near` and `far` into macros for a one-file build. */
struct HINSTANCE__; /* NOLINT(bugprone-reserved-identifier) */
typedef intptr_t(__stdcall *windows_proc)(void);
__declspec(dllimport) struct HINSTANCE__ *__stdcall GetModuleHandleA(const char *name);
__declspec(dllimport) windows_proc
    __stdcall GetProcAddress(struct HINSTANCE__ *module, const char *name);

/* On 32-bit x86, wglGetProcAddress is stdcall and pops its argument, while GLFW's and SDL's loaders
 * are cdecl and leave it. The host's cast hides which this is, so the stack pointer is put back by
 * hand. */
static hiz_proc call_loader(hiz_get_proc_address load, const char *name)
{
    hiz_proc found = NULL;
    /* clang-format off */
#if defined(_MSC_VER) && defined(_M_IX86)
    __asm {
        mov esi, esp
        push name
        call load
        mov esp, esi
        mov found, eax
    }
#elif defined(__i386__)
    __asm__ volatile("movl %%esp, %%esi\n\t"
                     "andl $-16, %%esp\n\t"
                     "subl $12, %%esp\n\t"
                     "pushl %%ecx\n\t"
                     "call *%%edx\n\t"
                     "movl %%esi, %%esp"
                     : "=a"(found), "+c"(name), "+d"(load)
                     :
                     : "esi", "cc", "memory"
#ifdef __SSE__
                       , "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7"
#endif
    );
#else
    found = load(name);
#endif
    /* clang-format on */
    return found;
}

/* wglGetProcAddress leaves OpenGL 1.1 to opengl32.dll, and some drivers make it fail with 1, 2, 3
 * or -1 in place of NULL. */
GLADapiproc hiz_gl_find_function(void *loader, const char *name)
{
    const hiz_proc found = call_loader(*(hiz_get_proc_address *)loader, name);
    if ((intptr_t)found < -1 || (intptr_t)found > 3)
        return found;
    struct HINSTANCE__ *opengl = GetModuleHandleA("opengl32.dll");
    return opengl ? (GLADapiproc)GetProcAddress(opengl, name) : NULL;
}

#else

GLADapiproc hiz_gl_find_function(void *loader, const char *name)
{
    return (*(hiz_get_proc_address *)loader)(name);
}

#endif
