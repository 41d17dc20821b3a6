#include "tests/support/libraries.h"

#ifdef _WIN32
#include <windows.h>

void *find_in_library(const char *path, const char *name)
{
    HMODULE library = LoadLibraryA(path);
    return library ? (void *)GetProcAddress(library, name) : NULL;
}

#else
#include <dlfcn.h>
#include <stddef.h>

void *find_in_library(const char *path, const char *name)
{
    void *library = dlopen(path, RTLD_NOW);
    return library ? dlsym(library, name) : NULL;
}

#endif
