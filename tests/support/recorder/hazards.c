/* Records dispatches, barriers and waits. Software drivers forgive a missing barrier, so this
 * tracks what each dispatch writes and checks that the right barrier precedes the next access. */
#include "tests/support/recorder/parts.h"

enum { MAX_WRITTEN = 256, MAX_BLOCKS = 16 };

typedef struct {
    GLenum type;
    GLuint name;
    GLbitfield barriers; /* those issued since the write */
    uint32_t levels;     /* a bit for each texture level written since the last image barrier */
} written_object;

static written_object written[MAX_WRITTEN];
static unsigned written_count;
static GLuint queued[MAX_WRITTEN]; /* buffers used by a dispatch, and not copied from since */
static unsigned queued_count;
static GLbitfield barriers_after_draw;
static bool watching;
static bool fence_passed; /* a fence has signalled, and no work was queued since */

void recorder_watch_barriers(bool on)
{
    watching = on;
    written_count = queued_count = 0;
    barriers_after_draw = GL_ALL_BARRIER_BITS;
}

void recorder_note_draw(void)
{
    barriers_after_draw = 0;
}

static written_object *find(GLenum type, GLuint name)
{
    for (unsigned i = 0; i < written_count; i++)
        if (written[i].type == type && written[i].name == name)
            return &written[i];
    return NULL;
}

static void note_write(GLenum type, GLuint name, GLbitfield barriers)
{
    assert_in_range(written_count, 0, MAX_WRITTEN - 1);
    written_object *known = find(type, name);
    *(known ? known : &written[written_count++]) =
        (written_object){type, name, barriers, known ? known->levels : 0};
}

static void note_use(GLenum type, GLuint name, GLbitfield barrier)
{
    const written_object *object = find(type, name);
    if (object && !(object->barriers & barrier))
        fail_msg("%s %u is used without barrier 0x%x after a dispatch wrote it",
                 type == GL_BUFFER ? "buffer" : "texture", name, barrier);
}

static void note_store(GLenum type, GLuint name, GLbitfield barrier)
{
    if (!(barriers_after_draw & barrier))
        fail_msg("%s %u is written without barrier 0x%x after a draw may have read it",
                 type == GL_BUFFER ? "buffer" : "texture", name, barrier);
    note_write(type, name, 0);
}

static GLuint *find_queued(GLuint buffer)
{
    for (unsigned i = 0; i < queued_count; i++)
        if (queued[i] == buffer)
            return &queued[i];
    return NULL;
}

void recorder_invalidate(GLenum type, uintptr_t name)
{
    written_object *object = find(type, name);
    if (object)
        *object = written[--written_count];
}

static void note_queued(GLuint buffer)
{
    assert_in_range(queued_count, 0, MAX_WRITTEN - 1);
    if (!find_queued(buffer))
        queued[queued_count++] = buffer;
}

static GLbitfield barriers_after(GLenum type, GLuint name)
{
    const written_object *object = find(type, name);
    if (!object)
        fail_msg("no dispatch was seen to write %u", name);
    return object ? object->barriers : 0;
}

GLbitfield recorder_barriers_after_buffer(GLuint buffer)
{
    return barriers_after(GL_BUFFER, buffer);
}

GLbitfield recorder_barriers_after_texture(GLuint texture)
{
    return barriers_after(GL_TEXTURE, texture);
}

static GLint indexed(GLenum name, GLint index)
{
    GLint value = 0;
    glGetIntegeri_v(name, index, &value);
    return value;
}

bool recorder_may_be_overtaken(GLuint buffer)
{
    for (GLint i = 0; i < recorder_integer(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS); i++)
        if ((GLuint)indexed(GL_SHADER_STORAGE_BUFFER_BINDING, i) == buffer)
            return false;
    return find_queued(buffer);
}

static GLint resource_count(GLuint program, GLenum interface)
{
    GLint count = 0;
    glGetProgramInterfaceiv(program, interface, GL_ACTIVE_RESOURCES, &count);
    return count;
}

static GLint resource_property(GLuint program, GLenum interface, GLint index, GLenum property)
{
    GLint value = 0;
    glGetProgramResourceiv(program, interface, index, 1, &property, 1, NULL, &value);
    return value;
}

/* Lists the buffers that are bound to the program's active blocks. */
static unsigned block_buffers(GLuint program, GLenum interface, GLenum binding, GLuint *buffers)
{
    unsigned count = 0;
    for (GLint i = 0; i < resource_count(program, interface) && count < MAX_BLOCKS; i++)
        buffers[count++] =
            indexed(binding, resource_property(program, interface, i, GL_BUFFER_BINDING));
    return count;
}

static GLuint texture_on_unit(GLint unit, GLenum target)
{
    GLint active = recorder_integer(GL_ACTIVE_TEXTURE);
    glActiveTexture(GL_TEXTURE0 + unit);
    GLuint texture = recorder_bound_texture(target);
    glActiveTexture(active);
    return texture;
}

typedef struct {
    GLuint names[MAX_BLOCKS];
    GLint levels[MAX_BLOCKS];
    unsigned count;
} texture_list;

static void use_uniform(GLenum type, GLint unit, texture_list *writable)
{
    if (type == GL_SAMPLER_2D || type == GL_SAMPLER_2D_ARRAY) {
        GLenum target = type == GL_SAMPLER_2D ? GL_TEXTURE_2D : GL_TEXTURE_2D_ARRAY;
        note_use(GL_TEXTURE, texture_on_unit(unit, target), GL_TEXTURE_FETCH_BARRIER_BIT);
        return;
    }
    GLuint texture = indexed(GL_IMAGE_BINDING_NAME, unit);
    GLint level = indexed(GL_IMAGE_BINDING_LEVEL, unit);
    const written_object *object = find(GL_TEXTURE, texture);
    if (object && object->levels >> level & 1)
        note_use(GL_TEXTURE, texture, GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    if (texture && indexed(GL_IMAGE_BINDING_ACCESS, unit) != GL_READ_ONLY) {
        writable->levels[writable->count] = level;
        writable->names[writable->count++] = texture;
    }
}

static texture_list use_textures(GLuint program)
{
    texture_list writable = {0};
    for (GLint i = 0; i < resource_count(program, GL_UNIFORM); i++) {
        GLenum type = resource_property(program, GL_UNIFORM, i, GL_TYPE);
        bool is_image = type >= GL_IMAGE_1D && type <= GL_UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY;
        if (!is_image && type != GL_SAMPLER_2D && type != GL_SAMPLER_2D_ARRAY)
            continue;
        GLint unit = 0;
        glGetUniformiv(program, resource_property(program, GL_UNIFORM, i, GL_LOCATION), &unit);
        use_uniform(type, unit, &writable);
    }
    return writable;
}

/* GL cannot say whether a block is read-only, so writes are detected by a change of checksum. This
 * maps a copy, because NVIDIA's driver can lose what an indirect dispatch writes to its own
 * indirect buffer if that is mapped. */
static uint64_t checksum(GLuint buffer)
{
    if (!buffer)
        return 0;
    const GLuint read = recorder_bound_buffer(GL_COPY_READ_BUFFER);
    const GLuint write = recorder_bound_buffer(GL_COPY_WRITE_BUFFER);
    GLint size = 0;
    GLuint copy = 0;
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    glGetBufferParameteriv(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &size);
    glGenBuffers(1, &copy);
    glBindBuffer(GL_COPY_WRITE_BUFFER, copy);
    glBufferData(GL_COPY_WRITE_BUFFER, size, NULL, GL_STREAM_READ);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, size);
    const uint8_t *bytes = glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, size, GL_MAP_READ_BIT);
    uint64_t sum = 0;
    for (GLint i = 0; i < size; i++)
        sum = sum * 1000003 + bytes[i];
    glDeleteBuffers(1, &copy);
    glBindBuffer(GL_COPY_READ_BUFFER, read);
    glBindBuffer(GL_COPY_WRITE_BUFFER, write);
    return sum;
}

typedef struct {
    GLuint x, y, z;
    bool is_indirect;
    GLintptr offset;
} dispatch_size;

static void dispatch(dispatch_size size)
{
    if (size.is_indirect)
        glDispatchComputeIndirect(size.offset);
    else
        glDispatchCompute(size.x, size.y, size.z);
}

static void watched_dispatch(dispatch_size size)
{
    if (size.is_indirect)
        note_use(GL_BUFFER, recorder_bound_buffer(GL_DISPATCH_INDIRECT_BUFFER),
                 GL_COMMAND_BARRIER_BIT);
    GLuint program = recorder_integer(GL_CURRENT_PROGRAM);
    GLuint buffers[MAX_BLOCKS];
    unsigned count = block_buffers(program, GL_UNIFORM_BLOCK, GL_UNIFORM_BUFFER_BINDING, buffers);
    for (unsigned i = 0; i < count; i++)
        note_use(GL_BUFFER, buffers[i], GL_UNIFORM_BARRIER_BIT);
    texture_list writable = use_textures(program);

    uint64_t before[MAX_BLOCKS];
    count =
        block_buffers(program, GL_SHADER_STORAGE_BLOCK, GL_SHADER_STORAGE_BUFFER_BINDING, buffers);
    for (unsigned i = 0; i < count; i++) {
        note_use(GL_BUFFER, buffers[i], GL_SHADER_STORAGE_BARRIER_BIT);
        note_queued(buffers[i]);
        before[i] = checksum(buffers[i]);
    }
    dispatch(size);
    for (unsigned i = 0; i < count; i++)
        if (checksum(buffers[i]) != before[i])
            note_store(GL_BUFFER, buffers[i], GL_SHADER_STORAGE_BARRIER_BIT);
    for (unsigned i = 0; i < writable.count; i++) {
        note_store(GL_TEXTURE, writable.names[i], GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
        find(GL_TEXTURE, writable.names[i])->levels |= 1U << writable.levels[i];
    }
}

static void record_dispatch(dispatch_size size)
{
    recorder.counts.calls++;
    recorder.counts.dispatches++;
    fence_passed = false;
    if (recorder.quirks.dispatches_before_drop)
        recorder.quirks.dispatches_before_drop--;
    else if (recorder.quirks.drops_dispatches)
        return;
    if (watching)
        watched_dispatch(size);
    else
        dispatch(size);
}

static void recorded_DispatchCompute(GLuint x, GLuint y, GLuint z)
{
    record_dispatch((dispatch_size){.x = x, .y = y, .z = z});
}

static void recorded_DispatchComputeIndirect(GLintptr offset)
{
    record_dispatch((dispatch_size){.is_indirect = true, .offset = offset});
}

static void recorded_MemoryBarrier(GLbitfield barriers)
{
    recorder.counts.calls++;
    for (unsigned i = 0; i < written_count; i++) {
        written[i].barriers |= barriers;
        if (barriers & GL_SHADER_IMAGE_ACCESS_BARRIER_BIT)
            written[i].levels = 0;
    }
    barriers_after_draw |= barriers;
    glMemoryBarrier(barriers);
}

static void update_buffer(GLenum target)
{
    note_use(GL_BUFFER, recorder_bound_buffer(target), GL_BUFFER_UPDATE_BARRIER_BIT);
}

static void recorded_BufferSubData(GLenum target, GLintptr offset, GLsizeiptr size,
                                   const void *data)
{
    recorder.counts.calls++;
    update_buffer(target);
    glBufferSubData(target, offset, size, data);
}

static void recorded_CopyBufferSubData(GLenum from, GLenum to, GLintptr from_offset,
                                       GLintptr to_offset, GLsizeiptr size)
{
    recorder.counts.calls++;
    fence_passed = false;
    update_buffer(from);
    update_buffer(to);
    recorder.counts.copies++;
    GLuint *waited_for = find_queued(recorder_bound_buffer(from));
    if (waited_for)
        *waited_for = queued[--queued_count];
    /* GL orders later reads after a copy without any barrier. */
    if (watching && !find(GL_BUFFER, recorder_bound_buffer(to)))
        note_write(GL_BUFFER, recorder_bound_buffer(to), GL_ALL_BARRIER_BITS);
    glCopyBufferSubData(from, to, from_offset, to_offset, size);
}

static void *recorded_MapBufferRange(GLenum target, GLintptr offset, GLsizeiptr size,
                                     GLbitfield access)
{
    update_buffer(target);
    /* The library maps a buffer persistently only before any work has used it. */
    const bool is_persistent = access & GL_MAP_PERSISTENT_BIT;
    recorder.counts.persistent_maps += is_persistent;
    recorder.counts.waits +=
        !fence_passed && !is_persistent && !(access & GL_MAP_INVALIDATE_BUFFER_BIT);
    return recorder_fails("glMapBufferRange") ? NULL
                                              : glMapBufferRange(target, offset, size, access);
}

static void recorded_TexSubImage2D(GLenum target, GLint level, GLint x, GLint y, GLsizei width,
                                   GLsizei height, GLenum format, GLenum type, const void *pixels)
{
    recorder.counts.calls++;
    note_use(GL_TEXTURE, recorder_bound_texture(target), GL_TEXTURE_UPDATE_BARRIER_BIT);
    glTexSubImage2D(target, level, x, y, width, height, format, type, pixels);
}

static void recorded_TexSubImage3D(GLenum target, GLint level, GLint x, GLint y, GLint z,
                                   GLsizei width, GLsizei height, GLsizei layers, GLenum format,
                                   GLenum type, const void *pixels)
{
    recorder.counts.calls++;
    note_use(GL_TEXTURE, recorder_bound_texture(target), GL_TEXTURE_UPDATE_BARRIER_BIT);
    glTexSubImage3D(target, level, x, y, z, width, height, layers, format, type, pixels);
}

static GLenum recorded_ClientWaitSync(GLsync fence, GLbitfield flags, GLuint64 timeout)
{
    recorder.counts.calls++;
    recorder.counts.waits += timeout != 0;
    if (recorder.quirks.fails_waits)
        return GL_WAIT_FAILED;
    if (recorder.quirks.busy_polls) {
        recorder.quirks.busy_polls--;
        return GL_TIMEOUT_EXPIRED;
    }
    GLenum answer = glClientWaitSync(fence, flags, timeout);
    fence_passed = answer == GL_ALREADY_SIGNALED || answer == GL_CONDITION_SATISFIED;
    return answer;
}

/* clang-format off */
const wrapper hazard_wrappers[] = {
    WRAPPER(DispatchCompute) WRAPPER(DispatchComputeIndirect)
    WRAPPER(MemoryBarrier) WRAPPER(ClientWaitSync)
    WRAPPER(BufferSubData) WRAPPER(CopyBufferSubData) WRAPPER(MapBufferRange)
    WRAPPER(TexSubImage2D) WRAPPER(TexSubImage3D)
    {0}};
/* clang-format on */
