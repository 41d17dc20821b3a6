/* What the tests of hiz.hpp share: a context, a wall that fills the view, and boxes about it. */
#ifndef TESTS_HOSTS_CXX_FIXTURE_HPP
#define TESTS_HOSTS_CXX_FIXTURE_HPP

#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <hiz.hpp>

#include <csetjmp>
#include <cstdarg>

extern "C" {
#include "tools/headless.h"

#include <cmocka.h>
}

#ifdef DLOPEN
#include <hiz_loader.h>
#endif

#define assert_ok(result) assert_string_equal((result).message(), "")
#define assert_words(range, ...) assert_true(words(range) == Words(__VA_ARGS__))

using Words = std::vector<uint32_t>;

struct Box {
    float min[3], max[3];
};

/* The wall is at z = 0, and smaller z is nearer. */
inline constexpr uint32_t side = 8;
inline constexpr Box in_front{{0, 0, -0.6F}, {0.5F, 0.5F, -0.5F}};
inline constexpr Box behind{{0, 0, 0.5F}, {0.5F, 0.5F, 0.6F}};
inline constexpr Box boxes[]{in_front, behind, in_front};
inline constexpr float identity[16]{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
inline constexpr hiz::Conventions conventions{hiz::Depth::standard, hiz::Clip::neg_one_to_one,
                                              hiz::MatrixLayout::column_major};

template <class Range> Words words(const Range &range)
{
    return {range.begin(), range.end()};
}

inline hiz::Library library()
{
#ifdef DLOPEN
    hiz_api api;
    assert_int_equal(hiz_load(&api, getenv("HIZ_LIBRARY")), HIZ_LOAD_OK);
    return api;
#else
    return hiz::Library::linked();
#endif
}

struct Wall {
    std::vector<float> depth = std::vector<float>(side * side, 0.5F);
    hiz::RebuildDesc rebuild{{0, {}, depth}, identity};
    hiz::Context context = hiz::Context::create({eglGetProcAddress}, library());
    hiz::Pyramid pyramid = context.create_pyramid({side, side, conventions});

    Wall() { assert_ok(pyramid.rebuild(rebuild)); }

    Words visible(const hiz::Objects &objects)
    {
        const hiz::Ticket ticket = pyramid.visible({objects});
        assert_ok(ticket);
        return words(ticket.indices);
    }
};

/* The GL context owns the buffer until the program ends. */
template <class Range> hiz::Buffer upload(const Range &range)
{
    GLuint name = 0;
    glGenBuffers(1, &name);
    glBindBuffer(GL_COPY_READ_BUFFER, name);
    glBufferData(GL_COPY_READ_BUFFER, GLsizeiptr(std::size(range) * sizeof range[0]),
                 std::data(range), GL_DYNAMIC_READ);
    return {name};
}

template <class T = uint32_t> std::vector<T> download(hiz::Buffer buffer, size_t count)
{
    std::vector<T> values(count);
    glBindBuffer(GL_COPY_READ_BUFFER, buffer.name);
    glGetBufferSubData(GL_COPY_READ_BUFFER, 0, GLsizeiptr(count * sizeof(T)), values.data());
    return values;
}

int run_handle_tests();
int run_range_tests();
int run_failure_tests();

#endif
