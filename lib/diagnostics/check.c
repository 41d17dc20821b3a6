/* Tests whether a pyramid's depth lies within the objects that it was drawn from. */
#include "lib/core/call.h"
#include "lib/core/descriptor.h"
#include "lib/diagnostics/advice.h"
#include "lib/query/request.h"

#include <stdlib.h>

/* Depth clamping puts real surfaces at the near end. So does a headset's lens mask, which covers
 * less than a third of a perspective depth buffer. */
static bool has_near_background(const hiz_checked_view *view)
{
    const hiz_conventions *conventions = &view->stated.conventions;
    bool may_have_mask =
        view->stated_rays.camera.is_perspective && conventions->encoding != HIZ_ENCODING_LINEAR;
    double tolerated = may_have_mask ? 0.33 : 0.01;
    return !(conventions->flags & HIZ_VIEW_DEPTH_CLAMP) && view->samples.far_share == 0 &&
           view->samples.near_share > tolerated;
}

/* If no other conventions fit better, a loose fit is blamed on depth that has no box, unless the
 * matrix seems to lack the eye's position. */
static bool is_tolerable(const hiz_checked_view *view)
{
    const hiz_fit *fit = &view->stated.fit;
    bool is_suspect = !view->origin && hiz_camera_has_eye_at_zero(&view->stated_rays.camera);
    return hiz_is_plausible(fit) || (!is_suspect && 2 * fit->within > fit->with_box);
}

static hiz_status judge_view(hiz_context *context, hiz_checked_view *view)
{
    const hiz_samples *samples = &view->samples;
    if (samples->count == 0) {
        bool is_all_near = samples->far_share == 0;
        return is_all_near || view->stated_rays.boxes_in_full_view ? hiz_advise_blank(context, view)
                                                                   : HIZ_OK;
    }
    view->stated.fit = hiz_fit_measure(samples, &view->stated_rays, &view->stated.conventions);
    hiz_hypothesis found;
    if (hiz_search_conventions(view, &found))
        return hiz_advise_conventions(context, view, &found);
    if (has_near_background(view))
        return hiz_advise_near_background(context, view);
    if (is_tolerable(view))
        return HIZ_OK;
    bool is_uniform = samples->near_share + samples->far_share == 0 &&
                      samples->at[0].depth == samples->at[samples->count - 1].depth;
    return is_uniform ? hiz_advise_blank(context, view) : hiz_advise_no_fit(context, view);
}

static hiz_status check_view(hiz_pyramid *pyramid, hiz_checked_view *view)
{
    const double *origin = pyramid->last_rebuild.origin;
    view->origin = origin[0] != 0 || origin[1] != 0 || origin[2] != 0 ? origin : NULL;
    view->matrix = pyramid->last_rebuild.world_to_clip[view->index];
    view->stated = (hiz_hypothesis){.conventions = pyramid->conventions};
    HIZ_TRY(hiz_samples_take(pyramid, view->index, &view->samples));
    hiz_camera camera;
    if (!hiz_camera_make(view->matrix, view->origin, &pyramid->conventions, &camera))
        return HIZ_FAIL(pyramid->context, HIZ_ERROR_MISMATCH,
                        "view %u: world_to_clip is singular, so no depth leads back to a point; "
                        "pass the matrix that the depth was drawn with",
                        view->index);
    hiz_rays_cast(&camera, &view->samples, view->boxes, &view->stated_rays);
    return judge_view(pyramid->context, view);
}

static hiz_status check_views(hiz_pyramid *pyramid, const hiz_boxes *boxes, uint32_t view_mask)
{
    hiz_checked_view *view = malloc(sizeof *view);
    if (!view)
        return HIZ_FAIL(pyramid->context, HIZ_ERROR_MEMORY, "out of memory for the check's rays");
    view->boxes = boxes;
    hiz_status status = HIZ_OK;
    for (view->index = 0; view->index < pyramid->layout.view_count && status == HIZ_OK;
         view->index++)
        if (view_mask >> view->index & 1)
            status = check_view(pyramid, view);
    free(view);
    return status;
}

static hiz_status check(hiz_pyramid *pyramid, const hiz_check_desc *given)
{
    hiz_context *context = pyramid->context;
    hiz_check_desc desc;
    HIZ_TRY(HIZ_READ(context, "desc", given, &desc));
    HIZ_TRY(hiz_read_view_mask(context, pyramid->layout.view_count, &desc.view_mask));
    HIZ_REQUIRE(context, pyramid->is_built, "the pyramid is not built; call hiz_pyramid_rebuild");
    HIZ_TRY(hiz_gpu_require_waiting(context->gpu, "check in a debug build that has one"));
    hiz_boxes boxes;
    hiz_status status = hiz_boxes_open(context, desc.objects, &boxes);
    if (status == HIZ_OK)
        status = check_views(pyramid, &boxes, desc.view_mask);
    hiz_boxes_close(&boxes);
    return status;
}

hiz_status hiz_pyramid_check(hiz_pyramid *pyramid, const hiz_check_desc *desc)
{
    return HIZ_CALL(pyramid, pyramid->context, check(pyramid, desc));
}
