#version 450
// Samples the first texel of each level.
layout(local_size_x = 1) in;
layout(set = 1, binding = 0) uniform sampler2D mipmap;
layout(std430, binding = 1) writeonly buffer Depths { float depths[]; };

void main()
{
    depths[gl_WorkGroupID.x] = texelFetch(mipmap, ivec2(0), int(gl_WorkGroupID.x)).r;
}
