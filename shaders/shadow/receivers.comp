// Reprojects the camera's depth into the cells of one of the light's views. Each sample is treated
// as a small box in the camera's window space, which holds all points that may have rounded to it.
#include "shaders/shadow/parameters.h"
#define PARAMETERS hiz_receivers_parameters
#define hiz_pyramid parameters.pyramid
#include "shaders/pyramid/source.glsl"
#include "shaders/shadow/cells.glsl"
#include "shaders/visibility/encoding.glsl"
#include "shaders/visibility/footprint.glsl"

layout(local_size_x = WORKGROUP_SIZE) in;

struct splat {
    ivec4 texels;
    uvec2 keys;
};

// The nearness that a sample's depth stands for, and how far off that may be. False at the far end
// of the depth range, where there is no receiver.
bool read_nearness(float depth, out float nearness, out float tolerance)
{
    hiz_depth_uniforms camera = parameters.camera;
    nearness = camera.far_farness - camera.farness_sign * depth;
    tolerance = camera.margin;
    if (camera.encoding == 0u)
        return nearness > 0.0;

    float along = camera.farness_sign > 0.0 ? depth : 1.0 - depth;
    float least = HIZ_NEAREST_W / hiz_w_at(camera, along, 1.0);
    // What lies before the encoding's range is clamped to its near end.
    float most = along > 0.0 ? HIZ_NEAREST_W / hiz_w_at(camera, along, -1.0) : HIZ_HUGE;
    nearness = 0.5 * (least + most);
    tolerance = 0.5 * (most - least) + most * HIZ_ROUNDING;
    return depth != parameters.source.far_depth;
}

hiz_box project_receiver(ivec2 pixel, float nearness, float tolerance)
{
    vec4 point = vec4(vec2(pixel) + 0.5 - 0.5 * vec2(parameters.source.size), nearness, 1.0);
    vec4 drift = parameters.camera_error * abs(point);
    float spread = 0.5 + parameters.camera.sample_reach;
    vec3 extent = vec3(spread, spread, tolerance) + drift.xyz + abs(point.xyz) * drift.w;
    vec4 error = parameters.light_error * (abs(point) + vec4(extent, 0.0));

    // Under depth clamp, a sample on the near plane may stand for any point before it.
    float nearest = (nearness + extent.z) * (1.0 + HIZ_ROUNDING);
    bool is_clamped = parameters.camera.is_clamped && nearest >= parameters.camera.near_nearness;
    uint magnitude = floatBitsToUint(error.x + error.y + error.z + error.w);
    mat4 to_light = parameters.to_light;
    return hiz_box(to_light * point, mat3x4(to_light), extent, error,
                   hiz_pyramid.caster_padding, 0,
                   !is_clamped && magnitude < floatBitsToUint(HIZ_HUGE * HIZ_ROUNDING), false);
}

// The mirrored box's greatest nearness is the negative of the box's least.
hiz_box mirrored(hiz_box box)
{
    const vec4 flip = vec4(1.0, 1.0, -1.0, 1.0);
    box.center *= flip;
    box.axes = mat3x4(box.axes[0] * flip, box.axes[1] * flip, box.axes[2] * flip);
    return box;
}

// An invalid box could be anywhere. The padding is left out of the rectangle, since the casters'
// test adds it; here it only keeps receivers that lie just past the border.
splat splat_of(hiz_box box)
{
    if (!box.is_valid)
        return splat(ivec4(0, 0, hiz_last_cell(0)), uvec2(hiz_to_key(HIZ_HUGE)));
    hiz_footprint footprint = hiz_footprint_of(box);
    vec2 bounds =
        vec2(hiz_footprint_of(mirrored(box)).unclamped_nearness, footprint.unclamped_nearness);
    bounds = clamp(bounds, -HIZ_HUGE, HIZ_HUGE);
    return splat(hiz_pixels(footprint, 0.0), uvec2(hiz_to_key(bounds.x), hiz_to_key(bounds.y)));
}

// Keys only grow, so a plain read spares most of the atomics.
void raise(uint at, uint key)
{
    if (cells[at] < key)
        atomicMax(cells[at], key);
}

// Writes the splat into the finest level where it touches at most five cells each way.
void deposit(splat receivers)
{
    if (receivers.keys.x == 0u)
        return;
    ivec2 size = receivers.texels.zw - receivers.texels.xy;
    int level = max(hiz_highest_bit(size.x | size.y) - 1, 0);
    uint start = parameters.first_cell;
    for (int below = 0; below < level; below++)
        start += cells_in(below);
    ivec4 touched = receivers.texels >> level;
    for (int y = touched.y; y <= touched.w; y++) {
        for (int x = touched.x; x <= touched.z; x++) {
            uint at = cell_at(start, level, ivec2(x, y));
            raise(at, receivers.keys.x);
            raise(at + 1u, receivers.keys.y);
        }
    }
}

// Neighbouring pixels mostly fall in the same texels, so a thread merges them as it goes.
void add_sample(ivec2 pixel, int sample_index, inout splat pending)
{
    float depth = uintBitsToFloat(read_sample(pixel, 0, sample_index));
    float nearness, tolerance;
    if (!read_nearness(depth, nearness, tolerance))
        return;
    hiz_box box = project_receiver(pixel, nearness, tolerance);
    if (box.is_valid && hiz_is_outside(box))
        return;
    splat next = splat_of(box);
    if (next.texels == pending.texels)
        next.keys = max(next.keys, pending.keys);
    else
        deposit(pending);
    pending = next;
}

void main()
{
    ivec2 thread = thread_in_grid(LITMAP_WORKGROUP_WIDTH);
    ivec2 size = parameters.source.size;
    if (thread.x >= size.x)
        return;
    int samples = IS_MULTISAMPLED ? parameters.source.samples : 1;
    splat pending = splat(ivec4(0), uvec2(0u));
    int first_row = thread.y * RECEIVERS_ROWS_PER_THREAD;
    for (int y = first_row; y < min(first_row + RECEIVERS_ROWS_PER_THREAD, size.y); y++)
        for (int i = 0; i < samples; i++)
            add_sample(ivec2(thread.x, y), i, pending);
    deposit(pending);
}
