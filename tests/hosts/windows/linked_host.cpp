/* Links to the import library, and hands wglGetProcAddress to hiz.hpp without a cast. */
#include <windows.h>

#include <hiz.hpp>

#include <cstdio>

extern "C" {
#include "tools/headless.h"
}

int main()
{
    headless gl;
    if (!headless_open(&gl, {false, false, 43, 0, 0, 0}))
        return 1;

    /* The wall is at z = 0, and only the second box is before it. */
    const std::vector<float> wall(64, 0.5F);
    const float identity[16]{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    const float boxes[2][6]{{0, 0, 0.7F, 1, 1, 0.8F}, {0, 0, -0.8F, 1, 1, -0.7F}};

    auto context = hiz::Context::create({wglGetProcAddress});
    auto pyramid = context.create_pyramid(
        {8, 8, {hiz::Depth::standard, hiz::Clip::neg_one_to_one, hiz::MatrixLayout::column_major}});
    const hiz::Result built = pyramid.rebuild({{0, {}, wall}, identity});
    const hiz::Ticket ticket = pyramid.visible(boxes);
    const bool culls = built && ticket && ticket.indices.size() == 1 && ticket.indices[0] == 1;
    std::printf("%s: hiz.hpp culls on %u bits %s\n", culls ? "passed" : "FAILED",
                unsigned(8 * sizeof(void *)), built.message());
    return !culls;
}
