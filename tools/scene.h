/* Static objects (metres, +Y up), each an instance of a mesh, and cameras to see them from. */
#ifndef TOOLS_SCENE_H
#define TOOLS_SCENE_H

#include "tools/camera.h"

#include <stdbool.h>

/* This is the default layout of HIZ_SHAPE_MIN_MAX. */
typedef struct {
    vec3s min, max;
} aabb;

/* This is the layout that glMultiDrawElementsIndirect reads. */
typedef struct {
    uint32_t index_count, instance_count, first_index, base_vertex;
    uint32_t base_instance; /* the object's index, or a batch's first place in its list */
} draw_command;

typedef struct {
    vec3s position;
    uint32_t color; /* 0xRRGGBB */
} scene_vertex;

/* A range of the scene's indices. */
typedef struct {
    uint32_t first_index, index_count;
    aabb bounds; /* in the mesh's own coordinates */
} scene_mesh;

typedef struct {
    vec4s to_world[3]; /* the rows of an affine transform */
    uint32_t mesh;
    uint32_t tint;       /* 0xRRGGBB, which multiplies the vertices' colours */
    uint32_t padding[2]; /* instanced.vert reads whole texels */
} scene_instance;

/* The arrays are stb_ds arrays, owned by the scene. */
typedef struct {
    uint32_t object_count, view_count;
    /* Where the world's origin lies in the coordinates of the scene's file. It is zero unless the
     * scene is far from the file's origin, where floats would be too coarse to draw with. */
    double origin[3];
    aabb *bounds; /* of each object, in the world */
    /* There is an instance for each object. A scene of boxes has NULL here, and draws its objects
     * as their bounds. */
    scene_instance *instances;
    scene_mesh *meshes;
    scene_vertex *vertices;
    uint32_t *indices; /* of triangles */
    camera *views;
} scene;

/* Start from the empty box to accumulate bounds with aabb_including(). */
extern const aabb aabb_empty;
aabb aabb_including(aabb box, vec3s point);

/* The planes are those of glms_frustum_planes(). */
static inline bool aabb_meets_frustum(aabb box, vec4s planes[6])
{
    return glm_aabb_frustum((vec3 *)&box, (vec4 *)planes);
}

/* Reads any file that assimp knows. Each node with triangles (each `o` of an OBJ) becomes an
 * object, and views are placed around the scene. Returns false, and says why on stderr, if it
 * cannot. */
bool scene_load(scene *world, const char *path);

/* Replaces the views with those of a text file, which has a line `eye.xyz target.xyz` for each.
 * They are in the coordinates of the scene's file. Returns false, and says why on stderr, if it
 * cannot. */
bool scene_load_views(scene *world, const char *path);

void scene_free(scene *world);

/* Drops the meshes, which leaves a scene of boxes. */
void scene_keep_only_boxes(scene *world);

/* The bounds of all objects. */
aabb scene_extent(const scene *world);

/* Adds a view whose near and far planes suit a scene of that extent: CAMERA_NEAR and CAMERA_FAR
 * for anything from a building to a town. */
void scene_add_view(scene *world, aabb extent, vec3s eye, vec3s target);

/* Moves every view's near plane. Returns false, and says why on stderr, if it would not lie before
 * the far plane. */
bool scene_set_near(scene *world, float near);

/* Makes a mesh of the indices that were added since the last one. Returns false if none were. */
bool scene_end_mesh(scene *world);

/* Adds an object, whose bounds are those of its transformed triangles. */
void scene_add_instance(scene *world, scene_instance instance);

/* Ends a mesh whose vertices are in world space, and adds an object for it unless it is empty. */
void scene_end_object(scene *world);

#endif
