#include "examples/demo/map.h"

#include <stdlib.h>

#define TILT 1.5F /* the map's camera looks down at this slope */
#define MARKER 0xffffffU

static bool is_floor(aabb box, vec3s eye)
{
    const vec3s size = glms_vec3_sub(box.max, box.min);
    return box.max.y < eye.y && size.y < 0.1F * fminf(size.x, size.z);
}

/* Returns the height above which the map shows nothing. Indoors that is just above the eye, so that
 * the map shows the rooms and not the roof. */
static float cut_height(const scene *world, aabb extent, vec3s eye)
{
    float ceiling = INFINITY;
    for (uint32_t i = 0; i < world->object_count; i++) {
        const aabb box = world->bounds[i];
        if (box.min.y > eye.y && box.min.x < eye.x && eye.x < box.max.x && box.min.z < eye.z &&
            eye.z < box.max.z)
            ceiling = fminf(ceiling, box.min.y);
    }
    return isfinite(ceiling) ? glm_lerp(eye.y, ceiling, 0.3F) : extent.max.y;
}

/* Returns the bounds of the eye and of the objects in the frustum, in the map's view space. */
static aabb frame_frustum(const culled_view *subject, mat4s look)
{
    const scene *world = subject->painter->world;
    const vec3s eye = glms_mat4_mulv3(look, subject->view.eye, 1);
    aabb frame = {eye, eye};
    for (uint32_t i = 0; i < world->object_count; i++) {
        if (result_of(subject->reasons[i]) == RESULT_OUTSIDE)
            continue;
        const vec3s centre = glms_vec3_center(world->bounds[i].min, world->bounds[i].max);
        const vec3s point = glms_mat4_mulv3(look, centre, 1);
        frame = (aabb){glms_vec3_minv(frame.min, point), glms_vec3_maxv(frame.max, point)};
    }
    return frame;
}

static mat4s map_matrix(const culled_view *subject, float aspect)
{
    const camera view = subject->view;
    const aabb extent = scene_extent(subject->painter->world);
    const float heading = atan2f(view.target.x - view.eye.x, view.target.z - view.eye.z);
    const mat4s look =
        glms_look(view.eye, (vec3s){{sinf(heading), -TILT, cosf(heading)}}, (vec3s){{0, 1, 0}});

    const aabb frame = frame_frustum(subject, look);
    const vec3s middle = glms_vec3_center(frame.min, frame.max);
    const float least = fmaxf(0.2F * glms_vec3_distance(extent.min, extent.max), view.near);
    /* The map may crop the far corners of a wide frustum, but never the eye, which is at the
     * origin. */
    const float width = fmaxf(0.7F * (frame.max.x - frame.min.x), 2 * fabsf(middle.x));
    const float half = 0.56F * fmaxf(fmaxf(width / aspect, frame.max.y - frame.min.y), least);
    mat4s matrix = glms_mat4_mul(glms_ortho(middle.x - half * aspect, middle.x + half * aspect,
                                            middle.y - half, middle.y + half, 0, 1),
                                 look);

    /* The map looks down, so height can serve as depth. The near plane then cuts the scene
     * horizontally. */
    const float top = cut_height(subject->painter->world, extent, view.eye) + view.near;
    const float scale = 1 / (top - extent.min.y + view.near);
    matrix.m02 = matrix.m22 = 0;
    matrix.m12 = -scale;
    matrix.m32 = top * scale - 1;
    return matrix;
}

/* Keeps the shading, dims floors so that what stands on them shows, and outlines objects. */
static void recolor(canvas map, const uint32_t *ids, const culled_view *subject,
                    uint32_t background)
{
    for (int y = 0; y < map.height; y++) {
        const uint32_t *row = ids + (size_t)(map.height - 1 - y) * map.width;
        for (int x = 0; x < map.width; x++) {
            uint32_t color = background;
            if (row[x]) {
                const float light = (float)(canvas_get(map, x, y) >> 8 & 0xff) / 255;
                const bool edge = x && y && (row[x] != row[x - 1] || row[x] != row[x + map.width]);
                float strength = fminf(0.4F + 0.8F * light, 1) * (edge ? 0.7F : 1);
                if (is_floor(subject->painter->world->bounds[row[x] - 1], subject->view.eye))
                    strength *= 0.24F;
                const cull_result result = result_of(subject->reasons[row[x] - 1]);
                color = color_mix(background, result_styles[result].color, strength);
            }
            canvas_fill(map, (rectangle){x, y, 1, 1}, color);
        }
    }
}

static vec2s on_map(canvas map, mat4s matrix, vec3s point)
{
    const vec3s clip = glms_mat4_mulv3(matrix, point, 1);
    return (vec2s){{(1 + clip.x) * (float)map.width / 2, (1 - clip.y) * (float)map.height / 2}};
}

/* Draws the eye, and dotted lines along the sides of its frustum. */
static void mark_camera(canvas map, mat4s matrix, const culled_view *subject)
{
    const camera view = subject->view;
    const float aspect = (float)subject->target->width / (float)subject->target->height;
    const float half_angle = atanf(tanf(CAMERA_FIELD_OF_VIEW / 2) * aspect);
    const float heading = atan2f(view.target.x - view.eye.x, view.target.z - view.eye.z);
    const vec2s eye = on_map(map, matrix, view.eye);
    for (int side = -1; side <= 1; side += 2) {
        const float angle = heading + (float)side * half_angle;
        const vec3s far =
            glms_vec3_muladds((vec3s){{sinf(angle), 0, cosf(angle)}}, view.far, view.eye);
        const vec2s along = glms_vec2_normalize(glms_vec2_sub(on_map(map, matrix, far), eye));
        for (int step = 0; step < map.width + map.height; step += 12) {
            const vec2s dot = glms_vec2_muladds(along, (float)step, eye);
            canvas_fill(map, (rectangle){(int)dot.x - 2, (int)dot.y - 2, 4, 4}, MARKER);
        }
    }
    canvas_fill(map, (rectangle){(int)eye.x - 8, (int)eye.y - 8, 16, 16}, MARKER);
}

canvas map_draw(const culled_view *subject, int width, int height, uint32_t background)
{
    const mat4s matrix = map_matrix(subject, (float)width / (float)height);
    render_target target = target_create(width, height, GL_DEPTH_COMPONENT24);
    renderer_render(subject->painter, &target, PASS_SHADED, matrix);
    const canvas map = {width, height, target_read_color(&target)};
    uint32_t *ids = target_read_ids(&target);
    target_destroy(&target);

    recolor(map, ids, subject, background);
    mark_camera(map, matrix, subject);
    free(ids);
    return map;
}
