/* The steps that write outputs, or collect them. */
#include "tests/core/calls.h"

/* A query's arguments, for a query or a replay. */
typedef struct {
    hiz_query_desc desc;
    uint32_t count, live_count;
    const box *boxes;
    hiz_array bounds, live;
    hiz_objects objects;
    hierarchy_slot *hierarchy;
    readback_slot *readback;
    output_set *out;
} call;

static void choose_objects(sequence *s, call *c)
{
    rng *r = &s->random;
    hierarchy_slot *hierarchy = ANY_OF(s, hierarchies);
    if (hierarchy->handle && random_chance(r, 0.3)) {
        c->hierarchy = hierarchy;
        c->desc.hierarchy = hierarchy->handle;
        c->live_count = c->count = hierarchy->count;
        return;
    }
    c->live_count = c->count = random_count(s);
    c->boxes = random_boxes(r, c->count);
    c->bounds = random_chance(r, 0.5)
                    ? *HIZ_DESC(hiz_array, .memory = c->boxes)
                    : *HIZ_DESC(hiz_array, .buffer = make_buffer(c->boxes, c->count * sizeof(box)));
    c->objects = *HIZ_DESC(hiz_objects, .count = c->count, .bounds = &c->bounds);
    c->desc.objects = &c->objects;
    if (random_chance(r, 0.2)) {
        c->live_count = random_below(r, c->count + 2);
        c->live = *HIZ_DESC(hiz_array, .memory = &c->live_count);
        c->objects.live_count = &c->live;
    }
}

static call *random_call(sequence *s, bool may_overflow)
{
    rng *r = &s->random;
    call *c = scratch(1, sizeof *c);
    c->desc = *HIZ_DESC(hiz_query_desc, .precision = random_below(r, HIZ_PRECISION_TIGHT + 1));
    choose_objects(s, c);

    /* The library has a shortcut for a query with a single output, so choose one often. */
    output_set_options options = {.with = random_chance(r, 0.4) ? 1U << random_below(r, 5)
                                                                : 1 + random_below(r, WITH_ALL)};
    options.gap = random_below(r, 3);
    options.command_words = 4 + random_below(r, 3);
    options.capacity = may_overflow && random_chance(r, 0.3) ? 1 + random_below(r, c->count) : 0;
    options.base = random_below(r, 2) * 1000;
    options.ordered = random_chance(r, 0.4);
    options.uncompacted = random_chance(r, 0.3);
    c->out = make_output_set(c->count, options);
    c->desc.outputs = &c->out->outputs;

    readback_slot *readback = ANY_OF(s, readbacks);
    if (readback->handle && random_chance(r, 0.3)) {
        c->readback = readback;
        c->out->outputs.readback = readback->handle;
        c->out->outputs.tag = random_word(r);
    }
    return c;
}

/* The library finds some of these mistakes only after other outputs have passed validation. */
static void spoil_call(sequence *s, call *c)
{
    output_set *out = c->out;
    switch (random_below(&s->random, 8)) {
    case 0:
        c->desc.precision = HIZ_PRECISION_EXACT + 1;
        break;
    case 1:
        c->desc.padding = -1;
        break;
    case 2:
        c->desc.struct_size = offsetof(hiz_query_desc, outputs);
        break;
    case 3:
        c->desc.objects = c->hierarchy ? &c->objects : NULL;
        break;
    case 4:
        out->outputs.totals = &out->totals.array;
        out->totals.array.offset += 2;
        break;
    case 5: /* The buffer is one word too short. */
        out->outputs.indices = &out->index_list;
        out->index_count.array.offset += 4 * (GUARD_COUNT + out->options.gap + 1);
        break;
    case 6:
        out->outputs.draws = &out->draw_list;
        out->draw_list.command_bytes = 12;
        break;
    default:
        out->outputs.draws = &out->draw_list;
        out->draw_list.templates = NULL;
    }
}

/* Returns whether the call went through. If it did not, it must have written nothing. */
static bool went_through(sequence *s, const call *c, hiz_status status, bool is_mistaken)
{
    const readback_slot *ring = c->readback;
    const bool is_full = ring && ring->sent - ring->collected == ring->slot_count;
    if (is_full && (!is_mistaken || status == HIZ_FULL)) {
        assert_int_equal(status, HIZ_FULL);
        s->errors_logged = s->refusals;
        s->full_rings++;
    } else {
        assert_outcome(s, status, is_mistaken);
    }
    if (status != HIZ_OK)
        assert_output_set_unwritten(c->out);
    return status == HIZ_OK;
}

static void expect_reasons(sequence *s, const call *c, const uint32_t *reasons)
{
    assert_output_set(c->out, reasons);
    for (uint32_t i = 0; i < c->count; i++)
        s->reasons[reasons[i]]++;
    if (c->readback) {
        sent_results *sent = &c->readback->waiting[c->readback->sent++ % MAX_TICKETS];
        *sent = (sent_results){.tag = c->out->outputs.tag, .count = c->count};
        memcpy(sent->reasons, reasons, c->count * sizeof *reasons);
    }
}

static uint32_t *plain_reasons(const pyramid_slot *pyramid, const call *c)
{
    hiz_query_desc plain = {.precision = c->desc.precision};
    uint32_t *reasons = NULL;
    if (!pyramid->reference) {
        reasons = scratch(c->count, sizeof *reasons);
        for (uint32_t i = 0; i < c->count; i++)
            reasons[i] = HIZ_REASON_VISIBLE;
    } else if (c->hierarchy) {
        plain.hierarchy = c->hierarchy->reference;
        reasons = query_words(pyramid->reference, plain, c->count, HIZ_RESULT_REASON);
    } else {
        reasons = query_boxes(pyramid->reference, plain, c->boxes, c->count, HIZ_RESULT_REASON);
    }
    for (uint32_t i = c->live_count; i < c->count; i++)
        reasons[i] = HIZ_REASON_NONE;
    return reasons;
}

static void apply_history(history_slot *history, uint32_t *reasons, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        history->was_visible[i] = reasons[i] == HIZ_REASON_VISIBLE;
        if (history->was_visible[i] && history->is_handed_out[i])
            reasons[i] = HIZ_REASON_ALREADY_DRAWN;
    }
    memset(history->is_handed_out, 0, sizeof history->is_handed_out);
}

void query(sequence *s)
{
    const pyramid_slot *pyramid = ANY_OF(s, pyramids);
    if (!pyramid->handle)
        return;
    history_slot *history = ANY_OF(s, histories);
    call *c = random_call(s, true);
    c->desc.history = random_chance(&s->random, 0.4) ? history->handle : NULL;
    const bool is_mistaken = makes_mistake(s);
    if (is_mistaken)
        spoil_call(s, c);
    if (random_chance(&s->random, 0.1)) {
        went_through(s, c, hiz_pyramid_warm_up(pyramid->handle, NULL, &c->desc), is_mistaken);
        assert_output_set_unwritten(c->out);
    } else if (went_through(s, c, hiz_query_aabbs(pyramid->handle, &c->desc), is_mistaken)) {
        uint32_t *reasons = plain_reasons(pyramid, c);
        if (c->desc.history)
            apply_history(history, reasons, c->count);
        expect_reasons(s, c, reasons);
    }
}

void replay(sequence *s)
{
    history_slot *history = ANY_OF(s, histories);
    if (!history->handle)
        return;
    call *c = random_call(s, false);
    const bool is_mistaken = makes_mistake(s);
    if (is_mistaken)
        spoil_call(s, c);
    if (!went_through(s, c, hiz_history_replay(history->handle, &c->desc), is_mistaken))
        return;

    uint32_t reasons[MAX_OBJECTS];
    for (uint32_t i = 0; i < MAX_OBJECTS; i++) {
        history->is_handed_out[i] = history->was_visible[i] && i < c->count && i < c->live_count;
        reasons[i] = history->is_handed_out[i] ? HIZ_REASON_VISIBLE : HIZ_REASON_NONE;
    }
    expect_reasons(s, c, reasons);
}

static void assert_ticket(const hiz_ticket *ticket, const sent_results *sent)
{
    assert_int_equal(ticket->tag, sent->tag);
    assert_int_equal(ticket->count, sent->count);
    assert_memory_equal(ticket->results, sent->reasons, sent->count * sizeof *sent->reasons);
}

void collect(sequence *s)
{
    readback_slot *ring = ANY_OF(s, readbacks);
    if (!ring->handle)
        return;
    /* The previous ticket must have survived every call since it was collected. */
    if (ring->collected)
        assert_ticket(&ring->last_ticket, &ring->last_results);

    hiz_ticket ticket = {.struct_size = sizeof ticket};
    hiz_status status = hiz_readback_poll(ring->handle, &ticket);
    if (status == HIZ_PENDING)
        status = hiz_readback_wait(ring->handle, UINT64_MAX, &ticket);
    assert_int_equal(status, ring->collected < ring->sent ? HIZ_OK : HIZ_EMPTY);
    if (status == HIZ_OK) {
        ring->last_ticket = ticket;
        ring->last_results = ring->waiting[ring->collected++ % MAX_TICKETS];
        assert_ticket(&ticket, &ring->last_results);
        s->tickets++;
    }
}
