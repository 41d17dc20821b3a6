/* The passes that fill a litmap from the camera's depth. */
#include "lib/shadow/litmap.h"

#include "lib/base/numbers.h"
#include "lib/core/call.h"
#include "lib/core/descriptor.h"
#include "lib/pyramid/build.h"
#include "lib/pyramid/projection.h"
#include "shaders/shadow/parameters.h"

#include <math.h>

HIZ_KERNEL(receivers);
HIZ_KERNEL(litmap);

typedef struct {
    hiz_litmap_parameters parameters;
    hiz_view_uniforms views[HIZ_MAX_VIEWS];
} litmap_input;

static void make_litmap_uniforms(const hiz_pyramid *pyramid, const hiz_litmap_rebuild_desc *desc,
                                 litmap_input *input)
{
    const hiz_layout *layout = &pyramid->layout;
    hiz_pyramid_uniforms *uniforms = &input->parameters.pyramid;
    *uniforms = hiz_make_layout_uniforms(layout);
    /* A receiver may lie anywhere in its texel, as a sample may. */
    uniforms->depth = hiz_make_depth_uniforms(&pyramid->conventions,
                                              (hiz_depth_precision){.is_multisampled = true});
    uniforms->origin = hiz_make_origin_uniforms(desc->origin);
    uniforms->built_views = layout->last_level == 0 ? layout->view_count : 0;
    uniforms->has_farthest =
        false; /* these keys are no depths, so no occlusion test may use them */
    uniforms->is_litmap = true;
    uniforms->caster_padding = desc->padding;
    for (uint32_t view = 0; view < layout->view_count; view++)
        input->views[view] = hiz_make_view_uniforms(&pyramid->conventions, layout->size,
                                                    desc->light_matrix + 16 * view);
}

static hiz_matrix window_matrix(const hiz_view_uniforms *view)
{
    hiz_matrix window;
    for (int i = 0; i < 16; i++)
        window.at[i % 4][i / 4] = view->to_window[i / 4][i % 4];
    return window;
}

/* Times the magnitudes of a point, this bounds the rounding of its projection, as in box.glsl. */
static hiz_matrix error_matrix(const hiz_view_uniforms *view)
{
    hiz_matrix error = hiz_matrix_abs(window_matrix(view));
    for (int axis = 0; axis < 3; axis++)
        error.at[2][axis] = view->nearness_error[axis];
    for (int row = 0; row < 4; row++)
        error.at[row][3] = view->base_error[row];
    for (int i = 0; i < 16; i++)
        error.at[i / 4][i % 4] *= HIZ_ROUNDING;
    return error;
}

static void write_product(hiz_matrix left, hiz_matrix right, mat4 out)
{
    hiz_matrix product = hiz_matrix_multiply(left, right);
    for (int i = 0; i < 16; i++)
        out[i / 4][i % 4] = product.at[i % 4][i / 4];
}

/* Composes the way from the camera's window space to the light's, in doubles. False if the camera's
 * matrix has no inverse. */
static bool set_matrices(const hiz_view_uniforms *camera, const hiz_view_uniforms *light,
                         hiz_receivers_parameters *parameters)
{
    hiz_matrix to_world;
    if (!hiz_matrix_invert(window_matrix(camera), &to_world))
        return false;
    hiz_matrix magnitudes = hiz_matrix_abs(to_world);
    write_product(window_matrix(light), to_world, parameters->to_light);
    write_product(error_matrix(camera), magnitudes, parameters->camera_error);
    write_product(error_matrix(light), magnitudes, parameters->light_error);
    return true;
}

static hiz_status append_reprojection(const hiz_litmap *litmap, const hiz_source *source,
                                      const float *camera_matrix, const litmap_input *input)
{
    hiz_context *context = litmap->context;
    const uint32_t *size = source->viewport + 2;
    /* Encoded depth is clamped to its range, whatever the matrix's planes do. */
    hiz_conventions camera = litmap->camera;
    camera.flags |= hiz_is_encoded(&camera) ? HIZ_VIEW_DEPTH_CLAMP : 0;
    const hiz_view_uniforms camera_view = hiz_make_view_uniforms(&camera, size, camera_matrix);
    hiz_receivers_parameters parameters = {.source = hiz_make_source_parameters(source, &camera),
                                           .camera =
                                               hiz_make_depth_uniforms(&camera, source->precision),
                                           .pyramid = input->parameters.pyramid};
    hiz_pass pass = {&receivers_kernel, source->variant, HIZ_PARAMETERS(parameters),
                     .textures = {&source->texture},
                     .arrays[LITMAP_CELLS_BINDING] = hiz_writing(litmap->cells)};
    const uint32_t threads[] = {size[0], hiz_divide_up(size[1], RECEIVERS_ROWS_PER_THREAD)};
    for (uint32_t view = 0; view < litmap->pyramid->layout.view_count; view++) {
        HIZ_REQUIRE(context, set_matrices(&camera_view, &input->views[view], &parameters),
                    "camera_matrix has no inverse, or camera.depth_range is empty, so depth cannot "
                    "be traced back to the world");
        parameters.first_cell = view * litmap->view_cells;
        HIZ_TRY(hiz_dispatch_grid(context, &pass, LITMAP_WORKGROUP_WIDTH, threads, 1));
    }
    return HIZ_OK;
}

static hiz_status append_finest_level(const hiz_litmap *litmap, litmap_input *input)
{
    const hiz_layout *layout = &litmap->pyramid->layout;
    hiz_pass pass = {&litmap_kernel, HIZ_PARAMETERS(input->parameters),
                     .arrays[LITMAP_CELLS_BINDING] = hiz_reading(litmap->cells)};
    pass.parameter_bytes += layout->view_count * sizeof *input->views;
    hiz_pass_writes_pyramid(&pass, litmap->pyramid);
    return hiz_dispatch_grid(litmap->context, &pass, LITMAP_WORKGROUP_WIDTH, layout->texture_size,
                             layout->view_count);
}

hiz_status hiz_receivers_prepare(hiz_litmap *litmap, const hiz_litmap_rebuild_desc *given)
{
    hiz_context *context = litmap->context;
    hiz_pyramid *pyramid = litmap->pyramid;
    hiz_litmap_rebuild_desc desc;
    hiz_source source;
    HIZ_TRY(HIZ_READ(context, "desc", given, &desc));
    HIZ_REQUIRE(context, desc.padding >= 0 && isfinite(desc.padding),
                "desc.padding is %g; give a number of texels, 0 or more", desc.padding);
    HIZ_TRY(hiz_check_projections(context, "light_matrix", &pyramid->conventions,
                                  pyramid->layout.size, desc.light_matrix,
                                  pyramid->layout.view_count));
    HIZ_TRY(hiz_check_origin(context, "origin", desc.origin));
    HIZ_TRY(hiz_source_open(context, desc.source, NULL, 1, &pyramid->source_copy, &source));
    HIZ_TRY(hiz_check_projections(context, "camera_matrix", &litmap->camera, source.viewport + 2,
                                  desc.camera_matrix, 1));

    litmap_input input = {.parameters.view_cells = litmap->view_cells};
    make_litmap_uniforms(pyramid, &desc, &input);
    HIZ_TRY(hiz_dispatch_clear(context, litmap->cells));
    HIZ_TRY(append_reprojection(litmap, &source, desc.camera_matrix, &input));
    HIZ_TRY(append_finest_level(litmap, &input));
    return hiz_nbuffer_append(pyramid);
}

static hiz_status rebuild_litmap_or_invalidate(hiz_litmap *litmap,
                                               const hiz_litmap_rebuild_desc *desc)
{
    hiz_status status = hiz_receivers_prepare(litmap, desc);
    if (status == HIZ_OK)
        status = hiz_gpu_submit(litmap->context->gpu);
    if (status != HIZ_OK)
        hiz_pyramid_submit_invalidation(litmap->pyramid);
    return status;
}

hiz_status hiz_litmap_rebuild(hiz_litmap *litmap, const hiz_litmap_rebuild_desc *desc)
{
    return HIZ_CALL(litmap, litmap->context, rebuild_litmap_or_invalidate(litmap, desc));
}
