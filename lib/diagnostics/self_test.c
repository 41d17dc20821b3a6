/* Checks, through the public calls, that this driver reads cleared depth as what it is, and then
 * that it finds pinholes. */
#include "lib/core/call.h"
#include "lib/diagnostics/pinholes.h"

/* Wide enough to have a mip tail, and odd so that it has ragged edges. */
enum { TEST_WIDTH = 131, TEST_HEIGHT = 67 };

typedef struct {
    hiz_context *context;
    hiz_pyramid *pyramid;
    hiz_readback *readback;
} test_rig;

static const struct {
    hiz_format format;
    const char *name;
} tested_formats[] = {{HIZ_FORMAT_D16, "D16"},
                      {HIZ_FORMAT_D24, "D24"},
                      {HIZ_FORMAT_D24S8, "D24S8"},
                      {HIZ_FORMAT_D32F, "D32F"},
                      {HIZ_FORMAT_D32FS8, "D32FS8"}};

/* Box z is window depth: one box at 0.25 and one at 0.75. */
static const float identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
static const float boxes[2][6] = {{-1, -1, 0.2F, 1, 1, 0.3F}, {-1, -1, 0.7F, 1, 1, 0.8F}};

static hiz_status check_clear(const test_rig *rig, const hiz_texture *texture, const char *name,
                              float depth)
{
    hiz_context *context = rig->context;
    HIZ_TRY(hiz_gpu_clear_depth(context->gpu, texture, depth));
    hiz_status status = hiz_gpu_submit(context->gpu);
    if (status == HIZ_ERROR_DRIVER)
        return HIZ_FAIL(context, HIZ_ERROR_DRIVER, "self-test: the driver cannot draw to %s", name);
    HIZ_TRY(status);

    const hiz_depth_source source = hiz_gpu_describe_source(context->gpu, texture);
    HIZ_TRY(hiz_pyramid_rebuild(
        rig->pyramid, HIZ_DESC(hiz_rebuild_desc, .world_to_clip = identity, .source = &source)));
    HIZ_TRY(hiz_query_aabbs(
        rig->pyramid, HIZ_DESC(hiz_query_desc,
                               .objects = HIZ_DESC(hiz_objects, .count = 2,
                                                   .bounds = HIZ_DESC(hiz_array, .memory = boxes)),
                               .outputs = HIZ_DESC(hiz_outputs, .readback = rig->readback))));
    hiz_ticket ticket = {.struct_size = sizeof ticket};
    HIZ_TRY(hiz_readback_wait(rig->readback, UINT64_MAX, &ticket));
    for (int i = 0; i < 2; i++)
        if (ticket.results[i] != (boxes[i][2] <= depth))
            return HIZ_FAIL(context, HIZ_ERROR_DRIVER,
                            "self-test: with %s depth cleared to %g, a box at %g came out wrong; "
                            "run without culling on this driver",
                            name, depth, boxes[i][2]);
    return HIZ_OK;
}

static hiz_status check_format(const test_rig *rig, hiz_format format, const char *name)
{
    hiz_texture_desc desc = {HIZ_SOURCE_TEXTURE_2D, format,      .width = TEST_WIDTH,
                             .height = TEST_HEIGHT, .layers = 1, .levels = 1};
    hiz_texture texture;
    HIZ_TRY(hiz_gpu_create_texture(rig->context->gpu, desc, "hiz self-test", &texture));
    hiz_status status = check_clear(rig, &texture, name, 1);
    if (status == HIZ_OK)
        status = check_clear(rig, &texture, name, 0.5F);
    hiz_gpu_release_texture(rig->context->gpu, &texture);
    return status;
}

static hiz_status check_formats(test_rig *rig)
{
    HIZ_TRY(hiz_pyramid_create(rig->context,
                               HIZ_DESC(hiz_pyramid_desc, .conventions = &hiz_self_test_conventions,
                                        .width = TEST_WIDTH, .height = TEST_HEIGHT),
                               &rig->pyramid));
    HIZ_TRY(hiz_readback_create(rig->context, 1, &rig->readback));
    for (size_t i = 0; i < sizeof tested_formats / sizeof *tested_formats; i++)
        if (rig->context->gpu->limits.clearable_depth_formats >> tested_formats[i].format & 1)
            HIZ_TRY(check_format(rig, tested_formats[i].format, tested_formats[i].name));
    return HIZ_OK;
}

static hiz_status self_test(hiz_context *context)
{
    HIZ_TRY(hiz_gpu_require_waiting(context->gpu, "test with a second context that has one"));
    test_rig rig = {.context = context};
    hiz_status status = check_formats(&rig);
    if (status == HIZ_OK)
        status = hiz_test_pinholes(context, rig.readback);
    hiz_readback_destroy(rig.readback);
    hiz_pyramid_destroy(rig.pyramid);
    return status;
}

hiz_status hiz_context_self_test(hiz_context *context)
{
    return HIZ_CALL(context, context, self_test(context));
}
