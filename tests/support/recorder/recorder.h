/* A GL table for libhiz that forwards to the real driver, keeps count, and can play a bad one. */
#ifndef TESTS_SUPPORT_RECORDER_H
#define TESTS_SUPPORT_RECORDER_H

#include <epoxy/gl.h>
#include <hiz.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    unsigned calls; /* of any kind */
    unsigned dispatches, copies;
    unsigned compiles;    /* and links */
    unsigned allocations; /* of objects or their storage; fences aside */
    unsigned waits;       /* calls that may block until the GPU has caught up */
} recorder_counts;

/* All zero is a faithful driver. */
typedef struct {
    unsigned fail_at;    /* the nth allocation, compile, link, map or fence from now fails */
    unsigned busy_polls; /* so many questions about a fence are answered "not yet" */
    bool fails_waits;
    bool drops_dispatches;
    unsigned dispatches_before_drop; /* as when a query's result arrives in the middle of a call */
    bool clears_depth_to_zero;
    const char *version;          /* GL_VERSION, whose first two digits are the version too */
    const char *hidden_extension; /* left out of the list */
    GLenum limit;                 /* a GL_MAX_* that reads as `limit_value` */
    GLint limit_value;
} recorder_quirks;

typedef struct {
    recorder_counts counts;
    recorder_quirks quirks;
    const char *failed_call; /* the function that `fail_at` last struck */
} recorder_state;

extern recorder_state recorder;

/* Any function that the table does not list, glGetError among them, fails the test when called. */
hiz_proc recorder_get_proc_address(const char *name);

/* What libhiz has created and not deleted. */
typedef struct {
    unsigned objects;
    uint64_t buffer_bytes, texels;
} recorder_holdings;

recorder_holdings recorder_held(void);

/* While this is on, touching what a dispatch wrote without the right barrier fails the test. It
 * reads every bound storage buffer around each dispatch, so keep them small. */
void recorder_watch_barriers(bool on);

/* As if the host had just drawn from everything. A watched dispatch then needs a barrier before it
 * writes anything. */
void recorder_note_draw(void);

/* Whether NVIDIA's driver would let glBufferSubData overtake a watched dispatch that used it. */
bool recorder_may_be_overtaken(GLuint buffer);

/* The barrier bits issued since a watched dispatch last wrote it. Fails if none wrote it. */
GLbitfield recorder_barriers_after_buffer(GLuint buffer);
GLbitfield recorder_barriers_after_texture(GLuint texture);

#endif
