#version 430 core
// Moves the snow. A flake's path follows from its index and the time, so nothing is stored.
layout(local_size_x = 256) in;

layout(location = 0) uniform mat4 world_to_clip;
layout(location = 1) uniform vec3 sky; // the snow fills the box from the origin to here
layout(location = 2) uniform float seconds;
layout(location = 3) uniform vec2 size_range; // in pixels
layout(location = 4) uniform uint count;

layout(std430, binding = 0) writeonly buffer Sprites { vec4 sprites[]; }; // position, size

const float size_at_one_metre = 170.0;

float random(inout uint state)
{
    state = (state ^ (state >> 15)) * 0x9e3779b1u + 1u;
    state = (state ^ (state >> 13)) * 0x9e3779b1u;
    return float(state >> 8) / 16777216.0;
}

void main()
{
    uint index = gl_GlobalInvocationID.x, state = index;
    if (index >= count)
        return;
    vec3 start = sky * vec3(random(state), random(state), random(state));
    float speed = 1.0 + random(state), swirl = 6.3 * random(state) + speed * seconds;
    vec3 position = mod(start + vec3(sin(swirl), -speed * seconds, cos(swirl)), sky);

    float depth = max((world_to_clip * vec4(position, 1.0)).w, 1.0);
    sprites[index] = vec4(position, clamp(size_at_one_metre / depth, size_range.x, size_range.y));
}
