/* Keeps the host's later buffer updates from overtaking a call's dispatches.
 *
 * NVIDIA's driver lets glBufferSubData overtake a queued dispatch once the buffer is on no indexed
 * binding, and restoring the host's bindings would bring that about. So each host buffer stays on a
 * spare binding, which costs no GPU time. A copy from the buffer also makes the driver wait, but
 * takes microseconds, so it serves only when a buffer must give up its binding. */
#include "lib/gpu/gl/gl.h"

/* No host binds a single byte, so this size tells our bindings from the host's own. */
enum { MARK_SIZE = 1 };
/* More than a call's descriptors can name. */
enum { MAX_HOST_BUFFERS = 48 };

static GLint64 ask_spare(hiz_gl *gl, GLenum question, uint32_t spare)
{
    GLint64 answer = 0;
    gl->fn.GetInteger64i_v(question, HIZ_GL_FIRST_SPARE + spare, &answer);
    return answer;
}

/* The host may have deleted the buffer, or taken the binding. */
static bool is_still_ours(hiz_gl *gl, uint32_t spare)
{
    GLuint buffer = gl->spares[spare];
    return buffer && ask_spare(gl, GL_SHADER_STORAGE_BUFFER_BINDING, spare) == buffer &&
           ask_spare(gl, GL_SHADER_STORAGE_BUFFER_SIZE, spare) == MARK_SIZE;
}

/* A buffer that has since been deleted, emptied or mapped can no longer be updated out of order. */
static void order_by_copy(hiz_gl *gl, GLuint buffer)
{
    if (hiz_gl_can_copy_from(gl, buffer))
        hiz_gl_copy(gl, buffer, 0, gl->zeros.handle, HIZ_GL_ZERO_BYTES, MARK_SIZE);
}

static void set_spare(hiz_gl *gl, uint32_t spare, GLuint buffer)
{
    gl->spares[spare] = buffer;
    hiz_gl_leave_bound(gl, HIZ_GL_FIRST_SPARE + spare, buffer, buffer ? MARK_SIZE : 0);
}

/* If no spare binding is empty, this gives up one of ours. False if the host uses them all. */
static bool find_empty_spare(hiz_gl *gl, uint32_t *spare)
{
    const uint32_t count = gl->features.spare_bindings;
    for (*spare = count; (*spare)-- > 0;)
        if (ask_spare(gl, GL_SHADER_STORAGE_BUFFER_BINDING, *spare) == 0)
            return true;
    for (uint32_t tried = 0; tried < count; tried++) {
        *spare = gl->next_spare;
        gl->next_spare = (*spare + 1) % count;
        if (is_still_ours(gl, *spare)) {
            order_by_copy(gl, gl->spares[*spare]);
            return true;
        }
    }
    return false;
}

static void keep_bound(hiz_gl *gl, GLuint buffer)
{
    uint32_t spare;
    for (spare = gl->features.spare_bindings; spare-- > 0;)
        if (gl->spares[spare] == buffer && is_still_ours(gl, spare))
            return;
    if (find_empty_spare(gl, &spare))
        set_spare(gl, spare, buffer);
    else
        order_by_copy(gl, buffer);
}

static bool contains_buffer(const GLuint *buffers, uint32_t count, GLuint buffer)
{
    for (uint32_t i = 0; i < count; i++)
        if (buffers[i] == buffer)
            return true;
    return false;
}

void hiz_gl_order_later_updates(hiz_gl *gl, const hiz_command *commands, uint32_t count)
{
    GLuint done[MAX_HOST_BUFFERS];
    uint32_t done_count = 0;
    for (uint32_t index = 0; gl->features.orders_only_bound_buffers && index < count; index++) {
        for (uint32_t i = 0; i < commands[index].binding_count; i++) {
            const hiz_binding *binding = &commands[index].bindings[i];
            if (binding->use != HIZ_USE_STORAGE || binding->buffer.usage != HIZ_BUFFER_IMPORTED ||
                contains_buffer(done, done_count, binding->buffer.handle))
                continue;
            keep_bound(gl, binding->buffer.handle);
            done[done_count++] = binding->buffer.handle;
        }
    }
}

void hiz_gl_empty_spare_bindings(hiz_gl *gl)
{
    for (uint32_t spare = 0; spare < gl->features.spare_bindings; spare++) {
        if (is_still_ours(gl, spare)) {
            order_by_copy(gl, gl->spares[spare]);
            set_spare(gl, spare, 0);
        }
    }
}
