#include "examples/shadows/extrude.h"

#include "tools/memory.h"

#include <stb_ds.h>

typedef struct {
    uint64_t ends; /* the smaller vertex index in the high half, the larger in the low */
    uint32_t index;
} edge;

/* A part's triangles are consecutive, so a triangle that uses only new vertices starts a new
 * part. */
scene split_into_parts(const scene *city)
{
    scene parts = {0};
    memcpy(arraddnptr(parts.vertices, arrlenu(city->vertices)), city->vertices,
           arrlenu(city->vertices) * sizeof(scene_vertex));
    uint32_t unused_vertex = 0;
    for (size_t i = 0; i < arrlenu(city->indices); i += 3) {
        const uint32_t *corners = &city->indices[i];
        if (corners[0] >= unused_vertex && corners[1] >= unused_vertex &&
            corners[2] >= unused_vertex)
            scene_end_object(&parts);
        for (int corner = 0; corner < 3; corner++) {
            arrput(parts.indices, corners[corner]);
            unused_vertex = corners[corner] < unused_vertex ? unused_vertex : corners[corner] + 1;
        }
    }
    scene_end_object(&parts);
    return parts;
}

static uint32_t next_corner(uint32_t index)
{
    return index % 3 == 2 ? index - 2 : index + 1;
}

static int by_ends(const void *a, const void *b)
{
    const edge *first = a, *second = b;
    return (first->ends > second->ends) - (first->ends < second->ends);
}

uint32_t *find_neighbours(const scene *world)
{
    const uint32_t count = arrlenu(world->indices);
    edge *edges = allocate(count, sizeof *edges);
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t a = world->indices[i], b = world->indices[next_corner(i)];
        edges[i] = (edge){a < b ? a << 32 | b : b << 32 | a, i};
    }
    qsort(edges, count, sizeof *edges, by_ends);
    uint32_t *neighbours = allocate(count, sizeof *neighbours);
    for (uint32_t i = 0; i < count; i++)
        neighbours[edges[i].index] = edges[i ^ 1].index / 3;
    free(edges);
    return neighbours;
}

static bool faces_away(const scene *world, uint32_t triangle, vec4s light)
{
    const uint32_t *corners = &world->indices[3 * triangle];
    const vec3s a = world->vertices[corners[0]].position;
    const vec3s normal = glms_vec3_cross(glms_vec3_sub(world->vertices[corners[1]].position, a),
                                         glms_vec3_sub(world->vertices[corners[2]].position, a));
    return glms_vec3_dot(normal, glms_vec3_muladds(a, -light.w, glms_vec3(light))) < 0;
}

static void add_triangle(uint32_t **indices, uint32_t a, uint32_t b, uint32_t c)
{
    memcpy(arraddnptr(*indices, 3), (uint32_t[]){a, b, c}, 3 * sizeof a);
}

/* Volumes start at the faces that point away from the light, so that no cap z-fights with a lit
 * face. */
uint32_t *extrude(const scene *world, const uint32_t *neighbours, vec4s light,
                  draw_command *commands)
{
    uint32_t *indices = NULL;
    for (uint32_t object = 0; object < world->object_count; object++) {
        const scene_mesh mesh = world->meshes[world->instances[object].mesh];
        const uint32_t start = arrlenu(indices), last = RINGS - 1;
        for (uint32_t i = mesh.first_index; i < mesh.first_index + mesh.index_count; i++) {
            if (!faces_away(world, i / 3, light))
                continue;
            const uint32_t a = RINGS * world->indices[i],
                           b = RINGS * world->indices[next_corner(i)];
            if (i % 3 == 0) {
                const uint32_t c = RINGS * world->indices[i + 2];
                add_triangle(&indices, a, c, b);
                add_triangle(&indices, a + last, b + last, c + last);
            }
            if (faces_away(world, neighbours[i], light))
                continue;
            for (uint32_t ring = 0; ring < last; ring++) {
                add_triangle(&indices, a + ring, b + ring, b + ring + 1);
                add_triangle(&indices, a + ring, b + ring + 1, a + ring + 1);
            }
        }
        commands[object] = (draw_command){arrlenu(indices) - start, 1, start, 0, object};
    }
    return indices;
}
