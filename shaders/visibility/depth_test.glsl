// Converts between a box's nearness and the pyramid's keys, so that the two can be compared. Both
// directions round toward "visible", by the depth format's margin and by HIZ_ROUNDING.
#include "shaders/visibility/encoding.glsl"

// Added to a key's farness, this gives a depth that grows from 0 at the near end.
#define HIZ_FARNESS_TO_DEPTH (1.0 - hiz_pyramid.depth.far_farness)

float hiz_encoded_nearness_to_pass(uint key)
{
    float depth = hiz_from_key(key) + HIZ_FARNESS_TO_DEPTH;
    float nearness = min(HIZ_NEAREST_W / hiz_w_at(hiz_pyramid.depth, depth, 1.0), 1.0);
    // Everything past the ceiling is drawn at the ceiling, and so ties with it.
    return depth + hiz_pyramid.depth.margin >= hiz_pyramid.depth.ceiling ? 0.0 : nearness;
}

// The least nearness that could pass the depth test where this is the farthest key.
float hiz_nearness_to_pass(uint key)
{
    float nearness = hiz_pyramid.depth.far_farness - hiz_from_key(key);
    return HIZ_IS_ENCODED ? hiz_encoded_nearness_to_pass(key)
                          : nearness * (1.0 - HIZ_ROUNDING) - hiz_pyramid.depth.margin;
}

uint hiz_encoded_key_to_show(float nearness)
{
    float w = HIZ_NEAREST_W / max(nearness, HIZ_NEAREST_W * HIZ_TINY);
    float depth = min(hiz_depth_at(hiz_pyramid.depth, w, -1.0),
                      hiz_pyramid.depth.ceiling - hiz_pyramid.depth.margin);
    return nearness < 1.0 ? hiz_to_key(depth - HIZ_FARNESS_TO_DEPTH) : 0u;
}

// The least key that a point of this nearness could pass. The nearness must not be negative.
uint hiz_key_to_show(float nearness)
{
    float distance = (nearness + hiz_pyramid.depth.margin) * (1.0 + HIZ_ROUNDING);
    return HIZ_IS_ENCODED ? hiz_encoded_key_to_show(nearness)
                          : hiz_to_key(hiz_pyramid.depth.far_farness - distance);
}
