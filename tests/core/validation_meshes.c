#include "tests/core/validation_meshes.h"

#include "tests/core/validation_args.h"
#include "tests/support/town/batch_set.h"

static const batch_set *town_outputs;

bool prepare_town_args(void)
{
    prepare_args();
    town *t = TOWN(.count = COUNT, .has_levels = true, .has_clusters = true);
    t->cones = scratch(t->clusters.count, sizeof(cone));
    upload_town(t);
    town_outputs = BATCH_SET(t, .group_count = 2, .has_bases = true, .has_pairs = true);

    args.objects = t->objects;
    args.meshes = t->meshes;
    args.clusters = t->clusters;
    args.lod = t->lod;
    args.subset = *make_subset(WORDS(1, 2, 3), 3);
    args.batches = town_outputs->batch_list;
    args.pairs = town_outputs->pair_list;
    args.objects.meshes = &args.meshes;
    args.objects.lod = &args.lod;
    args.objects.subset = &args.subset;
    args.meshes.clusters = &args.clusters;
    args.out.outputs.batches = &args.batches;
    args.out.outputs.pairs = &args.pairs;
    args.out.outputs.levels = town_outputs->outputs.levels;
    args.out.outputs.report = town_outputs->outputs.report;
    args.query.precision = HIZ_PRECISION_COARSE;
    valid_args = args;
    if (fixture.capabilities.max_storage_blocks >= 8)
        return true;
    assert_refused(query(), UNSUPPORTED, "max_storage_blocks");
    return false;
}

static void finish_town_rules(void)
{
    assert_batch_set_unwritten(town_outputs);
    finish_rules(replay);
}

static void move_on(const hiz_array **array, uint32_t bytes)
{
    hiz_array *moved = scratch(1, sizeof *moved);
    *moved = **array;
    moved->offset += bytes;
    *array = moved;
}

/* Each of these leaves the array one word short. */
#define SHORT_INPUT(words, array) RULE(query, INVALID, words, move_on(&(array), 4))
#define SHORT_OUTPUT(words, array)                                                                 \
    RULE(query, INVALID, words, move_on(&(array), 4 * GUARD_COUNT + 4))

void mesh_and_level_rules(void **state)
{
    (void)state;
    if (!prepare_town_args())
        return;
    RULE(query, INVALID, "mesh_indices", args.objects.mesh_indices = NULL);
    RULE(query, INVALID, "meshes", args.objects.meshes = NULL);
    SHORT_INPUT("mesh_indices", args.objects.mesh_indices);
    SHORT_INPUT("bounds", args.objects.bounds);
    RULE(query, INVALID, "struct_size", args.meshes.struct_size = 0);
    RULE(query, INVALID, "flags", args.meshes.flags = 1);
    RULE(query, LIMIT, "count", args.meshes.count = UINT32_MAX);
    RULE(query, LIMIT, "level_count", args.meshes.level_count = UINT32_MAX);
    RULE(query, INVALID, "level_errors", args.meshes.level_errors = NULL);
    RULE(query, INVALID, "level_ranges", args.meshes.level_ranges = NULL);
    SHORT_INPUT("level_ranges", args.meshes.level_ranges);
    SHORT_INPUT("level_errors", args.meshes.level_errors);

    RULE(query, INVALID, "struct_size", args.lod.struct_size = 0);
    RULE(query, INVALID, "flags", args.lod.flags = 2);
    RULE(query, INVALID, "eye", args.lod.eye[2] = NAN);
    RULE(query, INVALID, "eye", args.lod.eye[0] = INFINITY);
    RULE(query, INVALID, "eye", args.lod.eye[1] = 1e39);
    RULE(query, INVALID, "reserved", args.lod.reserved = 1);
    RULE(query, INVALID, "pixels_per_unit", args.lod.pixels_per_unit = 0);
    RULE(query, INVALID, "pixels_per_unit", args.lod.pixels_per_unit = -1);
    RULE(query, INVALID, "pixels_per_unit", args.lod.pixels_per_unit = NAN);
    RULE(query, INVALID, "threshold", args.lod.threshold = -1);
    RULE(query, INVALID, "threshold", args.lod.threshold = NAN);
    RULE(query, INVALID, "draw_distance", args.lod.draw_distance = -1);
    RULE(replay, INVALID, "draw_distance", args.lod.draw_distance = NAN);
    finish_town_rules();
}

void cluster_rules(void **state)
{
    (void)state;
    if (!prepare_town_args())
        return;
    hiz_clusters *clusters = &args.clusters;
    RULE(query, INVALID, "struct_size", clusters->struct_size = 0);
    RULE(query, INVALID, "flags", clusters->flags = 1);
    RULE(query, LIMIT, "count", clusters->count = UINT32_MAX);
    RULE(query, INVALID, "ranges", clusters->ranges = NULL);
    RULE(query, INVALID, "bounds", clusters->bounds = NULL);
    RULE(query, INVALID, "shape", clusters->shape = HIZ_SHAPE_SPRITE);
    RULE(query, INVALID, "second_offset", clusters->second_offset = 14);
    RULE(query, INVALID, "capacity", clusters->capacity = 0);
    RULE(warm_up, LIMIT, "capacity", clusters->capacity = (1U << 27) + 1);
    SHORT_INPUT("ranges", clusters->ranges);
    SHORT_INPUT("bounds", clusters->bounds);
    SHORT_INPUT("cones", clusters->cones);
    finish_town_rules();
}

void subset_rules(void **state)
{
    (void)state;
    if (!prepare_town_args())
        return;
    RULE(query, INVALID, "struct_size", args.subset.struct_size = 0);
    RULE(query, INVALID, "flags", args.subset.flags = 4);
    RULE(query, INVALID, "indices", args.subset.indices = NULL);
    RULE(query, INVALID, "count", args.subset.count = NULL);
    RULE(query, INVALID, "indices", args.subset.capacity = 0);
    SHORT_INPUT("indices", args.subset.indices);
    SHORT_INPUT("count", args.subset.count);
    finish_town_rules();
}

static void use_plain_objects(void)
{
    args.objects = *HIZ_DESC(hiz_objects, .count = COUNT, .bounds = &args.bounds);
}

void batch_rules(void **state)
{
    (void)state;
    if (!prepare_town_args())
        return;
    hiz_batch_list *batches = &args.batches;
    hiz_outputs *outputs = &args.out.outputs;
    RULE(query, INVALID, "struct_size", batches->struct_size = 0);
    RULE(query, INVALID, "meshes", use_plain_objects(), outputs->pairs = NULL,
         outputs->levels = NULL);
    RULE(query, INVALID, "command_bytes", batches->command_bytes = 0);
    RULE(query, INVALID, "command_bytes", batches->command_bytes = 12);
    RULE(query, INVALID, "command_bytes", batches->command_bytes = 18);
    RULE(query, INVALID, "command_bytes", batches->command_bytes = 260);
    RULE(query, INVALID, "templates", batches->templates = NULL);
    RULE(query, INVALID, "commands", batches->commands = NULL);
    RULE(query, INVALID, "instances", batches->instances = NULL);
    RULE(query, INVALID, "counts", batches->counts = NULL);
    RULE(query, INVALID, "groups", batches->groups = NULL);
    RULE(query, INVALID, "group_ranges", batches->group_ranges = NULL);
    RULE(query, INVALID, "instance_ranges", batches->instance_ranges = batches->templates);
    RULE(query, LIMIT, "group_count", batches->group_count = UINT32_MAX);
    SHORT_INPUT("templates", batches->templates);
    SHORT_INPUT("groups", batches->groups);
    SHORT_INPUT("group_ranges", batches->group_ranges);
    SHORT_OUTPUT("commands", batches->commands);
    SHORT_OUTPUT("instances", batches->instances);
    SHORT_OUTPUT("counts", batches->counts);
    SHORT_OUTPUT("bases", batches->bases);

    args.meshes.clusters = NULL;
    outputs->pairs = NULL;
    RULE(replay, INVALID, "indices", args.out.index_list.capacity = COUNT - 1);
    finish_town_rules();
}

void pair_and_report_rules(void **state)
{
    (void)state;
    if (!prepare_town_args())
        return;
    hiz_pair_list *pairs = &args.pairs;
    hiz_outputs *outputs = &args.out.outputs;
    RULE(query, INVALID, "struct_size", pairs->struct_size = 0);
    RULE(query, INVALID, "flags", pairs->flags = HIZ_LIST_ORDERED);
    RULE(query, INVALID, "clusters", args.meshes.clusters = NULL);
    RULE(query, INVALID, "pairs", pairs->pairs = NULL);
    RULE(query, INVALID, "count", pairs->count = NULL);
    RULE(query, INVALID, "capacity", pairs->capacity = args.clusters.capacity - 1);
    SHORT_OUTPUT("pairs", pairs->pairs);
    SHORT_OUTPUT("count", pairs->count);
    SHORT_OUTPUT("workgroups", pairs->workgroups);
    SHORT_OUTPUT("levels", outputs->levels);
    SHORT_OUTPUT("report", outputs->report);
    RULE(query, INVALID, "levels", use_plain_objects(), outputs->batches = NULL,
         outputs->pairs = NULL);
    finish_town_rules();
}

void a_hierarchy_takes_no_instances(void **state)
{
    (void)state;
    if (!prepare_town_args())
        return;
    RULE(create_hierarchy, INVALID, "meshes", use_plain_objects(),
         args.objects.meshes = &args.meshes,
         args.objects.mesh_indices = valid_args.objects.mesh_indices);
    RULE(create_hierarchy, INVALID, "lod", use_plain_objects(), args.objects.lod = &args.lod);
    RULE(create_hierarchy, INVALID, "subset", use_plain_objects(),
         args.objects.subset = &args.subset);
    RULE(query, INVALID, "meshes", use_plain_objects(), args.query.objects = NULL,
         args.query.hierarchy = make_hierarchy(&args.objects));
    finish_town_rules();
}
