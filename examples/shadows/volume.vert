// Follows hiz.glsl. A volume's vertices lie in four rings along the rays from the light: 0 on the
// caster, 1 and 2 at the ends of its interval, and 3 at infinity. Clamping keeps what lies from 1
// to 2. The plain volume has those rings too, because a face that is cut into other triangles is
// rounded in another way, and that alone would move a few pixels across the shadow's edge.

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

// Positive for points that are nearer the light than that window depth.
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
    // A cap with only some of its corners pushed would sag into the interval.
    vec4 start = plane_at(rows, interval.x);
    return least_in_box(start) > 0.0 ? push(point, start, infinity) : point;
}

void main()
{
    int ring = int(vertex.w);
    gl_Position = world_to_clip * place(is_clamped ? clamp(ring, 1, 2) : ring);
}
