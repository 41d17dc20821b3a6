#include "lib/pyramid/conventions.h"

#include "lib/core/descriptor.h"

#include <math.h>

static hiz_status check_encoding(hiz_context *context, const char *name,
                                 const hiz_conventions *conventions)
{
    const float a = conventions->encoding_range[0], b = conventions->encoding_range[1];
    HIZ_REQUIRE(context, conventions->encoding <= HIZ_ENCODING_LINEAR,
                "%s.encoding is %u; set it to one of HIZ_ENCODING_*", name, conventions->encoding);
    if (!hiz_is_encoded(conventions)) {
        HIZ_REQUIRE(context, a == 0 && b == 0,
                    "%s.encoding_range is set, so encoding should be HIZ_ENCODING_LOG or "
                    "HIZ_ENCODING_LINEAR",
                    name);
        return HIZ_OK;
    }
    bool falls =
        conventions->encoding == HIZ_ENCODING_LINEAR && conventions->depth == HIZ_DEPTH_REVERSED;
    HIZ_REQUIRE(context, isnormal(b - a) && (falls ? a > b : a < b),
                "%s.encoding_range is %g to %g; give two finite distances, the %s first", name, a,
                b, falls ? "farther (since linear depth is reversed)" : "nearer");
    HIZ_REQUIRE(context, conventions->depth_range[0] == 0 && conventions->depth_range[1] == 1,
                "%s.depth_range is set, but an encoding gives the stored depth itself; leave it 0",
                name);
    HIZ_REQUIRE(context, !(conventions->flags & HIZ_VIEW_KEEPS_FARTHEST),
                "%s.flags has HIZ_VIEW_KEEPS_FARTHEST, which needs HIZ_ENCODING_PROJECTED", name);
    return HIZ_OK;
}

hiz_status hiz_read_conventions(hiz_context *context, const char *name,
                                const hiz_conventions *given, hiz_conventions *conventions)
{
    HIZ_TRY(HIZ_READ(context, name, given, conventions));
    const struct {
        const char *field, *choices;
        uint32_t value;
    } required[] = {{"depth", "HIZ_DEPTH_STANDARD or HIZ_DEPTH_REVERSED", conventions->depth},
                    {"clip", "HIZ_CLIP_NEG_ONE_TO_ONE or HIZ_CLIP_ZERO_TO_ONE", conventions->clip},
                    {"matrix_layout", "HIZ_MATRIX_COLUMN_MAJOR or HIZ_MATRIX_ROW_MAJOR",
                     conventions->matrix_layout}};
    for (int i = 0; i < 3; i++)
        HIZ_REQUIRE(context, required[i].value == 1 || required[i].value == 2,
                    "%s.%s is %u and has no default; set it to %s", name, required[i].field,
                    required[i].value, required[i].choices);
    HIZ_REQUIRE(context,
                (conventions->flags &
                 ~(HIZ_VIEW_FLIP_Y | HIZ_VIEW_DEPTH_CLAMP | HIZ_VIEW_KEEPS_FARTHEST)) == 0,
                "%s.flags is 0x%x; combine HIZ_VIEW_* only", name, conventions->flags);
    float *range = conventions->depth_range;
    HIZ_REQUIRE(context, range[0] >= 0 && range[0] <= 1 && range[1] >= 0 && range[1] <= 1,
                "%s.depth_range is %g to %g; both must lie from 0 to 1", name, range[0], range[1]);
    if (range[0] == 0 && range[1] == 0)
        range[1] = 1;
    conventions->encoding = conventions->encoding ? conventions->encoding : HIZ_ENCODING_PROJECTED;
    return check_encoding(context, name, conventions);
}
