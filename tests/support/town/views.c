/* The cameras and lights that look at the town, and the calls that ask them. */
#include "tests/support/litmaps.h"
#include "tests/support/town/town.h"

enum { PIXELS = SCENE_SIZE * SCENE_SIZE };

static dmat4 town_projection(void)
{
    return perspective(1, 1, 1, 100);
}

matrix town_camera(uint32_t view)
{
    const dmat4 camera =
        product(town_projection(), look_at((dvec4){{0}}, (dvec4){{0.4 * view, 0, -1}}));
    return narrowed(&camera);
}

image town_walls(uint64_t seed)
{
    rng r = {seed};
    const dmat4 projection = town_projection();
    const image picture = make_image(SCENE_SIZE, SCENE_SIZE, 1);
    for (int i = 0; i < 9; i++) {
        const uint32_t width = 16 + random_below(&r, 16), height = 24 + random_below(&r, 24);
        const uint32_t x = random_below(&r, SCENE_SIZE - width + 1);
        const uint32_t y = random_below(&r, SCENE_SIZE - height + 1);
        const dvec4 point = project(&projection, (dvec4){{0, 0, -random_between(&r, 5, 25), 1}});
        fill_rectangle(picture, x, y, width, height, (float)(point.at[2] + 1) / 2);
    }
    return picture;
}

void rebuild_town_pyramid(hiz_pyramid *pyramid, uint64_t seed)
{
    const uint32_t views = pyramid_info(pyramid).view_count;
    float *depths = scratch(views, PIXELS * sizeof *depths);
    matrix *cameras = scratch(views, sizeof *cameras);
    for (uint32_t view = 0; view < views; view++) {
        memcpy(depths + view * PIXELS, town_walls(seed + view).depths, PIXELS * sizeof *depths);
        cameras[view] = town_camera(view);
    }
    rebuild_from_source(
        pyramid, HIZ_DESC(hiz_depth_source, .kind = HIZ_SOURCE_MEMORY, .memory = depths), cameras);
}

hiz_pyramid *make_town_pyramid(hiz_pyramid_desc desc)
{
    desc.width = desc.height = SCENE_SIZE;
    hiz_pyramid *pyramid = make_pyramid(desc);
    rebuild_town_pyramid(pyramid, 0);
    return pyramid;
}

hiz_litmap *make_town_litmap(hiz_litmap_desc desc, const matrix *lights)
{
    desc.width = desc.height = SCENE_SIZE / 2;
    hiz_litmap *litmap = make_litmap(desc);
    const matrix camera = town_camera(0);
    const GLuint walls = make_depth_texture(GL_R32F, SCENE_SIZE, SCENE_SIZE, town_walls(0).depths);
    assert_ok(
        hiz_litmap_rebuild(litmap, HIZ_DESC(hiz_litmap_rebuild_desc, .camera_matrix = camera.m,
                                            .light_matrix = lights->m,
                                            .source = HIZ_DESC(hiz_depth_source, .name = walls))));
    return litmap;
}

town_query coarse_query(void)
{
    return (town_query){.pyramid = make_town_pyramid((hiz_pyramid_desc){0}),
                        .desc = {.precision = HIZ_PRECISION_COARSE}};
}

static hiz_query_desc completed(const town_query *query, const hiz_objects *objects,
                                const hiz_outputs *outputs)
{
    hiz_query_desc desc = query->desc;
    desc.struct_size = sizeof desc;
    desc.objects = objects;
    desc.outputs = outputs;
    return desc;
}

hiz_status run_query(const town_query *query, const hiz_objects *objects,
                     const hiz_outputs *outputs)
{
    const hiz_query_desc desc = completed(query, objects, outputs);
    if (!query->litmap)
        return hiz_query_aabbs(query->pyramid, &desc);
    return hiz_query_casters(query->litmap,
                             HIZ_DESC(hiz_caster_desc, .objects = objects, .outputs = outputs,
                                      .view_mask = desc.view_mask, .margin = desc.margin,
                                      .light_depth = query->pyramid));
}

hiz_status run_replay(const town_query *query, const hiz_objects *objects,
                      const hiz_outputs *outputs)
{
    const hiz_query_desc desc = completed(query, objects, outputs);
    return hiz_history_replay(desc.history, &desc);
}
