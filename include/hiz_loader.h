/* Loads libhiz at run time, for hosts that must also run without it. SPDX-License-Identifier: MIT
 *
 *     hiz_api hiz;
 *     if (hiz_load(&hiz, NULL) == HIZ_LOAD_OK)
 *         hiz.context_create(&desc, &context);
 *     else
 *         fprintf(stderr, "no culling: %s\n", hiz.message);
 *
 * This header and hiz.h are all that it takes, in C or C++. Before glibc 2.34, link with -ldl.
 * For Vulkan, include hiz_vulkan.h first, and follow hiz_load() with hiz_load_vulkan().
 */
#ifndef HIZ_LOADER_H
#define HIZ_LOADER_H

#include "hiz.h"

#include <stdio.h>
#include <string.h>

#ifdef _WIN32
#define HIZ_SONAME "libhiz-0.dll"
#else
#include <dlfcn.h>
#define HIZ_SONAME "libhiz.so.0"
#endif

/* Every function of hiz.h, without its prefix. */
/* clang-format off */
#define HIZ_FUNCTIONS(X) \
    X(version) \
    X(status_name) \
    X(context_create) \
    X(context_destroy) \
    X(context_abandon) \
    X(context_message) \
    X(context_get_capabilities) \
    X(context_self_test) \
    X(pyramid_create) \
    X(pyramid_destroy) \
    X(pyramid_resize) \
    X(pyramid_invalidate) \
    X(pyramid_get_info) \
    X(pyramid_rebuild) \
    X(pyramid_read_level) \
    X(query_aabbs) \
    X(pyramid_warm_up) \
    X(query_ranges) \
    X(history_create) \
    X(history_destroy) \
    X(history_replay) \
    X(hierarchy_create) \
    X(hierarchy_destroy) \
    X(readback_create) \
    X(readback_destroy) \
    X(readback_poll) \
    X(readback_wait) \
    X(litmap_create) \
    X(litmap_destroy) \
    X(litmap_rebuild) \
    X(query_casters) \
    X(glsl) \
    X(pyramid_bind) \
    X(litmap_bind) \
    X(pyramid_check) \
    X(litmap_warm_up) \
    X(readback_drop) \
    X(query_visible) \
    X(query_start) \
    X(query_finish)
/* clang-format on */

typedef struct hiz_api {
    uint32_t (*version)(void);
    const char *(*status_name)(hiz_status);
    hiz_status (*context_create)(const hiz_context_desc *, hiz_context **);
    void (*context_destroy)(hiz_context *);
    void (*context_abandon)(hiz_context *);
    const char *(*context_message)(const hiz_context *);
    hiz_status (*context_get_capabilities)(hiz_context *, hiz_capabilities *);
    hiz_status (*context_self_test)(hiz_context *);
    hiz_status (*pyramid_create)(hiz_context *, const hiz_pyramid_desc *, hiz_pyramid **);
    void (*pyramid_destroy)(hiz_pyramid *);
    hiz_status (*pyramid_resize)(hiz_pyramid *, uint32_t, uint32_t);
    hiz_status (*pyramid_invalidate)(hiz_pyramid *);
    hiz_status (*pyramid_get_info)(hiz_pyramid *, hiz_pyramid_info *);
    hiz_status (*pyramid_rebuild)(hiz_pyramid *, const hiz_rebuild_desc *);
    hiz_status (*pyramid_read_level)(hiz_pyramid *, const hiz_level_desc *);
    hiz_status (*query_aabbs)(hiz_pyramid *, const hiz_query_desc *);
    hiz_status (*pyramid_warm_up)(hiz_pyramid *, const hiz_rebuild_desc *, const hiz_query_desc *);
    hiz_status (*query_ranges)(hiz_pyramid *, const hiz_range_desc *);
    hiz_status (*history_create)(hiz_context *, hiz_history **);
    void (*history_destroy)(hiz_history *);
    hiz_status (*history_replay)(hiz_history *, const hiz_query_desc *);
    hiz_status (*hierarchy_create)(hiz_context *, const hiz_objects *, hiz_hierarchy **);
    void (*hierarchy_destroy)(hiz_hierarchy *);
    hiz_status (*readback_create)(hiz_context *, uint32_t, hiz_readback **);
    void (*readback_destroy)(hiz_readback *);
    hiz_status (*readback_poll)(hiz_readback *, hiz_ticket *);
    hiz_status (*readback_wait)(hiz_readback *, uint64_t, hiz_ticket *);
    hiz_status (*litmap_create)(hiz_context *, const hiz_litmap_desc *, hiz_litmap **);
    void (*litmap_destroy)(hiz_litmap *);
    hiz_status (*litmap_rebuild)(hiz_litmap *, const hiz_litmap_rebuild_desc *);
    hiz_status (*query_casters)(hiz_litmap *, const hiz_caster_desc *);
    const char *(*glsl)(void);
    hiz_status (*pyramid_bind)(hiz_pyramid *, uint32_t, uint32_t);
    hiz_status (*litmap_bind)(hiz_litmap *, uint32_t, uint32_t);
    hiz_status (*pyramid_check)(hiz_pyramid *, const hiz_check_desc *);
    hiz_status (*litmap_warm_up)(hiz_litmap *, const hiz_litmap_rebuild_desc *,
                                 const hiz_caster_desc *);
    hiz_status (*readback_drop)(hiz_readback *);
    hiz_status (*query_visible)(hiz_pyramid *, const hiz_query_desc *, hiz_ticket *);
    hiz_status (*query_start)(hiz_pyramid *, const hiz_query_desc *);
    hiz_status (*query_finish)(hiz_pyramid *, hiz_ticket *);
    void *library;     /* from dlopen or LoadLibrary; NULL unless the table is filled */
    char message[512]; /* why hiz_load() failed */
} hiz_api;

typedef int32_t hiz_load_status;
enum {
    HIZ_LOAD_OK = 0,
    HIZ_LOAD_MISSING = 1,     /* the system could not open it */
    HIZ_LOAD_TOO_OLD = 2,     /* older than the hiz.h that the host was built with */
    HIZ_LOAD_INCOMPATIBLE = 3 /* a later major version, or not libhiz */
};

/* Private: the steps of hiz_load(). */

#ifdef _WIN32

/* These agree with <windows.h>, which would force macros such as `near` and `min` on the host. */
#ifdef __cplusplus
extern "C" {
#endif
struct HINSTANCE__; /* NOLINT(bugprone-reserved-identifier) */
#ifndef _WINDOWS_
typedef intptr_t(__stdcall *hiz_load_proc_)(void);
__declspec(dllimport) struct HINSTANCE__ *__stdcall LoadLibraryA(const char *);
__declspec(dllimport) hiz_load_proc_ __stdcall GetProcAddress(struct HINSTANCE__ *, const char *);
__declspec(dllimport) int __stdcall FreeLibrary(struct HINSTANCE__ *);
__declspec(dllimport) unsigned long __stdcall GetLastError(void);
#endif
#ifdef __cplusplus
}
#endif

static inline void *hiz_load_open_(hiz_api *api, const char *path)
{
    enum { NOT_FOUND = 126, BAD_FORMAT = 193 };
    void *library = LoadLibraryA(path);
    if (library)
        return library;
    const unsigned long error = GetLastError();
    snprintf(api->message, sizeof api->message, "libhiz is missing: %s %s (Windows error %lu)",
             path,
             error == NOT_FOUND    ? "was not found"
             : error == BAD_FORMAT ? "is not a DLL for this program's processor"
                                   : "cannot be loaded",
             error);
    return NULL;
}

static inline void *hiz_load_find_(void *library, const char *name)
{
    return (void *)(intptr_t)GetProcAddress((struct HINSTANCE__ *)library, name); /* NOLINT */
}

static inline void hiz_load_close_(void *library)
{
    FreeLibrary((struct HINSTANCE__ *)library);
}

#else

static inline void *hiz_load_open_(hiz_api *api, const char *path)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        snprintf(api->message, sizeof api->message, "libhiz is missing: %s", dlerror());
    return library;
}

static inline void *hiz_load_find_(void *library, const char *name)
{
    return dlsym(library, name);
}

static inline void hiz_load_close_(void *library)
{
    dlclose(library);
}

#endif

static inline hiz_load_status hiz_load_check_version_(hiz_api *api, void *library, const char *path)
{
    uint32_t (*get_version)(void) = NULL;
    void *symbol = hiz_load_find_(library, "hiz_version");
    if (!symbol) {
        snprintf(api->message, sizeof api->message, "%s is not libhiz", path);
        return HIZ_LOAD_INCOMPATIBLE;
    }
    memcpy(&get_version, &symbol, sizeof symbol);

    const uint32_t version = get_version();
    const unsigned major = version / 1000000, minor = version / 1000 % 1000;
    const int too_old = version < HIZ_MAKE_VERSION(HIZ_VERSION_MAJOR, HIZ_VERSION_MINOR, 0);
    if (!too_old && major == HIZ_VERSION_MAJOR)
        return HIZ_LOAD_OK;
    snprintf(api->message, sizeof api->message,
             "%s is too %s: it is version %u.%u, and this program needs %d.%d or a later %d.x",
             path, too_old ? "old" : "new", major, minor, HIZ_VERSION_MAJOR, HIZ_VERSION_MINOR,
             HIZ_VERSION_MAJOR);
    return too_old ? HIZ_LOAD_TOO_OLD : HIZ_LOAD_INCOMPATIBLE;
}

typedef struct hiz_load_entry_ {
    const char *name;
    void *member;
} hiz_load_entry_;

static inline hiz_load_status hiz_load_entries_(hiz_api *api, void *library, const char *path,
                                                const hiz_load_entry_ *functions, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        void *symbol = hiz_load_find_(library, functions[i].name);
        if (!symbol) {
            snprintf(api->message, sizeof api->message, "%s lacks %s", path, functions[i].name);
            return HIZ_LOAD_INCOMPATIBLE;
        }
        memcpy(functions[i].member, &symbol, sizeof symbol);
    }
    return HIZ_LOAD_OK;
}

static inline hiz_load_status hiz_load_functions_(hiz_api *api, void *library, const char *path)
{
    hiz_api table = *api;
    const hiz_load_entry_ functions[] = {
#define HIZ_ENTRY(name) {"hiz_" #name, &table.name},
        HIZ_FUNCTIONS(HIZ_ENTRY)
#undef HIZ_ENTRY
    };
    table.library = library;
    hiz_load_status status =
        hiz_load_entries_(api, library, path, functions, sizeof functions / sizeof *functions);
    if (status == HIZ_LOAD_OK)
        *api = table;
    return status;
}

/* Opens `path`, or for NULL the installed library, and fills the table. It needs no GL context.
 * On failure every pointer in the table is NULL and its `message` says why. On Windows, `path` is
 * in the process's code page, as for fopen(). */
static inline hiz_load_status hiz_load(hiz_api *api, const char *path)
{
    memset(api, 0, sizeof *api);
    if (!path)
        path = HIZ_SONAME;
    void *library = hiz_load_open_(api, path);
    if (!library)
        return HIZ_LOAD_MISSING;
    hiz_load_status status = hiz_load_check_version_(api, library, path);
    if (status == HIZ_LOAD_OK)
        status = hiz_load_functions_(api, library, path);
    if (status != HIZ_LOAD_OK)
        hiz_load_close_(library);
    return status;
}

/* Empties the table, loaded or not. Destroy every handle first. */
static inline void hiz_unload(hiz_api *api)
{
    if (api->library)
        hiz_load_close_(api->library);
    memset(api, 0, sizeof *api);
}

#endif

#if defined(HIZ_VULKAN_H) && !defined(HIZ_VULKAN_FUNCTIONS)

/* Every function of hiz_vulkan.h, without its prefix. */
#define HIZ_VULKAN_FUNCTIONS(X)                                                                    \
    X(context_create) X(begin) X(end) X(finished) X(pyramid_bindings) X(litmap_bindings)

typedef struct hiz_vulkan_api {
    hiz_status (*context_create)(const hiz_vulkan_desc *, hiz_context **);
    hiz_status (*begin)(hiz_context *, VkCommandBuffer, uint64_t);
    hiz_status (*end)(hiz_context *);
    hiz_status (*finished)(hiz_context *, uint64_t);
    hiz_status (*pyramid_bindings)(hiz_pyramid *, hiz_vulkan_bindings *);
    hiz_status (*litmap_bindings)(hiz_litmap *, hiz_vulkan_bindings *);
} hiz_vulkan_api;

/* Fills a second table from a library that hiz_load() has opened. It lasts until hiz_unload(). On
 * failure every pointer in it is NULL, and the first table's `message` says why. */
static inline hiz_load_status hiz_load_vulkan(hiz_api *api, hiz_vulkan_api *vulkan)
{
    const hiz_load_entry_ functions[] = {
#define HIZ_ENTRY(name) {"hiz_vulkan_" #name, &vulkan->name},
        HIZ_VULKAN_FUNCTIONS(HIZ_ENTRY)
#undef HIZ_ENTRY
    };
    hiz_load_status status = HIZ_LOAD_MISSING;
    if (api->library)
        status = hiz_load_entries_(api, api->library, HIZ_SONAME, functions,
                                   sizeof functions / sizeof *functions);
    if (status != HIZ_LOAD_OK)
        memset(vulkan, 0, sizeof *vulkan);
    return status;
}

#endif
