// Decides which objects are tested, and checks their indices. Later kernels then need one word for
// each object, in place of the live count, the subset and the mesh indices.
#include "shaders/query/instancing.h"
#define PARAMETERS hiz_select_parameters
#include "shaders/query/workspace.glsl"

#if HAS(OBJECTS_HAVE_MESHES)
layout(std430, binding = SELECT_MESHES_BINDING) readonly buffer meshes_block { uint meshes[]; };
#endif
#if HAS(OBJECTS_HAVE_LIVE_COUNT)
layout(std430, binding = SELECT_LIVE_BINDING) readonly buffer live_block { uint live[]; };
#endif
#if HAS(OBJECTS_HAVE_INDICES)
layout(std430, binding = OBJECTS_INDICES_BINDING) readonly buffer indices_block { uint indices[]; };
#endif

bool is_wanted(uint object)
{
#if HAS(OBJECTS_HAVE_LIVE_COUNT)
    if (object >= live[element_at(SELECT_LIVE_BINDING, 0u)])
        return false;
#endif
    return !parameters.has_subset ||
           (workspace[parameters.workspace.subset_bits + object / 32u] >> object % 32u & 1u) != 0u;
}

void zero_counters()
{
    uint threads = gl_NumWorkGroups.x * uint(QUERY_THREADS);
    for (uint word = gl_GlobalInvocationID.x; word < parameters.words_to_zero; word += threads)
        workspace[word] = 0u;
}

void main()
{
    zero_counters();
    uint in_chunk = gl_GlobalInvocationID.x, object = FIRST_OBJECT + in_chunk;
    if (in_chunk >= OBJECT_COUNT)
        return;
    uint mesh = is_wanted(object) ? 0u : HIZ_FREE_SLOT;
#if HAS(OBJECTS_HAVE_MESHES)
    mesh |= meshes[element_at(SELECT_MESHES_BINDING, in_chunk)];
    if (mesh != HIZ_FREE_SLOT && mesh >= parameters.workspace.mesh_count) {
        report(HIZ_REPORT_BAD_INDICES, 1u);
        mesh = BAD_MESH;
    }
#endif
#if HAS(OBJECTS_HAVE_INDICES)
    uint transform = indices[element_at(OBJECTS_INDICES_BINDING, in_chunk)];
    if (mesh != HIZ_FREE_SLOT && transform >= parameters.transform_count)
        report(HIZ_REPORT_BAD_INDICES, 1u);
#endif
    mesh_of(object) = mesh;
}
