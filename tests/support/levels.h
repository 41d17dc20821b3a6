/* Compares a pyramid's contents with the CPU reference. */
#ifndef TESTS_SUPPORT_LEVELS_H
#define TESTS_SUPPORT_LEVELS_H

#include "tests/support/pyramids.h"

/* How far a depth may move by being stored in that format and fetched again. */
float format_tolerance(GLenum format);

/* `what` names the image in the failure's message. */
void assert_images_equal(image got, image wanted, float tolerance, const char *what);

image read_level(hiz_pyramid *pyramid, uint32_t level, uint32_t extreme, uint32_t view);

/* Asserts that every level of one extreme is the reduction of `views`. `depth` is a HIZ_DEPTH_*. */
void assert_extreme(hiz_pyramid *pyramid, uint32_t depth, uint32_t extreme, image views,
                    float tolerance);
/* Asserts the same for every extreme that the pyramid holds. */
void assert_levels(hiz_pyramid *pyramid, uint32_t depth, image views, float tolerance);

#endif
