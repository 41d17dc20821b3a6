#include "tools/city.h"

#include "tools/city_ornaments.h"
#include "tools/random.h"
#include "tools/shape.h"

#include <stb_ds.h>

/* Distances from the middle of a block. */
#define STREET (CITY_PITCH / 2)
#define KERB 23.5F
#define FACADE 20.0F
#define COURTYARD 10.0F

#define PAVEMENT 0.15F
#define STOREY 3.2F
#define EYE_HEIGHT 1.7F
#define BOXES_PER_BLOCK 480.0F /* on average */

#define PICK(city, choices)                                                                        \
    ((choices)[random_bits(&(city)->random) % (sizeof(choices) / sizeof *(choices))])

static const uint32_t plasters[] = {0xf0dfc0, 0xe8b98e, 0xd98e73, 0xf4efe4,
                                    0xb9cbd3, 0xe9cf86, 0xc2cfae};
static const uint32_t tiles[] = {0xb5573c, 0x9c4a36, 0x5c6470};
static const uint32_t leaves[] = {0x6fa052, 0x86b058, 0x588f50};
static const uint32_t shutters[] = {0x7fa58a, 0x7d9cc0, 0xf0ece0};
static const uint32_t paints[] = {0xc8402f, 0x2f6fb0, 0xf0f0ec, 0xe8b030, 0x3a4048};
enum {
    ASPHALT = 0x666a72,
    STONE = 0xc4c0b6,
    WHITE = 0xf2f2ee,
    GLASS = 0x4a6580,
    WOOD = 0x80593a,
    IRON = 0x33373d
};

/* The builder makes one side of one block at a time. In its coordinates, x runs along the street
 * and z points towards the street. */
typedef struct {
    scene world;
    uint64_t random;
    uint32_t box_limit; /* 0 for meshes */
    bool detailed;
    vec3s centre;
    int quarter_turns;
} builder;

static vec3s placed(const builder *city, vec3s point)
{
    for (int i = 0; i < city->quarter_turns; i++)
        point = (vec3s){{point.z, point.y, -point.x}};
    return glms_vec3_add(point, city->centre);
}

/* Adds a shape whose base is centred on `foot`. */
static void part(builder *city, shape kind, uint32_t color, vec3s foot, vec3s size)
{
    const vec3s a = placed(city, (vec3s){{foot.x - size.x / 2, foot.y, foot.z - size.z / 2}});
    const vec3s b =
        placed(city, (vec3s){{foot.x + size.x / 2, foot.y + size.y, foot.z + size.z / 2}});
    const aabb box = {glms_vec3_minv(a, b), glms_vec3_maxv(a, b)};
    if (!city->box_limit)
        shape_add(&city->world, kind, box, color);
    else if (city->world.object_count < city->box_limit)
        city->world.bounds[city->world.object_count++] = box;
}

static vec3s xyz(float x, float y, float z)
{
    return (vec3s){{x, y, z}};
}

/* Ornaments draw no random numbers, so the plain and the detailed city have the same plan. */
static void place_ornament(builder *city, ornament mesh, uint32_t tint, vec3s foot, float scale)
{
    if (!city->detailed)
        return;
    const vec3s origin = placed(city, foot);
    const vec3s across = glms_vec3_sub(placed(city, xyz(1, 0, 0)), city->centre);
    const float cosine = scale * across.x, sine = -scale * across.z;
    scene_add_instance(&city->world, (scene_instance){.to_world = {{{cosine, 0, sine, origin.x}},
                                                                   {{0, scale, 0, origin.y}},
                                                                   {{-sine, 0, cosine, origin.z}}},
                                                      .mesh = mesh,
                                                      .tint = tint});
}

static void decorate_window(builder *city, vec3s sill, int storey, int column)
{
    const uint32_t house_style = (city->random >> 32) % (sizeof shutters / sizeof *shutters);
    if (column == 1)
        place_ornament(city, ORNAMENT_BALCONY, WHITE, sill, 1);
    else if ((storey + column) % 2)
        place_ornament(city, ORNAMENT_FLOWER_BOX, WHITE, sill, 1);
    else
        place_ornament(city, ORNAMENT_SHUTTERS, shutters[house_style], sill, 1);
}

static void add_windows(builder *city, float x, float width, int storeys)
{
    const int columns = (int)(width / 2.5F);
    for (int storey = 0; storey < storeys; storey++) {
        for (int column = 0; column < columns; column++) {
            const float across = x + width * (((float)column + 0.5F) / (float)columns - 0.5F);
            const float sill = 1.1F + STOREY * (float)storey;
            if (!storey && column == 1)
                part(city, SHAPE_BOX, WOOD, xyz(across, PAVEMENT, FACADE), xyz(1.3F, 2.6F, 0.2F));
            else
                part(city, SHAPE_BOX, GLASS, xyz(across, sill, FACADE), xyz(1.2F, 1.7F, 0.2F));
            if (storey && column == 1)
                part(city, SHAPE_BOX, WHITE, xyz(across, sill - 0.6F, FACADE + 0.4F),
                     xyz(2, 0.8F, 0.8F));
            if (storey || column != 1)
                decorate_window(city, xyz(across, sill, FACADE), storey, column);
        }
    }
}

/* Returns the number of storeys. */
static int add_house(builder *city, float x, float width)
{
    static const int storey_counts[] = {3, 3, 4, 4, 4, 5, 5, 6, 7, 9};
    const int storeys = PICK(city, storey_counts);
    const float height = 0.8F + STOREY * (float)storeys;
    const float depth = FACADE - COURTYARD, z = (FACADE + COURTYARD) / 2;
    part(city, SHAPE_BOX, PICK(city, plasters), xyz(x, 0, z), xyz(width, height, depth));
    add_windows(city, x, width, storeys);
    scene_end_object(&city->world);

    part(city, SHAPE_BOX, WHITE, xyz(x, height, z), xyz(width + 0.5F, 0.3F, depth + 0.6F));
    if (storeys < 7)
        part(city, SHAPE_HIPPED, PICK(city, tiles), xyz(x, height + 0.3F, z), xyz(width, 3, depth));
    scene_end_object(&city->world);
    part(city, SHAPE_BOX, STONE, xyz(x + 2, height, z + 1), xyz(0.9F, 3.8F, 0.9F));
    scene_end_object(&city->world);
    return storeys;
}

/* Adds three houses. The last is on a corner, and has windows on the next street too. */
static void add_houses(builder *city)
{
    const float corner = FACADE - COURTYARD, split = random_between(&city->random, -2, 2);
    add_house(city, (split - COURTYARD) / 2, COURTYARD + split);
    add_house(city, (split + COURTYARD) / 2, COURTYARD - split);
    const int storeys = add_house(city, corner / 2 - FACADE, corner);
    city->quarter_turns += 3;
    add_windows(city, FACADE - corner / 2, corner, storeys);
    city->quarter_turns -= 3;
    scene_end_object(&city->world);
}

static void add_tree(builder *city, float x, float z)
{
    const float crown = random_between(&city->random, 2.6F, 3.8F);
    part(city, SHAPE_TAPERED, WOOD, xyz(x, PAVEMENT, z), xyz(0.3F, 2.8F, 0.3F));
    const uint32_t green = PICK(city, leaves);
    part(city, SHAPE_BALL, green, xyz(x, 2.7F, z), xyz(crown, 1.1F * crown, crown));
    scene_end_object(&city->world);
    place_ornament(city, ORNAMENT_FOLIAGE, green, xyz(x, 2.7F, z), crown);
}

static void add_lamp(builder *city, float x, float z)
{
    part(city, SHAPE_TAPERED, IRON, xyz(x, PAVEMENT, z), xyz(0.14F, 4.2F, 0.14F));
    part(city, SHAPE_TAPERED, 0xfff0b8, xyz(x, 4.3F, z), xyz(0.45F, 0.5F, 0.45F));
    scene_end_object(&city->world);
}

static void add_bench(builder *city, float x, float z)
{
    part(city, SHAPE_BOX, IRON, xyz(x, PAVEMENT, z), xyz(1.4F, 0.35F, 0.3F));
    part(city, SHAPE_BOX, WOOD, xyz(x, 0.5F, z), xyz(1.8F, 0.08F, 0.5F));
    part(city, SHAPE_BOX, WOOD, xyz(x, 0.6F, z - 0.25F), xyz(1.8F, 0.45F, 0.06F));
    scene_end_object(&city->world);
}

static void add_car(builder *city, float x, float z)
{
    const uint32_t paint = PICK(city, paints);
    part(city, SHAPE_BOX, paint, xyz(x, 0.25F, z), xyz(4.1F, 0.6F, 1.7F));
    part(city, SHAPE_TAPERED, GLASS, xyz(x - 0.3F, 0.85F, z), xyz(2.5F, 0.5F, 1.6F));
    part(city, SHAPE_BOX, paint, xyz(x - 0.3F, 1.35F, z), xyz(1.9F, 0.05F, 1.25F));
    part(city, SHAPE_BOX, IRON, xyz(x - 1.3F, 0, z), xyz(0.6F, 0.55F, 1.76F));
    part(city, SHAPE_BOX, IRON, xyz(x + 1.3F, 0, z), xyz(0.6F, 0.55F, 1.76F));
    scene_end_object(&city->world);
}

static void add_street_side(builder *city)
{
    static void (*const furniture[])(builder *, float, float) = {add_tree, add_lamp, add_tree,
                                                                 add_bench, add_tree};
    for (int i = 0; i < 5; i++) {
        const float x = 8 * (float)(i - 2);
        furniture[i](city, x, KERB - 1);
        if (random_between(&city->random, 0, 1) < 0.4F)
            add_car(city, x, KERB + 1);
    }
    if (city->quarter_turns >= 2)
        return; /* the block across the street adds the road markings */
    for (int i = -3; i <= 3; i++)
        part(city, SHAPE_BOX, WHITE, xyz(6 * (float)i, 0, STREET), xyz(2.5F, 0.02F, 0.15F));
    scene_end_object(&city->world);
}

static void add_block(builder *city, uint32_t column, uint32_t row)
{
    city->centre = xyz(CITY_PITCH * (float)column + STREET, 0, CITY_PITCH * (float)row + STREET);
    const bool park = random_between(&city->random, 0, 1) < 0.1F;
    part(city, SHAPE_BOX, ASPHALT, xyz(0, -0.5F, 0), xyz(CITY_PITCH, 0.5F, CITY_PITCH));
    scene_end_object(&city->world);
    part(city, SHAPE_BOX, STONE, xyz(0, 0, 0), xyz(2 * KERB, PAVEMENT, 2 * KERB));
    const float lawn = 2 * (park ? FACADE : COURTYARD);
    part(city, SHAPE_BOX, 0x93b56a, xyz(0, PAVEMENT, 0), xyz(lawn, 0.1F, lawn));
    scene_end_object(&city->world);

    for (city->quarter_turns = 0; city->quarter_turns < 4; city->quarter_turns++) {
        if (!park)
            add_houses(city);
        for (int i = 0; i < (park ? 5 : 1); i++) {
            const float x = random_between(&city->random, 0.1F, 0.42F) * lawn;
            add_tree(city, x, random_between(&city->random, 0.1F, 0.42F) * lawn);
        }
        add_street_side(city);
    }
}

/* Adds a view from just before a crossing. It looks `turn` radians away from the street's
 * heading. */
static void add_street_view(scene *world, aabb extent, uint32_t column, uint32_t row, float heading,
                            float turn)
{
    const vec3s crossing = xyz(CITY_PITCH * (float)column, EYE_HEIGHT, CITY_PITCH * (float)row);
    const vec3s eye = glms_vec3_muladds(xyz(sinf(heading), 0, cosf(heading)), -6, crossing);
    const vec3s ahead = xyz(sinf(heading + turn), 0.12F, cosf(heading + turn));
    scene_add_view(world, extent, eye, glms_vec3_muladds(ahead, 25, eye));
}

static scene generate_meshes(uint32_t blocks, uint64_t seed, bool detailed)
{
    builder city = {.random = seed, .detailed = detailed};
    if (detailed)
        city_add_ornament_meshes(&city.world);
    for (uint32_t i = 0; i < blocks * blocks; i++)
        add_block(&city, i % blocks, i / blocks);

    scene *world = &city.world;
    const aabb extent = scene_extent(world);
    const uint32_t near = blocks > 1, middle = blocks / 2, far = blocks - near;
    add_street_view(world, extent, middle, far, GLM_PIf, -0.25F);
    add_street_view(world, extent, near, middle, GLM_PI_2f, 0.1F);
    add_street_view(world, extent, near, near, 0, 0.4F);
    add_street_view(world, extent, far, middle, -GLM_PI_2f, -0.35F);
    add_street_view(world, extent, middle, middle, 0, 0);
    scene_add_view(world, extent, xyz(-10, 48, -10), xyz(extent.max.x / 3, 0, extent.max.z / 3));
    return city.world;
}

scene city_generate(uint32_t blocks, uint64_t seed)
{
    return generate_meshes(blocks, seed, false);
}

scene city_generate_detailed(uint32_t blocks, uint64_t seed)
{
    return generate_meshes(blocks, seed, true);
}

scene city_generate_boxes(uint32_t count, uint64_t seed)
{
    builder city = {.random = seed, .box_limit = count};
    scene *world = &city.world;
    arrsetlen(world->bounds, count);
    const uint32_t blocks = (uint32_t)ceilf(sqrtf((float)count / BOXES_PER_BLOCK));
    for (uint32_t i = 0; world->object_count < count; i++)
        add_block(&city, i % blocks, i / blocks);

    const aabb extent = scene_extent(world);
    const float side = CITY_PITCH * (float)blocks;
    const vec3s eye = xyz(-0.05F * side, 30 + 0.16F * side, -0.05F * side);
    scene_add_view(world, extent, eye, xyz(0.3F * side, 0, 0.3F * side));
    /* Nothing is close to this eye, so a far-off near plane gives better depth precision. */
    world->views[CITY_OVERVIEW].near = 0.1F * eye.y;
    add_street_view(world, extent, blocks / 2, blocks / 2, 0, 0.25F);
    return city.world;
}
