/* Loads libhiz at run time, for hosts that must also run without it. SPDX-License-Identifier: MIT
 *
 *     hiz_api hiz;
 *     if (hiz_load(&hiz, NULL) == HIZ_LOAD_OK)
 *         hiz.context_create(&desc, &context);
 *     else
 *         fprintf(stderr, "no culling: %s\n", hiz.message);
 *
 * This header and hiz.h are all that it takes, in C or C++. Before glibc 2.34, link with -ldl.
 */
#ifndef HIZ_LOADER_H
#define HIZ_LOADER_H

#include "hiz.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#define HIZ_SONAME "libhiz.so.0"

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
    X(litmap_bind)
/* clang-format on */

typedef struct hiz_api {
#define HIZ_MEMBER(name) __typeof__(hiz_##name) *name; /* NOLINT(bugprone-macro-parentheses) */
    HIZ_FUNCTIONS(HIZ_MEMBER)
#undef HIZ_MEMBER
    void *library;     /* from dlopen; NULL unless the table is filled */
    char message[512]; /* why hiz_load() failed */
} hiz_api;

typedef int32_t hiz_load_status;
enum {
    HIZ_LOAD_OK = 0,
    HIZ_LOAD_MISSING = 1,     /* dlopen could not open it */
    HIZ_LOAD_TOO_OLD = 2,     /* older than the hiz.h that the host was built with */
    HIZ_LOAD_INCOMPATIBLE = 3 /* a later major version, or not libhiz */
};

/* Private: the steps of hiz_load(). */

static inline hiz_load_status hiz_load_check_version_(hiz_api *api, void *library, const char *path)
{
    uint32_t (*get_version)(void) = NULL;
    void *symbol = dlsym(library, "hiz_version");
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

static inline hiz_load_status hiz_load_functions_(hiz_api *api, void *library, const char *path)
{
    hiz_api table = *api;
    const struct {
        const char *name;
        void *member;
    } functions[] = {
#define HIZ_ENTRY(name) {"hiz_" #name, &table.name},
        HIZ_FUNCTIONS(HIZ_ENTRY)
#undef HIZ_ENTRY
    };
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        void *symbol = dlsym(library, functions[i].name);
        if (!symbol) {
            snprintf(api->message, sizeof api->message, "%s lacks %s", path, functions[i].name);
            return HIZ_LOAD_INCOMPATIBLE;
        }
        memcpy(functions[i].member, &symbol, sizeof symbol);
    }
    table.library = library;
    *api = table;
    return HIZ_LOAD_OK;
}

/* Opens `path`, or for NULL the installed library, and fills the table. It needs no GL context.
 * On failure every pointer in the table is NULL and its `message` says why. */
static inline hiz_load_status hiz_load(hiz_api *api, const char *path)
{
    memset(api, 0, sizeof *api);
    if (!path)
        path = HIZ_SONAME;
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        snprintf(api->message, sizeof api->message, "libhiz is missing: %s", dlerror());
        return HIZ_LOAD_MISSING;
    }
    hiz_load_status status = hiz_load_check_version_(api, library, path);
    if (status == HIZ_LOAD_OK)
        status = hiz_load_functions_(api, library, path);
    if (status != HIZ_LOAD_OK)
        dlclose(library);
    return status;
}

/* Empties the table, loaded or not. Destroy every handle first. */
static inline void hiz_unload(hiz_api *api)
{
    if (api->library)
        dlclose(api->library);
    memset(api, 0, sizeof *api);
}

#endif
