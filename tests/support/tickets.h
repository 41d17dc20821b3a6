/* Compares a ticket with the reasons that its objects should have. */
#ifndef TESTS_SUPPORT_TICKETS_H
#define TESTS_SUPPORT_TICKETS_H

#include "tests/support/wall_scene.h"

/* The ticket is of a single view, in that HIZ_RESULT_* format. Its indices are checked too. */
void assert_ticket_holds(const hiz_ticket *ticket, const uint32_t *reasons, uint32_t count,
                         uint32_t format);
/* The same for reasons, as parse_reasons() reads them. */
void assert_ticket_reads(const hiz_ticket *ticket, const char *letters);

#endif
