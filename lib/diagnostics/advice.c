#include "lib/diagnostics/advice.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char *const depth_names[] = {
    [HIZ_DEPTH_STANDARD] = "HIZ_DEPTH_STANDARD", [HIZ_DEPTH_REVERSED] = "HIZ_DEPTH_REVERSED"};
static const char *const clip_names[] = {[HIZ_CLIP_NEG_ONE_TO_ONE] = "HIZ_CLIP_NEG_ONE_TO_ONE",
                                         [HIZ_CLIP_ZERO_TO_ONE] = "HIZ_CLIP_ZERO_TO_ONE"};
static const char *const layout_names[] = {[HIZ_MATRIX_COLUMN_MAJOR] = "HIZ_MATRIX_COLUMN_MAJOR",
                                           [HIZ_MATRIX_ROW_MAJOR] = "HIZ_MATRIX_ROW_MAJOR"};
static const char *const encoding_names[] = {[HIZ_ENCODING_PROJECTED] = "HIZ_ENCODING_PROJECTED",
                                             [HIZ_ENCODING_LOG] = "HIZ_ENCODING_LOG",
                                             [HIZ_ENCODING_LINEAR] = "HIZ_ENCODING_LINEAR"};

typedef struct {
    char text[640];
} fix_list;

HIZ_PRINTF(2) static void add_fix(fix_list *fixes, const char *format, ...)
{
    char fix[200];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(fix, sizeof fix, format, arguments);
    va_end(arguments);
    size_t length = strlen(fixes->text);
    (void)snprintf(fixes->text + length, sizeof fixes->text - length, "%s%s",
                   length ? ", and " : "", fix);
}

static void add_encoding_fixes(fix_list *fixes, const hiz_conventions *stated,
                               const hiz_hypothesis *found)
{
    uint32_t encoding = found->conventions.encoding;
    const float *range = found->conventions.encoding_range;
    if (encoding != stated->encoding)
        add_fix(fixes, "set conventions.encoding to %s", encoding_names[encoding]);
    if (encoding > HIZ_ENCODING_PROJECTED &&
        (range[0] != stated->encoding_range[0] || range[1] != stated->encoding_range[1]))
        add_fix(fixes,
                "set conventions.encoding_range to about (%.4g, %.4g), with the exact numbers "
                "from your shader",
                range[0], range[1]);
}

/* No search can find a view matrix or an origin, but the matrix shows when one seems left out. */
static const char *likely_cause(const hiz_checked_view *view)
{
    const hiz_camera *camera = &view->stated_rays.camera;
    if (hiz_camera_is_bare_projection(camera))
        return " world_to_clip looks like a projection without its view matrix: pass projection * "
               "view, and the origin if you draw relative to one.";
    if (hiz_camera_has_eye_at_zero(camera) && !view->origin)
        return " world_to_clip has the eye at (0, 0, 0): if you draw relative to the eye, pass its "
               "position as the rebuild's origin.";
    if (view->stated_rays.boxes_in_view == 0)
        return " No object is in view: if you draw relative to some point, pass exactly that as "
               "the rebuild's origin; if the objects are out of sight, aim the camera at them.";
    return "";
}

hiz_status hiz_advise_conventions(hiz_context *context, const hiz_checked_view *view,
                                  const hiz_hypothesis *found)
{
    const hiz_conventions *stated = &view->stated.conventions, *fitting = &found->conventions;
    fix_list fixes = {""};
    if (fitting->depth != stated->depth)
        add_fix(&fixes, "set conventions.depth to %s", depth_names[fitting->depth]);
    if (fitting->clip != stated->clip)
        add_fix(&fixes, "set conventions.clip to %s", clip_names[fitting->clip]);
    if (fitting->matrix_layout != stated->matrix_layout)
        add_fix(&fixes, "set conventions.matrix_layout to %s",
                layout_names[fitting->matrix_layout]);
    if (fitting->flags & ~stated->flags & HIZ_VIEW_FLIP_Y)
        add_fix(&fixes, "add HIZ_VIEW_FLIP_Y to conventions.flags");
    if (stated->flags & ~fitting->flags & HIZ_VIEW_FLIP_Y)
        add_fix(&fixes, "remove HIZ_VIEW_FLIP_Y from conventions.flags");
    if (stated->flags & ~fitting->flags & HIZ_VIEW_KEEPS_FARTHEST)
        add_fix(&fixes, "remove HIZ_VIEW_KEEPS_FARTHEST from conventions.flags");
    add_encoding_fixes(&fixes, stated, found);
    if (found->drops_origin)
        add_fix(&fixes, "leave the rebuild's origin NULL, since the matrix takes world positions");
    /* Level ground can fit by chance under a matrix that has lost the eye's position. */
    bool is_certain = found->fit.within >= 0.9 * view->samples.count || found->drops_origin ||
                      fitting->matrix_layout != stated->matrix_layout;
    const char *cause = is_certain ? "" : likely_cause(view);
    return HIZ_FAIL(context, HIZ_ERROR_MISMATCH,
                    "view %u:%s %s conventions fit the depth better: %s. Then %u of %u samples "
                    "lie within the objects' bounds, where now %u do%s",
                    view->index, cause, *cause ? "If that is not the cause, other" : "other",
                    fixes.text, found->fit.within, view->samples.count, view->stated.fit.within,
                    found->fit.within <= view->stated.fit.within ? ", but less closely" : "");
}

hiz_status hiz_advise_no_fit(hiz_context *context, const hiz_checked_view *view)
{
    return HIZ_FAIL(context, HIZ_ERROR_MISMATCH,
                    "view %u: only %u of %u samples of the depth lie within the objects' bounds, "
                    "and no other conventions fit.%s Check that the depth, the matrix and the "
                    "objects are of the same frame; that the source's name, layer and viewport "
                    "are those drawn to; conventions.depth_range; and the objects' shape, stride, "
                    "offset and transforms",
                    view->index, view->stated.fit.within, view->samples.count, likely_cause(view));
}

hiz_status hiz_advise_blank(hiz_context *context, const hiz_checked_view *view)
{
    bool is_clamped = view->stated.conventions.encoding != HIZ_ENCODING_LINEAR;
    return HIZ_FAIL(context, HIZ_ERROR_MISMATCH,
                    "view %u: the depth is blank, with %u objects in view. Rebuild after drawing "
                    "and before clearing, from the source that was drawn to, with the depth test "
                    "and depth writes on%s",
                    view->index, view->stated_rays.boxes_in_view,
                    is_clamped ? ". Distances past 1 also read as blank: for those, set "
                                 "conventions.encoding to HIZ_ENCODING_LINEAR"
                               : "");
}

hiz_status hiz_advise_near_background(hiz_context *context, const hiz_checked_view *view)
{
    bool is_standard = view->stated.conventions.depth == HIZ_DEPTH_STANDARD;
    fix_list fixes = {""};
    if (!view->stated_rays.camera.is_perspective)
        add_fix(&fixes, "set conventions.depth to %s, or else ",
                depth_names[is_standard ? HIZ_DEPTH_REVERSED : HIZ_DEPTH_STANDARD]);
    return HIZ_FAIL(context, HIZ_ERROR_MISMATCH,
                    "view %u: %.0f%% of the depth is %d, the near end of its range, which hides "
                    "everything behind it: %sclear the depth to far before drawing, also in a "
                    "colour target",
                    view->index, 100 * view->samples.near_share, !is_standard, fixes.text);
}
