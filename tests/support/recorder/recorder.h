/* The recorder is a GL function table for libhiz. It forwards to the real driver, counts calls, and
 * can imitate a faulty driver. */
#ifndef TESTS_SUPPORT_RECORDER_H
#define TESTS_SUPPORT_RECORDER_H

#include <epoxy/gl.h>
#include <hiz.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    unsigned calls; /* of any kind */
    unsigned dispatches, copies;
    unsigned compiles;    /* links count too */
    unsigned allocations; /* of objects or their storage; fences aside */
    unsigned waits;       /* calls that may block until the GPU has caught up */
    unsigned persistent_maps;
} recorder_counts;

/* With every field zero, the recorder behaves as the real driver does. */
typedef struct {
    unsigned fail_at;    /* the nth allocation, compile, link, map or fence from now fails */
    unsigned busy_polls; /* this many fence polls report "not signalled" */
    bool fails_waits;
    bool drops_dispatches;
    unsigned dispatches_before_drop; /* as when a condition's result arrives in mid-call */
    bool clears_depth_to_zero;
    bool poses_as_hardware;
    const char *version;          /* GL_VERSION, whose first two digits are the version too */
    const char *hidden_extension; /* left out of the list */
    GLenum limit;                 /* a GL_MAX_* that reads as `limit_value` */
    GLint limit_value;
    /* These are for Vulkan alone. */
    int32_t failure;          /* the VkResult of the call that fails; default out of memory */
    bool exhausts_every_heap; /* after that failure, no other type of memory helps */
    uint32_t vulkan_version, hidden_queue_flags;
    bool has_predicates; /* as if the host had enabled VK_EXT_conditional_rendering */
    bool drops_barriers_between_dispatches; /* only from the check for hazards */
} recorder_quirks;

/* What libhiz has created and not deleted. */
typedef struct {
    unsigned objects;
    uint64_t buffer_bytes, texels; /* on Vulkan, the first is all device memory */
} recorder_holdings;

typedef struct {
    recorder_counts counts;
    recorder_quirks quirks;
    const char *failed_call; /* the function that `fail_at` last made fail */
    recorder_holdings vulkan_held;
} recorder_state;

extern recorder_state recorder;

/* Any function that the table does not list, glGetError among them, fails the test when called. */
hiz_proc recorder_get_proc_address(const char *name);

recorder_holdings recorder_held(void);

/* While this is on, touching what a dispatch wrote without the right barrier fails the test. It
 * reads every bound storage buffer around each dispatch, so keep them small. */
void recorder_watch_barriers(bool on);

/* Acts as if a draw of the host's had just read every object. A watched dispatch then needs a
 * barrier before it writes anything. */
void recorder_note_draw(void);

/* Returns whether NVIDIA's driver would let glBufferSubData overtake a watched dispatch that used
 * the buffer. */
bool recorder_may_be_overtaken(GLuint buffer);

/* These return the barrier bits issued since a watched dispatch last wrote the object. They fail
 * the test if none wrote it. */
GLbitfield recorder_barriers_after_buffer(GLuint buffer);
GLbitfield recorder_barriers_after_texture(GLuint texture);

#endif
