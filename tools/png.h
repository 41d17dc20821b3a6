#ifndef TOOLS_PNG_H
#define TOOLS_PNG_H

#include <stdbool.h>
#include <stdint.h>

/* Writes pixels of the bytes R, G, B, A, bottom row first, as target_read_color() gives them.
 * Returns false, and says why on stderr, if it cannot. */
bool png_write(const char *path, int width, int height, const uint32_t *pixels);

#endif
