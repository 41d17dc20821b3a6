// A view for the transforms, where those came as doubles and have had an origin taken off.
#include "shaders/visibility/box.glsl"

hiz_view view_for_transforms(hiz_view view)
{
    if (HAS(TRANSFORMS_ARE_RELATIVE)) {
        // If that is the view's own origin, no large coordinate was ever rounded. Otherwise, as
        // after a dropped rebuild, a translation was rounded at its own size, however near it lies.
        vec4 small = abs(view.projection.to_window[3]);
        if (view.origin.position == parameters.objects.origin)
            view.projection.base_error = vec4(small.xy, view.projection.nearness_error.w, small.w);
        else
            view.origin.relative_error = max(view.origin.relative_error, HIZ_ROUNDING / 8.0);
        view.origin.position -= parameters.objects.origin;
    }
    return view;
}
