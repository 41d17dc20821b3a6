/* Tests point sprites against the real rasteriser, both in a vertex shader and in a batched
 * query. */
#include "tests/support/draw.h"
#include "tests/support/support.h"
#include "tests/support/vulkan/host_shaders.h"

#include <math.h>

enum { WIDTH = 157, HEIGHT = 101, UNIT = 3, BINDING = 2, MAX_SQUARE = 16, COUNT = 3000 };
#define WALL 0.2F
#define BEHIND 0.5F
/* A sprite that misses a sample by this many pixels is sure to be culled. */
#define CLEARANCE 0.125F

typedef struct {
    float x, y, z, size;
} sprite;

typedef struct {
    hiz_pyramid_desc storage; /* needs no size or conventions */
    uint32_t depth;           /* HIZ_DEPTH_* */
    GLenum format;
    bool multisampled;
} setup;

typedef struct {
    hiz_pyramid *pyramid;
    matrix world_to_clip;
    uint32_t depth;
} frame;

static const setup small_nbuffer = {{.kind = HIZ_KIND_NBUFFER, .max_square = MAX_SQUARE},
                                    .depth = HIZ_DEPTH_STANDARD,
                                    .format = GL_DEPTH_COMPONENT24};

static const char interface[] = "layout(location = 0) in vec4 sprite;\n"
                                "flat out int index;\n"
                                "flat out uint answer;\n";

static const char rasterising[] = "uniform mat4 world_to_clip;\n"
                                  "void main() {\n"
                                  "    index = gl_VertexID;\n"
                                  "    answer = 1u;\n"
                                  "    gl_PointSize = sprite.w;\n"
                                  "    gl_Position = world_to_clip * vec4(sprite.xyz, 1);\n"
                                  "}\n";

static const char bindings[] = "#define HIZ_TEXTURE_UNIT 3\n#define HIZ_UNIFORM_BINDING 2\n";

static const char testing[] = "void main() {\n"
                              "    index = gl_VertexID;\n"
                              "    answer = hiz_test_sprite(sprite.xyz, sprite.w, 0u);\n"
                              "    gl_PointSize = 1.0;\n"
                              "    gl_Position = vec4(0, 0, 0, 1);\n"
                              "}\n";

static const char recording[] = "layout(early_fragment_tests) in;\n"
                                "layout(std430, binding = 0) buffer Answers { uint answers[]; };\n"
                                "flat in int index;\n"
                                "flat in uint answer;\n"
                                "void main() { answers[index] = answer; }\n";

/* Compiles the program on first use. */
static void use_points(GLuint *program, const char *const *vertex)
{
    if (!*program) {
        const size_t mark = release_mark();
        *program = make_program(make_shader(GL_VERTEX_SHADER, vertex),
                                make_shader(GL_FRAGMENT_SHADER, TEXTS(recording)));
        keep_since(mark);
    }
    glUseProgram(*program);
}

/* Returns each sprite's answer if one of its fragments passes the depth test, and 0 otherwise. */
static const uint32_t *draw_points(const sprite *sprites, uint32_t count, GLenum test)
{
    if (!fixture.capabilities.is_es)
        glEnable(GL_PROGRAM_POINT_SIZE);
    glDepthFunc(test);
    glDepthMask(GL_FALSE);
    glBindVertexArray(make_vertex_array());
    glBindBuffer(GL_ARRAY_BUFFER, make_buffer(sprites, count * sizeof *sprites));
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);

    const size_t bytes = count * sizeof(uint32_t);
    const GLuint answers = make_buffer(scratch(bytes, 1), bytes);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, answers);
    glDrawArrays(GL_POINTS, 0, count);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    return read_buffer(answers, 0, bytes);
}

static const uint32_t *rasterise(const frame *f, const sprite *sprites, uint32_t count)
{
    static GLuint program;
    use_points(&program, TEXTS(interface, rasterising));
    glUniformMatrix4fv(glGetUniformLocation(program, "world_to_clip"), 1, GL_FALSE,
                       f->world_to_clip.m);
    return draw_points(sprites, count, f->depth == HIZ_DEPTH_REVERSED ? GL_GEQUAL : GL_LEQUAL);
}

static const uint32_t *vulkan_vertex_reasons(const frame *f, const sprite *sprites, uint32_t count)
{
    const hiz_vulkan_bindings bound = pyramid_bindings(f->pyramid);
    const glsl_question question = {GL_VERTEX_SHADER, .function = GLSL_SPRITE};
    uint32_t *reasons = scratch(count, sizeof *reasons);
    box *objects = scratch(count, sizeof *objects);
    for (uint32_t i = 0; i < count; i++)
        objects[i] = (box){{sprites[i].x, sprites[i].y, sprites[i].z}, {sprites[i].size}};
    for (uint32_t first = 0; first < count; first += MAX_GLSL_OBJECTS) {
        const uint32_t part = count - first < MAX_GLSL_OBJECTS ? count - first : MAX_GLSL_OBJECTS;
        memcpy(reasons + first, ask_hiz_glsl(&bound, question, objects + first, part),
               part * sizeof *reasons);
    }
    return reasons;
}

static const uint32_t *vertex_reasons(const frame *f, const sprite *sprites, uint32_t count)
{
    static GLuint program;
    if (fixture.is_vulkan)
        return vulkan_vertex_reasons(f, sprites, count);
    use_points(&program, TEXTS(bindings, hiz_glsl(), interface, testing));
    assert_ok(hiz_pyramid_bind(f->pyramid, UNIT, BINDING));
    return draw_points(sprites, count, GL_ALWAYS);
}

static const uint32_t *batched_reasons(const frame *f, const sprite *sprites, uint32_t count,
                                       uint32_t precision, float sprite_size)
{
    const hiz_objects *objects =
        HIZ_DESC(hiz_objects, .count = count, .shape = HIZ_SHAPE_SPRITE, .sprite_size = sprite_size,
                 .bounds = HIZ_DESC(hiz_array, .memory = sprites, .stride = sizeof(sprite)));
    return query_words(f->pyramid, (hiz_query_desc){.objects = objects, .precision = precision},
                       count, HIZ_RESULT_REASON);
}

#define assert_sprite(condition, s, why)                                                           \
    do {                                                                                           \
        if (!(condition))                                                                          \
            fail_msg("the sprite of size %.9g at (%.9g, %.9g, %.9g) %s", (s).size, (s).x, (s).y,   \
                     (s).z, why);                                                                  \
    } while (0)

/* Returns the vertex shader's reasons. It checks that they match a FAST query, and that no
 * precision culls a sprite that is drawn. */
static const uint32_t *checked_reasons(const frame *f, const sprite *sprites, uint32_t count)
{
    const uint32_t *drawn = rasterise(f, sprites, count);
    const uint32_t *reasons = vertex_reasons(f, sprites, count);
    for (uint32_t precision = HIZ_PRECISION_COARSE; precision <= HIZ_PRECISION_TIGHT; precision++) {
        const uint32_t *batched = batched_reasons(f, sprites, count, precision, 0);
        for (uint32_t i = 0; i < count; i++) {
            assert_sprite(!drawn[i] || batched[i] == HIZ_REASON_VISIBLE, sprites[i],
                          "is drawn, but was culled");
            assert_sprite(precision != HIZ_PRECISION_FAST || batched[i] == reasons[i], sprites[i],
                          "has another reason in a vertex shader than in a batch");
        }
    }
    return reasons;
}

static uint32_t count_of(const uint32_t *words, uint32_t count, uint32_t wanted)
{
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++)
        found += words[i] == wanted;
    return found;
}

/* Leaves the depth buffer bound for drawing. The picture and the matrix are given for standard
 * Z. */
static frame make_frame(setup s, image picture, matrix world_to_clip)
{
    const GLenum target = s.multisampled ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D;
    const GLuint texture = s.multisampled ? make_multisampled_texture(s.format, WIDTH, HEIGHT, 0)
                                          : make_depth_texture(s.format, WIDTH, HEIGHT, NULL);
    draw_into(target, texture, s.format, 0);
    draw_image(s.depth == HIZ_DEPTH_REVERSED ? reverse_image(picture) : picture, 0, 0, ALL_SAMPLES);

    s.storage.width = WIDTH;
    s.storage.height = HEIGHT;
    s.storage.conventions = conventions_for(s.depth);
    const frame f = {make_pyramid(s.storage), convert_matrix(world_to_clip, s.storage.conventions),
                     s.depth};
    const uint32_t kind = s.multisampled ? HIZ_SOURCE_TEXTURE_2D_MULTISAMPLE : HIZ_SOURCE_DEFAULT;
    rebuild_from_source(f.pyramid, HIZ_DESC(hiz_depth_source, .kind = kind, .name = texture),
                        &f.world_to_clip);
    return f;
}

static frame make_wall_with_hole(uint32_t x, uint32_t y)
{
    const image picture = make_image(WIDTH, HEIGHT, WALL);
    fill_rectangle(picture, x, y, 1, 1, 1);
    return make_frame(small_nbuffer, picture, pixel_matrix(WIDTH, HEIGHT));
}

/* The picture has rectangles at many depths, and pinholes. */
static image random_picture(rng *r)
{
    const image picture = make_image(WIDTH, HEIGHT, WALL);
    for (int i = 0; i < 40; i++) {
        const bool pinhole = i >= 10;
        const uint32_t width = pinhole ? 1 : 1 + random_below(r, 40);
        const uint32_t height = pinhole ? 1 : 1 + random_below(r, 40);
        const uint32_t x = random_below(r, WIDTH - width + 1);
        const uint32_t y = random_below(r, HEIGHT - height + 1);
        fill_rectangle(picture, x, y, width, height, pinhole ? 1 : random_between(r, 0.1, 0.9));
    }
    return picture;
}

/* The sprite is in pixels and window depth, and may lie past any edge. Some are snapped to half
 * pixels, where rasterisers have to break ties. */
static sprite random_sprite(rng *r, double least_size, double most_size)
{
    sprite s = {0};
    s.x = random_between(r, -12, WIDTH + 12);
    s.y = random_between(r, -12, HEIGHT + 12);
    s.z = random_between(r, 0.05, 0.99);
    s.size = random_scale(r, least_size, most_size);
    if (random_chance(r, 0.3))
        return (sprite){roundf(2 * s.x) / 2, roundf(2 * s.y) / 2, s.z, ceilf(s.size)};
    return s;
}

/* The point that perspective_matrix() puts at that pixel and depth. */
static sprite unproject(sprite s)
{
    const float near = 0.1F, far = 100, distance = near * far / (far - s.z * (far - near));
    return (sprite){(2 * s.x / WIDTH - 1) * distance, (2 * s.y / HEIGHT - 1) * distance, -distance,
                    s.size};
}

static void try_random_sprites(setup s, uint64_t seed)
{
    rng r = {environment_number("HIZ_TEST_SEED", 0) + seed};
    for (int perspective = 0; perspective < 2; perspective++) {
        const size_t mark = release_mark();
        const frame f =
            make_frame(s, random_picture(&r),
                       perspective ? perspective_matrix() : pixel_matrix(WIDTH, HEIGHT));
        sprite *sprites = scratch(COUNT, sizeof *sprites);
        for (uint32_t i = 0; i < COUNT; i++) {
            const sprite on_screen = random_sprite(&r, 0.2, 60);
            sprites[i] = perspective ? unproject(on_screen) : on_screen;
        }
        const uint32_t *reasons = checked_reasons(&f, sprites, COUNT);
        assert_true(count_of(rasterise(&f, sprites, COUNT), COUNT, 1) > COUNT / 20);
        assert_true(count_of(reasons, COUNT, HIZ_REASON_OCCLUDED) > COUNT / 10);
        assert_true(count_of(reasons, COUNT, HIZ_REASON_OUTSIDE) > 0);
        release_since(mark);
    }
}

static void drawn_sprites_are_kept_in_every_depth_format(void **state)
{
    (void)state;
    const GLenum formats[] = {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT32F};
    setup s = small_nbuffer;
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        s.format = formats[i];
        for (s.depth = HIZ_DEPTH_STANDARD; s.depth <= HIZ_DEPTH_REVERSED; s.depth++)
            try_random_sprites(s, 10 * i + s.depth);
    }
}

static void drawn_sprites_are_kept_by_every_storage(void **state)
{
    (void)state;
    const hiz_pyramid_desc storages[] = {
        {.kind = HIZ_KIND_NBUFFER, .max_square = 2},
        {.kind = HIZ_KIND_NBUFFER, .max_square = MAX_SQUARE, .block_size = 2},
        {.kind = HIZ_KIND_NBUFFER},
        {.kind = HIZ_KIND_HIZ}};
    setup s = small_nbuffer;
    for (size_t i = 0; i < COUNT_OF(storages); i++) {
        s.storage = storages[i];
        try_random_sprites(s, 100 + i);
    }
}

static void drawn_sprites_are_kept_with_multisampling(void **state)
{
    (void)state;
    setup s = small_nbuffer;
    s.multisampled = true;
    try_random_sprites(s, 200);
}

/* The sprites slide over a hole in sixteenths of a pixel, along x and along y. */
static void sprites_are_culled_as_soon_as_they_leave_a_hole(void **state)
{
    (void)state;
    enum { HOLE_X = 70, HOLE_Y = 50, STEPS = 18 * 16, SLIDING = 2 * (2 * STEPS + 1) };
    const frame f = make_wall_with_hole(HOLE_X, HOLE_Y);
    const float sizes[] = {0.01F, 0.5F, 1, 1.5F, 2, 3, 4, 7.25F, 8, 9, 15, 15.5F, 16, 17, 31};
    for (size_t s = 0; s < COUNT_OF(sizes); s++) {
        sprite sprites[SLIDING];
        for (int i = 0; i < SLIDING; i++) {
            const int step = i / 2 - STEPS;
            sprites[i] = (sprite){HOLE_X + 0.5F, HOLE_Y + 0.5F, BEHIND, sizes[s]};
            *(i % 2 ? &sprites[i].x : &sprites[i].y) += (float)step / 16;
        }
        const uint32_t *reasons = checked_reasons(&f, sprites, SLIDING);
        for (int i = 0; i < SLIDING; i++) {
            const float gap = hypotf(sprites[i].x - HOLE_X - 0.5F, sprites[i].y - HOLE_Y - 0.5F) -
                              fmaxf(sizes[s], 1) / 2;
            assert_sprite(gap > 0 || reasons[i] == HIZ_REASON_VISIBLE, sprites[i],
                          "covers the hole, but was culled");
            assert_sprite(gap < CLEARANCE || reasons[i] == HIZ_REASON_OCCLUDED, sprites[i],
                          "misses the hole, but was kept");
        }
    }
}

/* Some drivers clip a point by its centre, and others draw the part that is on the screen. */
static void a_sprite_may_reach_in_from_off_the_screen(void **state)
{
    (void)state;
    for (int corner = 0; corner < 4; corner++) {
        const bool right = corner & 1, top = corner & 2;
        const frame f = make_wall_with_hole(right ? WIDTH - 1 : 0, top ? HEIGHT - 1 : 0);
        const float outwards[] = {-8.75F, -8.25F, 0, 7.25F, 8.25F};
        const uint32_t expected[] = {HIZ_REASON_OCCLUDED, HIZ_REASON_VISIBLE, HIZ_REASON_VISIBLE,
                                     HIZ_REASON_VISIBLE, HIZ_REASON_OUTSIDE};
        sprite sprites[COUNT_OF(outwards)];
        for (size_t i = 0; i < COUNT_OF(sprites); i++)
            sprites[i] = (sprite){right ? WIDTH + outwards[i] : -outwards[i],
                                  top ? HEIGHT + outwards[i] : -outwards[i], BEHIND, MAX_SQUARE};
        assert_memory_equal(checked_reasons(&f, sprites, COUNT_OF(sprites)), expected,
                            sizeof expected);

        const sprite at_wall = {right ? -5 : WIDTH + 5, HEIGHT / 2.0F, BEHIND, MAX_SQUARE};
        assert_int_equal(*checked_reasons(&f, &at_wall, 1), HIZ_REASON_OCCLUDED);
    }
}

static void only_tight_culls_sprites_wider_than_two_squares(void **state)
{
    (void)state;
    const frame f = make_wall_with_hole(10, 10);
    const sprite sprites[] = {{100, 50, BEHIND, 2 * MAX_SQUARE},
                              {100, 50, BEHIND, 2 * MAX_SQUARE + 2},
                              {100, 50, BEHIND, 170},
                              {100, 50, BEHIND, 180},
                              {100, 50, BEHIND, 1e6F}};
    const uint32_t hidden = HIZ_REASON_OCCLUDED, kept = HIZ_REASON_VISIBLE;
    const uint32_t fast[] = {hidden, kept, kept, kept, kept};
    const uint32_t tight[] = {hidden, hidden, hidden, kept, kept};
    assert_memory_equal(checked_reasons(&f, sprites, COUNT_OF(sprites)), fast, sizeof fast);
    assert_memory_equal(batched_reasons(&f, sprites, COUNT_OF(sprites), HIZ_PRECISION_TIGHT, 0),
                        tight, sizeof tight);
}

static void one_size_may_stand_for_all(void **state)
{
    (void)state;
    rng r = {300};
    const frame f = make_frame(small_nbuffer, random_picture(&r), pixel_matrix(WIDTH, HEIGHT));
    sprite *sized = scratch(COUNT, sizeof *sized), *unsized = scratch(COUNT, sizeof *unsized);
    for (uint32_t i = 0; i < COUNT; i++) {
        sized[i] = unsized[i] = random_sprite(&r, 1, 2);
        sized[i].size = MAX_SQUARE;
    }
    const uint32_t *reasons = checked_reasons(&f, sized, COUNT);
    assert_true(count_of(reasons, COUNT, HIZ_REASON_OCCLUDED) > COUNT / 10);
    assert_memory_equal(batched_reasons(&f, unsized, COUNT, HIZ_PRECISION_FAST, MAX_SQUARE),
                        reasons, COUNT * sizeof *reasons);
}

static void doubtful_sprites_are_kept(void **state)
{
    (void)state;
    const frame f = make_wall_with_hole(10, 10);
    const sprite sprites[] = {{100, 50, BEHIND, 4},       {100, 50, WALL, 4},
                              {NAN, 50, BEHIND, 4},       {100, INFINITY, BEHIND, 4},
                              {100, 50, BEHIND, NAN},     {100, 50, BEHIND, -4},
                              {100, 50, BEHIND, INFINITY}};
    const uint32_t count = COUNT_OF(sprites);
    const uint32_t *answers[] = {vertex_reasons(&f, sprites, count),
                                 batched_reasons(&f, sprites, count, HIZ_PRECISION_DEFAULT, 0)};
    for (size_t i = 0; i < COUNT_OF(answers); i++) {
        assert_int_equal(answers[i][0], HIZ_REASON_OCCLUDED);
        assert_int_equal(count_of(answers[i], count, HIZ_REASON_VISIBLE), count - 1);
    }
    assert_ok(hiz_pyramid_invalidate(f.pyramid));
    assert_int_equal(*checked_reasons(&f, sprites, 1), HIZ_REASON_VISIBLE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(drawn_sprites_are_kept_in_every_depth_format),
        TEST(drawn_sprites_are_kept_by_every_storage),
        TEST(drawn_sprites_are_kept_with_multisampling),
        TEST(sprites_are_culled_as_soon_as_they_leave_a_hole),
        TEST(a_sprite_may_reach_in_from_off_the_screen),
        TEST(only_tight_culls_sprites_wider_than_two_squares),
        TEST(one_size_may_stand_for_all),
        TEST(doubtful_sprites_are_kept),
    };
    return RUN_TESTS(tests);
}
