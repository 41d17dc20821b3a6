/* A failure in hiz.hpp is a value with its cause, and leaves every object visible. */
#include "tests/hosts/cxx/fixture.hpp"

#include <hiz_loader.h>

namespace
{
void expect_all_visible(const hiz::Ticket &ticket, const char *cause, size_t count = 3)
{
    assert_true(!ticket);
    if (!std::strstr(ticket.message(), cause))
        fail_msg("\"%s\" lacks \"%s\"", ticket.message(), cause);
    assert_true(words(ticket.results) == Words(count, 1));
    assert_int_equal(ticket.indices.size(), count);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(ticket.indices[i], i);
}

void the_first_cause_reaches_every_later_call(void **)
{
    hiz_api missing;
    assert_int_equal(hiz_load(&missing, "./absent.so"), HIZ_LOAD_MISSING);
    hiz::Context unloaded = hiz::Context::create({eglGetProcAddress}, missing);
    assert_true(unloaded.self_test().status() == hiz::StatusCode::unsupported);
    hiz::Pyramid pyramid = unloaded.create_pyramid({side, side, conventions});
    expect_all_visible(pyramid.visible(boxes), "not loaded");

    pyramid = hiz::Context::create({}, library()).create_pyramid({side, side, conventions});
    expect_all_visible(pyramid.visible(boxes), "get_proc_address");

    Wall wall;
    pyramid = wall.context.create_pyramid({side, side});
    expect_all_visible(pyramid.visible(boxes), "conventions.depth");

    const hiz::Hierarchy sprites = wall.context.create_hierarchy({boxes, {}, hiz::Shape::sprite});
    assert_true(!sprites);
    expect_all_visible(wall.pyramid.visible({{}, &sprites}), sprites.message());

    wall.context.abandon();
    assert_true(wall.pyramid.visible(boxes).status() == hiz::StatusCode::lost);
    expect_all_visible(wall.pyramid.visible(boxes), "");
}

void ranges_of_the_wrong_size_are_refused(void **)
{
    Wall wall;
    const auto expect = [&](const hiz::Objects &objects, const char *cause, size_t count) {
        expect_all_visible(wall.pyramid.visible({objects}), cause, count);
    };
    const std::vector<float> floats(13);
    const std::vector<std::array<float, 4>> spheres(2);
    struct DoubleBox {
        std::array<double, 3> min, max;
    } const doubles[2]{};
    expect({boxes, 4}, "objects.bounds has 3 elements; give 4", 4);
    expect({floats}, "objects.bounds has 13 elements; give 12", 2);
    expect({spheres}, "objects.bounds has 16 bytes in an element; give 24", 2);
    expect({{boxes, &Box::max}}, "objects.bounds has 12 bytes in an element; give 24", 3);
    expect({doubles}, "objects.bounds holds doubles", 2);
    expect({upload(boxes)}, "objects.count is missing", 0);
    expect({upload(boxes), SIZE_MAX}, "objects.count", 0);

    const float transforms[2][16]{};
    hiz::Objects objects{boxes};
    objects.transforms = transforms;
    objects.transform_layout = hiz::TransformLayout::column_major_4x4;
    expect(objects, "objects.transforms has 2 elements; give 3", 3);
}

void a_refused_rebuild_leaves_no_old_depth(void **)
{
    Wall wall;
    assert_words(wall.visible({boxes}), {0, 2});
    wall.rebuild.source.memory = {wall.depth.data(), wall.depth.size() - 1};
    assert_string_equal(wall.pyramid.rebuild(wall.rebuild).message(),
                        "source.memory has 63 floats; give 64");
    assert_words(wall.visible({boxes}), {0, 1, 2});
}

void a_refused_start_does_not_finish_an_earlier_one(void **)
{
    Wall wall;
    assert_ok(wall.pyramid.start({{boxes}}));
    assert_true(!wall.pyramid.start({{boxes, 4}}));
    expect_all_visible(wall.pyramid.finish(), "give 4", 4);

    assert_ok(wall.pyramid.start({{boxes}}));
    assert_words(wall.pyramid.finish().indices, {0, 2});
    expect_all_visible(wall.pyramid.finish(), "HIZ_EMPTY");
}
} // namespace

int run_failure_tests()
{
    const CMUnitTest tests[] = {
        cmocka_unit_test(the_first_cause_reaches_every_later_call),
        cmocka_unit_test(ranges_of_the_wrong_size_are_refused),
        cmocka_unit_test(a_refused_rebuild_leaves_no_old_depth),
        cmocka_unit_test(a_refused_start_does_not_finish_an_earlier_one),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
