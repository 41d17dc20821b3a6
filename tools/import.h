/* Reads a file of any format that assimp knows. */
#ifndef TOOLS_IMPORT_H
#define TOOLS_IMPORT_H

#include <assimp/scene.h>

/* The file's polygons are split into triangles, and its indices are in range. A mesh may be empty.
 * Pass the result to aiReleaseImport(). Returns NULL, and says why on stderr, if it cannot. */
const struct aiScene *import_file(const char *path);

#endif
