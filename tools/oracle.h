/* Two answers to "what is visible?" that owe nothing to libhiz. Each fills a word for each object
 * with 1 or 0, and returns the number of ones. */
#ifndef TOOLS_ORACLE_H
#define TOOLS_ORACLE_H

#include "tools/renderer.h"

/* The objects that own a pixel of a target drawn with PASS_IDS or PASS_SHADED. No culler may hide
 * one of them. */
uint32_t oracle_pixel_owners(const render_target *target, uint32_t object_count, uint32_t *flags);

/* What a hardware occlusion query keeps: the boxes with a fragment at most 2e-7 behind the
 * target's depth, and those within twice the near distance of the eye (0.2 m), whose faces
 * the near plane may cut away. */
uint32_t oracle_rasterised_boxes(const renderer *painter, const render_target *target, camera view,
                                 uint32_t *flags);

/* The GPU's part of that alone, to be timed. `flags` is a buffer with a word for each object. */
void oracle_rasterise(const renderer *painter, const render_target *target, mat4s world_to_clip,
                      GLuint flags);

#endif
