// Constants and helpers for all shaders, the host's included.
#include "shaders/gpu/types.h"

// These have the same values as in hiz.h.
#define HIZ_REASON_NONE 0u
#define HIZ_REASON_VISIBLE 1u
#define HIZ_REASON_OCCLUDED 2u
#define HIZ_REASON_OUTSIDE 3u
#define HIZ_REASON_TOO_SMALL 4u
#define HIZ_REASON_ALREADY_DRAWN 5u
#define HIZ_PRECISION_DEFAULT 0u
#define HIZ_PRECISION_COARSE 1u
#define HIZ_PRECISION_FAST 2u
#define HIZ_PRECISION_TIGHT 3u
#define HIZ_PRECISION_EXACT 4u
#define HIZ_ENCODING_LOG 2u
#define HIZ_FREE_SLOT 0xffffffffu
#define HIZ_MAX_MESH_LEVELS 32u
#define HIZ_MAX_LEVEL_CLUSTERS 0x100000u
#define HIZ_REPORT_BAD_INDICES 0
#define HIZ_REPORT_BAD_RANGES 1
#define HIZ_REPORT_DROPPED 2
#define HIZ_REPORT_CLUSTERS 3
#define HIZ_REPORT_ENTRIES 4
#define HIZ_REPORT_WORDS 8

#define HIZ_HUGE 1e24
#define HIZ_TINY 1e-24

// OpenGL ES gives these built-ins' results low precision, which can spread to the sums around them.
int hiz_highp(int value)
{
    return value;
}
#define hiz_lowest_bit(word) hiz_highp(findLSB(word))
#define hiz_highest_bit(word) hiz_highp(findMSB(word))
#define hiz_bit_count(word) hiz_highp(bitCount(word))
