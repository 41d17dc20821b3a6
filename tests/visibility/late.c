/* Queries whose results are used from a later camera. Every case is far from the border between
 * visible and hidden, since the allowance for the camera's travel is approximate. */
#include "tests/support/near_wall.h"

typedef struct {
    hiz_pyramid *pyramid;
    uint32_t precision;
    bool has_hierarchy;
} setting;

/* In the letters, 'V' is visible and any other is not, since a hierarchy may give any reason. */
static void assert_seen(const setting *in, hiz_query_desc desc, const box *boxes,
                        const char *letters)
{
    const hiz_objects *objects = HIZ_DESC(hiz_objects, .count = strlen(letters),
                                          .bounds = HIZ_DESC(hiz_array, .memory = boxes));
    desc.precision = in->precision;
    if (!in->has_hierarchy) {
        desc.objects = objects;
        assert_reasons_at(in->pyramid, desc, letters, __LINE__);
        return;
    }
    desc.hierarchy = make_hierarchy(objects);
    const uint32_t *flags = query_words(in->pyramid, desc, objects->count, HIZ_RESULT_FLAG);
    for (uint32_t i = 0; i < objects->count; i++)
        if (flags[i] != (letters[i] == 'V'))
            fail_msg("in a hierarchy, box %u of %s has flag %u", i, letters, flags[i]);
}

static hiz_query_desc late(float camera_travel)
{
    return (hiz_query_desc){.flags = HIZ_QUERY_LATE, .camera_travel = camera_travel};
}

static void in_each_convention(uint32_t encoding, uint32_t kind, setting in,
                               void (*check)(const setting *))
{
    for (uint32_t i = 0; i < 4; i++) {
        hiz_conventions conventions = gl_conventions;
        conventions.depth += i % 2;
        conventions.clip += i / 2;
        conventions.encoding = encoding;
        const bool falls = encoding == HIZ_ENCODING_LINEAR && i % 2;
        if (encoding != HIZ_ENCODING_PROJECTED)
            conventions.encoding_range[!falls] = NEAR_WALL_FAR;
        in.pyramid = make_near_wall_pyramid(kind, &conventions);
        check(&in);
    }
}

/* The encodings take the precision that compiles soonest. */
static void in_every_setting(void (*check)(const setting *))
{
    const setting tight = {.precision = HIZ_PRECISION_TIGHT};
    const setting fast = {.precision = HIZ_PRECISION_FAST};
    const setting hierarchy = {.precision = HIZ_PRECISION_FAST, .has_hierarchy = true};
    in_each_convention(HIZ_ENCODING_PROJECTED, HIZ_KIND_HIZ, tight, check);
    in_each_convention(HIZ_ENCODING_PROJECTED, HIZ_KIND_NBUFFER, fast, check);
    in_each_convention(HIZ_ENCODING_PROJECTED, HIZ_KIND_HIZ, hierarchy, check);
    in_each_convention(HIZ_ENCODING_LOG, HIZ_KIND_HIZ, fast, check);
    in_each_convention(HIZ_ENCODING_LINEAR, HIZ_KIND_HIZ, fast, check);
}

static void check_sides(const setting *in)
{
    const box behind_eye = {{-1, 0, 5}, {0, 1, 6}};
    const box boxes[] = {box_at(-34, 10), box_at(-66, 10), box_at(-90, 10), behind_eye};
    assert_seen(in, (hiz_query_desc){0}, boxes, "OOXX");
    assert_seen(in, late(0), boxes, "OVVV");
}

static void what_is_not_wholly_inside_the_view_is_visible(void **state)
{
    (void)state;
    in_every_setting(check_sides);
}

/* An engine that fits its far plane to what it drew would otherwise never see these again. */
static void check_far_plane(const setting *in)
{
    const box boxes[] = {box_at(-34, 150), box_at(30, 150), box_at(-2, 150), box_at(-34, 5000),
                         box_at(30, 5000)};
    assert_seen(in, (hiz_query_desc){0}, boxes, "XXXXX");
    assert_seen(in, late(0), boxes, "OVVOV");
}

static void past_the_far_plane_only_an_occluder_hides(void **state)
{
    (void)state;
    in_every_setting(check_far_plane);
}

/* A step of 0.2 to the right moves the wall's edge by 6.4 pixels and the boxes by 0.64. That
 * uncovers the first box, and leaves the second more than 20 pixels behind the edge. */
static void check_travel(const setting *in)
{
    const box boxes[] = {box_at(-7, 20), box_at(-36, 20), box_at(30, 20)};
    assert_seen(in, late(0), boxes, "OOV");
    assert_seen(in, late(0.2F), boxes, "VOV");
}

static void travel_brings_back_what_lies_just_behind_an_edge(void **state)
{
    (void)state;
    in_every_setting(check_travel);
}

/* Neighbours share a branch, which must not be skipped where its leaves would be visible. */
static void a_hierarchy_keeps_branches_outside_the_view(void **state)
{
    (void)state;
    enum { RUN = 40 };
    const box kinds[] = {box_at(-34, 10), box_at(-200, 10), box_at(30, 150), box_at(-7, 20)};
    box boxes[4 * RUN];
    char letters[4 * RUN + 1] = "";
    for (size_t i = 0; i < COUNT_OF(boxes); i++) {
        boxes[i] = kinds[i % 4];
        letters[i] = "OVVV"[i % 4];
    }
    const setting in = {make_near_wall_pyramid(HIZ_KIND_HIZ, &gl_conventions), HIZ_PRECISION_FAST,
                        .has_hierarchy = true};
    assert_seen(&in, late(0.2F), boxes, letters);
}

static void a_box_between_samples_stays_visible(void **state)
{
    (void)state;
    const float pixel = 20.0F / NEAR_WALL_SIZE;
    const box boxes[] = {{{29.9F * pixel, -0.1F * pixel, -10}, {30.1F * pixel, 0.1F * pixel, -10}},
                         box_at(-34, 10)};
    const setting in = {make_near_wall_pyramid(HIZ_KIND_HIZ, &gl_conventions), HIZ_PRECISION_EXACT,
                        .has_hierarchy = false};
    assert_seen(&in, (hiz_query_desc){0}, boxes, "SO");
    assert_seen(&in, late(0), boxes, "VO");
}

static void cones_hide_nothing(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_near_wall_pyramid(HIZ_KIND_HIZ, &gl_conventions);
    hiz_objects instance = *HIZ_DESC(hiz_objects, .count = 1);
    add_opposed_clusters(&instance, box_at(10, 10));
    if (is_refused_for_blocks(pyramid, &instance))
        return;
    hiz_query_desc desc = {.objects = &instance, .precision = HIZ_PRECISION_COARSE};
    assert_int_equal(query_cluster_bits(pyramid, desc), 1);
    desc.flags = HIZ_QUERY_LATE;
    assert_int_equal(query_cluster_bits(pyramid, desc), 3);
    add_opposed_clusters(&instance, box_at(-34, 10));
    assert_int_equal(query_cluster_bits(pyramid, desc), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(what_is_not_wholly_inside_the_view_is_visible),
        TEST(past_the_far_plane_only_an_occluder_hides),
        TEST(travel_brings_back_what_lies_just_behind_an_edge),
        TEST(a_hierarchy_keeps_branches_outside_the_view),
        TEST(a_box_between_samples_stays_visible),
        TEST(cones_hide_nothing),
    };
    return RUN_TESTS(tests);
}
