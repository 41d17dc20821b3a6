// volumes.c puts hiz.glsl before this text. A volume's vertices lie in four rings along the rays
// from the light: ring 0 on the caster, rings 1 and 2 at the ends of its interval, and ring 3 at
// infinity. A clamped volume keeps only the part from ring 1 to ring 2. The plain volume has all
// four rings so that both are cut into the same triangles. Different triangles would round
// differently, and move a few pixels across the shadow's edge.

layout(location = 0) uniform mat4 world_to_clip;
layout(location = 1) uniform vec4 light;
layout(location = 2) uniform bool is_clamped;
layout(location = 3) uniform uint view_count;
layout(location = 4) uniform mat4 views[6];

layout(location = 0) in vec4 vertex; // w is its ring
layout(location = 1) in vec3 box_min;
layout(location = 2) in vec3 box_max;
invariant gl_Position;

float least_in_box(vec4 plane)
{
    return plane.w + dot(plane.xyz, mix(box_min, box_max, lessThan(plane.xyz, vec3(0.0))));
}

// Returns how many views keep the caster, with the last one's matrix and interval.
int find_interval(out mat4 rows, out vec2 interval)
{
    int keeping = 0;
    rows = mat4(0.0);
    interval = vec2(0.0);
    for (uint view = 0u; view < view_count; view++) {
        vec2 found;
        if (hiz_caster_interval(box_min, box_max, view, found)) {
            keeping++;
            rows = transpose(views[view]);
            interval = found;
        }
    }
    return keeping;
}

// Returns a plane that is positive for points nearer to the light than that window depth.
vec4 plane_at(mat4 rows, float depth)
{
    return (2.0 * depth - 1.0) * rows[3] - rows[2];
}

// Moves a point away from the light until it reaches the plane, or infinity.
vec4 push(vec4 point, vec4 plane, vec4 infinity)
{
    float before = dot(plane, point), beyond = -dot(plane, infinity);
    if (before <= 0.0)
        return point;
    return beyond > 0.0 ? point + infinity * (before / beyond) : infinity;
}

vec4 place(int ring)
{
    vec4 point = vec4(vertex.xyz, 1.0), infinity = point * light.w - light;
    mat4 rows;
    vec2 interval;
    int keeping = find_interval(rows, interval);
    // One view's planes can cut the volume only if all of the caster is in front of the light.
    bool can_cut = keeping == 1 && least_in_box(rows[3]) > 0.0 && !any(isinf(interval));
    if (ring == 0 || ring == 3 || !can_cut)
        return ring < 2 ? point : infinity;
    if (ring == 2)
        return push(point, plane_at(rows, interval.y), infinity);
    // Move the near cap only if all of it moves. A cap with only some corners moved would cut into
    // the interval.
    vec4 start = plane_at(rows, interval.x);
    return least_in_box(start) > 0.0 ? push(point, start, infinity) : point;
}

void main()
{
    int ring = int(vertex.w);
    gl_Position = world_to_clip * place(is_clamped ? clamp(ring, 1, 2) : ring);
}
