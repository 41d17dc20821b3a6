/* The passes that turn a depth source into a pyramid. */
#include "lib/descriptor.h"
#include "lib/numbers.h"
#include "lib/projection.h"
#include "lib/pyramid.h"

hiz_pass hiz_building_pass(const hiz_pyramid *pyramid, hiz_kernel kernel, uint32_t *job,
                           uint32_t job_words)
{
    return (hiz_pass){
        .kernel = kernel,
        .job = job,
        .job_words = job_words,
        .readers = HIZ_FOR_LOOKUPS,
        .images = {{pyramid->keys.name, 0, -1, GL_READ_WRITE, pyramid->keys.shape.format}},
        .arrays = {hiz_span_in(&pyramid->record, hiz_table(HIZ_RECORD_WORDS, sizeof *job))}};
}

/* The last level that the first pass builds. */
static uint32_t reach_of_first_pass(const hiz_pyramid *pyramid)
{
    const hiz_layout *layout = &pyramid->layout;
    if (layout->is_nbuffer)
        return layout->first_level;
    bool merges_tiles = pyramid->context->gl.limits.has_image_atomics;
    return merges_tiles ? layout->last_level : hiz_min(layout->last_level, HIZ_TILE_LEVEL);
}

static uint32_t write_record(hiz_pyramid *pyramid, const hiz_rebuild_desc *desc,
                             const hiz_source *source, uint32_t *record)
{
    const hiz_layout *layout = &pyramid->layout;
    pyramid->generation = hiz_next_serial(pyramid->generation);
    record[HIZ_AT_GENERATION] = pyramid->generation << 1;
    record[HIZ_AT_BUILT_VIEWS] =
        reach_of_first_pass(pyramid) == layout->last_level ? layout->view_count : 0;
    hiz_layout_record(layout, record);
    hiz_record_depth(&pyramid->conventions, source->precision, record);
    hiz_record_origin(desc->origin, record + HIZ_AT_ORIGIN);
    for (uint32_t view = 0; view < layout->view_count; view++)
        hiz_record_view(&pyramid->conventions, layout->size, desc->world_to_clip + 16 * view,
                        record + HIZ_AT_VIEWS + view * HIZ_VIEW_WORDS);
    return HIZ_AT_VIEWS + layout->view_count * HIZ_VIEW_WORDS;
}

static hiz_status read_source(hiz_pyramid *pyramid, const hiz_rebuild_desc *desc,
                              const hiz_source *source)
{
    const hiz_layout *layout = &pyramid->layout;
    const hiz_gl_limits *limits = &pyramid->context->gl.limits;
    bool keeps_greatest = (layout->extremes != HIZ_EXTREME_NEAREST) ==
                          (pyramid->conventions.depth == HIZ_DEPTH_STANDARD);
    uint32_t job[REBUILD_RECORD + HIZ_CPU_RECORD_WORDS] = {
        [REBUILD_FLIP] = keeps_greatest ? FLIP_GREATEST : FLIP_LEAST,
        [REBUILD_LAST_LEVEL] = reach_of_first_pass(pyramid)};
    uint32_t record_words = write_record(pyramid, desc, source, job + REBUILD_RECORD);
    job[REBUILD_RECORD_VECTORS] = record_words / 4;
    hiz_source_describe(source, &pyramid->conventions, job);

    hiz_kernel kernel = layout->is_nbuffer ? hiz_kernel_blocks : hiz_kernel_rebuild;
    hiz_pass pass = hiz_building_pass(pyramid, kernel, job, REBUILD_RECORD + record_words);
    pass.variant = source->variant | (layout->extremes == HIZ_EXTREME_BOTH ? REBUILD_HAS_BOTH : 0);
    pass.textures[0] = &source->texture;
    if (layout->is_nbuffer)
        return hiz_pass_run_grid(pyramid->context, &pass, NBUFFER_GROUP_WIDTH, layout->texture_size,
                                 layout->view_count);
    pass.variant |= (layout->first_level == 0 ? REBUILD_HAS_PIXELS : 0) |
                    (limits->has_image_atomics ? REBUILD_HAS_ATOMICS : 0);
    return hiz_pass_run(pyramid->context, &pass,
                        hiz_divide_up(layout->size[0], 1 << HIZ_TILE_LEVEL),
                        hiz_divide_up(layout->size[1], 1 << HIZ_TILE_LEVEL), layout->view_count);
}

static hiz_status build_summit(hiz_pyramid *pyramid)
{
    uint32_t job[SUMMIT_WORDS] = {[SUMMIT_BUILT_VIEWS] = pyramid->layout.view_count,
                                  [SUMMIT_LAST_LEVEL] = pyramid->layout.last_level};
    hiz_pass pass = hiz_building_pass(pyramid, hiz_kernel_summit, job, SUMMIT_WORDS);
    return hiz_pass_run(pyramid->context, &pass, pyramid->keys.shape.layers, 1, 1);
}

static void remember_rebuild(hiz_pyramid *pyramid, const hiz_rebuild_desc *desc,
                             const hiz_source *source)
{
    memcpy(pyramid->last_rebuild.world_to_clip, desc->world_to_clip,
           pyramid->layout.view_count * sizeof(float[16]));
    for (int axis = 0; axis < 3; axis++)
        pyramid->last_rebuild.origin[axis] = desc->origin ? desc->origin[axis] : 0;
    pyramid->last_rebuild.precision = source->precision;
}

hiz_status hiz_pyramid_build(hiz_pyramid *pyramid, const hiz_rebuild_desc *given)
{
    hiz_context *context = pyramid->context;
    const hiz_layout *layout = &pyramid->layout;
    hiz_rebuild_desc desc;
    hiz_source source;
    HIZ_TRY(HIZ_READ(context, "desc", given, &desc));
    HIZ_TRY(hiz_check_flags(context, "desc.flags", desc.flags, 0));
    HIZ_TRY(hiz_check_projections(context, "world_to_clip", &pyramid->conventions, layout->size,
                                  desc.world_to_clip, layout->view_count));
    HIZ_TRY(hiz_check_origin(context, "origin", desc.origin));
    HIZ_TRY(hiz_source_open(context, desc.source, layout->size, layout->view_count,
                            &pyramid->source_copy, &source));

    HIZ_TRY(read_source(pyramid, &desc, &source));
    if (!context->is_rehearsing)
        remember_rebuild(pyramid, &desc, &source);
    if (reach_of_first_pass(pyramid) < layout->last_level)
        HIZ_TRY(layout->is_nbuffer ? hiz_nbuffer_build(pyramid) : build_summit(pyramid));
    return pyramid->mipmap_kind ? hiz_mipmap_fill(pyramid, &source) : HIZ_OK;
}

static hiz_status build_or_forget(hiz_pyramid *pyramid, const hiz_rebuild_desc *desc)
{
    hiz_status status = hiz_pyramid_build(pyramid, desc);
    pyramid->is_built = true;
    if (status != HIZ_OK)
        hiz_pyramid_forget(pyramid);
    return status;
}

hiz_status hiz_pyramid_rebuild(hiz_pyramid *pyramid, const hiz_rebuild_desc *desc)
{
    return HIZ_CALL(pyramid, pyramid->context, build_or_forget(pyramid, desc));
}
