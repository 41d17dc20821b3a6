/* Measures one way of culling a scene's instances, in still views. */
#ifndef BENCH_INSTANCED_FRAME_H
#define BENCH_INSTANCED_FRAME_H

#include "bench/bench.h"
#include "tools/still_view.h"

/* It has a libhiz context of its own, so that its memory can be told from the others'. */
typedef struct {
    hiz_context *context;
    scene_culler culler;
} instanced_frame;

/* The figures of a view. Those from FRAME_GPU on are libhiz's alone, without the draws. */
enum {
    FRAME_TRIANGLES,
    FRAME_MILLISECONDS,
    FRAME_GPU, /* microseconds, like the three steps */
    FRAME_REPLAY,
    FRAME_REBUILD,
    FRAME_QUERY,
    FRAME_DISPATCHES,
    FRAME_FIGURES
};

instanced_frame instanced_frame_create(instance_renderer *painter, culling_options options);

/* Returns the megabytes of buffers that libhiz held. The pyramid is a texture, so it is not among
 * them. */
double instanced_frame_destroy(instanced_frame *frame);

/* The target must hold the view's depth, at any level of detail. */
void instanced_frame_measure(bench *b, instanced_frame *frame, const still_view *still,
                             figure figures[FRAME_FIGURES]);

#endif
