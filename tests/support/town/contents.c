/* Invents the meshes and places their instances. */
#include "tests/support/town/town.h"

enum { MOST_LEVELS = 4 };

/* Sixteenths survive the conversion between corners and a centre with an extent. */
static float random_sixteenths(rng *r, double low, double high)
{
    return (float)(round(16 * random_between(r, low, high)) / 16);
}

static box random_mesh_box(rng *r)
{
    box bounds;
    for (int axis = 0; axis < 3; axis++) {
        bounds.min[axis] = random_sixteenths(r, -2.5, -0.5);
        bounds.max[axis] = random_sixteenths(r, 1, 2.5);
    }
    return bounds;
}

static box random_box_within(rng *r, box outer)
{
    box inner;
    for (int axis = 0; axis < 3; axis++) {
        const float size = random_sixteenths(r, 0.25, 1);
        inner.min[axis] = random_sixteenths(r, outer.min[axis], outer.max[axis] - size);
        inner.max[axis] = inner.min[axis] + size;
    }
    return inner;
}

matrix random_placement(rng *r)
{
    dmat4 scale = widened(&identity_matrix);
    double place[3];
    for (int axis = 0; axis < 3; axis++) {
        scale.at[axis][axis] = random_scale(r, 0.4, 1.4);
        place[axis] = axis < 2 ? random_between(r, -30, 30) : random_between(r, -45, -6);
    }
    const dmat4 placement = product(translation(place), product(random_rotation(r), scale));
    return narrowed(&placement);
}

static range add_clusters(rng *r, town *t, box bounds)
{
    const range clusters = {t->clusters.count, 1 + random_below(r, t->options.most_clusters)};
    for (uint32_t i = 0; i < clusters.count; i++)
        t->cluster_boxes[t->clusters.count++] = random_box_within(r, bounds);
    return clusters;
}

static void add_mesh(rng *r, town *t, uint32_t mesh)
{
    t->mesh_boxes[mesh] = random_mesh_box(r);
    const range levels = {t->meshes.level_count,
                          t->options.has_levels ? MOST_LEVELS - mesh % MOST_LEVELS : 1};
    t->level_ranges[mesh] = levels;
    for (uint32_t i = 0; i < levels.count; i++) {
        t->level_errors[levels.first + i] = (float)(0.3 * i * random_between(r, 0.9, 1.1));
        t->cluster_ranges[levels.first + i] = add_clusters(r, t, t->mesh_boxes[mesh]);
    }
    t->meshes.level_count += levels.count;
}

static void describe(town *t)
{
    const town_options *o = &t->options;
    t->objects = *HIZ_DESC(hiz_objects, .count = o->count, .shape = o->shape, .meshes = &t->meshes,
                           .transform_layout = o->is_untransformed ? 0 : o->layout,
                           .transform_count = o->is_indexed ? o->count : 0,
                           .lod = o->has_levels ? &t->lod : NULL);
    t->meshes = *HIZ_DESC(hiz_meshes, .count = o->mesh_count,
                          .clusters = o->has_clusters ? &t->clusters : NULL);
    t->clusters =
        *HIZ_DESC(hiz_clusters, .shape = o->cluster_shape, .capacity = o->count * o->most_clusters);
    t->lod = *HIZ_DESC(hiz_lod, .pixels_per_unit = 0.5F * SCENE_SIZE, .threshold = 1);
}

town *make_town(town_options options)
{
    options.count = options.count ? options.count : 300;
    options.mesh_count = options.mesh_count ? options.mesh_count : 6;
    options.most_clusters = options.most_clusters ? options.most_clusters : 12;
    options.layout = options.layout ? options.layout : HIZ_TRANSFORM_4X4_COLUMN_MAJOR;
    const size_t levels = (size_t)options.mesh_count * MOST_LEVELS;

    town *t = scratch(1, sizeof *t);
    *t = (town){.options = options,
                .transforms = scratch(options.count, sizeof(matrix)),
                .mesh_indices = scratch(options.count, sizeof(uint32_t)),
                .transform_indices = scratch(options.count, sizeof(uint32_t)),
                .mesh_boxes = scratch(options.mesh_count, sizeof(box)),
                .cluster_boxes = scratch(levels * options.most_clusters, sizeof(box)),
                .level_ranges = scratch(options.mesh_count, sizeof(range)),
                .cluster_ranges = scratch(levels, sizeof(range)),
                .level_errors = scratch(levels, sizeof(float))};
    describe(t);

    rng r = {options.seed};
    for (uint32_t mesh = 0; mesh < options.mesh_count; mesh++)
        add_mesh(&r, t, mesh);
    if (!options.has_levels)
        t->meshes.level_count = 0;
    for (uint32_t i = 0; i < options.count; i++) {
        t->transforms[i] = options.is_untransformed ? identity_matrix : random_placement(&r);
        t->mesh_indices[i] = random_below(&r, options.mesh_count);
        t->transform_indices[i] = options.is_indexed ? options.count - 1 - i : i;
    }
    upload_town(t);
    return t;
}

town *make_detailed_town(town_options options)
{
    options.has_levels = options.has_clusters = fixture.capabilities.max_storage_blocks >= 8;
    return make_town(options);
}

uint32_t part_count(const town *t)
{
    if (t->options.has_clusters)
        return t->clusters.count;
    return t->options.has_levels ? t->meshes.level_count : t->meshes.count;
}
