/* Reads a frame's draws back, counts what they drew, and finds what they should not have. */
#ifndef TOOLS_DRAW_AUDIT_H
#define TOOLS_DRAW_AUDIT_H

#include "tools/draw_calls.h"
#include "tools/two_phase_instances.h"

typedef struct {
    double objects, triangles, milliseconds;
} frame_cost;

/* All of these are 0 if all is well. */
typedef struct {
    uint64_t wrong_frames; /* whose depth differs from the reference */
    uint64_t drawn_twice;  /* objects, instances or placed clusters */
    uint64_t two_levels;   /* instances or placed clusters drawn beside another level of theirs */
    uint64_t wrong_levels; /* instances whose level is not the reference's */
    uint64_t bad_entries;  /* in a report; also commands and instances that do not exist */
    uint64_t dropped;      /* in a report */
} frame_faults;

/* All three add to `cost` and `faults`. */
void audit_object_draws(const phase_draws *draws, int draw_count, uint32_t object_count,
                        frame_cost *cost, frame_faults *faults);
void audit_draw_calls(const draw_calls *calls, frame_cost *cost, frame_faults *faults);

/* The culler's last frame must have written reports. With a threshold, it must have written levels
 * too. */
void audit_batches(const two_phase_instances *culler, frame_cost *cost, frame_faults *faults);

#endif
