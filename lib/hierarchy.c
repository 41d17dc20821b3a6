/* A tree on the GPU, and the passes that walk it. */
#include "lib/numbers.h"
#include "lib/query.h"
#include "lib/tree.h"

#include <stdlib.h>

enum { WORD = sizeof(uint32_t), QUEUE_HEAD_WORDS = TREE_RUN_COUNT(TREE_MAX_LEVELS) };
/* Only the GPU knows how many runs a level has. So many groups take them in turn, which is quicker
 * than an indirect dispatch. */
enum { LEVEL_GROUPS = 1024, FILLED_BY_GROUP = 2048 };

struct hiz_hierarchy {
    hiz_context *context;
    hiz_tree tree;
    uint32_t shape;
    hiz_gl_buffer nodes, queue;
};

static uint32_t run_count(const hiz_tree *tree, uint32_t level)
{
    return hiz_divide_up(tree->counts[level], 1 << TREE_FAN_SHIFT);
}

/* The word of the queue at which a level's list starts. */
static uint32_t list_start(const hiz_tree *tree, uint32_t level)
{
    uint32_t start = QUEUE_HEAD_WORDS;
    for (uint32_t below = 0; below < level; below++)
        start += run_count(tree, below);
    return start;
}

/* The roots have no list. */
static uint32_t queue_words(const hiz_tree *tree)
{
    return list_start(tree, tree->level_count - 1);
}

static hiz_span level_nodes(const hiz_hierarchy *hierarchy, uint32_t level)
{
    hiz_span span = hiz_table(hierarchy->tree.counts[level], sizeof(hiz_node));
    span.offset = (uint64_t)hierarchy->tree.starts[level] * sizeof(hiz_node);
    return hiz_span_in(&hierarchy->nodes, span);
}

/* Through a buffer of our own, because the host's need not allow mapping. */
static hiz_status download(hiz_context *context, const hiz_span *span, void *copy)
{
    hiz_gl *gl = &context->gl;
    hiz_gl_buffer staging = {0};
    uint64_t bytes = hiz_span_bytes(span);
    hiz_status status = hiz_reserve(context, &staging, bytes, GL_STREAM_READ, "hiz bounds");
    if (status == HIZ_OK) {
        hiz_gl_buffer_copy(gl, span->buffer, span->offset, staging.name, 0, bytes);
        if (!hiz_gl_buffer_read(gl, staging.name, bytes, copy))
            status = HIZ_FAIL(context, HIZ_ERROR_MEMORY, "the driver could not map the bounds");
    }
    hiz_gl_buffer_destroy(gl, &staging);
    return status;
}

static hiz_status upload_nodes(hiz_hierarchy *hierarchy, const hiz_object_set *objects)
{
    hiz_context *context = hierarchy->context;
    const hiz_span *span = &objects->bounds;
    uint64_t bytes = hierarchy->tree.starts[hierarchy->tree.level_count] * sizeof(hiz_node);
    HIZ_TRY(hiz_reserve(context, &hierarchy->nodes, bytes, GL_STATIC_DRAW, "hiz hierarchy"));

    hiz_node *nodes = malloc(hiz_max(bytes, 1));
    char *copy = span->buffer ? malloc(hiz_max(hiz_span_bytes(span), 1)) : NULL;
    const char *bounds = span->buffer ? copy : (const char *)span->memory + span->offset;
    hiz_status status = copy ? download(context, span, copy) : HIZ_OK;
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

/* Without objects there is no pass to set the count of tests. */
static hiz_status create_queue(hiz_hierarchy *hierarchy)
{
    const hiz_tree *tree = &hierarchy->tree;
    const uint32_t none = 0;
    HIZ_TRY(hiz_reserve(hierarchy->context, &hierarchy->queue, (uint64_t)queue_words(tree) * WORD,
                        GL_DYNAMIC_COPY, "hiz queue"));
    hiz_gl_buffer_write(&hierarchy->context->gl, hierarchy->queue.name, TREE_TESTS, WORD, &none);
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
    *leaves = (hiz_object_set){.count = hierarchy->tree.counts[0],
                               .shape = hierarchy->shape,
                               .second_part = offsetof(hiz_node, second),
                               .bounds = level_nodes(hierarchy, 0)};
    return HIZ_OK;
}

static hiz_status test_leaves(const hiz_query *query, hiz_pass *pass)
{
    const hiz_hierarchy *hierarchy = query->desc.hierarchy;
    uint32_t groups = LEVEL_GROUPS;
    if (query->desc.precision == HIZ_PRECISION_TIGHT) {
        pass->kernel = hiz_kernel_descend;
        hiz_set_precision(pass, 0);
        groups = DESCENT_BUSY_GROUPS;
    }
    return hiz_pass_share(hierarchy->context, pass, hierarchy->tree.counts[0],
                          hiz_min(run_count(&hierarchy->tree, 0), groups));
}

static hiz_status test_branches(const hiz_hierarchy *hierarchy, hiz_pass *pass, uint32_t level)
{
    const hiz_tree *tree = &hierarchy->tree;
    uint32_t *job = pass->job;
    uint32_t filled = job[QUERY_TREE_IS_FIRST_VIEW] ? run_count(tree, 0) : 0;
    uint32_t share = hiz_divide_up(filled, tree->level_count - 1) << TREE_FAN_SHIFT;
    job[QUERY_TREE_FILL] = share * (level - 1);
    job[QUERY_TREE_FILL + 1] = hiz_min((uint64_t)share * level, tree->counts[0]);
    job[QUERY_TREE_NEXT_LIST] = list_start(tree, level - 1);
    job[OBJECTS_SHAPE] = HIZ_SHAPE_MIN_MAX;
    job[QUERY_MIN_SIZE] = 0;
    hiz_set_precision(pass, HIZ_PRECISION_FAST);
    pass->readers = GL_SHADER_STORAGE_BARRIER_BIT;
    uint32_t groups =
        hiz_max(hiz_min(run_count(tree, level), LEVEL_GROUPS), share / FILLED_BY_GROUP);
    return hiz_pass_share(hierarchy->context, pass, tree->counts[level], groups);
}

static hiz_status test_level(const hiz_query *query, hiz_pass pass, uint32_t level)
{
    const hiz_hierarchy *hierarchy = query->desc.hierarchy;
    uint32_t job[QUERY_WORDS];
    pass.job = memcpy(job, pass.job, sizeof job);
    pass.arrays[OBJECTS_BOUNDS] = level_nodes(hierarchy, level);
    job[QUERY_TREE_LEVEL] = level;
    job[QUERY_TREE_DEPTH] = hierarchy->tree.level_count - 1 - level;
    job[QUERY_TREE_LIST] = list_start(&hierarchy->tree, level);
    return level > 0 ? test_branches(hierarchy, &pass, level) : test_leaves(query, &pass);
}

hiz_status hiz_hierarchy_walk(const hiz_query *query, hiz_pass *pass, uint32_t view, bool is_first)
{
    const hiz_hierarchy *hierarchy = query->desc.hierarchy;
    const hiz_tree *tree = &hierarchy->tree;
    const hiz_output_set *outputs = &query->outputs;
    hiz_context *context = hierarchy->context;

    /* A subtree counts as occluded, unless the outputs would show that it is outside. */
    bool has_one_view = query->desc.view_mask == 1U << view;
    bool shows_reasons = outputs->format == HIZ_RESULT_REASON || outputs->totals.buffer;
    bool is_filled = !is_first || tree->level_count > 1;
    hiz_outputs_attach(outputs, view, is_filled && !has_one_view, pass);
    pass->kernel = hiz_kernel_walk;
    pass->variant |= OBJECTS_ARE_IN_TREE;
    pass->job[QUERY_RUN_SHIFT] = TREE_FAN_SHIFT;
    pass->job[QUERY_TREE_LISTS_OUTSIDE] = has_one_view && shows_reasons;
    pass->job[QUERY_TREE_COUNTS_TESTS] = query->test_count.buffer != 0;
    pass->job[QUERY_TREE_IS_FIRST_VIEW] = is_first;
    pass->arrays[0].objects_per_element = 0;
    pass->arrays[TREE_QUEUE] = hiz_span_in(&hierarchy->queue, hiz_table(queue_words(tree), WORD));

    for (uint32_t level = tree->level_count; tree->counts[0] > 0 && level-- > 0;)
        HIZ_TRY(test_level(query, *pass, level));
    if (!context->is_rehearsing && query->test_count.buffer) {
        hiz_gl_barrier(&context->gl, GL_BUFFER_UPDATE_BARRIER_BIT);
        hiz_gl_buffer_copy(&context->gl, hierarchy->queue.name, TREE_TESTS,
                           query->test_count.buffer, query->test_count.offset, WORD);
    }
    return HIZ_OK;
}
