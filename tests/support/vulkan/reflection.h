/* Finds what a SPIR-V module does with its bindings, whatever the library declares. */
#ifndef TESTS_SUPPORT_VULKAN_REFLECTION_H
#define TESTS_SUPPORT_VULKAN_REFLECTION_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t reads, writes; /* a bit for each binding, under any specialisation */
    uint32_t fixed_threads; /* of a workgroup, unless a specialisation constant replaces it */
} shader_facts;

shader_facts reflect(const uint32_t *words, size_t count);

#endif
