/* Pictures in CPU memory. */
#ifndef DEMO_CANVAS_H
#define DEMO_CANVAS_H

#include <stdint.h>

/* Pixels are the bytes R, G, B, A with the bottom row first, as OpenGL reads them. Positions count
 * from the top left, and colours are 0xRRGGBB. Drawing is clipped. */
typedef struct {
    int width, height;
    uint32_t *pixels; /* to be passed to free() */
} canvas;

typedef struct {
    int x, y, width, height;
} rectangle;

uint32_t color_mix(uint32_t from, uint32_t to, float fraction);

canvas canvas_create(int width, int height, uint32_t color);
uint32_t canvas_get(canvas image, int x, int y);
void canvas_fill(canvas image, rectangle area, uint32_t color);

/* Capitals are 7 * `scale` pixels high. Returns the x at which the text ends. */
int canvas_text(canvas image, int x, int y, int scale, uint32_t color, const char *text);

/* Stretches `source` over the area, without filtering. */
void canvas_paste(canvas image, rectangle area, canvas source);

/* Returns a new canvas of half the width and height. Averaging antialiases what was drawn. */
canvas canvas_halved(canvas image);

#endif
