/* Matrices, pyramids and queries in one call each. */
#ifndef TESTS_SUPPORT_PYRAMIDS_H
#define TESTS_SUPPORT_PYRAMIDS_H

#include "tests/support/reference.h"

typedef struct {
    float min[3], max[3];
} box;

/* Column-major. */
typedef struct {
    float m[16];
} matrix;

/* The matrices below assume these conventions: standard Z, clip depth from -1 to 1,
 * column-major. */
extern const hiz_conventions gl_conventions;

/* Returns gl_conventions with another HIZ_DEPTH_*. */
const hiz_conventions *conventions_for(uint32_t depth);

/* Under this matrix, world x and y are pixels and world z is window depth. */
matrix pixel_matrix(uint32_t width, uint32_t height);
/* The eye is at the origin and looks down -Z. The view is square and 90 degrees wide, with the near
 * plane at 0.1 and the far plane at 100. */
matrix perspective_matrix(void);
/* Converts a matrix to another depth direction, clip range and layout, so that it draws the same
 * picture. Under reversed Z, window depth d becomes 1 - d. */
matrix convert_matrix(matrix from, const hiz_conventions *conventions);

/* Fills in struct_size and, where they are missing, gl_conventions. Released after the test. */
hiz_pyramid *make_pyramid(hiz_pyramid_desc desc);
hiz_pyramid_info pyramid_info(hiz_pyramid *pyramid);
void rebuild_from_source(hiz_pyramid *pyramid, const hiz_depth_source *source,
                         const matrix *world_to_clip);
/* Rebuilds with pixel_matrix() for each of the pyramid's views. */
hiz_status rebuild_in_pixels(hiz_pyramid *pyramid, const hiz_depth_source *source);
/* Rebuilds through a GL_DEPTH_COMPONENT32F texture. */
void rebuild_from_image(hiz_pyramid *pyramid, image picture, const matrix *world_to_clip);

/* Returns a word for each object, in that HIZ_RESULT_* format. `desc` needs no struct_size or
 * outputs. */
uint32_t *query_words(hiz_pyramid *pyramid, hiz_query_desc desc, uint32_t count, uint32_t format);
/* Works like query_words(), on boxes that it uploads to a GL buffer. */
uint32_t *query_boxes(hiz_pyramid *pyramid, hiz_query_desc desc, const box *boxes, uint32_t count,
                      uint32_t format);

#endif
