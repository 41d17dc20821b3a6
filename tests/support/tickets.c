#include "tests/support/tickets.h"

void assert_ticket_holds(const hiz_ticket *ticket, const uint32_t *reasons, uint32_t count,
                         uint32_t format)
{
    uint32_t listed = 0;
    assert_int_equal(ticket->count, count);
    for (uint32_t i = 0; i < count; i++) {
        const bool is_visible = reasons[i] == HIZ_REASON_VISIBLE;
        assert_int_equal(ticket->results[i], format == HIZ_RESULT_REASON ? reasons[i] : is_visible);
        if (is_visible)
            assert_int_equal(ticket->indices[listed++], i);
    }
    assert_int_equal(ticket->visible_count, listed);
}

void assert_ticket_reads(const hiz_ticket *ticket, const char *letters)
{
    assert_ticket_holds(ticket, parse_reasons(letters), strlen(letters), HIZ_RESULT_REASON);
}
