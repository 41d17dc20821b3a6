// Builds two levels of an N-buffer from the one below. Texels that lie a square apart share their
// inputs, so each thread takes a patch of that lattice and reads each input once.
#define JOB_WORDS NBUFFER_WORDS
#include "job.glsl"

layout(local_size_x = GROUP_SIZE) in;
layout(binding = 0) uniform highp usampler2DArray below;
layout(r32ui, binding = 0) writeonly uniform highp uimage2DArray above;
layout(std430, binding = 0) writeonly buffer record_block { uint record[]; };

const int ACROSS = NBUFFER_ACROSS(VARIANT), DOWN = NBUFFER_DOWN;

void store(ivec2 texel, int layer, uint key)
{
    if (all(lessThan(texel, job_ivec2(NBUFFER_SIZE))))
        imageStore(above, ivec3(texel, layer), uvec4(key));
}

void main()
{
    if (gl_GlobalInvocationID == uvec3(0u))
        record[HIZ_AT_BUILT_VIEWS] = job_word(NBUFFER_BUILT_VIEWS);

    int shift = job_int(NBUFFER_STEP), square = 1 << shift;
    int layer = int(gl_WorkGroupID.z) * job_int(NBUFFER_LEVELS) + shift;
    ivec2 group_size = ivec2(NBUFFER_GROUP_WIDTH, GROUP_SIZE / NBUFFER_GROUP_WIDTH);
    ivec2 thread = ivec2(gl_WorkGroupID.xy) * group_size + thread_in_rows(NBUFFER_GROUP_WIDTH);
    ivec2 last = job_ivec2(NBUFFER_SIZE) - 1;
    ivec2 first = (thread & -square) * ivec2(ACROSS, DOWN) + (thread & (square - 1));
    if (any(greaterThan(first, last)))
        return;

    const int WIDTH = ACROSS + 3;
    uint keys[WIDTH * (DOWN + 3)];
    for (int y = 0; y < DOWN + 3; y++)
        for (int x = 0; x < WIDTH; x++)
            keys[y * WIDTH + x] =
                texelFetch(below, ivec3(min(first + square * ivec2(x, y), last), layer), 0).x;

    for (int y = 0; y < DOWN + 2; y++) {
        for (int x = 0; x < ACROSS + 2; x++) {
            int at = y * WIDTH + x;
            keys[at] = max(max(keys[at], keys[at + 1]), max(keys[at + WIDTH], keys[at + WIDTH + 1]));
        }
    }
    for (int y = 0; y < DOWN; y++) {
        for (int x = 0; x < ACROSS; x++) {
            int at = y * WIDTH + x;
            ivec2 texel = first + square * ivec2(x, y);
            store(texel, layer + 1, keys[at]);
            if (shift + 2 < job_int(NBUFFER_LEVELS))
                store(texel, layer + 2, max(max(keys[at], keys[at + 2]),
                                            max(keys[at + 2 * WIDTH], keys[at + 2 * WIDTH + 2])));
        }
    }
}
