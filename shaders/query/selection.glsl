// Which objects are tested, and which bounds and which transform each of them has.
#include "shaders/core/kernel.glsl"

#if MAY_HAVE(OBJECTS_HAVE_LIVE_COUNT | OBJECTS_ARE_SELECTED)
#if STORAGE_BLOCKS > 4
layout(std430, binding = 4) readonly buffer live_block { uint live[]; };
#else
layout(std430, binding = OBJECTS_INDICES_BINDING) readonly buffer live_block { uint live[]; };
#endif
#define live_word(index) live[element_at(OBJECTS_LIVE_BINDING(STORAGE_BLOCKS), index)]
#else
#define live_word(index) 0u
#endif

#if MAY_HAVE(OBJECTS_HAVE_INDICES)
layout(std430, binding = OBJECTS_INDICES_BINDING) readonly buffer indices_block { uint indices[]; };
#define listed_transform(object) indices[element_at(OBJECTS_INDICES_BINDING, object)]
#else
#define listed_transform(object) 0u
#endif

#if MAY_HAVE(OBJECTS_ARE_CLUSTERS)
#include "shaders/query/instancing.h"

layout(std430, binding = OBJECTS_WORKSPACE_BINDING) readonly buffer workspace_block {
    uint workspace[];
};

#undef OBJECT_COUNT
#define OBJECT_COUNT \
    (HAS(OBJECTS_ARE_CLUSTERS) ? workspace[WORKSPACE_ITEM_COUNT] : parameters.dispatch.object_count)

uint placement_word(uint item, uint word)
{
    uint instance = workspace[parameters.objects.item_instances + item];
    return workspace[parameters.objects.placements + PLACEMENT_WORDS * instance + word];
}
#else
#define placement_word(item, word) 0u
#endif

#define is_live(object) \
    (HAS(OBJECTS_ARE_SELECTED)      ? live_word(object) != HIZ_FREE_SLOT \
     : HAS(OBJECTS_HAVE_LIVE_COUNT) ? FIRST_OBJECT + (object) < live_word(0u) \
                                    : true)

// Without an index, an object has the bounds or the transform at its own place.
#define HAS_BOUNDS_INDEX HAS(OBJECTS_ARE_CLUSTERS | OBJECTS_HAVE_MESHES)
#define HAS_TRANSFORM_INDEX HAS(OBJECTS_ARE_CLUSTERS | OBJECTS_HAVE_INDICES)

#define bounds_index(object) \
    (HAS(OBJECTS_ARE_CLUSTERS)  ? (object) + placement_word(object, PLACEMENT_CLUSTER_OFFSET) \
     : HAS(OBJECTS_HAVE_MESHES) ? live_word(object) \
                                : (object))

#define transform_index(object) \
    (HAS(OBJECTS_ARE_CLUSTERS)   ? placement_word(object, PLACEMENT_TRANSFORM) \
     : HAS(OBJECTS_HAVE_INDICES) ? listed_transform(object) \
                                 : (object))
