// Carries what the camera sees into the cells of one of the light's views. A sample is not a point
// but a small box of the camera's window space, as large as its rounding may be.
#define JOB_WORDS RECEIVERS_WORDS
#define HIZ_RECORD_VECTOR(index) job_vector(RECEIVERS_RECORD / 4 + (index))
#include "source.glsl"

layout(local_size_x = GROUP_SIZE) in;

#include "cells.glsl"
#include "footprint.glsl"

#define camera_float(at) job_float(RECEIVERS_CAMERA + (at))

struct splat {
    ivec4 texels;
    uvec2 keys;
};

// The nearness that a sample's depth stands for, and how far off that may be. False at the far end
// of the depth range, where there is no receiver.
bool read_nearness(float depth, out float nearness, out float tolerance)
{
    nearness = camera_float(HIZ_AT_FAR_FARNESS) - camera_float(HIZ_AT_DEPTH_SIGN) * depth;
    tolerance = camera_float(HIZ_AT_MARGIN);
    uint kind = job_word(RECEIVERS_CAMERA + HIZ_AT_ENCODING);
    if (kind == 0u)
        return nearness > 0.0;

    hiz_encoding encoding =
        hiz_encoding(kind == HIZ_ENCODING_LOG, camera_float(HIZ_AT_ENCODING_START),
                     camera_float(HIZ_AT_ENCODING_SPAN), tolerance);
    float along = camera_float(HIZ_AT_DEPTH_SIGN) > 0.0 ? depth : 1.0 - depth;
    float least = HIZ_NEAREST_W / hiz_w_at(encoding, along, 1.0);
    // What lies before the encoding's range is clamped to its near end.
    float most = along > 0.0 ? HIZ_NEAREST_W / hiz_w_at(encoding, along, -1.0) : HIZ_HUGE;
    nearness = 0.5 * (least + most);
    tolerance = 0.5 * (most - least) + most * HIZ_ROUNDING;
    return depth != job_float(SOURCE_FAR);
}

hiz_box place_receiver(ivec2 pixel, float nearness, float tolerance)
{
    vec4 point = vec4(vec2(pixel) + 0.5 - 0.5 * vec2(job_ivec2(SOURCE_SIZE)), nearness, 1.0);
    vec4 drift = job_mat4(RECEIVERS_CAMERA_ERROR) * abs(point);
    float spread = 0.5 + camera_float(HIZ_AT_SAMPLE_REACH);
    vec3 extent = vec3(spread, spread, tolerance) + drift.xyz + abs(point.xyz) * drift.w;
    vec4 error = job_mat4(RECEIVERS_LIGHT_ERROR) * (abs(point) + vec4(extent, 0.0));

    // Depth clamp draws on the near plane whatever lies before it.
    float nearest = (nearness + extent.z) * (1.0 + HIZ_ROUNDING);
    bool is_clamped = job_flag(RECEIVERS_CAMERA + HIZ_AT_DEPTH_CLAMP) &&
                      nearest >= camera_float(HIZ_AT_NEAR_NEARNESS);
    uint magnitude = floatBitsToUint(error.x + error.y + error.z + error.w);
    mat4 to_light = job_mat4(RECEIVERS_TO_LIGHT);
    return hiz_box(to_light * point, mat3x4(to_light), extent, error,
                   hiz_float(HIZ_AT_CASTER_PADDING), 0,
                   !is_clamped && magnitude < floatBitsToUint(HIZ_HUGE * HIZ_ROUNDING));
}

// Its greatest nearness is the negative of the box's least.
hiz_box mirrored(hiz_box box)
{
    const vec4 flip = vec4(1.0, 1.0, -1.0, 1.0);
    box.center *= flip;
    box.axes = mat3x4(box.axes[0] * flip, box.axes[1] * flip, box.axes[2] * flip);
    return box;
}

// The lookup grows casters by the padding, so here it only lets in receivers just past the border.
splat splat_of(hiz_box box)
{
    if (!box.trusted)
        return splat(ivec4(0, 0, hiz_last_cell(0)), uvec2(hiz_encode(HIZ_HUGE)));
    hiz_footprint footprint = hiz_bound(box);
    vec2 bounds = vec2(hiz_bound(mirrored(box)).unclamped_nearness, footprint.unclamped_nearness);
    bounds = clamp(bounds, -HIZ_HUGE, HIZ_HUGE);
    return splat(hiz_pixels(footprint, 0.0),
                 uvec2(hiz_encode(bounds.x), hiz_encode(bounds.y)));
}

// Keys only grow, so a plain read spares most of the atomics.
void raise(uint at, uint key)
{
    if (cells[at] < key)
        atomicMax(cells[at], key);
}

// Into the level where it spans at most five cells each way.
void deposit(splat receivers)
{
    if (receivers.keys.x == 0u)
        return;
    ivec2 reach = receivers.texels.zw - receivers.texels.xy;
    int level = max(hiz_highest_bit(reach.x | reach.y) - 1, 0);
    uint start = job_word(RECEIVERS_FIRST_CELL);
    for (int below = 0; below < level; below++)
        start += cells_in(below);
    ivec4 span = receivers.texels >> level;
    for (int y = span.y; y <= span.w; y++) {
        for (int x = span.x; x <= span.z; x++) {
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
    hiz_box box = place_receiver(pixel, nearness, tolerance);
    if (box.trusted && hiz_is_outside(box))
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
    ivec2 thread = thread_in_grid(LITMAP_GROUP_WIDTH);
    ivec2 size = job_ivec2(SOURCE_SIZE);
    if (thread.x >= size.x)
        return;
    int samples = IS_MULTISAMPLED ? job_int(SOURCE_SAMPLES) : 1;
    splat pending = splat(ivec4(0), uvec2(0u));
    for (int y = thread.y * RECEIVERS_DOWN; y < min((thread.y + 1) * RECEIVERS_DOWN, size.y); y++)
        for (int i = 0; i < samples; i++)
            add_sample(ivec2(thread.x, y), i, pending);
    deposit(pending);
}
