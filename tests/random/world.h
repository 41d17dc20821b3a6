/* A random world: a camera, the depth that it has drawn, and boxes to ask about. */
#ifndef TESTS_RANDOM_WORLD_H
#define TESTS_RANDOM_WORLD_H

#include "tests/random/algebra.h"

/* What a world has besides random conventions, sizes, formats and projections. */
enum {
    MULTISAMPLED = 1,
    ORIENTED = 2,  /* each box has a transform */
    FAR_AWAY = 4,  /* from the origin: in the float matrix, or by a double-precision origin */
    ODD_MATRIX = 8 /* singular, or at least unlike any usual projection */
};

typedef struct {
    uint32_t traits;
    hiz_conventions conventions;
    uint32_t width, height;
    double origin[3];     /* all zero for none */
    matrix world_to_clip; /* from positions relative to the origin; column-major */
    bool singular;

    /* For placing things: the usual camera that an odd one was made from. */
    mapping projection, clip_to_world;
    double near, far; /* distances; `far` is finite even where the far plane is not */
    double wall;      /* the distance about which most depth lies */
} camera;

camera random_camera(rng *r, uint32_t traits);
double lowest_clip_z(const camera *view);
/* Between window coordinates and normalised device coordinates. */
vector device_point(const camera *view, double x, double y, double device_z);
double window_depth(const camera *view, double device_z);
double device_z_at_depth(const camera *view, double depth);
double device_z_at_distance(const camera *view, double distance);

typedef struct {
    image samples; /* stacked as for view_of() */
    uint32_t sample_count;
    float positions[SAMPLES][2]; /* within a pixel */
} depth_buffer;

image random_backdrop(rng *r, const camera *view);

typedef enum { PLAIN, FLAT, THIN, VAST, DISTANT, CROSSING, GRAZING, OCCLUDER, FAMILIES } family;

/* In world coordinates. Only GRAZING needs the depth. */
placed_box random_box(rng *r, const camera *view, const depth_buffer *depth, family of);
/* As the host draws it: relative to the origin. */
placed_box relative_to_origin(const camera *view, placed_box placed);

/* By how much window depth the solid box lies in front of the depth buffer, at its best sample,
 * in double precision: not negative if it is visible, and -INFINITY if it covers no sample. */
double exact_lead(const camera *view, const depth_buffer *depth, const placed_box *placed);

#endif
