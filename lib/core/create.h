/* What creating a context takes on every back end. */
#ifndef HIZ_CREATE_H
#define HIZ_CREATE_H

#include "lib/core/context.h"

/* Checks the host's descriptor, and opens the context's GPU. */
typedef hiz_status hiz_gpu_opener(hiz_context *context, const void *given);

/* Of `known`, this uses only the log, the message and the disabled features. */
hiz_status hiz_context_open(const hiz_context_desc *known, hiz_gpu_opener *open_gpu,
                            const void *given, hiz_context **context);

#endif
