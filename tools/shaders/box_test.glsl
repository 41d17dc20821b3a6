// The oracle's depth test, for a fragment of an object's box.
layout(binding = 0) uniform sampler2D depth;
layout(std430, binding = 0) writeonly buffer Flags { uint flags[]; };

flat in uint object;

// The tolerance lets a box's face pass where it coincides with the surface inside the box.
const float tolerance = 2e-7;

void flag_if_visible(float fragment_depth)
{
    if (fragment_depth - tolerance <= texelFetch(depth, ivec2(gl_FragCoord.xy), 0).r)
        flags[object] = 1u;
}
