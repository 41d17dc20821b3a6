/* A host from the time of libhiz 1.0.0, whose headers lie beside it and are never edited. It is
 * either linked to the library or, with -DDLOPEN, loads it. It culls in two phases, through a
 * hierarchy and for a light. */
#include "hiz_loader.h"
#include "tools/headless.h"

#include <assert.h>
#include <stdlib.h>

/* Bytes that are not zero follow each descriptor, so a library that reads past its end goes wrong.
 */
#define GUARD UINT64_MAX
#define GUARDED(type)                                                                              \
    struct {                                                                                       \
        type desc;                                                                                 \
        uint64_t guard[4];                                                                         \
    }
#define GUARDED_VALUE(type, ...)                                                                   \
    {                                                                                              \
        {.struct_size = sizeof(type), __VA_ARGS__},                                                \
        {                                                                                          \
            GUARD, GUARD, GUARD, GUARD                                                             \
        }                                                                                          \
    }
#define DESC(type, ...) (&(GUARDED(type))GUARDED_VALUE(type, __VA_ARGS__).desc)

#define CALL(function, ...) require_ok(hiz.function(__VA_ARGS__), #function)

enum { SIZE = 32, COUNT = 3 };

/* The wall is at z = 0 and fills the view. The boxes are before it, behind it and out of view. */
static const float boxes[COUNT][6] = {{0, 0, -0.6F, 0.5F, 0.5F, -0.5F},
                                      {0, 0, 0.5F, 0.5F, 0.5F, 0.6F},
                                      {3, 0, -0.6F, 4, 0.5F, -0.5F}};
static const float identity[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};

static hiz_api hiz;
static hiz_context *context;
static hiz_readback *readback;

static void require_ok(hiz_status status, const char *function)
{
    if (status != HIZ_OK) {
        fprintf(stderr, "%s: %s: %s\n", function, hiz.status_name(status),
                hiz.context_message(context));
        exit(EXIT_FAILURE);
    }
}

static void open_library(void)
{
#ifdef DLOPEN
    if (hiz_load(&hiz, NULL) != HIZ_LOAD_OK) {
        fprintf(stderr, "%s\n", hiz.message);
        exit(EXIT_FAILURE);
    }
#else
#define LINK(name) hiz.name = hiz_##name;
    HIZ_FUNCTIONS(LINK)
#endif
}

static GLuint make_wall(void)
{
    float depth[SIZE * SIZE];
    for (int i = 0; i < SIZE * SIZE; i++)
        depth[i] = 0.5F;
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_DEPTH_COMPONENT32F, SIZE, SIZE);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SIZE, SIZE, GL_DEPTH_COMPONENT, GL_FLOAT, depth);
    return texture;
}

static GLuint upload_boxes(void)
{
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof boxes, boxes, GL_STATIC_DRAW);
    return buffer;
}

static void expect_reasons(uint32_t before, uint32_t behind, uint32_t aside)
{
    GUARDED(hiz_ticket) ticket = GUARDED_VALUE(hiz_ticket, .count = 0);
    CALL(readback_wait, readback, UINT64_MAX, &ticket.desc);
    assert(ticket.desc.count == COUNT && ticket.guard[0] == GUARD);
    const uint32_t *reasons = ticket.desc.results;
    assert(reasons[0] == before && reasons[1] == behind && reasons[2] == aside);
}

static void cull_two_frames(hiz_pyramid *pyramid, const hiz_objects *objects,
                            const hiz_outputs *outputs)
{
    hiz_history *history = NULL;
    CALL(history_create, context, &history);
    const hiz_query_desc *query =
        DESC(hiz_query_desc, .objects = objects, .outputs = outputs, .history = history);
    CALL(query_aabbs, pyramid, query);
    expect_reasons(HIZ_REASON_VISIBLE, HIZ_REASON_OCCLUDED, HIZ_REASON_OUTSIDE);

    CALL(history_replay, history, query);
    expect_reasons(HIZ_REASON_VISIBLE, HIZ_REASON_NONE, HIZ_REASON_NONE);
    CALL(query_aabbs, pyramid, query);
    expect_reasons(HIZ_REASON_ALREADY_DRAWN, HIZ_REASON_OCCLUDED, HIZ_REASON_OUTSIDE);
    hiz.history_destroy(history);
}

static void cull_a_hierarchy(hiz_pyramid *pyramid, const hiz_objects *objects,
                             const hiz_outputs *outputs)
{
    hiz_hierarchy *hierarchy = NULL;
    CALL(hierarchy_create, context, objects, &hierarchy);
    CALL(query_aabbs, pyramid, DESC(hiz_query_desc, .hierarchy = hierarchy, .outputs = outputs));
    expect_reasons(HIZ_REASON_VISIBLE, HIZ_REASON_OCCLUDED, HIZ_REASON_OUTSIDE);
    hiz.hierarchy_destroy(hierarchy);
}

/* The light looks along the camera's view, so only the box before the wall casts a shadow on it. */
static void cull_casters(const hiz_conventions *conventions, const hiz_depth_source *wall,
                         const hiz_objects *objects, const hiz_outputs *outputs)
{
    hiz_litmap *litmap = NULL;
    const hiz_litmap_desc *desc = DESC(hiz_litmap_desc, .camera = conventions, .light = conventions,
                                       .width = SIZE, .height = SIZE);
    const hiz_litmap_rebuild_desc *rebuild =
        DESC(hiz_litmap_rebuild_desc, .source = wall, .camera_matrix = identity,
             .light_matrix = identity);
    CALL(litmap_create, context, desc, &litmap);
    CALL(litmap_rebuild, litmap, rebuild);
    CALL(query_casters, litmap, DESC(hiz_caster_desc, .objects = objects, .outputs = outputs));
    expect_reasons(HIZ_REASON_VISIBLE, HIZ_REASON_OCCLUDED, HIZ_REASON_OUTSIDE);
    hiz.litmap_destroy(litmap);
}

int main(void)
{
    open_library();
    headless gl;
    if (!headless_open(&gl, (headless_options){.version = 43}))
        return EXIT_FAILURE;
    CALL(context_create, DESC(hiz_context_desc, .get_proc_address = eglGetProcAddress), &context);
    CALL(readback_create, context, 0, &readback);

    const hiz_conventions *conventions =
        DESC(hiz_conventions, .depth = HIZ_DEPTH_STANDARD, .clip = HIZ_CLIP_NEG_ONE_TO_ONE,
             .matrix_layout = HIZ_MATRIX_COLUMN_MAJOR);
    const hiz_depth_source *wall = DESC(hiz_depth_source, .name = make_wall());
    const hiz_objects *objects =
        DESC(hiz_objects, .count = COUNT, .bounds = DESC(hiz_array, .buffer = upload_boxes()));
    const hiz_outputs *outputs =
        DESC(hiz_outputs, .result_format = HIZ_RESULT_REASON, .readback = readback);

    hiz_pyramid *pyramid = NULL;
    const hiz_pyramid_desc *desc =
        DESC(hiz_pyramid_desc, .conventions = conventions, .width = SIZE, .height = SIZE);
    CALL(pyramid_create, context, desc, &pyramid);
    CALL(pyramid_rebuild, pyramid,
         DESC(hiz_rebuild_desc, .source = wall, .world_to_clip = identity));

    cull_two_frames(pyramid, objects, outputs);
    cull_a_hierarchy(pyramid, objects, outputs);
    cull_casters(conventions, wall, objects, outputs);

    hiz.pyramid_destroy(pyramid);
    hiz.readback_destroy(readback);
    hiz.context_destroy(context);
    assert(glGetError() == GL_NO_ERROR);
    headless_close(&gl);
    printf("a host for version %u culls with version %u\n", HIZ_VERSION, hiz.version());
    return EXIT_SUCCESS;
}
