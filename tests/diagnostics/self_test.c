/* Runs the self-test on faulty drivers, which are simulated by rewriting the shaders' text. */
#include "tests/support/support.h"

/* Wherever the shader text has `find`, the driver compiles `replacement`. */
typedef struct {
    const char *find, *replacement;
    const char *macro; /* a #define that the replacement may use */
} fault;

static fault injected;
static unsigned rewrites;

static char *rewrite(const char *text)
{
    const size_t most_matches = strlen(text) / strlen(injected.find);
    char *rewritten = malloc(strlen(text) + most_matches * strlen(injected.replacement) + 1);
    char *end = rewritten;
    for (const char *at; (at = strstr(text, injected.find)); text = at + strlen(injected.find)) {
        end += sprintf(end, "%.*s%s", (int)(at - text), text, injected.replacement);
        rewrites++;
    }
    sprintf(end, "%s", text);
    return rewritten;
}

/* The last piece of a shader is its body, which follows the #version line and the extensions. */
static void GLAPIENTRY faulty_shader_source(GLuint shader, GLsizei count,
                                            const GLchar *const *pieces, const GLint *lengths)
{
    assert_null(lengths);
    const char **texts = scratch(count + 1, sizeof *texts);
    memcpy(texts, pieces, count * sizeof *texts);
    char *body = rewrite(pieces[count - 1]);
    texts[count - 1] = injected.macro ? injected.macro : "";
    texts[count] = body;
    glShaderSource(shader, count + 1, texts, NULL);
    free(body);
}

static hiz_proc get_faulty_proc_address(const char *name)
{
    return strcmp(name, "glShaderSource") == 0 ? (hiz_proc)faulty_shader_source
                                               : fixture.desc.get_proc_address(name);
}

static void destroy_context(void *context)
{
    hiz_context_destroy(context);
}

/* `words` is NULL if the self-test should pass. */
static void assert_self_test(fault given, uint32_t disabled_features, const char *words)
{
    hiz_context_desc desc = fixture.desc;
    desc.get_proc_address = get_faulty_proc_address;
    desc.disabled_features |= disabled_features;
    hiz_context *context = NULL;
    assert_ok(hiz_context_create(&desc, &context));
    release_later(destroy_context, context);
    injected = given;
    rewrites = 0;
    const hiz_status status = hiz_context_self_test(context);
    const char *message = hiz_context_message(context);
    if (rewrites == 0)
        fail_msg("no shader has \"%s\" any more", given.find);
    if (words ? status != HIZ_ERROR_DRIVER || !strstr(message, words) : status != HIZ_OK)
        fail_msg("with \"%s\" for \"%s\": %s, \"%s\"", given.replacement, given.find,
                 hiz_status_name(status), message);
}

static void a_rewrite_that_changes_nothing_passes(void **state)
{
    (void)state;
    const fault harmless = {"textureGather(", "GATHER(",
                            "#define GATHER(s, p) textureGather(s, p).xyzw\n"};
    assert_self_test(harmless, 0, NULL);
    assert_self_test(harmless, HIZ_FEATURE_SUBGROUPS | HIZ_FEATURE_IMAGE_ATOMICS, NULL);
}

static void gathers_in_another_order_are_caught(void **state)
{
    (void)state;
    static const char *const macros[] = {"#define GATHER(s, p) textureGather(s, p).wzxy\n",
                                         "#define GATHER(s, p) textureGather(s, p).wzyx\n"};
    for (size_t i = 0; i < COUNT_OF(macros); i++) {
        assert_self_test((fault){"textureGather(source", "GATHER(source", macros[i]}, 0, "level 0");
        assert_self_test((fault){"textureGather(hiz_keys", "GATHER(hiz_keys", macros[i]}, 0,
                         "FAST query");
    }
}

static void an_atomic_maximum_that_only_exchanges_is_caught(void **state)
{
    (void)state;
    assert_self_test((fault){"imageAtomicMax(", "imageAtomicExchange(", NULL}, 0, "self-test");
}

static void a_load_of_the_wrong_texel_is_caught(void **state)
{
    (void)state;
    assert_self_test(
        (fault){"imageLoad(", "LOAD(",
                "#define LOAD(image, at) imageLoad(image, (at) & ivec3(~1, ~0, ~0))\n"},
        HIZ_FEATURE_IMAGE_ATOMICS, "self-test");
}

static void a_lost_value_in_shared_memory_is_caught(void **state)
{
    (void)state;
    assert_self_test((fault){"level_3[at + 9]", "level_3[at]", NULL}, HIZ_FEATURE_SUBGROUPS,
                     "self-test");
    assert_self_test((fault){"level_4[at + 1u]", "level_4[at]", NULL}, 0, "self-test");
}

static void a_shared_counter_that_loses_additions_is_caught(void **state)
{
    (void)state;
    assert_self_test((fault){"atomicAdd(pushed", "atomicExchange(pushed", NULL}, 0, "TIGHT query");
}

static GLint subgroup_size(void)
{
    GLint size = 0;
    if (fixture.capabilities.features & HIZ_FEATURE_SUBGROUPS && !fixture.is_vulkan)
        glGetIntegerv(GL_SUBGROUP_SIZE_KHR, &size);
    return size;
}

static void a_shuffle_from_the_wrong_lane_is_caught(void **state)
{
    (void)state;
    assert_self_test(
        (fault){"subgroupShuffleXor(", "SHUFFLE(",
                "#define SHUFFLE(value, mask) subgroupShuffleXor(value, (mask) & 7u)\n"},
        0, "self-test");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OPENGL_TEST(a_rewrite_that_changes_nothing_passes),
        OPENGL_TEST(gathers_in_another_order_are_caught),
        OPENGL_TEST(a_load_of_the_wrong_texel_is_caught),
        OPENGL_TEST(a_lost_value_in_shared_memory_is_caught),
        OPENGL_TEST(a_shared_counter_that_loses_additions_is_caught),
    };
    const struct CMUnitTest with_atomics[] = {
        OPENGL_TEST(an_atomic_maximum_that_only_exchanges_is_caught)};
    const struct CMUnitTest with_shuffles[] = {
        OPENGL_TEST(a_shuffle_from_the_wrong_lane_is_caught)};
    if (!fixture_open())
        return EXIT_FAILURE;
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    if (fixture.capabilities.features & HIZ_FEATURE_IMAGE_ATOMICS)
        failures += cmocka_run_group_tests(with_atomics, NULL, NULL);
    /* The rebuild does not shuffle in smaller subgroups. */
    if (subgroup_size() >= 16)
        failures += cmocka_run_group_tests(with_shuffles, NULL, NULL);
    return fixture_close(failures);
}
