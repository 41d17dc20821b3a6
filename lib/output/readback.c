#include "lib/output/readback.h"

#include "lib/base/numbers.h"
#include "lib/core/call.h"
#include "lib/core/descriptor.h"

#include <stdlib.h>

enum { DEFAULT_SLOTS = 4, MAX_SLOTS = 64 };

/* Conditional rendering can drop the dispatch that writes the results, but not the fence after it.
 * So the last result starts as this, and a ticket that still has it reads as all visible. */
static const uint32_t UNWRITTEN = UINT32_MAX;

/* A ticket's results, and then its indices. */
typedef struct {
    uint32_t *words;
    uint32_t capacity; /* in objects */
} ticket_store;

typedef struct {
    hiz_buffer buffer;
    ticket_store store; /* reserved with the buffer, so that collecting cannot run out of memory */
    hiz_fence fence;
    hiz_ticket_info info;
} ring_slot;

struct hiz_readback {
    hiz_context *context;
    uint32_t slot_count, oldest, outstanding;
    uint32_t dropped;       /* the oldest of those outstanding, which the GPU may still write */
    ticket_store collected; /* the last ticket's, which the host may still be reading */
    ring_slot slots[MAX_SLOTS];
};

static ring_slot *slot_at(hiz_readback *readback, uint32_t from_oldest)
{
    return &readback->slots[(readback->oldest + from_oldest) % readback->slot_count];
}

hiz_status hiz_readback_create(hiz_context *context, uint32_t slot_count, hiz_readback **readback)
{
    HIZ_TRY(hiz_handle_allocate(context, "readback", sizeof **readback, readback));
    if (slot_count <= MAX_SLOTS) {
        (*readback)->slot_count = slot_count ? slot_count : DEFAULT_SLOTS;
        return HIZ_OK;
    }
    hiz_readback_destroy(*readback);
    *readback = NULL;
    return HIZ_FAIL(context, HIZ_ERROR_LIMIT, "slot_count is %u, past the limit of %d", slot_count,
                    MAX_SLOTS);
}

void hiz_readback_destroy(hiz_readback *readback)
{
    if (!readback)
        return;
    hiz_context *context = readback->context;
    for (ring_slot *slot = readback->slots; slot < readback->slots + readback->slot_count; slot++) {
        hiz_gpu_release_fence(context->gpu, &slot->fence);
        hiz_gpu_release_buffer(context->gpu, &slot->buffer);
        free(slot->store.words);
    }
    free(readback->collected.words);
    hiz_handle_free(context, readback);
}

static hiz_status await_slot(hiz_context *context, ring_slot *slot, uint64_t timeout_ns)
{
    if (!slot->fence)
        slot->fence = hiz_gpu_create_fence(context->gpu);
    if (!slot->fence)
        return HIZ_FAIL(context, HIZ_ERROR_MEMORY, "the driver could not make a fence");
    hiz_status status;
    do
        status = hiz_gpu_wait(context->gpu, slot->fence, timeout_ns);
    while (status == HIZ_PENDING && timeout_ns == UINT64_MAX);
    return status;
}

static void free_oldest(hiz_readback *readback, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        hiz_gpu_release_fence(readback->context->gpu, &slot_at(readback, i)->fence);
    readback->oldest = (readback->oldest + count) % readback->slot_count;
    readback->outstanding -= count;
    readback->dropped -= hiz_min(count, readback->dropped);
}

hiz_status hiz_readback_check(hiz_context *context, hiz_readback *readback)
{
    HIZ_REQUIRE(context, readback->context == context,
                "outputs.readback was made from another hiz_context");
    while (readback->dropped > 0 && await_slot(context, slot_at(readback, 0), 0) == HIZ_OK)
        free_oldest(readback, 1);
    if (readback->outstanding < readback->slot_count)
        return HIZ_OK;
    return HIZ_FAIL(context, HIZ_FULL,
                    "outputs.readback is full: all %u slots await hiz_readback_poll or "
                    "hiz_readback_wait",
                    readback->slot_count);
}

static hiz_status reserve_store(hiz_context *context, ticket_store *store, uint32_t capacity)
{
    if (capacity <= store->capacity)
        return HIZ_OK;
    uint32_t *words = realloc(store->words, 2 * sizeof *words * capacity);
    if (!words)
        return HIZ_FAIL(context, HIZ_ERROR_MEMORY, "out of memory for %u results", capacity);
    *store = (ticket_store){words, capacity};
    return HIZ_OK;
}

static hiz_status reserve_slot(hiz_context *context, ring_slot *slot, uint32_t count)
{
    HIZ_TRY(hiz_gpu_reserve(context->gpu, &slot->buffer, (uint64_t)count * HIZ_WORD,
                            HIZ_BUFFER_MAPPED, "hiz readback"));
    return reserve_store(context, &slot->store, slot->buffer.size / HIZ_WORD);
}

/* All free slots grow together, so that the frames after a warm-up allocate nothing. */
hiz_status hiz_readback_reserve(hiz_readback *readback, uint32_t count, hiz_buffer_view *results)
{
    hiz_context *context = readback->context;
    uint32_t room = hiz_max(count, 1);
    for (uint32_t i = readback->outstanding; i < readback->slot_count; i++)
        HIZ_TRY(reserve_slot(context, slot_at(readback, i), room));
    if (!readback->collected.words)
        HIZ_TRY(reserve_store(context, &readback->collected, room));
    const hiz_buffer *buffer = &slot_at(readback, readback->outstanding)->buffer;
    HIZ_TRY(hiz_gpu_write_buffer(context->gpu, buffer, (uint64_t)(room - 1) * HIZ_WORD, HIZ_WORD,
                                 &UNWRITTEN));
    *results = hiz_in_buffer(buffer, hiz_per_object(count, HIZ_WORD));
    return HIZ_OK;
}

/* The outputs are written by now, so this must not fail. A missing fence is made later. */
void hiz_readback_issue_ticket(hiz_readback *readback, hiz_ticket_info info)
{
    ring_slot *slot = slot_at(readback, readback->outstanding++);
    slot->fence = hiz_gpu_create_fence(readback->context->gpu);
    slot->info = info;
}

hiz_status hiz_readback_keep_newest(hiz_readback *readback)
{
    if (readback->outstanding < 2)
        return HIZ_OK;
    readback->dropped = readback->outstanding - 1;
    hiz_context *context = readback->context;
    /* A slot that the GPU may still write gives up its buffer, so that nothing waits. */
    for (uint32_t i = 0; i < readback->dropped; i++) {
        ring_slot *slot = slot_at(readback, i);
        hiz_status status = await_slot(context, slot, 0);
        if (status == HIZ_PENDING)
            hiz_gpu_release_buffer(context->gpu, &slot->buffer);
        else
            HIZ_TRY(status);
    }
    free_oldest(readback, readback->dropped);
    return HIZ_OK;
}

static hiz_status read_results(hiz_context *context, const ring_slot *slot)
{
    uint32_t *results = slot->store.words, count = slot->info.count;
    if (count == 0)
        return HIZ_OK;
    HIZ_TRY(
        hiz_gpu_read_buffer(context->gpu, &slot->buffer, 0, (uint64_t)count * HIZ_WORD, results));
    if (results[count - 1] == UNWRITTEN)
        for (uint32_t i = 0; i < count; i++)
            results[i] = slot->info.visible;
    return HIZ_OK;
}

/* Every index is stored, and only a visible one is kept, since a branch here would be mispredicted.
 */
static uint32_t list_visible(const ring_slot *slot, uint32_t *indices)
{
    const uint32_t *results = slot->store.words;
    uint32_t listed = 0;
    for (uint32_t i = 0; i < slot->info.count; i++) {
        indices[listed] = i;
        listed += slot->info.has_reasons ? results[i] == HIZ_REASON_VISIBLE : results[i] != 0;
    }
    return listed;
}

static hiz_status collect(hiz_readback *readback, uint64_t timeout_ns, hiz_ticket *ticket)
{
    hiz_context *context = readback->context;
    ring_slot *slot = slot_at(readback, readback->dropped);
    HIZ_TRY(HIZ_CHECK_SIZE(context, "ticket", ticket));
    if (readback->outstanding == readback->dropped)
        return HIZ_EMPTY;
    HIZ_TRY(await_slot(context, slot, timeout_ns));
    HIZ_TRY(read_results(context, slot));

    const ticket_store filled = slot->store;
    uint32_t *indices = filled.words + slot->info.count;
    bool wants_indices = ticket->struct_size > offsetof(hiz_ticket, indices);
    const hiz_ticket answer = {.count = slot->info.count,
                               .tag = slot->info.tag,
                               .results = filled.words,
                               .indices = indices,
                               .visible_count = wants_indices ? list_visible(slot, indices) : 0};
    hiz_write_output(ticket, &answer, sizeof answer);
    slot->store = readback->collected;
    readback->collected = filled;
    free_oldest(readback, readback->dropped + 1);
    return HIZ_OK;
}

hiz_status hiz_readback_poll(hiz_readback *readback, hiz_ticket *ticket)
{
    return hiz_readback_wait(readback, 0, ticket);
}

hiz_status hiz_readback_wait(hiz_readback *readback, uint64_t timeout_ns, hiz_ticket *ticket)
{
    return HIZ_CALL(readback, readback->context, collect(readback, timeout_ns, ticket));
}

static hiz_status drop(hiz_readback *readback)
{
    readback->dropped = readback->outstanding;
    return HIZ_OK;
}

hiz_status hiz_readback_drop(hiz_readback *readback)
{
    return HIZ_CALL(readback, readback->context, drop(readback));
}
