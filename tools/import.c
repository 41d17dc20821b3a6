#include "tools/import.h"

#include "tools/utf8.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <errno.h>
#include <stb_ds.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* assimp 5.2 refuses these formats after a byte order mark, or drops their first line. */
static bool is_plain_text_format(const char *extension)
{
    static const char *const formats[] = {".obj", ".off", ".ply", ".stl"};
    for (size_t i = 0; extension && i < sizeof formats / sizeof *formats; i++)
        if (!strcasecmp(extension, formats[i]))
            return true;
    return false;
}

/* Returns the text after a byte order mark as an stb_ds array, or NULL if the file has no mark. */
static char *read_after_mark(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    char mark[sizeof BYTE_ORDER_MARK], *text = NULL;
    if (fgets(mark, sizeof mark, file) && !strcmp(mark, BYTE_ORDER_MARK))
        for (int byte = 0; (byte = getc(file)) != EOF;)
            arrput(text, (char)byte);
    fclose(file);
    return text;
}

static const struct aiScene *read_unprocessed(const char *path)
{
    const char *extension = strrchr(path, '.');
    char *text = is_plain_text_format(extension) ? read_after_mark(path) : NULL;
    const struct aiScene *file = text
                                     ? aiImportFileFromMemory(text, arrlenu(text), 0, extension + 1)
                                     : aiImportFile(path, 0);
    arrfree(text);
    return file;
}

static bool has_indices_in_range(const struct aiMesh *mesh)
{
    const unsigned count = mesh->mVertices ? mesh->mNumVertices : 0;
    for (unsigned face = 0; face < mesh->mNumFaces; face++)
        for (unsigned i = 0; i < mesh->mFaces[face].mNumIndices; i++)
            if (mesh->mFaces[face].mIndices[i] >= count)
                return false;
    for (unsigned bone = 0; bone < mesh->mNumBones; bone++)
        for (unsigned i = 0; i < mesh->mBones[bone]->mNumWeights; i++)
            if (mesh->mBones[bone]->mWeights[i].mVertexId >= count)
                return false;
    return true;
}

const struct aiScene *import_file(const char *path)
{
    errno = 0;
    const struct aiScene *file = read_unprocessed(path);
    /* Check the indices here, because assimp's own validation refuses a whole file for one empty
     * mesh. */
    for (unsigned i = 0; file && i < file->mNumMeshes; i++) {
        if (!has_indices_in_range(file->mMeshes[i])) {
            fprintf(stderr, "%s: mesh %u has a vertex index out of range\n", path, i + 1);
            aiReleaseImport(file);
            return NULL;
        }
    }
    if (file)
        file = aiApplyPostProcessing(file, aiProcess_Triangulate | aiProcess_JoinIdenticalVertices);
    if (!file)
        fprintf(stderr, "%s: %s\n", path, errno == ENOMEM ? "out of memory" : aiGetErrorString());
    return file;
}
