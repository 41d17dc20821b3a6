// Which objects are tested, and which bounds and which transform each of them has.
#include "shaders/core/kernel.glsl"

#if (VARIANT & (OBJECTS_HAVE_LIVE_COUNT | OBJECTS_ARE_SELECTED)) != 0
#if STORAGE_BLOCKS > 4
layout(std430, binding = 4) readonly buffer live_block { uint live[]; };
#else
layout(std430, binding = OBJECTS_INDICES_BINDING) readonly buffer live_block { uint live[]; };
#endif
#define live_word(index) live[element_at(OBJECTS_LIVE_BINDING(STORAGE_BLOCKS), index)]
#endif

#if (VARIANT & OBJECTS_ARE_SELECTED) != 0
#define is_live(object) (live_word(object) != HIZ_FREE_SLOT)
#elif (VARIANT & OBJECTS_HAVE_LIVE_COUNT) != 0
#define is_live(object) (FIRST_OBJECT + (object) < live_word(0u))
#else
#define is_live(object) true
#endif

#if (VARIANT & OBJECTS_ARE_CLUSTERS) != 0
#include "shaders/query/instancing.h"

layout(std430, binding = OBJECTS_WORKSPACE_BINDING) readonly buffer items_block { uint items[]; };

#undef OBJECT_COUNT
#define OBJECT_COUNT items[WORKSPACE_ITEM_COUNT]

uint placement_word(uint item, uint word)
{
    uint instance = items[parameters.objects.item_instances + item];
    return items[parameters.objects.placements + PLACEMENT_WORDS * instance + word];
}

#define bounds_index(item) ((item) + placement_word(item, PLACEMENT_CLUSTER_OFFSET))
#define transform_index(item) placement_word(item, PLACEMENT_TRANSFORM)
#elif (VARIANT & OBJECTS_HAVE_MESHES) != 0
#define bounds_index(object) live_word(object)
#endif
