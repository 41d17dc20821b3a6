#include "tests/support/town/reference.h"

matrix transform_of(const town *t, uint32_t instance)
{
    const uint32_t index = t->transform_indices[instance];
    matrix unknown;
    for (size_t i = 0; i < COUNT_OF(unknown.m); i++)
        unknown.m[i] = NAN;
    return index < t->options.count ? t->transforms[index] : unknown;
}

static range within(range given, uint32_t table_count)
{
    return (uint64_t)given.first + given.count <= table_count ? given : (range){0};
}

static double distance_to(const town *t, uint32_t instance)
{
    const matrix transform = transform_of(t, instance);
    const dmat4 m = widened(&transform);
    const bool is_sphere = t->objects.shape == HIZ_SHAPE_SPHERE;
    float parts[6];
    write_shape(t->mesh_boxes[t->mesh_indices[instance]],
                is_sphere ? HIZ_SHAPE_SPHERE : HIZ_SHAPE_CENTER_EXTENT, parts);
    const dvec4 centre = apply(&m, (dvec4){{parts[0], parts[1], parts[2], 1}});
    dvec4 gap = {0};
    for (int row = 0; row < 3; row++) {
        double extent = 0;
        for (int column = 0; column < 3; column++)
            extent += fabs(m.at[row][column]) * parts[is_sphere ? 3 : 3 + column];
        gap.at[row] = fmax(fabs(centre.at[row] - t->lod.eye[row]) - extent, 0);
    }
    return sqrt(dot(gap, gap));
}

/* Power iteration finds the greatest singular value, so this holds under shear too. */
static double greatest_stretch(matrix transform)
{
    dmat4 m = widened(&transform), square = {0};
    for (int i = 0; i < 27; i++)
        square.at[i / 9][i / 3 % 3] += m.at[i % 3][i / 9] * m.at[i % 3][i / 3 % 3];
    double log_eigenvalue = 0;
    for (int step = 0; step < 32; step++) {
        const double trace = square.at[0][0] + square.at[1][1] + square.at[2][2];
        log_eigenvalue += ldexp(log(trace), -step);
        for (int i = 0; i < 9; i++)
            square.at[i / 3][i % 3] /= trace;
        square = product(square, square);
    }
    return exp(log_eigenvalue / 2);
}

static bool is_tested(const town *t, uint32_t instance)
{
    const uint32_t mesh = t->mesh_indices[instance];
    if (mesh == HIZ_FREE_SLOT || (t->live_count && instance >= *t->live_count) ||
        (t->is_in_subset && !t->is_in_subset[instance]))
        return false;
    return !t->objects.lod || t->lod.draw_distance == 0 || mesh >= t->meshes.count ||
           distance_to(t, instance) <= t->lod.draw_distance;
}

static uint32_t pick_level(const town *t, uint32_t instance)
{
    const uint32_t mesh = t->mesh_indices[instance];
    if (mesh >= t->meshes.count || !is_tested(t, instance))
        return HIZ_FREE_SLOT;
    if (!t->options.has_levels)
        return mesh;
    const range levels = within(t->level_ranges[mesh], t->meshes.level_count);
    uint32_t picked = levels.count ? levels.first : HIZ_FREE_SLOT;
    if (!t->objects.lod)
        return picked;
    const double pixels = greatest_stretch(transform_of(t, instance)) * t->lod.pixels_per_unit /
                          (t->lod.flags & HIZ_LOD_ORTHOGRAPHIC ? 1 : distance_to(t, instance));
    for (uint32_t level = levels.first; level < levels.first + levels.count; level++)
        if (t->level_errors[level] * pixels < t->lod.threshold)
            picked = level;
    return picked;
}

uint32_t *reference_levels(const town *t)
{
    uint32_t *levels = scratch(t->objects.count, sizeof *levels);
    for (uint32_t i = 0; i < t->objects.count; i++)
        levels[i] = pick_level(t, i);
    return levels;
}

static range parts_of(const town *t, uint32_t instance, uint32_t level)
{
    if (level == HIZ_FREE_SLOT || !is_tested(t, instance))
        return (range){0};
    return t->options.has_clusters ? within(t->cluster_ranges[level], t->clusters.count)
                                   : (range){level, 1};
}

pair_set placed_parts(const town *t, const uint32_t *levels)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < t->objects.count; i++)
        count += parts_of(t, i, levels[i]).count;
    pair *pairs = scratch(count, sizeof *pairs), *next = pairs;
    for (uint32_t i = 0; i < t->objects.count; i++) {
        const range parts = parts_of(t, i, levels[i]);
        for (uint32_t part = parts.first; part < parts.first + parts.count; part++)
            *next++ = (pair){i, part};
    }
    return make_pair_set(pairs, count);
}

/* Both kinds of box are asked as corners, so that they share one shader. */
static uint32_t *plain_query(const town_query *query, const placed_box *boxes, uint32_t count,
                             uint32_t shape, uint32_t format)
{
    typedef struct {
        float bounds[8];
        matrix transform;
    } object;
    shape = shape >= HIZ_SHAPE_SPHERE ? shape : HIZ_SHAPE_MIN_MAX;
    object *objects = scratch(count, sizeof *objects);
    for (uint32_t i = 0; i < count; i++) {
        write_shape(boxes[i].bounds, shape, objects[i].bounds);
        objects[i].transform = boxes[i].transform;
    }
    const hiz_array *bounds = HIZ_DESC(hiz_array, .stride = sizeof(object),
                                       .buffer = make_buffer(objects, count * sizeof(object)));
    hiz_array transforms = *bounds;
    transforms.offset = count ? offsetof(object, transform) : 0;

    town_query without_history = *query;
    without_history.desc.history = NULL;
    const guarded results = make_guarded(count);
    assert_ok(run_query(&without_history,
                        HIZ_DESC(hiz_objects, .count = count, .shape = shape, .bounds = bounds,
                                 .transforms = &transforms,
                                 .transform_layout = HIZ_TRANSFORM_4X4_COLUMN_MAJOR),
                        HIZ_DESC(hiz_outputs, .result_format = format, .results = &results.array)));
    return read_guarded(&results);
}

static uint32_t *query_instances(const town_query *query, const town *t, uint32_t format)
{
    const box unknown = {{NAN, NAN, NAN}, {NAN, NAN, NAN}};
    const uint32_t count = t->objects.count;
    placed_box *boxes = scratch(count, sizeof *boxes);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t mesh = t->mesh_indices[i];
        boxes[i] = (placed_box){mesh < t->meshes.count ? t->mesh_boxes[mesh] : unknown,
                                transform_of(t, i)};
    }
    uint32_t *words = plain_query(query, boxes, count, t->objects.shape, format);
    for (uint32_t i = 0; i < count; i++)
        words[i] = is_tested(t, i) ? words[i] : 0;
    return words;
}

/* The light's own depth is for whole instances only. */
static uint32_t *views_of_clusters(const town_query *query, const town *t, pair_set placed)
{
    placed_box *boxes = scratch(placed.count, sizeof *boxes);
    for (uint32_t i = 0; i < placed.count; i++)
        boxes[i] = (placed_box){t->cluster_boxes[placed.pairs[i].part],
                                transform_of(t, placed.pairs[i].instance)};
    town_query of_clusters = *query;
    of_clusters.pyramid = query->litmap ? NULL : query->pyramid;
    return plain_query(&of_clusters, boxes, placed.count, t->clusters.shape, HIZ_RESULT_VIEW_BITS);
}

town_answers reference_answers_at(const town_query *query, const town *t, const uint32_t *levels)
{
    const pair_set placed = placed_parts(t, levels);
    pair *needed = scratch(placed.count, sizeof *needed);
    pair *allowed = scratch(placed.count, sizeof *allowed);
    town_answers answers = {.reasons = query_instances(query, t, HIZ_RESULT_REASON),
                            .levels = levels,
                            .placed = placed,
                            .needed.pairs = needed,
                            .allowed.pairs = allowed};
    const uint32_t *instance_views = query_instances(query, t, HIZ_RESULT_VIEW_BITS);
    const uint32_t *cluster_views =
        t->options.has_clusters ? views_of_clusters(query, t, placed) : NULL;
    for (uint32_t i = 0; i < placed.count; i++) {
        const uint32_t whole = instance_views[placed.pairs[i].instance];
        const uint32_t own = cluster_views ? cluster_views[i] : whole;
        answers.clusters += cluster_views && whole;
        if (whole & own)
            needed[answers.needed.count++] = placed.pairs[i];
        if (whole && own)
            allowed[answers.allowed.count++] = placed.pairs[i];
    }
    return answers;
}

town_answers reference_answers(const town_query *query, const town *t)
{
    return reference_answers_at(query, t, reference_levels(t));
}
