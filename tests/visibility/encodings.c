/* Logarithmic and linear depth. The eye is at the origin and looks down -Z, so w is -z. */
#include "tests/support/cameras.h"
#include "tests/support/litmaps.h"
#include "tests/support/vulkan/host_shaders.h"
#include "tests/support/wall_scene.h"

enum { SIZE = 64 };
#define NEAR 0.1F
#define FAR 1000.0F

static const struct {
    uint32_t encoding, depth;
    float range[2];
} styles[] = {{HIZ_ENCODING_LOG, HIZ_DEPTH_STANDARD, {0, FAR}},
              {HIZ_ENCODING_LOG, HIZ_DEPTH_REVERSED, {NEAR, FAR}},
              {HIZ_ENCODING_LINEAR, HIZ_DEPTH_STANDARD, {NEAR, FAR}},
              {HIZ_ENCODING_LINEAR, HIZ_DEPTH_REVERSED, {FAR, 0}},
              {HIZ_ENCODING_LINEAR, HIZ_DEPTH_STANDARD, {0, 1}}};
enum { STYLES = COUNT_OF(styles), LOG_STYLE = 0, DISTANCES = STYLES - 1 };

static hiz_conventions conventions_of(size_t style)
{
    hiz_conventions conventions = *conventions_for(styles[style].depth);
    conventions.encoding = styles[style].encoding;
    memcpy(conventions.encoding_range, styles[style].range, sizeof styles[style].range);
    return conventions;
}

static float encode(const hiz_conventions *conventions, double w)
{
    const double a = conventions->encoding_range[0], b = conventions->encoding_range[1];
    if (conventions->encoding == HIZ_ENCODING_LINEAR)
        return (float)((w - a) / (b - a));
    const double depth = log2(1 + w - a) / log2(1 + b - a);
    return (float)(conventions->depth == HIZ_DEPTH_REVERSED ? 1 - depth : depth);
}

/* The direction of the matrix's clip z is independent of the direction of the encoded depth. */
static matrix camera_of(uint32_t z_direction)
{
    const dmat4 projection = perspective(1, 1, NEAR, FAR);
    return convert_matrix(narrowed(&projection), conventions_for(z_direction));
}

static hiz_depth_source memory_of(image picture)
{
    return *HIZ_DESC(hiz_depth_source, .kind = HIZ_SOURCE_MEMORY, .memory = picture.depths,
                     .viewport = {0, 0, SIZE, SIZE});
}

static hiz_pyramid *build(hiz_pyramid_desc desc, hiz_depth_source source, uint32_t z_direction)
{
    desc.width = desc.height = SIZE;
    hiz_pyramid *pyramid = make_pyramid(desc);
    const matrix camera = camera_of(z_direction);
    rebuild_from_source(pyramid, &source, &camera);
    return pyramid;
}

static box plate_at(float w)
{
    return (box){{-0.3F * w, -0.3F * w, -w}, {-0.1F * w, 0.1F * w, -w}};
}

static void assert_plates(hiz_pyramid *pyramid, const float *distances, const char *letters)
{
    const uint32_t count = strlen(letters);
    box *plates = scratch(count, sizeof *plates);
    for (uint32_t i = 0; i < count; i++)
        plates[i] = plate_at(distances[i]);
    for (uint32_t precision = HIZ_PRECISION_COARSE; precision <= HIZ_PRECISION_TIGHT; precision++)
        assert_reasons(pyramid, letters, .objects = BOXES_IN_MEMORY(plates, count),
                       .precision = precision);
}

static void a_wall_hides_what_is_just_behind_it_and_not_itself(void **state)
{
    (void)state;
    for (size_t i = 0; i < 4 * STYLES; i++) {
        const hiz_conventions conventions = conventions_of(i / 4);
        const float walls[] = {0.7F, 12.3F, 900};
        for (size_t k = 0; k < COUNT_OF(walls); k++) {
            const float w = walls[k];
            hiz_pyramid *pyramid =
                build((hiz_pyramid_desc){.conventions = &conventions, .kind = HIZ_KIND_HIZ + i % 2},
                      memory_of(make_image(SIZE, SIZE, encode(&conventions, w))),
                      HIZ_DEPTH_STANDARD + i / 2 % 2);
            assert_plates(pyramid, FLOATS(w / 2, w, 1.002F * w, 1.1F * FAR), "VVOX");
        }
    }
}

/* A host that writes the depth to gl_Position.z clips at the ends of the range instead. */
static void the_matrix_clips_nothing_within_the_range(void **state)
{
    (void)state;
    hiz_conventions conventions = conventions_of(LOG_STYLE);
    conventions.encoding_range[1] = 100 * FAR;
    const hiz_depth_source cleared = memory_of(make_image(SIZE, SIZE, 1));
    assert_plates(
        build((hiz_pyramid_desc){.conventions = &conventions}, cleared, HIZ_DEPTH_STANDARD),
        FLOATS(NEAR / 2, 1e-9F, 50 * FAR, 101 * FAR), "VVVX");
    conventions.flags = HIZ_VIEW_DEPTH_CLAMP;
    assert_plates(
        build((hiz_pyramid_desc){.conventions = &conventions}, cleared, HIZ_DEPTH_STANDARD),
        FLOATS(101 * FAR), "V");
}

static void what_is_clamped_to_the_far_end_ties_with_it(void **state)
{
    (void)state;
    const image cleared = make_image(SIZE, SIZE, 1);
    for (size_t style = LOG_STYLE; style <= 2; style += 2) {
        hiz_conventions conventions = conventions_of(style);
        conventions.encoding_range[1] = FAR / 10;
        const hiz_pyramid_desc desc = {.conventions = &conventions};
        hiz_depth_source copied = memory_of(cleared);
        copied.depth_bits = 32;
        const hiz_depth_source drawn =
            *HIZ_DESC(hiz_depth_source, .name = make_depth_texture(GL_DEPTH_COMPONENT32F, SIZE,
                                                                   SIZE, cleared.depths));
        assert_plates(build(desc, drawn, HIZ_DEPTH_STANDARD), FLOATS(FAR / 2, 2 * FAR), "VX");
        assert_plates(build(desc, copied, HIZ_DEPTH_STANDARD), FLOATS(FAR / 2, 2 * FAR), "VX");
    }
}

static void distances_pass_1_wherever_depth_comes_back(void **state)
{
    (void)state;
    const hiz_conventions conventions = conventions_of(DISTANCES);
    const image picture = make_image(SIZE, SIZE, 50);
    fill_rectangle(picture, 0, 0, 2, 2, 3);
    fill_rectangle(picture, 40, 40, 1, 1, NAN);
    const hiz_pyramid_desc desc = {
        .conventions = &conventions, .extremes = HIZ_EXTREME_BOTH, .mipmap = HIZ_MIPMAP_FULL_SIZE};
    hiz_pyramid *pyramid = build(desc, memory_of(picture), HIZ_DEPTH_STANDARD);
    assert_true(read_level(pyramid, 6, HIZ_EXTREME_NEAREST, 0).depths[0] == 3);
    assert_memory_equal(read_level(pyramid, 5, HIZ_EXTREME_FARTHEST, 0).depths,
                        FLOATS(50, 50, 50, INFINITY), 16);
    assert_true(read_mipmap(pyramid, SIZE, SIZE)->depths[2] == 50);
    const guarded ranges = make_guarded(4);
    assert_ok(
        hiz_query_ranges(pyramid, HIZ_DESC(hiz_range_desc, .count = 2, .ranges = &ranges.array,
                                           .rectangles = ARRAY_OF(WORDS(0, 0, 8, 8, 0, 0, 0, 0)))));
    assert_memory_equal(read_guarded(&ranges), FLOATS(3, 50, 0, INFINITY), 16);
}

static void levels_that_a_short_nbuffer_lacks_hide_nothing(void **state)
{
    (void)state;
    const hiz_conventions conventions = conventions_of(DISTANCES);
    const hiz_pyramid_desc desc = {
        .conventions = &conventions, .kind = HIZ_KIND_NBUFFER, .max_square = 2};
    hiz_pyramid *pyramid = build(desc, memory_of(make_image(SIZE, SIZE, 50)), HIZ_DEPTH_STANDARD);
    assert_plates(pyramid, FLOATS(40), "V");
    assert_reasons(pyramid, "O", .objects = BOXES_IN_MEMORY((box[]){plate_at(60)}, 1));
}

static const uint32_t *ask_in_shader(hiz_pyramid *pyramid)
{
    if (fixture.is_vulkan) {
        const box boxes[] = {{{-1, -1, -13}, {1, 1, -12}}, {{-1, -1, -13.1F}, {1, 1, -12.1F}}};
        const hiz_vulkan_bindings bound = pyramid_bindings(pyramid);
        return ask_hiz_glsl(
            &bound, (glsl_question){GL_COMPUTE_SHADER, .function = GLSL_BOX_VISIBLE}, boxes, 2);
    }
    assert_ok(hiz_pyramid_bind(pyramid, 0, 0));
    const GLuint answers = make_buffer(NULL, 8);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, answers);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    return read_buffer(answers, 0, 8);
}

static void the_hosts_shaders_know_the_encoding(void **state)
{
    (void)state;
    glUseProgram(make_program(
        make_shader(
            GL_COMPUTE_SHADER,
            TEXTS("#define HIZ_TEXTURE_UNIT 0\n#define HIZ_UNIFORM_BINDING 0\n", hiz_glsl(),
                  "layout(local_size_x = 2) in;\n"
                  "layout(std430, binding = 0) buffer Answers { uint answers[]; };\n"
                  "void main() {\n"
                  "    float z = -12.0 - 0.1 * float(gl_LocalInvocationIndex);\n"
                  "    bool is_visible = hiz_box_visible(vec3(-1, -1, z - 1.0), vec3(1, 1, z));\n"
                  "    answers[gl_LocalInvocationIndex] = uint(is_visible);\n"
                  "}\n")),
        0));
    for (size_t style = 0; style < STYLES; style++) {
        const hiz_conventions conventions = conventions_of(style);
        const image wall = make_image(SIZE, SIZE, encode(&conventions, 12));
        hiz_pyramid *pyramid = build((hiz_pyramid_desc){.conventions = &conventions},
                                     memory_of(wall), HIZ_DEPTH_STANDARD);
        assert_memory_equal(ask_in_shader(pyramid), WORDS(1, 0), 8);
    }
    glUseProgram(0);
}

/* The light is at the eye, so a caster is kept if it is in front of the wall. */
static void a_litmap_reads_one_encoding_and_answers_in_another(void **state)
{
    (void)state;
    const matrix camera = camera_of(HIZ_DEPTH_STANDARD);
    const box casters[] = {plate_at(5), plate_at(20.1F)};
    for (size_t i = 0; i < STYLES; i++) {
        const hiz_conventions seen = conventions_of(i), lit = conventions_of((i + 1) % STYLES);
        const hiz_depth_source wall = memory_of(make_image(SIZE, SIZE, encode(&seen, 20)));
        hiz_litmap *litmap = make_litmap(
            (hiz_litmap_desc){.camera = &seen, .light = &lit, .width = 32, .height = 32});
        assert_ok(hiz_litmap_rebuild(litmap, HIZ_DESC(hiz_litmap_rebuild_desc, .source = &wall,
                                                      .camera_matrix = camera.m,
                                                      .light_matrix = camera.m)));
        hiz_caster_desc desc = {.objects = BOXES_IN_MEMORY(casters, 2)};
        const caster_answers got = query_casters(litmap, 1, desc);
        assert_memory_equal(got.reasons, parse_reasons("VO"), 8);
        const float sign = lit.depth == HIZ_DEPTH_STANDARD ? 1 : -1;
        const float depths[] = {encode(&lit, 19.99), got.intervals->nearer, encode(&lit, 20),
                                got.intervals->farther, encode(&lit, 20.01)};
        for (size_t k = 1; k < COUNT_OF(depths); k++)
            assert_true(sign * depths[k - 1] <= sign * depths[k]);
        desc.margin = 0.11F;
        assert_memory_equal(query_casters(litmap, 1, desc).reasons, parse_reasons("VV"), 8);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_wall_hides_what_is_just_behind_it_and_not_itself),
        TEST(the_matrix_clips_nothing_within_the_range),
        TEST(what_is_clamped_to_the_far_end_ties_with_it),
        TEST(distances_pass_1_wherever_depth_comes_back),
        TEST(levels_that_a_short_nbuffer_lacks_hide_nothing),
        TEST(the_hosts_shaders_know_the_encoding),
        TEST(a_litmap_reads_one_encoding_and_answers_in_another),
    };
    return RUN_TESTS(tests);
}
