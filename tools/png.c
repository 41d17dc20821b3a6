#include "tools/png.h"

#include <errno.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <string.h>

static void append(void *file, void *bytes, int count)
{
    fwrite(bytes, 1, count, file);
}

bool png_write(const char *path, int width, int height, const uint32_t *pixels)
{
    /* stb's own file writer would not notice a full disk. */
    FILE *file = fopen(path, "wb");
    bool written = false;
    if (file) {
        stbi_flip_vertically_on_write(true);
        written =
            stbi_write_png_to_func(append, file, width, height, 4, pixels, 0) && !ferror(file);
        written &= fclose(file) == 0;
    }
    if (!written)
        fprintf(stderr, "cannot write %s: %s\n", path, strerror(errno));
    return written;
}
