/* Puts given depths into Vulkan images. */
#ifndef TESTS_SUPPORT_VULKAN_DEPTH_H
#define TESTS_SUPPORT_VULKAN_DEPTH_H

#include "tests/support/vulkan/resources.h"

/* `depths` holds floats: a picture for each sample of each layer. It may be rewritten in the
 * image's own format. The image ends in one of the layouts that can be sampled, each in its turn.
 */
void record_depth_upload(VkCommandBuffer commands, vulkan_image *image, vulkan_buffer depths);

#endif
