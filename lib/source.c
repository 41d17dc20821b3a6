#include "lib/source.h"

#include "lib/descriptor.h"
#include "lib/numbers.h"
#include "shaders/jobs.h"

#include <math.h>

static const struct {
    const char *noun;
    GLenum target;
    uint32_t variant;
} kinds[] = {
    [HIZ_SOURCE_TEXTURE_2D] = {"2D texture", GL_TEXTURE_2D, 0},
    [HIZ_SOURCE_TEXTURE_2D_ARRAY] = {"2D array texture", GL_TEXTURE_2D_ARRAY, SOURCE_IS_ARRAY},
    [HIZ_SOURCE_TEXTURE_2D_MULTISAMPLE] = {"multisample texture", GL_TEXTURE_2D_MULTISAMPLE,
                                           SOURCE_IS_MULTISAMPLED},
    [HIZ_SOURCE_TEXTURE_2D_MULTISAMPLE_ARRAY] = {"multisample array texture",
                                                 GL_TEXTURE_2D_MULTISAMPLE_ARRAY,
                                                 SOURCE_IS_MULTISAMPLED | SOURCE_IS_ARRAY},
    [HIZ_SOURCE_TEXTURE_CUBE_MAP] = {"cube map texture", GL_TEXTURE_CUBE_MAP, SOURCE_IS_CUBE},
    [HIZ_SOURCE_TEXTURE_CUBE_MAP_ARRAY] = {"cube map array texture", GL_TEXTURE_CUBE_MAP_ARRAY,
                                           SOURCE_IS_CUBE | SOURCE_IS_ARRAY},
    [HIZ_SOURCE_RENDERBUFFER] = {"renderbuffer", GL_RENDERBUFFER, 0},
    [HIZ_SOURCE_FRAMEBUFFER] = {"framebuffer", GL_FRAMEBUFFER, 0}};

static hiz_status read_desc(hiz_context *context, const hiz_depth_source *given,
                            hiz_depth_source *desc)
{
    HIZ_TRY(HIZ_READ(context, "source", given, desc));
    HIZ_TRY(
        hiz_check_choice(context, "source.kind", desc->kind, 0, HIZ_SOURCE_MEMORY, "HIZ_SOURCE_"));
    desc->kind = desc->kind ? desc->kind : HIZ_SOURCE_TEXTURE_2D;
    uint32_t bits = desc->depth_bits;
    HIZ_REQUIRE(context, bits == 0 || bits == 11 || bits == 16 || bits == 24 || bits == 32,
                "source.depth_bits is %u; give 11, 16, 24, 32, or 0 to follow the format", bits);
    bool is_memory = desc->kind == HIZ_SOURCE_MEMORY;
    HIZ_REQUIRE(context, desc->memory || !is_memory, "source.memory is NULL; point it at floats");
    HIZ_REQUIRE(context, !desc->memory || is_memory,
                "source.memory is set, so source.kind should be HIZ_SOURCE_MEMORY");

    const hiz_gl_limits *limits = &context->gl.limits;
    if ((desc->kind == HIZ_SOURCE_TEXTURE_CUBE_MAP_ARRAY && !limits->has_cube_arrays) ||
        (desc->kind == HIZ_SOURCE_TEXTURE_2D_MULTISAMPLE_ARRAY && !limits->has_multisample_arrays))
        return HIZ_FAIL(context, HIZ_ERROR_UNSUPPORTED,
                        "source.kind names a %s, which this GL context does not have",
                        kinds[desc->kind].noun);
    return HIZ_OK;
}

static hiz_status inspect(hiz_context *context, const hiz_depth_source *desc, hiz_gl_depth *depth)
{
    hiz_gl *gl = &context->gl;
    GLenum target = kinds[desc->kind].target;
    const char *noun = kinds[desc->kind].noun;
    hiz_gl_finding finding =
        target == GL_RENDERBUFFER  ? hiz_gl_inspect_renderbuffer(gl, desc->name, depth)
        : target == GL_FRAMEBUFFER ? hiz_gl_inspect_framebuffer(gl, desc->name, depth)
                                   : hiz_gl_inspect_texture(gl, target, desc->name, depth);
    HIZ_REQUIRE(context, finding != HIZ_GL_UNKNOWN_NAME,
                "source.name is %u, which is no %s of this GL context", desc->name, noun);
    HIZ_REQUIRE(context, finding != HIZ_GL_OTHER_TARGET,
                "source.name is a texture, but no %s; set source.kind to its target", noun);
    HIZ_REQUIRE(context, finding != HIZ_GL_INCOMPLETE,
                "source.name is a %s that is incomplete or has no storage", noun);
    HIZ_REQUIRE(context, finding != HIZ_GL_NOT_DEPTH,
                "source.name is a %s without depth; its format must be depth or, for a texture, "
                "R32F",
                noun);
    return HIZ_OK;
}

static hiz_status settle_viewport(hiz_context *context, const hiz_gl_depth *depth,
                                  const uint32_t *size, uint32_t viewport[4])
{
    uint64_t limit = context->gl.limits.texture_size;
    uint64_t width = depth->width ? depth->width : limit;
    uint64_t height = depth->height ? depth->height : limit;
    if ((viewport[0] | viewport[1] | viewport[2] | viewport[3]) == 0) {
        viewport[2] = depth->width || !size ? depth->width : size[0];
        viewport[3] = depth->height || !size ? depth->height : size[1];
    }
    HIZ_REQUIRE(context, viewport[2] && viewport[3],
                "source.viewport is empty; give its width and height");
    HIZ_REQUIRE(context,
                (uint64_t)viewport[0] + viewport[2] <= width &&
                    (uint64_t)viewport[1] + viewport[3] <= height,
                "source.viewport (%u, %u, %u, %u) reaches past %ux%u pixels", viewport[0],
                viewport[1], viewport[2], viewport[3], (uint32_t)width, (uint32_t)height);
    HIZ_REQUIRE(context, !size || (viewport[2] == size[0] && viewport[3] == size[1]),
                "source.viewport is %ux%u (by default the whole source), but the pyramid is %ux%u; "
                "set the viewport or call hiz_pyramid_resize",
                viewport[2], viewport[3], size[0], size[1]);
    return HIZ_OK;
}

static hiz_status prepare_copy(hiz_context *context, hiz_gl_texture_shape shape,
                               hiz_gl_texture *copy, hiz_source *source)
{
    shape.width = source->viewport[2];
    shape.height = source->viewport[3];
    shape.levels = 1;
    if (memcmp(&shape, &copy->shape, sizeof shape) != 0) {
        hiz_gl_restore(&context->gl); /* a binding that is to be put back might be the old copy */
        hiz_gl_texture_destroy(&context->gl, copy);
        HIZ_TRY(hiz_create_texture(context, shape, "hiz depth copy", copy));
    }
    source->texture = *copy;
    source->viewport[0] = source->viewport[1] = source->layer = 0;
    return HIZ_OK;
}

static hiz_status upload_memory(hiz_context *context, const hiz_depth_source *desc,
                                uint32_t view_count, hiz_gl_texture *copy, hiz_source *source)
{
    const uint32_t *viewport = desc->viewport;
    uint32_t row_bytes = desc->row_bytes ? desc->row_bytes : 4 * viewport[2];
    HIZ_REQUIRE(context,
                row_bytes % 4 == 0 && row_bytes / 4 >= viewport[0] + viewport[2] &&
                    row_bytes <= INT32_MAX,
                "source.row_bytes is %u; it must be a multiple of 4 that holds %u floats",
                desc->row_bytes, viewport[0] + viewport[2]);
    HIZ_REQUIRE(context, desc->layer == 0, "source.layer is %u, but memory has no layers to skip",
                desc->layer);
    HIZ_REQUIRE(context, view_count == 1 || viewport[1] == 0,
                "source.viewport starts at row %u, but several views in memory must start at 0",
                viewport[1]);
    hiz_gl_texture_shape shape = {.target = view_count > 1 ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D,
                                  .format = GL_R32F,
                                  .layers = view_count};
    HIZ_TRY(prepare_copy(context, shape, copy, source));
    source->variant = view_count > 1 ? SOURCE_IS_ARRAY : 0;
    if (!context->is_rehearsing)
        hiz_gl_texture_write(&context->gl, copy, source->viewport, row_bytes / 4,
                             desc->memory + (size_t)viewport[1] * (row_bytes / 4) + viewport[0]);
    return HIZ_OK;
}

static hiz_status blit(hiz_context *context, const hiz_depth_source *desc,
                       const hiz_gl_depth *depth, hiz_gl_texture *copy, hiz_source *source)
{
    if (depth->samples && context->gl.limits.is_es)
        return HIZ_FAIL(context, HIZ_ERROR_UNSUPPORTED,
                        "source.name is multisampled, and OpenGL ES could only resolve it, which "
                        "may hide visible objects; draw into a multisample texture and pass that");
    hiz_gl_texture_shape shape = {.target =
                                      depth->samples ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D,
                                  .format = hiz_gl_depth_format(depth),
                                  .layers = 1,
                                  .samples = depth->samples};
    HIZ_TRY(prepare_copy(context, shape, copy, source));
    source->variant = depth->samples ? SOURCE_IS_MULTISAMPLED : 0;
    hiz_gl_blitter_create(&context->gl, &context->blitter);
    if (context->is_rehearsing ||
        hiz_gl_copy_depth(&context->gl, &context->blitter, kinds[desc->kind].target, desc->name,
                          desc->viewport, copy))
        return HIZ_OK;
    return HIZ_FAIL(context, HIZ_ERROR_DRIVER,
                    "the driver cannot copy the depth of source.name; draw into a depth texture");
}

static double depth_step(const hiz_depth_source *desc, const hiz_gl_depth *depth)
{
    double own = depth->is_float ? 0 : 1 / (ldexp(1, (int)depth->depth_bits) - 1);
    bool states_fixed_point = desc->depth_bits > 0 && desc->depth_bits < 32;
    return fmax(own, states_fixed_point ? 1 / (ldexp(1, (int)desc->depth_bits) - 1) : 0);
}

hiz_status hiz_source_open(hiz_context *context, const hiz_depth_source *given,
                           const uint32_t *size, uint32_t view_count, hiz_gl_texture *copy,
                           hiz_source *source)
{
    hiz_depth_source desc;
    HIZ_TRY(read_desc(context, given, &desc));
    hiz_gl_depth depth = {.is_float = true};
    if (desc.kind != HIZ_SOURCE_MEMORY)
        HIZ_TRY(inspect(context, &desc, &depth));
    HIZ_TRY(settle_viewport(context, &depth, size, desc.viewport));
    *source = (hiz_source){.layer = desc.layer,
                           .precision = {depth_step(&desc, &depth), depth.samples > 0,
                                         depth.depth_bits || desc.depth_bits}};
    memcpy(source->viewport, desc.viewport, sizeof desc.viewport);
    if (desc.kind == HIZ_SOURCE_MEMORY)
        return upload_memory(context, &desc, view_count, copy, source);

    HIZ_REQUIRE(context, (uint64_t)desc.layer + view_count <= depth.layers,
                "source.layer is %u and view_count is %u, but the %s has only %u layers",
                desc.layer, view_count, kinds[desc.kind].noun, depth.layers);
    if (desc.kind >= HIZ_SOURCE_RENDERBUFFER)
        return blit(context, &desc, &depth, copy, source);

    GLenum target = kinds[desc.kind].target;
    hiz_gl_expose_depth(&context->gl, target, desc.name, &depth);
    source->variant = kinds[desc.kind].variant;
    source->texture = (hiz_gl_texture){
        desc.name,
        {.target = target, .width = depth.width, .height = depth.height, .samples = depth.samples}};
    return HIZ_OK;
}

void hiz_source_describe(const hiz_source *source, const hiz_conventions *conventions,
                         uint32_t *job)
{
    memcpy(job + SOURCE_CORNER, source->viewport, 2 * sizeof *job);
    memcpy(job + SOURCE_SIZE, source->viewport + 2, 2 * sizeof *job);
    job[SOURCE_TEXEL] = hiz_float_word(1.0 / source->texture.shape.width);
    job[SOURCE_TEXEL + 1] = hiz_float_word(1.0 / source->texture.shape.height);
    job[SOURCE_LAYER] = source->layer;
    job[SOURCE_SAMPLES] = source->texture.shape.samples;
    job[SOURCE_CEILING] = hiz_float_word(hiz_depth_ceiling(conventions, source->precision));
    job[SOURCE_FAR] = conventions->depth == HIZ_DEPTH_STANDARD ? job[SOURCE_CEILING] : 0;
}
