/* Inputs for queries: boxes, the depth of one view, and which boxes are known to be visible. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include "bench/measure.h"
#include "tools/renderer.h"

enum { MAX_COPIES = 8 };

typedef struct {
    scene generated; /* empty when the scene is borrowed */
    const scene *world;
    uint32_t count;
    renderer painter;
    render_target target;
    screen size;
    GLuint copies[MAX_COPIES]; /* of the boxes, to be used in turn */
    uint32_t copy_count;
    GLuint results;
    uint32_t *flags; /* the results that were read last */

    camera view;
    mat4s matrix;
    uint32_t *must_keep;
    uint32_t known_visible, in_frustum;
} workload;

/* The workload owns `generated`, or uses `borrowed` instead if that is not NULL. */
workload *workload_create(bench *b, scene generated, const scene *borrowed, GLenum depth_format);

/* The new workload also becomes the report's subject. */
workload *workload_city(bench *b, uint32_t count, uint32_t view);

/* Borrows the scene, and uses 24-bit depth. Call workload_look() next, to draw one of its views. */
workload *workload_scene(bench *b, const scene *world);
void workload_look(workload *w, uint32_t view);

void workload_destroy(workload *w);

/* Calls `measure` on each of the run's scenes, which is also made the report's subject. */
void for_each_scene(bench *b, void (*measure)(bench *b, workload *w));

/* Creates a default pyramid of that kind, and rebuilds it from the current view. */
hiz_pyramid *workload_pyramid(bench *b, const workload *w, uint32_t kind);
bool workload_rebuild(bench *b, const workload *w, hiz_pyramid *pyramid);

static inline figure percent(const workload *w, uint32_t boxes)
{
    return exactly(100.0 * boxes / w->count);
}

uint32_t workload_count_in_frustum(const workload *w);
void workload_report_mix(bench *b, const workload *w);

typedef struct {
    figure time;
    uint32_t kept, wrongly_hidden;
} outcome;

/* Reads the results buffer into `flags`. */
void workload_read_results(workload *w);

/* Counts the kept and the wrongly hidden boxes in `flags`. */
outcome workload_count(const workload *w);

/* Checks that `flags` keeps what is known to be visible, and hides something of a generated set. */
bool workload_check_flags(bench *b, const workload *w, const char *method, outcome counted);

/* Runs a call that writes a flag for each box into `results`, and checks those flags. Nothing is
 * timed: of the outcome's `time`, only `wrong` is set. */
outcome workload_check(bench *b, workload *w, const char *method, timed_call work);

/* Does what workload_check() does, and then times the call. */
outcome workload_measure(bench *b, workload *w, const char *method, timed_call work);

#endif
