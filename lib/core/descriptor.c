#include "lib/core/descriptor.h"

#include <string.h>

/* Far above any real descriptor, so that an uninitialised size is caught before it is used. */
enum { MAX_STRUCT_SIZE = 4096 };

static uint32_t stated_size(const void *given)
{
    uint32_t size = 0;
    if (given)
        memcpy(&size, given, sizeof size);
    return size;
}

static bool is_plausible(uint32_t size)
{
    return size >= sizeof size && size <= MAX_STRUCT_SIZE && size % sizeof size == 0;
}

static bool cuts_a_field(uint32_t size, uint64_t cuts)
{
    return size / 4 < 64 && (cuts >> size / 4 & 1);
}

void hiz_copy_known_fields(const void *given, void *copy, size_t size, uint64_t cuts)
{
    uint32_t stated = stated_size(given);
    while (cuts_a_field(stated, cuts))
        stated -= 4;
    memset(copy, 0, size);
    if (given && is_plausible(stated))
        memcpy(copy, given, stated < size ? stated : size);
}

hiz_status hiz_check_size(hiz_context *context, const char *name, const void *given, uint64_t cuts)
{
    HIZ_REQUIRE(context, given, "%s is NULL, but it is required", name);
    HIZ_REQUIRE(context, is_plausible(stated_size(given)),
                "%s.struct_size is %u; set it to the sizeof of the struct", name,
                stated_size(given));
    HIZ_REQUIRE(
        context, !cuts_a_field(stated_size(given), cuts),
        "%s.struct_size is %u, which ends inside a field; set it to the sizeof of the struct", name,
        stated_size(given));
    return HIZ_OK;
}

hiz_status hiz_read_descriptor(hiz_context *context, const char *name, const void *given,
                               void *copy, size_t size, uint64_t cuts)
{
    if (stated_size(given) == size) {
        memcpy(copy, given, size);
        return HIZ_OK;
    }
    hiz_copy_known_fields(given, copy, size, cuts);
    HIZ_TRY(hiz_check_size(context, name, given, cuts));
    const unsigned char *bytes = given;
    for (size_t i = size; i < stated_size(given); i++)
        if (bytes[i] != 0)
            return HIZ_FAIL(context, HIZ_ERROR_UNSUPPORTED,
                            "%s sets byte %u, past the struct_size of %u that libhiz %d.%d "
                            "knows; zero the newer fields or upgrade libhiz",
                            name, (unsigned)i, (unsigned)size, HIZ_VERSION_MAJOR,
                            HIZ_VERSION_MINOR);
    return HIZ_OK;
}

void hiz_write_output(void *output, const void *value, size_t size)
{
    uint32_t stated = stated_size(output);
    memset(output, 0, stated);
    memcpy(output, value, stated < size ? stated : size);
    memcpy(output, &stated, sizeof stated);
}

hiz_status hiz_check_flags(hiz_context *context, const char *name, uint32_t flags, uint32_t known)
{
    HIZ_REQUIRE(context, (flags & ~known) == 0,
                "%s has the unknown bits 0x%x; clear them or upgrade libhiz", name, flags & ~known);
    return HIZ_OK;
}

hiz_status hiz_check_choice(hiz_context *context, const char *name, uint32_t value, uint32_t first,
                            uint32_t last, const char *prefix)
{
    HIZ_REQUIRE(context, value >= first && value <= last, "%s is %u; set it to one of %s*", name,
                value, prefix);
    return HIZ_OK;
}

hiz_status hiz_check_count(hiz_context *context, const char *name, uint32_t count)
{
    if (count <= HIZ_MAX_OBJECTS)
        return HIZ_OK;
    return HIZ_FAIL(context, HIZ_ERROR_LIMIT, "%s is %u, past max_objects of %d; split the query",
                    name, count, HIZ_MAX_OBJECTS);
}

hiz_status hiz_require_storage_blocks(hiz_context *context, const char *name, uint32_t count)
{
    if (context->gpu->limits.storage_blocks >= count)
        return HIZ_OK;
    return HIZ_FAIL(context, HIZ_ERROR_UNSUPPORTED,
                    "%s needs a max_storage_blocks of %u, but this driver has %u; leave it out",
                    name, count, context->gpu->limits.storage_blocks);
}
