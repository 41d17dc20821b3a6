#include "lib/readback.h"

#include "lib/descriptor.h"

#include <stdlib.h>

enum { DEFAULT_SLOTS = 4, MAX_SLOTS = 64 };

typedef struct {
    uint32_t *words;
    uint32_t capacity;
} word_store;

typedef struct {
    hiz_gl_buffer buffer;
    word_store store; /* set aside with the buffer, so that collecting cannot run out of memory */
    GLsync fence;
    uint32_t count;
    uint64_t tag;
} ring_slot;

struct hiz_readback {
    hiz_context *context;
    uint32_t slot_count, oldest, outstanding;
    word_store collected; /* the last ticket's, which the host may still be reading */
    ring_slot slots[MAX_SLOTS];
};

static uint32_t next_index(const hiz_readback *readback)
{
    return (readback->oldest + readback->outstanding) % readback->slot_count;
}

static hiz_status create(hiz_context *context, uint32_t slot_count, hiz_readback **readback)
{
    HIZ_REQUIRE(context, readback, "readback is NULL; pass where the handle should go");
    if (slot_count > MAX_SLOTS)
        return HIZ_FAIL(context, HIZ_ERROR_LIMIT, "slot_count is %u, past the limit of %d",
                        slot_count, MAX_SLOTS);
    *readback = hiz_handle_allocate(context, sizeof **readback);
    if (!*readback)
        return HIZ_ERROR_MEMORY;
    (*readback)->context = context;
    (*readback)->slot_count = slot_count ? slot_count : DEFAULT_SLOTS;
    return HIZ_OK;
}

hiz_status hiz_readback_create(hiz_context *context, uint32_t slot_count, hiz_readback **readback)
{
    if (readback)
        *readback = NULL;
    return HIZ_CALL(context, context, create(context, slot_count, readback));
}

void hiz_readback_destroy(hiz_readback *readback)
{
    if (!readback)
        return;
    hiz_context *context = readback->context;
    for (ring_slot *slot = readback->slots; slot < readback->slots + readback->slot_count; slot++) {
        if (!context->is_lost) {
            hiz_gl_fence_destroy(&context->gl, &slot->fence);
            hiz_gl_buffer_destroy(&context->gl, &slot->buffer);
        }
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

static hiz_status reserve_store(hiz_context *context, word_store *store, uint32_t capacity)
{
    if (capacity <= store->capacity)
        return HIZ_OK;
    uint32_t *words = realloc(store->words, capacity * sizeof *words);
    if (!words)
        return HIZ_FAIL(context, HIZ_ERROR_MEMORY, "out of memory for %u results", capacity);
    *store = (word_store){words, capacity};
    return HIZ_OK;
}

/* All free slots grow together, so that the frames after a warm-up allocate nothing. */
hiz_status hiz_readback_reserve(hiz_readback *readback, uint32_t count)
{
    hiz_context *context = readback->context;
    for (uint32_t i = 0; i < readback->slot_count - readback->outstanding; i++) {
        ring_slot *slot = &readback->slots[(next_index(readback) + i) % readback->slot_count];
        HIZ_TRY(hiz_reserve(context, &slot->buffer, count * sizeof(uint32_t), GL_STREAM_READ,
                            "hiz readback"));
        HIZ_TRY(reserve_store(context, &slot->store, slot->buffer.size / sizeof(uint32_t)));
    }
    return readback->collected.words ? HIZ_OK : reserve_store(context, &readback->collected, count);
}

hiz_span hiz_readback_next(const hiz_readback *readback, uint32_t count)
{
    return hiz_span_in(&readback->slots[next_index(readback)].buffer,
                       hiz_per_object(count, sizeof(uint32_t)));
}

hiz_status hiz_readback_submit(hiz_readback *readback, uint32_t count, uint64_t tag)
{
    ring_slot *slot = &readback->slots[next_index(readback)];
    slot->fence = hiz_gl_fence_create(&readback->context->gl);
    if (!slot->fence)
        return HIZ_FAIL(readback->context, HIZ_ERROR_MEMORY, "the driver could not make a fence");
    slot->count = count;
    slot->tag = tag;
    readback->outstanding++;
    return HIZ_OK;
}

static hiz_status collect(hiz_readback *readback, uint64_t timeout_ns, hiz_ticket *ticket)
{
    hiz_context *context = readback->context;
    hiz_gl *gl = &context->gl;
    ring_slot *slot = &readback->slots[readback->oldest];
    HIZ_TRY(hiz_check_size(context, "ticket", ticket));
    if (readback->outstanding == 0)
        return HIZ_EMPTY;
    while (!hiz_gl_fence_wait(gl, slot->fence, timeout_ns))
        if (timeout_ns != UINT64_MAX)
            return HIZ_PENDING;
    if (slot->count && !hiz_gl_buffer_read(gl, slot->buffer.name, slot->count * sizeof(uint32_t),
                                           slot->store.words))
        return HIZ_FAIL(context, HIZ_ERROR_MEMORY, "the driver could not map the results");

    word_store filled = slot->store;
    slot->store = readback->collected;
    readback->collected = filled;
    hiz_gl_fence_destroy(gl, &slot->fence);
    readback->oldest = (readback->oldest + 1) % readback->slot_count;
    readback->outstanding--;
    hiz_write_output(ticket,
                     &(hiz_ticket){.count = slot->count, .tag = slot->tag, .results = filled.words},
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
