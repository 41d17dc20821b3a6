/* Instances and their clusters cast shadows as plain objects do, at the camera's levels. */
#include "tests/support/litmaps.h"
#include "tests/support/town/checks.h"

/* A sun shines from above the camera's shoulder, and a lamp from the side. */
static const matrix *make_lights(void)
{
    const dvec4 target = {{0, 0, -15}};
    const dmat4 sun = product(orthographic(30, 1, 1, 120), look_at((dvec4){{5, 50, -45}}, target));
    const dmat4 lamp = product(perspective(1, 1, 1, 120), look_at((dvec4){{45, 5, -40}}, target));
    matrix *lights = scratch(2, sizeof *lights);
    lights[0] = narrowed(&sun);
    lights[1] = narrowed(&lamp);
    return lights;
}

static hiz_litmap *make_two_lights(void)
{
    return make_town_litmap((hiz_litmap_desc){.view_count = 2}, make_lights());
}

static void casters_give_the_plain_querys_answers_at_the_cameras_levels(void **state)
{
    (void)state;
    town_query query = {.litmap = make_two_lights()};
    town *towns[] = {TOWN(.seed = 1, .count = 1000), DETAILED_TOWN(.seed = 2, .count = 1000)};
    for (size_t i = 0; i < COUNT_OF(towns); i++) {
        town *t = towns[i];
        for (uint32_t slot = 0; slot < t->objects.count; slot += 7)
            t->mesh_indices[slot] = HIZ_FREE_SLOT;
        t->lod.draw_distance = 45;
        upload_town(t);
        for (uint32_t view_mask = 0; view_mask < 3; view_mask++) {
            query.desc = (hiz_query_desc){.view_mask = view_mask, .margin = view_mask == 2};
            assert_culls(&query, BATCH_SET(t, .has_pairs = t->options.has_clusters));
        }
    }
}

static void the_lights_own_depth_hides_whole_instances(void **state)
{
    (void)state;
    const town *t = DETAILED_TOWN(.seed = 3, .count = 1000);
    town_query query = {.litmap = make_town_litmap((hiz_litmap_desc){0}, make_lights())};
    const uint32_t without_depth = reference_answers(&query, t).needed.count;
    query.pyramid = make_pyramid((hiz_pyramid_desc){.width = SCENE_SIZE, .height = SCENE_SIZE});
    rebuild_from_image(query.pyramid, scene_picture(), make_lights());
    const batch_set *out = make_plain_batch_set(t);
    assert_culls(&query, out);
    assert_true(read_drawn(out).count < without_depth);
}

static void intervals_are_those_of_whole_instances(void **state)
{
    (void)state;
    hiz_litmap *litmap = make_two_lights();
    town *t = DETAILED_TOWN(.seed = 4);
    const uint32_t count = t->objects.count;
    box *boxes = scratch(count, sizeof *boxes);
    for (uint32_t i = 0; i < count; i++)
        boxes[i] = t->mesh_boxes[t->mesh_indices[i]];
    hiz_objects *plain = BOXES_IN_MEMORY(boxes, count);
    plain->transforms = t->objects.transforms;
    plain->transform_layout = t->objects.transform_layout;
    const caster_answers wanted = query_casters(litmap, 2, (hiz_caster_desc){.objects = plain});

    const batch_set *out = make_plain_batch_set(t);
    const guarded intervals = make_guarded(4 * count);
    assert_ok(hiz_query_casters(litmap,
                                HIZ_DESC(hiz_caster_desc, .objects = &t->objects,
                                         .outputs = &out->outputs, .intervals = &intervals.array)));
    assert_output_set(out->whole, wanted.reasons);
    const interval *got = (const void *)read_guarded(&intervals);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < 2 * count; i++) {
        const interval *each = &wanted.intervals[i];
        assert_true(got[i].nearer == each->nearer || fabsf(got[i].nearer - each->nearer) < 1e-5F);
        assert_true(got[i].farther == each->farther ||
                    fabsf(got[i].farther - each->farther) < 1e-5F);
        kept += got[i].nearer < got[i].farther;
    }
    assert_in_range(kept, 1, count);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(casters_give_the_plain_querys_answers_at_the_cameras_levels),
        TEST(the_lights_own_depth_hides_whole_instances),
        TEST(intervals_are_those_of_whole_instances),
    };
    return RUN_TESTS(tests);
}
