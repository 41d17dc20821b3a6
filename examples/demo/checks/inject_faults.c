/* This file is linked into a copy of the demo with --wrap, to show that the demo's checks can fail.
 * The environment variable INJECT_FAULT chooses the fault. */
#include <errno.h>
#include <hiz.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

hiz_status real_query(hiz_pyramid *pyramid,
                      const hiz_query_desc *desc) __asm__("__real_hiz_query_aabbs");
hiz_status faulty_query(hiz_pyramid *pyramid,
                        const hiz_query_desc *desc) __asm__("__wrap_hiz_query_aabbs");
hiz_status real_visible(hiz_pyramid *pyramid, const hiz_query_desc *desc,
                        hiz_ticket *ticket) __asm__("__real_hiz_query_visible");
hiz_status faulty_visible(hiz_pyramid *pyramid, const hiz_query_desc *desc,
                          hiz_ticket *ticket) __asm__("__wrap_hiz_query_visible");

static bool is_chosen(const char *fault)
{
    const char *chosen = getenv("INJECT_FAULT");
    return chosen && !strcmp(chosen, fault);
}

/* These faults need a query of instances. */
static hiz_status query_instances(hiz_pyramid *pyramid, hiz_query_desc desc)
{
    hiz_objects objects = *desc.objects;
    hiz_meshes meshes = *objects.meshes;
    hiz_lod lod = objects.lod ? *objects.lod : (hiz_lod){0};
    hiz_outputs outputs = *desc.outputs;
    hiz_batch_list batches = *outputs.batches;
    if (is_chosen("lose-last-mesh"))
        meshes.count--;
    if (is_chosen("overflow"))
        batches.capacity = 1;
    if (is_chosen("coarsen") || is_chosen("repeat-coarser"))
        lod.threshold *= 100;
    objects.meshes = &meshes;
    objects.lod = objects.lod ? &lod : NULL;
    outputs.batches = &batches;
    desc.objects = &objects;
    desc.outputs = &outputs;
    return real_query(pyramid, &desc);
}

hiz_status faulty_query(hiz_pyramid *pyramid, const hiz_query_desc *desc)
{
    hiz_query_desc faulty = *desc;
    if (is_chosen("drop-small"))
        faulty.min_size = 20;
    if (is_chosen("exhaust")) {
        static volatile char *volatile unchecked;
        unchecked = malloc(PTRDIFF_MAX);
        *unchecked = 0;
    }
    if (is_chosen("abort")) {
        errno = 0;
        abort();
    }
    if ((is_chosen("repeat") || is_chosen("repeat-coarser")) && real_query(pyramid, desc) == HIZ_OK)
        faulty.history = NULL;
    return faulty.objects->meshes ? query_instances(pyramid, faulty) : real_query(pyramid, &faulty);
}

hiz_status faulty_visible(hiz_pyramid *pyramid, const hiz_query_desc *desc, hiz_ticket *ticket)
{
    const hiz_status status = real_visible(pyramid, desc, ticket);
    if (is_chosen("lose-last-index") && status == HIZ_OK && ticket->visible_count)
        ticket->visible_count--;
    return status;
}
