// Each instance writes one picture of depths to one sample.
layout(std430, binding = 1) readonly buffer Depths { float depths[]; };
layout(push_constant) uniform Shape { int width, height, first_picture; };
layout(location = 0) flat in int instance;

void main()
{
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    OUTPUT = depths[((first_picture + instance) * height + pixel.y) * width + pixel.x];
    gl_SampleMask[0] = 1 << instance;
}
