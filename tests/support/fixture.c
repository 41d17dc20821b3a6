#include "tests/support/fixture.h"

#include "tests/support/limits.h"
#include "tests/support/vulkan/bridge.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#define setenv(name, value, overwrites) ((overwrites) || !getenv(name) ? _putenv_s(name, value) : 0)
#endif

test_fixture fixture;

enum { MAX_OWNED = 1 << 16 };

static struct {
    void (*release)(void *);
    void *thing;
} owned[MAX_OWNED];
static size_t owned_count;

#ifdef __SANITIZE_ADDRESS__
/* LeakSanitizer reports a driver's globals as leaks once the driver is unloaded. */
int dlclose(void *library);
int dlclose(void *library)
{
    (void)library;
    return 0;
}
#endif

uint64_t environment_number(const char *name, uint64_t fallback)
{
    const char *text = getenv(name);
    if (!text || !*text)
        return fallback;
    char *end = NULL;
    const uint64_t number = strtoull(text, &end, 0);
    if (*end) {
        fprintf(stderr, "%s is \"%s\", which is not a number\n", name, text);
        exit(EXIT_FAILURE);
    }
    return number;
}

uint32_t size_step(void)
{
    const uint64_t step = environment_number("HIZ_TEST_SIZE_STEP", 1);
    assert_in_range(step, 1, 64);
    return (uint32_t)step;
}

static bool choose_api(const char *name, headless_options *options)
{
    static const struct {
        const char *name, *mesa_version;
        int version;
    } apis[] = {{"gl33", "3.3", 33},         {"gl43", "4.3", 43}, {"gl45", "4.5", 45},
                {"compat", "4.5COMPAT", 45}, {"es31", "3.1", 31}, {"es32", "3.2", 32}};

    if (!name || !*name)
        return true;
    fixture.is_vulkan = strcmp(name, "vulkan") == 0;
    if (fixture.is_vulkan) {
        options->version = 45;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(apis); i++) {
        if (strcmp(name, apis[i].name) != 0)
            continue;
        options->es = name[0] == 'e';
        options->compatibility = name[0] == 'c';
        options->version = apis[i].version;
        /* Without the override, Mesa would return its highest version. */
        setenv(options->es ? "MESA_GLES_VERSION_OVERRIDE" : "MESA_GL_VERSION_OVERRIDE",
               apis[i].mesa_version, 0);
        return true;
    }
    fprintf(stderr, "HIZ_TEST_API is \"%s\": use gl33, gl43, gl45, compat, es31, es32 or vulkan\n",
            name);
    return false;
}

static bool open_on(const char *api, bool has_optional_features)
{
    static char message[512];

    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    cmocka_set_test_filter(getenv("HIZ_TEST_FILTER"));
    fixture.options =
        (headless_options){.version = 43, .width = WINDOW_WIDTH, .height = WINDOW_HEIGHT};
    fixture.has_low_limits = environment_number("HIZ_TEST_LOW_LIMITS", 0);
    if (!choose_api(api, &fixture.options) || !headless_open(&fixture.gl, fixture.options) ||
        (fixture.is_vulkan && !open_bridge(has_optional_features && !fixture.has_low_limits)))
        return false;

    fixture.desc = *HIZ_DESC(hiz_context_desc, .get_proc_address = fixture.gl.get_proc_address,
                             .message = message, .message_size = sizeof message,
                             .disabled_features =
                                 (uint32_t)environment_number("HIZ_TEST_DISABLED_FEATURES", 0));
    if (fixture.has_low_limits && !fixture.is_vulkan) {
        lower_limits();
        fixture.desc.get_proc_address = get_proc_address_with_low_limits;
    }
    fixture.capabilities.struct_size = sizeof fixture.capabilities;
    if (hiz_context_create(&fixture.desc, &fixture.context) != HIZ_OK ||
        hiz_context_get_capabilities(fixture.context, &fixture.capabilities) != HIZ_OK) {
        fprintf(stderr, "no hiz_context: %s\n", message);
        return false;
    }
    printf("%s, %s, features %u\n", glGetString(GL_RENDERER), glGetString(GL_VERSION),
           fixture.capabilities.features);
    return true;
}

bool fixture_open(void)
{
    return open_on(getenv("HIZ_TEST_API"), true);
}

bool fixture_open_vulkan(void)
{
    return open_on("vulkan", false);
}

void fixture_run_on_opengl(void **state)
{
    if (fixture.is_vulkan)
        skip();
    (*(CMUnitTestFunction *)*state)(state);
}

int fixture_finish_test(void **state)
{
    (void)state;
    release_since(0);
    const GLenum error = glGetError();
    if (error != GL_NO_ERROR)
        print_error("the test left GL error 0x%04x\n", error);
    return (fixture.is_vulkan && !finish_bridged_test()) || error != GL_NO_ERROR;
}

int fixture_close(int failures)
{
    hiz_context_destroy(fixture.context);
    const bool clean = (!fixture.is_vulkan || close_bridge()) && glGetError() == GL_NO_ERROR;
    headless_close(&fixture.gl);
    return failures || !clean ? EXIT_FAILURE : EXIT_SUCCESS;
}

void assert_status_at(hiz_status got, hiz_status wanted, const char *words, const char *file,
                      int line)
{
    const char *message = hiz_context_message(fixture.context);
    if (words && !*words)
        fail_msg("%s:%d: the expected words are empty, so any message would match", file, line);
    if (got != wanted)
        fail_msg("%s:%d: %s instead of %s; last message: %s", file, line, hiz_status_name(got),
                 hiz_status_name(wanted), message);
    if (words && !strstr(message, words))
        fail_msg("%s:%d: \"%s\" does not mention \"%s\"", file, line, message, words);
}

void release_later(void (*release)(void *), void *thing)
{
    assert_true(owned_count < MAX_OWNED);
    owned[owned_count].release = release;
    owned[owned_count++].thing = thing;
}

size_t release_mark(void)
{
    return owned_count;
}

void release_since(size_t mark)
{
    while (owned_count > mark) {
        owned_count--;
        owned[owned_count].release(owned[owned_count].thing);
    }
}

void keep_since(size_t mark)
{
    owned_count = mark;
}

void *scratch(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        abort();
    release_later(free, memory);
    return memory;
}
