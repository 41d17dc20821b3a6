#include "lib/output/readback.h"

#include "lib/base/numbers.h"
#include "lib/core/call.h"
#include "lib/core/descriptor.h"

#include <stdlib.h>

enum { DEFAULT_SLOTS = 4, MAX_SLOTS = 64 };

typedef struct {
    uint32_t *words;
    uint32_t capacity;
} word_array;

typedef struct {
    hiz_buffer buffer; /* the stamp, then the results */
    word_array store;  /* reserved with the buffer, so that collecting cannot run out of memory */
    hiz_fence *fence;
    uint32_t count, serial, visible;
    uint64_t tag;
} ring_slot;

struct hiz_readback {
    hiz_context *context;
    uint32_t slot_count, oldest, outstanding;
    word_array collected; /* the last ticket's, which the host may still be reading */
    ring_slot slots[MAX_SLOTS];
};

static uint32_t next_index(const hiz_readback *readback)
{
    return (readback->oldest + readback->outstanding) % readback->slot_count;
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

hiz_status hiz_readback_check(hiz_context *context, const hiz_readback *readback)
{
    HIZ_REQUIRE(context, readback->context == context,
                "outputs.readback was made from another hiz_context");
    if (readback->outstanding < readback->slot_count)
        return HIZ_OK;
    return HIZ_FAIL(context, HIZ_FULL,
                    "outputs.readback is full: all %u slots await hiz_readback_poll or "
                    "hiz_readback_wait",
                    readback->slot_count);
}

static hiz_status reserve_store(hiz_context *context, word_array *store, uint32_t capacity)
{
    if (capacity <= store->capacity)
        return HIZ_OK;
    uint32_t *words = realloc(store->words, capacity * sizeof *words);
    if (!words)
        return HIZ_FAIL(context, HIZ_ERROR_MEMORY, "out of memory for %u results", capacity);
    *store = (word_array){words, capacity};
    return HIZ_OK;
}

static hiz_status reserve_slot(hiz_context *context, ring_slot *slot, uint32_t count)
{
    uint64_t bytes = (count + 1) * sizeof(uint32_t);
    if (bytes > slot->buffer.size) {
        HIZ_TRY(hiz_gpu_reserve(context->gpu, &slot->buffer, bytes, HIZ_BUFFER_READBACK,
                                "hiz readback"));
        hiz_gpu_write_buffer(context->gpu, &slot->buffer, sizeof slot->serial, &slot->serial);
    }
    return reserve_store(context, &slot->store, slot->buffer.size / sizeof(uint32_t));
}

/* All free slots grow together, so that the frames after a warm-up allocate nothing. */
hiz_status hiz_readback_reserve(hiz_readback *readback, uint32_t count)
{
    hiz_context *context = readback->context;
    for (uint32_t i = 0; i < readback->slot_count - readback->outstanding; i++)
        HIZ_TRY(reserve_slot(
            context, &readback->slots[(next_index(readback) + i) % readback->slot_count], count));
    return readback->collected.words ? HIZ_OK
                                     : reserve_store(context, &readback->collected, count + 1);
}

hiz_readback_target hiz_readback_next(const hiz_readback *readback, uint32_t count)
{
    const ring_slot *slot = &readback->slots[next_index(readback)];
    hiz_readback_target target = {
        hiz_in_buffer(&slot->buffer, hiz_per_object(count, sizeof(uint32_t))),
        hiz_in_buffer(&slot->buffer, hiz_table(1, sizeof(uint32_t))),
        hiz_next_serial(slot->serial)};
    target.results.offset = sizeof(uint32_t);
    return target;
}

/* The outputs are written by now, so this must not fail. A missing fence is made later. */
void hiz_readback_issue_ticket(hiz_readback *readback, uint32_t count, uint64_t tag,
                               uint32_t visible)
{
    ring_slot *slot = &readback->slots[next_index(readback)];
    slot->fence = hiz_gpu_create_fence(readback->context->gpu);
    slot->count = count;
    slot->serial = hiz_next_serial(slot->serial);
    slot->visible = visible;
    slot->tag = tag;
    readback->outstanding++;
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

static hiz_status collect(hiz_readback *readback, uint64_t timeout_ns, hiz_ticket *ticket)
{
    hiz_context *context = readback->context;
    ring_slot *slot = &readback->slots[readback->oldest];
    HIZ_TRY(HIZ_CHECK_SIZE(context, "ticket", ticket));
    if (readback->outstanding == 0)
        return HIZ_EMPTY;
    HIZ_TRY(await_slot(context, slot, timeout_ns));
    uint32_t *words = slot->store.words;
    HIZ_TRY(hiz_gpu_read_buffer(context->gpu, &slot->buffer, 0, (slot->count + 1) * sizeof *words,
                                words));
    for (uint32_t i = 1; words[0] != slot->serial && i <= slot->count; i++)
        words[i] = slot->visible;

    word_array filled = slot->store;
    slot->store = readback->collected;
    readback->collected = filled;
    hiz_gpu_release_fence(context->gpu, &slot->fence);
    readback->oldest = (readback->oldest + 1) % readback->slot_count;
    readback->outstanding--;
    hiz_write_output(
        ticket, &(hiz_ticket){.count = slot->count, .tag = slot->tag, .results = filled.words + 1},
        sizeof *ticket);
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
