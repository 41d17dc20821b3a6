/* SDL's and GLFW's loaders go in without a cast, and a frame culls in each. It needs a display,
 * and includes Xlib first for the sake of its macros. */
#include <X11/Xlib.h>

#include <GLFW/glfw3.h>
#include <SDL.h>
#include <glm/mat4x4.hpp>
#include <hiz.hpp>

#include <cstdio>

namespace
{
/* The wall is at z = 0, and only the second box is in front of it. */
const float boxes[][6]{{0, 0, 0.5F, 1, 1, 0.6F}, {0, 0, -0.6F, 1, 1, -0.5F}};
const glm::mat4 world_to_clip(1);
constexpr GLsizei width = 1920, height = 1080;

GLuint create_wall()
{
    const std::vector<float> depths(width * height, 0.5F);
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, width, height, 0, GL_DEPTH_COMPONENT,
                 GL_FLOAT, depths.data());
    return texture;
}

bool has_culled(const hiz::Ticket &ticket)
{
    std::printf("%zu of %u visible. %s\n", ticket.indices.size(), ticket.count, ticket.message());
    return ticket && ticket.indices.size() == 1 && ticket.indices[0] == 1;
}

bool culls_in_sdl()
{
    SDL_Init(SDL_INIT_VIDEO);
    SDL_GL_CreateContext(SDL_CreateWindow("", 0, 0, 8, 8, SDL_WINDOW_OPENGL));
    const GLuint depth = create_wall();
    // clang-format off
    auto context = hiz::Context::create({SDL_GL_GetProcAddress});
    auto pyramid = context.create_pyramid({1920, 1080,
        {hiz::Depth::standard, hiz::Clip::neg_one_to_one, hiz::MatrixLayout::column_major}});
    if (auto built = pyramid.rebuild({{depth}, world_to_clip}); !built)
        puts(built.message());
    auto ticket = pyramid.visible(boxes); // fills ticket.indices
    // clang-format on
    return has_culled(ticket);
}

bool culls_in_glfw()
{
    glfwInit();
    glfwMakeContextCurrent(glfwCreateWindow(8, 8, "", nullptr, nullptr));
    hiz::Context context = hiz::Context::create({glfwGetProcAddress});
    hiz::Pyramid pyramid = context.create_pyramid(
        {width,
         height,
         {hiz::Depth::standard, hiz::Clip::zero_to_one, hiz::MatrixLayout::row_major}});
    glm::mat4 to_unit_depth(1);
    to_unit_depth[2] = {0, 0, 0.5, 0.5};
    return pyramid.rebuild({{create_wall()}, to_unit_depth}) && has_culled(pyramid.visible(boxes));
}
} // namespace

int main()
{
    const bool sdl = culls_in_sdl();
    SDL_Quit();
    const bool glfw = culls_in_glfw();
    glfwTerminate();
    return sdl && glfw ? 0 : 1;
}
