/* C and GLSL agree on where each field of a shared struct lies: in the array of vectors that OpenGL
 * is given, and in a std140 block. */
#include "shaders/query/instancing.h"
#include "shaders/shadow/parameters.h"
#include "tests/support/gl.h"

#include <stdio.h>
#include <string.h>

/* Each kernel, with the struct that C fills for it. */
/* clang-format off */
#define KERNELS(X) \
    X(clear, clear) \
    X(rebuild, rebuild) X(nbuffer_base, rebuild) X(mip_tail, mip_tail) X(nbuffer, nbuffer) \
    X(mipmap, mipmap) X(read_level, read_level) X(ranges, ranges) \
    X(results, results) X(mask, mask) X(totals, totals) X(compact, compact) \
    X(draw_slots, draw_slots) \
    X(query, query) X(bvh_branches, query) X(bvh_leaves, query) \
    X(history, history) X(replay, history) \
    X(subset, select) X(select, select) X(levels, levels) X(expand, expand) X(cones, query) \
    X(count, batch) X(commands, batch) X(scatter, batch) X(store_levels, batch) X(report, batch) \
    X(cluster_casters, query) \
    X(receivers, receivers) X(litmap, litmap) X(casters, casters) X(intervals, intervals)
/* clang-format on */

#define DECLARE_TEXT(kernel, name) extern const char hiz_shader_##kernel##_comp[];
KERNELS(DECLARE_TEXT)

enum { INDEX_BITS = 9, MAX_WORDS = 1 << INDEX_BITS };
static const uint32_t ONE =
    0x3f800000; /* not zero, whether read as a float, an integer or a bool */

/* Cuts a kernel off after parameters.glsl. */
static char *start_of(const char *kernel)
{
    const char *last_lines = "parameter_vectors[index]\n#endif\n",
               *end = strstr(kernel, last_lines);
    assert_non_null(end);
    const size_t length = end - kernel + strlen(last_lines);
    return memcpy(scratch(length + 1, 1), kernel, length);
}

/* The shader loads its parameters and stores them to a std140 block. Run n sets the words whose
 * index has bit n, so the runs together show where each word went. */
static bool every_word_keeps_its_place(const char *kernel_start, size_t bytes)
{
    const char *defines =
        "#define VARIANT 0\n#define WORKGROUP_SIZE 1\n#define INLINES_UNIFORMS 1\n";
    const char *body = "layout(local_size_x = 1) in;\n"
                       "layout(std140, binding = 0) buffer b { PARAMETERS stored; uint after; };\n"
                       "void main() { stored = parameters; after = 1u; }\n";
    const GLuint program =
        make_program(make_shader(GL_COMPUTE_SHADER, TEXTS(defines, kernel_start, body)), 0);
    const GLuint buffer = make_buffer(scratch(MAX_WORDS, 4), MAX_WORDS * 4);
    const uint32_t count = bytes / 4;
    assert_in_range(count, 4, MAX_WORDS - 2);
    glUseProgram(program);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
    bool agree = bytes % 16 == 0;
    for (int bit = 0; bit < INDEX_BITS; bit++) {
        uint32_t words[MAX_WORDS];
        for (uint32_t i = 0; i < count; i++)
            words[i] = (i + 1) >> bit & 1 ? ONE : 0;
        glUniform4uiv(glGetUniformLocation(program, "parameter_vectors"), count / 4, words);
        glDispatchCompute(1, 1, 1);
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
        const uint32_t *stored = read_buffer(buffer, 0, bytes + 4);
        for (uint32_t i = 0; i < count; i++)
            agree &= (stored[i] != 0) == (words[i] != 0);
        agree &= stored[count] == 1;
    }
    glUseProgram(0);
    return agree;
}

static void every_kernel_finds_its_parameters_where_c_puts_them(void **state)
{
    (void)state;
#define DESCRIBE(kernel, name)                                                                     \
    {#kernel, hiz_shader_##kernel##_comp, sizeof(hiz_##name##_parameters)},
    const struct {
        const char *name, *text;
        size_t bytes;
    } kernels[] = {KERNELS(DESCRIBE)};
    for (size_t i = 0; i < COUNT_OF(kernels); i++)
        if (!every_word_keeps_its_place(start_of(kernels[i].text), kernels[i].bytes))
            fail_msg("C and GLSL disagree on the parameters of %s.comp", kernels[i].name);
}

static bool agrees_with_fields(const char *fields, const char *arguments)
{
    char text[512];
    snprintf(text, sizeof text,
             "struct PARAMETERS { %s };\nuniform uvec4 parameter_vectors[1];\n"
             "#define v parameter_vectors[0]\n#define parameters PARAMETERS(%s)\n",
             fields, arguments);
    return every_word_keeps_its_place(text, 16);
}

static void the_check_notices_padding_and_swapped_fields(void **state)
{
    (void)state;
    assert_true(agrees_with_fields("uvec2 a; uint b, c;", "v.xy, v.z, v.w"));
    assert_false(agrees_with_fields("uint a; uvec2 b; uint c;", "v.x, v.yz, v.w"));
    assert_false(agrees_with_fields("uvec2 a; uint b, c;", "v.xy, v.w, v.z"));
}

static GLint property_of(GLuint program, GLenum interface, const char *name, GLenum property)
{
    const GLuint index = glGetProgramResourceIndex(program, interface, name);
    assert_int_not_equal(index, GL_INVALID_INDEX);
    GLint value = -1;
    glGetProgramResourceiv(program, interface, index, 1, &property, 1, NULL, &value);
    return value;
}

/* The structs inside it are also parameters, and so are checked above. */
static void the_uniform_buffer_has_the_layout_that_c_gives_it(void **state)
{
    (void)state;
    const char *body = "layout(local_size_x = 1) in;\n"
                       "layout(std430, binding = 0) buffer b { uint word; };\n"
                       "void main() { word = hiz_test_sprite(vec3(word), 1.0, word); }\n";
    const char *bindings = "#define HIZ_TEXTURE_UNIT 0\n#define HIZ_UNIFORM_BINDING 0\n";
    const GLuint program =
        make_program(make_shader(GL_COMPUTE_SHADER, TEXTS(bindings, hiz_glsl(), body)), 0);
#define ASSERT_OFFSET(field)                                                                       \
    assert_int_equal(property_of(program, GL_UNIFORM, "hiz_" #field, GL_OFFSET),                   \
                     offsetof(hiz_uniform_buffer, field))
    ASSERT_OFFSET(pyramid.built_views);
    ASSERT_OFFSET(views[0].to_window);
    ASSERT_OFFSET(views[15].base_error);
    ASSERT_OFFSET(level_corners[0]);
    assert_int_equal(
        property_of(program, GL_UNIFORM_BLOCK, "hiz_uniform_block", GL_BUFFER_DATA_SIZE),
        sizeof(hiz_uniform_buffer));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OPENGL_TEST(every_kernel_finds_its_parameters_where_c_puts_them),
        OPENGL_TEST(the_check_notices_padding_and_swapped_fields),
        OPENGL_TEST(the_uniform_buffer_has_the_layout_that_c_gives_it),
    };
    return RUN_TESTS(tests);
}
