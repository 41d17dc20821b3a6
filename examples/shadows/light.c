#include "examples/shadows/light.h"

const char *const light_names[] = {"sun", "spot", "low sun", "lamp"};

static const vec3s up = {{0, 1, 0}};

/* The sun's orthographic view fits tightly around the scene. */
static light sun(vec3s towards, aabb extent)
{
    const mat4s turn = glms_lookat(towards, glms_vec3_zero(), up);
    vec3s turned[2];
    glms_aabb_transform((vec3s[]){extent.min, extent.max}, turn, turned);
    return (light){
        glms_vec4(glms_vec3_normalize(towards), 0),
        1,
        {glms_mat4_mul(glms_ortho_aabb_p(turned, 0.01F * glms_aabb_size(turned)), turn)}};
}

static mat4s quarter_view(vec3s from, vec3s ahead, float scene_size)
{
    const vec3s top = ahead.x == 0 && ahead.z == 0 ? (vec3s){{0, 0, 1}} : up;
    return glms_mat4_mul(glms_perspective(GLM_PI_2f, 1, 1e-3F * scene_size, scene_size),
                         glms_look(from, ahead, top));
}

light light_place(light_kind kind, aabb extent, camera view)
{
    if (kind == LIGHT_SUN)
        return sun((vec3s){{0.45F, 0.8F, 0.4F}}, extent);
    if (kind == LIGHT_LOW_SUN)
        return sun((vec3s){{-0.3F, 0.35F, -0.9F}}, extent);

    /* The light is a little above the eye, and twice that distance ahead of it. */
    const float size = glms_vec3_distance(extent.min, extent.max);
    const vec3s ahead = glms_vec3_normalize(glms_vec3_sub(view.target, view.eye));
    const vec3s at = glms_vec3_muladds(glms_vec3_muladds(ahead, 2, up), 0.01F * size, view.eye);
    if (kind == LIGHT_SPOT)
        return (light){
            glms_vec4(at, 1), 1, {quarter_view(at, glms_vec3_muladds(up, -0.4F, ahead), size)}};

    light lamp = {.position = glms_vec4(at, 1), .view_count = CUBE_FACES};
    for (int face = 0; face < CUBE_FACES; face++) {
        vec3s axis = glms_vec3_zero();
        axis.raw[face / 2] = face % 2 ? -1 : 1;
        lamp.views[face] = quarter_view(at, axis, size);
    }
    return lamp;
}
