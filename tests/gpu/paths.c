/* Finds out which driver-dependent code paths a rebuild and a query really take. Each path taken
 * prints "takes the path: NAME", so that a CI run can prove that it covers the path. */
#include "tests/support/support.h"

enum { WIDTH = 300, HEIGHT = 140, MAX_SHADER_PARTS = 16 };

/* What the dispatched programs use. */
static struct {
    GLint most_threads, most_images, most_storage_blocks;
    bool builds_mip_tail;
} dispatched;

/* This text goes before the last part of each shader, which is its body. */
static const char *injected;

static void keep_greatest(GLint *greatest, GLint value)
{
    *greatest = value > *greatest ? value : *greatest;
}

static void watched_dispatch(GLuint x, GLuint y, GLuint z)
{
    GLint program = 0, size[3] = {0}, blocks = 0;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    glGetProgramiv(program, GL_COMPUTE_WORK_GROUP_SIZE, size);
    glGetProgramInterfaceiv(program, GL_SHADER_STORAGE_BLOCK, GL_ACTIVE_RESOURCES, &blocks);
    keep_greatest(&dispatched.most_threads, size[0] * size[1] * size[2]);
    keep_greatest(&dispatched.most_storage_blocks, blocks);
    glDispatchCompute(x, y, z);
}

/* A kernel is compiled when it is first dispatched, so the log shows which kernels ran. */
static void watch_log(void *user, uint32_t level, const char *message)
{
    (void)user;
    dispatched.builds_mip_tail |= level == HIZ_LOG_INFO && strstr(message, "hiz mip_tail");
}

static void watched_bind_image(GLuint unit, GLuint texture, GLint level, GLboolean layered,
                               GLint layer, GLenum access, GLenum format)
{
    keep_greatest(&dispatched.most_images, (GLint)unit + 1);
    glBindImageTexture(unit, texture, level, layered, layer, access, format);
}

static void altered_shader_source(GLuint shader, GLsizei count, const GLchar *const *parts,
                                  const GLint *lengths)
{
    const GLchar *all[MAX_SHADER_PARTS];
    assert_in_range(count, 1, MAX_SHADER_PARTS - 1);
    assert_null(lengths);
    memcpy(all, parts, count * sizeof *parts);
    all[count - 1] = injected;
    all[count] = parts[count - 1];
    glShaderSource(shader, count + 1, all, NULL);
}

static hiz_proc get_watched_proc_address(const char *name)
{
    if (strcmp(name, "glDispatchCompute") == 0)
        return (hiz_proc)watched_dispatch;
    if (strcmp(name, "glBindImageTexture") == 0)
        return (hiz_proc)watched_bind_image;
    if (strcmp(name, "glShaderSource") == 0)
        return (hiz_proc)altered_shader_source;
    return fixture.desc.get_proc_address(name);
}

static void restore_context(void *context)
{
    hiz_context_destroy(fixture.context);
    fixture.context = context;
}

static image noise(void)
{
    return make_noise(&(rng){1}, WIDTH, HEIGHT);
}

/* Builds a pyramid in a new context, whose shaders all start with `text`. */
static hiz_pyramid *build_watched_pyramid(const char *text, uint32_t mipmap)
{
    hiz_context_desc desc = fixture.desc;
    desc.get_proc_address = get_watched_proc_address;
    desc.log = watch_log;
    injected = text;
    memset(&dispatched, 0, sizeof dispatched);
    release_later(restore_context, fixture.context);
    assert_int_equal(hiz_context_create(&desc, &fixture.context), HIZ_OK);

    hiz_pyramid *pyramid =
        make_pyramid((hiz_pyramid_desc){.width = WIDTH, .height = HEIGHT, .mipmap = mipmap});
    const matrix world_to_clip = pixel_matrix(WIDTH, HEIGHT);
    rebuild_from_image(pyramid, noise(), &world_to_clip);
    return pyramid;
}

/* The query has transforms and a live count, because those need the most storage blocks. */
static hiz_status query_one_box(hiz_pyramid *pyramid)
{
    const box bounds = {{1, 1, 0}, {2, 2, 0}};
    const guarded result = make_guarded(1);
    const hiz_objects *objects =
        HIZ_DESC(hiz_objects, .count = 1, .bounds = HIZ_DESC(hiz_array, .memory = &bounds),
                 .transforms = HIZ_DESC(hiz_array, .memory = &identity_matrix),
                 .transform_layout = HIZ_TRANSFORM_4X4_COLUMN_MAJOR,
                 .live_count = HIZ_DESC(hiz_array, .memory = &(uint32_t){1}));
    return hiz_query_aabbs(
        pyramid, HIZ_DESC(hiz_query_desc, .precision = HIZ_PRECISION_FAST, .objects = objects,
                          .outputs = HIZ_DESC(hiz_outputs, .results = &result.array)));
}

static void announce(const char *path, bool is_taken)
{
    if (is_taken)
        printf("takes the path: %s\n", path);
}

static GLint limit(GLenum name)
{
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

static bool has_subgroups(void)
{
    return fixture.capabilities.features & HIZ_FEATURE_SUBGROUPS;
}

static void the_mip_tail_has_its_own_pass_without_image_atomics(void **state)
{
    (void)state;
    assert_levels(build_watched_pyramid("", HIZ_MIPMAP_NONE), HIZ_DEPTH_STANDARD, noise(), 0);
    assert_int_equal(dispatched.builds_mip_tail,
                     !(fixture.capabilities.features & HIZ_FEATURE_IMAGE_ATOMICS));
    announce("mip-tail", dispatched.builds_mip_tail);
}

static void kernels_stay_within_the_drivers_limits(void **state)
{
    (void)state;
    assert_ok(query_one_box(build_watched_pyramid("", HIZ_MIPMAP_FULL_SIZE)));
    assert_in_range(dispatched.most_threads, 128, limit(GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS));
    assert_in_range(dispatched.most_images, 4, limit(GL_MAX_COMPUTE_IMAGE_UNIFORMS));
    assert_in_range(dispatched.most_storage_blocks, 4, limit(GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS));
    announce("128-threads", dispatched.most_threads == 128);
    announce("four-images", dispatched.most_images == 4);
    announce("four-storage-blocks", dispatched.most_storage_blocks == 4);
}

/* A query gives the same results with or without shuffles, so the test detects them by making them
 * a compile error. */
static void queries_shuffle_where_there_are_subgroups(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = build_watched_pyramid(
        "#define subgroupShuffle(value, lane) an_undeclared_name\n", HIZ_MIPMAP_NONE);
    const hiz_status status = query_one_box(pyramid);
    assert_int_equal(status, has_subgroups() ? HIZ_ERROR_DRIVER : HIZ_OK);
    announce("query-shuffles", status == HIZ_ERROR_DRIVER);
}

/* The shader chooses its path at run time. The test replaces shuffles with no-ops, which corrupt
 * the levels only if the shader uses them. */
static void rebuilds_shuffle_in_subgroups_of_sixteen_or_more(void **state)
{
    (void)state;
    hiz_pyramid *pyramid =
        build_watched_pyramid("#define subgroupShuffleXor(value, mask) (value)\n", HIZ_MIPMAP_NONE);
    const image got = read_level(pyramid, 4, HIZ_EXTREME_FARTHEST, 0);
    const image right = reference_level(noise(), true, 16, 16);
    bool is_spoilt = false;
    for (uint32_t i = 0; i < right.width * right.height; i++)
        is_spoilt |= got.depths[i] != right.depths[i];
    assert_int_equal(is_spoilt, has_subgroups() && limit(GL_SUBGROUP_SIZE_KHR) >= 16);
    announce("rebuild-shuffles", is_spoilt);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OPENGL_TEST(the_mip_tail_has_its_own_pass_without_image_atomics),
        OPENGL_TEST(kernels_stay_within_the_drivers_limits),
        OPENGL_TEST(queries_shuffle_where_there_are_subgroups),
        OPENGL_TEST(rebuilds_shuffle_in_subgroups_of_sixteen_or_more),
    };
    return RUN_TESTS(tests);
}
