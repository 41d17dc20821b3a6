#version 430
// Keeps the GPU busy, without touching its caches, while the CPU queues a batch.
layout(local_size_x = 1) in;
layout(location = 0) uniform uint rounds;
layout(std430, binding = 0) writeonly buffer Sink { uint sink; };

void main()
{
    uint state = rounds;
    for (uint i = 0u; i < rounds; i++)
        state = (state ^ (state >> 15)) * 2654435761u + i;
    sink = state;
}
