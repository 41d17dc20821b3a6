/* Draws a scene with two-phase occlusion culling of its instances or of their clusters. libhiz
 * picks the levels of detail, and writes an instanced command for each level or cluster. */
#ifndef TOOLS_TWO_PHASE_INSTANCES_H
#define TOOLS_TWO_PHASE_INSTANCES_H

#include "tools/instance_renderer.h"
#include "tools/two_phase.h"

typedef struct {
    uint32_t kind, precision; /* HIZ_KIND_* and HIZ_PRECISION_* */
    bool clusters;
    float threshold; /* in pixels; above 0 exactly if the renderer has coarser levels */
} instance_culling;

typedef struct {
    hiz_context *context;
    const instance_renderer *painter;
    instance_culling options;
    hiz_pyramid *pyramid;
    hiz_history *history;
    draw_templates templates;
    uint32_t capacity; /* of each phase's list of instances */
    hiz_lod lod;
    batch_buffers phases[PHASES];
    /* The caller may set buffers here, to get each phase's report, and each instance's
     * HIZ_REASON_* and level. */
    GLuint reports[PHASES], reasons, levels;
} two_phase_instances;

two_phase_instances two_phase_instances_create(hiz_context *context,
                                               const instance_renderer *painter,
                                               instance_culling options);
void two_phase_instances_destroy(two_phase_instances *culler);

/* Clears the target, which may change size between frames, and draws what can be seen. */
void two_phase_instances_render(two_phase_instances *culler, const render_target *target,
                                render_pass pass, camera view);

/* These are that frame's steps without its draws, so that they can be timed. */
void two_phase_instances_look(two_phase_instances *culler, const render_target *target,
                              camera view);
void two_phase_instances_cull(const two_phase_instances *culler, int phase);

#endif
