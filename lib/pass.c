#include "lib/pass.h"

#include "lib/numbers.h"

static hiz_gl_program *program_of(hiz_context *context, const hiz_pass *pass)
{
    return &context->programs[pass->kernel][pass->variant];
}

static hiz_status begin(hiz_context *context, const hiz_pass *pass)
{
    hiz_gl *gl = &context->gl;
    HIZ_TRY(hiz_kernel_request(context, pass->kernel, pass->variant));
    if (context->is_rehearsing)
        return HIZ_OK;
    HIZ_TRY(hiz_kernels_await(context));
    if (!hiz_gl_use_program(gl, program_of(context, pass)->name))
        return HIZ_FAIL(context, HIZ_ERROR_HOST_STATE,
                        "the current program is flagged for deletion or failed to relink, so it "
                        "could not be put back; call glUseProgram(0) first");
    for (GLuint unit = 0; unit < 2 && pass->textures[unit]; unit++) {
        hiz_gl_bind_texture(gl, unit, pass->textures[unit]->shape.target,
                            pass->textures[unit]->name);
        hiz_gl_bind_sampler(gl, unit);
    }
    for (GLuint unit = 0; unit < HIZ_MAX_IMAGES && pass->images[unit].texture; unit++)
        hiz_gl_bind_image(gl, unit, &pass->images[unit]);
    if (pass->record)
        hiz_gl_bind_range(gl, GL_UNIFORM_BUFFER, 0, pass->record, 0, 0);
    return HIZ_OK;
}

/* A range must start on the driver's alignment, so the shader adds the rest of the offset. */
static void bind_objects(hiz_context *context, const hiz_pass *pass, uint32_t start, uint32_t count)
{
    hiz_gl *gl = &context->gl;
    pass->job[JOB_START] = start;
    pass->job[JOB_COUNT] = count;
    for (GLuint binding = 0; binding < JOB_MAX_ARRAYS; binding++) {
        hiz_span part = pass->arrays[binding];
        if (!part.buffer || !part.count)
            continue;
        if (part.objects_per_element) {
            part.offset += (uint64_t)(start / part.objects_per_element) * part.stride;
            part.count = hiz_divide_up(count, part.objects_per_element);
        }
        uint64_t skipped = part.offset % gl->limits.storage_alignment;
        hiz_gl_bind_range(gl, GL_SHADER_STORAGE_BUFFER, binding, part.buffer, part.offset - skipped,
                          skipped + hiz_span_bytes(&part));
        pass->job[JOB_ARRAYS + 2 * binding] = skipped / 4;
        pass->job[JOB_ARRAYS + 2 * binding + 1] = part.stride / 4;
    }
    hiz_gl_set_job(gl, program_of(context, pass), pass->job, pass->job_words);
}

static hiz_status run_once(hiz_context *context, const hiz_pass *pass, uint32_t count,
                           const uint32_t groups[3])
{
    HIZ_TRY(begin(context, pass));
    if (context->is_rehearsing)
        return HIZ_OK;
    bind_objects(context, pass, 0, count);
    hiz_gl_dispatch(&context->gl, groups);
    hiz_gl_barrier(&context->gl, pass->readers);
    return HIZ_OK;
}

hiz_status hiz_pass_run(hiz_context *context, const hiz_pass *pass, uint32_t x, uint32_t y,
                        uint32_t z)
{
    return run_once(context, pass, 0, (uint32_t[]){x, y, z});
}

hiz_status hiz_pass_run_grid(hiz_context *context, const hiz_pass *pass, uint32_t group_width,
                             const uint32_t threads[2], uint32_t layers)
{
    uint32_t group_height = context->gl.limits.group_size / group_width;
    return hiz_pass_run(context, pass, hiz_divide_up(threads[0], group_width),
                        hiz_divide_up(threads[1], group_height), layers);
}

hiz_status hiz_pass_share(hiz_context *context, const hiz_pass *pass, uint32_t count,
                          uint32_t groups)
{
    return run_once(context, pass, count, (uint32_t[]){groups, 1, 1});
}

/* A multiple of 1,024, so that no tile, mask word or vector of verdicts is split. */
uint32_t hiz_objects_per_dispatch(const hiz_context *context, const hiz_pass *pass,
                                  uint32_t objects_per_group)
{
    const hiz_gl_limits *limits = &context->gl.limits;
    uint64_t most = (uint64_t)HIZ_MAX_GROUPS * objects_per_group;
    uint64_t room = limits->storage_bytes - limits->storage_alignment;
    for (int i = 0; i < JOB_MAX_ARRAYS; i++) {
        const hiz_span *span = &pass->arrays[i];
        if (span->objects_per_element)
            most = hiz_min(most, room / span->stride * span->objects_per_element);
    }
    return hiz_max(most / 1024, 1) * 1024;
}

hiz_status hiz_pass_sweep(hiz_context *context, const hiz_pass *pass, uint32_t count,
                          uint32_t objects_per_group)
{
    HIZ_TRY(begin(context, pass));
    if (context->is_rehearsing)
        return HIZ_OK;
    uint32_t most = hiz_objects_per_dispatch(context, pass, objects_per_group);
    for (uint32_t start = 0; start < count; start += most) {
        uint32_t part = hiz_min(count - start, most);
        bind_objects(context, pass, start, part);
        hiz_gl_dispatch(&context->gl, (uint32_t[]){hiz_divide_up(part, objects_per_group), 1, 1});
        hiz_gl_barrier(&context->gl, pass->readers);
    }
    return HIZ_OK;
}

hiz_status hiz_clear(hiz_context *context, hiz_span span, GLbitfield readers)
{
    span.objects_per_element = 1;
    uint32_t job[CLEAR_WORDS] = {[CLEAR_ELEMENT_WORDS] = span.element_bytes / 4};
    hiz_pass pass = {.kernel = hiz_kernel_clear,
                     .job = job,
                     .job_words = CLEAR_WORDS,
                     .readers = readers,
                     .arrays = {span}};
    return hiz_pass_sweep(context, &pass, span.count,
                          CLEAR_PER_THREAD * context->gl.limits.group_size);
}
