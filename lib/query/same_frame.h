/* Queries whose results the CPU waits for, through a ring that the pyramid owns. */
#ifndef HIZ_SAME_FRAME_H
#define HIZ_SAME_FRAME_H

#include "lib/pyramid/pyramid.h"

/* Points a copy of the host's descriptor at `outputs`, which get its own outputs and that ring. No
 * command may have been appended yet. */
hiz_status hiz_send_to_own_ring(hiz_pyramid *pyramid, hiz_query_desc *desc, hiz_outputs *outputs);

#endif
