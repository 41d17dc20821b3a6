#include "tools/draw_audit.h"

#include "tools/buffer.h"
#include "tools/memory.h"

#include <stb_ds.h>

typedef struct {
    bool drawn;
    uint32_t level;
    size_t first_flag;
} instance_state;

typedef struct {
    const two_phase_instances *culler;
    instance_state *instances;
    bool *flags; /* whether each placed cluster, or else each instance, was drawn */
    frame_cost *cost;
    frame_faults *faults;
} batch_audit;

/* What a command draws: a level, and its cluster's place within that level. */
typedef struct {
    uint32_t level, cluster;
} mesh_part;

/* Returns the commands that a multi-draw would read, as an stb_ds array. */
static draw_command *read_commands(GLuint commands, GLuint count_buffer, uint32_t slots)
{
    uint32_t count = slots;
    if (count_buffer)
        buffer_read(count_buffer, sizeof count, &count);
    draw_command *read = NULL;
    arrsetlen(read, count < slots ? count : slots);
    if (arrlenu(read))
        buffer_read(commands, arrlenu(read) * sizeof *read, read);
    return read;
}

static void audit_object(draw_command command, bool *drawn, frame_cost *cost, frame_faults *faults)
{
    faults->drawn_twice += drawn[command.base_instance];
    drawn[command.base_instance] = true;
    cost->objects++;
    cost->triangles += command.index_count / 3.0;
}

void audit_object_draws(const phase_draws *draws, int draw_count, uint32_t object_count,
                        frame_cost *cost, frame_faults *faults)
{
    bool *drawn = allocate(object_count, sizeof *drawn);
    for (int d = 0; d < draw_count; d++) {
        draw_command *commands = read_commands(draws[d].commands, draws[d].count, object_count);
        for (size_t i = 0; i < arrlenu(commands); i++)
            if (commands[i].instance_count)
                audit_object(commands[i], drawn, cost, faults);
        arrfree(commands);
    }
    free(drawn);
}

void audit_draw_calls(const draw_calls *calls, frame_cost *cost, frame_faults *faults)
{
    bool *drawn = allocate(calls->painter->world->object_count, sizeof *drawn);
    for (size_t i = 0; i < arrlenu(calls->drawn); i++)
        audit_object(renderer_command(calls->painter, calls->drawn[i]), drawn, cost, faults);
    free(drawn);
}

static int compare_indices(const draw_command *command, table_range indices)
{
    if (command->first_index != indices.first)
        return command->first_index < indices.first ? -1 : 1;
    return command->index_count != indices.count;
}

static int compare_with_level(const void *command, const void *level)
{
    return compare_indices(command, ((const mesh_level *)level)->indices);
}

static int compare_with_cluster(const void *command, const void *cluster)
{
    return compare_indices(command, ((const mesh_cluster *)cluster)->indices);
}

/* A compacted command has left its slot, so only its indices tell what it draws. */
static bool identify(const two_phase_instances *culler, const draw_command *command,
                     mesh_part *part)
{
    const mesh_tables *tables = &culler->painter->tables;
    if (!culler->options.clusters) {
        const mesh_level *level = bsearch(command, tables->levels, culler->templates.count,
                                          sizeof *level, compare_with_level);
        *part = (mesh_part){.level = level ? level - tables->levels : 0};
        return level;
    }
    const mesh_cluster *cluster = bsearch(command, tables->clusters, culler->templates.count,
                                          sizeof *cluster, compare_with_cluster);
    if (cluster)
        *part = (mesh_part){cluster->level, cluster - tables->clusters -
                                                tables->levels[cluster->level].clusters.first};
    return cluster;
}

static bool has_level(const instance_renderer *painter, uint32_t instance, uint32_t level)
{
    if (instance >= painter->world->object_count)
        return false;
    const table_range own = painter->tables.meshes[painter->world->instances[instance].mesh].levels;
    return level >= own.first && level < own.first + own.count;
}

static void audit_entry(const batch_audit *audit, uint32_t instance, mesh_part part)
{
    if (!has_level(audit->culler->painter, instance, part.level)) {
        audit->faults->bad_entries++;
        return;
    }
    instance_state *state = &audit->instances[instance];
    if (state->drawn && state->level != part.level) {
        audit->faults->two_levels++;
        return;
    }
    audit->cost->objects += !state->drawn;
    state->drawn = true;
    state->level = part.level;
    bool *flag = &audit->flags[state->first_flag + part.cluster];
    audit->faults->drawn_twice += *flag;
    *flag = true;
}

static void audit_phase(const batch_audit *audit, batch_buffers batches)
{
    const uint32_t capacity = audit->culler->capacity;
    draw_command *commands = read_commands(batches.commands, batches.count, batches.slots);
    uint32_t *list = allocate(capacity, sizeof *list);
    buffer_read(batches.instances, capacity * sizeof *list, list);
    for (size_t i = 0; i < arrlenu(commands); i++) {
        const draw_command command = commands[i];
        const uint64_t end = (uint64_t)command.base_instance + command.instance_count;
        mesh_part part = {0};
        if (!identify(audit->culler, &command, &part) || end > capacity) {
            audit->faults->bad_entries++;
            continue;
        }
        audit->cost->triangles += command.instance_count * (command.index_count / 3.0);
        for (uint32_t place = command.base_instance; place < end; place++)
            audit_entry(audit, list[place], part);
    }
    free(list);
    arrfree(commands);
}

static void audit_report(GLuint report, frame_faults *faults)
{
    uint32_t words[HIZ_REPORT_WORDS];
    buffer_read(report, sizeof words, words);
    faults->bad_entries += (uint64_t)words[HIZ_REPORT_BAD_INDICES] + words[HIZ_REPORT_BAD_RANGES];
    faults->dropped += words[HIZ_REPORT_DROPPED];
}

/* The reference is compared with libhiz's output of levels, so the draws must agree with that. */
static void audit_levels(const batch_audit *audit)
{
    const uint32_t count = audit->culler->painter->world->object_count;
    uint32_t *levels = allocate(count, sizeof *levels);
    buffer_read(audit->culler->levels, count * sizeof *levels, levels);
    for (uint32_t i = 0; i < count; i++)
        audit->faults->wrong_levels +=
            audit->instances[i].drawn && audit->instances[i].level != levels[i];
    free(levels);
}

void audit_batches(const two_phase_instances *culler, frame_cost *cost, frame_faults *faults)
{
    const scene *world = culler->painter->world;
    const mesh_entry *meshes = culler->painter->tables.meshes;
    instance_state *instances = allocate(world->object_count, sizeof *instances);
    size_t flag_count = 0;
    for (uint32_t i = 0; i < world->object_count; i++) {
        instances[i].first_flag = flag_count;
        flag_count += culler->options.clusters ? meshes[world->instances[i].mesh].most_clusters : 1;
    }
    const batch_audit audit = {culler, instances, allocate(flag_count, sizeof(bool)), cost, faults};
    for (int phase = REPLAY; phase <= QUERY; phase++) {
        audit_phase(&audit, culler->phases[phase]);
        audit_report(culler->reports[phase], faults);
    }
    if (culler->options.threshold > 0)
        audit_levels(&audit);
    free(audit.flags);
    free(instances);
}
