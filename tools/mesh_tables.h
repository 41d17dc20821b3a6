/* The levels of detail and the clusters of a scene's meshes, built with meshoptimizer. libhiz reads
 * these structs as they are. */
#ifndef TOOLS_MESH_TABLES_H
#define TOOLS_MESH_TABLES_H

#include "tools/scene.h"

typedef struct {
    uint32_t first, count;
} table_range;

typedef struct {
    aabb bounds;
    table_range levels;     /* finest first */
    uint32_t most_clusters; /* of any of its levels */
} mesh_entry;

typedef struct {
    table_range indices, clusters;
    float error; /* in the mesh's own units */
} mesh_level;

typedef struct {
    aabb bounds; /* in the mesh's own coordinates */
    table_range indices;
    uint32_t level;
} mesh_cluster;

typedef struct {
    bool coarser_levels; /* without them each mesh has one level, with the mesh's own index */
    bool clusters;
} mesh_options;

/* The arrays are stb_ds arrays. Levels and clusters are each in the order of their indices. */
typedef struct {
    mesh_entry *meshes;
    mesh_level *levels;
    mesh_cluster *clusters;
    uint32_t *indices; /* of the scene's vertices */
} mesh_tables;

mesh_tables mesh_tables_build(const scene *world, mesh_options options);
void mesh_tables_free(mesh_tables *tables);

#endif
