#include "tests/support/vulkan/hazards.h"

enum { MAX_ACCESSES = 1 << 14 };

#define WRITES (VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT)
#define READS (VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT)
#define EVERY_BIT UINT32_MAX

typedef struct {
    resource_access access;
    access_scope ordered; /* the stages that wait for it, and the accesses that see it */
    bool is_available;
} earlier_access;

static earlier_access earlier[MAX_ACCESSES];
static size_t earlier_count;

static bool overlap(const uint64_t a[2], const uint64_t b[2])
{
    return a[0] < b[1] && b[0] < a[1];
}

static const char *hazard_between(const earlier_access *first, const resource_access *second)
{
    const bool wrote = first->access.by.accesses & WRITES, writes = second->by.accesses & WRITES;
    if (first->access.resource != second->resource || !overlap(first->access.span, second->span) ||
        !overlap(first->access.layers, second->layers) || !(wrote || writes))
        return NULL;
    const bool is_seen = (first->ordered.accesses & second->by.accesses) == second->by.accesses;
    if (first->ordered.stages & second->by.stages && (!wrote || is_seen))
        return NULL;
    return !wrote ? "write after read" : writes ? "write after write" : "read after write";
}

const char *note_command(const resource_access *accesses, size_t count)
{
    const char *hazard = NULL;
    for (size_t i = 0; i < count * earlier_count && !hazard; i++)
        hazard = hazard_between(&earlier[i / count], &accesses[i % count]);
    assert_true(earlier_count + count <= MAX_ACCESSES);
    for (size_t i = 0; i < count; i++)
        earlier[earlier_count++] = (earlier_access){.access = accesses[i]};
    return hazard;
}

static access_scope expand(access_scope scope)
{
    if (scope.stages & VK_PIPELINE_STAGE_ALL_COMMANDS_BIT)
        scope.stages = EVERY_BIT;
    if (scope.accesses & VK_ACCESS_MEMORY_WRITE_BIT)
        scope.accesses |= WRITES;
    if (scope.accesses & VK_ACCESS_MEMORY_READ_BIT)
        scope.accesses |= ~(VkAccessFlags)WRITES;
    return scope;
}

void note_barrier(access_scope before, access_scope after)
{
    before = expand(before);
    after = expand(after);
    for (size_t i = earlier_count; i-- > 0;) {
        earlier_access *one = &earlier[i];
        const access_scope by = one->access.by;
        if (!((by.stages | one->ordered.stages) & before.stages))
            continue;
        one->is_available |= by.stages & before.stages && by.accesses & before.accesses & WRITES;
        one->ordered.stages |= after.stages;
        one->ordered.accesses |= one->is_available ? after.accesses : 0;
        const VkAccessFlags later =
            by.accesses & WRITES ? READS | WRITES | one->access.draw_accesses : 0;
        if (one->ordered.stages == EVERY_BIT && (one->ordered.accesses & later) == later)
            *one = earlier[--earlier_count];
    }
}

bool end_command_stream(void)
{
    const bool is_unordered = earlier_count > 0;
    earlier_count = 0;
    return is_unordered;
}
