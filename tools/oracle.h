/* Two references for visibility that do not use libhiz. Each writes 1 or 0 for each object, and
 * returns the number of ones. */
#ifndef TOOLS_ORACLE_H
#define TOOLS_ORACLE_H

#include "tools/renderer.h"

/* Finds the objects that own a pixel of a target drawn with PASS_IDS or PASS_SHADED. No culler may
 * hide one of them. */
uint32_t oracle_pixel_owners(const render_target *target, uint32_t object_count, uint32_t *flags);

/* Finds the boxes that a hardware occlusion query keeps: those with a fragment at most 2e-7 behind
 * the target's depth. It also keeps those within twice the near distance of the eye (0.2 m),
 * because the near plane may cut their faces away. */
uint32_t oracle_rasterised_boxes(const renderer *painter, const render_target *target, camera view,
                                 uint32_t *flags);

/* Runs only the GPU's part of oracle_rasterised_boxes(), so that it can be timed. `flags` is a
 * buffer with a word for each object. */
void oracle_rasterise(const renderer *painter, const render_target *target, mat4s world_to_clip,
                      GLuint flags);

/* Whether the near plane may cut the front faces of the box away. */
bool oracle_is_at_eye(aabb box, camera view);

#endif
