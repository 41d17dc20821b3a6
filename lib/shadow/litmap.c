/* A litmap's storage, from creation to destruction. */
#include "lib/shadow/litmap.h"

#include "lib/base/numbers.h"
#include "lib/core/call.h"
#include "lib/core/descriptor.h"

#include <inttypes.h>
#include <math.h>

enum { CELL_WORDS = 2 };

/* The count is a double, so that no size can overflow it. */
static double count_cells(uint32_t width, uint32_t height)
{
    double count = 0;
    for (uint32_t level = 0; level <= hiz_log2_up(hiz_max(width, height)); level++)
        count += ceil(ldexp(width, -(int)level)) * ceil(ldexp(height, -(int)level));
    return count;
}

static hiz_status plan_cells(hiz_litmap *litmap, const hiz_litmap_desc *desc)
{
    uint64_t limit = hiz_min(litmap->context->gpu->limits.storage_bytes, INT32_MAX);
    uint32_t views = desc->view_count ? desc->view_count : 1;
    double cells = count_cells(desc->width, desc->height);
    if (cells * views * CELL_WORDS * HIZ_WORD > (double)limit)
        return HIZ_FAIL(litmap->context, HIZ_ERROR_LIMIT,
                        "width and height are %ux%u and view_count is %u, which needs a storage "
                        "block past the limit of %" PRIu64 " bytes; use fewer texels",
                        desc->width, desc->height, views, limit);
    litmap->view_cells = (uint32_t)cells;
    litmap->cells = hiz_table(views * litmap->view_cells * CELL_WORDS, HIZ_WORD);
    return HIZ_OK;
}

static hiz_status set_up_litmap(hiz_litmap *litmap, const hiz_litmap_desc *given)
{
    hiz_context *context = litmap->context;
    hiz_litmap_desc desc;
    hiz_conventions light;
    HIZ_TRY(HIZ_READ(context, "desc", given, &desc));
    HIZ_TRY(hiz_read_conventions(context, "camera", desc.camera, &litmap->camera));
    HIZ_TRY(hiz_read_conventions(context, "light", desc.light, &light));
    HIZ_TRY(plan_cells(litmap, &desc));
    light.struct_size = sizeof light;
    light.flags |= HIZ_VIEW_DEPTH_CLAMP;
    HIZ_TRY(hiz_pyramid_create(context,
                               HIZ_DESC(hiz_pyramid_desc, .kind = HIZ_KIND_NBUFFER,
                                        .conventions = &light, .width = desc.width,
                                        .height = desc.height, .extremes = HIZ_EXTREME_BOTH,
                                        .view_count = desc.view_count),
                               &litmap->pyramid));
    return hiz_gpu_reserve(context->gpu, &litmap->cells.buffer, hiz_array_bytes(&litmap->cells),
                           HIZ_BUFFER_PRIVATE, "hiz receivers");
}

hiz_status hiz_litmap_create(hiz_context *context, const hiz_litmap_desc *desc, hiz_litmap **litmap)
{
    HIZ_TRY(hiz_handle_allocate(context, "litmap", sizeof **litmap, litmap));
    hiz_status status = hiz_end_call(context, set_up_litmap(*litmap, desc));
    if (status != HIZ_OK) {
        hiz_litmap_destroy(*litmap);
        *litmap = NULL;
    }
    return status;
}

void hiz_litmap_destroy(hiz_litmap *litmap)
{
    if (!litmap)
        return;
    hiz_pyramid_destroy(litmap->pyramid);
    hiz_gpu_release_buffer(litmap->context->gpu, &litmap->cells.buffer);
    hiz_handle_free(litmap->context, litmap);
}

hiz_status hiz_litmap_bind(hiz_litmap *litmap, uint32_t texture_unit, uint32_t uniform_binding)
{
    return hiz_pyramid_bind(litmap ? litmap->pyramid : NULL, texture_unit, uniform_binding);
}
