/* A tree on the GPU, and the passes that walk it. */
#include "lib/numbers.h"
#include "lib/query.h"
#include "lib/tree.h"

#include <math.h>
#include <stdlib.h>

enum { WORD = sizeof(uint32_t) };
/* Only the GPU knows how many runs are listed. So many groups take them in turn, which is quicker
 * than an indirect dispatch. */
enum { LEAF_GROUPS = 1024 };
enum { FILLERS_PER_TESTER = 8 };
/* So many walks of the largest tree still fit the counter. */
enum { MAX_WALKS = 1024 };

struct hiz_hierarchy {
    hiz_context *context;
    hiz_tree tree;
    uint32_t shape;
    hiz_gl_buffer nodes, queue;
    uint32_t walks; /* since the queue's counter was zeroed */
};

static hiz_span queue_table(const hiz_tree *tree)
{
    return hiz_table(TREE_RUNS + tree->counts[HIZ_BRANCHES], WORD);
}

static hiz_span level_nodes(const hiz_hierarchy *hierarchy, uint32_t first, uint32_t last)
{
    const uint32_t *starts = hierarchy->tree.starts;
    hiz_span span = hiz_table(starts[last + 1] - starts[first], sizeof(hiz_node));
    span.offset = (uint64_t)starts[first] * sizeof(hiz_node);
    return hiz_span_in(&hierarchy->nodes, span);
}

static hiz_status upload_nodes(hiz_hierarchy *hierarchy, const hiz_object_set *objects)
{
    hiz_context *context = hierarchy->context;
    const hiz_span *span = &objects->bounds;
    uint64_t bytes = hierarchy->tree.starts[HIZ_TREE_LEVELS] * sizeof(hiz_node);
    HIZ_TRY(hiz_reserve(context, &hierarchy->nodes, bytes, GL_STATIC_DRAW, "hiz hierarchy"));

    hiz_node *nodes = malloc(hiz_max(bytes, 1));
    char *copy = span->buffer ? malloc(hiz_max(hiz_span_bytes(span), 1)) : NULL;
    const char *bounds = span->buffer ? copy : (const char *)span->memory + span->offset;
    hiz_status status = copy ? hiz_span_download(context, span, copy) : HIZ_OK;
    if (status == HIZ_OK) {
        if (nodes && bounds && hiz_tree_build(&hierarchy->tree, objects, bounds, nodes))
            hiz_gl_buffer_write(&context->gl, hierarchy->nodes.name, 0, bytes, nodes);
        else
            status = HIZ_FAIL(context, HIZ_ERROR_MEMORY, "out of memory for a tree of %u objects",
                              objects->count);
    }
    free(copy);
    free(nodes);
    return status;
}

static hiz_status create_queue(hiz_hierarchy *hierarchy)
{
    const hiz_span queue = queue_table(&hierarchy->tree);
    const uint32_t head[TREE_RUNS] = {0};
    HIZ_TRY(hiz_reserve(hierarchy->context, &hierarchy->queue, hiz_span_bytes(&queue),
                        GL_DYNAMIC_COPY, "hiz queue"));
    hiz_gl_buffer_write(&hierarchy->context->gl, hierarchy->queue.name, 0, sizeof head, head);
    return HIZ_OK;
}

static hiz_status set_up(hiz_hierarchy *hierarchy, const hiz_objects *given)
{
    hiz_context *context = hierarchy->context;
    const hiz_gl_limits *limits = &context->gl.limits;
    hiz_object_set objects;
    HIZ_TRY(hiz_objects_read(context, given, &objects));
    HIZ_REQUIRE(context, objects.shape != HIZ_SHAPE_SPRITE,
                "objects.shape is HIZ_SHAPE_SPRITE, but a hierarchy holds boxes or spheres");
    HIZ_REQUIRE(context, !objects.transform_layout,
                "objects.transforms is set, but a hierarchy is static; give world-space bounds");
    HIZ_REQUIRE(context, !objects.live_count.count,
                "objects.live_count is set, but a hierarchy is static; leave it out");
    uint64_t most = limits->storage_bytes / sizeof(hiz_node);
    if (objects.count > most)
        return HIZ_FAIL(context, HIZ_ERROR_LIMIT,
                        "objects.count is %u, but this driver's limits allow a hierarchy only %u; "
                        "split it",
                        objects.count, (uint32_t)most);
    hierarchy->shape = objects.shape;
    hierarchy->tree = hiz_tree_plan(objects.count);
    if (objects.count > 0)
        HIZ_TRY(upload_nodes(hierarchy, &objects));
    return create_queue(hierarchy);
}

static hiz_status create(hiz_context *context, const hiz_objects *objects,
                         hiz_hierarchy **hierarchy)
{
    HIZ_REQUIRE(context, hierarchy, "hierarchy is NULL; pass where the handle should go");
    hiz_hierarchy *created = hiz_handle_allocate(context, sizeof *created);
    if (!created)
        return HIZ_ERROR_MEMORY;
    created->context = context;
    hiz_status status = set_up(created, objects);
    if (status == HIZ_OK)
        *hierarchy = created;
    else
        hiz_hierarchy_destroy(created);
    return status;
}

hiz_status hiz_hierarchy_create(hiz_context *context, const hiz_objects *objects,
                                hiz_hierarchy **hierarchy)
{
    if (hierarchy)
        *hierarchy = NULL;
    return HIZ_CALL(context, context, create(context, objects, hierarchy));
}

void hiz_hierarchy_destroy(hiz_hierarchy *hierarchy)
{
    if (!hierarchy)
        return;
    if (!hierarchy->context->is_lost) {
        hiz_gl_buffer_destroy(&hierarchy->context->gl, &hierarchy->nodes);
        hiz_gl_buffer_destroy(&hierarchy->context->gl, &hierarchy->queue);
    }
    hiz_handle_free(hierarchy->context, hierarchy);
}

hiz_status hiz_hierarchy_leaves(hiz_context *context, const hiz_hierarchy *hierarchy,
                                hiz_object_set *leaves)
{
    HIZ_REQUIRE(context, hierarchy->context == context,
                "desc.hierarchy was made from another hiz_context");
    *leaves = (hiz_object_set){.count = hierarchy->tree.counts[HIZ_LEAVES],
                               .shape = hierarchy->shape,
                               .second_part = offsetof(hiz_node, second),
                               .bounds = level_nodes(hierarchy, HIZ_LEAVES, HIZ_LEAVES)};
    return HIZ_OK;
}

/* Writing the results takes far longer than the tests, so many more groups fill than test. Those
 * that test are spread over the first half, to end before the fill does. */
static hiz_status test_branches(const hiz_hierarchy *hierarchy, hiz_pass pass, bool is_first)
{
    const uint32_t *counts = hierarchy->tree.counts;
    uint32_t job[QUERY_WORDS];
    pass.job = memcpy(job, pass.job, sizeof job);
    pass.kernel = hiz_kernel_branches;
    pass.arrays[OBJECTS_BOUNDS] = level_nodes(hierarchy, HIZ_BRANCHES, HIZ_ROOTS);
    pass.readers = GL_SHADER_STORAGE_BARRIER_BIT;
    hiz_set_precision(&pass, 0);
    job[OBJECTS_SHAPE] = HIZ_SHAPE_MIN_MAX;
    job[QUERY_MIN_SIZE] = 0;
    /* A node does not know how steep its leaves are, so no depth may hide it. */
    if (job[QUERY_OFFSET_FACTOR])
        job[QUERY_OFFSET_UNITS] = hiz_float_word(INFINITY);
    uint32_t testers =
        hiz_divide_up(counts[HIZ_BRANCHES], hierarchy->context->gl.limits.group_size);
    uint32_t groups = testers;
    if (is_first) {
        job[QUERY_TREE_FILL] = counts[HIZ_LEAVES];
        groups = hiz_min(FILLERS_PER_TESTER * testers, HIZ_MAX_GROUPS);
    }
    job[QUERY_TREE_TEST_SPACING] = hiz_max(groups / 2 / testers, 1);
    return hiz_pass_share(hierarchy->context, &pass, counts[HIZ_BRANCHES], groups);
}

static hiz_status test_leaves(const hiz_hierarchy *hierarchy, hiz_pass pass, uint32_t precision)
{
    const uint32_t *counts = hierarchy->tree.counts;
    uint32_t groups = LEAF_GROUPS;
    pass.kernel = hiz_kernel_leaves;
    pass.job[QUERY_RUN_SHIFT] = TREE_FAN_SHIFT;
    if (precision == HIZ_PRECISION_TIGHT) {
        pass.kernel = hiz_kernel_descend;
        pass.job[QUERY_RUN_SHIFT] = DESCENT_LEAF_RUN_SHIFT;
        hiz_set_precision(&pass, 0);
        groups = DESCENT_BUSY_GROUPS;
    }
    return hiz_pass_share(hierarchy->context, &pass, counts[HIZ_LEAVES],
                          hiz_min(counts[HIZ_BRANCHES], groups));
}

/* By a copy, which conditional rendering cannot drop. */
static uint32_t next_base(hiz_hierarchy *hierarchy)
{
    hiz_gl *gl = &hierarchy->context->gl;
    const GLuint queue = hierarchy->queue.name;
    if (hierarchy->walks == MAX_WALKS) {
        hiz_gl_buffer_copy(gl, queue, TREE_ZERO * WORD, queue, TREE_RUN_COUNT * WORD, WORD);
        hierarchy->walks = 0;
    }
    return hierarchy->walks++ * hierarchy->tree.counts[HIZ_BRANCHES];
}

hiz_status hiz_hierarchy_walk(const hiz_query *query, hiz_pass *pass, uint32_t view, bool is_first)
{
    hiz_hierarchy *hierarchy = query->desc.hierarchy;
    const hiz_output_set *outputs = &query->outputs;
    hiz_context *context = hierarchy->context;

    /* A subtree counts as occluded, unless the outputs would show that it is outside. */
    bool has_one_view = query->desc.view_mask == 1U << view;
    bool shows_reasons = outputs->format == HIZ_RESULT_REASON || outputs->totals.buffer;
    hiz_outputs_attach(outputs, view, !has_one_view, pass);
    pass->variant |= OBJECTS_ARE_IN_TREE;
    pass->job[QUERY_TREE_BASE] = context->is_rehearsing ? 0 : next_base(hierarchy);
    pass->job[QUERY_TREE_LISTS_OUTSIDE] = has_one_view && shows_reasons;
    pass->job[QUERY_TREE_COUNTS_TESTS] = query->test_count.buffer != 0;
    pass->arrays[0].objects_per_element = 0;
    pass->arrays[TREE_QUEUE] = hiz_span_in(&hierarchy->queue, queue_table(&hierarchy->tree));
    pass->arrays[TREE_TEST_COUNT] = pass->arrays[TREE_QUEUE];
    if (query->test_count.buffer) {
        pass->arrays[TREE_TEST_COUNT] = query->test_count;
        pass->readers = HIZ_FOR_HOST;
        if (is_first)
            HIZ_TRY(hiz_clear(context, query->test_count, HIZ_FOR_HOST));
    }
    if (query->objects.count == 0)
        return HIZ_OK;
    HIZ_TRY(test_branches(hierarchy, *pass, is_first));
    return test_leaves(hierarchy, *pass, query->desc.precision);
}
