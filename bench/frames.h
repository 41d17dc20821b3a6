/* The two-phase frame of any culler: its inputs and outputs, and the check of its draw commands. */
#ifndef BENCH_FRAMES_H
#define BENCH_FRAMES_H

#include "bench/depths.h"
#include "bench/workload.h"
#include "tools/two_phase.h"

/* The inputs have several copies, to be used in turn. */
typedef struct {
    workload *boxes;
    GLuint instances[MAX_COPIES], templates[MAX_COPIES];
    uint32_t copy_count;
    GLuint depths[MAX_DEPTHS];
    uint32_t depth_count;
    phase_draws phases[PHASES];
} frame_data;

/* The workload must have D32F depth. Call frame_data_copy_depth() once it has a view. */
frame_data frame_data_create(bench *b, workload *w);
void frame_data_copy_depth(const frame_data *frame);
void frame_data_destroy(frame_data *frame);

/* The steps are the replay, the rebuild and the query. */
enum { STEPS = 3 };

typedef struct {
    const char *name;
    const frame_data *frame;
    const phase_draws *phases;  /* where the latest frame wrote its draws */
    const hiz_context *context; /* explains a refused step; NULL for a baseline */
    void *state;
    hiz_status (*steps[STEPS])(void *state, uint32_t turn);
    bool (*check_levels)(bench *b, const void *state, image depth);
} culler;

/* Runs the three steps of the culler at `data`, as the function of a timed_call. */
hiz_status frame_run(const void *data, uint32_t turn);

/* Runs a frame. Its two phases must hand out the template of each visible instance exactly once,
 * and hide something. If `is_repeat`, the last frame had the same view, so the replay alone must
 * hand out what is visible. Of the outcome's `time`, only `wrong` is set. */
outcome frame_check(bench *b, const culler *method, bool is_repeat);

#endif
