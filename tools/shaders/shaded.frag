#version 430 core

in vec3 position;
flat in vec3 color;
flat in uint object;
layout(location = 0) out vec4 shade;
layout(location = 1) out uint id;

const vec3 to_sun = vec3(0.62, 0.7, 0.35);
const vec3 haze = vec3(0.76, 0.85, 0.94);

void main()
{
    vec3 normal = normalize(cross(normalize(dFdx(position)), normalize(dFdy(position))));
    vec3 sky = vec3(0.64, 0.66, 0.72) + 0.1 * normal.y + 0.05 * normal.z;
    vec3 sun = vec3(0.48, 0.43, 0.32) * max(dot(normal, to_sun), 0.0);
    // The haze uses window depth, so it scales with the near plane and suits a scene of any size.
    float clarity = exp(-1.5e-4 / max(1.0 - gl_FragCoord.z, 1e-7));
    shade = vec4(mix(haze, color * (sky + sun), max(clarity, 0.4)), 1.0);
    id = object + 1u;
}
