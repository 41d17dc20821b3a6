/* Turns a file's nodes into instances of shared meshes, recentred so that floats keep their
 * precision. */
#include "tools/import.h"
#include "tools/memory.h"
#include "tools/progress.h"
#include "tools/scene.h"

#include <assimp/cimport.h>
#include <stb_ds.h>
#include <stdio.h>

/* Transforms use doubles, because a file's large translations cancel against the scene's origin. */
typedef struct {
    double rows[3][4];
} affine;

/* A scene's mesh joins all the meshes that a node lists. */
typedef struct {
    const struct aiNode *first_user;
    uint32_t index;
    vec3s origin; /* which was subtracted from its vertices */
} shared_mesh;

typedef struct {
    const struct aiNode *node;
    affine to_file;
} placed_node;

typedef struct {
    uint32_t mesh;
    affine to_file;
} placed_mesh;

typedef struct {
    scene *world;
    const struct aiScene *file;
    shared_mesh **shared; /* indexed by the first mesh that a node lists */
    placed_mesh *placed;
    aabb extent; /* roughly, in the file's coordinates */
} loader;

static affine times(affine a, const struct aiMatrix4x4 *b)
{
    affine product;
    for (int i = 0; i < 3; i++) {
        const double *row = a.rows[i];
        product.rows[i][0] = row[0] * b->a1 + row[1] * b->b1 + row[2] * b->c1;
        product.rows[i][1] = row[0] * b->a2 + row[1] * b->b2 + row[2] * b->c2;
        product.rows[i][2] = row[0] * b->a3 + row[1] * b->b3 + row[2] * b->c3;
        product.rows[i][3] = row[0] * b->a4 + row[1] * b->b4 + row[2] * b->c4 + row[3];
    }
    return product;
}

static vec3s apply(affine a, vec3s point)
{
    vec3s result;
    for (int i = 0; i < 3; i++) {
        const double *row = a.rows[i];
        result.raw[i] = (float)(row[0] * point.x + row[1] * point.y + row[2] * point.z + row[3]);
    }
    return result;
}

static bool is_finite(vec3s point)
{
    return isfinite(point.x + point.y + point.z);
}

/* Returns a point to recentre the box on. On each axis this is the box's centre if that lies
 * farther from zero than the box is large, and zero otherwise. Subtracting it from a point of the
 * box is then exact. */
static vec3s origin_for(aabb box)
{
    vec3s origin = glms_vec3_center(box.min, box.max);
    for (int axis = 0; axis < 3; axis++)
        if (fabsf(origin.raw[axis]) <= glms_vec3_distance(box.min, box.max))
            origin.raw[axis] = 0;
    return origin;
}

/* Returns false if a vertex is not finite. */
static bool add_triangles(scene *world, const struct aiMesh *mesh)
{
    const uint32_t first_vertex = arrlenu(world->vertices);
    for (unsigned i = 0; mesh->mVertices && i < mesh->mNumVertices; i++) {
        const vec3s position = {{mesh->mVertices[i].x, mesh->mVertices[i].y, mesh->mVertices[i].z}};
        if (!is_finite(position))
            return false;
        arrput(world->vertices, ((scene_vertex){position, 0xffffff}));
    }
    for (unsigned i = 0; i < mesh->mNumFaces; i++)
        if (mesh->mFaces[i].mNumIndices == 3)
            for (int corner = 0; corner < 3; corner++)
                arrput(world->indices, first_vertex + mesh->mFaces[i].mIndices[corner]);
    return true;
}

/* Returns the point that becomes the last mesh's origin. */
static vec3s recentre_last_mesh(scene *world, size_t first_vertex)
{
    aabb *bounds = &arrlast(world->meshes).bounds;
    const vec3s origin = origin_for(*bounds);
    *bounds = (aabb){glms_vec3_sub(bounds->min, origin), glms_vec3_sub(bounds->max, origin)};
    for (size_t i = first_vertex; i < arrlenu(world->vertices); i++)
        world->vertices[i].position = glms_vec3_sub(world->vertices[i].position, origin);
    return origin;
}

static const shared_mesh *find_mesh(const loader *load, const struct aiNode *node)
{
    const shared_mesh *candidates = load->shared[node->mMeshes[0]];
    for (size_t i = 0; i < arrlenu(candidates); i++) {
        const struct aiNode *user = candidates[i].first_user;
        if (user->mNumMeshes == node->mNumMeshes &&
            !memcmp(user->mMeshes, node->mMeshes, node->mNumMeshes * sizeof *node->mMeshes))
            return &candidates[i];
    }
    return NULL;
}

/* Adds nothing for a node without triangles. Returns false if a vertex is not finite. */
static bool add_mesh(loader *load, const struct aiNode *node)
{
    scene *world = load->world;
    const size_t first_vertex = arrlenu(world->vertices);
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        if (!add_triangles(world, load->file->mMeshes[node->mMeshes[i]]))
            return false;
    if (scene_end_mesh(world)) {
        const shared_mesh mesh = {node, arrlenu(world->meshes) - 1,
                                  recentre_last_mesh(world, first_vertex)};
        arrput(load->shared[node->mMeshes[0]], mesh);
    } else {
        arrsetlen(world->vertices, first_vertex);
    }
    return true;
}

/* Returns false if the mesh does not land at finite coordinates. */
static bool place_mesh(loader *load, const shared_mesh *mesh, affine node_to_file)
{
    struct aiMatrix4x4 to_node;
    aiMatrix4Translation(&to_node,
                         &(struct aiVector3D){mesh->origin.x, mesh->origin.y, mesh->origin.z});
    const placed_mesh placed = {mesh->index, times(node_to_file, &to_node)};
    arrput(load->placed, placed);

    const aabb box = load->world->meshes[mesh->index].bounds;
    for (int i = 0; i < 8; i++) {
        const vec3s corner = apply(
            placed.to_file, (vec3s){{i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y,
                                     i & 4 ? box.max.z : box.min.z}});
        if (!is_finite(corner))
            return false;
        load->extent = aabb_including(load->extent, corner);
    }
    return true;
}

/* Returns what is wrong with the node, or NULL. */
static const char *place_node(loader *load, placed_node placed)
{
    const struct aiNode *node = placed.node;
    if (!node->mNumMeshes)
        return NULL;
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        if (node->mMeshes[i] >= load->file->mNumMeshes)
            return "a mesh index out of range";
    if (!find_mesh(load, node) && !add_mesh(load, node))
        return "a vertex that is not finite";
    const shared_mesh *mesh = find_mesh(load, node);
    if (mesh && !place_mesh(load, mesh, placed.to_file))
        return "a vertex that is not finite once it is transformed";
    return NULL;
}

static bool place_nodes(loader *load, const char *path)
{
    static const affine identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    const struct aiNode *root = load->file->mRootNode;
    placed_node *queue = NULL;
    if (root)
        arrput(queue, ((placed_node){root, times(identity, &root->mTransformation)}));

    const char *fault = NULL;
    for (size_t next = 0; !fault && next < arrlenu(queue); next++) {
        const placed_node parent = queue[next];
        for (unsigned i = 0; i < parent.node->mNumChildren; i++) {
            const struct aiNode *child = parent.node->mChildren[i];
            arrput(queue, ((placed_node){child, times(parent.to_file, &child->mTransformation)}));
        }
        fault = place_node(load, parent);
        if (fault)
            fprintf(stderr, "%s: \"%s\" has %s\n", path, parent.node->mName.data, fault);
    }
    arrfree(queue);
    return !fault;
}

static uint32_t pastel(uint32_t object)
{
    return 0xb0b0a8U + (object * 0x9e3779b1U >> 8 & 0x3f3f3fU);
}

static void add_instances(const loader *load)
{
    scene *world = load->world;
    const vec3s origin = origin_for(load->extent);
    for (int axis = 0; axis < 3; axis++)
        world->origin[axis] = origin.raw[axis];
    progress_begin("placing instances", arrlenu(load->placed));
    for (uint32_t i = 0; i < arrlenu(load->placed); i++) {
        scene_instance instance = {.mesh = load->placed[i].mesh, .tint = pastel(i)};
        for (int axis = 0; axis < 3; axis++) {
            const double *row = load->placed[i].to_file.rows[axis];
            const double offset = row[3] - world->origin[axis];
            instance.to_world[axis] =
                (vec4s){{(float)row[0], (float)row[1], (float)row[2], (float)offset}};
        }
        scene_add_instance(world, instance);
        progress_advance();
    }
    progress_end();
}

static bool add_objects(scene *world, const struct aiScene *file, const char *path)
{
    loader load = {world, file, allocate(file->mNumMeshes, sizeof(shared_mesh *)),
                   .extent = aabb_empty};
    const bool placed = place_nodes(&load, path);
    if (placed)
        add_instances(&load);
    for (unsigned i = 0; i < file->mNumMeshes; i++)
        arrfree(load.shared[i]);
    free(load.shared);
    arrfree(load.placed);
    return placed;
}

/* Adds a view from each of four sides, a little above the scene's centre. */
static void add_views_around(scene *world)
{
    const aabb extent = scene_extent(world);
    const vec3s centre = glms_vec3_center(extent.min, extent.max);
    const float distance = fmaxf(0.7F * glms_vec3_distance(extent.min, extent.max), 1e-6F);
    const vec3s sides[] = {
        {{0.3F, 0.2F, 1}}, {{1, 0.2F, -0.3F}}, {{-0.3F, 0.2F, -1}}, {{-1, 0.2F, 0.3F}}};
    for (size_t i = 0; i < sizeof sides / sizeof *sides; i++)
        scene_add_view(world, extent, glms_vec3_muladds(sides[i], distance, centre), centre);
}

bool scene_load(scene *world, const char *path)
{
    *world = (scene){0};
    progress_begin("reading the scene", 0);
    const struct aiScene *file = import_file(path);
    progress_end();
    if (!file)
        return false;
    const bool read = add_objects(world, file, path);
    aiReleaseImport(file);
    if (read && world->object_count) {
        add_views_around(world);
        return true;
    }
    if (read)
        fprintf(stderr, "%s: the scene has no triangles\n", path);
    scene_free(world);
    return false;
}
