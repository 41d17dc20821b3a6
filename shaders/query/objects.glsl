// Reads the host's objects as boxes.
#include "shaders/query/selection.glsl"
#include "shaders/query/bounds.glsl"
#include "shaders/query/transforms.glsl"

#define HIZ_IS_SPHERE(object) IS_SPHERE
#include "shaders/query/relative_view.glsl"

hiz_box read_box(hiz_view view, uint object, float padding)
{
    uint index = bounds_index(object);
    bool has_bounds = !HAS_BOUNDS_INDEX || index < parameters.objects.bounds_count;
    view.is_built = view.is_built && has_bounds;
    mat2x3 parts = read_parts(has_bounds ? index : 0u);
    vec3 first = parts[0], second = parts[1];
    if (IS_SPRITE) {
        uint common_size = floatBitsToUint(parameters.objects.sprite_size);
        float size = common_size != 0u ? parameters.objects.sprite_size : second.x;
        padding = size < 0.0 ? size : padding + hiz_sprite_padding(size);
        second = vec3(0.0);
    }
    vec3 extent = HAS_CORNERS ? 0.5 * (second - first) : second;
    hiz_box box;
    if (HAS_LAYOUT(0)) {
        vec3 start = hiz_subtract_origin(view, first);
        box = hiz_project_aligned(view, HAS_CORNERS ? start + extent : start, extent, IS_SPHERE,
                                  padding);
    } else {
        mat4 to_world;
        bool has_transform = read_transform(object, to_world);
        box = hiz_project_oriented(view_for_transforms(view), HAS_CORNERS ? first + extent : first,
                                   extent, IS_SPHERE, to_world, padding);
        box.is_valid = box.is_valid && has_transform;
    }
    return box;
}
