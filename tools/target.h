/* A framebuffer of textures to draw into. Rows that are read back start at the bottom. */
#ifndef TOOLS_TARGET_H
#define TOOLS_TARGET_H

#include <epoxy/gl.h>
#include <stdint.h>

typedef struct {
    int width, height;
    GLuint framebuffer;
    GLuint depth;
    GLuint color; /* RGBA8, fragment output 0 */
    GLuint ids;   /* R32UI, fragment output 1: an object's index plus one, or 0 for the sky */
} render_target;

/* `depth_format` may have stencil. A size that the driver refuses ends the program. */
render_target target_create(int width, int height, GLenum depth_format);
void target_destroy(render_target *target);

/* Binds the target with its colour as the only draw buffer, and sets the viewport. */
void target_bind(const render_target *target);

/* Binds the target and clears it to the sky's colour, depth 1, stencil 0 and id 0. */
void target_clear(const render_target *target);

/* Each returns width * height pixels, to be passed to free(). A colour is the bytes R, G, B, A. */
float *target_read_depth(const render_target *target);
uint32_t *target_read_color(const render_target *target);
uint32_t *target_read_ids(const render_target *target);

#endif
