// Converts between clip w and logarithmic or linear depth.
//
// Each function returns a bound that allows for the host's rounding and ours: an upper bound if
// `side` is 1, and a lower bound if it is -1. Depth grows with w here, even if it is reversed.
#include "storage.glsl"

struct hiz_encoding {
    bool is_log;
    float start, span, margin;
};

hiz_encoding hiz_get_encoding()
{
    return hiz_encoding(hiz_word(HIZ_AT_ENCODING) == HIZ_ENCODING_LOG,
                        hiz_float(HIZ_AT_ENCODING_START), hiz_float(HIZ_AT_ENCODING_SPAN),
                        hiz_float(HIZ_AT_MARGIN));
}

float hiz_depth_at(hiz_encoding encoding, float w, float side)
{
    float argument = w - encoding.start + side * 2.0 * HIZ_ROUNDING * (w + abs(encoding.start));
    float value = encoding.is_log ? log2(max(argument, HIZ_TINY)) : argument;
    return value / encoding.span + side * encoding.margin;
}

float hiz_w_at(hiz_encoding encoding, float depth, float side)
{
    float value = (depth + side * encoding.margin) * encoding.span;
    float argument = min(encoding.is_log ? exp2(value) : value, HIZ_HUGE);
    float error = 2.0 * HIZ_ROUNDING * (abs(argument) + abs(encoding.start));
    return max(argument + encoding.start + side * error, HIZ_TINY);
}
