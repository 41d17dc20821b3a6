#include "tests/support/world/world.h"

bool has_origin(const camera *view)
{
    return view->origin[0] != 0;
}

double lowest_clip_z(const camera *view)
{
    return view->conventions.clip == HIZ_CLIP_ZERO_TO_ONE ? 0 : -1;
}

dvec4 device_point(const camera *view, double x, double y, double device_z)
{
    const double up = view->conventions.flags & HIZ_VIEW_FLIP_Y ? -1 : 1;
    return (dvec4){{2 * x / view->width - 1, up * (2 * y / view->height - 1), device_z, 1}};
}

double window_depth(const camera *view, double device_z, double w)
{
    if (is_encoded(view))
        return fmin(fmax(encoded_depth(view, w), 0), 1);
    const float *range = view->conventions.depth_range;
    const double low = lowest_clip_z(view);
    const double along = fmin(fmax((device_z - low) / (1 - low), 0), 1);
    return range[0] + along * ((double)range[1] - range[0]);
}

double device_z_at_depth(const camera *view, double depth)
{
    if (is_encoded(view))
        return device_z_at_distance(view, decoded_w(view, depth));
    const float *range = view->conventions.depth_range;
    const double low = lowest_clip_z(view);
    return low + (1 - low) * (depth - range[0]) / ((double)range[1] - range[0]);
}

double device_z_at_distance(const camera *view, double distance)
{
    return project(&view->projection, (dvec4){{0, 0, -distance, 1}}).at[2];
}

/* Chooses only conventions that this driver can draw with. */
static hiz_conventions random_conventions(rng *r)
{
    static const float ranges[][2] = {{0, 1}, {0, 1}, {0, 1}, {1, 0}, {0.1F, 0.7F}, {0.9F, 0.25F}};
    const bool es = fixture.options.es;
    const bool control = epoxy_has_gl_extension(es ? "GL_EXT_clip_control" : "GL_ARB_clip_control");
    const bool clamp = !es || epoxy_has_gl_extension("GL_EXT_depth_clamp");

    hiz_conventions conventions = gl_conventions;
    conventions.depth += random_below(r, 2);
    conventions.matrix_layout += random_below(r, 2);
    conventions.clip += random_chance(r, 0.5) && control;
    conventions.flags |= random_chance(r, 0.3) && control ? HIZ_VIEW_FLIP_Y : 0;
    conventions.flags |= random_chance(r, 0.3) && clamp ? HIZ_VIEW_DEPTH_CLAMP : 0;
    memcpy(conventions.depth_range, ranges[random_below(r, COUNT_OF(ranges))], sizeof ranges[0]);
    return conventions;
}

static void choose_projection(rng *r, camera *view)
{
    const float *range = view->conventions.depth_range;
    const bool encoded = view->traits & ENCODED;
    /* Under an encoding, clip z only clips, and may run either way. */
    const bool falling =
        encoded ? random_chance(r, 0.5)
                : (view->conventions.depth == HIZ_DEPTH_REVERSED) != (range[0] > range[1]);
    const double near_z = falling ? 1 : lowest_clip_z(view);
    const double far_z = falling ? lowest_clip_z(view) : 1;
    const bool orthographic = random_chance(r, 0.25) && !encoded;
    const bool infinite = !orthographic && random_chance(r, 0.3);
    const double near = view->near = random_scale(r, 0.01, 2);
    view->far = near * random_scale(r, 20, infinite ? 1e8 : 1e5);
    view->wall = orthographic ? random_between(r, near, view->far / 2)
                              : random_scale(r, 2 * near, fmin(view->far / 4, 3000 * near));

    dmat4 p = {0};
    p.at[0][0] = random_scale(r, 0.3, 10) / (orthographic ? view->wall : 1);
    p.at[1][1] = p.at[0][0] * view->width / view->height;
    if (orthographic) {
        p.at[2][2] = (near_z - far_z) / (view->far - near);
        p.at[2][3] = near_z + p.at[2][2] * near;
        p.at[3][3] = 1;
    } else {
        p.at[2][3] = (near_z - far_z) / (1 / near - (infinite ? 0 : 1 / view->far));
        p.at[2][2] = -far_z + (infinite ? 0 : p.at[2][3] / view->far);
        p.at[3][2] = -1;
    }

    /* Jitter within a pixel, or an off-centre frustum. */
    const double reach = random_chance(r, 0.15) ? 1.5 : 1.0 / view->width;
    double shift[3] = {0};
    for (int axis = 0; axis < 2 && random_chance(r, 0.7); axis++)
        shift[axis] = random_between(r, -reach, reach);
    view->projection = product(translation(shift), p);
}

static void scale_row(dmat4 *m, int row, double factor)
{
    for (int column = 0; column < 4; column++)
        m->at[row][column] *= factor;
}

/* Row `to` becomes a * itself + b * row `from`. */
static void mix_rows(dmat4 *m, int to, double a, int from, double b)
{
    for (int column = 0; column < 4; column++)
        m->at[to][column] = a * m->at[to][column] + b * m->at[from][column];
}

static dmat4 make_odd(rng *r, camera *view, dmat4 m)
{
    const double faint = random_chance(r, 0.5) ? 0 : random_scale(r, 1e-9, 1e-3);
    const uint32_t oddity = random_below(r, 8);
    view->singular = oddity < 4;
    /* Only oddities 5 and 7 reverse the depth direction. Every other matrix must be accepted
     * without the flag. */
    if ((oddity == 5 || oddity == 7) && view->projection.at[3][2] != 0)
        view->conventions.flags |= HIZ_VIEW_KEEPS_FARTHEST;
    if (oddity == 0) { /* all at one depth, as for a sky box */
        mix_rows(&m, 2, faint, 3, device_z_at_distance(view, view->wall * random_scale(r, 0.5, 4)));
    } else if (oddity == 1) { /* all on one line */
        mix_rows(&m, 1, faint, 0, 1);
    } else if (oddity <= 3) { /* flattened along a world axis, as for a planar shadow */
        const uint32_t axis = random_below(r, 3);
        for (int row = 0; row < 4; row++)
            m.at[row][axis] *= faint;
    } else if (oddity == 4) { /* an oblique near plane, and a mirror */
        mix_rows(&m, 2, 1, 0, random_scale(r, 1e-3, 1));
        scale_row(&m, 0, -1);
    } else if (oddity == 5) { /* what is nearer the eye is farther in depth */
        mix_rows(&m, 2, -1, 3, 1 + lowest_clip_z(view));
    } else { /* all rows scaled by a huge or tiny factor, or negated to look backwards */
        const double factor = oddity == 6 ? random_scale(r, 1e-12, 1e9) : -1;
        for (int row = 0; row < 4; row++)
            scale_row(&m, row, factor);
    }
    return m;
}

/* Each coordinate's magnitude is from half of `distance` to all of it. */
static void choose_point(rng *r, double distance, double point[3])
{
    for (int axis = 0; axis < 3; axis++)
        point[axis] = random_between(r, 0.5, 1) * (random_chance(r, 0.5) ? distance : -distance);
}

camera random_camera(rng *r, uint32_t traits)
{
    camera view = {.traits = traits, .conventions = random_conventions(r)};
    const bool large = random_chance(r, 0.05);
    view.width = (uint32_t)random_between(r, large ? 130 : 9, large ? 300 : 80);
    view.height = (uint32_t)random_between(r, 9, large ? 200 : 80);
    choose_projection(r, &view);
    if (traits & ENCODED)
        choose_encoding(r, &view);

    const bool is_relative = traits & FAR_AWAY && random_chance(r, traits & ANY_ENGINE ? 0.7 : 0.5);
    const double away = view.wall * (traits & FAR_AWAY ? random_scale(r, 30, 1e5) : 1);
    double back[3];
    for (int axis = 0; axis < 3; axis++)
        (is_relative ? view.origin : back)[axis] = random_between(r, -away, away);
    if (is_relative || (!(traits & FAR_AWAY) && random_chance(r, 0.3)))
        memset(back, 0, sizeof back);
    /* A stream of its own leaves the world's other choices as they are without doubles. */
    rng own = {~r->state};
    /* Only a large world leaves floats anything to draw at 100 km. */
    if (traits & DOUBLE_MATRIX)
        choose_point(&own, view.wall > 10 ? 1e5 : 1.5e3, back);
    if (traits & ALL_DOUBLES)
        choose_point(&own, random_chance(&own, 0.5) ? 6.4e6 : random_scale(&own, 1, 6.4e6),
                     view.displacement);

    view.world_to_eye = product(random_rotation(r), translation(back));
    dmat4 m = product(view.projection, view.world_to_eye);
    view.clip_to_world = inverse(m);
    if (traits & ODD_MATRIX)
        m = make_odd(r, &view, m);
    view.world_to_clip = narrowed(&m);
    if (traits & ANY_ENGINE)
        choose_engine(r, &view);
    return view;
}
