/* Notes the host's GL state before changing it, and undoes the changes from last to first. That
 * order puts a generic binding back after the indexed ones that move it, and the active unit back
 * after the textures. */
#include "lib/gpu/gl/gl.h"

enum {
    PROGRAM,
    FEEDBACK,
    BUFFER,
    BUFFER_RANGE,
    ACTIVE_UNIT,
    TEXTURE,
    SAMPLER,
    IMAGE,
    FRAMEBUFFER,
    RENDERBUFFER,
    CAPABILITY,
    DEPTH_MASK,
    PIXEL_STORE,
    TEXTURE_PARAMETER
};

/* HIZ_CONTEXT_NO_STATE_RESTORE gives up the storage bindings to this one, and no more. */
enum { LAST_PUBLISHED_BINDING = 5 };

static bool is_noted(const hiz_gl *gl, int kind, GLenum target, GLuint index, GLenum parameter)
{
    for (uint32_t i = 0; i < gl->change_count; i++) {
        const hiz_gl_change *change = &gl->changes[i];
        if (change->kind == kind && change->target == target && change->index == index &&
            change->parameter == parameter)
            return true;
    }
    return false;
}

/* Where to save the old values, or NULL if an earlier change has saved them. */
static GLint64 *note(hiz_gl *gl, int kind, GLenum target, GLuint index, GLenum parameter)
{
    if (is_noted(gl, kind, target, index, parameter))
        return NULL;
    hiz_gl_change *change = &gl->changes[gl->change_count++];
    *change = (hiz_gl_change){kind, target, index, parameter, {0}};
    return change->values;
}

static void note_integer(hiz_gl *gl, int kind, GLenum target, GLuint index, GLenum query)
{
    GLint64 *saved = note(gl, kind, target, index, 0);
    if (saved)
        *saved = hiz_gl_integer(gl, query);
}

static bool can_be_used_again(hiz_gl *gl, GLuint program)
{
    GLint is_deleted = GL_FALSE, is_linked = GL_TRUE;
    if (program) {
        gl->fn.GetProgramiv(program, GL_DELETE_STATUS, &is_deleted);
        gl->fn.GetProgramiv(program, GL_LINK_STATUS, &is_linked);
    }
    return is_linked && !is_deleted;
}

bool hiz_gl_save_program(hiz_gl *gl)
{
    if (is_noted(gl, PROGRAM, 0, 0, 0))
        return true;
    /* Active transform feedback forbids a change of program, and resumes only with the old one. */
    bool in_feedback = hiz_gl_integer(gl, GL_TRANSFORM_FEEDBACK_ACTIVE);
    if (gl->keeps_bindings && !in_feedback)
        return true;
    GLuint current = hiz_gl_integer(gl, GL_CURRENT_PROGRAM);
    if (!can_be_used_again(gl, current))
        return false;
    if (in_feedback && !hiz_gl_integer(gl, GL_TRANSFORM_FEEDBACK_PAUSED)) {
        note(gl, FEEDBACK, 0, 0, 0);
        gl->fn.PauseTransformFeedback();
    }
    GLint64 *saved = note(gl, PROGRAM, 0, 0, 0);
    if (saved)
        *saved = current;
    return true;
}

static void note_buffer(hiz_gl *gl, GLenum target)
{
    if (target == GL_PIXEL_UNPACK_BUFFER)
        note_integer(gl, BUFFER, target, 0, GL_PIXEL_UNPACK_BUFFER_BINDING);
    else if (target == GL_DISPATCH_INDIRECT_BUFFER)
        note_integer(gl, BUFFER, target, 0, GL_DISPATCH_INDIRECT_BUFFER_BINDING);
    else if (!gl->keeps_bindings)
        note_integer(gl, BUFFER, target, 0,
                     target == GL_SHADER_STORAGE_BUFFER ? GL_SHADER_STORAGE_BUFFER_BINDING
                     : target == GL_UNIFORM_BUFFER      ? GL_UNIFORM_BUFFER_BINDING
                                                        : GL_COPY_WRITE_BUFFER_BINDING);
}

void hiz_gl_bind_buffer(hiz_gl *gl, GLenum target, GLuint buffer)
{
    note_buffer(gl, target);
    gl->fn.BindBuffer(target, buffer);
}

/* A binding that was made by glBindBufferBase reports a size of 0. */
static void bind_range(hiz_gl *gl, GLenum target, GLuint index, GLuint buffer, GLint64 offset,
                       GLint64 size)
{
    if (size == 0)
        gl->fn.BindBufferBase(target, index, buffer);
    else
        gl->fn.BindBufferRange(target, index, buffer, offset, size);
}

void hiz_gl_bind_range(hiz_gl *gl, GLenum target, GLuint index, GLuint buffer, uint64_t offset,
                       uint64_t size)
{
    static const GLenum storage[] = {GL_SHADER_STORAGE_BUFFER_BINDING,
                                     GL_SHADER_STORAGE_BUFFER_START, GL_SHADER_STORAGE_BUFFER_SIZE};
    static const GLenum uniform[] = {GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START,
                                     GL_UNIFORM_BUFFER_SIZE};
    note_buffer(gl, target);
    bool is_free = gl->keeps_bindings && index <= LAST_PUBLISHED_BINDING;
    GLint64 *saved = is_free ? NULL : note(gl, BUFFER_RANGE, target, index, 0);
    for (int i = 0; saved && i < 3 && (i == 0 || saved[0]); i++)
        gl->fn.GetInteger64i_v((target == GL_UNIFORM_BUFFER ? uniform : storage)[i], index,
                               &saved[i]);
    bind_range(gl, target, index, buffer, (GLint64)offset, (GLint64)size);
}

#define TARGET(name) GL_TEXTURE_##name, GL_TEXTURE_BINDING_##name
/* clang-format off */
static const struct { GLenum target, binding; } texture_targets[] = {
    {TARGET(2D)}, {TARGET(2D_ARRAY)}, {TARGET(2D_MULTISAMPLE)}, {TARGET(2D_MULTISAMPLE_ARRAY)},
    {TARGET(CUBE_MAP)}, {TARGET(CUBE_MAP_ARRAY)}, {TARGET(1D)}, {TARGET(1D_ARRAY)}, {TARGET(3D)},
    {TARGET(RECTANGLE)}, {TARGET(BUFFER)}};
/* clang-format on */
enum { TARGET_COUNT = sizeof texture_targets / sizeof *texture_targets };

static GLenum texture_binding(GLenum target)
{
    int i = 0;
    while (texture_targets[i].target != target)
        i++;
    return texture_targets[i].binding;
}

static bool must_restore_unit(const hiz_gl *gl, GLuint unit)
{
    return !gl->keeps_bindings || unit != 0;
}

static void activate_unit(hiz_gl *gl, GLuint unit)
{
    if (!gl->keeps_bindings)
        note_integer(gl, ACTIVE_UNIT, 0, 0, GL_ACTIVE_TEXTURE);
    gl->fn.ActiveTexture(GL_TEXTURE0 + unit);
}

void hiz_gl_bind_texture(hiz_gl *gl, GLuint unit, GLenum target, GLuint texture)
{
    activate_unit(gl, unit);
    if (must_restore_unit(gl, unit))
        note_integer(gl, TEXTURE, target, unit, texture_binding(target));
    gl->fn.BindTexture(target, texture);
}

/* glBindTextureUnit binds a texture to its own target without an error, so the bindings then tell
 * which that is. (Mesa answers GL_TEXTURE_TARGET in core profiles only.) Without that function, a
 * wrong target costs the host a GL error. */
bool hiz_gl_try_texture(hiz_gl *gl, GLenum target, GLuint texture)
{
    bool by_unit = gl->features.has_bind_by_unit;
    GLuint before[TARGET_COUNT] = {0};
    hiz_gl_bind_texture(gl, 0, target, by_unit ? 0 : texture);
    for (int i = 0; by_unit && i < TARGET_COUNT; i++)
        before[i] = hiz_gl_integer(gl, texture_targets[i].binding);
    if (by_unit)
        gl->fn.BindTextureUnit(0, texture);
    if ((GLuint)hiz_gl_integer(gl, texture_binding(target)) == texture)
        return true;
    for (int i = 0; by_unit && i < TARGET_COUNT; i++)
        gl->fn.BindTexture(texture_targets[i].target, before[i]);
    return false;
}

void hiz_gl_bind_sampler(hiz_gl *gl, GLuint unit)
{
    activate_unit(gl, unit);
    if (must_restore_unit(gl, unit))
        note_integer(gl, SAMPLER, 0, unit, GL_SAMPLER_BINDING);
    gl->fn.BindSampler(unit, gl->sampler);
}

void hiz_gl_bind_image(hiz_gl *gl, const hiz_binding *image, GLenum format)
{
    static const GLenum queries[] = {GL_IMAGE_BINDING_NAME,    GL_IMAGE_BINDING_LEVEL,
                                     GL_IMAGE_BINDING_LAYERED, GL_IMAGE_BINDING_LAYER,
                                     GL_IMAGE_BINDING_ACCESS,  GL_IMAGE_BINDING_FORMAT};
    const GLuint unit = image->slot;
    GLint64 *saved = gl->keeps_bindings ? NULL : note(gl, IMAGE, 0, unit, 0);
    for (int i = 0; saved && i < 6; i++) {
        GLint value = 0;
        gl->fn.GetIntegeri_v(queries[i], unit, &value);
        saved[i] = value;
    }
    /* Mesa reports desktop GL's default format on ES, where it cannot be bound. */
    if (saved && gl->gpu.limits.is_es && saved[0] == 0 && saved[5] == GL_R8)
        saved[5] = GL_R32UI;
    bool is_layered = image->layer == HIZ_ALL_LAYERS;
    gl->fn.BindImageTexture(unit, image->texture.handle, image->level, is_layered,
                            is_layered ? 0 : image->layer, GL_READ_WRITE, format);
}

void hiz_gl_bind_framebuffer(hiz_gl *gl, GLenum target, GLuint framebuffer)
{
    note_integer(gl, FRAMEBUFFER, target, 0,
                 target == GL_READ_FRAMEBUFFER ? GL_READ_FRAMEBUFFER_BINDING
                                               : GL_DRAW_FRAMEBUFFER_BINDING);
    gl->fn.BindFramebuffer(target, framebuffer);
}

void hiz_gl_bind_renderbuffer(hiz_gl *gl, GLuint renderbuffer)
{
    note_integer(gl, RENDERBUFFER, 0, 0, GL_RENDERBUFFER_BINDING);
    gl->fn.BindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
}

void hiz_gl_disable(hiz_gl *gl, GLenum capability)
{
    /* For the scissor test, this asks about and changes only the viewport that a blit obeys. */
    if (!gl->fn.IsEnabled(capability))
        return;
    note(gl, CAPABILITY, capability, 0, 0);
    if (capability == GL_SCISSOR_TEST && gl->fn.VERSION_4_1)
        gl->fn.Disablei(capability, 0);
    else
        gl->fn.Disable(capability);
}

static void enable(hiz_gl *gl, GLenum capability)
{
    if (capability == GL_SCISSOR_TEST && gl->fn.VERSION_4_1)
        gl->fn.Enablei(capability, 0);
    else
        gl->fn.Enable(capability);
}

void hiz_gl_allow_depth_writes(hiz_gl *gl)
{
    note_integer(gl, DEPTH_MASK, 0, 0, GL_DEPTH_WRITEMASK);
    gl->fn.DepthMask(GL_TRUE);
}

void hiz_gl_set_pixel_store(hiz_gl *gl, GLenum parameter, GLint value)
{
    note_integer(gl, PIXEL_STORE, parameter, 0, parameter);
    gl->fn.PixelStorei(parameter, value);
}

void hiz_gl_set_texture_parameter(hiz_gl *gl, GLuint unit, GLenum target, GLuint texture,
                                  GLenum parameter, GLint value)
{
    GLint current = value;
    gl->fn.GetTexParameteriv(target, parameter, &current);
    if (current == value)
        return;
    GLint64 *saved = note(gl, TEXTURE_PARAMETER, target, texture, parameter);
    if (saved) {
        saved[0] = current;
        saved[1] = unit;
    }
    gl->fn.TexParameteri(target, parameter, value);
}

void hiz_gl_leave_bound(hiz_gl *gl, GLuint storage_binding, GLuint buffer, uint64_t size)
{
    note_buffer(gl, GL_SHADER_STORAGE_BUFFER);
    bind_range(gl, GL_SHADER_STORAGE_BUFFER, storage_binding, buffer, 0, (GLint64)size);
}

hiz_status hiz_gl_bind_for_host(hiz_gpu *gpu, const hiz_texture *texture, uint32_t unit,
                                const hiz_buffer *uniforms, uint32_t uniform_binding)
{
    hiz_gl *gl = hiz_gl_of(gpu);
    HIZ_REQUIRE(gpu, unit < gl->features.texture_units,
                "texture_unit is %u, but the driver has only %u", unit, gl->features.texture_units);
    HIZ_REQUIRE(gpu, uniform_binding < gl->features.uniform_bindings,
                "uniform_binding is %u, but the driver has only %u", uniform_binding,
                gl->features.uniform_bindings);
    activate_unit(gl, unit);
    gl->fn.BindTexture(GL_TEXTURE_2D_ARRAY, texture->handle);
    gl->fn.BindSampler(unit, 0);
    note_buffer(gl, GL_UNIFORM_BUFFER);
    gl->fn.BindBufferBase(GL_UNIFORM_BUFFER, uniform_binding, uniforms->handle);
    return HIZ_OK;
}

static void undo(hiz_gl *gl, const hiz_gl_change *change)
{
    const GladGLContext *fn = &gl->fn;
    const GLint64 *old = change->values;
    switch (change->kind) {
    case PROGRAM:
        fn->UseProgram(old[0]);
        break;
    case FEEDBACK:
        fn->ResumeTransformFeedback();
        break;
    case BUFFER:
        fn->BindBuffer(change->target, old[0]);
        break;
    case BUFFER_RANGE:
        bind_range(gl, change->target, change->index, old[0], old[1], old[2]);
        break;
    case ACTIVE_UNIT:
        fn->ActiveTexture(old[0]);
        break;
    case TEXTURE:
        fn->ActiveTexture(GL_TEXTURE0 + change->index);
        fn->BindTexture(change->target, old[0]);
        break;
    case SAMPLER:
        fn->BindSampler(change->index, old[0]);
        break;
    case IMAGE:
        fn->BindImageTexture(change->index, old[0], old[1], old[2], old[3], old[4], old[5]);
        break;
    case FRAMEBUFFER:
        fn->BindFramebuffer(change->target, old[0]);
        break;
    case RENDERBUFFER:
        fn->BindRenderbuffer(GL_RENDERBUFFER, old[0]);
        break;
    case CAPABILITY:
        enable(gl, change->target);
        break;
    case DEPTH_MASK:
        fn->DepthMask(old[0]);
        break;
    case PIXEL_STORE:
        fn->PixelStorei(change->target, old[0]);
        break;
    default: /* The unit's own binding was noted before this, and so is undone later. */
        fn->ActiveTexture(GL_TEXTURE0 + old[1]);
        fn->BindTexture(change->target, change->index);
        fn->TexParameteri(change->target, change->parameter, old[0]);
    }
}

void hiz_gl_restore(hiz_gl *gl)
{
    while (gl->change_count > 0)
        undo(gl, &gl->changes[--gl->change_count]);
}
