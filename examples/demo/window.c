/* Flies through the scene with two-phase culling, which can be frozen to see what it dropped. */
#include "examples/demo/demo.h"
#include "examples/demo/result.h"
#include "tools/gpu.h"
#include "tools/memory.h"
#include "tools/require.h"

#include <GLFW/glfw3.h>
#include <inttypes.h>
#include <stdio.h>

#define RADIANS_PER_SECOND 1.5F
#define RADIANS_PER_PIXEL 0.004F
#define MAX_PITCH 1.55F
#define TITLE_SECONDS 0.25

extern const char demo_dropped_frag[];
enum { HIDDEN_COLOR = 2, OUTSIDE_COLOR = 3 }; /* its uniforms */

static const char controls[] =
    "W A S D  fly          Q E  sink, rise    Shift  hurry\n"
    "arrows   look         drag look          N      next view\n"
    "F        freeze the culling camera       Space  show what it dropped\n"
    "Escape   quit\n";

typedef struct {
    GLFWwindow *window;
    const scene *world;
    uint32_t view_index;
    camera view;
    float speed; /* per second */
    double cursor[2];
    bool frozen, shows_dropped;

    scene_culler culler;
    render_target target;
    GLuint dropped_program;
} viewer;

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers)
{
    (void)scancode, (void)modifiers;
    viewer *fly = glfwGetWindowUserPointer(window);
    if (action != GLFW_PRESS)
        return;
    if (key == GLFW_KEY_ESCAPE)
        glfwSetWindowShouldClose(window, GLFW_TRUE);
    fly->frozen ^= key == GLFW_KEY_F;
    fly->shows_dropped ^= key == GLFW_KEY_SPACE;
    if (key == GLFW_KEY_N) {
        fly->view_index = (fly->view_index + 1) % fly->world->view_count;
        fly->view = fly->world->views[fly->view_index];
    }
}

static float axis(GLFWwindow *window, int less, int more)
{
    return (float)(glfwGetKey(window, more) - glfwGetKey(window, less));
}

/* Returns how far to turn left and up, in radians. */
static vec2s read_turn(viewer *fly, float seconds)
{
    vec2s turn = {{axis(fly->window, GLFW_KEY_RIGHT, GLFW_KEY_LEFT),
                   axis(fly->window, GLFW_KEY_DOWN, GLFW_KEY_UP)}};
    turn = glms_vec2_scale(turn, RADIANS_PER_SECOND * seconds);
    const double before[2] = {fly->cursor[0], fly->cursor[1]};
    glfwGetCursorPos(fly->window, &fly->cursor[0], &fly->cursor[1]);
    if (glfwGetMouseButton(fly->window, GLFW_MOUSE_BUTTON_LEFT))
        for (int i = 0; i < 2; i++)
            turn.raw[i] += RADIANS_PER_PIXEL * (float)(before[i] - fly->cursor[i]);
    return turn;
}

static void steer(viewer *fly, float seconds)
{
    GLFWwindow *window = fly->window;
    const vec2s turn = read_turn(fly, seconds);
    const vec3s push = {{axis(window, GLFW_KEY_A, GLFW_KEY_D), axis(window, GLFW_KEY_Q, GLFW_KEY_E),
                         axis(window, GLFW_KEY_S, GLFW_KEY_W)}};
    if (glms_vec2_norm2(turn) + glms_vec3_norm2(push) == 0)
        return; /* rounding must not make a still camera drift */

    vec3s ahead = glms_vec3_sub(fly->view.target, fly->view.eye);
    const float heading = atan2f(ahead.x, ahead.z) + turn.x;
    const float pitch =
        glm_clamp(atan2f(ahead.y, hypotf(ahead.x, ahead.z)) + turn.y, -MAX_PITCH, MAX_PITCH);
    ahead = (vec3s){{sinf(heading) * cosf(pitch), sinf(pitch), cosf(heading) * cosf(pitch)}};
    const mat3s axes = {.col = {{{-cosf(heading), 0, sinf(heading)}}, {{0, 1, 0}}, ahead}};

    const float step = fly->speed * seconds * (glfwGetKey(window, GLFW_KEY_LEFT_SHIFT) ? 5 : 1);
    fly->view.eye = glms_vec3_muladds(glms_mat3_mulv(axes, push), step, fly->view.eye);
    fly->view.target = glms_vec3_muladds(ahead, fly->speed, fly->view.eye);
}

/* Draws what the frozen camera kept, as the moving camera sees it. */
static void draw_frozen(viewer *fly, mat4s matrix)
{
    renderer *painter = fly->culler.painters.objects;
    scene_culler_redraw(&fly->culler, &fly->target, PASS_SHADED, matrix);
    if (!fly->shows_dropped)
        return;
    target_bind(&fly->target);
    renderer_use(painter, fly->dropped_program, matrix);
    glUniform1ui(HIDDEN_COLOR, result_styles[RESULT_HIDDEN].color);
    glUniform1ui(OUTSIDE_COLOR, result_styles[RESULT_OUTSIDE].color);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, fly->culler.options.reasons);
    renderer_draw_all(painter);
}

static void draw_frame(viewer *fly, int width, int height)
{
    if (width != fly->target.width || height != fly->target.height) {
        target_destroy(&fly->target);
        fly->target = target_create(width, height, GL_DEPTH_COMPONENT24);
    }
    if (fly->frozen)
        draw_frozen(fly, camera_matrix(fly->view, width, height));
    else
        scene_culler_render(&fly->culler, &fly->target, PASS_SHADED, fly->view);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glfwSwapBuffers(fly->window);
}

/* Reading the counts waits for the GPU, so the title is not updated in every frame. */
static void update_title(const viewer *fly)
{
    const uint32_t count = fly->world->object_count;
    uint32_t *reasons = allocate(count, sizeof *reasons);
    gpu_read_buffer(fly->culler.options.reasons, count * sizeof *reasons, reasons);
    const result_counts counts = results_count(reasons, count);
    free(reasons);

    const double *origin = fly->world->origin;
    char title[256];
    snprintf(title, sizeof title,
             "hiz-demo: %" PRIu64 " kept, %" PRIu64 " hidden, %" PRIu64
             " outside%s; eye %.7g %.7g %.7g",
             counts.of[RESULT_KEPT], counts.of[RESULT_HIDDEN], counts.of[RESULT_OUTSIDE],
             fly->frozen ? " (frozen)" : "", origin[0] + fly->view.eye.x,
             origin[1] + fly->view.eye.y, origin[2] + fly->view.eye.z);
    glfwSetWindowTitle(fly->window, title);
}

static void fly_until_closed(viewer *fly)
{
    double titled = -TITLE_SECONDS;
    while (!glfwWindowShouldClose(fly->window)) {
        const double started = glfwGetTime();
        int width = 0, height = 0;
        glfwGetFramebufferSize(fly->window, &width, &height);
        if (!width || !height) {
            glfwWaitEvents();
            continue;
        }
        draw_frame(fly, width, height);
        if (started - titled >= TITLE_SECONDS) {
            update_title(fly);
            titled = started;
        }
        glfwPollEvents();
        steer(fly, fminf((float)(glfwGetTime() - started), 0.25F));
    }
}

static void on_error(int code, const char *message)
{
    (void)code;
    fprintf(stderr, "hiz-demo --window: %s\n", message);
}

static GLFWwindow *open_window(int width, int height)
{
    glfwSetErrorCallback(on_error);
    if (!glfwInit())
        return NULL;
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    GLFWwindow *window = glfwCreateWindow(width, height, "hiz-demo", NULL, NULL);
    if (!window) {
        glfwTerminate();
        return NULL;
    }
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    glfwSetInputMode(window, GLFW_STICKY_KEYS, GLFW_TRUE); /* keeps taps between slow frames */
    glfwSetKeyCallback(window, on_key);
    return window;
}

bool run_window(const scene *world, const demo_options *options)
{
    GLFWwindow *window = open_window(options->width, options->height);
    if (!window)
        return false;
    hiz_context *context = require_hiz_context(glfwGetProcAddress);
    renderer painter = renderer_create(world);
    instance_renderer instanced = demo_instance_renderer(world, options);
    culling_options culling = options->culling;
    culling.reasons = gpu_buffer(world->object_count * sizeof(uint32_t), NULL);
    const aabb extent = scene_extent(world);
    viewer fly = {
        .window = window,
        .world = world,
        .view_index = options->view - 1,
        .view = world->views[options->view - 1],
        .speed = glms_vec3_distance(extent.min, extent.max) / 30,
        .shows_dropped = true,
        .culler = scene_culler_create(context, (scene_renderers){&painter, &instanced}, culling),
        .dropped_program = gpu_program(tools_scene_vert, demo_dropped_frag),
    };
    glfwSetWindowUserPointer(window, &fly);

    fputs(controls, stdout);
    fly_until_closed(&fly);

    glDeleteBuffers(1, &culling.reasons);
    glDeleteProgram(fly.dropped_program);
    target_destroy(&fly.target);
    scene_culler_destroy(&fly.culler);
    instance_renderer_destroy(&instanced);
    renderer_destroy(&painter);
    hiz_context_destroy(context);
    const bool clean = gpu_raised_no_error();
    glfwTerminate();
    return clean;
}
