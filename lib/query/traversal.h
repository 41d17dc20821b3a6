/* The two passes that test a hierarchy: one over its roots and branches, and one over leaves. */
#ifndef HIZ_TRAVERSAL_H
#define HIZ_TRAVERSAL_H

#include "lib/query/request.h"

/* Completes a test's pass for one view, and appends it. */
hiz_status hiz_traversal_append(const hiz_query *query, hiz_pass *pass,
                                hiz_query_parameters *parameters);
/* Call this once a query's passes are submitted. */
void hiz_traversal_end(const hiz_query *query);

#endif
