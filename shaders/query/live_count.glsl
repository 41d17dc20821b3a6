// Objects past the host's live count are not visible.
#include "shaders/core/kernel.glsl"

#if (VARIANT & OBJECTS_HAVE_LIVE_COUNT) != 0
#if STORAGE_BLOCKS > 4
layout(std430, binding = 4) readonly buffer live_block { uint live[]; };
#else
layout(std430, binding = OBJECTS_INDICES_BINDING) readonly buffer live_block { uint live[]; };
#endif
#define is_live(object) \
    (FIRST_OBJECT + (object) < live[element_at(OBJECTS_LIVE_BINDING(STORAGE_BLOCKS), 0u)])
#else
#define is_live(object) true
#endif
