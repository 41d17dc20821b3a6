#include "tools/shape.h"

#include <stb_ds.h>

/* Each shape is a stack of rings. Heights and widths are fractions of the box. */
typedef struct {
    uint32_t sides, ring_count;
    struct {
        float height, width;
    } rings[4];
} profile;

static const profile profiles[] = {
    [SHAPE_BOX] = {4, 2, {{0, 1}, {1, 1}}},
    [SHAPE_TAPERED] = {4, 2, {{0, 1}, {1, 0.75F}}},
    [SHAPE_HIPPED] = {4, 2, {{0, 1}, {1, 0.3F}}},
    [SHAPE_BALL] = {8, 4, {{0, 0.45F}, {0.3F, 1}, {0.7F, 0.9F}, {1, 0.35F}}},
};

/* The corners of a square, and the middles of its sides. */
static const float outline[8][2] = {{1, 1},   {1, 0},  {1, -1}, {0, -1},
                                    {-1, -1}, {-1, 0}, {-1, 1}, {0, 1}};

static vec3s ring_point(const profile *form, uint32_t ring, uint32_t side, aabb box)
{
    const float *out = outline[side * 8 / form->sides];
    const float radius =
        0.5F * form->rings[ring].width / (form->sides == 8 ? hypotf(out[0], out[1]) : 1);
    const vec3s fraction = {
        {0.5F + radius * out[0], form->rings[ring].height, 0.5F + radius * out[1]}};
    return glms_vec3_muladd(fraction, glms_vec3_sub(box.max, box.min), box.min);
}

static void add_triangle(scene *world, uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t *corners = arraddnptr(world->indices, 3);
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
}

void shape_add(scene *world, shape kind, aabb box, uint32_t color)
{
    const profile *form = &profiles[kind];
    const uint32_t sides = form->sides, bottom = arrlenu(world->vertices);
    const uint32_t top = bottom + (form->ring_count - 1) * sides;
    for (uint32_t ring = 0; ring < form->ring_count; ring++)
        for (uint32_t side = 0; side < sides; side++)
            arrput(world->vertices, ((scene_vertex){ring_point(form, ring, side, box), color}));

    for (uint32_t ring = bottom; ring < top; ring += sides) {
        for (uint32_t side = 0; side < sides; side++) {
            const uint32_t here = ring + side, next = ring + (side + 1) % sides;
            add_triangle(world, here, next, next + sides);
            add_triangle(world, here, next + sides, here + sides);
        }
    }
    for (uint32_t side = 1; side + 1 < sides; side++) {
        add_triangle(world, bottom, bottom + side + 1, bottom + side);
        add_triangle(world, top, top + side, top + side + 1);
    }
}
