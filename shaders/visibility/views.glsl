// Reads a view from the pyramid uniforms. A view that is not built makes every box invalid.
#include "shaders/visibility/box.glsl"

// A host may have compiled its shaders with another library's text. Kernels have no version.
#ifdef HIZ_GLSL_VERSION
#define HIZ_IS_BUILT(view) \
    ((view) < hiz_pyramid.built_views && hiz_pyramid.glsl_version == HIZ_GLSL_VERSION)
#else
#define HIZ_IS_BUILT(view) ((view) < hiz_pyramid.built_views)
#endif

hiz_view hiz_get_view(uint index)
{
    return hiz_view(hiz_views[min(index, uint(HIZ_MAX_VIEWS - 1))], hiz_pyramid.origin, 0.0,
                    hiz_layer(index, false), HIZ_IS_BUILT(index) && hiz_pyramid.has_farthest);
}

hiz_view hiz_get_light_view(uint index)
{
    hiz_view view = hiz_get_view(index);
    view.is_built = HIZ_IS_BUILT(index) && hiz_pyramid.is_litmap;
    return view;
}
