/* Tests objects against a pyramid. */
#ifndef HIZ_QUERY_H
#define HIZ_QUERY_H

#include "lib/pyramid/pyramid.h"
#include "lib/query/request.h"

/* Appends the passes of a query whose objects are uploaded and whose outputs are prepared. */
hiz_status hiz_query_append(const hiz_pyramid *pyramid, const hiz_query *query);

#endif
