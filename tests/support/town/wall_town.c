#include "tests/support/town/wall_town.h"

static void place_boxes(town *t, uint32_t mesh)
{
    const bool is_wide = mesh % 3 == 0;
    t->mesh_boxes[mesh] = box_for(mesh % 3 == 1 ? HIZ_REASON_VISIBLE : HIZ_REASON_OCCLUDED);
    if (is_wide)
        t->mesh_boxes[mesh].max[0] = box_for(HIZ_REASON_OUTSIDE).max[0];
    const range levels = t->level_ranges[mesh];
    for (uint32_t level = levels.first; level < levels.first + levels.count; level++) {
        const range clusters = t->cluster_ranges[level];
        for (uint32_t i = 0; i < clusters.count; i++)
            t->cluster_boxes[clusters.first + i] =
                is_wide ? box_for(HIZ_REASON_VISIBLE + i % 3) : t->mesh_boxes[mesh];
    }
}

town *make_wall_town(town_options options, bool is_in_front)
{
    options.count = WALL_TOWN_INSTANCES;
    town *t = make_town(options);
    for (uint32_t mesh = 0; mesh < t->meshes.count; mesh++)
        place_boxes(t, mesh);
    for (uint32_t i = 0; i < options.count; i++) {
        t->transforms[i] = identity_matrix;
        t->transforms[i].m[14] = is_in_front ? -0.45F : 0;
    }
    /* A cutoff above 1 hides nothing. */
    cone *cones = scratch(t->clusters.count, sizeof *cones);
    for (uint32_t i = 0; i < t->clusters.count; i++)
        cones[i] = (cone){.axis = {0, 0, 1}, .cutoff = 2};
    t->cones = cones;
    upload_town(t);
    return t;
}

static uint32_t reason_for(box bounds, bool is_mirrored)
{
    if (bounds.min[0] > SCENE_SIZE)
        return HIZ_REASON_OUTSIDE;
    const float edge = 0.5F * SCENE_SIZE;
    const bool is_hidden = is_mirrored ? bounds.min[0] > edge : bounds.max[0] < edge;
    return is_hidden ? HIZ_REASON_OCCLUDED : HIZ_REASON_VISIBLE;
}

town_answers wall_town_answers(const town *t, bool is_mirrored)
{
    uint32_t *reasons = scratch(t->objects.count, sizeof *reasons);
    for (uint32_t i = 0; i < t->objects.count; i++)
        if (!t->is_in_subset || t->is_in_subset[i])
            reasons[i] = reason_for(t->mesh_boxes[t->mesh_indices[i]], is_mirrored);

    town_answers answers = {.reasons = reasons, .levels = reference_levels(t)};
    answers.placed = placed_parts(t, answers.levels);
    pair *visible = scratch(answers.placed.count, sizeof *visible);
    uint32_t count = 0;
    for (uint32_t i = 0; i < answers.placed.count; i++) {
        const pair placed = answers.placed.pairs[i];
        if (reasons[placed.instance] != HIZ_REASON_VISIBLE)
            continue;
        answers.clusters += t->options.has_clusters;
        if (!t->options.has_clusters ||
            reason_for(t->cluster_boxes[placed.part], is_mirrored) == HIZ_REASON_VISIBLE)
            visible[count++] = placed;
    }
    answers.needed = answers.allowed = make_pair_set(visible, count);
    return answers;
}
