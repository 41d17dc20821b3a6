#version 430 core
// Shows the objects that were culled, each in the colour of its reason.

layout(location = 2) uniform uint hidden_color;
layout(location = 3) uniform uint outside_color;
layout(std430, binding = 0) readonly buffer Reasons { uint reasons[]; };

in vec3 position;
flat in vec3 color;
flat in uint object;
layout(location = 0) out vec4 shade;

const uint HIZ_REASON_OCCLUDED = 2u;
const uint HIZ_REASON_OUTSIDE = 3u;

void main()
{
    vec3 normal = normalize(cross(normalize(dFdx(position)), normalize(dFdy(position))));
    uint reason = reasons[object];
    if (reason != HIZ_REASON_OCCLUDED && reason != HIZ_REASON_OUTSIDE)
        discard;
    vec3 tint = unpackUnorm4x8(reason == HIZ_REASON_OCCLUDED ? hidden_color : outside_color).bgr;
    float light = 0.5 + 0.4 * color.g + 0.25 * dot(normal, vec3(0.6, 0.7, 0.3));
    shade = vec4(tint * light, 1.0);
}
