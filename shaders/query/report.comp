// Writes the report, and the sizes that follow from the number of pairs.
#include "shaders/query/instancing.h"
#define PARAMETERS hiz_batch_parameters
#include "shaders/query/workspace.glsl"

layout(std430, binding = 1) writeonly buffer report_block { uint report_words[]; };
layout(std430, binding = 2) writeonly buffer count_block { uint count[]; };
layout(std430, binding = 3) writeonly buffer workgroups_block { uint workgroups[]; };

#define MOST_WORKGROUPS 65535u

uint divide_up(uint value, uint divisor)
{
    return value / divisor + uint(value % divisor != 0u);
}

uvec3 workgroups_for(uint pairs)
{
    uint total = divide_up(pairs, parameters.pairs_per_workgroup);
    uint rows = max(divide_up(total, MOST_WORKGROUPS), 1u);
    return uvec3(divide_up(total, rows), rows, 1u);
}

void main()
{
    uint pairs = min(workspace[WORKSPACE_PAIR_COUNT], parameters.pair_capacity);
    if (parameters.has_report && THREAD < uint(HIZ_REPORT_WORDS))
        report_words[element_at(1, 0u) + THREAD] = workspace[THREAD];
    if (THREAD < parameters.count_words)
        count[element_at(2, 0u) + THREAD] = THREAD == 0u ? pairs : workspace[HIZ_REPORT_ENTRIES];
    if (parameters.has_workgroups && THREAD < 3u)
        workgroups[element_at(3, 0u) + THREAD] = workgroups_for(pairs)[THREAD];
}
