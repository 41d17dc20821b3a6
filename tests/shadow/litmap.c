/* Tests litmaps on scenes with unambiguous answers. Unless a test says otherwise, the light has the
 * wall scene's camera matrix, and a floor behind the boxes fills the half that has no wall. A
 * caster is then kept exactly where the wall scene shows its box. */
#include "tests/support/host_state.h"
#include "tests/support/litmaps.h"
#include "tests/support/output_set.h"
#include "tests/support/recorded_context.h"

#include <cglm/cglm.h>

#define FLOOR_DEPTH 0.9F
#define SLACK 1e-5F
enum { HALF = SCENE_SIZE / 2, FACES = 6 };

#define SOURCE(...) HIZ_DESC(hiz_depth_source, __VA_ARGS__)
#define CASTERS(...) HIZ_DESC(hiz_caster_desc, __VA_ARGS__)
#define REBUILD(...) HIZ_DESC(hiz_litmap_rebuild_desc, __VA_ARGS__)
#define SCENE_MATRICES .camera_matrix = scene_matrix()->m, .light_matrix = scene_matrix()->m
#define SCENE_EXTENT .width = SCENE_SIZE, .height = SCENE_SIZE
#define LITMAP(...)                                                                                \
    HIZ_DESC(hiz_litmap_desc, .camera = &gl_conventions, .light = &gl_conventions, __VA_ARGS__)

static image floor_picture(void)
{
    const image picture = scene_picture();
    fill_rectangle(picture, HALF, 0, HALF, SCENE_SIZE, FLOOR_DEPTH);
    return picture;
}

static GLuint texture_of(image picture)
{
    return make_depth_texture(GL_DEPTH_COMPONENT32F, picture.width, picture.height, picture.depths);
}

static hiz_litmap *light_picture(image picture, float padding)
{
    hiz_litmap *litmap = make_litmap((hiz_litmap_desc){SCENE_EXTENT});
    assert_ok(hiz_litmap_rebuild(litmap, REBUILD(SCENE_MATRICES, .padding = padding,
                                                 .source = SOURCE(.name = texture_of(picture)))));
    return litmap;
}

static caster_answers assert_casters(hiz_litmap *litmap, const hiz_objects *objects,
                                     const char *letters)
{
    const caster_answers got = query_casters(litmap, 1, (hiz_caster_desc){.objects = objects});
    assert_memory_equal(got.reasons, parse_reasons(letters), objects->count * sizeof(uint32_t));
    for (uint32_t i = 0; i < objects->count; i++)
        if (letters[i] != 'V')
            assert_memory_equal(&got.intervals[i], FLOATS(0, 0), sizeof(interval));
    return got;
}

static void assert_interval(interval got, float nearer, float farther)
{
    assert_float_equal(got.nearer, nearer - SLACK, SLACK);
    assert_float_equal(got.farther, farther + SLACK, SLACK);
}

static void assert_in_doubt(hiz_litmap *litmap, const hiz_objects *objects)
{
    const caster_answers got = query_casters(litmap, 1, (hiz_caster_desc){.objects = objects});
    for (uint32_t i = 0; i < objects->count; i++) {
        assert_int_equal(got.reasons[i], HIZ_REASON_VISIBLE);
        assert_memory_equal(&got.intervals[i], FLOATS(-INFINITY, INFINITY), sizeof(interval));
    }
}

/* The casters are square, because four N-buffer lookups cover a square exactly. */
static void assert_like_reference(rng *r, uint32_t width, uint32_t height)
{
    enum { COUNT = 200 };
    const image picture = make_noise(r, width, height);
    for (uint32_t i = 0; i < width * height; i++)
        picture.depths[i] = 0.1F + 0.8F * picture.depths[i];
    const matrix pixels = pixel_matrix(width, height);
    hiz_litmap *litmap = make_litmap((hiz_litmap_desc){.width = width, .height = height});
    assert_ok(
        hiz_litmap_rebuild(litmap, REBUILD(.source = SOURCE(.name = texture_of(picture)),
                                           .camera_matrix = pixels.m, .light_matrix = pixels.m)));
    box casters[COUNT];
    interval wanted[COUNT];
    for (int i = 0; i < COUNT; i++) {
        const uint32_t side = 1 + random_below(r, width < height ? width : height);
        const uint32_t x = random_below(r, width - side + 1),
                       y = random_below(r, height - side + 1);
        const float start = (float)random_between(r, -0.5, 1.5);
        casters[i] = (box){{(float)x + 0.25F, (float)y + 0.25F, start},
                           {(float)(x + side) - 0.25F, (float)(y + side) - 0.25F, start + 0.1F}};
        wanted[i].nearer =
            fmaxf(start, reference_extreme(picture, false, x, y, x + side, y + side));
        wanted[i].farther = reference_extreme(picture, true, x, y, x + side, y + side);
    }
    const caster_answers got =
        query_casters(litmap, 1, (hiz_caster_desc){.objects = BOXES_IN_MEMORY(casters, COUNT)});
    for (int i = 0; i < COUNT; i++) {
        if (wanted[i].nearer <= wanted[i].farther)
            assert_interval(got.intervals[i], wanted[i].nearer, wanted[i].farther);
        else if (wanted[i].nearer > wanted[i].farther + 4 * SLACK)
            assert_int_equal(got.reasons[i], HIZ_REASON_OCCLUDED);
    }
}

static void intervals_match_the_reference_at_any_size(void **state)
{
    (void)state;
    static const uint32_t sizes[][2] = {{1, 1},   {2, 2},   {1, 9},   {3, 5},
                                        {33, 17}, {64, 64}, {97, 130}};
    rng r = {5};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        assert_like_reference(&r, sizes[i][0], sizes[i][1]);
}

static void the_sky_receives_nothing_and_the_lights_planes_never_clip(void **state)
{
    (void)state;
    const box casters[] = {{{40, 8, 0.1F}, {44, 12, 0.15F}},
                           {{8, 8, -7}, {12, 12, -6}},
                           {{8, 8, WALL_DEPTH}, {12, 12, WALL_DEPTH}}};
    hiz_litmap *litmap = light_picture(scene_picture(), 0);
    const caster_answers got = assert_casters(litmap, BOXES_IN_MEMORY(casters, 3), "OVV");
    assert_interval(got.intervals[1], WALL_DEPTH, WALL_DEPTH);

    matrix shifted = *scene_matrix();
    shifted.m[14] += 2;
    assert_ok(hiz_litmap_rebuild(
        litmap, REBUILD(.source = SOURCE(.name = texture_of(floor_picture())),
                        .camera_matrix = scene_matrix()->m, .light_matrix = shifted.m)));
    assert_interval(assert_casters(litmap, &make_box_set("VOX")->objects, "VOX").intervals[0],
                    FLOOR_DEPTH + 1, FLOOR_DEPTH + 1);
}

static void padding_reaches_so_far_and_no_further(void **state)
{
    (void)state;
    const box casters[] = {{{20, 8, 0.5F}, {29.25F, 12, 0.6F}},
                           {{24, 8, 0.5F}, {28.75F, 12, 0.6F}}};
    assert_casters(light_picture(floor_picture(), 0), BOXES_IN_MEMORY(casters, 2), "OO");
    assert_casters(light_picture(floor_picture(), 3), BOXES_IN_MEMORY(casters, 2), "VO");
}

/* Floats are 1/8 apart at this distance, so neither origin can be held exactly in a float. */
static void receivers_and_casters_share_a_double_origin(void **state)
{
    (void)state;
    const float far_off = 3 << 19;
    const box caster = {{far_off + 24, 8, 0.5F}, {far_off + 32, 12, 0.6F}};
    hiz_litmap *litmap = make_litmap((hiz_litmap_desc){SCENE_EXTENT});
    const hiz_depth_source *source = SOURCE(.name = texture_of(floor_picture()));
    for (int side = -1; side <= 1; side += 2) {
        const double origin[] = {far_off + 3.9 * side, 0, 0};
        assert_ok(hiz_litmap_rebuild(litmap,
                                     REBUILD(SCENE_MATRICES, .source = source, .origin = origin)));
        assert_casters(litmap, BOXES_IN_MEMORY(&caster, 1), side < 0 ? "V" : "O");
    }
}

static void doubt_keeps_a_caster_unclamped(void **state)
{
    (void)state;
    const box odd[] = {{{NAN, 8, 0.5F}, {12, 12, 0.6F}},
                       {{8, 8, 0.5F}, {12, INFINITY, 0.6F}},
                       {{12, 8, 0.5F}, {8, 12, 0.6F}}};
    const hiz_objects *plain = &make_box_set("VOX")->objects;
    assert_in_doubt(make_litmap((hiz_litmap_desc){SCENE_EXTENT}), plain);
    hiz_litmap *litmap = light_picture(floor_picture(), 0);
    assert_in_doubt(litmap, BOXES_IN_MEMORY(odd, 3));
    assert_refused(hiz_litmap_rebuild(litmap, REBUILD(SCENE_MATRICES)), HIZ_ERROR_INVALID,
                   "source");
    assert_in_doubt(litmap, plain);

    litmap =
        make_litmap((hiz_litmap_desc){SCENE_EXTENT, .light = conventions_for(HIZ_DEPTH_REVERSED)});
    assert_memory_equal(assert_casters(litmap, plain, "VVV").intervals, FLOATS(INFINITY, -INFINITY),
                        sizeof(interval));
}

static void a_receiver_under_depth_clamp_may_be_anywhere(void **state)
{
    (void)state;
    hiz_conventions clamped = gl_conventions;
    clamped.flags = HIZ_VIEW_DEPTH_CLAMP;
    hiz_litmap *litmap = make_litmap((hiz_litmap_desc){SCENE_EXTENT, .camera = &clamped});
    const image picture = floor_picture();
    for (int touches = 0; touches < 2; touches++) {
        picture.depths[0] = touches ? 0 : WALL_DEPTH;
        assert_ok(hiz_litmap_rebuild(
            litmap, REBUILD(SCENE_MATRICES, .source = SOURCE(.name = texture_of(picture)))));
        assert_casters(litmap, &make_box_set("VO")->objects, touches ? "VV" : "VO");
    }
}

static void every_source_and_sample_is_read(void **state)
{
    (void)state;
    const image picture = floor_picture(), wall = make_image(SCENE_SIZE, SCENE_SIZE, WALL_DEPTH);
    const GLuint samples =
        make_multisampled_texture(GL_DEPTH_COMPONENT32F, SCENE_SIZE, SCENE_SIZE, 0);
    draw_into(GL_TEXTURE_2D_MULTISAMPLE, samples, GL_DEPTH_COMPONENT32F, 0);
    draw_image(wall, 0, 0, ALL_SAMPLES);
    draw_image(picture, 0, 0, 1U << (SAMPLES - 1));
    const GLuint layers = make_layered_texture(GL_TEXTURE_2D_ARRAY, GL_DEPTH_COMPONENT24,
                                               SCENE_SIZE, SCENE_SIZE, 2, NULL);
    draw_into(GL_TEXTURE_2D_ARRAY, layers, GL_DEPTH_COMPONENT24, 1);
    draw_image(picture, 0, 0, ALL_SAMPLES);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    draw_image(picture, 20, 10, ALL_SAMPLES);

    const hiz_depth_source *sources[] = {
        SOURCE(.kind = HIZ_SOURCE_TEXTURE_2D_MULTISAMPLE, .name = samples),
        SOURCE(.kind = HIZ_SOURCE_TEXTURE_2D_ARRAY, .name = layers, .layer = 1),
        SOURCE(.kind = HIZ_SOURCE_FRAMEBUFFER, .viewport = {20, 10, SCENE_SIZE, SCENE_SIZE}),
        SOURCE(.kind = HIZ_SOURCE_MEMORY, .memory = picture.depths,
               .viewport = {0, 0, SCENE_SIZE, SCENE_SIZE})};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        if (fixture.is_vulkan && sources[i]->kind == HIZ_SOURCE_FRAMEBUFFER)
            continue;
        hiz_litmap *litmap = make_litmap((hiz_litmap_desc){.width = 24, .height = 200});
        assert_ok(hiz_litmap_rebuild(litmap, REBUILD(SCENE_MATRICES, .source = sources[i])));
        assert_casters(litmap, &make_box_set("VOX")->objects, "VOX");
    }
}

static void every_output_and_form_of_object_works(void **state)
{
    (void)state;
    hiz_litmap *litmap = light_picture(floor_picture(), 0);
    for (uint32_t count = 1; count < 5000; count *= 13) {
        const box_set *all = make_random_box_set(count, count);
        const output_set *out = OUTPUT_SET(count, .ordered = true, .gap = 1);
        assert_ok(
            hiz_query_casters(litmap, CASTERS(.objects = &all->objects, .outputs = &out->outputs)));
        assert_output_set(out, all->reasons);
    }
    assert_casters(litmap, BOXES_IN_MEMORY(NULL, 0), "");

    const float *moves = FLOATS(1, 0, 0, 40, 0, 1, 0, 8, 0, 0, 1, 0.5F, /**/
                                1, 0, 0, 10, 0, 1, 0, 8, 0, 0, 1, 0.5F, /**/
                                1, 0, 0, 40, 0, 1, 0, 8, 0, 0, 1, 0.5F);
    assert_casters(litmap,
                   HIZ_DESC(hiz_objects, .count = 3, .shape = HIZ_SHAPE_SPHERE,
                            .bounds = ARRAY_OF(FLOATS(0, 0, 0, 0.1F, 0, 0, 0, 0.1F, 0, 0, 0, 0.1F)),
                            .transforms = HIZ_DESC(hiz_array, .memory = moves),
                            .transform_layout = HIZ_TRANSFORM_3X4_ROW_MAJOR,
                            .live_count = ARRAY_OF(WORDS(2))),
                   "VO-");
}

/* The light is at the origin. A camera at z = 10 sees a wall at z = -10, up to 20 units to either
 * side. */
static hiz_litmap *light_wall_from_six_faces(void)
{
    const matrix frustum = perspective_matrix();
    matrix eye = frustum, faces[FACES];
    for (int row = 0; row < 4; row++)
        eye.m[12 + row] -= 10 * frustum.m[8 + row];
    for (int face = 0; face < FACES; face++) {
        mat4 turn, projection;
        vec3 ahead = {0}, up = {0};
        ahead[face / 2] = face % 2 ? -1 : 1;
        up[(face / 2 + 1) % 3] = 1;
        glm_look((vec3){0}, ahead, up, turn);
        memcpy(projection, frustum.m, sizeof projection);
        glm_mat4_mul(projection, turn, turn);
        memcpy(faces[face].m, turn, sizeof turn);
    }
    const float depth = 0.5F + 0.5F * (frustum.m[14] - 20 * frustum.m[10]) / 20;
    hiz_litmap *litmap =
        make_litmap((hiz_litmap_desc){.view_count = FACES, .width = 32, .height = 32});
    assert_ok(hiz_litmap_rebuild(
        litmap, REBUILD(.source = SOURCE(.name = texture_of(make_image(128, 128, depth))),
                        .camera_matrix = eye.m, .light_matrix = faces[0].m)));
    return litmap;
}

static void a_point_light_answers_for_each_face(void **state)
{
    (void)state;
    const box casters[] = {{{-1, -1, -6}, {1, 1, -5}},   {{-1, -1, 5}, {1, 1, 6}},
                           {{-1, -1, -13}, {1, 1, -12}}, {{7, -1, -5}, {8, 1, -4}},
                           {{4, -1, -6}, {6, 1, -4}},    {{-1, -1, -1}, {1, 1, 1}}};
    const uint32_t wanted[] = {0x20, 0, 0, 0x01, 0x21, 0x2f};
    const hiz_objects *objects = BOXES_IN_MEMORY(casters, COUNT_OF(casters));
    hiz_litmap *litmap = light_wall_from_six_faces();
    const guarded bits = make_guarded(COUNT_OF(casters));
    assert_ok(hiz_query_casters(
        litmap, CASTERS(.objects = objects,
                        .outputs = HIZ_DESC(hiz_outputs, .result_format = HIZ_RESULT_VIEW_BITS,
                                            .results = &bits.array))));
    assert_memory_equal(read_guarded(&bits), wanted, sizeof wanted);

    const guarded intervals = make_guarded(2 * FACES * COUNT_OF(casters));
    assert_ok(hiz_query_casters(
        litmap, CASTERS(.objects = objects, .view_mask = 0x22, .intervals = &intervals.array)));
    const uint32_t *words = read_guarded(&intervals);
    for (uint32_t i = 0; i < intervals.count; i++) {
        const uint32_t view = 1U << (i / 2 % FACES);
        assert_int_equal(words[i] == GUARD_WORD, !(view & 0x22));
        assert_int_equal(words[i] == 0, (view & 0x22 & ~wanted[i / 2 / FACES]) != 0);
    }
}

static void the_lights_own_depth_culls_what_it_hides(void **state)
{
    (void)state;
    const box casters[] = {
        box_for(HIZ_REASON_VISIBLE), box_for(HIZ_REASON_OCCLUDED), {{8, 8, -7}, {12, 12, -6}}};
    hiz_litmap *litmap = light_picture(make_image(SCENE_SIZE, SCENE_SIZE, FLOOR_DEPTH), 0);
    const hiz_objects *objects = BOXES_IN_MEMORY(casters, 3);
    assert_casters(litmap, objects, "VVV");
    const caster_answers got = query_casters(
        litmap, 1, (hiz_caster_desc){.objects = objects, .light_depth = make_wall_pyramid()});
    assert_memory_equal(got.reasons, parse_reasons("VOV"), 3 * sizeof(uint32_t));
    assert_memory_equal(&got.intervals[1], FLOATS(0, 0), sizeof(interval));
}

/* Returns four floats for each caster: whether it is kept, its interval, and whether the occlusion
 * test finds it visible. */
static const float *ask_in_shader(const box *casters, uint32_t count)
{
    static const char host[] =
        "layout(local_size_x = 1) in;\n"
        "layout(std430, binding = 0) readonly buffer Boxes { float f[]; };\n"
        "layout(std430, binding = 1) writeonly buffer Answers { vec4 answers[]; };\n"
        "void main() {\n"
        "    uint i = 6u * gl_WorkGroupID.x;\n"
        "    vec3 low = vec3(f[i], f[i + 1u], f[i + 2u]), high = vec3(f[i + 3u], f[i + 4u], f[i + "
        "5u]);\n"
        "    vec2 interval;\n"
        "    bool is_kept = hiz_caster_interval(low, high, 0u, interval);\n"
        "    answers[gl_WorkGroupID.x] = vec4(is_kept, interval, hiz_box_visible(low, high));\n"
        "}\n";
    const char *bindings = "#define HIZ_TEXTURE_UNIT 3\n#define HIZ_UNIFORM_BINDING 2\n";
    const GLuint answers = make_buffer(NULL, count * sizeof(vec4));
    glUseProgram(
        make_program(make_shader(GL_COMPUTE_SHADER, TEXTS(bindings, hiz_glsl(), host)), 0));
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, make_buffer(casters, count * sizeof(box)));
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, answers);
    glDispatchCompute(count, 1, 1);
    glUseProgram(0);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    return read_buffer(answers, 0, count * sizeof(vec4));
}

static void the_hosts_shaders_get_the_same_answers(void **state)
{
    (void)state;
    enum { COUNT = 300 };
    rng r = {8};
    const box *casters = random_boxes(&r, COUNT);
    hiz_litmap *litmap = light_picture(random_walls(&r, SCENE_SIZE, SCENE_SIZE), 1.5F);
    const caster_answers wanted =
        query_casters(litmap, 1, (hiz_caster_desc){.objects = BOXES_IN_MEMORY(casters, COUNT)});
    assert_ok(hiz_litmap_bind(litmap, 3, 2));
    const float *got = ask_in_shader(casters, COUNT);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < COUNT; i++, got += 4) {
        kept += got[0] != 0;
        assert_int_equal(got[0] != 0, wanted.reasons[i] == HIZ_REASON_VISIBLE);
        assert_float_equal(got[1], wanted.intervals[i].nearer, SLACK);
        assert_float_equal(got[2], wanted.intervals[i].farther, SLACK);
        assert_true(got[3] != 0);
    }
    assert_in_range(kept, COUNT / 20, COUNT - COUNT / 20);

    assert_ok(hiz_pyramid_bind(make_wall_pyramid(), 3, 2));
    assert_memory_equal(ask_in_shader(make_box_set("O")->boxes, 1),
                        FLOATS(1, -INFINITY, INFINITY, 0), sizeof(vec4));
}

static void assert_not_created(const hiz_litmap_desc *desc, hiz_status status, const char *words)
{
    hiz_litmap *litmap = scratch(1, 1);
    assert_refused(hiz_litmap_create(fixture.context, desc, &litmap), status, words);
    assert_null(litmap);
}

static void bad_litmaps_and_rebuilds_are_refused(void **state)
{
    (void)state;
    assert_not_created(NULL, HIZ_ERROR_INVALID, "desc");
    assert_not_created(HIZ_DESC(hiz_litmap_desc, SCENE_EXTENT), HIZ_ERROR_INVALID, "camera");
    assert_not_created(HIZ_DESC(hiz_litmap_desc, SCENE_EXTENT, .camera = &gl_conventions),
                       HIZ_ERROR_INVALID, "light");
    assert_not_created(LITMAP(.width = 8), HIZ_ERROR_INVALID, "height");
    assert_not_created(LITMAP(.width = UINT32_MAX, .height = UINT32_MAX), HIZ_ERROR_LIMIT, "width");
    assert_not_created(LITMAP(SCENE_EXTENT, .view_count = 17), HIZ_ERROR_LIMIT, "view_count");
    assert_refused(hiz_litmap_create(fixture.context, LITMAP(SCENE_EXTENT), NULL),
                   HIZ_ERROR_INVALID, "litmap");

    hiz_litmap *litmap = make_litmap((hiz_litmap_desc){SCENE_EXTENT});
    const hiz_depth_source *source = SOURCE(.name = texture_of(floor_picture()));
    const float *good = scene_matrix()->m, flat[16] = {1}, wild[16] = {INFINITY};
    const struct {
        const hiz_litmap_rebuild_desc *desc;
        const char *words;
    } rebuilds[] = {
        {NULL, "desc"},
        {REBUILD(SCENE_MATRICES, .source = source, .padding = -1), "padding"},
        {REBUILD(SCENE_MATRICES, .source = source, .padding = NAN), "padding"},
        {REBUILD(SCENE_MATRICES, .source = source, .origin = (double[]){0, NAN, 0}), "origin"},
        {REBUILD(SCENE_MATRICES, .source = SOURCE(.kind = HIZ_SOURCE_FRAMEBUFFER)),
         fixture.is_vulkan ? "kind" : "viewport"},
        {REBUILD(.source = source, .light_matrix = good), "camera_matrix"},
        {REBUILD(.source = source, .camera_matrix = flat, .light_matrix = good), "no inverse"},
        {REBUILD(.source = source, .camera_matrix = good, .light_matrix = wild), "light_matrix"}};
    for (size_t i = 0; i < COUNT_OF(rebuilds); i++)
        assert_refused(hiz_litmap_rebuild(litmap, rebuilds[i].desc), HIZ_ERROR_INVALID,
                       rebuilds[i].words);
    assert_refused(hiz_litmap_bind(litmap, UINT32_MAX, 0), HIZ_ERROR_INVALID,
                   fixture.is_vulkan ? "litmap_bindings" : "texture_unit");
    assert_int_equal(hiz_litmap_rebuild(NULL, rebuilds[1].desc), HIZ_ERROR_INVALID);
    assert_int_equal(hiz_litmap_bind(NULL, 0, 0), HIZ_ERROR_INVALID);
    hiz_litmap_destroy(NULL);
}

static void bad_queries_are_refused_and_write_nothing(void **state)
{
    (void)state;
    hiz_pyramid *foreign = make_wall_pyramid();
    use_new_context(0);
    hiz_litmap *litmap = light_picture(floor_picture(), 0);
    const box_set *all = make_box_set("VOX");
    const output_set *out = OUTPUT_SET(3, .with = WITH_ALL);
    hiz_pyramid *nearest =
        make_pyramid((hiz_pyramid_desc){SCENE_EXTENT, .extremes = HIZ_EXTREME_NEAREST});
    const hiz_objects *sprites =
        HIZ_DESC(hiz_objects, .count = 3, .bounds = &all->bounds, .shape = HIZ_SHAPE_SPRITE);
#define ASKING(...) CASTERS(.objects = &all->objects, .outputs = &out->outputs, __VA_ARGS__)
    const struct {
        const hiz_caster_desc *desc;
        const char *words;
    } queries[] = {{NULL, "desc"},
                   {CASTERS(.outputs = &out->outputs), "objects"},
                   {CASTERS(.objects = &all->objects), "asks for nothing"},
                   {CASTERS(.objects = sprites, .outputs = &out->outputs), "objects.shape"},
                   {ASKING(.view_mask = 2), "view_mask"},
                   {ASKING(.intervals = ARRAY_OF(WORDS(0, 0, 0, 0, 0))), "intervals.buffer"},
                   {ASKING(.intervals = HIZ_DESC(hiz_array, .memory = all)), "intervals.memory"},
                   {ASKING(.light_depth = make_three_views()), "view_count"},
                   {ASKING(.light_depth = nearest), "farthest"},
                   {ASKING(.light_depth = foreign), "another hiz_context"}};
    for (size_t i = 0; i < COUNT_OF(queries); i++)
        assert_refused(hiz_query_casters(litmap, queries[i].desc), HIZ_ERROR_INVALID,
                       queries[i].words);
    assert_int_equal(hiz_query_casters(NULL, queries[1].desc), HIZ_ERROR_INVALID);
    assert_output_set_unwritten(out);
}

/* A whole frame with every input and output, from a new litmap. */
typedef struct {
    GLuint depth;
    hiz_pyramid *light_depth;
    const box_set *casters;
    const output_set *out;
    guarded intervals;
} frame;

static frame make_frame(void)
{
    return (frame){texture_of(floor_picture()), make_wall_pyramid(), make_box_set("VOXV"),
                   OUTPUT_SET(4, .ordered = true), make_guarded(8)};
}

static hiz_status run_frame(const frame *f)
{
    hiz_litmap *litmap = NULL;
    hiz_status status = hiz_litmap_create(fixture.context, LITMAP(SCENE_EXTENT), &litmap);
    if (status == HIZ_OK)
        status =
            hiz_litmap_rebuild(litmap, REBUILD(SCENE_MATRICES, .source = SOURCE(.name = f->depth)));
    if (status == HIZ_OK)
        status = hiz_query_casters(
            litmap, CASTERS(.objects = &f->casters->objects, .outputs = &f->out->outputs,
                            .intervals = &f->intervals.array, .light_depth = f->light_depth));
    hiz_litmap_destroy(litmap);
    return status;
}

static void the_hosts_state_survives(void **state)
{
    (void)state;
    const frame f = make_frame();
    clutter_host_state();
    const host_state *before = record_host_state();
    assert_ok(run_frame(&f));
    assert_host_state(before, NULL, "a litmap's frame");
    assert_output_set(f.out, f.casters->reasons);
}

static void passes_and_outputs_are_behind_barriers(void **state)
{
    (void)state;
    const GLbitfield readers = GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT |
                               GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT;
    const frame f = make_frame();
    watch_barriers();
    recorder_note_draw();
    assert_ok(run_frame(&f));
    const guarded alone = make_guarded(8);
    assert_ok(
        hiz_query_casters(light_picture(floor_picture(), 0),
                          CASTERS(.objects = &f.casters->objects, .intervals = &alone.array)));
    assert_int_equal(recorder_barriers_after_buffer(alone.array.buffer) & readers, readers);
}

static void a_dropped_rebuild_leaves_the_old_litmap(void **state)
{
    (void)state;
    hiz_litmap *litmap = light_picture(floor_picture(), 0);
    const matrix other = perspective_matrix();
    set_quirks((recorder_quirks){.drops_dispatches = true});
    assert_ok(
        hiz_litmap_rebuild(litmap, REBUILD(.source = SOURCE(.name = texture_of(scene_picture())),
                                           .camera_matrix = other.m, .light_matrix = other.m)));
    recorder.quirks.drops_dispatches = false;
    assert_casters(litmap, &make_box_set("VOX")->objects, "VOX");
}

static void a_failure_in_a_later_view_leaves_the_earlier_views_unwritten(void **state)
{
    (void)state;
    const matrix views[] = {*scene_matrix(), *scene_matrix(), *scene_matrix()};
    unsigned failures = 0;
    for (bool has_failed = true; has_failed; release_since(0)) {
        use_new_context(0);
        hiz_pyramid *light_depth = make_three_views();
        hiz_litmap *litmap = make_litmap((hiz_litmap_desc){SCENE_EXTENT, .view_count = 3});
        assert_ok(hiz_litmap_rebuild(
            litmap, REBUILD(.camera_matrix = views->m, .light_matrix = views->m,
                            .source = SOURCE(.name = texture_of(floor_picture())))));
        const guarded intervals = make_guarded(2 * 3 * 2);
        recorder.failed_call = NULL;
        set_quirks((recorder_quirks){.fail_at = failures + 1, .exhausts_every_heap = true});
        const hiz_status status = hiz_query_casters(
            litmap, CASTERS(.objects = BOXES_IN_MEMORY(make_box_set("VO")->boxes, 2),
                            .intervals = &intervals.array, .light_depth = light_depth));
        has_failed = recorder.failed_call;
        failures += has_failed;
        assert_int_equal(status != HIZ_OK, has_failed);
        assert_int_equal(read_guarded(&intervals)[0] == GUARD_WORD, has_failed);
    }
    assert_true(failures > 8);
}

static void a_failing_driver_leaks_nothing_and_writes_no_output(void **state)
{
    (void)state;
    const unsigned held = recorder_held().objects;
    unsigned fail_at = 0;
    for (bool has_failed = true; has_failed; release_since(0)) {
        use_new_context(0);
        const frame f = make_frame();
        recorder.failed_call = NULL;
        set_quirks((recorder_quirks){.fail_at = ++fail_at, .exhausts_every_heap = true});
        const hiz_status status = run_frame(&f);
        has_failed = recorder.failed_call;
        assert_int_equal(status != HIZ_OK, has_failed);
        if (has_failed) {
            assert_output_set_unwritten(f.out);
            assert_int_equal(read_guarded(&f.intervals)[0], GUARD_WORD);
        }
    }
    assert_true(fail_at > 20);
    assert_int_equal(recorder_held().objects, held);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(intervals_match_the_reference_at_any_size),
        TEST(the_sky_receives_nothing_and_the_lights_planes_never_clip),
        TEST(padding_reaches_so_far_and_no_further),
        TEST(receivers_and_casters_share_a_double_origin),
        TEST(doubt_keeps_a_caster_unclamped),
        TEST(a_receiver_under_depth_clamp_may_be_anywhere),
        TEST(every_source_and_sample_is_read),
        TEST(every_output_and_form_of_object_works),
        TEST(a_point_light_answers_for_each_face),
        TEST(the_lights_own_depth_culls_what_it_hides),
        OPENGL_TEST(the_hosts_shaders_get_the_same_answers),
        TEST(bad_litmaps_and_rebuilds_are_refused),
        TEST(bad_queries_are_refused_and_write_nothing),
        OPENGL_TEST(the_hosts_state_survives),
        OPENGL_TEST(passes_and_outputs_are_behind_barriers),
        TEST(a_dropped_rebuild_leaves_the_old_litmap),
        TEST(a_failure_in_a_later_view_leaves_the_earlier_views_unwritten),
        TEST(a_failing_driver_leaks_nothing_and_writes_no_output)};
    return RUN_RECORDED_TESTS(tests);
}
