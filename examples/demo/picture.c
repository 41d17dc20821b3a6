#include "examples/demo/picture.h"

#include "examples/demo/canvas.h"
#include "examples/demo/map.h"
#include "tools/memory.h"
#include "tools/png.h"
#include "tools/require.h"

#include <inttypes.h>
#include <stdio.h>

/* The picture is drawn at twice the file's size, and then halved to antialias it. */
enum {
    WIDTH = 2560,
    MARGIN = 32,
    GAP = 16,
    TEXT_SCALE = 4,
    CAPTION = 52,
    TOP = 136 + CAPTION,
    VIEW_WIDTH = 1536,
    VIEW_HEIGHT = 864,
    LEVELS = 4,
    LEVEL_WIDTH = (VIEW_WIDTH + GAP) / LEVELS - GAP,
    LEVEL_HEIGHT = LEVEL_WIDTH * VIEW_HEIGHT / VIEW_WIDTH,
    LEVEL_TOP = TOP + VIEW_HEIGHT + MARGIN + CAPTION,
    MAP_LEFT = 2 * MARGIN + VIEW_WIDTH,
    HEIGHT = LEVEL_TOP + LEVEL_HEIGHT + MARGIN,
};
enum { BACKGROUND = 0x14171f, PANEL = 0x1c202b, TEXT_COLOR = 0xf2f4f8, CAPTION_COLOR = 0xaab2c4 };

/* Distances that the colour ramp spans. */
typedef struct {
    float nearest, farthest;
} distance_range;

static void draw_caption(canvas page, rectangle panel, const char *text)
{
    canvas_text(page, panel.x, panel.y - CAPTION + 8, TEXT_SCALE, CAPTION_COLOR, text);
}

/* Fits `image` into the panel at the aspect ratio of `shape`, and frees it. */
static void draw_panel(canvas page, rectangle panel, canvas image, const render_target *shape)
{
    rectangle area = panel;
    if (shape->width * panel.height > shape->height * panel.width)
        area.height = panel.width * shape->height / shape->width;
    else
        area.width = panel.height * shape->width / shape->height;
    area.x += (panel.width - area.width) / 2;
    area.y += (panel.height - area.height) / 2;
    canvas_fill(page, panel, PANEL);
    canvas_paste(page, area, image);
    free(image.pixels);
}

/* Draws the counts as a legend and as a bar. */
static void draw_counts(canvas page, const culled_view *subject)
{
    const uint32_t object_count = subject->painter->world->object_count;
    const result_counts counts = results_count(subject->reasons, object_count);
    const int scale = object_count < 10000 ? 6 : TEXT_SCALE; /* long numbers must fit */
    char text[64];
    snprintf(text, sizeof text, "%u objects:", object_count);
    int x = canvas_text(page, MARGIN, MARGIN, scale, TEXT_COLOR, text);
    int bar = MARGIN;
    for (int v = 0; v < RESULT_COUNT; v++) {
        const result_style style = result_styles[v];
        snprintf(text, sizeof text, "%" PRIu64 " %s", counts.of[v], style.name);
        canvas_fill(page, (rectangle){x + 56, MARGIN + 6, 32, 32}, style.color);
        x = canvas_text(page, x + 104, MARGIN, scale, TEXT_COLOR, text);
        const int length = (int)(counts.of[v] * (WIDTH - 2 * MARGIN) / object_count);
        canvas_fill(page, (rectangle){bar, 100, length, 14}, style.color);
        bar += length;
    }
}

static float distance_at(float depth, camera view)
{
    return view.near * view.far / (view.far - depth * (view.far - view.near));
}

static distance_range distance_range_of(const culled_view *subject)
{
    float *depths = target_read_depth(subject->target);
    float nearest = 1, farthest = 0;
    for (size_t i = 0; i < (size_t)subject->target->width * subject->target->height; i++) {
        nearest = fminf(nearest, depths[i]);
        farthest = depths[i] < 1 ? fmaxf(farthest, depths[i]) : farthest;
    }
    free(depths);
    return (distance_range){distance_at(nearest, subject->view),
                            distance_at(farthest, subject->view)};
}

/* Nearer is lighter, on a logarithmic scale. */
static uint32_t distance_color(float distance, distance_range range)
{
    static const uint32_t ramp[] = {0xf4f8e8, 0x8fdcb4, 0x36a8ac, 0x2f6a9c, 0x35357a, 0x252044};
    const int steps = sizeof ramp / sizeof *ramp - 1;
    const float fraction = logf(distance / range.nearest) / logf(range.farthest / range.nearest);
    const float position = fminf(fmaxf(fraction, 0), 0.999F) * (float)steps;
    const int step = (int)position;
    return color_mix(ramp[step], ramp[step + 1], position - (float)step);
}

static canvas level_image(const culled_view *subject, const hiz_pyramid_info *info, uint32_t level,
                          distance_range range)
{
    const uint32_t shift = info->kind == HIZ_KIND_NBUFFER ? info->first_level : level;
    const canvas image = canvas_create((int)((info->width - 1) >> shift) + 1,
                                       (int)((info->height - 1) >> shift) + 1, 0);
    const size_t count = (size_t)image.width * image.height;
    float *depths = allocate(count, sizeof *depths);
    const hiz_level_desc *desc =
        HIZ_DESC(hiz_level_desc, .level = level, .depths = depths, .capacity = count);
    require_hiz(subject->context, hiz_pyramid_read_level(subject->pyramid, desc));

    const float *depth = depths;
    for (int y = image.height - 1; y >= 0; y--)
        for (int x = 0; x < image.width; x++)
            canvas_fill(image, (rectangle){x, y, 1, 1},
                        distance_color(distance_at(*depth++, subject->view), range));
    free(depths);
    return image;
}

/* Draws levels from the finest up to one that is about 16 texels across. */
static void draw_levels(canvas page, const culled_view *subject)
{
    hiz_pyramid_info info = {.struct_size = sizeof info};
    require_hiz(subject->context, hiz_pyramid_get_info(subject->pyramid, &info));
    const uint32_t held = info.last_level - info.first_level;
    const uint32_t level_range = held >= 4 + LEVELS - 1 ? held - 4 : held;
    const distance_range range = distance_range_of(subject);
    for (uint32_t i = 0; i < LEVELS; i++) {
        const uint32_t level = info.first_level + level_range * i / (LEVELS - 1);
        const rectangle panel = {MARGIN + (int)i * (LEVEL_WIDTH + GAP), LEVEL_TOP, LEVEL_WIDTH,
                                 LEVEL_HEIGHT};
        char text[64];
        snprintf(text, sizeof text, "%s level %u",
                 info.kind == HIZ_KIND_NBUFFER ? "N-buffer" : "Pyramid", level);
        draw_caption(page, panel, text);
        draw_panel(page, panel, level_image(subject, &info, level, range), subject->target);
    }
}

static void draw_view(canvas page, const render_target *target)
{
    const rectangle panel = {MARGIN, TOP, VIEW_WIDTH, VIEW_HEIGHT};
    draw_caption(page, panel, "What the camera sees");
    draw_panel(page, panel, (canvas){target->width, target->height, target_read_color(target)},
               target);
}

static void draw_map(canvas page, const culled_view *subject)
{
    const rectangle panel = {MAP_LEFT, TOP, WIDTH - MARGIN - MAP_LEFT, HEIGHT - MARGIN - TOP};
    const canvas map = map_draw(subject, panel.width, panel.height, PANEL);
    draw_caption(page, panel, "What was culled, from above");
    canvas_paste(page, panel, map);
    free(map.pixels);
}

bool picture_write(const char *path, const culled_view *subject)
{
    const canvas page = canvas_create(WIDTH, HEIGHT, BACKGROUND);
    draw_counts(page, subject);
    draw_view(page, subject->target);
    draw_levels(page, subject);
    draw_map(page, subject);

    const canvas smooth = canvas_halved(page);
    const bool written = png_write(path, smooth.width, smooth.height, smooth.pixels);
    free(smooth.pixels);
    free(page.pixels);
    return written;
}
