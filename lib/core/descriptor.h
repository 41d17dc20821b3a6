/* Structs that start with struct_size, as older and newer hosts pass them. */
#ifndef HIZ_DESCRIPTOR_H
#define HIZ_DESCRIPTOR_H

#include "lib/core/context.h"
#include "lib/core/descriptor_fields.h"

/* Copies a host's descriptor into this version's. `name` is how messages refer to it. */
#define HIZ_READ(context, name, given, copy)                                                       \
    hiz_read_descriptor(context, name, given, copy, sizeof *(copy), HIZ_CUTS(copy))

hiz_status hiz_read_descriptor(hiz_context *context, const char *name, const void *given,
                               void *copy, size_t size, uint64_t cuts);
/* The same, but this refuses nothing: fields that cannot be read are zero. */
void hiz_copy_known_fields(const void *given, void *copy, size_t size, uint64_t cuts);

#define HIZ_CHECK_SIZE(context, name, given) hiz_check_size(context, name, given, HIZ_CUTS(given))

hiz_status hiz_check_size(hiz_context *context, const char *name, const void *given, uint64_t cuts);
/* Fills as much of a checked output as the host has room for, and zeroes the rest. */
void hiz_write_output(void *output, const void *value, size_t size);

enum { HIZ_MAX_OBJECTS = 1 << 28 };

hiz_status hiz_check_flags(hiz_context *context, const char *name, uint32_t flags, uint32_t known);
hiz_status hiz_check_count(hiz_context *context, const char *name, uint32_t count);
/* `name` is the field that needs them. */
hiz_status hiz_require_storage_blocks(hiz_context *context, const char *name, uint32_t count);
/* Requires a value from `first` to `last`, of the constants that start with `prefix`. */
hiz_status hiz_check_choice(hiz_context *context, const char *name, uint32_t value, uint32_t first,
                            uint32_t last, const char *prefix);

#endif
