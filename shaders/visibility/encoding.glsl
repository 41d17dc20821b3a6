// Converts between clip w and logarithmic or linear depth.
//
// Each function returns a bound that allows for the host's rounding and ours: an upper bound if
// `side` is 1, and a lower bound if it is -1. Depth grows with w here, even if it is reversed.
#include "shaders/pyramid/storage.glsl"

float hiz_depth_at(hiz_depth_uniforms format, float w, float side)
{
    float start = format.encoding_start;
    float argument = w - start + side * 2.0 * HIZ_ROUNDING * (w + abs(start));
    float value = format.encoding == HIZ_ENCODING_LOG ? log2(max(argument, HIZ_TINY)) : argument;
    return value / format.encoding_divisor + side * format.margin;
}

float hiz_w_at(hiz_depth_uniforms format, float depth, float side)
{
    float value = (depth + side * format.margin) * format.encoding_divisor;
    float argument = min(format.encoding == HIZ_ENCODING_LOG ? exp2(value) : value, HIZ_HUGE);
    float error = 2.0 * HIZ_ROUNDING * (abs(argument) + abs(format.encoding_start));
    return max(argument + format.encoding_start + side * error, HIZ_TINY);
}
