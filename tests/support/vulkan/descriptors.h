/* Copies a descriptor and all that it points to, with mirrors in place of GL names. */
#ifndef TESTS_SUPPORT_VULKAN_DESCRIPTORS_H
#define TESTS_SUPPORT_VULKAN_DESCRIPTORS_H

#include "tests/support/vulkan/device.h"

typedef struct descriptor_type descriptor_type;

extern const descriptor_type objects_type, rebuild_type, query_type, check_type, range_type,
    litmap_rebuild_type, caster_type;

/* The copy lasts until forget_descriptors(). Any struct_size is kept, so that wrong ones reach the
 * library. */
const void *mirror_descriptor(VkCommandBuffer commands, const descriptor_type *type,
                              const void *given);
void forget_descriptors(void);

#endif
