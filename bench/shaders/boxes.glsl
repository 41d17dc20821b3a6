// Each invocation reads one box of 24 bytes and writes one word.
layout(local_size_x = 256) in;
layout(location = 0) uniform uint box_count;
layout(std430, binding = 0) readonly restrict buffer Boxes { vec2 pairs[]; };
layout(std430, binding = 1) writeonly restrict buffer Results { uint results[]; };

void load_box(uint index, out vec3 low, out vec3 high)
{
    vec2 a = pairs[3u * index], b = pairs[3u * index + 1u], c = pairs[3u * index + 2u];
    low = vec3(a, b.x);
    high = vec3(b.y, c);
}
