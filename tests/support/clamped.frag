// Clamps a fragment's depth to the range that its triangle has within `snapping` of the sample.
#include "encoding.glsl"

uniform bool encodes_fragments;
uniform float snapping; // how far the rasteriser may move a vertex, in pixels
uniform vec2 to_window; // scale and bias, from device z
uniform vec4 viewport; // centre and half size; the height is negative under GL_UPPER_LEFT
flat in vec4 corners[3];
in float clip_w;

vec4 polygon[8];
int count;

// Clips the polygon to the side of the plane where the dot product is not negative.
void clip(vec4 plane)
{
    vec4 given[8] = polygon;
    int given_count = count;
    count = 0;
    for (int i = 0; i < given_count && count < 7; i++) {
        vec4 a = given[i], b = given[(i + 1) % given_count];
        float at_a = dot(plane, a), at_b = dot(plane, b);
        if (at_a >= 0.0)
            polygon[count++] = a;
        if ((at_a >= 0.0) != (at_b >= 0.0))
            polygon[count++] = a + (b - a) * (at_a / (at_a - at_b));
    }
}

void main()
{
    vec2 at = (gl_FragCoord.xy - viewport.xy) / viewport.zw;
    vec2 reach = snapping / abs(viewport.zw);
    for (count = 0; count < 3; count++)
        polygon[count] = corners[count];
    clip(vec4(1, 0, 0, reach.x - at.x));
    clip(vec4(-1, 0, 0, reach.x + at.x));
    clip(vec4(0, 1, 0, reach.y - at.y));
    clip(vec4(0, -1, 0, reach.y + at.y));

    float low = 1e30, high = -1e30;
    for (int i = 0; i < count; i++) {
        float depth = encodes_fragments ? encode(polygon[i].w)
                                        : polygon[i].z / polygon[i].w * to_window.x + to_window.y;
        // The range is two ULPs wider, because the rasteriser may round in its own way.
        low = min(low, depth - abs(depth) * 2.4e-7);
        high = max(high, depth + abs(depth) * 2.4e-7);
    }
    float depth = encodes_fragments ? encode(clip_w) : gl_FragCoord.z;
    gl_FragDepth = clamp(low <= high ? clamp(depth, low, high) : depth, 0.0, 1.0);
}
