#version 430 core
// Shades with ambient light, and adds one lamp's light wherever one of the lamp's views reaches.

layout(location = 2) uniform vec4 light;
layout(location = 3) uniform bool has_map;
layout(location = 4) uniform int view_count; // 0 for ambient light alone
layout(location = 5) uniform mat4 views[6];
layout(binding = 0) uniform sampler2DArrayShadow shadow_map;

in vec3 position;
flat in vec3 color;
layout(location = 0) out vec4 shade;
layout(location = 1) out uint mask;

// Nine bilinear taps: a filter with a radius of 1.5 texels.
float filtered_shadow(vec3 window, int view)
{
    vec2 texel = 1.0 / vec2(textureSize(shadow_map, 0).xy);
    float sum = 0.0;
    for (int i = 0; i < 9; i++) {
        vec2 tap = window.xy + texel * vec2(i % 3 - 1, i / 3 - 1);
        sum += textureGrad(shadow_map, vec4(tap, view, window.z), vec2(0.0), vec2(0.0));
    }
    return sum / 9.0;
}

float share_of_light()
{
    for (int view = 0; view < view_count; view++) {
        vec4 clip = views[view] * vec4(position, 1.0);
        if (all(lessThan(abs(clip.xyz), clip.www)))
            return has_map ? filtered_shadow(0.5 + 0.5 * clip.xyz / clip.w, view) : 1.0;
    }
    return 0.0;
}

void main()
{
    vec3 normal = normalize(cross(normalize(dFdx(position)), normalize(dFdy(position))));
    float share = share_of_light();
    vec3 brightness = vec3(0.44, 0.48, 0.6) + 0.06 * normal.y + 0.04 * normal.z;
    if (view_count > 0) {
        if (share == 0.0)
            discard;
        float facing = dot(normal, normalize(light.xyz - light.w * position));
        brightness += vec3(0.72, 0.63, 0.42) * share * sqrt(max(facing, 0.0));
    }
    shade = vec4(color * brightness, 1.0);
    mask = uint(ceil(255.0 * share));
}
