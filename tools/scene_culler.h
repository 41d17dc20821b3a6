/* One interface to the ways of drawing a scene with occlusion culling. To add a way, give it a
 * draw_mode and a row in scene_culler.c. */
#ifndef TOOLS_SCENE_CULLER_H
#define TOOLS_SCENE_CULLER_H

#include "tools/draw_audit.h"
#include "tools/two_phase_cpu.h"

typedef enum { DRAW_OBJECTS, DRAW_INSTANCES, DRAW_CLUSTERS, DRAW_CPU, DRAW_MODE_COUNT } draw_mode;

const char *draw_mode_name(draw_mode mode);

static inline bool draw_mode_is_instanced(draw_mode mode)
{
    return mode == DRAW_INSTANCES || mode == DRAW_CLUSTERS;
}

typedef struct {
    draw_mode mode;
    uint32_t kind, precision; /* HIZ_KIND_* and HIZ_PRECISION_* */
    float threshold;          /* in pixels, for levels of detail; 0 for none, as objects have */
    GLuint reasons;           /* may be a buffer, to get each HIZ_REASON_*; not with DRAW_CPU */
} culling_options;

/* The renderers that a culler draws with. They must outlive it. */
typedef struct {
    renderer *objects;            /* for the other modes, and for drawing everything */
    instance_renderer *instances; /* for the instanced modes */
} scene_renderers;

typedef struct {
    culling_options options;
    scene_renderers painters;
    two_phase objects;
    two_phase_instances instances;
    two_phase_cpu cpu;
} scene_culler;

scene_culler scene_culler_create(hiz_context *context, scene_renderers painters,
                                 culling_options options);
void scene_culler_destroy(scene_culler *culler);

/* Clears the target, which may change size between frames, and draws what can be seen. */
void scene_culler_render(scene_culler *culler, const render_target *target, render_pass pass,
                         camera view);

/* Clears the target, and repeats the last frame's draws with another matrix. DRAW_CPU cannot. */
void scene_culler_redraw(scene_culler *culler, const render_target *target, render_pass pass,
                         mat4s world_to_clip);

/* Sets whether frames also write the outputs that scene_culler_audit() needs. */
void scene_culler_set_audited(scene_culler *culler, bool audited);

/* Adds what the last frame drew to `cost` and `faults`. */
void scene_culler_audit(const scene_culler *culler, frame_cost *cost, frame_faults *faults);

#endif
