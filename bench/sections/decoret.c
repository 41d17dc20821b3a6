/* Counts the depth tests in a frame, as Décoret's N-buffer paper does. A rasterised box costs one
 * test for each fragment, and an N-buffer query costs a single lookup. */
#include "bench/queries.h"
#include "bench/raster.h"
#include "tools/memory.h"
#include "tools/oracle.h"

#include <string.h>
#include <sys/param.h>

enum { RASTER_FLAT, RASTER_BVH, PYRAMID_FLAT, PYRAMID_BVH, NBUFFER_FLAT, NBUFFER_BVH, METHODS };
static const char *const names[METHODS] = {"rasterised, flat",       "rasterised, hierarchy",
                                           "Hi-Z lookups, flat",     "Hi-Z lookups, hierarchy",
                                           "N-buffer lookups, flat", "N-buffer lookups, hierarchy"};

typedef struct {
    double boxes_tested, depth_tests, kept;
    bool wrong;
} cost;

/* The rasteriser's BVH is laid out as a binary heap: node i has children 2i + 1 and 2i + 2, and the
 * second half of the nodes are the objects. */
typedef struct {
    scene nodes;
    renderer painter;
    uint32_t first_leaf;
} bvh;

#define BY_CENTRE(axis)                                                                            \
    static int by_##axis(const void *a, const void *b)                                             \
    {                                                                                              \
        const aabb *p = a, *q = b;                                                                 \
        const float apart = (p->min.axis + p->max.axis) - (q->min.axis + q->max.axis);             \
        return (apart > 0) - (apart < 0);                                                          \
    }
BY_CENTRE(x)
BY_CENTRE(y)
BY_CENTRE(z)

static uint32_t leaves_under(const bvh *hierarchy, uint32_t node)
{
    uint32_t leaves = 0;
    for (uint32_t first = node, last = node; first < hierarchy->nodes.object_count;
         first = 2 * first + 1, last = 2 * last + 2) {
        const int from = MAX((int)first, (int)hierarchy->first_leaf);
        leaves += MAX(MIN((int)last + 1, (int)hierarchy->nodes.object_count) - from, 0);
    }
    return leaves;
}

/* Splits each node's boxes along its longest side. */
static void build_bvh(bvh *hierarchy, const scene *world)
{
    aabb *boxes = allocate(world->object_count, sizeof *boxes);
    memcpy(boxes, world->bounds, world->object_count * sizeof *boxes);
    uint32_t *starts = allocate(hierarchy->nodes.object_count, sizeof *starts);
    for (uint32_t node = 0; node < hierarchy->nodes.object_count; node++) {
        const scene part = {.object_count = leaves_under(hierarchy, node),
                            .bounds = boxes + starts[node]};
        hierarchy->nodes.bounds[node] = scene_extent(&part);
        if (node >= hierarchy->first_leaf)
            continue;
        const vec3s size =
            glms_vec3_sub(hierarchy->nodes.bounds[node].max, hierarchy->nodes.bounds[node].min);
        const float longest = glms_vec3_max(size);
        qsort(part.bounds, part.object_count, sizeof *boxes,
              size.x == longest ? by_x : (size.y == longest ? by_y : by_z));
        starts[2 * node + 1] = starts[node];
        starts[2 * node + 2] = starts[node] + leaves_under(hierarchy, 2 * node + 1);
    }
    free(starts);
    free(boxes);
}

/* Tests the nodes from `first` to `last`, and the children of each that passes. */
static void add_rasterised(const workload *w, const bvh *hierarchy, const uint32_t *passes,
                           uint32_t first, uint32_t last, cost *sum)
{
    uint32_t *tested = allocate(hierarchy->nodes.object_count, sizeof *tested), count = 0;
    for (uint32_t node = first; node <= last; node++)
        tested[count++] = node;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t node = tested[i];
        if (passes[node] && node >= hierarchy->first_leaf) {
            sum->kept++;
        } else if (passes[node]) {
            tested[count++] = 2 * node + 1;
            tested[count++] = 2 * node + 2;
        }
    }
    sum->boxes_tested += count;
    sum->depth_tests += (double)raster_count_fragments(w, &hierarchy->painter, tested, count);
    free(tested);
}

static void add_lookups(cost *sum, outcome result, uint32_t tests)
{
    sum->boxes_tested += tests;
    sum->depth_tests += tests;
    sum->kept += result.kept;
    sum->wrong |= result.time.wrong;
}

/* Adds the flat query's cost to sums[0], and the hierarchy's to sums[1]. */
static void add_queries(bench *b, workload *w, query asked, cost sums[2])
{
    workload_rebuild(b, w, asked.pyramid);
    uint32_t tests = 0;
    const outcome with_bvh = check_hierarchy(b, w, asked, &tests);
    add_lookups(&sums[1], with_bvh, tests);
    asked.hierarchy = NULL;
    add_lookups(&sums[0], workload_check(b, w, "flat", (timed_call){query_run, &asked}), w->count);
}

static void add_views(bench *b, workload *w, const bvh *hierarchy, cost sums[METHODS])
{
    const query asked = {w, .precision = HIZ_PRECISION_COARSE, .hierarchy = hierarchy_of(b, w)};
    query hiz = asked, nbuffer = asked;
    hiz.pyramid = bench_pyramid(b, b->context, w->size, (hiz_pyramid_desc){0});
    nbuffer.pyramid =
        bench_pyramid(b, b->context, w->size, (hiz_pyramid_desc){.kind = HIZ_KIND_NBUFFER});
    uint32_t *passes = allocate(hierarchy->nodes.object_count, sizeof *passes);
    for (uint32_t view = 0; view < w->world->view_count; view++) {
        workload_look(w, view);
        oracle_rasterised_boxes(&hierarchy->painter, &w->target, w->view, passes);
        add_rasterised(w, hierarchy, passes, hierarchy->first_leaf,
                       hierarchy->nodes.object_count - 1, &sums[RASTER_FLAT]);
        add_rasterised(w, hierarchy, passes, 0, 0, &sums[RASTER_BVH]);
        add_queries(b, w, hiz, &sums[PYRAMID_FLAT]);
        add_queries(b, w, nbuffer, &sums[NBUFFER_FLAT]);
    }
    free(passes);
    hiz_pyramid_destroy(hiz.pyramid);
    hiz_pyramid_destroy(nbuffer.pyramid);
    hiz_hierarchy_destroy(asked.hierarchy);
}

static void measure(bench *b, workload *w)
{
    bvh hierarchy = {.nodes.object_count = 2 * w->count - 1, .first_leaf = w->count - 1};
    hierarchy.nodes.bounds = allocate(hierarchy.nodes.object_count, sizeof(aabb));
    build_bvh(&hierarchy, w->world);
    hierarchy.painter = renderer_create(&hierarchy.nodes);
    cost sums[METHODS] = {0};
    add_views(b, w, &hierarchy, sums);

    /* Rounding can hide a node whose child is visible, so allow the BVH to lose a few boxes. */
    sums[RASTER_BVH].wrong =
        !report_check(&b->report, sums[RASTER_BVH].kept >= 0.95 * sums[RASTER_FLAT].kept,
                      "the rasterised hierarchy keeps %.0f of %.0f boxes", sums[RASTER_BVH].kept,
                      sums[RASTER_FLAT].kept);
    const double views = w->world->view_count;
    for (int method = 0; method < METHODS; method++) {
        const cost sum = sums[method];
        REPORT(&b->report, names[method],
               CELL(((figure){sum.depth_tests / views, .wrong = sum.wrong}), "depth tests"),
               CELL(exactly(sum.boxes_tested / views), "boxes tested"),
               CELL(exactly(sum.kept / views), "kept"));
    }
    glUseProgram(0);
    renderer_destroy(&hierarchy.painter);
    free(hierarchy.nodes.bounds);
}

static void run(bench *b)
{
    report_note("means over the views; a box outside the frustum is counted as a lookup too");
    for_each_scene(b, measure);
}

const section section_decoret = {"decoret", "depth tests in a frame: lookups against rasterising",
                                 .run = run};
