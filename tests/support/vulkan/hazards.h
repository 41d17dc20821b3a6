/* Follows the accesses and the global barriers of a stream of commands, by Vulkan's rules. The
 * validation layers pass over a write after a write between two dispatches, and this does not. */
#ifndef TESTS_SUPPORT_VULKAN_HAZARDS_H
#define TESTS_SUPPORT_VULKAN_HAZARDS_H

#include "tests/support/vulkan/device.h"

typedef struct {
    VkPipelineStageFlags stages;
    VkAccessFlags accesses;
} access_scope;

typedef struct {
    const void *resource;
    /* The start and the end of a buffer's bytes or an image's levels, and of an image's layers. */
    uint64_t span[2], layers[2];
    access_scope by;
    VkAccessFlags draw_accesses; /* that the host may make later, beside shaders and transfers */
} resource_access;

/* Notes the accesses of one command. Returns the kind of hazard that they make, or NULL. */
const char *note_command(const resource_access *accesses, size_t count);
void note_barrier(access_scope before, access_scope after);
/* Returns whether any later command could still make a hazard, and starts anew. */
bool end_command_stream(void);

#endif
