/* A random sequence of public calls: the handles that it holds, and what each should remember. */
#ifndef TESTS_CORE_CALLS_H
#define TESTS_CORE_CALLS_H

#include "tests/support/output_set.h"

/* A sequence holds up to this many handles of each kind. */
enum { SLOTS = 2, MAX_OBJECTS = 700, MAX_TICKETS = 3 };

typedef struct {
    hiz_pyramid *handle;
    hiz_pyramid_desc desc;
    /* The reference is created anew in fixture.context for each rebuild, so no earlier call can
     * affect it. It is NULL while the pyramid is not built. */
    hiz_pyramid *reference;
} pyramid_slot;

typedef struct {
    hiz_hierarchy *handle, *reference;
    uint32_t count;
} hierarchy_slot;

typedef struct {
    hiz_history *handle;
    bool was_visible[MAX_OBJECTS], is_handed_out[MAX_OBJECTS];
} history_slot;

typedef struct {
    uint64_t tag;
    uint32_t count;
    uint32_t reasons[MAX_OBJECTS];
} sent_results;

typedef struct {
    hiz_readback *handle;
    uint32_t slot_count;
    uint32_t sent, collected; /* ticket n is in waiting[n % MAX_TICKETS] */
    sent_results waiting[MAX_TICKETS];
    hiz_ticket last_ticket;
    sent_results last_results;
} readback_slot;

typedef struct {
    rng random;
    hiz_context *context; /* NULL once destroyed; its handles stay usable */
    pyramid_slot pyramids[SLOTS];
    hierarchy_slot hierarchies[SLOTS];
    history_slot histories[SLOTS];
    readback_slot readbacks[SLOTS];
    /* What has happened so far. */
    uint32_t errors_logged, refusals, full_rings, tickets;
    uint32_t reasons[HIZ_TOTALS_WORDS];
} sequence;

#define ANY_OF(s, slots) (&(s)->slots[random_below(&(s)->random, SLOTS)])

/* Decides whether the next call gets one wrong argument. */
bool makes_mistake(sequence *s);
/* A mistaken call is refused and logs one error. Any other succeeds. */
void assert_outcome(sequence *s, hiz_status status, bool is_mistaken);
uint32_t random_count(sequence *s);

/* These are the steps of a sequence. A step that finds no handle to work on does nothing. */
void replace_pyramid(sequence *s);
void replace_hierarchy(sequence *s);
void replace_history(sequence *s);
void replace_readback(sequence *s);
void resize(sequence *s);
void invalidate(sequence *s);
void rebuild(sequence *s);
void query(sequence *s);
void replay(sequence *s);
void collect(sequence *s);

/* Destroys the context and every handle that are left, in a random order. */
void destroy_all(sequence *s);

#endif
