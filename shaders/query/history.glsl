// Two-phase culling. An object's entry holds the views that last saw it, and whether the last
// replay handed it out. Conditional rendering may drop a replay, so each one stamps the pages that
// it has been through with its serial number.
#include "shaders/core/kernel.glsl"
#include "shaders/output/packed.glsl"

#ifndef HISTORY_BINDING
#define HISTORY_BINDING HISTORY_PAGES_BINDING
#endif
layout(std430, binding = HISTORY_BINDING) buffer history_block { uint history[]; };

#define HANDED_OUT (PACKED_VIEWS + 1u)
#define page_of(object) element_at(HISTORY_BINDING, (object) / HISTORY_PAGE_OBJECTS)
#define stamp_of(object) history[page_of(object)]
#define entry_of(object) \
    history[page_of(object) + HISTORY_HEADER_WORDS + (object) % HISTORY_PAGE_OBJECTS]

// An object's entry, and its page's stamp.
uvec2 read_history(uint object)
{
    return uvec2(entry_of(object), stamp_of(object));
}

// Remembers who sees an object, and takes what the replay handed out from its packed result.
uint update_history(uint object, uvec2 before, uint result)
{
    uint entry = before.x, stamp = before.y;
    uint seen = entry & PACKED_VIEWS, views = result & PACKED_VIEWS;
    if (views != seen)
        entry_of(object) = views;
    bool is_handed_out = entry >= HANDED_OUT && views != 0u &&
                         stamp == parameters.last_replay.serial &&
                         FIRST_OBJECT + object < parameters.last_replay.count;
    uint fresh = parameters.last_replay.is_per_view ? views & ~seen : 0u;
    return is_handed_out ? pack_views(fresh, HIZ_REASON_ALREADY_DRAWN) : result;
}
