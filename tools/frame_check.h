/* Draws the reference that a culled frame must equal, and compares the two. */
#ifndef TOOLS_FRAME_CHECK_H
#define TOOLS_FRAME_CHECK_H

#include "tools/scene_culler.h"

/* Sums over the frames that were checked. */
typedef struct {
    frame_cost reference, culled;
    frame_faults faults;
    uint64_t ties; /* instances within rounding of a threshold, which took libhiz's level */
} frame_findings;

/* Clears the target and draws every object, for the view of the culler's last frame. With a
 * threshold, each is drawn at the level that level_reference() picks, and that frame must have been
 * audited. */
void frame_render_reference(const scene_culler *culler, const render_target *target,
                            render_pass pass, camera view, frame_findings *findings);

/* Counts a wrong frame if the target's depth differs in any bit from `expected`. */
void frame_compare_depth(const render_target *target, const float *expected, frame_faults *faults);

bool frame_is_faultless(frame_faults faults);

/* Both write counts for a message, and return `text`. The second gives only those faults that
 * objects cannot have. */
enum { FAULT_TEXT_BYTES = 256 };
const char *frame_describe_faults(frame_faults faults, char text[FAULT_TEXT_BYTES]);
const char *frame_describe_batch_faults(frame_faults faults, char text[FAULT_TEXT_BYTES]);

#endif
