// Reads a view from the pyramid uniforms. A view that is not built makes every box invalid.
#include "shaders/visibility/box.glsl"

hiz_view hiz_get_view(uint index)
{
    return hiz_view(hiz_views[min(index, uint(HIZ_MAX_VIEWS - 1))], hiz_pyramid.origin, 0.0,
                    hiz_layer(index, false),
                    index < hiz_pyramid.built_views && hiz_pyramid.has_farthest);
}

hiz_view hiz_get_light_view(uint index)
{
    hiz_view view = hiz_get_view(index);
    view.is_built = index < hiz_pyramid.built_views && hiz_pyramid.is_litmap;
    return view;
}
