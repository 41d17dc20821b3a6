// Window depth from clip w, as hiz.h defines HIZ_ENCODING_LOG and HIZ_ENCODING_LINEAR.
uniform bool is_logarithmic, is_reversed;
uniform vec2 encoding_range;

float encode(float w)
{
    float a = encoding_range.x, b = encoding_range.y;
    if (!is_logarithmic)
        return (w - a) / (b - a);
    float depth = log2(max(1.0 + w - a, 1e-6)) / log2(1.0 + b - a);
    return is_reversed ? 1.0 - depth : depth;
}
