/* Tracks the GL objects that libhiz holds, and wraps the calls that fail when memory runs out. */
#include "tests/support/recorder/parts.h"

enum { MAX_OBJECTS = 1024 };

typedef struct {
    GLenum type;
    uintptr_t name;
    uint64_t size; /* bytes of a buffer, texels of a texture's first level */
} object;

static object live_objects[MAX_OBJECTS];
static unsigned live_count;

static void add_object(GLenum type, uintptr_t name)
{
    assert_in_range(live_count, 0, MAX_OBJECTS - 1);
    live_objects[live_count++] = (object){type, name, 0};
    recorder.counts.allocations += type != GL_SYNC_FENCE;
}

static object *find(GLenum type, uintptr_t name)
{
    for (unsigned i = 0; i < live_count; i++)
        if (live_objects[i].type == type && live_objects[i].name == name)
            return &live_objects[i];
    fail_msg("libhiz does not own object %zu of type 0x%x", (size_t)name, type);
    return live_objects;
}

static void remove_object(GLenum type, uintptr_t name)
{
    if (!name)
        return;
    object *gone = find(type, name);
    *gone = live_objects[--live_count];
    recorder_invalidate(type, name);
}

recorder_holdings recorder_held(void)
{
    recorder_holdings held = recorder.vulkan_held;
    held.objects += live_count;
    for (unsigned i = 0; i < live_count; i++)
        *(live_objects[i].type == GL_BUFFER ? &held.buffer_bytes : &held.texels) +=
            live_objects[i].size;
    return held;
}

#define GEN_AND_DELETE(Kind, type)                                                                 \
    static void recorded_Gen##Kind(GLsizei count, GLuint *names)                                   \
    {                                                                                              \
        recorder.counts.calls++;                                                                   \
        glGen##Kind(count, names);                                                                 \
        for (GLsizei i = 0; i < count; i++)                                                        \
            add_object(type, names[i]);                                                            \
    }                                                                                              \
    static void recorded_Delete##Kind(GLsizei count, const GLuint *names)                          \
    {                                                                                              \
        recorder.counts.calls++;                                                                   \
        for (GLsizei i = 0; i < count; i++)                                                        \
            remove_object(type, names[i]);                                                         \
        glDelete##Kind(count, names);                                                              \
    }

GEN_AND_DELETE(Buffers, GL_BUFFER)
GEN_AND_DELETE(Textures, GL_TEXTURE)
GEN_AND_DELETE(Samplers, GL_SAMPLER)
GEN_AND_DELETE(Framebuffers, GL_FRAMEBUFFER)

static GLuint recorded_CreateShader(GLenum stage)
{
    recorder.counts.calls++;
    GLuint shader = glCreateShader(stage);
    add_object(GL_SHADER, shader);
    return shader;
}

static void recorded_DeleteShader(GLuint shader)
{
    recorder.counts.calls++;
    remove_object(GL_SHADER, shader);
    glDeleteShader(shader);
}

static GLuint recorded_CreateProgram(void)
{
    recorder.counts.calls++;
    GLuint program = glCreateProgram();
    add_object(GL_PROGRAM, program);
    return program;
}

static void recorded_DeleteProgram(GLuint program)
{
    recorder.counts.calls++;
    remove_object(GL_PROGRAM, program);
    glDeleteProgram(program);
}

static GLsync recorded_FenceSync(GLenum condition, GLbitfield flags)
{
    if (recorder_fails("glFenceSync"))
        return NULL;
    GLsync fence = glFenceSync(condition, flags);
    add_object(GL_SYNC_FENCE, (uintptr_t)fence);
    return fence;
}

static void recorded_DeleteSync(GLsync fence)
{
    recorder.counts.calls++;
    remove_object(GL_SYNC_FENCE, (uintptr_t)fence);
    glDeleteSync(fence);
}

static void recorded_CompileShader(GLuint shader)
{
    recorder.counts.compiles++;
    /* Skipping the call would not do: some drivers compile when they link. */
    if (recorder_fails("glCompileShader"))
        glShaderSource(shader, 1, &(const GLchar *){"#error on purpose\n"}, NULL);
    glCompileShader(shader);
}

static void recorded_LinkProgram(GLuint program)
{
    recorder.counts.compiles++;
    if (!recorder_fails("glLinkProgram"))
        glLinkProgram(program);
}

/* Counts an allocation, and returns whether it succeeds. */
static bool allocate(const char *call, GLenum type, GLuint name, uint64_t size)
{
    recorder.counts.allocations++;
    if (recorder_fails(call))
        return false;
    find(type, name)->size = size;
    return true;
}

static void recorded_BufferData(GLenum target, GLsizeiptr size, const void *data, GLenum usage)
{
    if (allocate("glBufferData", GL_BUFFER, recorder_bound_buffer(target), size))
        glBufferData(target, size, data, usage);
}

static void recorded_BufferStorage(GLenum target, GLsizeiptr size, const void *data,
                                   GLbitfield flags)
{
    if (allocate("glBufferStorage", GL_BUFFER, recorder_bound_buffer(target), size))
        glBufferStorage(target, size, data, flags);
}

static void recorded_BufferStorageEXT(GLenum target, GLsizeiptr size, const void *data,
                                      GLbitfield flags)
{
    if (allocate("glBufferStorageEXT", GL_BUFFER, recorder_bound_buffer(target), size))
        glBufferStorageEXT(target, size, data, flags);
}

static void recorded_TexStorage2D(GLenum target, GLsizei levels, GLenum format, GLsizei width,
                                  GLsizei height)
{
    uint64_t texels = (uint64_t)width * height;
    if (allocate("glTexStorage2D", GL_TEXTURE, recorder_bound_texture(target), texels))
        glTexStorage2D(target, levels, format, width, height);
}

static void recorded_TexStorage3D(GLenum target, GLsizei levels, GLenum format, GLsizei width,
                                  GLsizei height, GLsizei layers)
{
    uint64_t texels = (uint64_t)width * height * layers;
    if (allocate("glTexStorage3D", GL_TEXTURE, recorder_bound_texture(target), texels))
        glTexStorage3D(target, levels, format, width, height, layers);
}

static void recorded_TexStorage2DMultisample(GLenum target, GLsizei samples, GLenum format,
                                             GLsizei width, GLsizei height, GLboolean fixed)
{
    uint64_t texels = (uint64_t)width * height * samples;
    if (allocate("glTexStorage2DMultisample", GL_TEXTURE, recorder_bound_texture(target), texels))
        glTexStorage2DMultisample(target, samples, format, width, height, fixed);
}

/* clang-format off */
const wrapper object_wrappers[] = {
    WRAPPER(GenBuffers) WRAPPER(DeleteBuffers) WRAPPER(BufferData)
    WRAPPER(BufferStorage) WRAPPER(BufferStorageEXT)
    WRAPPER(GenTextures) WRAPPER(DeleteTextures)
    WRAPPER(TexStorage2D) WRAPPER(TexStorage3D) WRAPPER(TexStorage2DMultisample)
    WRAPPER(GenSamplers) WRAPPER(DeleteSamplers)
    WRAPPER(GenFramebuffers) WRAPPER(DeleteFramebuffers)
    WRAPPER(CreateShader) WRAPPER(DeleteShader) WRAPPER(CompileShader)
    WRAPPER(CreateProgram) WRAPPER(DeleteProgram) WRAPPER(LinkProgram)
    WRAPPER(FenceSync) WRAPPER(DeleteSync)
    {0}};
/* clang-format on */
