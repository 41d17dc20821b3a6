// Writes one level as rows of window depth.
#define JOB_WORDS EXPORT_WORDS
#include "job.glsl"
#include "lookup.glsl"

layout(local_size_x = GROUP_SIZE) in;
layout(std430, binding = 0) writeonly buffer depths_block { float depths[]; };
// Tells the CPU that the last dispatch ran, and whether there was a pyramid to read.
layout(std430, binding = 1) writeonly buffer stamp_block { uint stamp[]; };

void main()
{
    if (gl_GlobalInvocationID.x >= job_word(JOB_COUNT))
        return;
    uint index = job_word(JOB_START) + gl_GlobalInvocationID.x, width = job_word(EXPORT_WIDTH);
    ivec2 texel = ivec2(index % width, index / width);
    int layer = hiz_layer(job_word(EXPORT_VIEW), job_flag(EXPORT_IS_NEAREST));
    int level = job_int(EXPORT_LEVEL);
    uint key = HIZ_IS_NBUFFER ? hiz_square(layer, level - hiz_int(HIZ_AT_FIRST_LEVEL), texel)
                              : hiz_cell(layer, level, texel);
    depths[element_at(0, gl_GlobalInvocationID.x)] = abs(hiz_decode(key));
    if (index == job_word(EXPORT_LAST))
        stamp[element_at(1, 0u)] = hiz_word(HIZ_AT_BUILT_VIEWS);
}
