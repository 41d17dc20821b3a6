#include "encoding.glsl"

in float clip_w;

void main()
{
    gl_FragDepth = clamp(encode(clip_w), 0.0, 1.0);
}
