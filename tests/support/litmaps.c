#include "tests/support/litmaps.h"

static void destroy_litmap(void *litmap)
{
    hiz_litmap_destroy(litmap);
}

hiz_litmap *make_litmap(hiz_litmap_desc desc)
{
    hiz_litmap *litmap = NULL;
    desc.struct_size = sizeof desc;
    desc.camera = desc.camera ? desc.camera : &gl_conventions;
    desc.light = desc.light ? desc.light : &gl_conventions;
    assert_ok(hiz_litmap_create(fixture.context, &desc, &litmap));
    release_later(destroy_litmap, litmap);
    return litmap;
}

caster_answers query_casters(hiz_litmap *litmap, uint32_t view_count, hiz_caster_desc desc)
{
    const guarded reasons = make_guarded(desc.objects->count);
    const guarded intervals = make_guarded((size_t)2 * view_count * desc.objects->count);
    desc.struct_size = sizeof desc;
    desc.outputs =
        HIZ_DESC(hiz_outputs, .result_format = HIZ_RESULT_REASON, .results = &reasons.array);
    desc.intervals = &intervals.array;
    assert_ok(hiz_query_casters(litmap, &desc));
    return (caster_answers){read_guarded(&reasons), (const void *)read_guarded(&intervals)};
}
