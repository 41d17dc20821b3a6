/* Draws with the real rasteriser, and reads textures as shaders do. Unlike the helpers in gl.h,
 * these change GL state. */
#ifndef TESTS_SUPPORT_DRAW_H
#define TESTS_SUPPORT_DRAW_H

#include "tests/support/pyramids.h"

/* Every driver supports this sample count, and some support no other. */
enum { SAMPLES = 4 };
#define ALL_SAMPLES 0xFFFFFFFFU

/* Makes a GL_TEXTURE_2D_MULTISAMPLE if `layers` is 0, and an array texture otherwise. */
GLuint make_multisampled_texture(GLenum format, uint32_t width, uint32_t height, uint32_t layers);

/* Makes and binds a framebuffer whose only attachment is this depth buffer. `target` is
 * GL_RENDERBUFFER or a texture target. */
GLuint draw_into(GLenum target, GLuint name, GLenum format, uint32_t layer);

/* Writes a picture into those samples of the bound framebuffer, from pixel (x, y). */
void draw_image(image picture, uint32_t x, uint32_t y, uint32_t sample_mask);

typedef struct {
    box bounds;
    matrix transform;
} placed_box;

extern const matrix identity_matrix;

/* Draws the boxes' faces in the current viewport. `depth` is a HIZ_DEPTH_*, and ties pass the depth
 * test. Returns a word for each box: 1 if any sample passed. */
uint32_t *draw_boxes(const placed_box *boxes, uint32_t count, const matrix *world_to_clip,
                     uint32_t depth, bool write_depth);

enum { ENCODES_VERTICES = 1, ENCODES_FRAGMENTS = 2 };

/* Describes a host's shaders, which take a corner p to projection * (view * (transform * p -
 * eye)). */
typedef struct {
    matrix projection, view;
    float eye[3];
    bool multiplies_matrices_first; /* projection * view * transform * p instead, with no eye */
    const hiz_conventions *conventions;
    uint32_t encodes; /* ENCODES_*: the stages that compute logarithmic or linear depth */
} box_program;

/* Works like draw_boxes(). The caller sets the GL state that the conventions describe. */
uint32_t *draw_boxes_with(const box_program *program, const placed_box *boxes, uint32_t count,
                          bool write_depth);

/* GL requires a fragment's depth to be that of a point on its triangle. Some rasterisers take
 * coverage from snapped vertices but depth from the unsnapped plane, which is far off on slivers.
 * This draws one box with each fragment's depth clamped to its triangle's range within
 * `snapping` pixels of that sample. */
bool passes_without_strays(const box_program *program, const placed_box *placed, float snapping);

/* Reads levels 0 to `level_count` - 1 of a 2D, 2D array or multisampled texture. The size is that
 * of level 0. Each level's layers or samples are stacked as for view_of(). */
image *read_texture(GLenum target, GLuint texture, uint32_t width, uint32_t height, uint32_t layers,
                    uint32_t level_count);
/* The same for all of a pyramid's mipmap, on either back end. */
image *read_mipmap(hiz_pyramid *pyramid, uint32_t width, uint32_t height);

#endif
