#include "tests/support/host_state.h"

enum { TEXTURE_UNITS = 10, UNIFORM_BINDINGS = 4, MAX_VALUES = 400 };

struct host_state {
    size_t count;
    struct {
        GLenum name;
        GLuint index;
        GLint64 values[4];
    } entries[MAX_VALUES];
};

/* clang-format off */
static const GLenum plain_names[] = {
    GL_CURRENT_PROGRAM, GL_ACTIVE_TEXTURE, GL_VERTEX_ARRAY_BINDING, GL_ARRAY_BUFFER_BINDING,
    GL_UNIFORM_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_BINDING, GL_COPY_READ_BUFFER_BINDING,
    GL_COPY_WRITE_BUFFER_BINDING, GL_PIXEL_PACK_BUFFER_BINDING, GL_PIXEL_UNPACK_BUFFER_BINDING,
    GL_DRAW_INDIRECT_BUFFER_BINDING, GL_DISPATCH_INDIRECT_BUFFER_BINDING,
    GL_READ_FRAMEBUFFER_BINDING, GL_DRAW_FRAMEBUFFER_BINDING, GL_RENDERBUFFER_BINDING,
    GL_SCISSOR_TEST, GL_SCISSOR_BOX, GL_VIEWPORT, GL_RASTERIZER_DISCARD, GL_DEPTH_TEST,
    GL_DEPTH_WRITEMASK, GL_DEPTH_CLEAR_VALUE, GL_COLOR_WRITEMASK};
static const GLenum pixel_store_names[] = {
    GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS, GL_UNPACK_ROW_LENGTH,
    GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_IMAGES};
static const GLenum alignment_names[] = {GL_PACK_ALIGNMENT, GL_UNPACK_ALIGNMENT};
static const GLenum unit_names[] = {
    GL_TEXTURE_BINDING_2D, GL_TEXTURE_BINDING_2D_ARRAY, GL_TEXTURE_BINDING_2D_MULTISAMPLE,
    GL_TEXTURE_BINDING_CUBE_MAP, GL_SAMPLER_BINDING};
static const GLenum image_names[] = {
    GL_IMAGE_BINDING_NAME, GL_IMAGE_BINDING_LEVEL, GL_IMAGE_BINDING_LAYERED, GL_IMAGE_BINDING_LAYER,
    GL_IMAGE_BINDING_ACCESS, GL_IMAGE_BINDING_FORMAT};
static const GLenum uniform_names[] = {
    GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE};
static const GLenum storage_names[] = {
    GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START, GL_SHADER_STORAGE_BUFFER_SIZE};
static const GLenum buffer_targets[] = {
    GL_ARRAY_BUFFER, GL_UNIFORM_BUFFER, GL_SHADER_STORAGE_BUFFER, GL_COPY_READ_BUFFER,
    GL_COPY_WRITE_BUFFER, GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER, GL_DRAW_INDIRECT_BUFFER,
    GL_DISPATCH_INDIRECT_BUFFER};
/* clang-format on */

static GLuint at_most(GLenum limit, GLint wanted)
{
    GLint value = 0;
    glGetIntegerv(limit, &value);
    return value < wanted ? value : wanted;
}

static GLuint image_units(void)
{
    return at_most(GL_MAX_IMAGE_UNITS, 9);
}

static GLuint storage_bindings(void)
{
    return at_most(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS, 8);
}

static GLint64 *add(host_state *state, GLenum name, GLuint index)
{
    assert_in_range(state->count, 0, MAX_VALUES - 1);
    state->entries[state->count].name = name;
    state->entries[state->count].index = index;
    return state->entries[state->count++].values;
}

static void add_plain(host_state *state, const GLenum *names, size_t count, GLuint index)
{
    for (size_t i = 0; i < count; i++)
        glGetInteger64v(names[i], add(state, names[i], index));
}

static void add_indexed(host_state *state, const GLenum *names, size_t count, GLuint indices)
{
    for (GLuint index = 0; index < indices; index++)
        for (size_t i = 0; i < count; i++)
            glGetInteger64i_v(names[i], index, add(state, names[i], index));
}

static void add_images(host_state *state)
{
    for (GLuint unit = 0; unit < image_units(); unit++) {
        GLint texture = 0;
        glGetIntegeri_v(GL_IMAGE_BINDING_NAME, unit, &texture);
        for (size_t i = 0; i < COUNT_OF(image_names); i++) {
            GLint value = 0;
            glGetIntegeri_v(image_names[i], unit, &value);
            /* Drivers differ on what else an empty unit holds. */
            *add(state, image_names[i], unit) = texture ? value : 0;
        }
    }
}

const host_state *record_host_state(void)
{
    host_state *state = scratch(1, sizeof *state);
    add_plain(state, plain_names, COUNT_OF(plain_names), 0);
    add_plain(state, pixel_store_names, COUNT_OF(pixel_store_names), 0);
    add_plain(state, alignment_names, COUNT_OF(alignment_names), 0);
    add_images(state);
    add_indexed(state, uniform_names, COUNT_OF(uniform_names), UNIFORM_BINDINGS);
    add_indexed(state, storage_names, COUNT_OF(storage_names), storage_bindings());

    GLint active = 0;
    glGetIntegerv(GL_ACTIVE_TEXTURE, &active);
    for (GLuint unit = 0; unit < TEXTURE_UNITS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        add_plain(state, unit_names, COUNT_OF(unit_names), unit);
    }
    glActiveTexture(active);
    return state;
}

void assert_host_state(const host_state *before, state_filter *may_change, const char *after_what)
{
    const host_state *after = record_host_state();
    for (size_t i = 0; i < before->count; i++) {
        const GLenum name = before->entries[i].name;
        const GLuint index = before->entries[i].index;
        const GLint64 *was = before->entries[i].values, *is = after->entries[i].values;
        if (memcmp(was, is, 4 * sizeof *is) != 0 && !(may_change && may_change(name, index)))
            fail_msg("%s changed state 0x%04x[%u] from %lld to %lld", after_what, name, index,
                     (long long)was[0], (long long)is[0]);
    }
}

static void delete_program(void *program)
{
    glUseProgram(0);
    if (glIsProgram((GLuint)(uintptr_t)program))
        glDeleteProgram((GLuint)(uintptr_t)program);
}

GLuint make_host_program(void)
{
    const GLuint program = glCreateProgram();
    release_later(delete_program, (void *)(uintptr_t)program);
    glAttachShader(program,
                   make_shader(GL_VERTEX_SHADER, TEXTS("void main() { gl_Position = vec4(2); }")));
    glAttachShader(program, make_shader(GL_FRAGMENT_SHADER, TEXTS("void main() {}")));
    glTransformFeedbackVaryings(program, 1, TEXTS("gl_Position"), GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
    return program;
}

static void clutter_textures(void)
{
    const GLuint flat = make_depth_texture(GL_R32F, 4, 4, NULL);
    const GLuint layered = make_layered_texture(GL_TEXTURE_2D_ARRAY, GL_R32F, 4, 4, 3, NULL);
    for (GLuint unit = 0; unit < TEXTURE_UNITS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, flat);
        glBindTexture(GL_TEXTURE_2D_ARRAY, layered);
        glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, make_texture());
        glBindTexture(GL_TEXTURE_CUBE_MAP, make_texture());
    }
    for (GLuint unit = 0; unit < 4; unit++) {
        const GLuint sampler = make_sampler();
        glSamplerParameteri(sampler, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        glBindSampler(unit, sampler);
    }
    glActiveTexture(GL_TEXTURE7);
    /* Image unit 1 stays empty, because libhiz must restore an empty binding too. */
    glBindImageTexture(0, layered, 0, GL_FALSE, 2, GL_WRITE_ONLY, GL_R32UI);
    for (GLuint unit = 2; unit < image_units(); unit++)
        glBindImageTexture(unit, layered, 0, GL_TRUE, 0, GL_READ_ONLY, GL_R32F);
}

static void clutter_buffers(void)
{
    const GLuint buffer = make_buffer(NULL, 1024);
    for (GLuint i = 0; i < UNIFORM_BINDINGS; i++)
        glBindBufferRange(GL_UNIFORM_BUFFER, i, buffer, 256, 64 + 16 * i);
    for (GLuint i = 0; i < storage_bindings(); i++) {
        if (i % 3 == 0)
            glBindBufferRange(GL_SHADER_STORAGE_BUFFER, i, buffer, 512, 16 + 4 * i);
        else
            glBindBufferBase(GL_SHADER_STORAGE_BUFFER, i, i % 3 == 1 ? buffer : 0);
    }
    for (size_t i = 0; i < COUNT_OF(buffer_targets); i++)
        glBindBuffer(buffer_targets[i], make_buffer(NULL, 16));
}

static void set_switches(bool cluttered)
{
    for (size_t i = 0; i < COUNT_OF(pixel_store_names); i++)
        glPixelStorei(pixel_store_names[i], cluttered ? 17 : 0);
    for (size_t i = 0; i < COUNT_OF(alignment_names); i++)
        glPixelStorei(alignment_names[i], cluttered ? 8 : 4);
    (cluttered ? glEnable : glDisable)(GL_SCISSOR_TEST);
    (cluttered ? glEnable : glDisable)(GL_RASTERIZER_DISCARD);
    glDepthMask(!cluttered);
    glColorMask(!cluttered, !cluttered, !cluttered, !cluttered);
}

/* Deleting the objects undoes their bindings. */
static void tidy(void *unused)
{
    (void)unused;
    set_switches(false);
    glActiveTexture(GL_TEXTURE0);
}

void clutter_host_state(void)
{
    release_later(tidy, NULL);
    glUseProgram(make_host_program());
    glBindVertexArray(make_vertex_array());
    clutter_textures();
    clutter_buffers();
    glBindRenderbuffer(GL_RENDERBUFFER, make_renderbuffer(GL_DEPTH_COMPONENT16, 4, 4, 0));
    glBindFramebuffer(GL_READ_FRAMEBUFFER, make_framebuffer());
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, make_framebuffer());
    glScissor(1, 2, 8, 8);
    set_switches(true);
}
