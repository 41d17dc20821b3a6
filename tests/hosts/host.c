/* This minimal host sees only hiz.h. It is either linked to the library or, with -DDLOPEN, opens
 * $HIZ_LIBRARY. It has its own glad symbols, which libhiz must leave alone. */
#include "tools/headless.h"

#include <dlfcn.h>
#include <hiz.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef DLOPEN
static void *library;
#define CALL(function) ((__typeof__(function) *)dlsym(library, #function))
#else
#define CALL(function) function
#endif

#define EXPECT(condition) expect(condition, #condition)

/* With -rdynamic, these symbols would override any of the same name that libhiz exported. */
void (*glad_glDispatchCompute)(void) = abort;
int gladLoadGLContext(void);
int gladLoadGLContext(void)
{
    abort();
}

static void expect(bool holds, const char *condition)
{
    if (!holds) {
        fprintf(stderr, "failed: %s\n", condition);
        exit(EXIT_FAILURE);
    }
}

static void print_message(void *user, uint32_t level, const char *message)
{
    (void)user, (void)level;
    puts(message);
}

/* A wall at z = 0 that fills the view. */
static hiz_pyramid *build_wall(hiz_context *context)
{
    enum { SIZE = 8 };
    static const float identity[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
    float depth[SIZE * SIZE];
    for (int i = 0; i < SIZE * SIZE; i++)
        depth[i] = 0.5F;

    const hiz_conventions *conventions =
        HIZ_DESC(hiz_conventions, .depth = HIZ_DEPTH_STANDARD, .clip = HIZ_CLIP_NEG_ONE_TO_ONE,
                 .matrix_layout = HIZ_MATRIX_COLUMN_MAJOR);
    const hiz_pyramid_desc *desc =
        HIZ_DESC(hiz_pyramid_desc, .conventions = conventions, .width = SIZE, .height = SIZE);
    const hiz_rebuild_desc *rebuild =
        HIZ_DESC(hiz_rebuild_desc, .world_to_clip = identity,
                 .source = HIZ_DESC(hiz_depth_source, .kind = HIZ_SOURCE_MEMORY, .memory = depth));
    hiz_pyramid *pyramid = NULL;
    EXPECT(CALL(hiz_pyramid_create)(context, desc, &pyramid) == HIZ_OK);
    EXPECT(CALL(hiz_pyramid_rebuild)(pyramid, rebuild) == HIZ_OK);
    return pyramid;
}

static void expect_only_the_nearer_box(hiz_context *context, hiz_pyramid *wall)
{
    static const float boxes[2][6] = {{0, 0, -0.6F, 0.5F, 0.5F, -0.5F},
                                      {0, 0, 0.5F, 0.5F, 0.5F, 0.6F}};
    hiz_readback *readback = NULL;
    EXPECT(CALL(hiz_readback_create)(context, 1, &readback) == HIZ_OK);

    const hiz_objects *objects =
        HIZ_DESC(hiz_objects, .count = 2, .bounds = HIZ_DESC(hiz_array, .memory = boxes));
    const hiz_query_desc *query = HIZ_DESC(hiz_query_desc, .objects = objects,
                                           .outputs = HIZ_DESC(hiz_outputs, .readback = readback));
    hiz_ticket ticket = {.struct_size = sizeof ticket};
    EXPECT(CALL(hiz_query_aabbs)(wall, query) == HIZ_OK);
    EXPECT(CALL(hiz_readback_wait)(readback, UINT64_MAX, &ticket) == HIZ_OK);
    EXPECT(ticket.count == 2 && ticket.results[0] == 1 && ticket.results[1] == 0);
    CALL(hiz_readback_destroy)(readback);
}

int main(void)
{
#ifdef DLOPEN
    library = dlopen(getenv("HIZ_LIBRARY"), RTLD_NOW);
    EXPECT(library && dlsym(library, "hiz_version"));
#endif
    headless gl;
    EXPECT(headless_open(&gl, (headless_options){.version = 43}));
    EXPECT(CALL(hiz_version)() == HIZ_VERSION);

    hiz_context *context = NULL;
    const hiz_context_desc *desc =
        HIZ_DESC(hiz_context_desc, .get_proc_address = eglGetProcAddress, .log = print_message);
    EXPECT(CALL(hiz_context_create)(desc, &context) == HIZ_OK);
    hiz_pyramid *wall = build_wall(context);
    expect_only_the_nearer_box(context, wall);
    CALL(hiz_pyramid_destroy)(wall);
    CALL(hiz_context_destroy)(context);

    EXPECT(glad_glDispatchCompute == abort);
    EXPECT(glGetError() == GL_NO_ERROR);
    headless_close(&gl);
    puts("the box before the wall is visible, and the box behind it is hidden");
    return EXIT_SUCCESS;
}
