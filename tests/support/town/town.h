/* A seeded town of instances of a few meshes, with levels of detail and clusters. It lies in front
 * of a camera at the origin that looks down -Z, and some of it is out of view. Everything here is
 * released after the test. */
#ifndef TESTS_SUPPORT_TOWN_H
#define TESTS_SUPPORT_TOWN_H

#include "tests/support/cameras.h"
#include "tests/support/wall_scene.h"

typedef struct {
    uint32_t first, count;
} range;

typedef struct {
    float apex[3], axis[3], cutoff;
} cone;

typedef struct {
    uint64_t seed;
    uint32_t count;         /* of instances; default 300 */
    uint32_t mesh_count;    /* default 6 */
    uint32_t most_clusters; /* of one level or mesh; default 12 */
    bool has_levels, has_clusters;
    uint32_t shape, cluster_shape; /* HIZ_SHAPE_* */
    uint32_t layout;               /* HIZ_TRANSFORM_*; default 4x4 and column-major */
    bool is_indexed;               /* the transforms are a table, in reverse order */
    bool is_untransformed;
    bool in_structs; /* every array is a field of a struct, at an odd word */
    bool in_memory;
} town_options;

/* A test may edit the tables, and then calls upload_town(). It may edit the descriptors too. */
typedef struct {
    town_options options;
    matrix *transforms;
    uint32_t *mesh_indices, *transform_indices;
    box *mesh_boxes, *cluster_boxes;
    range *level_ranges, *cluster_ranges;
    float *level_errors;
    const cone *cones;          /* may be NULL */
    const uint32_t *live_count; /* may be NULL */
    const bool *is_in_subset;   /* tells the reference what objects.subset holds; may be NULL */

    hiz_objects objects;
    hiz_meshes meshes;
    hiz_clusters clusters;
    hiz_lod lod;
} town;

/* contents.c */
town *make_town(town_options options);
#define TOWN(...) make_town((town_options){__VA_ARGS__})
/* The town has levels and clusters if the driver has the storage blocks for them. */
town *make_detailed_town(town_options options);
#define DETAILED_TOWN(...) make_detailed_town((town_options){__VA_ARGS__})
/* Returns a place in the town, with a rotation and an uneven scale. */
matrix random_placement(rng *r);
/* A part is what has a template: a cluster, or else a level, or else a mesh. */
uint32_t part_count(const town *t);

/* upload.c */
/* Points the descriptors at new copies of the tables. */
void upload_town(town *t);
/* Copies a table to where the town keeps its own. */
hiz_array *upload_table(const town *t, const void *elements, uint32_t count, uint32_t bytes);
/* Returns a subset whose indices and count are in GL buffers. */
hiz_index_list *make_subset(const uint32_t *indices, uint32_t count);
/* Writes the box as that HIZ_SHAPE_*. A sphere goes through its corners. */
void write_shape(box bounds, uint32_t shape, float floats[6]);

/* views.c */
/* Each view is turned further to the side than the one before. */
matrix town_camera(uint32_t view);
/* The picture has walls at many distances, which hide about half of the town. */
image town_walls(uint64_t seed);
void rebuild_town_pyramid(hiz_pyramid *pyramid, uint64_t seed);
/* Returns a pyramid that is built from the walls. `desc` needs no size. */
hiz_pyramid *make_town_pyramid(hiz_pyramid_desc desc);
/* The walls are the receivers of these lights. `desc` needs no size. */
hiz_litmap *make_town_litmap(hiz_litmap_desc desc, const matrix *lights);

/* A query of a pyramid, or of a litmap's casters. */
typedef struct {
    hiz_pyramid *pyramid; /* with a litmap, its light_depth */
    hiz_litmap *litmap;
    hiz_query_desc desc; /* needs no struct_size, objects or outputs */
} town_query;

/* Asks a new town pyramid at COARSE, which compiles fastest. */
town_query coarse_query(void);
hiz_status run_query(const town_query *query, const hiz_objects *objects,
                     const hiz_outputs *outputs);
hiz_status run_replay(const town_query *query, const hiz_objects *objects,
                      const hiz_outputs *outputs);

#endif
