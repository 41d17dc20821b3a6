#include "tools/oracle.h"

#include "tools/gpu.h"

#include <stdlib.h>
#include <string.h>

uint32_t oracle_pixel_owners(const render_target *target, uint32_t object_count, uint32_t *flags)
{
    uint32_t *ids = target_read_ids(target);
    uint32_t owners = 0;
    memset(flags, 0, object_count * sizeof *flags);
    for (size_t i = 0; i < (size_t)target->width * target->height; i++) {
        if (ids[i] && !flags[ids[i] - 1]) {
            flags[ids[i] - 1] = 1;
            owners++;
        }
    }
    free(ids);
    return owners;
}

void oracle_rasterise(const renderer *painter, const render_target *target, mat4s world_to_clip,
                      GLuint flags)
{
    /* The framebuffer has no attachments, because the shader samples the target's depth. */
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_WIDTH, target->width);
    glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_HEIGHT, target->height);
    glViewport(0, 0, target->width, target->height);

    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, flags);
    glClearBufferData(GL_SHADER_STORAGE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, target->depth);
    renderer_use(painter, painter->box_test, world_to_clip);
    renderer_draw_boxes(painter, 0, painter->world->object_count);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT);

    glBindTexture(GL_TEXTURE_2D, 0);
    target_bind(target);
    glDeleteFramebuffers(1, &framebuffer);
}

bool oracle_is_at_eye(aabb box, camera view)
{
    const vec3s closest = glms_vec3_minv(glms_vec3_maxv(view.eye, box.min), box.max);
    return glms_vec3_distance(closest, view.eye) <= 2 * view.near;
}

uint32_t oracle_rasterised_boxes(const renderer *painter, const render_target *target, camera view,
                                 uint32_t *flags)
{
    const scene *world = painter->world;
    const size_t bytes = world->object_count * sizeof *flags;
    const GLuint buffer = gpu_buffer(bytes, NULL);
    oracle_rasterise(painter, target, camera_matrix(view, target->width, target->height), buffer);
    gpu_read_buffer(buffer, bytes, flags);
    glDeleteBuffers(1, &buffer);

    uint32_t kept = 0;
    for (uint32_t i = 0; i < world->object_count; i++) {
        flags[i] |= oracle_is_at_eye(world->bounds[i], view);
        kept += flags[i];
    }
    return kept;
}
