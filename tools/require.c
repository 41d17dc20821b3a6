#include "tools/require.h"

#include <stdio.h>
#include <stdlib.h>

static void require(hiz_status status, const char *message)
{
    if (status == HIZ_OK)
        return;
    fprintf(stderr, "%s: %s\n", hiz_status_name(status), message);
    exit(EXIT_FAILURE);
}

void require_hiz(const hiz_context *context, hiz_status status)
{
    require(status, hiz_context_message(context));
}

hiz_context *require_hiz_context(hiz_get_proc_address get_proc_address)
{
    char message[512] = "";
    hiz_context *context = NULL;
    require(hiz_context_create(HIZ_DESC(hiz_context_desc, .get_proc_address = get_proc_address,
                                        .message = message, .message_size = sizeof message),
                               &context),
            message);
    return context;
}
