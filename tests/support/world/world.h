/* A random world: a camera, the depth that it has drawn, and boxes to ask about. */
#ifndef TESTS_SUPPORT_WORLD_H
#define TESTS_SUPPORT_WORLD_H

#include "tests/support/algebra.h"

/* What a world has besides random conventions, sizes, formats and projections. */
enum {
    MULTISAMPLED = 1,
    ORIENTED = 2,       /* each box has a transform */
    FAR_AWAY = 4,       /* far from the origin, in the float matrix or in a double `origin` */
    ODD_MATRIX = 8,     /* singular, or at least unlike any usual projection */
    ANY_ENGINE = 16,    /* the host multiplies in any of the usual ways */
    NEARLY_AFFINE = 32, /* a transform's last row is off by rounding */
    DISPLACED = 64,     /* boxes are drawn up to a margin away from their bounds */
    ENCODED = 128,      /* depth is logarithmic or linear */
    SPHERES = 256,      /* libhiz is given the sphere around each box */
    /* libhiz is given the matrix and the transforms in doubles, and the world is moved by up to
     * 6,400 km. The host multiplies them before it rounds. */
    ALL_DOUBLES = 512,
    /* libhiz is given only the matrix in doubles. The host rounds it, and draws floats that lie
     * about 1 km or 100 km out. */
    DOUBLE_MATRIX = 1024
};

/* How the host groups the product of projection P, view V, model M and a point p. */
typedef enum {
    VIEW_PROJECTION,       /* PV * (M * p), where the CPU has multiplied PV */
    ALL_APART,             /* P * (V * (M * p)) */
    LEFT_TO_RIGHT,         /* P * V * M * p, all in the shader */
    MODEL_VIEW,            /* P * (VM * p) */
    MODEL_VIEW_PROJECTION, /* PVM * p */
    GROUPINGS
} grouping;

/* Where the host subtracts the origin from a position. libhiz always gets the position as a
 * float. */
typedef enum {
    FROM_FLOATS,  /* on the CPU, from that float */
    FROM_DOUBLES, /* on the CPU, from the double that the float was rounded from */
    IN_SHADER,    /* after M * p, with the origin rounded to floats */
    SUBTRACTIONS
} subtraction;

typedef struct {
    grouping grouping;
    subtraction subtraction;
    bool multiplies_doubles; /* on the CPU */
    uint32_t encodes;        /* ENCODES_* */
} engine;

typedef struct {
    uint32_t traits;
    hiz_conventions conventions;
    uint32_t width, height;
    double origin[3];     /* all zero for none */
    matrix world_to_clip; /* from positions relative to the origin; column-major */
    bool singular;
    /* With ALL_DOUBLES, libhiz and the host see the world moved by this much. Everything else here
     * is without that move. */
    double displacement[3];
    engine host;

    /* Boxes are placed with the ordinary camera, even if world_to_clip is an odd variant of it. */
    dmat4 projection, world_to_eye, clip_to_world;
    double near, far; /* distances; `far` is finite even where the far plane is not */
    double wall;      /* the typical distance of the backdrop */
} camera;

camera random_camera(rng *r, uint32_t traits);
bool has_origin(const camera *view);
double lowest_clip_z(const camera *view);
/* These convert between window coordinates and normalised device coordinates. */
dvec4 device_point(const camera *view, double x, double y, double device_z);
double window_depth(const camera *view, double device_z, double w);
double device_z_at_depth(const camera *view, double depth);
double device_z_at_distance(const camera *view, double distance);

bool is_encoded(const camera *view);
void choose_encoding(rng *r, camera *view);
/* These convert between clip w and window depth, without clamping. */
double encoded_depth(const camera *view, double w);
double decoded_w(const camera *view, double depth);

/* Also replaces world_to_clip with the product that such a host would give libhiz. */
void choose_engine(rng *r, camera *view);
box_program program_of(const camera *view);
/* What a host that keeps doubles has. */
dmat4 world_to_clip_doubles(const camera *view);
dmat4 transform_doubles(const camera *view, const placed_box *placed);
/* Converts a box in world coordinates to what the host's vertex shader is given. */
placed_box as_drawn(rng *r, const camera *view, placed_box placed);

typedef struct {
    image samples; /* stacked as for view_of() */
    uint32_t sample_count;
    float positions[SAMPLES][2]; /* within a pixel */
} depth_buffer;

image random_backdrop(rng *r, const camera *view);

typedef enum { PLAIN, FLAT, THIN, VAST, DISTANT, CROSSING, GRAZING, OCCLUDER, FAMILIES } family;

/* The box is in world coordinates. Only the GRAZING family needs `depth`. */
placed_box random_box(rng *r, const camera *view, const depth_buffer *depth, family of);
/* The sphere through a box's corners. Its bounds hold the centre in `min` and the radius in `max`,
 * and that is what a box means below if the camera has SPHERES. */
placed_box sphere_around(placed_box placed);
/* Moves the box by at most `margin`, and usually by nearly that much. */
placed_box displaced(rng *r, const camera *view, placed_box placed, double margin);
/* The margin is in world units, and spans from a fraction of a pixel to a few pixels at the
 * wall. */
float random_margin(rng *r, const camera *view);

/* Returns how far the solid box lies in front of the depth buffer, in window depth, at the sample
 * where that is greatest. The result is not negative if the box is visible, and is -INFINITY if the
 * box covers no sample. */
double exact_clearance(const camera *view, const depth_buffer *depth, const placed_box *placed);

#endif
