// Appends draw commands, with one global atomic for each workgroup. A phase has two counters that
// take turns, so it can reset the idle one without another dispatch.
layout(local_size_x = 256) in;
layout(location = 0) uniform uint instance_count;

struct Command { uint words[5]; };
layout(std430, binding = 0) restrict buffer History { uint was_visible[]; };
layout(std430, binding = 1) readonly restrict buffer Templates { Command templates[]; };
layout(std430, binding = 2) writeonly restrict buffer Commands { Command commands[]; };
layout(std430, binding = 3) restrict buffer Count { uint draw_count; };
layout(std430, binding = 4) writeonly restrict buffer NextCount { uint next_draw_count; };

shared uint group_count, group_first;

// Every thread of the workgroup calls both functions.
void begin_append()
{
    if (gl_GlobalInvocationID.x == 0u)
        next_draw_count = 0u;
    if (gl_LocalInvocationIndex == 0u)
        group_count = 0u;
    barrier();
}

void append_if(bool is_drawn)
{
    Command command;
    uint slot;
    if (is_drawn) {
        command = templates[gl_GlobalInvocationID.x];
        slot = atomicAdd(group_count, 1u);
    }
    barrier();
    if (gl_LocalInvocationIndex == 0u && group_count != 0u)
        group_first = atomicAdd(draw_count, group_count);
    barrier();
    if (is_drawn)
        commands[group_first + slot] = command;
}
