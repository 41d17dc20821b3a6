/* The real rasteriser, and textures as shaders read them. Unlike gl.h, these change GL state. */
#ifndef TESTS_SUPPORT_DRAW_H
#define TESTS_SUPPORT_DRAW_H

#include "tests/support/pyramids.h"

/* Every driver has this many samples, and some have no other number. */
enum { SAMPLES = 4 };
#define ALL_SAMPLES 0xFFFFFFFFU

/* GL_TEXTURE_2D_MULTISAMPLE for 0 layers, or else its array. */
GLuint make_multisampled_texture(GLenum format, uint32_t width, uint32_t height, uint32_t layers);

/* Makes and binds a framebuffer with only this depth. The target is GL_RENDERBUFFER or a
 * texture's. */
GLuint draw_into(GLenum target, GLuint name, GLenum format, uint32_t layer);

/* Writes a picture into those samples of the bound framebuffer, from pixel (x, y). */
void draw_image(image picture, uint32_t x, uint32_t y, uint32_t sample_mask);

typedef struct {
    box bounds;
    matrix transform;
} placed_box;

extern const matrix identity_matrix;

/* Draws the boxes' faces with the current viewport, tested as that HIZ_DEPTH_* with ties passing.
 * Returns a word for each box: 1 if any sample passed. */
uint32_t *draw_boxes(const placed_box *boxes, uint32_t count, const matrix *world_to_clip,
                     uint32_t depth, bool write_depth);

enum { ENCODES_VERTICES = 1, ENCODES_FRAGMENTS = 2 };

/* A host's shaders: a corner p goes to projection * (view * (transform * p - eye)). */
typedef struct {
    matrix projection, view;
    float eye[3];
    bool multiplies_matrices_first; /* projection * view * transform * p instead, with no eye */
    const hiz_conventions *conventions;
    uint32_t encodes; /* ENCODES_*: the stages that compute logarithmic or linear depth */
} box_program;

/* As draw_boxes(). The caller sets the GL state that the conventions stand for. */
uint32_t *draw_boxes_with(const box_program *program, const placed_box *boxes, uint32_t count,
                          bool write_depth);

/* GL makes a fragment's depth that of a point of its triangle. A rasteriser that takes coverage
 * from snapped corners, and depth from the plane through unsnapped ones, strays far from that on
 * slivers. This draws one box with each depth held to what its triangle has about that sample. */
bool passes_without_strays(const box_program *program, const placed_box *placed);

/* Levels 0 to `level_count` - 1 of a 2D, 2D array or multisampled texture whose level 0 has that
 * size. Each level's layers or samples are stacked as for view_of(). */
image *read_texture(GLenum target, GLuint texture, uint32_t width, uint32_t height, uint32_t layers,
                    uint32_t level_count);

#endif
