/* Every kind of depth source, in whatever state the host has left it. */
#include "tests/support/support.h"

/* Sources are SIDE x SIDE, as cube maps must be square. */
enum { SIDE = 70 };

static const GLenum depth_formats[] = {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT24,
                                       GL_DEPTH24_STENCIL8, GL_DEPTH_COMPONENT32F,
                                       GL_DEPTH32F_STENCIL8};

/* The farthest and the nearest sample of each pixel, for each layer. */
typedef struct {
    image farthest, nearest;
    uint32_t layers;
    GLenum format;
} contents;

static contents single_sampled(image layers, GLenum format)
{
    return (contents){layers, layers, layers.height / SIDE, format};
}

static image seen_through(image layers, const hiz_depth_source *source, uint32_t view_count)
{
    const uint32_t *viewport = source->viewport;
    const image views = make_image(viewport[2], viewport[3] * view_count, 0);
    for (uint32_t view = 0; view < view_count; view++) {
        const image part = crop(layers, viewport[0], (source->layer + view) * SIDE + viewport[1],
                                viewport[2], viewport[3]);
        memcpy(view_of(views, view, view_count).depths, part.depths,
               sizeof(float) * part.width * part.height);
    }
    return views;
}

static void check_views(hiz_pyramid_desc desc, hiz_depth_source source, contents held)
{
    const size_t mark = release_mark();
    desc.width = source.viewport[2] ? source.viewport[2] : SIDE;
    desc.height = source.viewport[3] ? source.viewport[3] : SIDE;
    desc.extremes = HIZ_EXTREME_BOTH;
    hiz_pyramid *pyramid = make_pyramid(desc);
    source.struct_size = sizeof source;
    assert_ok(rebuild_in_pixels(pyramid, &source));

    source.viewport[2] = desc.width;
    source.viewport[3] = desc.height;
    const float tolerance = format_tolerance(held.format);
    assert_extreme(pyramid, HIZ_DEPTH_STANDARD, HIZ_EXTREME_FARTHEST,
                   seen_through(held.farthest, &source, desc.view_count), tolerance);
    assert_extreme(pyramid, HIZ_DEPTH_STANDARD, HIZ_EXTREME_NEAREST,
                   seen_through(held.nearest, &source, desc.view_count), tolerance);
    release_since(mark);
}

/* Reads all of the source, then a viewport of its later layers, then the last layer alone. */
static void check_source(hiz_depth_source source, contents held)
{
    check_views((hiz_pyramid_desc){.view_count = held.layers}, source, held);

    memcpy(source.viewport, (uint32_t[]){3, 5, SIDE - 4, 33}, sizeof source.viewport);
    source.layer = held.layers / 2;
    check_views((hiz_pyramid_desc){.view_count = held.layers - source.layer}, source, held);

    source.layer = held.layers - 1;
    check_views((hiz_pyramid_desc){.view_count = 1, .kind = HIZ_KIND_NBUFFER}, source, held);
}

static void check_layered(GLenum target, uint32_t kind, uint32_t layers)
{
    static const GLenum formats[] = {GL_DEPTH24_STENCIL8, GL_DEPTH_COMPONENT32F, GL_R32F};
    rng r = {kind};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const image noise = make_noise(&r, SIDE, SIDE * layers);
        hiz_depth_source source = {.struct_size = sizeof source, .kind = kind};
        source.name = make_layered_texture(target, formats[i], SIDE, SIDE, layers, noise.depths);
        check_source(source, single_sampled(noise, formats[i]));

        source.layer = layers - 1;
        hiz_pyramid *two =
            make_pyramid((hiz_pyramid_desc){.width = SIDE, .height = SIDE, .view_count = 2});
        assert_refused(rebuild_in_pixels(two, &source), HIZ_ERROR_INVALID, "layer");
    }
}

static void array_layers_are_views(void **state)
{
    (void)state;
    check_layered(GL_TEXTURE_2D_ARRAY, HIZ_SOURCE_TEXTURE_2D_ARRAY, 4);
}

static void cube_faces_are_views(void **state)
{
    (void)state;
    check_layered(GL_TEXTURE_CUBE_MAP, HIZ_SOURCE_TEXTURE_CUBE_MAP, 6);
}

static void cube_array_faces_are_views(void **state)
{
    (void)state;
    if (fixture.capabilities.reads_cube_map_arrays) {
        check_layered(GL_TEXTURE_CUBE_MAP_ARRAY, HIZ_SOURCE_TEXTURE_CUBE_MAP_ARRAY, 12);
        return;
    }
    if (fixture.is_vulkan) {
        assert_true(fixture.has_low_limits); /* tests/gpu/vulkan/refusals has that refusal */
        return;
    }
    assert_in_range(fixture.capabilities.gl_version, 31, 33);
    hiz_pyramid *pyramid = make_pyramid((hiz_pyramid_desc){.width = SIDE, .height = SIDE});
    assert_refused(rebuild_in_pixels(pyramid, HIZ_DESC(hiz_depth_source, .name = make_texture(),
                                                       .kind = HIZ_SOURCE_TEXTURE_CUBE_MAP_ARRAY)),
                   HIZ_ERROR_UNSUPPORTED, "cube");
}

static contents nothing_drawn(GLenum format, uint32_t layers)
{
    return (contents){make_image(SIDE, SIDE * layers, 0), make_image(SIDE, SIDE * layers, 1),
                      layers, format};
}

/* Draws different noise into each sample of the bound framebuffer, and notes it in that layer. */
static void draw_noise(rng *r, uint32_t samples, contents held, uint32_t layer)
{
    float *farthest = view_of(held.farthest, layer, held.layers).depths;
    float *nearest = view_of(held.nearest, layer, held.layers).depths;
    for (uint32_t sample = 0; sample < samples; sample++) {
        const image noise = make_noise(r, SIDE, SIDE);
        draw_image(noise, 0, 0, samples > 1 ? 1U << sample : ALL_SAMPLES);
        for (size_t i = 0; i < SIDE * SIDE; i++) {
            farthest[i] = fmaxf(farthest[i], noise.depths[i]);
            nearest[i] = fminf(nearest[i], noise.depths[i]);
        }
    }
}

static void check_multisampled_framebuffer(hiz_depth_source source, contents held)
{
    if (fixture.capabilities.reads_multisampled_framebuffers) {
        check_source(source, held);
        return;
    }
    hiz_pyramid *pyramid = make_pyramid((hiz_pyramid_desc){.width = SIDE, .height = SIDE});
    source.struct_size = sizeof source;
    assert_refused(rebuild_in_pixels(pyramid, &source), HIZ_ERROR_UNSUPPORTED, "texture");
}

static void every_sample_of_a_texture_counts(void **state)
{
    (void)state;
    rng r = {1};
    for (size_t i = 0; i < COUNT_OF(depth_formats); i++) {
        const contents held = nothing_drawn(depth_formats[i], 1);
        const GLuint texture = make_multisampled_texture(held.format, SIDE, SIDE, 0);
        const GLuint framebuffer = draw_into(GL_TEXTURE_2D_MULTISAMPLE, texture, held.format, 0);
        draw_noise(&r, SAMPLES, held, 0);
        check_source((hiz_depth_source){.kind = HIZ_SOURCE_TEXTURE_2D_MULTISAMPLE, .name = texture},
                     held);
        if (!fixture.is_vulkan)
            check_multisampled_framebuffer(
                (hiz_depth_source){.kind = HIZ_SOURCE_FRAMEBUFFER, .name = framebuffer}, held);
    }
}

static void every_sample_of_an_array_counts(void **state)
{
    (void)state;
    rng r = {2};
    const contents held = nothing_drawn(GL_DEPTH_COMPONENT32F, 3);
    const GLuint texture = make_multisampled_texture(held.format, SIDE, SIDE, held.layers);
    for (uint32_t layer = 0; layer < held.layers; layer++) {
        draw_into(GL_TEXTURE_2D_MULTISAMPLE_ARRAY, texture, held.format, layer);
        draw_noise(&r, SAMPLES, held, layer);
    }
    check_source(
        (hiz_depth_source){.kind = HIZ_SOURCE_TEXTURE_2D_MULTISAMPLE_ARRAY, .name = texture}, held);
}

static void check_renderbuffers(int samples, void (*check)(hiz_depth_source, contents))
{
    rng r = {3};
    for (size_t i = 0; i < COUNT_OF(depth_formats); i++) {
        const contents held = nothing_drawn(depth_formats[i], 1);
        const GLuint renderbuffer = make_renderbuffer(held.format, SIDE, SIDE, samples);
        const GLuint framebuffer = draw_into(GL_RENDERBUFFER, renderbuffer, held.format, 0);
        draw_noise(&r, samples ? samples : 1, held, 0);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        check((hiz_depth_source){.kind = HIZ_SOURCE_RENDERBUFFER, .name = renderbuffer}, held);
        check((hiz_depth_source){.kind = HIZ_SOURCE_FRAMEBUFFER, .name = framebuffer}, held);
    }
}

static void renderbuffers_are_read_by_name_or_through_their_framebuffer(void **state)
{
    (void)state;
    check_renderbuffers(0, check_source);
}

static void multisampled_renderbuffers_are_never_resolved(void **state)
{
    (void)state;
    check_renderbuffers(SAMPLES, check_multisampled_framebuffer);
}

static void a_framebuffer_gives_the_layer_that_is_attached(void **state)
{
    (void)state;
    rng r = {4};
    const GLenum format = GL_DEPTH_COMPONENT24;
    const image noise = make_noise(&r, SIDE, SIDE * 3);
    const GLuint array =
        make_layered_texture(GL_TEXTURE_2D_ARRAY, format, SIDE, SIDE, 3, noise.depths);
    check_source((hiz_depth_source){.kind = HIZ_SOURCE_FRAMEBUFFER,
                                    .name = draw_into(GL_TEXTURE_2D_ARRAY, array, format, 1)},
                 single_sampled(view_of(noise, 1, 3), format));
}

static void framebuffer_0_is_the_window(void **state)
{
    (void)state;
    rng r = {5};
    const contents held = nothing_drawn(GL_DEPTH24_STENCIL8, 1);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    draw_noise(&r, 1, held, 0);
    draw_into(GL_RENDERBUFFER, make_renderbuffer(held.format, 8, 8, 0), held.format, 0);
    check_source((hiz_depth_source){.kind = HIZ_SOURCE_FRAMEBUFFER}, held);
}

static void one_pyramid_takes_one_source_after_another(void **state)
{
    (void)state;
    rng r = {6};
    hiz_pyramid *pyramid = make_pyramid((hiz_pyramid_desc){.width = SIDE, .height = SIDE});
    const uint64_t without_a_copy = pyramid_info(pyramid).memory_bytes;
    for (size_t i = 0; i < COUNT_OF(depth_formats); i++) {
        const contents held = nothing_drawn(depth_formats[i], 1);
        const GLuint renderbuffer = make_renderbuffer(held.format, SIDE, SIDE, 0);
        draw_into(GL_RENDERBUFFER, renderbuffer, held.format, 0);
        draw_noise(&r, 1, held, 0);
        assert_ok(rebuild_in_pixels(pyramid, HIZ_DESC(hiz_depth_source, .name = renderbuffer,
                                                      .kind = HIZ_SOURCE_RENDERBUFFER)));
        assert_levels(pyramid, HIZ_DEPTH_STANDARD, held.farthest, format_tolerance(held.format));
        assert_true(pyramid_info(pyramid).memory_bytes >= without_a_copy + 2 * SIDE * SIDE);

        const image noise = make_noise(&r, SIDE, SIDE);
        assert_ok(rebuild_in_pixels(pyramid, HIZ_DESC(hiz_depth_source, .kind = HIZ_SOURCE_MEMORY,
                                                      .memory = noise.depths)));
        assert_levels(pyramid, HIZ_DEPTH_STANDARD, noise, 0);
    }
}

static void memory_holds_one_image_after_another(void **state)
{
    (void)state;
    rng r = {7};
    const image wide = make_noise(&r, SIDE + 3, SIDE * 3);
    const contents held = single_sampled(crop(wide, 0, 0, SIDE, wide.height), GL_R32F);
    hiz_depth_source source = {.kind = HIZ_SOURCE_MEMORY, .memory = held.farthest.depths};
    check_views((hiz_pyramid_desc){.view_count = 3}, source, held);

    source.memory = wide.depths;
    source.row_bytes = wide.width * sizeof(float);
    check_views((hiz_pyramid_desc){.view_count = 3, .kind = HIZ_KIND_NBUFFER}, source, held);

    memcpy(source.viewport, (uint32_t[]){3, 5, 40, 33}, sizeof source.viewport);
    check_views((hiz_pyramid_desc){.view_count = 1}, source, held);
}

/* View v has a wall with one gap, and a matrix that moves the boxes 16 * (v % 3) pixels up. */
static void check_bit_per_view(uint32_t kind, uint32_t view_count)
{
    enum { PITCH = 32, HEIGHT = 64 };
    const uint32_t width = PITCH * view_count;
    const image views = make_image(width, HEIGHT * view_count, 0.2F);
    matrix *matrices = scratch(view_count, sizeof *matrices);
    box *boxes = scratch(view_count, sizeof *boxes);
    for (uint32_t v = 0; v < view_count; v++) {
        matrices[v] = pixel_matrix(width, HEIGHT);
        matrices[v].m[13] += 16.0F * (v % 3) * 2 / HEIGHT;
        fill_rectangle(view_of(views, v, view_count), PITCH * v + 10, 10 + 16 * (v % 3), 1, 1, 1);
        boxes[v] = (box){{PITCH * v + 9, 9, 0.5F}, {PITCH * v + 12, 12, 0.6F}};
    }
    hiz_pyramid *pyramid = make_pyramid((hiz_pyramid_desc){
        .kind = kind, .width = width, .height = HEIGHT, .view_count = view_count});
    rebuild_from_source(
        pyramid, HIZ_DESC(hiz_depth_source, .kind = HIZ_SOURCE_MEMORY, .memory = views.depths),
        matrices);

    for (uint32_t precision = HIZ_PRECISION_COARSE; precision <= HIZ_PRECISION_TIGHT; precision++) {
        const hiz_query_desc all = {.precision = precision};
        const hiz_query_desc two = {.precision = precision, .view_mask = 5};
        const uint32_t *bits = query_boxes(pyramid, all, boxes, view_count, HIZ_RESULT_VIEW_BITS);
        const uint32_t *masked = query_boxes(pyramid, two, boxes, view_count, HIZ_RESULT_VIEW_BITS);
        const uint32_t *flags = query_boxes(pyramid, two, boxes, view_count, HIZ_RESULT_FLAG);
        for (uint32_t v = 0; v < view_count; v++) {
            assert_int_equal(bits[v], 1U << v);
            assert_int_equal(masked[v], 1U << v & two.view_mask);
            assert_int_equal(flags[v], v == 0 || v == 2);
        }
    }
}

static void each_view_has_its_own_depth_matrix_and_bit(void **state)
{
    (void)state;
    for (uint32_t kind = HIZ_KIND_HIZ; kind <= HIZ_KIND_NBUFFER; kind++) {
        check_bit_per_view(kind, 3);
        check_bit_per_view(kind, fixture.capabilities.max_views);
    }
}

/* Each of these would change what a shader reads from the texture. */
static const struct {
    GLenum format, name;
    GLint value;
} host_parameters[] = {{GL_DEPTH_COMPONENT32F, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE},
                       {GL_DEPTH_COMPONENT32F, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR},
                       {GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_STENCIL_INDEX},
                       {GL_DEPTH32F_STENCIL8, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_STENCIL_INDEX},
                       {GL_DEPTH_COMPONENT32F, GL_TEXTURE_SWIZZLE_R, GL_ZERO},
                       {GL_R32F, GL_TEXTURE_SWIZZLE_R, GL_ALPHA},
                       {GL_R32F, GL_TEXTURE_MIN_LOD, 1},
                       {GL_R32F, GL_TEXTURE_WRAP_S, GL_MIRRORED_REPEAT}};

static void check_with_parameter(GLenum target, hiz_depth_source source, contents held, GLenum name,
                                 GLint value)
{
    glBindTexture(target, source.name);
    glTexParameteri(target, name, value);
    glBindTexture(target, 0);
    check_source(source, held);

    GLint afterwards = 0;
    glBindTexture(target, source.name);
    glGetTexParameteriv(target, name, &afterwards);
    assert_int_equal(afterwards, value);
}

static void the_textures_own_state_is_ignored_and_kept(void **state)
{
    (void)state;
    static const uint32_t targets[][3] = {{GL_TEXTURE_2D, HIZ_SOURCE_TEXTURE_2D, 1},
                                          {GL_TEXTURE_2D_ARRAY, HIZ_SOURCE_TEXTURE_2D_ARRAY, 2},
                                          {GL_TEXTURE_CUBE_MAP, HIZ_SOURCE_TEXTURE_CUBE_MAP, 6}};
    rng r = {8};
    for (size_t t = 0; t < COUNT_OF(targets); t++)
        for (size_t i = 0; i < COUNT_OF(host_parameters); i++) {
            const contents held = single_sampled(make_noise(&r, SIDE, SIDE * targets[t][2]),
                                                 host_parameters[i].format);
            const GLuint texture = make_layered_texture(targets[t][0], held.format, SIDE, SIDE,
                                                        held.layers, held.farthest.depths);
            check_with_parameter(targets[t][0],
                                 (hiz_depth_source){.kind = targets[t][1], .name = texture}, held,
                                 host_parameters[i].name, host_parameters[i].value);
        }
}

static void a_multisampled_textures_stencil_mode_is_ignored_and_kept(void **state)
{
    (void)state;
    rng r = {9};
    const contents held = nothing_drawn(GL_DEPTH24_STENCIL8, 1);
    const GLuint texture = make_multisampled_texture(held.format, SIDE, SIDE, 0);
    draw_into(GL_TEXTURE_2D_MULTISAMPLE, texture, held.format, 0);
    draw_noise(&r, SAMPLES, held, 0);
    check_with_parameter(
        GL_TEXTURE_2D_MULTISAMPLE,
        (hiz_depth_source){.kind = HIZ_SOURCE_TEXTURE_2D_MULTISAMPLE, .name = texture}, held,
        GL_DEPTH_STENCIL_TEXTURE_MODE, GL_STENCIL_INDEX);
}

static void level_0_is_read_from_an_incomplete_or_rebased_texture(void **state)
{
    (void)state;
    rng r = {10};
    const contents held = single_sampled(make_noise(&r, SIDE, SIDE), GL_DEPTH_COMPONENT32F);
    const hiz_depth_source source = {.name = make_texture()};
    glBindTexture(GL_TEXTURE_2D, source.name);
    glTexImage2D(GL_TEXTURE_2D, 0, held.format, SIDE, SIDE, 0, GL_DEPTH_COMPONENT, GL_FLOAT,
                 held.farthest.depths);
    check_with_parameter(GL_TEXTURE_2D, source, held, GL_TEXTURE_MIN_FILTER,
                         GL_LINEAR_MIPMAP_LINEAR);

    glTexImage2D(GL_TEXTURE_2D, 1, held.format, SIDE / 2, SIDE / 2, 0, GL_DEPTH_COMPONENT, GL_FLOAT,
                 make_image(SIDE / 2, SIDE / 2, 0).depths);
    check_with_parameter(GL_TEXTURE_2D, source, held, GL_TEXTURE_BASE_LEVEL, 1);
}

static void the_hosts_sampler_objects_are_ignored(void **state)
{
    (void)state;
    const contents held = single_sampled(make_image(SIDE, SIDE, 0.75F), GL_DEPTH_COMPONENT32F);
    const GLuint sampler = make_sampler();
    glSamplerParameteri(sampler, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    for (GLuint unit = 0; unit < 8; unit++)
        glBindSampler(unit, sampler);
    check_source((hiz_depth_source){.name = make_depth_texture(held.format, SIDE, SIDE,
                                                               held.farthest.depths)},
                 held);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(array_layers_are_views),
        TEST(cube_faces_are_views),
        TEST(cube_array_faces_are_views),
        TEST(every_sample_of_a_texture_counts),
        TEST(every_sample_of_an_array_counts),
        OPENGL_TEST(renderbuffers_are_read_by_name_or_through_their_framebuffer),
        OPENGL_TEST(multisampled_renderbuffers_are_never_resolved),
        OPENGL_TEST(a_framebuffer_gives_the_layer_that_is_attached),
        OPENGL_TEST(framebuffer_0_is_the_window),
        OPENGL_TEST(one_pyramid_takes_one_source_after_another),
        TEST(memory_holds_one_image_after_another),
        TEST(each_view_has_its_own_depth_matrix_and_bit),
        OPENGL_TEST(the_textures_own_state_is_ignored_and_kept),
        OPENGL_TEST(a_multisampled_textures_stencil_mode_is_ignored_and_kept),
        OPENGL_TEST(level_0_is_read_from_an_incomplete_or_rebased_texture),
        OPENGL_TEST(the_hosts_sampler_objects_are_ignored),
    };
    return RUN_TESTS(tests);
}
