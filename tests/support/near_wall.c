#include "tests/support/near_wall.h"

#include "tests/support/world/world.h"

dmat4 near_wall_projection(void)
{
    return perspective(1, 1, 0.1, NEAR_WALL_FAR);
}

const hiz_depth_source *near_wall_depth(const hiz_conventions *conventions)
{
    const bool is_reversed = conventions->depth == HIZ_DEPTH_REVERSED;
    const camera view = {.conventions = *conventions, .projection = near_wall_projection()};
    const double standard = (device_z_at_distance(&view, NEAR_WALL_DISTANCE) + 1) / 2;
    const double projected = is_reversed ? 1 - standard : standard;
    const image picture = make_image(NEAR_WALL_SIZE, NEAR_WALL_SIZE, is_reversed ? 0 : 1);
    fill_rectangle(picture, 0, 0, NEAR_WALL_SIZE / 2, NEAR_WALL_SIZE,
                   is_encoded(&view) ? encoded_depth(&view, NEAR_WALL_DISTANCE) : projected);
    hiz_depth_source *source = scratch(1, sizeof *source);
    *source = *HIZ_DESC(hiz_depth_source,
                        .name = make_depth_texture(GL_DEPTH_COMPONENT32F, NEAR_WALL_SIZE,
                                                   NEAR_WALL_SIZE, picture.depths));
    return source;
}

hiz_pyramid *make_near_wall_pyramid(uint32_t kind, const hiz_conventions *conventions)
{
    hiz_pyramid *pyramid = make_pyramid((hiz_pyramid_desc){.kind = kind,
                                                           .conventions = conventions,
                                                           .width = NEAR_WALL_SIZE,
                                                           .height = NEAR_WALL_SIZE});
    const matrix projection = convert_matrix(perspective_matrix(), conventions);
    rebuild_from_source(pyramid, near_wall_depth(conventions), &projection);
    return pyramid;
}

box box_at(double x, double distance)
{
    const double pixel = 2 * distance / NEAR_WALL_SIZE;
    return (box){{x * pixel, 0, -distance - 0.01}, {(x + 4) * pixel, 4 * pixel, -distance}};
}

void add_opposed_clusters(hiz_objects *objects, box bounds)
{
    struct {
        box boxes[2];
        float cones[2][7];
        uint32_t range[2];
        hiz_array box_array, cone_array, range_array;
        hiz_clusters clusters;
        hiz_meshes meshes;
    } *kept = scratch(1, sizeof *kept);
    for (int i = 0; i < 2; i++) {
        const float *apex = bounds.min;
        kept->boxes[i] = bounds;
        memcpy(kept->cones[i], FLOATS(apex[0], apex[1], apex[2], 0, 0, i ? -1 : 1, 0.5F),
               sizeof kept->cones[i]);
    }
    kept->range[1] = 2;
    kept->box_array = *HIZ_DESC(hiz_array, .memory = kept->boxes);
    kept->cone_array = *HIZ_DESC(hiz_array, .memory = kept->cones);
    kept->range_array = *HIZ_DESC(hiz_array, .memory = kept->range);
    kept->clusters =
        *HIZ_DESC(hiz_clusters, .count = 2, .ranges = &kept->range_array,
                  .bounds = &kept->box_array, .cones = &kept->cone_array, .capacity = 2);
    kept->meshes = *HIZ_DESC(hiz_meshes, .count = 1, .clusters = &kept->clusters);
    objects->bounds = &kept->box_array;
    objects->mesh_indices = &kept->range_array; /* Its first word is 0. */
    objects->meshes = &kept->meshes;
}

uint32_t query_cluster_bits(hiz_pyramid *pyramid, hiz_query_desc desc)
{
    const guarded pairs = make_guarded(4), count = make_guarded(2);
    desc.struct_size = sizeof desc;
    desc.outputs = HIZ_DESC(hiz_outputs, .pairs = HIZ_DESC(hiz_pair_list, .pairs = &pairs.array,
                                                           .count = &count.array));
    assert_ok(hiz_query_aabbs(pyramid, &desc));
    uint32_t bits = 0;
    for (uint32_t i = 0; i < read_guarded(&count)[0]; i++)
        bits |= 1U << read_guarded(&pairs)[2 * i + 1];
    return bits;
}

bool is_refused_for_blocks(hiz_pyramid *pyramid, const hiz_objects *objects)
{
    if (fixture.capabilities.max_storage_blocks >= 8)
        return false;
    assert_refused(hiz_query_start(pyramid, HIZ_DESC(hiz_query_desc, .objects = objects)),
                   HIZ_ERROR_UNSUPPORTED, "max_storage_blocks");
    return true;
}
