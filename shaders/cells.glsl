// Where receivers are collected: for each view, a full pyramid of cells with two keys in each, the
// farthest and then the nearest. A receiver in a cell counts for every texel under that cell.
#include "job.glsl"
#include "storage.glsl"

layout(std430, binding = LITMAP_CELLS) coherent buffer cells_block { uint cells[]; };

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
