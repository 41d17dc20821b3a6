/* A seeded scene of balls and blocks on the ground, ray traced on the CPU so that its depth can be
 * written under any conventions. */
#ifndef TESTS_DIAGNOSTICS_COURTYARD_H
#define TESTS_DIAGNOSTICS_COURTYARD_H

#include "tests/support/support.h"

enum {
    YARD_WIDTH = 190,
    YARD_HEIGHT = 126,
    YARD_PIXELS = YARD_WIDTH * YARD_HEIGHT,
    YARD_OBJECTS = 40
};
#define YARD_NEAR 0.5
#define YARD_FAR 200.0

typedef struct {
    /* The objects are cubes, or the balls inscribed in them. The last two boxes are the ground's
     * and a huge one around everything. */
    box boxes[YARD_OBJECTS + 2];
    double eye[3], axes[3][3]; /* right, up and ahead */
    bool is_orthographic;
    double distances[YARD_PIXELS]; /* along the line of sight; infinite for the sky */
} courtyard;

enum { YARD_ORTHOGRAPHIC = 1, YARD_ONLY_BALLS = 2, YARD_NO_GROUND = 4 };
courtyard *make_courtyard(uint64_t seed, uint32_t options);

/* Returns the world-to-clip matrix under those conventions, for positions relative to `origin`. */
matrix courtyard_matrix(const courtyard *yard, const hiz_conventions *conventions,
                        const double *origin);
/* Returns the perspective camera's projection alone, without the view matrix. */
matrix courtyard_projection(void);
float *courtyard_depth(const courtyard *yard, const hiz_conventions *conventions);

#endif
