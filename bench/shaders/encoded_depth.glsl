// The depth of a fragment under HIZ_ENCODING_LOG or HIZ_ENCODING_LINEAR.
layout(location = 2) uniform bool is_logarithmic;
layout(location = 3) uniform vec2 encoding_range;

float encoded_depth()
{
    float past_start = 1.0 / gl_FragCoord.w - encoding_range.x;
    float extent = encoding_range.y - encoding_range.x;
    return is_logarithmic ? log2(1.0 + past_start) / log2(1.0 + extent) : past_start / extent;
}
