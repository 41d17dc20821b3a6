layout(binding = 0) uniform sampler2DMS depth;
layout(location = 0) uniform ivec2 size;

const int SAMPLES = 4;

// A pixel past the edge repeats the edge, as a gather would.
float farthest_sample(ivec2 pixel)
{
    float far = 0.0;
    for (int i = 0; i < SAMPLES; i++)
        far = max(far, texelFetch(depth, min(pixel, size - 1), i).r);
    return far;
}
