/* hiz_loader.h, against the real library and the fakes beside this program. */
#include <glad/vulkan.h>

#include "hiz_vulkan.h"

#include "hiz_loader.h"
#include "tests/support/libraries.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#ifdef _WIN32
#define FAKE(name) "tests/hosts/.libs/" name ".dll"
#define OTHER_LIBRARY "kernel32.dll"
#else
#define FAKE(name) "tests/hosts/.libs/" name ".so"
#define OTHER_LIBRARY "libm.so.6"
#endif

/* The tables spell out their types, since MSVC has no __typeof__. */
#define ASSERT_TYPE(table, member, function)                                                       \
    _Static_assert(_Generic(((table *)0)->member, __typeof__(&(function)) : 1, default : 0),       \
                   #function);
#define ASSERT_GL_TYPE(name) ASSERT_TYPE(hiz_api, name, hiz_##name)
#define ASSERT_VULKAN_TYPE(name) ASSERT_TYPE(hiz_vulkan_api, name, hiz_vulkan_##name)
HIZ_FUNCTIONS(ASSERT_GL_TYPE)
HIZ_VULKAN_FUNCTIONS(ASSERT_VULKAN_TYPE)

static void expect_empty(const hiz_api *api)
{
#define EXPECT_NULL(name) assert_null(api->name);
    HIZ_FUNCTIONS(EXPECT_NULL)
    assert_null(api->library);
}

static void expect_refusal(const char *path, hiz_load_status status, const char *reason)
{
    hiz_api api;
    memset(&api, 0xff, sizeof api);
    assert_int_equal(hiz_load(&api, path), status);
    assert_non_null(strstr(api.message, path));
    assert_non_null(strstr(api.message, reason));
    expect_empty(&api);
    hiz_unload(&api);
}

static void each_member_is_the_function_of_its_name(void **state)
{
    (void)state;
    hiz_api api;
    const char *path = getenv("HIZ_LIBRARY");
    assert_int_equal(hiz_load(&api, path), HIZ_LOAD_OK);
    assert_string_equal(api.message, "");
#define EXPECT_LOADED(name) assert_ptr_equal(api.name, find_in_library(path, "hiz_" #name));
    HIZ_FUNCTIONS(EXPECT_LOADED)
    assert_true(api.version && api.version() == HIZ_VERSION);
    hiz_unload(&api);
    expect_empty(&api);
}

static void an_unusable_library_is_refused_with_the_reason(void **state)
{
    (void)state;
    expect_refusal(FAKE("absent"), HIZ_LOAD_MISSING, "missing");
    expect_refusal(FAKE("old"), HIZ_LOAD_TOO_OLD, "too old");
    expect_refusal(FAKE("future"), HIZ_LOAD_INCOMPATIBLE, "too new");
    expect_refusal(OTHER_LIBRARY, HIZ_LOAD_INCOMPATIBLE, "is not libhiz");
}

static void a_later_minor_version_passes_but_needs_every_function(void **state)
{
    (void)state;
    expect_refusal(FAKE("partial"), HIZ_LOAD_INCOMPATIBLE, "lacks hiz_status_name");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_member_is_the_function_of_its_name),
        cmocka_unit_test(an_unusable_library_is_refused_with_the_reason),
        cmocka_unit_test(a_later_minor_version_passes_but_needs_every_function),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
