/* What the host's own shaders get on Vulkan. tests/visibility/glsl compares their answers with the
 * library's, in every stage. */
#include "tests/support/litmaps.h"
#include "tests/support/vulkan/bridge.h"
#include "tests/support/vulkan/host_shaders.h"
#include "tests/support/wall_scene.h"

static void assert_answers(const hiz_vulkan_bindings *bound, glsl_question question,
                           const char *letters, const char *expected)
{
    const box_set *all = make_box_set(letters);
    question.stage = GL_COMPUTE_SHADER;
    assert_memory_equal(ask_hiz_glsl(bound, question, all->boxes, all->count),
                        parse_reasons(expected), all->count * sizeof(uint32_t));
}

static void a_stale_version_is_refused(void **state)
{
    (void)state;
    hiz_vulkan_bindings bound = {sizeof bound, .glsl_version = compiled_glsl_version ^ 1};
    assert_refused(hiz_vulkan_pyramid_bindings(make_wall_pyramid(), &bound), HIZ_ERROR_MISMATCH,
                   "compile the shaders again");
    assert_null(bound.storage);
    assert_null(bound.uniforms);
}

/* The host's C has been compiled again, and its shaders have not. */
static void a_stale_shader_sees_everything_as_visible(void **state)
{
    (void)state;
    const hiz_vulkan_bindings bound = pyramid_bindings(make_wall_pyramid());
    assert_answers(&bound, (glsl_question){0}, "VOX", "VOX");
    assert_answers(&bound, (glsl_question){.is_stale = true}, "VOX", "VVV");
}

static void a_resize_needs_new_bindings(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    assert_ok(hiz_pyramid_resize(pyramid, 128, 128));
    const hiz_vulkan_bindings bound = pyramid_bindings(pyramid);
    assert_answers(&bound, (glsl_question){0}, "VO", "VV");
    rebuild_from_image(pyramid, wall_picture(128, 32, 64), scene_matrix());
    assert_answers(&bound, (glsl_question){0}, "VO", "OV");
}

/* The light is at the eye, so only a caster in front of the wall shadows anything. */
static void a_litmap_culls_casters_in_the_hosts_shader(void **state)
{
    (void)state;
    const box casters[] = {{{10, 26, 0.05F}, {14, 30, 0.1F}}, {{50, 26, 0.05F}, {54, 30, 0.1F}}};
    glsl_question question = {GL_COMPUTE_SHADER, .function = GLSL_CASTER_INTERVAL};
    hiz_vulkan_bindings bound = {sizeof bound, .glsl_version = compiled_glsl_version};
    hiz_litmap *litmap = make_litmap((hiz_litmap_desc){.width = 16, .height = 16});
    assert_ok(hiz_vulkan_litmap_bindings(litmap, &bound));
    assert_memory_equal(ask_hiz_glsl(&bound, question, casters, 2), WORDS(1, 1), 8);
    const hiz_depth_source *source =
        HIZ_DESC(hiz_depth_source, .kind = HIZ_SOURCE_MEMORY, .memory = scene_picture().depths,
                 .viewport = {0, 0, SCENE_SIZE, SCENE_SIZE});
    assert_ok(hiz_litmap_rebuild(litmap, HIZ_DESC(hiz_litmap_rebuild_desc, .source = source,
                                                  .camera_matrix = scene_matrix()->m,
                                                  .light_matrix = scene_matrix()->m)));
    assert_memory_equal(ask_hiz_glsl(&bound, question, casters, 2), WORDS(1, 0), 8);
    question.is_stale = true;
    assert_memory_equal(ask_hiz_glsl(&bound, question, casters, 2), WORDS(1, 1), 8);
}

static void the_mipmaps_view_has_every_level(void **state)
{
    (void)state;
    enum { LEVELS = 7 };
    hiz_pyramid *pyramid = make_pyramid((hiz_pyramid_desc){
        .width = SCENE_SIZE, .height = SCENE_SIZE, .mipmap = HIZ_MIPMAP_FULL_SIZE});
    const image noise = make_noise(&(rng){1}, SCENE_SIZE, SCENE_SIZE);
    rebuild_from_image(pyramid, noise, scene_matrix());
    assert_int_equal(pyramid_info(pyramid).mipmap_texture, 0);
    hiz_vulkan_bindings bound = pyramid_bindings(pyramid);
    bound.storage = bound.mipmap_view;
    const vulkan_buffer depths = make_mapped_buffer(NULL, LEVELS * sizeof(float));
    const host_pass pass = {{.compute = &spirv_mipmap_comp}, depths.handle, .bound = &bound};
    record_dispatch(begin_bridged_recording(fixture.context), &pass, LEVELS);
    run_bridged_recording();
    for (uint32_t level = 0; level < LEVELS; level++)
        assert_true(((const float *)depths.mapping)[level] ==
                    reference_mipmap_level(noise, true, level).depths[0]);
}

static void a_version_of_0_gives_only_the_mipmap(void **state)
{
    (void)state;
    hiz_vulkan_bindings bound = {.struct_size = sizeof bound};
    assert_ok(hiz_vulkan_pyramid_bindings(
        make_pyramid((hiz_pyramid_desc){.width = 8, .height = 8, .mipmap = HIZ_MIPMAP_HALF_SIZE}),
        &bound));
    assert_true(bound.mipmap && bound.mipmap_view);
    assert_true(!bound.storage && !bound.uniforms);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_stale_version_is_refused),       TEST(a_stale_shader_sees_everything_as_visible),
        TEST(a_resize_needs_new_bindings),      TEST(a_litmap_culls_casters_in_the_hosts_shader),
        TEST(the_mipmaps_view_has_every_level), TEST(a_version_of_0_gives_only_the_mipmap),
    };
    return RUN_VULKAN_TESTS(tests);
}
