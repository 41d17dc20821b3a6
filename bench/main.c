/* hiz-bench: docs/benchmark.md describes the method. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): for setenv */
#include "bench/measure.h"
#include "bench/options.h"
#include "tools/city.h"
#include "tools/headless.h"
#include "tools/memory.h"

#include <string.h>
#include <unistd.h>

static const scale scales[] = {
    [SIZE_FULL] = {.screens = {{1920, 1080}, {3840, 2160}, {7680, 4320}},
                   .boxes = 1000000,
                   .instances = {1000, 10000, 100000, 1000000},
                   .city_blocks = CITY_DEFAULT_BLOCKS,
                   .walk_frames = 300,
                   .endurance_frames = 10000,
                   .rotation_bytes = 400000000,
                   .batches = 7},
    [SIZE_QUICK] = {.screens = {{1920, 1080}},
                    .boxes = 20000,
                    .instances = {1000, 10000},
                    .city_blocks = 3,
                    .walk_frames = 16,
                    .endurance_frames = 200,
                    .rotation_bytes = 40000000,
                    .batches = 7},
    [SIZE_SMOKE] = {.screens = {{331, 187}},
                    .boxes = 2003,
                    .instances = {1003},
                    .city_blocks = 2,
                    .walk_frames = 8,
                    .endurance_frames = 40,
                    .batches = 1},
};

static bool load_scene(named_scene *loaded, const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.'), *end = dot ? dot : name + strlen(name);
    snprintf(loaded->name, sizeof loaded->name, "%.*s", (int)(end - name), name);

    const size_t bytes = strlen(path) + sizeof ".cameras";
    char *views = allocate(bytes, 1);
    snprintf(views, bytes, "%.*s.cameras", (int)(end - path), path);
    const bool read = scene_load(&loaded->world, path) &&
                      (access(views, F_OK) != 0 || scene_load_views(&loaded->world, views));
    free(views);
    return read;
}

static void run_section(bench *b, const section *part)
{
    report_section(&b->report, part->name, part->title);
    const double start = clock_milliseconds();
    if (!b->context && !part->cold_start)
        bench_recreate_context(b);
    if (b->context || part->cold_start)
        part->run(b);
    for (GLenum error = 0; (error = glGetError()) != GL_NO_ERROR;)
        report_check(&b->report, false, "GL error %04x", error);
    report_note("this section took %.1f s", 1e-3 * (clock_milliseconds() - start));
}

static void run_sections(bench *b, const options *chosen)
{
    b->software = gpu_is_software();
    const size_choice usual = b->software ? SIZE_QUICK : SIZE_FULL;
    const size_choice size = chosen->size ? chosen->size : usual;
    b->scale = scales[size];
    if (chosen->screen.width)
        memcpy(b->scale.screens, (screen[MAX_SCREENS]){chosen->screen}, sizeof b->scale.screens);
    b->report.renderer = (const char *)glGetString(GL_RENDERER);
    b->city = (named_scene){"city", city_generate(b->scale.city_blocks, SEED)};
    b->scratch = gpu_buffer(sizeof(uint32_t), NULL);
    if (!b->software)
        raise_gpu_clock(b);
    report_start(&b->report, (const char *)glGetString(GL_VERSION));

    for (int i = 0; sections[i]; i++)
        if (chosen->selected >> i & 1)
            run_section(b, sections[i]);
    report_summary(&b->report);
    hiz_context_destroy(b->context);
    scene_free(&b->city.world);
}

static void disable_shader_caches(const options *chosen)
{
    for (int i = 0; sections[i]; i++) {
        if (chosen->selected >> i & 1 && sections[i]->cold_start) {
            setenv("MESA_SHADER_CACHE_DISABLE", "true", true);
            setenv("__GL_SHADER_DISK_CACHE", "0", true);
        }
    }
}

static bool run(const options *chosen, const named_scene *scenes)
{
    bench b = {.scenes = chosen->scene_count ? scenes : &b.city,
               .scene_count = chosen->scene_count ? chosen->scene_count : 1};
    disable_shader_caches(chosen);
    headless gl;
    if (!headless_open(&gl, (headless_options){.version = 43}))
        return false;
    bool written = !chosen->csv || (b.report.csv = fopen(chosen->csv, "w"));
    if (written)
        run_sections(&b, chosen);
    if (b.report.csv)
        written = !(ferror(b.report.csv) | fclose(b.report.csv));
    if (!written)
        perror(chosen->csv);
    headless_close(&gl);
    return written && !b.report.failures;
}

int main(int argc, char **argv)
{
    explain_crashes_for_memory();
    setvbuf(stdout, NULL, _IOLBF, 0);
    const options chosen = options_parse(argc, argv);
    named_scene *scenes = allocate(chosen.scene_count + 1, sizeof *scenes);
    bool passed = true;
    for (int i = 0; passed && i < chosen.scene_count; i++)
        passed = load_scene(&scenes[i], chosen.scenes[i]) &&
                 (chosen.near == 0 || scene_set_near(&scenes[i].world, chosen.near));
    passed = passed && run(&chosen, scenes);
    for (int i = 0; i < chosen.scene_count; i++)
        scene_free(&scenes[i].world);
    free(scenes);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
