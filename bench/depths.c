#include "bench/depths.h"

#include "tools/renderer.h"

/* Each texture is drawn into rather than copied, since a GPU may compress depth as it draws. */
static void render(depths *inputs, uint32_t index, renderer *painter, const render_target *target)
{
    const scene *world = painter->world;
    const int width = inputs->size.width, height = inputs->size.height;
    inputs->matrices[index] = camera_matrix(world->views[index % world->view_count], width, height);
    inputs->textures[index] = gpu_texture(GL_DEPTH_COMPONENT32F, width, height);
    glBindTexture(GL_TEXTURE_2D, 0);
    renderer_begin(painter, target, PASS_DEPTH, inputs->matrices[index]);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, inputs->textures[index], 0);
    glClear(GL_DEPTH_BUFFER_BIT);
    renderer_draw_all(painter);
}

depths depths_render(bench *b, screen size)
{
    const size_t bytes = sizeof(float) * size.width * size.height;
    depths inputs = {.size = size, .count = bench_rotation(b, bytes, MAX_DEPTHS)};
    report_subject(&b->report, "%dx%d", size.width, size.height);

    renderer painter = renderer_create(&b->city.world);
    render_target target = target_create(size.width, size.height, GL_DEPTH_COMPONENT32F);
    for (uint32_t i = inputs.count; i-- > 0;)
        render(&inputs, i, &painter, &target);
    inputs.first = (image){size.width, size.height, target_read_depth(&target)};
    target_destroy(&target);
    glUseProgram(0); /* libhiz cannot restore a current program that has been deleted */
    renderer_destroy(&painter);
    return inputs;
}

void depths_destroy(depths *inputs)
{
    glDeleteTextures((GLsizei)inputs->count, inputs->textures);
    free(inputs->first.depths);
}

hiz_status depths_build_first(timed_call build)
{
    build.run(build.data, 1);
    build.run(build.data, 1);
    return build.run(build.data, 0);
}
