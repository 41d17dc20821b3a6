#include "tools/scene.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <stb_ds.h>
#include <stdio.h>
#include <strings.h>

typedef struct {
    const struct aiNode *node;
    struct aiMatrix4x4 parent_to_world;
} placed_node;

static uint32_t pastel(uint32_t object)
{
    return 0xb0b0a8U + (object * 0x9e3779b1U >> 8 & 0x3f3f3fU);
}

static bool add_mesh(scene *world, const struct aiMesh *mesh, const struct aiMatrix4x4 *to_world)
{
    const uint32_t first_vertex = arrlenu(world->vertices);
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        struct aiVector3D p = mesh->mVertices[i];
        aiTransformVecByMatrix4(&p, to_world);
        if (!isfinite(p.x + p.y + p.z))
            return false;
        arrput(world->vertices, ((scene_vertex){{{p.x, p.y, p.z}}, pastel(world->object_count)}));
    }
    for (unsigned i = 0; i < mesh->mNumFaces; i++)
        if (mesh->mFaces[i].mNumIndices == 3)
            for (int corner = 0; corner < 3; corner++)
                arrput(world->indices, first_vertex + mesh->mFaces[i].mIndices[corner]);
    return true;
}

static bool add_objects(scene *world, const struct aiScene *file, const char *path)
{
    placed_node root = {.node = file->mRootNode};
    aiIdentityMatrix4(&root.parent_to_world);
    placed_node *queue = NULL;
    arrput(queue, root);

    bool finite = true;
    for (size_t next = 0; finite && next < arrlenu(queue); next++) {
        const struct aiNode *node = queue[next].node;
        struct aiMatrix4x4 to_world = queue[next].parent_to_world;
        aiMultiplyMatrix4(&to_world, &node->mTransformation);
        for (unsigned i = 0; i < node->mNumChildren; i++)
            arrput(queue, ((placed_node){node->mChildren[i], to_world}));
        for (unsigned i = 0; finite && i < node->mNumMeshes; i++)
            finite = add_mesh(world, file->mMeshes[node->mMeshes[i]], &to_world);
        if (!finite)
            fprintf(stderr, "%s: \"%s\" has a vertex that is not finite\n", path, node->mName.data);
        scene_end_object(world);
    }
    arrfree(queue);
    return finite;
}

/* From each side, a little above the middle. */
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

/* The text after an OBJ's byte order mark, as an stb_ds array, or NULL for any other file. */
static char *read_marked_obj(const char *path)
{
    const char *extension = strrchr(path, '.');
    FILE *file = extension && !strcasecmp(extension, ".obj") ? fopen(path, "rb") : NULL;
    if (!file)
        return NULL;
    char mark[sizeof BYTE_ORDER_MARK], *text = NULL;
    if (fgets(mark, sizeof mark, file) && !strcmp(mark, BYTE_ORDER_MARK))
        for (int byte = 0; (byte = getc(file)) != EOF;)
            arrput(text, (char)byte);
    fclose(file);
    return text;
}

static const struct aiScene *import(const char *path)
{
    const unsigned steps =
        aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_JoinIdenticalVertices;
    /* assimp 5.2 silently drops a line that starts with the mark, which renumbers the vertices. */
    char *text = read_marked_obj(path);
    const struct aiScene *file = text ? aiImportFileFromMemory(text, arrlenu(text), steps, "obj")
                                      : aiImportFile(path, steps);
    arrfree(text);
    return file;
}

bool scene_load(scene *world, const char *path)
{
    *world = (scene){0};
    const struct aiScene *file = import(path);
    if (!file) {
        fprintf(stderr, "%s: %s\n", path, aiGetErrorString());
        return false;
    }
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
