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

    box_set *boxes;
    image picture;
    GLuint texture, renderbuffer, framebuffer; /* each holds the stage */
    GLuint rectangle, wall;
    output_set *plain, *from_memory, *draws_only, *replayed, *with_history, *from_bvh, *casters;
    guarded range, intervals;
    float *level;
    hiz_ticket ticket;
} api_script;

typedef struct {
    const char *name;
    /* Makes one call, on fixture.context, and no GL call of its own. It may be tried again. */
    hiz_status (*call)(api_script *script);
    /* May be NULL. Leaves the bindings alone. */
    void (*check)(api_script *script);
    bool waits; /* for its own dispatches, and may be repeated */
} api_step;

/* Ends with a null name. */
extern const api_step api_steps[];

/* Makes the host's side, so call it before setting up unusual GL state. */
api_script *make_api_script(void);
/* Destroys the handles, as the end of the test would. */
void end_api_script(api_script *script);

/* Says which step failed. */
void assert_step_status(const api_step *step, hiz_status got, hiz_status wanted);

#endif
