/* Copies the GL buffers and textures that a descriptor names into Vulkan ones. A name that is not
 * of the right kind stays as it is, for the library to refuse. */
#ifndef TESTS_SUPPORT_VULKAN_MIRRORS_H
#define TESTS_SUPPORT_VULKAN_MIRRORS_H

#include "tests/support/vulkan/device.h"

/* These rewrite their descriptor. No barrier follows a buffer's copy: that is the library's task.
 */
void mirror_array(VkCommandBuffer commands, hiz_array *array);
void mirror_source(VkCommandBuffer commands, hiz_depth_source *source);

/* Records the copying back of every buffer, inputs too, so that a stray write shows. No barrier
 * comes before it. */
void record_mirror_downloads(VkCommandBuffer commands);
/* Once that has run, this writes what changed to the GL buffers. */
void update_gl_buffers(void);
void forget_mirrors(void);

#endif
