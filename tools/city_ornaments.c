#include "tools/city_ornaments.h"

#include "tools/random.h"
#include "tools/shape.h"

#define WINDOW_WIDTH 1.2F
#define WINDOW_HEIGHT 1.7F

enum { SLATS = 14, BALUSTERS = 15, LEAF_CLUMPS = 60 };
enum { PAINT = 0xffffff, TERRACOTTA = 0xa85c3e, RAILING = 0x2c3036, STEMS = 0x4f8a44 };

/* Adds a shape whose base is centred on (x, y, z). */
static void add(scene *world, shape kind, uint32_t color, float x, float y, float z, vec3s size)
{
    shape_add(world, kind,
              (aabb){{{x - size.x / 2, y, z - size.z / 2}},
                     {{x + size.x / 2, y + size.y, z + size.z / 2}}},
              color);
}

static void add_frame(scene *world)
{
    for (int bar = -1; bar <= 1; bar++)
        add(world, SHAPE_BOX, PAINT, (float)bar * WINDOW_WIDTH / 2, 0, 0.1F,
            (vec3s){{0.07F, WINDOW_HEIGHT, 0.08F}});
    for (int bar = 0; bar <= 3; bar++)
        add(world, SHAPE_BOX, PAINT, 0, (float)bar * WINDOW_HEIGHT / 3 - 0.03F, 0.1F,
            (vec3s){{WINDOW_WIDTH + 0.08F, 0.06F, 0.06F}});
}

static void add_shutters(scene *world)
{
    for (int side = -1; side <= 1; side += 2) {
        const float x = (float)side * (WINDOW_WIDTH / 2 + 0.28F);
        for (int slat = 0; slat < SLATS; slat++)
            add(world, SHAPE_TAPERED, PAINT, x, (float)slat * WINDOW_HEIGHT / SLATS, 0.04F,
                (vec3s){{0.46F, 0.1F, 0.08F}});
    }
}

/* Adds a row of plants that is centred on x = 0. */
static void add_flowers(scene *world, int count, float y, float z, uint64_t *random)
{
    static const uint32_t petals[] = {0xe0405a, 0xf2c84b, 0xf08ab0};
    for (int i = 0; i < count; i++) {
        const float x = 0.22F * ((float)i - (float)(count - 1) / 2);
        const float height = random_between(random, 0.16F, 0.3F);
        add(world, SHAPE_BALL, STEMS, x, y, z, (vec3s){{0.28F, height, 0.28F}});
        add(world, SHAPE_BALL, petals[random_bits(random) % 3], x, y + height - 0.05F, z + 0.05F,
            (vec3s){{0.15F, 0.12F, 0.15F}});
    }
}

static void add_railing(scene *world)
{
    for (int i = 0; i < BALUSTERS; i++)
        add(world, SHAPE_BALL, RAILING, 1.9F * ((float)i / (BALUSTERS - 1) - 0.5F), 0.2F, 0.75F,
            (vec3s){{0.06F, 0.4F, 0.06F}});
    add(world, SHAPE_BOX, RAILING, 0, 0.6F, 0.75F, (vec3s){{2, 0.05F, 0.07F}});
}

/* The golden angle spreads the clumps evenly over the crown. */
static void add_foliage(scene *world, uint64_t *random)
{
    const float golden_angle = GLM_PIf * (3 - sqrtf(5));
    for (int i = 0; i < LEAF_CLUMPS; i++) {
        const float up = 2 * ((float)i + 0.5F) / LEAF_CLUMPS - 1, out = 0.46F * sqrtf(1 - up * up);
        const float angle = golden_angle * (float)i, size = random_between(random, 0.18F, 0.3F);
        const uint32_t grey = 0x010101 * (200 + random_bits(random) % 56);
        add(world, SHAPE_BALL, grey, out * cosf(angle), 0.55F + 0.5F * up - size / 2,
            out * sinf(angle), (vec3s){{size, size, size}});
    }
}

void city_add_ornament_meshes(scene *world)
{
    uint64_t random = 1;
    add_frame(world);
    add_shutters(world);
    scene_end_mesh(world);

    add_frame(world);
    add(world, SHAPE_BOX, TERRACOTTA, 0, -0.22F, 0.2F, (vec3s){{WINDOW_WIDTH, 0.2F, 0.3F}});
    add_flowers(world, 5, -0.04F, 0.24F, &random);
    scene_end_mesh(world);

    add_frame(world);
    add_railing(world);
    add_flowers(world, 4, 0.2F, 0.55F, &random);
    scene_end_mesh(world);

    add_foliage(world, &random);
    scene_end_mesh(world);
}
