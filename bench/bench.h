/* The state and helpers that the benchmark's sections share. To add a section, define `const
 * section section_NAME` in sections/NAME.c and list that file in local.am. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include "bench/report.h"
#include "tools/buffer.h"
#include "tools/gpu.h"
#include "tools/scene.h"

#include <hiz.h>

enum { MAX_SCREENS = 3, MAX_INSTANCE_COUNTS = 4, MAX_PROGRAMS = 32, SEED = 1 };

typedef struct {
    int width, height;
} screen;

/* The sizes of a run's inputs. */
typedef struct {
    screen screens[MAX_SCREENS];             /* queries use the first; unused ones are zero */
    uint32_t boxes;                          /* `scaling` also runs SCALING_FACTOR times as many */
    uint32_t instances[MAX_INSTANCE_COUNTS]; /* of `frame`; unused ones are zero */
    uint32_t city_blocks;
    uint32_t walk_frames, endurance_frames;
    size_t rotation_bytes; /* inputs fill this much, so that none stays cached */
    int batches;
} scale;
enum { SCALING_FACTOR = 16 };

typedef struct {
    char name[64];
    scene world;
} named_scene;

typedef struct {
    scale scale;
    report report;
    hiz_context *context;
    named_scene city;          /* generated, with meshes */
    const named_scene *scenes; /* from the command line, or else just the city */
    int scene_count;
    bool software;
    double fastest_spin; /* milliseconds, at the GPU's highest clock so far */
    GLuint scratch;      /* a buffer of one word */
    struct {
        const char *source;
        GLuint name;
    } programs[MAX_PROGRAMS];
} bench;

typedef struct {
    const char *name, *title;
    void (*run)(bench *b);
    /* A cold-start section creates its own context, and turns the drivers' shader caches off for
     * the whole run. */
    bool cold_start;
} section;

/* The sections are in local.am's order, and end with NULL. */
extern const section *const sections[];

/* Creates a libhiz context in the current GL context. `desc` may lack struct_size and
 * get_proc_address. On failure it reports the error and returns NULL. */
hiz_context *bench_create_context(bench *b, hiz_context_desc desc);

/* Returns whether `status` is HIZ_OK, and reports a failed check if it is not. */
bool bench_succeeded(bench *b, const hiz_context *context, hiz_status status);

/* Creates a pyramid, by default with camera_conventions. `desc` may lack struct_size. On failure it
 * reports the error and returns NULL, which libhiz's calls refuse. */
hiz_pyramid *bench_pyramid(bench *b, hiz_context *context, screen size, hiz_pyramid_desc desc);
hiz_pyramid_info bench_pyramid_info(hiz_pyramid *pyramid);
hiz_status bench_rebuild(hiz_pyramid *pyramid, GLuint depth, const mat4s *world_to_clip);

/* Replaces b->context, so that buffers grown by earlier sections do not count as memory in use. */
void bench_recreate_context(bench *b);

/* Compiles a compute shader on first use. */
GLuint bench_program(bench *b, const char *source);

/* Returns how many inputs of this size to cycle through, so that none stays in the GPU's cache. */
uint32_t bench_rotation(const bench *b, size_t bytes, uint32_t most);

static inline GLuint workgroups_for(uint32_t count, uint32_t workgroup_size)
{
    return (count + workgroup_size - 1) / workgroup_size;
}

#endif
