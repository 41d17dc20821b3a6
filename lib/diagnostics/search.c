#include "lib/diagnostics/search.h"

#include "lib/diagnostics/ranges.h"

#include <math.h>
#include <string.h>

/* The ways to misread a matrix. Each combination needs rays of its own. */
enum { FLIPPED = 1, TRANSPOSED = 2, WITHOUT_ORIGIN = 4, CAMERA_COUNT = 8 };

typedef struct {
    hiz_checked_view *view;
    hiz_hypothesis best;
    double best_score;
} search;

bool hiz_is_plausible(const hiz_fit *fit)
{
    bool is_nearly_all_within = fit->within > 0 && fit->within >= 0.9 * fit->with_box;
    return is_nearly_all_within || fit->evidence >= fmax(10, 0.05 * fit->with_box);
}

/* The simplest explanation wins, so each mistake that a hypothesis supposes lowers its score. */
static double simplicity(const hiz_conventions *stated, const hiz_hypothesis *hypothesis)
{
    const hiz_conventions *other = &hypothesis->conventions;
    bool is_range_new = other->encoding_range[0] != stated->encoding_range[0] ||
                        other->encoding_range[1] != stated->encoding_range[1];
    int changes = (other->depth != stated->depth) + (other->clip != stated->clip) +
                  (other->matrix_layout != stated->matrix_layout) +
                  ((other->flags ^ stated->flags) & HIZ_VIEW_FLIP_Y ? 1 : 0) + is_range_new +
                  hypothesis->drops_origin + hypothesis->is_range_estimated;
    return pow(0.9, changes);
}

/* Conventions that are plausible give way only to others that hold nearly all the same samples.
 * Otherwise terrain, moved by chance into some box, could outvote the objects. */
static bool is_clearly_better(const hiz_hypothesis *hypothesis, const hiz_fit *stated)
{
    const hiz_fit *fit = &hypothesis->fit;
    uint32_t lost = 0;
    for (int i = 0; i < HIZ_MAX_SAMPLES; i++)
        lost += stated->is_within[i] && !fit->is_within[i];
    if (hiz_is_plausible(stated) && lost > 0.1 * stated->within)
        return false;
    /* An estimated range can be made to fit almost any depth a little, so it must win by more. */
    double factor = hypothesis->is_range_estimated ? 1.5 : 1.15;
    /* The depth direction moves no sample, and only changes which box on a ray comes first. */
    if (memcmp(fit->is_within, stated->is_within, sizeof fit->is_within) == 0 &&
        hypothesis->conventions.encoding <= HIZ_ENCODING_PROJECTED)
        factor = 1.02;
    double lead = hypothesis->is_range_estimated ? fmax(40, 0.3 * fit->with_box) : 10;
    /* A range can squeeze all depth into one box, so there only the evidence counts. */
    double gain =
        hiz_is_plausible(stated) || hypothesis->conventions.encoding > HIZ_ENCODING_PROJECTED
            ? fit->evidence - factor * stated->evidence
            : hiz_fit_score(fit) - factor * hiz_fit_score(stated);
    return hiz_is_plausible(fit) && gain >= lead;
}

static void consider(search *state, const hiz_rays *rays, hiz_hypothesis *hypothesis)
{
    const hiz_hypothesis *stated = &state->view->stated;
    hypothesis->fit = hiz_fit_measure(&state->view->samples, rays, &hypothesis->conventions);
    double score = hiz_fit_score(&hypothesis->fit) * simplicity(&stated->conventions, hypothesis);
    if (score > state->best_score && is_clearly_better(hypothesis, &stated->fit)) {
        state->best = *hypothesis;
        state->best_score = score;
    }
}

/* NULL for a singular matrix. Rays are cast again only for another camera. */
static const hiz_rays *rays_for(hiz_checked_view *view, const hiz_hypothesis *hypothesis)
{
    hiz_camera camera;
    if (!hiz_camera_make(view->matrix, hypothesis->drops_origin ? NULL : view->origin,
                         &hypothesis->conventions, &camera))
        return NULL;
    if (hiz_cameras_are_equal(&camera, &view->stated_rays.camera))
        return &view->stated_rays;
    if (!hiz_cameras_are_equal(&camera, &view->other_rays.camera))
        hiz_rays_cast(&camera, &view->samples, view->boxes, &view->other_rays);
    return &view->other_rays;
}

static uint32_t other_choice(uint32_t one_or_two)
{
    return 3 - one_or_two;
}

static void try_projected(search *state, hiz_hypothesis hypothesis, const hiz_camera *camera)
{
    hiz_conventions *conventions = &hypothesis.conventions;
    if (conventions->encoding > HIZ_ENCODING_PROJECTED) {
        conventions->encoding = HIZ_ENCODING_PROJECTED;
        memset(conventions->encoding_range, 0, sizeof conventions->encoding_range);
    }
    for (int direction = 0; direction < 2; direction++) {
        /* A perspective matrix shows which way depth runs, unless the host says otherwise. */
        bool is_standard = (conventions->depth == HIZ_DEPTH_STANDARD) ==
                           (conventions->depth_range[0] <= conventions->depth_range[1]);
        bool runs_against = camera->is_perspective && is_standard != hiz_camera_z_rises(camera);
        if (!runs_against)
            conventions->flags &= ~HIZ_VIEW_KEEPS_FARTHEST;
        const hiz_rays *rays = runs_against && !(conventions->flags & HIZ_VIEW_KEEPS_FARTHEST)
                                   ? NULL
                                   : rays_for(state->view, &hypothesis);
        for (int clip = 0; rays && clip < 2; clip++) {
            consider(state, rays, &hypothesis);
            conventions->clip = other_choice(conventions->clip);
        }
        conventions->depth = other_choice(conventions->depth);
    }
}

static void try_ranges(search *state, hiz_hypothesis hypothesis, bool may_estimate)
{
    const hiz_rays *rays = rays_for(state->view, &hypothesis);
    hiz_conventions *conventions = &hypothesis.conventions;
    if (!rays || rays->boxes_in_view == 0)
        return;
    const float *range = conventions->encoding_range;
    if (hiz_range_set(conventions, fminf(range[0], range[1]), fmaxf(range[0], range[1])))
        consider(state, rays, &hypothesis);
    for (int which = 0; which < HIZ_USUAL_RANGES; which++)
        if (hiz_range_guess(&rays->camera, which, conventions))
            consider(state, rays, &hypothesis);
    hypothesis.is_range_estimated = true;
    if (may_estimate && hiz_range_estimate(&state->view->samples, rays, conventions))
        consider(state, rays, &hypothesis);
}

static void try_camera(search *state, int mistakes)
{
    hiz_hypothesis hypothesis = {.conventions = state->view->stated.conventions,
                                 .drops_origin = mistakes & WITHOUT_ORIGIN};
    hiz_conventions *conventions = &hypothesis.conventions;
    if (mistakes & FLIPPED)
        conventions->flags ^= HIZ_VIEW_FLIP_Y;
    if (mistakes & TRANSPOSED)
        conventions->matrix_layout = other_choice(conventions->matrix_layout);
    hiz_camera camera;
    if (!hiz_camera_make(state->view->matrix, NULL, conventions, &camera))
        return;
    if (!hiz_camera_is_ordinary(&camera) &&
        hiz_camera_is_ordinary(&state->view->stated_rays.camera))
        return;
    try_projected(state, hypothesis, &camera);
    if (!camera.is_perspective || conventions->depth_range[0] != 0 ||
        conventions->depth_range[1] != 1)
        return;
    for (int i = 0; i < 4; i++) {
        conventions->encoding = i / 2 ? HIZ_ENCODING_LINEAR : HIZ_ENCODING_LOG;
        try_ranges(state, hypothesis, mistakes <= FLIPPED);
        conventions->depth = other_choice(conventions->depth);
    }
}

bool hiz_search_conventions(hiz_checked_view *view, hiz_hypothesis *found)
{
    search state = {.view = view};
    view->other_rays.camera = (hiz_camera){0};
    for (int mistakes = 0; mistakes < (view->origin ? CAMERA_COUNT : WITHOUT_ORIGIN); mistakes++)
        try_camera(&state, mistakes);
    *found = state.best;
    return state.best_score > 0;
}
