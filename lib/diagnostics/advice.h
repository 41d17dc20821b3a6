/* The check's messages. Each of these leaves one, and returns HIZ_ERROR_MISMATCH. */
#ifndef HIZ_DIAGNOSTICS_ADVICE_H
#define HIZ_DIAGNOSTICS_ADVICE_H

#include "lib/diagnostics/search.h"

/* Names each field that differs from the stated conventions. */
hiz_status hiz_advise_conventions(hiz_context *context, const hiz_checked_view *view,
                                  const hiz_hypothesis *found);

/* For depth that no conventions explain. */
hiz_status hiz_advise_no_fit(hiz_context *context, const hiz_checked_view *view);

/* For an image that holds nothing but background. */
hiz_status hiz_advise_blank(hiz_context *context, const hiz_checked_view *view);

/* For a background at the near end of the depth range. */
hiz_status hiz_advise_near_background(hiz_context *context, const hiz_checked_view *view);

#endif
