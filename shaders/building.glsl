// What the first pass of a rebuild is given: the host's depth, and the record to write.
#define VIEW_CAPACITY ((VARIANT & SOURCE_IS_LAYERED) != 0 ? HIZ_MAX_VIEWS : 1)
#define JOB_WORDS (REBUILD_RECORD + HIZ_AT_VIEWS + VIEW_CAPACITY * HIZ_VIEW_WORDS)
#define HIZ_RECORD_VECTOR(index) job_vector(REBUILD_RECORD / 4 + (index))
#include "source.glsl"
#include "storage.glsl"

layout(std430, binding = 0) buffer record_block { uvec4 record[]; };

#define HAS_BOTH ((VARIANT & REBUILD_HAS_BOTH) != 0)
#define VIEW gl_WorkGroupID.z

// For a view's first extreme, and for its second.
uvec2 keys_of_range(uint least, uint greatest)
{
    uint flip = job_word(REBUILD_FLIP);
    return (flip == FLIP_GREATEST ? uvec2(greatest, least) : uvec2(least, greatest)) ^
           uvec2(flip, ~flip);
}

// For the first 32 threads of every group.
void write_record(uint summit)
{
    uint vectors = gl_WorkGroupID == uvec3(0u) ? job_word(REBUILD_RECORD_VECTORS) : 0u;
    for (uint i = THREAD; i < vectors; i += 32u)
        record[i] = HIZ_RECORD_VECTOR(int(i)) | uvec4(i == 0u ? summit : 0u, 0u, 0u, 0u);
    if (vectors > 0u && THREAD < uint(HIZ_CORNER_COUNT)) {
        int level = min(int(THREAD), hiz_int(HIZ_AT_LAST_LEVEL));
        vec2 corner = vec2(hiz_atlas_origin(level, summit) + 1) * hiz_vec2(HIZ_AT_TEXEL_SIZE);
        record[uint(HIZ_AT_CORNERS / 4) + THREAD].xy = floatBitsToUint(corner);
    }
}
