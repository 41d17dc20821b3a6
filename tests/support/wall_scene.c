#include "tests/support/wall_scene.h"

static const char reason_letters[] = "-VOXSD";

const matrix *scene_matrix(void)
{
    static matrix world_to_clip;
    world_to_clip = pixel_matrix(SCENE_SIZE, SCENE_SIZE);
    return &world_to_clip;
}

image wall_picture(uint32_t size, uint32_t left, uint32_t right)
{
    const image picture = make_image(size, size, 1);
    fill_rectangle(picture, left * size / SCENE_SIZE, 0, (right - left) * size / SCENE_SIZE, size,
                   WALL_DEPTH);
    return picture;
}

image scene_picture(void)
{
    return wall_picture(SCENE_SIZE, 0, SCENE_SIZE / 2);
}

void rebuild_wall_pyramid(hiz_pyramid *pyramid)
{
    rebuild_from_image(pyramid, scene_picture(), scene_matrix());
}

hiz_pyramid *make_wall_pyramid(void)
{
    hiz_pyramid *pyramid =
        make_pyramid((hiz_pyramid_desc){.width = SCENE_SIZE, .height = SCENE_SIZE});
    rebuild_wall_pyramid(pyramid);
    return pyramid;
}

hiz_pyramid *make_three_views(void)
{
    enum { PIXELS = SCENE_SIZE * SCENE_SIZE };
    float *depths = scratch(3 * PIXELS, sizeof *depths);
    matrix views[3];
    for (int view = 0; view < 3; view++) {
        const image picture = view == 1 ? wall_picture(SCENE_SIZE, 32, 64) : scene_picture();
        memcpy(depths + view * PIXELS, picture.depths, PIXELS * sizeof *depths);
        views[view] = *scene_matrix();
    }
    views[2].m[12] -= 2;
    hiz_pyramid *pyramid = make_pyramid(
        (hiz_pyramid_desc){.width = SCENE_SIZE, .height = SCENE_SIZE, .view_count = 3});
    rebuild_from_source(
        pyramid, HIZ_DESC(hiz_depth_source, .kind = HIZ_SOURCE_MEMORY, .memory = depths), views);
    return pyramid;
}

box box_for(uint32_t reason)
{
    const float x = reason == HIZ_REASON_VISIBLE ? 42 : reason == HIZ_REASON_OCCLUDED ? 10 : 106;
    return (box){{x, 26, 0.5F}, {x + 4, 30, 0.6F}};
}

uint32_t *parse_reasons(const char *letters)
{
    uint32_t *reasons = scratch(strlen(letters), sizeof *reasons);
    for (size_t i = 0; letters[i]; i++)
        reasons[i] = strchr(reason_letters, letters[i]) - reason_letters;
    return reasons;
}

box_set *make_box_set(const char *letters)
{
    box_set *all = scratch(1, sizeof *all);
    all->count = strlen(letters);
    all->reasons = parse_reasons(letters);
    all->boxes = scratch(all->count, sizeof(box));
    for (uint32_t i = 0; i < all->count; i++)
        all->boxes[i] = box_for(all->reasons[i]);
    all->bounds = *HIZ_DESC(hiz_array, .buffer = make_buffer(all->boxes, all->count * sizeof(box)));
    all->objects = *HIZ_DESC(hiz_objects, .count = all->count, .bounds = &all->bounds);
    return all;
}

box_set *make_random_box_set(uint32_t count, uint64_t seed)
{
    rng r = {seed};
    char *letters = scratch(count + 1, 1);
    for (uint32_t i = 0; i < count; i++)
        letters[i] = "VOX"[i + 1 < count ? random_below(&r, 3) : 0];
    return make_box_set(letters);
}

image random_walls(rng *r, uint32_t width, uint32_t height)
{
    const image picture = make_image(width, height, 0.3F);
    for (int i = 0; i < 8; i++) {
        const uint32_t x = random_below(r, width), y = random_below(r, height);
        const uint32_t across = 1 + random_below(r, width - x) / 2;
        const uint32_t up = 1 + random_below(r, height - y) / 2;
        fill_rectangle(picture, x, y, across, up, (float)random_between(r, 0.1, 1));
    }
    return picture;
}

box *random_boxes(rng *r, uint32_t count)
{
    box *boxes = scratch(count, sizeof *boxes);
    for (uint32_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            const double extent = axis < 2 ? SCENE_SIZE : 1;
            boxes[i].min[axis] = (float)(extent * random_between(r, axis < 2 ? -0.2 : 0.1, 1.1));
            boxes[i].max[axis] = boxes[i].min[axis] + (float)(extent * random_scale(r, 0.01, 0.2));
        }
    }
    return boxes;
}

void assert_reasons_at(hiz_pyramid *pyramid, hiz_query_desc desc, const char *letters, int line)
{
    const uint32_t count = strlen(letters);
    const uint32_t *reasons = query_words(pyramid, desc, count, HIZ_RESULT_REASON);
    char *got = scratch(count + 1, 1);
    for (uint32_t i = 0; i < count; i++)
        got[i] = reasons[i] < strlen(reason_letters) ? reason_letters[reasons[i]] : '?';
    if (strcmp(got, letters) != 0)
        fail_msg("line %d, precision %u: %s instead of %s", line, desc.precision, got, letters);
}

static void destroy_history(void *history)
{
    hiz_history_destroy(history);
}

hiz_history *make_history(void)
{
    hiz_history *history = NULL;
    assert_ok(hiz_history_create(fixture.context, &history));
    release_later(destroy_history, history);
    return history;
}

static void destroy_hierarchy(void *hierarchy)
{
    hiz_hierarchy_destroy(hierarchy);
}

hiz_hierarchy *make_hierarchy(const hiz_objects *objects)
{
    hiz_hierarchy *hierarchy = NULL;
    assert_ok(hiz_hierarchy_create(fixture.context, objects, &hierarchy));
    release_later(destroy_hierarchy, hierarchy);
    return hierarchy;
}

static void destroy_readback(void *readback)
{
    hiz_readback_destroy(readback);
}

hiz_readback *make_readback(uint32_t slot_count)
{
    hiz_readback *readback = NULL;
    assert_ok(hiz_readback_create(fixture.context, slot_count, &readback));
    release_later(destroy_readback, readback);
    return readback;
}
