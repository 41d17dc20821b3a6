/* Keeps a call's dispatches in order with the host's own work.
 *
 * NVIDIA's driver lets glBufferSubData overtake a queued dispatch once the buffer is on no indexed
 * binding, and restoring the host's bindings would bring that about. So each host buffer stays on
 * a spare binding, which costs no GPU time. A copy from the buffer also makes the driver wait, but
 * takes microseconds, so it serves only when a buffer must give up its binding. */
#include "lib/gl/gl.h"

/* No host binds a single byte, so this tells our bindings from its own. */
enum { MARK_SIZE = 1 };

bool hiz_gl_ordering_open(hiz_gl *gl)
{
    if (!gl->limits.forgets_unbound_buffers)
        return true;
    hiz_gl_buffer *sink = &gl->ordering.sink;
    bool has_sink = hiz_gl_buffer_reserve(gl, sink, MARK_SIZE, GL_DYNAMIC_COPY, "hiz ordering");
    hiz_gl_restore(gl);
    if (!has_sink)
        hiz_gl_buffer_destroy(gl, sink);
    return has_sink;
}

static GLint64 ask_spare(hiz_gl *gl, GLenum question, uint32_t spare)
{
    GLint64 answer = 0;
    gl->fn.GetInteger64i_v(question, HIZ_GL_FIRST_SPARE + spare, &answer);
    return answer;
}

/* The host may have deleted the buffer, or taken the binding. */
static bool is_still_ours(hiz_gl *gl, uint32_t spare)
{
    GLuint buffer = gl->ordering.spares[spare];
    return buffer && ask_spare(gl, GL_SHADER_STORAGE_BUFFER_BINDING, spare) == buffer &&
           ask_spare(gl, GL_SHADER_STORAGE_BUFFER_SIZE, spare) == MARK_SIZE;
}

/* A buffer that was deleted, emptied or mapped since can no longer be updated out of order. */
static void order_by_copy(hiz_gl *gl, GLuint buffer)
{
    uint64_t size = 0;
    if (hiz_gl_inspect_buffer(gl, buffer, &size) == HIZ_GL_BUFFER_OK && size >= MARK_SIZE)
        hiz_gl_buffer_copy(gl, buffer, 0, gl->ordering.sink.name, 0, MARK_SIZE);
}

static void set_spare(hiz_gl *gl, uint32_t spare, GLuint buffer)
{
    gl->ordering.spares[spare] = buffer;
    hiz_gl_leave_bound(gl, HIZ_GL_FIRST_SPARE + spare, buffer, buffer ? MARK_SIZE : 0);
}

/* Empties one if there is none. False if the host uses them all. */
static bool find_empty_spare(hiz_gl *gl, uint32_t *spare)
{
    hiz_gl_ordering *ordering = &gl->ordering;
    const uint32_t count = gl->limits.spare_bindings;
    for (*spare = count; (*spare)-- > 0;)
        if (ask_spare(gl, GL_SHADER_STORAGE_BUFFER_BINDING, *spare) == 0)
            return true;
    for (uint32_t tried = 0; tried < count; tried++) {
        *spare = ordering->next_spare;
        ordering->next_spare = (*spare + 1) % count;
        if (is_still_ours(gl, *spare)) {
            order_by_copy(gl, ordering->spares[*spare]);
            return true;
        }
    }
    return false;
}

static void order_later_updates(hiz_gl *gl, GLuint buffer)
{
    uint32_t spare;
    for (spare = gl->limits.spare_bindings; spare-- > 0;)
        if (gl->ordering.spares[spare] == buffer && is_still_ours(gl, spare))
            return;
    if (find_empty_spare(gl, &spare))
        set_spare(gl, spare, buffer);
    else
        order_by_copy(gl, buffer);
}

void hiz_gl_ordering_close(hiz_gl *gl)
{
    for (uint32_t spare = 0; spare < gl->limits.spare_bindings; spare++) {
        if (is_still_ours(gl, spare)) {
            order_by_copy(gl, gl->ordering.spares[spare]);
            set_spare(gl, spare, 0);
        }
    }
    hiz_gl_restore(gl);
    hiz_gl_buffer_destroy(gl, &gl->ordering.sink);
}

void hiz_gl_note_host_buffer(hiz_gl *gl, GLuint buffer)
{
    hiz_gl_ordering *ordering = &gl->ordering;
    for (uint32_t i = 0; i < ordering->host_buffer_count; i++)
        if (ordering->host_buffers[i] == buffer)
            return;
    if (gl->limits.forgets_unbound_buffers)
        ordering->host_buffers[ordering->host_buffer_count++] = buffer;
}

/* Without a barrier, a store may overtake an earlier draw's reads (OpenGL 4.6, section 7.13.2).
 * Later dispatches of the call come after this barrier too. */
void hiz_gl_order_dispatch(hiz_gl *gl)
{
    if (!gl->ordering.has_dispatched)
        hiz_gl_barrier(gl, GL_SHADER_STORAGE_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    gl->ordering.has_dispatched = true;
}

void hiz_gl_end_call(hiz_gl *gl)
{
    hiz_gl_ordering *ordering = &gl->ordering;
    for (uint32_t i = 0; ordering->has_dispatched && i < ordering->host_buffer_count; i++)
        order_later_updates(gl, ordering->host_buffers[i]);
    ordering->has_dispatched = false;
    ordering->host_buffer_count = 0;
    hiz_gl_restore(gl);
}
