// Widens a box's test for a camera that will have moved by the time the result is used.
#include "shaders/visibility/hiz.glsl"

// As the eye moves, an occluder slides across the box by the difference of their inverse distances,
// and nearness is linear in that. The depth at the box's centre stands for its occluders.
hiz_box allow_for_later_camera(hiz_box box)
{
    if (box.is_valid) {
        hiz_footprint footprint = hiz_footprint_of(box);
        vec4 rectangle = hiz_rectangle(footprint, box.padding);
        ivec2 center = ivec2(0.5 * (rectangle.xy + rectangle.zw));
        float occluder = hiz_nearness_to_pass(hiz_finest_cell(box.layer, center));
        box.padding += parameters.parallax * max(occluder - footprint.nearness, 0.0);
        box.is_valid = hiz_is_wholly_inside(box);
    }
    return box;
}
