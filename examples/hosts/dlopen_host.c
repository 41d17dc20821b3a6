/* An engine with its own GL loader (libepoxy) that is not linked to libhiz: it culls if the library
 * is there, and draws everything if not.
 *
 *     dlopen-host [PATH/TO/libhiz.so.0]
 */
#include "hiz_loader.h"
#include "tools/headless.h"

#include <cglm/cglm.h>
#include <stddef.h>
#include <stdlib.h>

enum { WIDTH = 320, HEIGHT = 180, GRID = 20, COUNT = 1 + GRID * GRID };

/* The engine's own layout, which libhiz reads in place. */
typedef struct {
    vec3 min, max;
    GLuint command[4]; /* for glDrawArraysIndirect */
} object;

typedef struct {
    GLuint objects, commands;
    mat4 world_to_clip;
} engine;

typedef struct {
    hiz_api api;
    hiz_context *context;
    hiz_pyramid *pyramid;
} culler;

typedef struct {
    GLuint pixels[WIDTH * HEIGHT];
    GLuint triangles;
} picture;

static const char vertex_shader[] =
    "#version 430\n"
    "layout(location = 0) in vec3 low;\n"
    "layout(location = 1) in vec3 high;\n"
    "layout(location = 0) uniform mat4 world_to_clip;\n"
    "flat out vec4 tint;\n"
    "void main() {\n"
    "    ivec3 corner = ivec3(0x287a, 0x02af, 0x31e3) >> gl_VertexID & 1; // a cube as a strip\n"
    "    gl_Position = world_to_clip * vec4(mix(low, high, equal(corner, ivec3(1))), 1);\n"
    "    tint = vec4(fract(low / 64.0), 1);\n"
    "}\n";
static const char fragment_shader[] = "#version 430\n"
                                      "flat in vec4 tint;\n"
                                      "out vec4 color;\n"
                                      "void main() { color = tint; }\n";

static void attach_shader(GLuint program, GLenum stage, const char *source)
{
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static void set_up_camera(engine *e)
{
    mat4 projection, view;
    glm_perspective(glm_rad(60), (float)WIDTH / HEIGHT, 0.1F, 100, projection);
    glm_lookat((vec3){1, 2, 12}, GLM_VEC3_ZERO, GLM_YUP, view);
    glm_mat4_mul(projection, view, e->world_to_clip);

    const GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, vertex_shader);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment_shader);
    glLinkProgram(program);
    glUseProgram(program);
    glUniformMatrix4fv(0, 1, GL_FALSE, e->world_to_clip[0]);
    glEnable(GL_DEPTH_TEST);
}

/* The scene is a wall with a field of crates behind it, all in the frustum. */
static void set_up_objects(engine *e)
{
    object objects[COUNT] = {{{-4, 0, 4}, {3, 3, 5}, {14, 1, 0, 0}}};
    for (GLuint i = 1; i < COUNT; i++) {
        const GLuint column = (i - 1) % GRID, row = (i - 1) / GRID;
        const float x = (float)column - 10, z = -(float)row;
        objects[i] = (object){{x, 0, z - 0.5F}, {x + 0.5F, 0.5F, z}, {14, 1, 0, i}};
    }
    glGenBuffers(1, &e->objects);
    glBindBuffer(GL_ARRAY_BUFFER, e->objects);
    glBufferData(GL_ARRAY_BUFFER, sizeof objects, objects, GL_STATIC_DRAW);
    glGenBuffers(1, &e->commands);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, e->commands);
    glBufferData(GL_DRAW_INDIRECT_BUFFER, COUNT * sizeof objects->command, NULL, GL_DYNAMIC_COPY);

    GLuint vertex_array = 0;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    for (GLuint i = 0; i < 2; i++) {
        glVertexAttribPointer(i, 3, GL_FLOAT, GL_FALSE, sizeof(object), (void *)(i * sizeof(vec3)));
        glVertexAttribDivisor(i, 1);
        glEnableVertexAttribArray(i);
    }
}

static bool culler_open(culler *c, const char *path)
{
    char message[256] = "";
    if (hiz_load(&c->api, path) != HIZ_LOAD_OK) {
        printf("no culling: %s\n", c->api.message);
        return false;
    }
    const hiz_context_desc *context =
        HIZ_DESC(hiz_context_desc, .get_proc_address = eglGetProcAddress, .message = message,
                 .message_size = sizeof message);
    if (c->api.context_create(context, &c->context) != HIZ_OK) {
        printf("no culling: %s\n", message);
        return false;
    }
    const hiz_conventions *conventions =
        HIZ_DESC(hiz_conventions, .depth = HIZ_DEPTH_STANDARD, .clip = HIZ_CLIP_NEG_ONE_TO_ONE,
                 .matrix_layout = HIZ_MATRIX_COLUMN_MAJOR);
    const hiz_pyramid_desc *pyramid =
        HIZ_DESC(hiz_pyramid_desc, .conventions = conventions, .width = WIDTH, .height = HEIGHT);
    if (c->api.pyramid_create(c->context, pyramid, &c->pyramid) != HIZ_OK) {
        printf("no culling: %s\n", c->api.context_message(c->context));
        return false;
    }
    return true;
}

static void culler_close(culler *c)
{
    if (c->context) {
        c->api.pyramid_destroy(c->pyramid);
        c->api.context_destroy(c->context);
    }
    hiz_unload(&c->api);
}

/* Fills e->commands, given the depth drawn so far. */
static bool cull(const culler *c, const engine *e)
{
    const hiz_rebuild_desc *rebuild =
        HIZ_DESC(hiz_rebuild_desc, .world_to_clip = e->world_to_clip[0],
                 .source = HIZ_DESC(hiz_depth_source, .kind = HIZ_SOURCE_FRAMEBUFFER));
    const hiz_array *bounds = HIZ_DESC(hiz_array, .buffer = e->objects, .stride = sizeof(object));
    const hiz_array *templates = HIZ_DESC(hiz_array, .buffer = e->objects, .stride = sizeof(object),
                                          .offset = offsetof(object, command));
    const hiz_draw_list *draws =
        HIZ_DESC(hiz_draw_list, .templates = templates, .command_bytes = 16,
                 .commands = HIZ_DESC(hiz_array, .buffer = e->commands));
    const hiz_query_desc *query =
        HIZ_DESC(hiz_query_desc, .objects = HIZ_DESC(hiz_objects, .count = COUNT, .bounds = bounds),
                 .outputs = HIZ_DESC(hiz_outputs, .draws = draws));

    if (c->api.pyramid_rebuild(c->pyramid, rebuild) == HIZ_OK &&
        c->api.query_aabbs(c->pyramid, query) == HIZ_OK)
        return true;
    printf("no culling: %s\n", c->api.context_message(c->context));
    return false;
}

/* Draws the wall, and then whatever it does not hide. Without a culler it draws everything. */
static void draw(const engine *e, const culler *c, picture *out)
{
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 14);
    const bool culled = c && cull(c, e);

    GLuint counter = 0;
    glGenQueries(1, &counter);
    glBeginQuery(GL_PRIMITIVES_GENERATED, counter);
    if (culled)
        glMultiDrawArraysIndirect(GL_TRIANGLE_STRIP, NULL, COUNT, 0);
    else
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 14, COUNT);
    glEndQuery(GL_PRIMITIVES_GENERATED);
    glGetQueryObjectuiv(counter, GL_QUERY_RESULT, &out->triangles);
    glDeleteQueries(1, &counter);
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, out->pixels);
}

int main(int argc, char **argv)
{
    headless gl;
    if (!headless_open(&gl, (headless_options){.version = 43, .width = WIDTH, .height = HEIGHT}))
        return EXIT_FAILURE;
    engine e;
    set_up_camera(&e);
    set_up_objects(&e);

    static picture plain, frame;
    culler c = {0};
    const bool culling = culler_open(&c, argc > 1 ? argv[1] : NULL);
    draw(&e, NULL, &plain);
    draw(&e, culling ? &c : NULL, &frame);
    culler_close(&c);

    const GLenum error = glGetError();
    const bool identical = memcmp(plain.pixels, frame.pixels, sizeof plain.pixels) == 0;
    printf("drew %u of %u triangles; picture %s; GL error 0x%x\n", frame.triangles, plain.triangles,
           identical ? "identical" : "DIFFERENT", error);
    headless_close(&gl);
    const bool saved = frame.triangles < plain.triangles;
    return identical && !error && saved == culling ? EXIT_SUCCESS : EXIT_FAILURE;
}
