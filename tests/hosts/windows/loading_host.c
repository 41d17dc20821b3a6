/* Opens the DLL with hiz_loader.h, and hands it each kind of GL loader that Windows has. The
 * self-test culls a known scene. The first argument is a DLL for another processor. */
#include "hiz_loader.h"

#include <windows.h>

#include "tools/headless.h"

#include <stdlib.h>

static hiz_api hiz;
static intptr_t failure;

static void expect(bool holds, const char *what, const char *message)
{
    printf("%s: %s\n", holds ? "passed" : "FAILED", what);
    if (!holds) {
        puts(message);
        exit(EXIT_FAILURE);
    }
}

/* As GLFW's and SDL's, this is cdecl and finds OpenGL 1.1 too. */
static hiz_proc find_everything(const char *name)
{
    PROC found = wglGetProcAddress(name);
    return (hiz_proc)(found ? found : GetProcAddress(GetModuleHandleA("opengl32.dll"), name));
}

static intptr_t WINAPI find_or_fail_oddly(const char *name)
{
    PROC found = wglGetProcAddress(name);
    return found ? (intptr_t)found : failure;
}

static void expect_culling(hiz_get_proc_address loader, const char *what)
{
    char message[512] = "";
    hiz_context *context = NULL;
    const hiz_context_desc *desc = HIZ_DESC(hiz_context_desc, .get_proc_address = loader,
                                            .message = message, .message_size = sizeof message);
    const bool culls =
        hiz.context_create(desc, &context) == HIZ_OK && hiz.context_self_test(context) == HIZ_OK;
    expect(culls, what, context ? hiz.context_message(context) : message);
    hiz.context_destroy(context);
}

int main(int argc, char **argv)
{
    headless gl;
    if (argc != 2 || !headless_open(&gl, (headless_options){.version = 43}))
        return EXIT_FAILURE;
    printf("a host of %u bits\n", (unsigned)(8 * sizeof(void *)));
    expect(hiz_load(&hiz, argv[1]) == HIZ_LOAD_MISSING && strstr(hiz.message, "processor"),
           "a DLL for another processor is refused", hiz.message);
    expect(hiz_load(&hiz, NULL) == HIZ_LOAD_OK, "hiz_load() finds " HIZ_SONAME, hiz.message);

    expect(!wglGetProcAddress("glGetString"), "wglGetProcAddress lacks OpenGL 1.1", "");
    expect_culling((hiz_get_proc_address)wglGetProcAddress, "culls with wglGetProcAddress");
    expect_culling(find_everything, "culls with a cdecl loader");
    static const intptr_t failures[] = {1, 2, 3, -1};
    for (size_t i = 0; i < sizeof failures / sizeof *failures; i++) {
        failure = failures[i];
        expect_culling((hiz_get_proc_address)(hiz_proc)find_or_fail_oddly,
                       "culls with a loader whose failure is not NULL");
    }
    hiz_unload(&hiz);
    headless_close(&gl);
    return EXIT_SUCCESS;
}
