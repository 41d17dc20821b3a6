#include "tests/support/pyramids.h"

#include "tests/support/gl.h"

const hiz_conventions gl_conventions = {.struct_size = sizeof(hiz_conventions),
                                        .depth = HIZ_DEPTH_STANDARD,
                                        .clip = HIZ_CLIP_NEG_ONE_TO_ONE,
                                        .matrix_layout = HIZ_MATRIX_COLUMN_MAJOR};

const hiz_conventions *conventions_for(uint32_t depth)
{
    hiz_conventions *conventions = scratch(1, sizeof *conventions);
    *conventions = gl_conventions;
    conventions->depth = depth;
    return conventions;
}

matrix pixel_matrix(uint32_t width, uint32_t height)
{
    return (matrix){{2.0F / width, 0, 0, 0, 0, 2.0F / height, 0, 0, 0, 0, 2, 0, -1, -1, -1, 1}};
}

matrix perspective_matrix(void)
{
    return (matrix){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -100.1F / 99.9F, -1, 0, 0, -20 / 99.9F, 0}};
}

matrix convert_matrix(matrix from, const hiz_conventions *conventions)
{
    for (int column = 0; column < 4; column++) {
        float *z = &from.m[4 * column + 2];
        if (conventions->depth == HIZ_DEPTH_REVERSED)
            *z = -*z;
        if (conventions->clip == HIZ_CLIP_ZERO_TO_ONE)
            *z = (*z + from.m[4 * column + 3]) / 2;
    }
    matrix to = from;
    if (conventions->matrix_layout == HIZ_MATRIX_ROW_MAJOR)
        for (int i = 0; i < 16; i++)
            to.m[i] = from.m[i % 4 * 4 + i / 4];
    return to;
}

static void destroy_pyramid(void *pyramid)
{
    hiz_pyramid_destroy(pyramid);
}

hiz_pyramid *make_pyramid(hiz_pyramid_desc desc)
{
    desc.struct_size = sizeof desc;
    if (!desc.conventions)
        desc.conventions = &gl_conventions;
    hiz_pyramid *pyramid = NULL;
    assert_ok(hiz_pyramid_create(fixture.context, &desc, &pyramid));
    release_later(destroy_pyramid, pyramid);
    return pyramid;
}

hiz_pyramid_info pyramid_info(hiz_pyramid *pyramid)
{
    hiz_pyramid_info info = {.struct_size = sizeof info};
    assert_ok(hiz_pyramid_get_info(pyramid, &info));
    return info;
}

hiz_status rebuild_in_pixels(hiz_pyramid *pyramid, const hiz_depth_source *source)
{
    const hiz_pyramid_info info = pyramid_info(pyramid);
    matrix *matrices = scratch(info.view_count, sizeof *matrices);
    for (uint32_t view = 0; view < info.view_count; view++)
        matrices[view] = pixel_matrix(info.width, info.height);
    return hiz_pyramid_rebuild(
        pyramid, HIZ_DESC(hiz_rebuild_desc, .source = source, .world_to_clip = matrices->m));
}

void rebuild_from_source(hiz_pyramid *pyramid, const hiz_depth_source *source,
                         const matrix *world_to_clip)
{
    assert_ok(hiz_pyramid_rebuild(
        pyramid, HIZ_DESC(hiz_rebuild_desc, .source = source, .world_to_clip = world_to_clip->m)));
}

void rebuild_from_image(hiz_pyramid *pyramid, image picture, const matrix *world_to_clip)
{
    const size_t mark = release_mark();
    const GLuint texture =
        make_depth_texture(GL_DEPTH_COMPONENT32F, picture.width, picture.height, picture.depths);
    rebuild_from_source(pyramid, HIZ_DESC(hiz_depth_source, .name = texture), world_to_clip);
    release_since(mark);
}

uint32_t *query_words(hiz_pyramid *pyramid, hiz_query_desc desc, uint32_t count, uint32_t format)
{
    const guarded results = make_guarded(count);
    desc.struct_size = sizeof desc;
    desc.outputs = HIZ_DESC(hiz_outputs, .result_format = format, .results = &results.array);
    assert_ok(hiz_query_aabbs(pyramid, &desc));
    return read_guarded(&results);
}

uint32_t *query_boxes(hiz_pyramid *pyramid, hiz_query_desc desc, const box *boxes, uint32_t count,
                      uint32_t format)
{
    const GLuint buffer = make_buffer(boxes, count * sizeof *boxes);
    desc.objects =
        HIZ_DESC(hiz_objects, .count = count, .bounds = HIZ_DESC(hiz_array, .buffer = buffer));
    return query_words(pyramid, desc, count, format);
}
