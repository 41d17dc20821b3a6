// Picks each instance's level of detail, and frees the objects past the draw distance.
#include "shaders/query/instancing.h"
#define PARAMETERS hiz_levels_parameters
#include "shaders/query/workspace.glsl"

// In doubt an object has no distance and no allowed error, so it stays, at its first level.
struct detail {
    float distance;
    float allowed_error; // in the mesh's units
};

#if HAS(LEVELS_HAVE_CAMERA)
#include "shaders/query/bounds.glsl"
#include "shaders/query/transforms.glsl"
#include "shaders/visibility/affine.glsl"

// This is Gershgorin's bound on the Gram matrix, which is exact for any rotation and scale.
float greatest_stretch(mat3 basis)
{
    mat3 gram = transpose(basis) * basis;
    vec3 sums = abs(gram[0]) + abs(gram[1]) + abs(gram[2]);
    return sqrt(max(max(sums.x, sums.y), sums.z));
}

detail measure(uint in_chunk, uint mesh)
{
    mat2x3 parts = read_parts(HAS(OBJECTS_HAVE_MESHES) ? mesh : in_chunk);
    vec3 extent = IS_SPRITE ? vec3(0.0) : HAS_CORNERS ? 0.5 * (parts[1] - parts[0]) : parts[1];
    vec3 center = HAS_CORNERS ? parts[0] + extent : parts[0];
    mat4 to_world;
    bool has_transform = read_transform(in_chunk, to_world);
    mat3 basis = mat3(to_world);
    vec3 offset = abs(basis * center + (to_world[3].xyz - parameters.eye));
    vec3 reach = mat3(abs(basis[0]), abs(basis[1]), abs(basis[2])) * extent;
    // These are compared as bits, because a compiler may assume that floats are never NaN.
    bool is_finite = floatBitsToUint(dot(offset + reach, vec3(1.0))) < floatBitsToUint(1e18);
    bool is_inverted = any(lessThan(extent, vec3(0.0)));
    if (!has_transform || !is_finite || is_inverted || !hiz_is_affine(to_world))
        return detail(0.0, 0.0);
    float distance = length(max(offset - reach, 0.0));
    float allowed = parameters.error_per_distance * (parameters.is_orthographic ? 1.0 : distance);
    return detail(distance, allowed / max(greatest_stretch(basis), HIZ_TINY));
}
#else
#define measure(in_chunk, mesh) detail(0.0, 0.0)
#endif

#if HAS(LEVELS_HAVE_CHAINS)
layout(std430, binding = LEVELS_RANGES_BINDING) readonly buffer ranges_block { uint ranges[]; };
layout(std430, binding = LEVELS_ERRORS_BINDING) readonly buffer errors_block { uint errors[]; };

uint pick_level(uint mesh, float allowed_error)
{
    uvec2 chain = checked_range(read_pair(ranges, LEVELS_RANGES_BINDING, mesh),
                                parameters.workspace.level_count, HIZ_MAX_MESH_LEVELS);
    uint picked = chain.y > 0u ? chain.x : HIZ_FREE_SLOT;
    // As bits, an error that is negative or NaN is greater than any that is allowed.
    for (uint level = chain.x + 1u; level - chain.x < chain.y; level++)
        if (errors[element_at(LEVELS_ERRORS_BINDING, level)] < floatBitsToUint(abs(allowed_error)))
            picked = level;
    return picked;
}
#endif

void main()
{
    uint in_chunk = gl_GlobalInvocationID.x, object = FIRST_OBJECT + in_chunk;
    if (in_chunk >= OBJECT_COUNT)
        return;
    uint mesh = mesh_of(object);
    detail found = mesh < BAD_MESH ? measure(in_chunk, mesh) : detail(0.0, 0.0);
    if (parameters.draw_distance > 0.0 && found.distance > parameters.draw_distance) {
        mesh = HIZ_FREE_SLOT;
        mesh_of(object) = mesh;
    }
#if HAS(LEVELS_HAVE_CHAINS)
    level_of(object) = mesh < BAD_MESH ? pick_level(mesh, found.allowed_error) : HIZ_FREE_SLOT;
#endif
}
