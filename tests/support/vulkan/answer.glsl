// Asks hiz.glsl about one object. The functions are in the order of glsl_function.
#define HIZ_DESCRIPTOR_SET 1
#define HIZ_TEXTURE_UNIT 0
#define HIZ_UNIFORM_BINDING 1
#include "hiz.glsl"

layout(constant_id = 0) const int function = 0;
layout(constant_id = 1) const bool fragments_ask = false;
layout(std430, binding = 0) readonly buffer Objects { float objects[][6]; };
layout(push_constant) uniform Question {
    mat4 transform;
    uint precision_level, view;
    float padding;
};

uint answer(int i)
{
    vec3 first = vec3(objects[i][0], objects[i][1], objects[i][2]);
    vec3 second = vec3(objects[i][3], objects[i][4], objects[i][5]);
    vec2 interval;
    switch (function) {
    case 0:
        return hiz_test_box(first, second, precision_level, view, padding);
    case 1:
        return hiz_test_oriented_box(first, second, transform, precision_level, view, padding);
    case 2:
        return hiz_test_sphere(first, second.x, precision_level, view, padding);
    case 3:
        return hiz_test_sprite(first, second.x, view);
    case 4:
        return uint(hiz_box_visible(first, second));
    case 5:
        return uint(hiz_sprite_visible(first, second.x));
    default:
        return uint(hiz_caster_interval(first, second, view, interval));
    }
}
