// Builds a whole Hi-Z pyramid. Each workgroup reduces a 64x64 tile of the host's depth, and merges
// the result into the mip tail with atomics. The same dispatch writes the uniforms, so a rebuild
// that the driver drops leaves the old depth with its old matrices.
#include "shaders/pyramid/first_pass.glsl"

// A software renderer runs every branch for every thread, so it does best with few, busy threads.
#if HAS_SUBGROUPS
layout(local_size_x = 256) in;
#else
layout(local_size_x = 64) in;
#endif
layout(r32ui, binding = 0) uniform highp uimage2DArray levels;

#if HAS_BOTH
#define keys uvec2
#else
#define keys uint
#endif

#define TILE ivec2(gl_WorkGroupID.xy)

shared keys level_3[64];
shared keys level_4[16];
// The first workgroup may overwrite the stored generation at any moment, and compilers repeat a
// buffer read for each use. Going through shared memory gives all threads one value.
shared uint found_generation;

keys greatest_of(keys a, keys b, keys c, keys d)
{
    return max(max(a, b), max(c, d));
}

bool is_stored(int level)
{
    return level >= hiz_pyramid.first_level && level <= parameters.last_level;
}

void write_texel(ivec2 texel, keys value)
{
    imageStore(levels, ivec3(texel, hiz_layer(VIEW, false)), uvec4(uvec2(value).x));
    if (HAS_BOTH)
        imageStore(levels, ivec3(texel, hiz_layer(VIEW, true)), uvec4(uvec2(value).y));
}

// Stores a cell, counted from the tile's corner, if the pyramid has it. Returns the value.
keys store(int level, ivec2 cell, keys value)
{
    cell += TILE << (HIZ_TILE_LEVEL - level);
    ivec2 origin = hiz_atlas_origin(level, 0u);
    bool is_held = is_stored(level) && all(lessThanEqual(cell, hiz_last_cell(level)));
#ifdef VULKAN
    if (is_held)
        write_texel(origin + cell, value);
#else
    // OpenGL discards a store outside the image, and that is faster than a branch.
    write_texel(is_held ? origin + cell : ivec2(-1), value);
#endif
    return value;
}

// A pixel past the viewport repeats the border, so it is stored there again. That needs no test of
// bounds, whose masks would not fit in AMD's scalar registers.
void store_pixel(ivec2 pixel, keys value)
{
    if (HAS(REBUILD_HAS_LEVEL_0))
        write_texel(min(TILE * 64 + pixel, hiz_last_cell(0)), value);
}

keys keys_of(quad depths, int pixel)
{
    return keys(keys_of_range(depths.least[pixel], depths.greatest[pixel]));
}

// Reads 2x2 cells of level 1 that lie `spacing` apart, and stores them and their pixels.
void reduce_pixels(ivec2 first, int spacing, out keys cells[4])
{
    quad depths[4];
    uvec4 most = uvec4(0u);
    for (int i = 0; i < 4; i++) {
        depths[i] = read_quad(TILE * 64 + 2 * (first + spacing * hiz_quadrant(i)), int(VIEW));
        most = max(most, depths[i].greatest);
    }
    if (!IS_MULTISAMPLED && hiz_greatest(most) > CEILING_BITS) {
        for (int i = 0; i < 4; i++) {
            uvec4 raw = depths[i].greatest;
            uvec4 bits = uvec4(sanitize(raw.x), sanitize(raw.y), sanitize(raw.z), sanitize(raw.w));
            depths[i] = quad(bits, bits);
        }
    }
    for (int i = 0; i < 4; i++) {
        ivec2 cell = first + spacing * hiz_quadrant(i);
        for (int pixel = 0; pixel < 4; pixel++)
            store_pixel(2 * cell + hiz_quadrant(pixel), keys_of(depths[i], pixel));
        cells[i] = store(1, cell, greatest_of(keys_of(depths[i], 0), keys_of(depths[i], 1),
                                              keys_of(depths[i], 2), keys_of(depths[i], 3)));
    }
}

void reduce_through_shared_memory()
{
    if (THREAD < 64u) {
        keys most = keys(0u);
        // Beside the shuffles this is only a fallback, and unrolling it would spill on AMD.
        int count = HAS_SUBGROUPS != 0 ? 4 + int(hiz_pyramid.origin.zero) : 4;
        for (int i = 0; i < count; i++) {
            ivec2 cell = 2 * thread_in_workgroup(8) + hiz_quadrant(i);
            keys below[4];
            reduce_pixels(2 * cell, 1, below);
            most = max(most, store(2, cell, greatest_of(below[0], below[1], below[2], below[3])));
        }
        level_3[THREAD] = store(3, thread_in_workgroup(8), most);
    }
    synchronize();
    if (THREAD < 16u) {
        ivec2 cell = thread_in_workgroup(4);
        int at = 16 * cell.y + 2 * cell.x;
        level_4[THREAD] = store(
            4, cell, greatest_of(level_3[at], level_3[at + 1], level_3[at + 8], level_3[at + 9]));
    }
}

#if HAS_SUBGROUPS
// The four lanes whose numbers differ only in `bit` and in the next one all get their maximum.
keys merge_four_lanes(keys value, uint bit)
{
    value = max(value, subgroupShuffleXor(value, bit));
    return max(value, subgroupShuffleXor(value, 2u * bit));
}

// Two lanes each hold a part of the same two cells. One shuffle lets each lane finish one cell.
keys trade_with_lane(keys even, keys odd, uint lane, uint bit)
{
    bool is_odd = (lane & bit) != 0u;
    return max(is_odd ? odd : even, subgroupShuffleXor(is_odd ? even : odd, bit));
}

keys trade_among_four_lanes(keys parts[4], uint lane, uint bit)
{
    return trade_with_lane(trade_with_lane(parts[0], parts[1], lane, bit),
                           trade_with_lane(parts[2], parts[3], lane, bit), lane, 2u * bit);
}

// A lane's cell of level 1 lies at `low` in its cell of level 2, and that at `high` in level 3.
// Each position takes two bits of the lane's number, and these are the lower ones.
const uint LOW_BIT = IS_MULTISAMPLED ? 4u : 1u, HIGH_BIT = IS_MULTISAMPLED ? 1u : 4u;

// Samples cannot be gathered, and fetches are fastest where neighbouring lanes read neighbouring
// pixels. So sixteen lanes read 4x4 pixels at a time, and trade until each has a cell of level 1.
keys reduce_samples(ivec2 level_3_cell, uint lane)
{
    ivec2 pixel = 8 * level_3_cell + 2 * hiz_quadrant(int(lane >> 2)) + hiz_quadrant(int(lane));
    quad depths = read_spaced_quad(TILE * 64 + pixel, 4, int(VIEW));
    keys parts[4];
    for (int i = 0; i < 4; i++) {
        parts[i] = keys_of(depths, i);
        store_pixel(pixel + 4 * hiz_quadrant(i), parts[i]);
    }
    return trade_among_four_lanes(parts, lane, HIGH_BIT);
}

// Sixteen lanes make one cell of level 4. They go through its quadrants together, so that their
// reads and stores lie side by side.
void reduce_through_shuffles()
{
    uint lane = gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID;
    ivec2 cell = ivec2(lane >> 4 & 3u, lane >> 6);
    ivec2 low = hiz_quadrant(int(lane / LOW_BIT)), high = hiz_quadrant(int(lane / HIGH_BIT));
    ivec2 first = 8 * cell + 2 * high + low;
    keys quadrants[4];
#if IS_MULTISAMPLED
    for (int i = 0; i < 4; i++)
        quadrants[i] = store(1, first + 4 * hiz_quadrant(i),
                             reduce_samples(2 * cell + hiz_quadrant(i), lane));
#else
    reduce_pixels(first, 4, quadrants);
#endif

    keys most = trade_among_four_lanes(quadrants, lane, LOW_BIT);
    store(2, 4 * cell + 2 * low + high, most);

    // Four lanes take level 3 and a fifth takes level 4, so that one store serves both levels.
    keys quadrant = merge_four_lanes(most, HIGH_BIT), whole = merge_four_lanes(quadrant, LOW_BIT);
    bool is_fifth = (lane & 15u) == HIGH_BIT;
    if (is_fifth)
        level_4[lane >> 4] = whole;
    if (is_fifth || (lane & 3u * HIGH_BIT) == 0u)
        store(is_fifth ? 4 : 3, is_fifth ? cell : 2 * cell + low, is_fifth ? whole : quadrant);
}
#endif

// The copy of the mip tail that the last rebuild cleared. The answer is the same before and after
// this dispatch's first workgroup has written the uniforms.
uint mip_tail_to_fill()
{
    bool is_this_rebuild = found_generation >> 1 == hiz_pyramid.generation >> 1;
    uint copy = (is_this_rebuild ? found_generation : ~found_generation) & 1u;
    return HAS(REBUILD_HAS_ATOMICS) ? copy : 0u;
}

// The first tile under each cell also clears that cell in the other copy, for the next rebuild.
void merge_into_mip_tail(int level, uint copy, keys value)
{
#if MAY_HAVE(REBUILD_HAS_ATOMICS)
    int above = level - HIZ_TILE_LEVEL;
    ivec2 cell = TILE >> above, texel = hiz_atlas_origin(level, copy) + cell;
    imageAtomicMax(levels, ivec3(texel, hiz_layer(VIEW, false)), uvec2(value).x);
    if (HAS_BOTH)
        imageAtomicMax(levels, ivec3(texel, hiz_layer(VIEW, true)), uvec2(value).y);
    if (cell << above == TILE)
        write_texel(hiz_atlas_origin(level, copy ^ 1u) + cell, keys(0u));
#endif
}

keys level_5(uint index)
{
    uint at = (index & 1u) * 2u + (index & 2u) * 4u;
    return greatest_of(level_4[at], level_4[at + 1u], level_4[at + 4u], level_4[at + 5u]);
}

// Four threads store level 5, and one more thread takes each coarser level.
void finish_tile(uint copy)
{
    int level = HIZ_TILE_LEVEL + int(THREAD) - 4;
    if (THREAD < 4u) {
        store(5, hiz_quadrant(int(THREAD)), level_5(THREAD));
    } else if (is_stored(level)) {
        keys most = greatest_of(level_5(0u), level_5(1u), level_5(2u), level_5(3u));
        if (level == HIZ_TILE_LEVEL)
            store(HIZ_TILE_LEVEL, ivec2(0), most);
        else if (HAS(REBUILD_HAS_ATOMICS))
            merge_into_mip_tail(level, copy, most);
    }
}

void main()
{
    uint generation = THREAD == 0u ? STORED_GENERATION : 0u;
#if !HAS_SUBGROUPS
    reduce_through_shared_memory();
#elif defined(GL_NV_shader_thread_group) // NVIDIA's subgroups are always 32 wide
    reduce_through_shuffles();
#else
    if (gl_SubgroupSize >= 16u && gl_NumSubgroups * gl_SubgroupSize == 256u)
        reduce_through_shuffles();
    else
        reduce_through_shared_memory();
#endif
    if (THREAD == 0u)
        found_generation = generation;
    synchronize();
    if (THREAD >= 32u)
        return;
    uint copy = mip_tail_to_fill();
    finish_tile(copy);
    write_uniforms(copy);
}
