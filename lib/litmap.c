/* A litmap's life, and the passes that fill it from the camera's depth. */
#include "lib/litmap.h"

#include "lib/descriptor.h"
#include "lib/numbers.h"
#include "lib/projection.h"
#include "lib/transfer.h"

#include <inttypes.h>
#include <math.h>

enum { WORD = sizeof(uint32_t), CELL_WORDS = 2 };

/* In a double, which no size can overflow. */
static double count_cells(uint32_t width, uint32_t height)
{
    double count = 0;
    for (uint32_t level = 0; level <= hiz_log2_up(hiz_max(width, height)); level++)
        count += ceil(ldexp(width, -(int)level)) * ceil(ldexp(height, -(int)level));
    return count;
}

static hiz_span cells_of(const hiz_litmap *litmap)
{
    uint32_t cells = litmap->pyramid->layout.view_count * litmap->view_cells;
    return hiz_span_in(&litmap->cells, hiz_table(cells * CELL_WORDS, WORD));
}

static hiz_status plan_cells(hiz_litmap *litmap, const hiz_litmap_desc *desc)
{
    uint64_t limit = hiz_min(litmap->context->gl.limits.storage_bytes, INT32_MAX);
    uint32_t views = desc->view_count ? desc->view_count : 1;
    double cells = count_cells(desc->width, desc->height);
    if (cells * views * CELL_WORDS * WORD > (double)limit)
        return HIZ_FAIL(litmap->context, HIZ_ERROR_LIMIT,
                        "width and height are %ux%u and view_count is %u, which needs a storage "
                        "block past the limit of %" PRIu64 " bytes; use fewer texels",
                        desc->width, desc->height, views, limit);
    litmap->view_cells = (uint32_t)cells;
    return HIZ_OK;
}

/* Even the infinite intervals from before the first rebuild run from nearer to farther. */
static void record_direction(const hiz_pyramid *pyramid)
{
    uint32_t head[HIZ_AT_VIEWS] = {0};
    hiz_record_depth(&pyramid->conventions, (hiz_depth_precision){0}, head);
    hiz_gl_buffer_write(&pyramid->context->gl, pyramid->record.name, 0, sizeof head, head);
}

static hiz_status set_up(hiz_litmap *litmap, const hiz_litmap_desc *given)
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
    HIZ_TRY(
        hiz_pyramid_make(context,
                         HIZ_DESC(hiz_pyramid_desc, .kind = HIZ_KIND_NBUFFER, .conventions = &light,
                                  .width = desc.width, .height = desc.height,
                                  .extremes = HIZ_EXTREME_BOTH, .view_count = desc.view_count),
                         &litmap->pyramid));
    record_direction(litmap->pyramid);
    return hiz_reserve(context, &litmap->cells, (uint64_t)cells_of(litmap).count * WORD,
                       GL_DYNAMIC_COPY, "hiz receivers");
}

static hiz_status create(hiz_context *context, const hiz_litmap_desc *desc, hiz_litmap **litmap)
{
    HIZ_REQUIRE(context, litmap, "litmap is NULL; pass where the handle should go");
    hiz_litmap *created = hiz_handle_allocate(context, sizeof *created);
    if (!created)
        return HIZ_ERROR_MEMORY;
    created->context = context;
    hiz_status status = set_up(created, desc);
    if (status == HIZ_OK)
        *litmap = created;
    else
        hiz_litmap_destroy(created);
    return status;
}

hiz_status hiz_litmap_create(hiz_context *context, const hiz_litmap_desc *desc, hiz_litmap **litmap)
{
    if (litmap)
        *litmap = NULL;
    return HIZ_CALL(context, context, create(context, desc, litmap));
}

void hiz_litmap_destroy(hiz_litmap *litmap)
{
    if (!litmap)
        return;
    hiz_pyramid_destroy(litmap->pyramid);
    if (!litmap->context->is_lost)
        hiz_gl_buffer_destroy(&litmap->context->gl, &litmap->cells);
    hiz_handle_free(litmap->context, litmap);
}

hiz_status hiz_litmap_bind(hiz_litmap *litmap, uint32_t texture_unit, uint32_t uniform_binding)
{
    return hiz_pyramid_bind(litmap ? litmap->pyramid : NULL, texture_unit, uniform_binding);
}

static void write_record(const hiz_pyramid *pyramid, const hiz_litmap_rebuild_desc *desc,
                         uint32_t *record)
{
    const hiz_layout *layout = &pyramid->layout;
    hiz_layout_record(layout, record);
    /* A receiver may lie anywhere in its texel, as a sample may. */
    hiz_record_depth(&pyramid->conventions, (hiz_depth_precision){.is_multisampled = true}, record);
    hiz_record_origin(desc->origin, record + HIZ_AT_ORIGIN);
    for (uint32_t view = 0; view < layout->view_count; view++)
        hiz_record_view(&pyramid->conventions, layout->size, desc->light_matrix + 16 * view,
                        record + HIZ_AT_VIEWS + view * HIZ_VIEW_WORDS);
    record[HIZ_AT_BUILT_VIEWS] = layout->last_level == 0 ? layout->view_count : 0;
    record[HIZ_AT_HAS_FARTHEST] = false; /* so that the tests for occlusion keep off these keys */
    record[HIZ_AT_IS_LITMAP] = true;
    record[HIZ_AT_CASTER_PADDING] = hiz_float_word(desc->padding);
}

static hiz_status scatter_receivers(hiz_litmap *litmap, const hiz_source *source,
                                    const hiz_litmap_rebuild_desc *desc, const uint32_t *record)
{
    hiz_context *context = litmap->context;
    const uint32_t *size = source->viewport + 2;
    uint32_t job[RECEIVERS_WORDS] = {0}, camera_view[HIZ_VIEW_WORDS];
    /* Encoded depth is clamped to its range, whatever the matrix's planes do. */
    hiz_conventions camera = litmap->camera;
    camera.flags |= hiz_is_encoded(&camera) ? HIZ_VIEW_DEPTH_CLAMP : 0;
    hiz_source_describe(source, &camera, job);
    hiz_record_depth(&camera, source->precision, job + RECEIVERS_CAMERA);
    hiz_record_view(&camera, size, desc->camera_matrix, camera_view);
    memcpy(job + RECEIVERS_RECORD, record, HIZ_AT_VIEWS * sizeof *job);
    hiz_pass pass = {.kernel = hiz_kernel_receivers,
                     .variant = source->variant,
                     .job = job,
                     .job_words = RECEIVERS_WORDS,
                     .readers = HIZ_FOR_KERNELS,
                     .textures = {&source->texture},
                     .arrays = {[LITMAP_CELLS] = cells_of(litmap)}};
    for (uint32_t view = 0; view < litmap->pyramid->layout.view_count; view++) {
        const uint32_t *light_view = record + HIZ_AT_VIEWS + view * HIZ_VIEW_WORDS;
        HIZ_REQUIRE(context, hiz_transfer_describe(camera_view, light_view, job),
                    "camera_matrix has no inverse, or camera.depth_range is empty, so depth cannot "
                    "be traced back to the world");
        job[RECEIVERS_FIRST_CELL] = view * litmap->view_cells;
        uint32_t threads[] = {size[0], hiz_divide_up(size[1], RECEIVERS_DOWN)};
        HIZ_TRY(hiz_pass_run_grid(context, &pass, LITMAP_GROUP_WIDTH, threads, 1));
    }
    return HIZ_OK;
}

static hiz_status flatten_cells(hiz_litmap *litmap, const uint32_t *record)
{
    const hiz_pyramid *pyramid = litmap->pyramid;
    const hiz_layout *layout = &pyramid->layout;
    uint32_t job[LITMAP_RECORD + HIZ_CPU_RECORD_WORDS] = {[LITMAP_VIEW_CELLS] = litmap->view_cells};
    memcpy(job + LITMAP_RECORD, record, HIZ_CPU_RECORD_WORDS * sizeof *job);
    hiz_pass pass = hiz_building_pass(pyramid, hiz_kernel_litmap, job, sizeof job / sizeof *job);
    pass.arrays[LITMAP_CELLS] = cells_of(litmap);
    return hiz_pass_run_grid(litmap->context, &pass, LITMAP_GROUP_WIDTH, layout->texture_size,
                             layout->view_count);
}

static hiz_status build(hiz_litmap *litmap, const hiz_litmap_rebuild_desc *given)
{
    hiz_context *context = litmap->context;
    hiz_pyramid *pyramid = litmap->pyramid;
    hiz_litmap_rebuild_desc desc;
    hiz_source source;
    HIZ_TRY(HIZ_READ(context, "desc", given, &desc));
    HIZ_REQUIRE(context, desc.padding >= 0 && isfinite(desc.padding),
                "desc.padding is %g; give a number of texels, 0 or more", desc.padding);
    HIZ_TRY(hiz_check_projections(context, "light_matrix", &pyramid->conventions,
                                  pyramid->layout.size, desc.light_matrix,
                                  pyramid->layout.view_count));
    HIZ_TRY(hiz_check_origin(context, "origin", desc.origin));
    HIZ_TRY(hiz_source_open(context, desc.source, NULL, 1, &pyramid->source_copy, &source));
    HIZ_TRY(hiz_check_projections(context, "camera_matrix", &litmap->camera, source.viewport + 2,
                                  desc.camera_matrix, 1));

    uint32_t record[HIZ_CPU_RECORD_WORDS] = {0};
    write_record(pyramid, &desc, record);
    HIZ_TRY(hiz_clear(context, cells_of(litmap), HIZ_FOR_KERNELS));
    HIZ_TRY(scatter_receivers(litmap, &source, &desc, record));
    HIZ_TRY(flatten_cells(litmap, record));
    return hiz_nbuffer_build(pyramid);
}

static hiz_status build_or_forget(hiz_litmap *litmap, const hiz_litmap_rebuild_desc *desc)
{
    hiz_status status = build(litmap, desc);
    if (status != HIZ_OK)
        hiz_pyramid_forget(litmap->pyramid);
    return status;
}

hiz_status hiz_litmap_rebuild(hiz_litmap *litmap, const hiz_litmap_rebuild_desc *desc)
{
    return HIZ_CALL(litmap, litmap->context, build_or_forget(litmap, desc));
}
