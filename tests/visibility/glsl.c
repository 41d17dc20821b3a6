/* hiz.glsl in the host's own shaders must give the same answers as the batched query. */
#include "tests/support/vulkan/host_shaders.h"
#include "tests/support/wall_scene.h"

#define HIZ_GLSL_VERSION_ONLY
#include "include/hiz.glsl"

enum { SIDE = 32, COUNT = SIDE * SIDE, UNIT = 3, BINDING = 2, OBJECT_UNIT = 1 };

/* The shader's `answer()` makes one of these calls, for each glsl_function that takes a pyramid. */
static const char *const calls[] = {
    "hiz_test_box(first, second, precision_level, view, padding)",
    "hiz_test_oriented_box(first, second, transform, precision_level, view, padding)",
    "hiz_test_sphere(first, second.x, precision_level, view, padding)",
    "hiz_test_sprite(first, second.x, view)",
    "uint(hiz_box_visible(first, second))",
    "uint(hiz_sprite_visible(first, second.x))"};

static const char bindings[] = "#define HIZ_TEXTURE_UNIT 3\n#define HIZ_UNIFORM_BINDING 2\n";

/* Vertex shaders need not have storage buffers, so the objects come in a texture. */
static const char answer_start[] = "layout(binding = 1) uniform highp sampler2D objects;\n"
                                   "uniform uint precision_level, view;\n"
                                   "uniform float padding;\n"
                                   "uniform mat4 transform;\n"
                                   "uint answer(int i) {\n"
                                   "    vec3 first = texelFetch(objects, ivec2(0, i), 0).xyz;\n"
                                   "    vec3 second = texelFetch(objects, ivec2(1, i), 0).xyz;\n"
                                   "    return ";

static const char compute_main[] =
    "layout(local_size_x = 32) in;\n"
    "layout(std430, binding = 0) buffer Answers { uint answers[]; };\n"
    "void main() { answers[gl_GlobalInvocationID.x] = answer(int(gl_GlobalInvocationID.x)); }\n";

static const char point_on_each_pixel[] =
    "flat out uint passed;\n"
    "void main() {\n"
    "    passed = answer(gl_VertexID);\n"
    "    gl_PointSize = 1.0;\n"
    "    gl_Position = vec4((vec2(gl_VertexID % 32, gl_VertexID / 32) + 0.5) / 16.0 - 1.0, 0, 1);\n"
    "}\n";

static const char fragment_main[] = "flat in uint passed;\n"
                                    "out uvec4 result;\n"
                                    "void main() { result = uvec4(answer(int(passed))); }\n";

static const char pass_on[] = "uint answer(int i) { return uint(i); }\n";

static GLuint make_testing_shader(GLenum stage, glsl_function which, const char *main_text)
{
    return make_shader(
        stage, TEXTS(bindings, hiz_glsl(), answer_start, calls[which], ";\n}\n", main_text));
}

static GLuint make_stage_shader(GLenum stage, GLenum testing, glsl_function which,
                                const char *main_text)
{
    return stage == testing ? make_testing_shader(stage, which, main_text)
                            : make_shader(stage, TEXTS(pass_on, main_text));
}

/* On Vulkan the shaders are compiled ahead of time. */
static GLuint make_host(GLenum testing, glsl_function which)
{
    if (fixture.is_vulkan)
        return 0;
    if (testing == GL_COMPUTE_SHADER)
        return make_program(make_testing_shader(testing, which, compute_main), 0);
    return make_program(make_stage_shader(GL_VERTEX_SHADER, testing, which, point_on_each_pixel),
                        make_stage_shader(GL_FRAGMENT_SHADER, testing, which, fragment_main));
}

static const uint32_t *dispatch_answers(void)
{
    const GLuint buffer = make_buffer(NULL, COUNT * sizeof(uint32_t));
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
    glDispatchCompute(COUNT / 32, 1, 1);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    return read_buffer(buffer, 0, COUNT * sizeof(uint32_t));
}

static const uint32_t *draw_answers(void)
{
    glBindFramebuffer(GL_FRAMEBUFFER, make_framebuffer());
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                              make_renderbuffer(GL_RGBA32UI, SIDE, SIDE, 0));
    glViewport(0, 0, SIDE, SIDE);
    glClearBufferuiv(GL_COLOR, 0, WORDS(GUARD_WORD, 0, 0, 0));
    glBindVertexArray(make_vertex_array());
    glDrawArrays(GL_POINTS, 0, COUNT);
    uint32_t *words = scratch(4 * COUNT, sizeof *words);
    glReadPixels(0, 0, SIDE, SIDE, GL_RGBA_INTEGER, GL_UNSIGNED_INT, words);
    for (uint32_t i = 0; i < COUNT; i++)
        words[i] = words[4 * i];
    return words;
}

static void bind_objects(const box *objects)
{
    glActiveTexture(GL_TEXTURE0 + OBJECT_UNIT);
    glBindTexture(GL_TEXTURE_2D, make_texture());
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGB32F, 2, COUNT);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 2, COUNT, GL_RGB, GL_FLOAT, objects);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glActiveTexture(GL_TEXTURE0);
}

/* This transform rotates about the middle of the view. */
static const matrix turn = {{0.8F, 0.6F, 0, 0, -0.6F, 0.8F, 0, 0, 0, 0, 1, 0, 25.6F, -12.8F, 0, 1}};

typedef struct {
    GLenum stage;
    glsl_function which;
    uint32_t precision, view;
    float padding;
} trial;

static hiz_vulkan_bindings vulkan_bindings;

static void bind_pyramid(hiz_pyramid *pyramid)
{
    if (fixture.is_vulkan)
        vulkan_bindings = pyramid_bindings(pyramid);
    else
        assert_ok(hiz_pyramid_bind(pyramid, UNIT, BINDING));
}

static const uint32_t *shader_answers(GLuint program, const box *objects, trial t)
{
    if (fixture.is_vulkan)
        return ask_hiz_glsl(
            &vulkan_bindings,
            (glsl_question){t.stage, t.which, .arguments = {turn, t.precision, t.view, t.padding}},
            objects, COUNT);
    glUseProgram(program);
    glUniform1ui(glGetUniformLocation(program, "precision_level"), t.precision);
    glUniform1ui(glGetUniformLocation(program, "view"), t.view);
    glUniform1f(glGetUniformLocation(program, "padding"), t.padding);
    glUniformMatrix4fv(glGetUniformLocation(program, "transform"), 1, GL_FALSE, turn.m);
    return t.stage == GL_COMPUTE_SHADER ? dispatch_answers() : draw_answers();
}

static bool is_sprite(glsl_function which)
{
    return which == GLSL_SPRITE || which == GLSL_SPRITE_VISIBLE;
}

static const uint32_t *batched_answers(hiz_pyramid *pyramid, const box *objects, trial t)
{
    hiz_objects *batch =
        HIZ_DESC(hiz_objects, .count = COUNT,
                 .bounds = HIZ_DESC(hiz_array, .memory = objects, .stride = sizeof(box)),
                 .shape = is_sprite(t.which)       ? HIZ_SHAPE_SPRITE
                          : t.which == GLSL_SPHERE ? HIZ_SHAPE_SPHERE
                                                   : HIZ_SHAPE_MIN_MAX);
    const hiz_array *transform = HIZ_DESC(hiz_array, .memory = turn.m);
    const hiz_array *zeros = HIZ_DESC(hiz_array, .memory = scratch(COUNT, sizeof(uint32_t)));
    if (t.which == GLSL_ORIENTED_BOX) {
        batch->transforms = transform;
        batch->transform_indices = zeros;
        batch->transform_count = 1;
        batch->transform_layout = HIZ_TRANSFORM_4X4_COLUMN_MAJOR;
    }
    const hiz_query_desc desc = {.objects = batch,
                                 .precision = is_sprite(t.which) ? HIZ_PRECISION_FAST : t.precision,
                                 .padding = t.padding,
                                 .view_mask = 1U << t.view};
    return query_words(pyramid, desc, COUNT,
                       t.which >= GLSL_BOX_VISIBLE ? HIZ_RESULT_FLAG : HIZ_RESULT_REASON);
}

static const box *random_objects(rng *r, glsl_function which)
{
    box *objects = random_boxes(r, COUNT);
    for (uint32_t i = 0; i < COUNT && (which == GLSL_SPHERE || is_sprite(which)); i++)
        objects[i].max[0] = (float)random_between(r, 0, which == GLSL_SPHERE ? 0.2 : 16);
    objects[0].min[1] = NAN;
    bind_objects(objects);
    return objects;
}

static void assert_agreement(hiz_pyramid *pyramid, GLuint program, const box *objects, trial t)
{
    const uint32_t *own = shader_answers(program, objects, t);
    const uint32_t *batched = batched_answers(pyramid, objects, t);
    uint32_t visible = 0;
    for (uint32_t i = 0; i < COUNT; i++) {
        if (own[i] != batched[i])
            fail_msg("%s, precision %u, object %u: %u, but %u in a batch", calls[t.which],
                     t.precision, i, own[i], batched[i]);
        visible += own[i] == HIZ_REASON_VISIBLE;
    }
    assert_in_range(visible, 1, COUNT * 3 / 4);
}

/* The pyramid is bound before its rebuild, because a rebuild must not undo the binding. */
static hiz_pyramid *make_bound_pyramid(rng *r, uint32_t kind)
{
    hiz_pyramid *pyramid =
        make_pyramid((hiz_pyramid_desc){.width = 75, .height = 51, .kind = kind});
    glBindSampler(UNIT, make_sampler());
    bind_pyramid(pyramid);
    rebuild_from_image(pyramid, random_walls(r, 75, 51), scene_matrix());
    return pyramid;
}

static void assert_use_agrees(GLenum stage, glsl_function which)
{
    rng r = {which + 1};
    const GLuint program = make_host(stage, which);
    const box *objects = random_objects(&r, which);
    for (uint32_t kind = HIZ_KIND_HIZ; kind <= HIZ_KIND_NBUFFER; kind++) {
        hiz_pyramid *pyramid = make_bound_pyramid(&r, kind);
        assert_agreement(pyramid, program, objects, (trial){.stage = stage, .which = which});
        for (uint32_t precision = 1; which <= GLSL_SPHERE && precision <= HIZ_PRECISION_EXACT;
             precision++)
            assert_agreement(pyramid, program, objects,
                             (trial){stage, which, precision, .padding = 1.5F});
        if (which <= GLSL_SPHERE)
            assert_agreement(pyramid, program, objects,
                             (trial){stage, which, HIZ_PRECISION_EXACT, .padding = 0});
    }
}

static void every_function_in_a_compute_shader(void **state)
{
    (void)state;
    for (glsl_function which = GLSL_BOX; which < COUNT_OF(calls); which++)
        assert_use_agrees(GL_COMPUTE_SHADER, which);
}

static void boxes_and_sprites_in_a_vertex_shader(void **state)
{
    (void)state;
    assert_use_agrees(GL_VERTEX_SHADER, GLSL_BOX);
    assert_use_agrees(GL_VERTEX_SHADER, GLSL_SPRITE_VISIBLE);
}

static void boxes_and_sprites_in_a_fragment_shader(void **state)
{
    (void)state;
    assert_use_agrees(GL_FRAGMENT_SHADER, GLSL_BOX);
    assert_use_agrees(GL_FRAGMENT_SHADER, GLSL_SPRITE);
}

static void assert_all_visible(GLuint program, const box *objects, trial t)
{
    const uint32_t *answers = shader_answers(program, objects, t);
    for (uint32_t i = 0; i < COUNT; i++)
        assert_int_equal(answers[i], HIZ_REASON_VISIBLE);
}

static void a_binding_follows_views_invalidation_and_rebuilds(void **state)
{
    (void)state;
    trial t = {.stage = GL_COMPUTE_SHADER, .which = GLSL_BOX};
    const GLuint program = make_host(t.stage, t.which);
    const box *objects = random_objects(&(rng){1}, t.which);
    hiz_pyramid *pyramid = make_three_views();
    bind_pyramid(pyramid);
    for (t.view = 0; t.view < 3; t.view++)
        assert_agreement(pyramid, program, objects, t);

    t.view = 0;
    pyramid = make_pyramid((hiz_pyramid_desc){.width = SCENE_SIZE, .height = SCENE_SIZE});
    bind_pyramid(pyramid);
    for (int frame = 0; frame < 3; frame++) {
        assert_all_visible(program, objects, t);
        rebuild_from_image(pyramid, wall_picture(SCENE_SIZE, 16 * frame, 48), scene_matrix());
        assert_agreement(pyramid, program, objects, t);
        assert_ok(hiz_pyramid_invalidate(pyramid));
    }
}

static void a_text_of_another_version_hides_nothing(void **state)
{
    (void)state;
    const trial t = {.stage = GL_COMPUTE_SHADER, .which = GLSL_BOX};
    const box *objects = random_objects(&(rng){1}, t.which);
    hiz_pyramid *pyramid = make_wall_pyramid();
    assert_ok(hiz_pyramid_bind(pyramid, UNIT, BINDING));
    assert_agreement(pyramid, make_host(t.stage, t.which), objects, t);

    const size_t bytes = strlen(hiz_glsl()) + 1;
    char *text = memcpy(scratch(bytes, 1), hiz_glsl(), bytes);
    char version[40];
    snprintf(version, sizeof version, "#define HIZ_GLSL_VERSION 0x%08x", HIZ_GLSL_VERSION);
    char *line = strstr(text, version);
    assert_non_null(line);
    char *last_digit = line + strlen(version) - 1;
    *last_digit = *last_digit == '0' ? '1' : '0';
    const GLuint stale = make_shader(
        t.stage, TEXTS(bindings, text, answer_start, calls[t.which], ";\n}\n", compute_main));
    assert_all_visible(make_program(stale, 0), objects, t);
}

static void the_constants_are_those_of_the_header(void **state)
{
    (void)state;
#define CHECK(name)                                                                                \
    {                                                                                              \
#name, name                                                                                \
    }
    const struct {
        const char *name;
        unsigned value;
    } constants[] = {CHECK(HIZ_REASON_VISIBLE), CHECK(HIZ_REASON_OCCLUDED),
                     CHECK(HIZ_REASON_OUTSIDE), CHECK(HIZ_PRECISION_COARSE),
                     CHECK(HIZ_PRECISION_FAST), CHECK(HIZ_PRECISION_TIGHT)};
    char text[1024] = "uint answer(int i) { return 0u";
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        snprintf(text + strlen(text), sizeof text - strlen(text), " + uint(%s == %uu)",
                 constants[i].name, constants[i].value);
    glUseProgram(make_program(
        make_shader(GL_COMPUTE_SHADER, TEXTS(bindings, hiz_glsl(), text, "; }\n", compute_main)),
        0));
    assert_ok(hiz_pyramid_bind(make_wall_pyramid(), UNIT, BINDING));
    assert_int_equal(dispatch_answers()[0], COUNT_OF(constants));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_function_in_a_compute_shader),
        TEST(boxes_and_sprites_in_a_vertex_shader),
        TEST(boxes_and_sprites_in_a_fragment_shader),
        TEST(a_binding_follows_views_invalidation_and_rebuilds),
        OPENGL_TEST(a_text_of_another_version_hides_nothing),
        OPENGL_TEST(the_constants_are_those_of_the_header),
    };
    return RUN_TESTS(tests);
}
