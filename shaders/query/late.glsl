// Widens a box's test for a camera that will have turned and moved by the time the result is used.
#include "shaders/visibility/hiz.glsl"

// A later sample may fall anywhere between the old ones, which takes one pixel. The second is for
// gaps that taper, since those reach past the last sample that they hold.
#define RESAMPLING_PIXELS 2.0

// An occluder that is about to uncover a box is likely to lie over one of its corners. The pyramid
// may hold only the farthest depth, so no single lookup gives the nearest under a rectangle.
float nearest_occluder_at_corners(int layer, ivec4 pixels)
{
    uint key = min(min(hiz_finest_cell(layer, pixels.xy), hiz_finest_cell(layer, pixels.zy)),
                   min(hiz_finest_cell(layer, pixels.xw), hiz_finest_cell(layer, pixels.zw)));
    return hiz_nearness_to_pass(key);
}

// As the eye moves, an occluder slides across the box by the difference of their inverse distances,
// and nearness is linear in that. Occluders are taken to go on past the edge of the view, or else a
// wall near the eye would hide nothing.
hiz_box allow_for_later_camera(hiz_box box)
{
    box.padding += RESAMPLING_PIXELS;
    box.is_valid = box.is_valid && hiz_is_wholly_inside(box);
    if (box.is_valid) {
        hiz_footprint footprint = hiz_footprint_of(box);
        float occluder = nearest_occluder_at_corners(box.layer, hiz_pixels(footprint, box.padding));
        box.padding += parameters.parallax * max(occluder - footprint.nearness, 0.0);
    }
    return box;
}
