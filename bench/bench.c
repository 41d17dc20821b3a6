#include "bench/bench.h"

#include <assert.h>
#include <epoxy/egl.h>

hiz_context *bench_create_context(bench *b, hiz_context_desc desc)
{
    char message[512] = "";
    desc.struct_size = sizeof desc;
    if (!desc.get_proc_address)
        desc.get_proc_address = eglGetProcAddress;
    desc.message = message;
    desc.message_size = sizeof message;
    hiz_context *context = NULL;
    const hiz_status status = hiz_context_create(&desc, &context);
    report_check(&b->report, status == HIZ_OK, "%s: %s", hiz_status_name(status), message);
    return context;
}

void bench_recreate_context(bench *b)
{
    hiz_context_destroy(b->context);
    b->context = bench_create_context(b, (hiz_context_desc){0});
}

bool bench_succeeded(bench *b, const hiz_context *context, hiz_status status)
{
    return status == HIZ_OK || report_check(&b->report, false, "%s: %s", hiz_status_name(status),
                                            hiz_context_message(context));
}

hiz_pyramid *bench_pyramid(bench *b, hiz_context *context, screen size, hiz_pyramid_desc desc)
{
    desc.struct_size = sizeof desc;
    if (!desc.conventions)
        desc.conventions = &camera_conventions;
    desc.width = size.width;
    desc.height = size.height;
    hiz_pyramid *pyramid = NULL;
    bench_succeeded(b, context, hiz_pyramid_create(context, &desc, &pyramid));
    return pyramid;
}

hiz_pyramid_info bench_pyramid_info(hiz_pyramid *pyramid)
{
    hiz_pyramid_info info = {.struct_size = sizeof info};
    hiz_pyramid_get_info(pyramid, &info);
    return info;
}

hiz_status bench_rebuild(hiz_pyramid *pyramid, GLuint depth, const mat4s *world_to_clip)
{
    return hiz_pyramid_rebuild(
        pyramid, HIZ_DESC(hiz_rebuild_desc, .source = HIZ_DESC(hiz_depth_source, .name = depth),
                          .world_to_clip = world_to_clip->raw[0]));
}

GLuint bench_program(bench *b, const char *source)
{
    int slot = 0;
    while (b->programs[slot].source && b->programs[slot].source != source)
        slot++;
    assert(slot + 1 < MAX_PROGRAMS);
    if (!b->programs[slot].source) {
        b->programs[slot].source = source;
        b->programs[slot].name = gpu_compute_program(source);
    }
    return b->programs[slot].name;
}

uint32_t bench_rotation(const bench *b, size_t bytes, uint32_t most)
{
    const size_t count = b->scale.rotation_bytes / bytes;
    if (count < 2)
        return 2;
    return count < most ? count : most;
}
