/* The ranges and the matrix types that hiz.hpp takes, and those that it does not compile. */
#include "tests/hosts/cxx/fixture.hpp"

#include <glm/mat4x3.hpp>
#include <glm/mat4x4.hpp>
#include <list>
#if __cplusplus >= 202002L
#include <span>
#endif

namespace
{
template <class T> struct PlainMatrix {
    T m[4][4];
};

/* Like many engines' own, this class tells nothing of its scalars. */
template <class T> class OpaqueMatrix
{
public:
    explicit OpaqueMatrix(const PlainMatrix<T> &matrix) : plain(matrix) {}
    PlainMatrix<T> plain;
};

template <class T> PlainMatrix<T> along_z(T z)
{
    return {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, z, 1}}};
}

template <class Matrix> Matrix glm_along_z(typename Matrix::value_type z)
{
    Matrix matrix(1);
    matrix[3].z = z;
    return matrix;
}

template <class From> constexpr bool is_array = std::is_convertible_v<From, hiz::Array>;
static_assert(is_array<std::vector<Box> &> && is_array<hiz::Span<Box>>);
static_assert(!is_array<std::vector<Box>> && !is_array<std::array<Box, 2>>, "they would dangle");
static_assert(!is_array<std::list<Box> &> && !is_array<std::vector<Box *> &> &&
                  !is_array<std::vector<std::vector<float>> &>,
              "their boxes are not side by side");
static_assert(!is_array<GLuint>, "it might be a count");
static_assert(!std::is_convertible_v<glm::dmat4, hiz::Matrices<float>>);
static_assert(!std::is_convertible_v<glm::mat4x3, hiz::Matrices<float, double>>);
static_assert(!std::is_convertible_v<std::array<int, 16>, hiz::Matrices<float, double>>);

void ranges_give_their_count_and_stride(void **)
{
    Wall wall;
    const std::vector<Box> vector{behind, in_front};
    const std::array<float, 12> floats{0, 0, 0.5F, 1, 1, 0.6F, 0, 0, -0.6F, 1, 1, -0.5F};
    const glm::vec3 corners[]{{0, 0, 0.5}, {1, 1, 0.6}, {0, 0, -0.6}, {1, 1, -0.5}};
    for (const hiz::Array &bounds : std::initializer_list<hiz::Array>{vector, floats, corners})
        assert_words(wall.visible({bounds}), {1});
    assert_words(wall.visible({boxes, 2}), {0});
    assert_words(wall.visible({boxes, 0}), {});
    assert_ok(wall.pyramid.visible(std::vector<Box>()));
#if __cplusplus >= 202002L
    assert_words(wall.visible({std::span(boxes).last(2)}), {1});
#endif

    const glm::vec4 spheres[]{{0, 0, 0.5, 0.1}, {0, 0, -0.5, 0.1}};
    assert_words(wall.visible({spheres, {}, hiz::Shape::sphere}), {1});
    const hiz::Buffer all_but_the_middle{upload(boxes).name, 2 * sizeof(Box)};
    assert_words(wall.visible({all_but_the_middle, 2}), {0, 1});
    assert_words(wall.visible({hiz::Buffer{all_but_the_middle.name, 0, sizeof(Box)}, 2}), {1});
}

void a_member_of_each_struct_is_an_array(void **)
{
    struct Node {
        double distance;
        float radius;
        glm::vec3 centre;
        Box box;
    };
    const std::vector<Node> nodes{{0, 0.1F, {0, 0, -0.5}, behind},
                                  {0, 0.1F, {0, 0, 0.5}, in_front}};
    Wall wall;
    assert_words(wall.visible({{nodes, &Node::box}}), {1});
    assert_words(wall.visible({{nodes, &Node::centre}, {}, hiz::Shape::sphere, -4}), {0});
}

void a_subset_is_a_range_of_indices(void **)
{
    Wall wall;
    Words subset{1, 2};
    hiz::Objects objects{boxes};
    objects.subset = {subset};
    assert_words(wall.visible(objects), {2});
    subset.clear();
    objects.subset = {subset};
    assert_words(wall.visible(objects), {});
}

/* A move of 1.2 takes a box in front of the wall behind it. */
template <class Make> void expect_matrices_to_move_boxes(Make make, hiz::TransformLayout layout)
{
    Wall wall;
    const std::vector<decltype(make(0))> transforms{make(1.2F), make(-1.2F), make(0)};
    hiz::Objects objects{boxes};
    objects.transforms = transforms;
    objects.transform_layout = layout;
    assert_words(wall.visible(objects), {1, 2});

    if constexpr (std::is_convertible_v<decltype(make(0)), hiz::Matrices<float, double>>) {
        wall.rebuild.world_to_clip = make(-1.2F);
        assert_ok(wall.pyramid.rebuild(wall.rebuild));
        assert_words(wall.visible({boxes}), {1});
    } else {
        assert_true(layout == hiz::TransformLayout::column_major_3x4);
    }
}

template <class T> void matrices_are_known_by_their_type(void **)
{
    const auto layout = hiz::TransformLayout::column_major_4x4;
    expect_matrices_to_move_boxes(along_z<T>, layout);
    expect_matrices_to_move_boxes([](T z) { return OpaqueMatrix<T>(along_z(z)); }, layout);
    expect_matrices_to_move_boxes(glm_along_z<glm::mat<4, 4, T>>, layout);
    expect_matrices_to_move_boxes(glm_along_z<glm::mat<4, 3, T>>,
                                  hiz::TransformLayout::column_major_3x4);
}

void each_view_takes_its_own_matrix(void **)
{
    Wall wall;
    hiz::PyramidDesc desc{side, side, conventions};
    desc.view_count = 2;
    hiz::Pyramid pyramid = wall.context.create_pyramid(desc);
    const std::vector<float> depth(2 * side * side, 0.5F);
    const std::vector<glm::mat4> views{glm::mat4(1), glm_along_z<glm::mat4>(-1.2F)};
    assert_ok(pyramid.rebuild({{0, {}, depth}, views}));
    hiz::QueryDesc query{{boxes}};
    query.outputs.result_format = hiz::ResultFormat::view_bits;
    assert_words(pyramid.visible(query).results, {1, 2, 1});

    const hiz::Result one_matrix = pyramid.rebuild({{0, {}, depth}, &identity[0]});
    assert_string_equal(one_matrix.message(), "world_to_clip has 16 numbers; give 32");
}
} // namespace

int run_range_tests()
{
    const CMUnitTest tests[] = {
        cmocka_unit_test(ranges_give_their_count_and_stride),
        cmocka_unit_test(a_member_of_each_struct_is_an_array),
        cmocka_unit_test(a_subset_is_a_range_of_indices),
        cmocka_unit_test(matrices_are_known_by_their_type<float>),
        cmocka_unit_test(matrices_are_known_by_their_type<double>),
        cmocka_unit_test(each_view_takes_its_own_matrix),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
