/* Depth that Vulkan itself has drawn, with a viewport in either direction. */
#define CALLS_LIBRARY_DIRECTLY
#include "tests/support/vulkan/frames.h"
#include "tests/support/vulkan/passes.h"

enum { LEFT = 5, TOP = 3, WIDTH = 80, HEIGHT = 60 };

/* The wall lies 2 in front of the eye, and fills the upper left quarter of the view. */
static vulkan_buffer project_wall(const matrix *world_to_clip)
{
    float corners[4][4];
    for (int i = 0; i < 16; i++) {
        const float *row = &world_to_clip->m[i % 4];
        const float x = i / 4 % 2 ? 0 : -3, y = i / 8 ? 0 : 3;
        corners[i / 4][i % 4] = row[0] * x + row[4] * y - row[8] * 2 + row[12];
    }
    return make_mapped_buffer(corners, sizeof corners);
}

/* The boxes lie behind the upper left, the lower left and the upper right, and before the wall. */
static void draw_and_cull(hiz_depth_source shape, bool is_height_negative, uint32_t flags,
                          const char *expected)
{
    static const box boxes[] = {{{-3, 2, -6}, {-2, 3, -5}},
                                {{-3, -3, -6}, {-2, -2, -5}},
                                {{2, 2, -6}, {3, 3, -5}},
                                {{-0.6F, 0.4F, -1.2F}, {-0.4F, 0.6F, -1}}};
    hiz_conventions conventions = gl_conventions;
    conventions.clip = HIZ_CLIP_ZERO_TO_ONE;
    conventions.flags = flags;
    const matrix world_to_clip = convert_matrix(perspective_matrix(), &conventions);
    const VkViewport upright = {LEFT, TOP, WIDTH, HEIGHT, 0, 1};
    const VkViewport negative = {LEFT, TOP + HEIGHT, WIDTH, -HEIGHT, 0, 1};
    shape.vulkan_width = LEFT + WIDTH + 9;
    shape.vulkan_height = TOP + HEIGHT + 20;
    memcpy(shape.viewport, WORDS(LEFT, TOP, WIDTH, HEIGHT), sizeof shape.viewport);
    vulkan_image depth = make_vulkan_image(shape);
    hiz_pyramid *pyramid = make_pyramid(
        (hiz_pyramid_desc){.conventions = &conventions, .width = WIDTH, .height = HEIGHT});

    VkCommandBuffer commands = begin_frame();
    const host_pass wall = {{.vertex = &spirv_positions_vert},
                            .input = project_wall(&world_to_clip).handle};
    record_draw(commands, &wall, &depth,
                (host_draw){0, 4, 1, is_height_negative ? &negative : &upright});
    change_layout(commands, &depth, VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL);
    assert_ok(hiz_pyramid_rebuild(pyramid, HIZ_DESC(hiz_rebuild_desc, .source = &depth.source,
                                                    .world_to_clip = world_to_clip.m)));
    /* The validation layers object here if the layout is no longer the one that was given. */
    change_layout(commands, &depth, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
    assert_ok(hiz_query_aabbs(
        pyramid, HIZ_DESC(hiz_query_desc, .outputs = expect_reasons(expected),
                          .objects = HIZ_DESC(hiz_objects, .count = COUNT_OF(boxes),
                                              .bounds = HIZ_DESC(hiz_array, .memory = boxes)))));
    run_frame();
}

/* With the other flag, the wall seems to lie in the lower left. */
static void check_direction(bool is_height_negative, uint32_t flags)
{
    static const hiz_depth_source shapes[] = {{.vulkan_format = VK_FORMAT_D16_UNORM},
                                              {.vulkan_format = VK_FORMAT_D32_SFLOAT_S8_UINT},
                                              {.kind = HIZ_SOURCE_TEXTURE_2D_MULTISAMPLE,
                                               .vulkan_format = VK_FORMAT_D32_SFLOAT,
                                               .vulkan_samples = SAMPLES}};
    start_host(&vulkan.graphics, NULL);
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        draw_and_cull(shapes[i], is_height_negative, flags, "OVVV");
    draw_and_cull(shapes[0], is_height_negative, flags ^ HIZ_VIEW_FLIP_Y, "VOVV");
}

static void a_positive_height_needs_no_flag(void **state)
{
    (void)state;
    check_direction(false, 0);
}

static void a_negative_height_is_a_flipped_view(void **state)
{
    (void)state;
    check_direction(true, HIZ_VIEW_FLIP_Y);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_positive_height_needs_no_flag),
        TEST(a_negative_height_is_a_flipped_view),
    };
    return RUN_VULKAN_TESTS(tests);
}
