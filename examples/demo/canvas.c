#include "examples/demo/canvas.h"

#include "tools/memory.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_easy_font.h>
#pragma GCC diagnostic pop

enum { MAX_STROKES = 2048 };

uint32_t color_mix(uint32_t from, uint32_t to, float fraction)
{
    uint32_t mixed = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const float a = (float)(from >> shift & 0xff), b = (float)(to >> shift & 0xff);
        mixed |= (uint32_t)lroundf(a + (b - a) * fraction) << shift;
    }
    return mixed;
}

static uint8_t *bytes_at(canvas image, int x, int y)
{
    return (uint8_t *)&image.pixels[(size_t)(image.height - 1 - y) * image.width + x];
}

static void put(canvas image, int x, int y, uint32_t color)
{
    if (x < 0 || y < 0 || x >= image.width || y >= image.height)
        return;
    uint8_t *bytes = bytes_at(image, x, y);
    bytes[0] = color >> 16;
    bytes[1] = color >> 8;
    bytes[2] = color;
    bytes[3] = 0xff;
}

uint32_t canvas_get(canvas image, int x, int y)
{
    const uint8_t *bytes = bytes_at(image, x, y);
    return bytes[0] << 16 | bytes[1] << 8 | bytes[2];
}

canvas canvas_create(int width, int height, uint32_t color)
{
    const canvas image = {width, height, allocate((size_t)width * height, sizeof(uint32_t))};
    canvas_fill(image, (rectangle){0, 0, width, height}, color);
    return image;
}

void canvas_fill(canvas image, rectangle area, uint32_t color)
{
    for (int y = 0; y < area.height; y++)
        for (int x = 0; x < area.width; x++)
            put(image, area.x + x, area.y + y, color);
}

int canvas_text(canvas image, int x, int y, int scale, uint32_t color, const char *text)
{
    static struct {
        float x, y, z, color;
    } strokes[MAX_STROKES][4];
    const int count = stb_easy_font_print(0, 0, (char *)text, NULL, strokes, sizeof strokes);
    for (int i = 0; i < count; i++) {
        const int left = (int)strokes[i][0].x * scale, top = (int)strokes[i][0].y * scale;
        const int right = (int)strokes[i][2].x * scale, bottom = (int)strokes[i][2].y * scale;
        canvas_fill(image, (rectangle){x + left, y + top, right - left, bottom - top}, color);
    }
    return x + scale * stb_easy_font_width((char *)text);
}

void canvas_paste(canvas image, rectangle area, canvas source)
{
    for (int y = 0; y < area.height; y++)
        for (int x = 0; x < area.width; x++)
            put(image, area.x + x, area.y + y,
                canvas_get(source, x * source.width / area.width, y * source.height / area.height));
}

canvas canvas_halved(canvas image)
{
    const canvas half = canvas_create(image.width / 2, image.height / 2, 0);
    for (int y = 0; y < half.height; y++) {
        for (int x = 0; x < half.width; x++) {
            uint32_t rows[2];
            for (int row = 0; row < 2; row++)
                rows[row] = color_mix(canvas_get(image, 2 * x, 2 * y + row),
                                      canvas_get(image, 2 * x + 1, 2 * y + row), 0.5F);
            put(half, x, y, color_mix(rows[0], rows[1], 0.5F));
        }
    }
    return half;
}
