// The buffer in which receivers are collected. Each view has a full pyramid of cells, and each cell
// has two keys: the farthest, then the nearest. A receiver counts for every texel under its cell.
#include "shaders/core/kernel.glsl"
#include "shaders/pyramid/storage.glsl"

layout(std430, binding = LITMAP_CELLS_BINDING) coherent buffer cells_block { uint cells[]; };

uint cells_in(int level)
{
    ivec2 size = hiz_last_cell(level) + 1;
    return uint(size.x * size.y);
}

// `start` counts the cells before the level.
uint cell_at(uint start, int level, ivec2 cell)
{
    return 2u * (start + uint(cell.y * (hiz_last_cell(level).x + 1) + cell.x));
}
