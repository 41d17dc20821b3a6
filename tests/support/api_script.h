/* The public calls in a working order, for tests of what must hold for each of them. */
#ifndef TESTS_SUPPORT_API_SCRIPT_H
#define TESTS_SUPPORT_API_SCRIPT_H

#include "tests/support/output_set.h"

typedef struct {
    hiz_pyramid *pyramid, *nbuffer;
    hiz_history *history;
    hiz_hierarchy *hierarchy;
    hiz_readback *readback;
    hiz_litmap *litmap;

    crowd *boxes;
    image picture;
    GLuint texture, renderbuffer, framebuffer; /* each holds the stage */
    GLuint rectangle, wall;
    sheet *plain, *uploaded, *listed, *replayed, *remembered, *nested, *casters;
    guarded range, intervals;
    float *level;
    hiz_ticket ticket;
} tour;

typedef struct {
    const char *name;
    /* Makes one call, on fixture.context, and no GL call of its own. It may be tried again. */
    hiz_status (*call)(tour *t);
    /* May be NULL. Leaves the bindings alone. */
    void (*check)(tour *t);
    bool waits; /* for its own dispatches, and may be repeated */
} tour_step;

/* Ends with a null name. */
extern const tour_step tour_steps[];

/* Makes the host's side, so call it before setting up unusual GL state. */
tour *make_tour(void);
/* Destroys the handles, as the end of the test would. */
void end_tour(tour *t);

/* Says which step failed. */
void assert_step_status(const tour_step *step, hiz_status got, hiz_status wanted);

#endif
