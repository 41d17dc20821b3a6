/* The wall scene has unambiguous answers, for testing everything but the visibility test itself.
 * World x and y run from 0 to 64 across the view, and z is window depth. A wall at depth 0.25 fills
 * the left half, and the right half is empty. Everything here is released after the test. */
#ifndef TESTS_SUPPORT_WALL_SCENE_H
#define TESTS_SUPPORT_WALL_SCENE_H

#include "tests/support/support.h"

enum { SCENE_SIZE = 64 };
#define WALL_DEPTH 0.25F

const matrix *scene_matrix(void);
/* The picture is `size` pixels square, and its wall covers world x from `left` to `right`. */
image wall_picture(uint32_t size, uint32_t left, uint32_t right);
image scene_picture(void);
void rebuild_wall_pyramid(hiz_pyramid *pyramid);
/* Returns a pyramid that is already built from the wall scene. */
hiz_pyramid *make_wall_pyramid(void);
/* View 0 is the wall scene, view 1 has its wall on the right, and view 2 looks 64 to the right. */
hiz_pyramid *make_three_views(void);

/* A box set holds boxes in a GL buffer, and the HIZ_REASON_* that each gets in the wall scene. */
typedef struct {
    uint32_t count;
    uint32_t *reasons;
    box *boxes;
    hiz_array bounds;
    hiz_objects objects;
} box_set;

/* Returns a box that is visible, occluded or outside in the wall scene. */
box box_for(uint32_t reason);
/* Each letter is a reason: '-' none, 'V' visible, 'O' occluded, 'X' outside, 'S' too small and 'D'
 * already drawn. */
uint32_t *parse_reasons(const char *letters);
box_set *make_box_set(const char *letters);
/* The last box is visible. */
box_set *make_random_box_set(uint32_t count, uint64_t seed);

/* These serve tests that compare two ways to the same answer. The walls lie at many depths and have
 * gaps. The boxes have many sizes, and lie in and around the view. */
image random_walls(rng *r, uint32_t width, uint32_t height);
box *random_boxes(rng *r, uint32_t count);

/* Queries `desc.objects` and compares the reasons. */
#define assert_reasons(pyramid, letters, ...)                                                      \
    assert_reasons_at(pyramid, (hiz_query_desc){__VA_ARGS__}, letters, __LINE__)
void assert_reasons_at(hiz_pyramid *pyramid, hiz_query_desc desc, const char *letters, int line);

#define ARRAY_OF(...) HIZ_DESC(hiz_array, .buffer = make_buffer(__VA_ARGS__, sizeof(__VA_ARGS__)))
#define WORDS(...) ((const uint32_t[]){__VA_ARGS__})
#define FLOATS(...) ((const float[]){__VA_ARGS__})

hiz_history *make_history(void);
hiz_hierarchy *make_hierarchy(const hiz_objects *objects);
hiz_readback *make_readback(uint32_t slot_count);

#endif
