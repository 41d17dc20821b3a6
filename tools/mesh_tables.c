#include "tools/mesh_tables.h"

#include "tools/memory.h"
#include "tools/progress.h"

#include <meshoptimizer.h>
#include <stb_ds.h>

enum { CLUSTER_VERTICES = 64, CLUSTER_TRIANGLES = 124, SIMPLIFY_ATTEMPTS = 9 };

/* A level with more than this share of the last one's triangles is not worth having. */
#define MOST_KEPT 0.85

/* meshoptimizer's work grows with the number of vertices, so it sees only those of one mesh. Its
 * indices count from the first of them. */
typedef struct {
    const scene_vertex *vertices;
    uint32_t first_vertex, vertex_count;
    uint32_t *indices;
    size_t index_count;
} local_mesh;

static local_mesh localise(const scene *world, scene_mesh mesh)
{
    const uint32_t *indices = world->indices + mesh.first_index;
    uint32_t first = UINT32_MAX, last = 0;
    for (uint32_t i = 0; i < mesh.index_count; i++) {
        first = indices[i] < first ? indices[i] : first;
        last = indices[i] > last ? indices[i] : last;
    }
    const local_mesh local = {world->vertices + first, first, last - first + 1,
                              allocate(mesh.index_count, sizeof(uint32_t)), mesh.index_count};
    for (uint32_t i = 0; i < mesh.index_count; i++)
        local.indices[i] = indices[i] - first;
    return local;
}

static void add_cluster(mesh_tables *tables, const local_mesh *mesh, const uint32_t *vertices,
                        const unsigned char *corners, uint32_t corner_count)
{
    mesh_cluster cluster = {
        aabb_empty, {arrlenu(tables->indices), corner_count}, arrlenu(tables->levels)};
    for (uint32_t i = 0; i < corner_count; i++) {
        const uint32_t vertex = vertices[corners[i]];
        cluster.bounds = aabb_including(cluster.bounds, mesh->vertices[vertex].position);
        arrput(tables->indices, mesh->first_vertex + vertex);
    }
    arrput(tables->clusters, cluster);
}

/* Scenes are two-sided, so the clusters have no use for normal cones. */
static void add_clusters(mesh_tables *tables, const local_mesh *mesh)
{
    const size_t most =
        meshopt_buildMeshletsBound(mesh->index_count, CLUSTER_VERTICES, CLUSTER_TRIANGLES);
    struct meshopt_Meshlet *meshlets = allocate(most, sizeof *meshlets);
    uint32_t *vertices = allocate(most * CLUSTER_VERTICES, sizeof *vertices);
    unsigned char *corners = allocate(most * CLUSTER_TRIANGLES, 3);
    const size_t count = meshopt_buildMeshlets(
        meshlets, vertices, corners, mesh->indices, mesh->index_count, mesh->vertices->position.raw,
        mesh->vertex_count, sizeof(scene_vertex), CLUSTER_VERTICES, CLUSTER_TRIANGLES, 0);
    for (size_t i = 0; i < count; i++)
        add_cluster(tables, mesh, vertices + meshlets[i].vertex_offset,
                    corners + meshlets[i].triangle_offset, 3 * meshlets[i].triangle_count);
    free(corners);
    free(vertices);
    free(meshlets);
}

/* The level keeps indices apart from its clusters', so that it can serve to check them. */
static void add_level(mesh_tables *tables, const local_mesh *mesh, float error, bool clusters)
{
    mesh_level level = {.indices = {arrlenu(tables->indices), mesh->index_count},
                        .clusters = {.first = arrlenu(tables->clusters)},
                        .error = error};
    for (size_t i = 0; i < mesh->index_count; i++)
        arrput(tables->indices, mesh->first_vertex + mesh->indices[i]);
    if (clusters)
        add_clusters(tables, mesh);
    level.clusters.count = arrlenu(tables->clusters) - level.clusters.first;
    arrput(tables->levels, level);

    mesh_entry *owner = &arrlast(tables->meshes);
    owner->levels.count++;
    if (level.clusters.count > owner->most_clusters)
        owner->most_clusters = level.clusters.count;
}

/* Each attempt allows twice the error of the last, from 1/512 to 1/2 of the mesh's size. It starts
 * from the full mesh, so that its error is measured against that. */
static void add_coarser_levels(mesh_tables *tables, const local_mesh *full, bool clusters)
{
    const float *positions = full->vertices->position.raw;
    const float size = meshopt_simplifyScale(positions, full->vertex_count, sizeof(scene_vertex));
    local_mesh coarse = *full;
    coarse.indices = allocate(full->index_count, sizeof *coarse.indices);
    for (int attempt = 0; attempt < SIMPLIFY_ATTEMPTS; attempt++) {
        const mesh_level last = arrlast(tables->levels);
        float relative_error = 0;
        coarse.index_count = meshopt_simplify(
            coarse.indices, full->indices, full->index_count, positions, full->vertex_count,
            sizeof(scene_vertex), 0, ldexpf(1, attempt - SIMPLIFY_ATTEMPTS), 0, &relative_error);
        if (coarse.index_count && (double)coarse.index_count <= MOST_KEPT * last.indices.count)
            add_level(tables, &coarse, fmaxf(last.error, relative_error * size), clusters);
    }
    free(coarse.indices);
}

mesh_tables mesh_tables_build(const scene *world, mesh_options options)
{
    mesh_tables tables = {0};
    progress_begin("building the meshes' levels and clusters", arrlenu(world->meshes));
    for (size_t i = 0; i < arrlenu(world->meshes); i++) {
        arrput(tables.meshes, ((mesh_entry){.bounds = world->meshes[i].bounds,
                                            .levels = {.first = arrlenu(tables.levels)}}));
        const local_mesh full = localise(world, world->meshes[i]);
        add_level(&tables, &full, 0, options.clusters);
        if (options.coarser_levels)
            add_coarser_levels(&tables, &full, options.clusters);
        free(full.indices);
        progress_advance();
    }
    progress_end();
    return tables;
}

void mesh_tables_free(mesh_tables *tables)
{
    arrfree(tables->meshes);
    arrfree(tables->levels);
    arrfree(tables->clusters);
    arrfree(tables->indices);
}
