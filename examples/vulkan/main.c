/* hiz-vulkan: docs/examples.md describes it, and culler.c has all of its calls to libhiz. */
#include "examples/vulkan/options.h"
#include "examples/vulkan/walk.h"
#include "tools/city.h"
#include "tools/memory.h"

#include <err.h>
#include <inttypes.h>
#include <stdio.h>

enum { CITY_SEED = 1 };

static bool load(scene *world, const vulkan_options *options)
{
    if (!options->scene)
        *world = city_generate(CITY_DEFAULT_BLOCKS, CITY_SEED);
    else if (!scene_load(world, options->scene))
        return false;
    return !options->cameras || scene_load_views(world, options->cameras);
}

static void print_findings(walk_findings found, uint64_t all_triangles, uint32_t frames)
{
    printf("%-10s %12s %10s\n", "per frame", "triangles", "ms");
    printf("%-10s %12" PRIu64 " %10.3f\n", "everything", all_triangles,
           found.full_milliseconds / frames);
    printf("%-10s %12" PRIu64 " %10.3f\n", "culled", found.culled_triangles / frames,
           found.culled_milliseconds / frames);
    printf("%u frames: %" PRIu64 " differ from drawing everything, %" PRIu64
           " bad entries, %" PRIu64 " dropped\n",
           frames, found.wrong_frames, found.bad_entries, found.dropped);
}

static int run(scene *world, const vulkan_options *options)
{
    if (options->near > 0 && !scene_set_near(world, options->near))
        return EXIT_USAGE;
    vulkan_device vk;
    if (!vulkan_open(&vk, (vulkan_choice){0})) {
        warnx("no device offers Vulkan 1.1; without a GPU, install Mesa's lavapipe");
        return EXIT_FAILURE;
    }
    printf("%s: %u objects at %dx%d on %s\n", options->scene ? options->scene : "city",
           world->object_count, options->width, options->height, vk.properties.deviceName);

    const scene_buffers buffers = scene_buffers_create(&vk, world, options->clusters);
    depth_renderer painter =
        depth_renderer_create(&vk, &buffers, (VkExtent2D){options->width, options->height});
    const vulkan_culler culler = culler_create(&painter);
    const walk_findings found = walk(&culler, world, options->frames);
    print_findings(found, buffers.placed_triangles, options->frames);

    culler_destroy(&culler);
    depth_renderer_destroy(&painter);
    scene_buffers_destroy(&vk, &buffers);
    vulkan_close(&vk);
    return found.wrong_frames || found.bad_entries || found.dropped ? EXIT_FAILURE : EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    explain_crashes_for_memory();
    const vulkan_options options = options_parse(argc, argv);
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    scene world = {0};
    const int status = load(&world, &options) ? run(&world, &options) : EXIT_FAILURE;
    scene_free(&world);
    return status;
}
