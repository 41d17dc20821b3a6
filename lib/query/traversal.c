#include "lib/query/traversal.h"

#include "lib/base/numbers.h"
#include "lib/output/emit.h"
#include "lib/query/hierarchy.h"

#include <math.h>

HIZ_KERNEL(bvh_branches);
HIZ_KERNEL(bvh_leaves);

/* For a descent, a branch's leaves are spread over several workgroups. */
enum { LOG2_DESCENT_RUN = 2 };
enum { PRESETTERS_PER_TESTER = 8 };
/* The queue's counter can hold this many traversals of the largest BVH. */
enum { MAX_TRAVERSALS = 1024 };

/* A query sets a number aside for every view up to its last. Before the numbers run out, they
 * start again from 0. */
static uint32_t numbers_needed(const hiz_query *query)
{
    return hiz_log2_up(query->desc.view_mask + 1);
}

static uint32_t first_number(const hiz_query *query)
{
    uint32_t next = query->desc.hierarchy->traversals;
    return next + numbers_needed(query) <= MAX_TRAVERSALS ? next : 0;
}

void hiz_traversal_end(const hiz_query *query)
{
    query->desc.hierarchy->traversals = first_number(query) + numbers_needed(query);
}

/* Presetting the results takes far longer than the tests, so it gets many more workgroups. Those
 * that also test are spread over the first half, so that they finish before the others. */
static hiz_status append_branches(const hiz_hierarchy *hierarchy, hiz_pass pass,
                                  hiz_query_parameters parameters, bool is_first)
{
    const uint32_t *counts = hierarchy->bvh.counts;
    pass.kernel = &bvh_branches_kernel;
    pass.parameters = &parameters.dispatch;
    pass.variant = (pass.variant & ~OBJECTS_SHAPE_MASK) | OBJECTS_SHAPE(HIZ_SHAPE_MIN_MAX);
    pass.arrays[OBJECTS_BOUNDS_BINDING].view =
        hiz_hierarchy_nodes(hierarchy, HIZ_BRANCHES, HIZ_ROOTS);
    parameters.min_size = 0;
    /* A node does not know how steep its leaves are, so no depth may hide it. */
    if (parameters.offset_factor > 0)
        parameters.offset_units = INFINITY;
    uint32_t testers =
        hiz_divide_up(counts[HIZ_BRANCHES], hierarchy->context->gpu->limits.workgroup_size);
    uint32_t workgroups = testers;
    if (is_first) {
        parameters.bvh.preset_count = counts[HIZ_LEAVES];
        workgroups = hiz_min(PRESETTERS_PER_TESTER * testers, HIZ_MAX_WORKGROUPS);
    }
    parameters.bvh.test_spacing = hiz_max(workgroups / 2 / testers, 1);
    return hiz_dispatch_looping(hierarchy->context, &pass, counts[HIZ_BRANCHES], workgroups);
}

static hiz_status append_leaves(const hiz_hierarchy *hierarchy, hiz_pass *pass,
                                hiz_query_parameters *parameters, uint32_t precision)
{
    const uint32_t *counts = hierarchy->bvh.counts;
    pass->kernel = &bvh_leaves_kernel;
    pass->variant |= QUERY_PRECISION(precision);
    parameters->log2_run = precision >= HIZ_PRECISION_TIGHT ? LOG2_DESCENT_RUN : BVH_LOG2_FAN_OUT;
    return hiz_dispatch_looping(hierarchy->context, pass, counts[HIZ_LEAVES],
                                hiz_min(counts[HIZ_BRANCHES], BVH_LEAF_WORKGROUPS));
}

hiz_status hiz_traversal_append(const hiz_query *query, hiz_pass *pass,
                                hiz_query_parameters *parameters)
{
    const hiz_hierarchy *hierarchy = query->desc.hierarchy;
    const hiz_output_set *outputs = &query->outputs;
    hiz_context *context = hierarchy->context;
    bool is_first = hiz_is_first_view(query->desc.view_mask, parameters->view);
    bool has_one_view = hiz_is_one_view(query->desc.view_mask);
    bool counts_tests = hiz_has_buffer(&query->test_count);
    if (is_first && counts_tests)
        HIZ_TRY(hiz_dispatch_clear(context, query->test_count));
    if (query->objects.count == 0)
        return HIZ_OK;
    if (is_first && first_number(query) < hierarchy->traversals)
        HIZ_TRY(hiz_gpu_fill(context->gpu, &hierarchy->queue, 0, HIZ_WORD));

    /* A skipped branch counts as occluded, unless the outputs would show that it is outside. */
    bool shows_reasons = outputs->format == HIZ_RESULT_REASON || hiz_has_buffer(&outputs->totals);
    parameters->bvh = (hiz_bvh_parameters){.queue_base = (first_number(query) + parameters->view) *
                                                         hierarchy->bvh.counts[HIZ_BRANCHES],
                                           .queues_outside = has_one_view && shows_reasons,
                                           .counts_tests = counts_tests};
    parameters->store = hiz_pass_stores_results(pass, outputs, !has_one_view);
    parameters->objects = hiz_pass_reads_objects(context, pass, &query->objects);
    pass->arrays[STORE_BINDING].view.objects_per_element = 0;
    pass->arrays[BVH_QUEUE_BINDING] = hiz_writing(hiz_hierarchy_queue(hierarchy));
    pass->arrays[BVH_TEST_COUNT_BINDING] = hiz_writing(query->test_count);
    HIZ_TRY(append_branches(hierarchy, *pass, *parameters, is_first));
    return append_leaves(hierarchy, pass, parameters, query->desc.precision);
}
