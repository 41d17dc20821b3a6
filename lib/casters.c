/* Culls shadow casters against a litmap, and bounds their shadows. */
#include "lib/descriptor.h"
#include "lib/litmap.h"
#include "lib/numbers.h"
#include "lib/query.h"

typedef struct {
    hiz_caster_desc desc;
    hiz_object_set objects;
    hiz_output_set outputs;
    hiz_span intervals;
    hiz_span answers; /* for one view at a time: a reason, then an interval */
} caster_query;

static hiz_status check_light_depth(const hiz_litmap *litmap, const hiz_pyramid *light_depth)
{
    hiz_context *context = litmap->context;
    uint32_t view_count = litmap->pyramid->layout.view_count;
    HIZ_REQUIRE(context, light_depth->context == context,
                "desc.light_depth belongs to another hiz_context");
    HIZ_REQUIRE(context, light_depth->layout.view_count == view_count,
                "desc.light_depth has a view_count of %u, but the litmap's is %u",
                light_depth->layout.view_count, view_count);
    HIZ_REQUIRE(context, light_depth->layout.extremes & HIZ_EXTREME_FARTHEST,
                "desc.light_depth needs the farthest depth; create it with that in its extremes");
    return HIZ_OK;
}

/* Each view's intervals are written before the next view reads the objects. */
static hiz_status check_intervals(hiz_context *context, const caster_query *query)
{
    hiz_span part = query->intervals;
    part.element_bytes = 2 * sizeof(float);
    for (uint32_t views = query->desc.view_mask; views;
         views >>= 1, part.offset += part.element_bytes) {
        if (!(views & 1))
            continue;
        HIZ_TRY(hiz_outputs_check_apart(context, &query->outputs, "desc.intervals", &part));
        HIZ_REQUIRE(context, views == 1 || !hiz_objects_collide(&query->objects, &part),
                    "desc.intervals overlaps the objects, which later views still need; give it "
                    "its own place");
    }
    return HIZ_OK;
}

static hiz_status read_query(const hiz_litmap *litmap, const hiz_caster_desc *given,
                             caster_query *query)
{
    hiz_context *context = litmap->context;
    hiz_caster_desc *desc = &query->desc;
    uint32_t view_count = litmap->pyramid->layout.view_count;
    HIZ_TRY(HIZ_READ(context, "desc", given, desc));
    HIZ_TRY(hiz_check_flags(context, "desc.flags", desc->flags, 0));
    HIZ_TRY(hiz_check_margin(context, desc->margin));
    HIZ_TRY(hiz_read_view_mask(context, view_count, &desc->view_mask));
    HIZ_TRY(hiz_objects_read(context, desc->objects, &query->objects));
    HIZ_REQUIRE(context, query->objects.shape != HIZ_SHAPE_SPRITE,
                "objects.shape is HIZ_SHAPE_SPRITE, which has no size in the world; use spheres");
    HIZ_REQUIRE(context, desc->outputs || desc->intervals,
                "desc asks for nothing; set outputs or intervals");
    if (desc->light_depth)
        HIZ_TRY(check_light_depth(litmap, desc->light_depth));
    query->intervals = hiz_per_object(query->objects.count, view_count * 2 * sizeof(float));
    if (desc->intervals)
        HIZ_TRY(hiz_read_output(context, "intervals", desc->intervals, &query->intervals));
    if (desc->outputs)
        HIZ_TRY(hiz_outputs_read(context, desc->outputs, query->objects.count, &query->outputs));
    query->outputs.views = desc->view_mask;
    return check_intervals(context, query);
}

static hiz_status prepare(hiz_context *context, caster_query *query)
{
    hiz_gl_buffer *scratch = &context->scratch[HIZ_SCRATCH_CASTERS];
    hiz_span answers =
        hiz_per_object(query->objects.count, CASTERS_ANSWER_WORDS * sizeof(uint32_t));
    HIZ_TRY(
        hiz_reserve(context, scratch, hiz_span_bytes(&answers), GL_DYNAMIC_COPY, "hiz casters"));
    query->answers = hiz_span_in(scratch, answers);
    HIZ_TRY(hiz_objects_upload(context, &query->objects));
    bool has_one_view = (query->desc.view_mask & (query->desc.view_mask - 1)) == 0;
    uint32_t shortcuts = has_one_view ? HIZ_SHORTCUT_TO_RESULTS : HIZ_NO_SHORTCUT;
    return query->desc.outputs ? hiz_outputs_prepare(context, &query->outputs, shortcuts) : HIZ_OK;
}

/* An ordinary query, whose reasons become the first word of the answers. Its padding keeps a caster
 * that looks out past an occluder's edge by less than a texel. */
static hiz_status ask_light_depth(const caster_query *query, uint32_t view)
{
    hiz_span reasons = query->answers;
    reasons.element_bytes = sizeof(uint32_t);
    hiz_query ordinary = {.desc = {.precision = HIZ_PRECISION_TIGHT,
                                   .padding = 1,
                                   .margin = query->desc.margin,
                                   .view_mask = 1U << view},
                          .objects = query->objects,
                          .outputs = {.count = reasons.count,
                                      .format = HIZ_RESULT_REASON,
                                      .shortcut = HIZ_SHORTCUT_TO_RESULTS,
                                      .verdicts = reasons}};
    return hiz_query_run(query->desc.light_depth, &ordinary);
}

static hiz_status judge(const hiz_litmap *litmap, const caster_query *query, uint32_t view)
{
    hiz_context *context = litmap->context;
    if (query->desc.light_depth)
        HIZ_TRY(ask_light_depth(query, view));
    uint32_t job[CASTERS_WORDS] = {[CASTERS_VIEW] = view,
                                   [CASTERS_MARGIN] = hiz_float_word(query->desc.margin),
                                   [CASTERS_HAS_LIGHT_DEPTH] = query->desc.light_depth != NULL};
    hiz_pass pass = {.kernel = hiz_kernel_casters,
                     .job = job,
                     .job_words = CASTERS_WORDS,
                     .readers = HIZ_FOR_KERNELS,
                     .arrays = {query->answers}};
    hiz_pyramid_attach(litmap->pyramid, &pass);
    hiz_objects_attach(context, &query->objects, false, &pass);
    return hiz_pass_sweep(context, &pass, query->objects.count, context->gl.limits.group_size);
}

static hiz_status hand_out(hiz_context *context, const caster_query *query, uint32_t view)
{
    const hiz_caster_desc *desc = &query->desc;
    uint32_t job[INTERVALS_WORDS] = {[STORE_VIEW] = view,
                                     [INTERVALS_HAS_VERDICTS] = desc->outputs != NULL,
                                     [INTERVALS_ARE_WANTED] = desc->intervals != NULL};
    /* Every block that the shader declares needs a buffer, written or not. */
    hiz_pass pass = {.kernel = hiz_kernel_intervals,
                     .job = job,
                     .job_words = INTERVALS_WORDS,
                     .arrays = {query->answers, query->answers,
                                desc->intervals ? query->intervals : query->answers}};
    if (desc->outputs)
        hiz_outputs_attach(&query->outputs, view, desc->view_mask & ((1U << view) - 1), &pass);
    if (desc->intervals)
        pass.readers = HIZ_FOR_HOST;
    return hiz_pass_sweep(context, &pass, query->objects.count, context->gl.limits.group_size);
}

static hiz_status run_passes(const hiz_litmap *litmap, const caster_query *query)
{
    for (uint32_t view = 0; view < litmap->pyramid->layout.view_count; view++) {
        if (query->desc.view_mask >> view & 1) {
            HIZ_TRY(judge(litmap, query, view));
            HIZ_TRY(hand_out(litmap->context, query, view));
        }
    }
    return query->desc.outputs ? hiz_outputs_emit(litmap->context, &query->outputs) : HIZ_OK;
}

static hiz_status query_casters(const hiz_litmap *litmap, const hiz_caster_desc *desc)
{
    hiz_context *context = litmap->context;
    caster_query query = {0};
    HIZ_TRY(read_query(litmap, desc, &query));
    HIZ_TRY(prepare(context, &query));
    context->is_rehearsing = true;
    HIZ_TRY(run_passes(litmap, &query));
    HIZ_TRY(hiz_end_rehearsal(context));
    return run_passes(litmap, &query);
}

hiz_status hiz_query_casters(hiz_litmap *litmap, const hiz_caster_desc *desc)
{
    return HIZ_CALL(litmap, litmap->context, query_casters(litmap, desc));
}
