#include "tools/camera.h"

enum { LEAST_FRAMES_PER_SHOT = 4 };

const hiz_conventions camera_conventions = {
    .struct_size = sizeof(hiz_conventions),
    .depth = HIZ_DEPTH_STANDARD,
    .clip = HIZ_CLIP_NEG_ONE_TO_ONE,
    .matrix_layout = HIZ_MATRIX_COLUMN_MAJOR,
};

mat4s camera_matrix(camera view, int width, int height)
{
    const vec3s ahead = glms_vec3_sub(view.target, view.eye);
    const bool vertical = hypotf(ahead.x, ahead.z) < 1e-5F * fabsf(ahead.y);
    const vec3s up = vertical ? (vec3s){{0, 0, -1}} : (vec3s){{0, 1, 0}};
    const float aspect = (float)width / (float)height;
    return glms_mat4_mul(glms_perspective(CAMERA_FIELD_OF_VIEW, aspect, view.near, view.far),
                         glms_lookat(view.eye, view.target, up));
}

hiz_lod camera_lod(camera view, int height, float threshold)
{
    return (hiz_lod){.struct_size = sizeof(hiz_lod),
                     .eye = {view.eye.x, view.eye.y, view.eye.z},
                     .pixels_per_unit = 0.5F * (float)height / tanf(CAMERA_FIELD_OF_VIEW / 2),
                     .threshold = threshold};
}

camera camera_on_walk(const camera *views, uint32_t view_count, uint32_t frame,
                      uint32_t frame_count)
{
    uint32_t shot_length = (frame_count + view_count - 1) / view_count;
    if (shot_length < LEAST_FRAMES_PER_SHOT)
        shot_length = LEAST_FRAMES_PER_SHOT;
    const float progress = (float)(frame % shot_length) / (float)shot_length;

    camera view = views[frame / shot_length % view_count];
    const vec3s ahead = glms_vec3_sub(view.target, view.eye);
    const float turn = 0.4F * sinf(2 * GLM_PIf * progress);
    view.eye = glms_vec3_muladds(ahead, 0.3F * progress, view.eye);
    view.target = glms_vec3_add(view.eye, glms_vec3_rotate(ahead, turn, (vec3s){{0, 1, 0}}));
    return view;
}
