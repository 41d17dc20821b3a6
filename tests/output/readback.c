/* The ring that carries results to the CPU. */
#include "tests/support/output_set.h"
#include "tests/support/recorded_context.h"
#include "tests/support/tickets.h"

static hiz_status send(hiz_pyramid *pyramid, hiz_readback *ring, const char *letters, uint64_t tag)
{
    return hiz_query_aabbs(
        pyramid, HIZ_DESC(hiz_query_desc, .objects = &make_box_set(letters)->objects,
                          .outputs = HIZ_DESC(hiz_outputs, .result_format = HIZ_RESULT_REASON,
                                              .readback = ring, .tag = tag)));
}

static void assert_ticket(const hiz_ticket *ticket, const char *letters, uint64_t tag)
{
    assert_int_equal(ticket->tag, tag);
    assert_ticket_reads(ticket, letters);
}

static hiz_ticket collect(hiz_readback *ring, const char *letters, uint64_t tag)
{
    hiz_ticket ticket = {.struct_size = sizeof ticket};
    assert_ok(hiz_readback_wait(ring, UINT64_MAX, &ticket));
    assert_ticket(&ticket, letters, tag);
    return ticket;
}

static void assert_no_ticket(hiz_readback *ring, hiz_status why)
{
    hiz_ticket ticket = {.struct_size = sizeof ticket};
    assert_int_equal(hiz_readback_poll(ring, &ticket), why);
    assert_int_equal(hiz_readback_wait(ring, 1000, &ticket), why);
    assert_null(ticket.results);
}

static void each_ticket_has_its_own_count_and_tag(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    hiz_readback *ring = make_readback(0);
    assert_ok(send(pyramid, ring, "VOX", 3));
    assert_ok(send(pyramid, ring, "OXVVO", UINT64_MAX - 5));
    assert_ok(send(pyramid, ring, "", 0));
    collect(ring, "VOX", 3);
    collect(ring, "OXVVO", UINT64_MAX - 5);
    collect(ring, "", 0);
    assert_no_ticket(ring, HIZ_EMPTY);
    assert_int_equal(hiz_readback_wait(ring, UINT64_MAX, HIZ_DESC(hiz_ticket, .count = 0)),
                     HIZ_EMPTY);
}

static void a_full_ring_says_so_and_writes_nothing(void **state)
{
    (void)state;
    const uint32_t sizes[][2] = {{0, 4}, {1, 1}, {64, 64}};
    hiz_pyramid *pyramid = make_wall_pyramid();
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const uint32_t slots = sizes[i][1];
        hiz_readback *ring = make_readback(sizes[i][0]);
        for (uint32_t tag = 0; tag < slots; tag++)
            assert_ok(send(pyramid, ring, "VO", tag));
        output_set *out = OUTPUT_SET(2, .with = WITH_ALL);
        out->outputs.readback = ring;
        assert_refused(query_into(pyramid, &make_box_set("OV")->objects, out), HIZ_FULL,
                       "readback");
        assert_output_set_unwritten(out);

        collect(ring, "VO", 0);
        assert_ok(send(pyramid, ring, "VO", slots));
        for (uint32_t tag = 1; tag <= slots; tag++)
            collect(ring, "VO", tag);
    }
}

static void results_stay_valid_until_the_next_ticket(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    hiz_readback *ring = make_readback(1);
    assert_ok(send(pyramid, ring, "VOX", 1));
    const hiz_ticket first = collect(ring, "VOX", 1);

    char many[2000] = "";
    memset(many, 'O', sizeof many - 1);
    assert_ok(send(pyramid, ring, many, 2));
    glFinish();
    set_quirks((recorder_quirks){.busy_polls = 2});
    if (!fixture.is_vulkan)
        assert_no_ticket(ring, HIZ_PENDING);
    assert_ticket(&first, "VOX", 1);
    collect(ring, many, 2);
}

static void a_busy_gpu_gives_pending_without_a_wait(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    hiz_readback *ring = make_readback(0);
    recorder.counts.waits = 0;
    assert_ok(send(pyramid, ring, "OV", 1));
    assert_ok(send(pyramid, ring, "VO", 2));
    set_quirks((recorder_quirks){.busy_polls = 3});
    hiz_ticket ticket = {.struct_size = sizeof ticket};
    unsigned polls = 0;
    /* The test never flushes, so this loop ends only if the library does. */
    while (hiz_readback_poll(ring, &ticket) == HIZ_PENDING && polls < 100000000)
        polls++;
    assert_true(polls >= 3);
    assert_ticket(&ticket, "OV", 1);
    assert_int_equal(recorder.counts.waits, 0);
    collect(ring, "VO", 2);
}

static void a_ticket_follows_the_result_format(void **state)
{
    (void)state;
    output_set *out = OUTPUT_SET(3, .gap = 2);
    out->outputs.readback = make_readback(0);
    out->outputs.result_format = HIZ_RESULT_FLAG;
    assert_ok(query_into(make_wall_pyramid(), &make_box_set("XVO")->objects, out));
    collect(out->outputs.readback, "-V-", 0);
}

static void a_refused_query_takes_no_slot(void **state)
{
    (void)state;
    output_set *out = OUTPUT_SET(3, .with = WITH_ALL);
    out->outputs.readback = make_readback(1);
    out->draw_list.command_bytes = 0;
    assert_refused(query_into(make_wall_pyramid(), &make_box_set("XVO")->objects, out),
                   HIZ_ERROR_INVALID, "command_bytes");
    assert_no_ticket(out->outputs.readback, HIZ_EMPTY);
}

static void destroying_a_ring_frees_its_outstanding_tickets(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    unsigned held[2];
    for (int round = 0; round < 2; round++) {
        const size_t mark = release_mark();
        hiz_readback *ring = make_readback(0);
        assert_ok(send(pyramid, ring, "VO", 1));
        assert_ok(send(pyramid, ring, "VO", 2));
        release_since(mark);
        held[round] = recorder_held().objects;
    }
    assert_int_equal(held[1], held[0]);
}

static void dropped_tickets_are_never_collected(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    hiz_readback *ring = make_readback(3);
    assert_ok(hiz_readback_drop(ring));
    for (uint32_t round = 0; round < 8; round++) {
        assert_ok(send(pyramid, ring, "XOV", round));
        const hiz_ticket kept = collect(ring, "XOV", round);
        for (uint32_t i = 0; i < round % 4; i++)
            assert_ok(send(pyramid, ring, "VO", 100));
        assert_ok(hiz_readback_drop(ring));
        assert_no_ticket(ring, HIZ_EMPTY);
        assert_ticket(&kept, "XOV", round);
        glFinish();
    }
}

static void a_dropped_slot_comes_back_when_the_gpu_is_done_with_it(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    hiz_readback *ring = make_readback(3);
    assert_ok(send(pyramid, ring, "VVVV", 1));
    assert_ok(send(pyramid, ring, "VVVV", 2));
    recorder.counts.waits = 0;
    set_quirks((recorder_quirks){.busy_polls = 100});
    assert_ok(hiz_readback_drop(ring));
    assert_ok(send(pyramid, ring, "OVX", 3));
    assert_refused(send(pyramid, ring, "O", 4), HIZ_FULL, "readback");
    assert_int_equal(recorder.counts.waits, 0);

    /* The ticket after the dropped ones is collected first, and that frees their slots too. */
    recorder.quirks.busy_polls = 0;
    collect(ring, "OVX", 3);
    recorder.quirks.busy_polls = 100;
    for (uint32_t tag = 5; tag < 8; tag++)
        assert_ok(send(pyramid, ring, "XO", tag));
    recorder.quirks.busy_polls = 0;
    for (uint32_t tag = 5; tag < 8; tag++)
        collect(ring, "XO", tag);
    assert_no_ticket(ring, HIZ_EMPTY);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_ticket_has_its_own_count_and_tag),
        TEST(a_full_ring_says_so_and_writes_nothing),
        TEST(results_stay_valid_until_the_next_ticket),
        OPENGL_TEST(a_busy_gpu_gives_pending_without_a_wait),
        TEST(a_ticket_follows_the_result_format),
        TEST(a_refused_query_takes_no_slot),
        TEST(destroying_a_ring_frees_its_outstanding_tickets),
        TEST(dropped_tickets_are_never_collected),
        OPENGL_TEST(a_dropped_slot_comes_back_when_the_gpu_is_done_with_it),
    };
    return RUN_RECORDED_TESTS(tests);
}
