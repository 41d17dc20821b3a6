/* A script of the public calls in a valid order, for testing what must hold for every call. */
#ifndef TESTS_SUPPORT_API_SCRIPT_H
#define TESTS_SUPPORT_API_SCRIPT_H

#include "tests/support/town/checks.h"
#include "tests/support/town/wall_town.h"

typedef struct {
    hiz_pyramid *pyramid, *nbuffer;
    hiz_history *history, *town_history;
    hiz_hierarchy *hierarchy;
    hiz_readback *readback;
    hiz_litmap *litmap;

    box_set *boxes;
    image picture;
    GLuint texture, renderbuffer, framebuffer; /* each holds the wall scene's depth */
    GLuint rectangle, wall;
    output_set *plain, *from_memory, *draws_only, *replayed, *with_history, *from_bvh, *casters;
    /* `town` has all the tables and outputs that the driver allows, and so has `caster_town`, in
     * CPU memory. `subset_town` has neither levels nor clusters. */
    town *town, *caster_town, *subset_town;
    batch_set *town_replayed, *town_queried, *town_casters, *subset_batches;
    guarded range, intervals;
    float *level;
    hiz_ticket ticket;
} api_script;

typedef struct {
    const char *name;
    /* Makes one libhiz call on fixture.context, and no GL call of its own. It can be retried. */
    hiz_status (*call)(api_script *script);
    /* Checks the call's results without changing any binding. It may be NULL. */
    void (*check)(api_script *script);
    bool waits; /* the call waits for its own dispatches, and may be repeated */
} api_step;

/* The list ends with a null name. */
extern const api_step api_steps[];

/* This creates the host's GL objects, so call it before setting up unusual GL state. */
api_script *make_api_script(void);
/* Returns every output that the driver allows for that town. */
batch_set *make_full_batch_set(const town *t);
/* Destroys the handles, as the end of the test would. */
void end_api_script(api_script *script);

/* The failure's message names the step. */
void assert_step_status(const api_step *step, hiz_status got, hiz_status wanted);

#endif
