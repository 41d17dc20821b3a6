/* Tests objects against a pyramid. */
#ifndef HIZ_QUERY_H
#define HIZ_QUERY_H

#include "lib/pyramid/pyramid.h"
#include "lib/query/request.h"

/* Everything short of submitting. */
hiz_status hiz_query_prepare(hiz_pyramid *pyramid, const hiz_query_desc *given, hiz_query *query);

/* Appends each view's test, for objects that are uploaded and selected, and outputs that are
 * prepared. */
hiz_status hiz_query_append_tests(const hiz_pyramid *pyramid, const hiz_query *query);

#endif
