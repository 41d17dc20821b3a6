#include "bench/builds.h"
#include "bench/libhiz_frame.h"
#include "bench/queries.h"
#include "bench/random_boxes.h"
#include "bench/vulkan_frame.h"

#include <string.h>

/* The rebuild runs at the first two screens, and the frame at these two of the instance counts. */
enum { SCREENS = 2, FEW_INSTANCES = 1, MANY_INSTANCES = MAX_INSTANCE_COUNTS - 1 };

static const struct {
    const char *name;
    uint32_t value;
} precisions[] = {{"FAST", HIZ_PRECISION_FAST}, {"TIGHT", HIZ_PRECISION_TIGHT}};
enum { PRECISIONS = COUNT_OF(precisions) };

typedef struct {
    const depths *original;
    vulkan_depth depths[MAX_DEPTHS];
    hiz_pyramid *pyramid;
} vulkan_rebuilds;

static hiz_status run_rebuild(const void *data, uint32_t turn)
{
    const vulkan_rebuilds *work = data;
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): there is always a texture. */
    const uint32_t input = turn % work->original->count;
    return vulkan_rebuild(work->pyramid, &work->depths[input], &work->original->matrices[input]);
}

static figure time_vulkan_rebuild(bench *b, vulkan_session *session, const depths *inputs)
{
    const VkExtent2D size = {inputs->size.width, inputs->size.height};
    vulkan_rebuilds work = {.original = inputs};
    for (uint32_t i = 0; i < inputs->count; i++)
        work.depths[i] = vulkan_depth_create(&session->vk, size, inputs->first.depths);
    work.pyramid = bench_pyramid(b, session->context, inputs->size, (hiz_pyramid_desc){0});
    const bool correct = bench_succeeded(b, session->context, run_rebuild(&work, 0)) &&
                         check_pyramid(b, session->context, work.pyramid, inputs->first);
    const figure time = measure_gpu_with(b, vulkan_session_timer(session),
                                         (timed_call){run_rebuild, &work}, correct);
    hiz_pyramid_destroy(work.pyramid);
    for (uint32_t i = 0; i < inputs->count; i++)
        vulkan_depth_destroy(&session->vk, &work.depths[i]);
    return time;
}

/* A GPU may compress depth that it draws, so both back ends get theirs by an upload. */
static void compare_rebuilds(bench *b, vulkan_session *session, screen size)
{
    depths inputs = depths_render(b, size, D32F);
    for (uint32_t i = 0; i < inputs.count; i++) {
        glBindTexture(GL_TEXTURE_2D, inputs.textures[i]);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.width, size.height, GL_DEPTH_COMPONENT,
                        GL_FLOAT, inputs.first.depths);
    }
    glBindTexture(GL_TEXTURE_2D, 0);
    hiz_pyramid *pyramid = bench_pyramid(b, b->context, size, (hiz_pyramid_desc){0});
    const figure opengl = time_rebuild(b, b->context, pyramid, &inputs);
    hiz_pyramid_destroy(pyramid);
    const figure vulkan = time_vulkan_rebuild(b, session, &inputs);
    REPORT(&b->report, "rebuild", CELL(opengl, "us OpenGL"), CELL(vulkan, "us Vulkan"),
           CELL(ratio(vulkan, opengl), "x OpenGL"));
    depths_destroy(&inputs);
}

static bool check_two_frames(bench *b, const culler *method, image depth)
{
    return !frame_check(b, method, false).time.wrong &&
           method->check_levels(b, method->state, depth) &&
           !frame_check(b, method, true).time.wrong;
}

static void compare_frame(bench *b, const vulkan_frame_data *data, image depth, int precision)
{
    libhiz_frame on_opengl =
        libhiz_frame_create(b, b->context, data->original, precisions[precision].value);
    const culler opengl_culler = libhiz_frame_culler(&on_opengl, "OpenGL");
    const timed_call opengl_work = {frame_run, &opengl_culler};
    bool correct = check_two_frames(b, &opengl_culler, depth);
    const figure opengl = measure_gpu(b, opengl_work, correct);
    const figure opengl_cpu = measure_cpu(b, opengl_work, correct);
    libhiz_frame_destroy(&on_opengl);

    vulkan_frame on_vulkan = vulkan_frame_create(data, precisions[precision].value);
    const culler vulkan_culler = vulkan_frame_culler(&on_vulkan, "Vulkan");
    const timed_call vulkan_work = {vulkan_frame_record, &on_vulkan};
    const batch_timer timer = vulkan_session_timer(data->session);
    correct = check_two_frames(b, &vulkan_culler, depth);
    const figure vulkan = measure_gpu_with(b, timer, vulkan_work, correct);
    const figure vulkan_cpu = measure_cpu_with(b, timer, vulkan_work, correct);
    vulkan_frame_destroy(&on_vulkan);

    char name[32];
    snprintf(name, sizeof name, "frame, %s", precisions[precision].name);
    REPORT(&b->report, name, CELL(opengl, "us OpenGL"), CELL(vulkan, "us Vulkan"),
           CELL(ratio(vulkan, opengl), "x OpenGL"), CELL(opengl_cpu, "us CPU OpenGL"),
           CELL(vulkan_cpu, "us CPU Vulkan"));
}

static void compare_frames(bench *b, vulkan_session *session, uint32_t instances)
{
    workload *w = workload_random(b, instances);
    frame_data original = frame_data_create(b, w);
    frame_data_copy_depth(&original);
    const image depth = {w->size.width, w->size.height, target_read_depth(&w->target)};
    const vulkan_frame_data data = vulkan_frame_data_create(session, &original, depth);
    for (int precision = 0; precision < PRECISIONS; precision++)
        compare_frame(b, &data, depth, precision);
    vulkan_frame_data_destroy(&data);
    free(depth.depths);
    frame_data_destroy(&original);
    workload_destroy(w);
}

typedef struct {
    vulkan_session *session;
    workload *w;
    hiz_pyramid *opengl_pyramid, *vulkan_pyramid;
    vulkan_buffer boxes, flags;
    struct {
        figure opengl, vulkan;
        uint32_t differing;
    } kept[PRECISIONS];
} box_comparison;

static void compare_flags(bench *b, box_comparison *both, int precision)
{
    workload *w = both->w;
    const query asked = {w, both->opengl_pyramid, .precision = precisions[precision].value};
    const outcome opengl = workload_check(b, w, "OpenGL", (timed_call){query_run, &asked});
    both->kept[precision].opengl.value += opengl.kept;
    both->kept[precision].opengl.wrong |= opengl.time.wrong;

    const uint32_t *flags = memset(both->flags.mapping, UINT8_MAX, both->flags.size);
    const hiz_array *boxes = HIZ_VULKAN_ARRAY(both->boxes.handle, both->boxes.size);
    const hiz_array *results = HIZ_VULKAN_ARRAY(both->flags.handle, both->flags.size);
    const hiz_query_desc *desc =
        HIZ_DESC(hiz_query_desc, .precision = asked.precision,
                 .objects = HIZ_DESC(hiz_objects, .count = w->count, .bounds = boxes),
                 .outputs = HIZ_DESC(hiz_outputs, .results = results));
    bench_succeeded(b, both->session->context, hiz_query_aabbs(both->vulkan_pyramid, desc));
    vulkan_session_flush(both->session);
    for (uint32_t i = 0; i < w->count; i++) {
        both->kept[precision].vulkan.value += flags[i] != 0;
        both->kept[precision].differing += flags[i] != w->flags[i];
    }
}

/* OpenGL draws the view, and Vulkan gets a copy of its depth. */
static void compare_view(bench *b, box_comparison *both, uint32_t view)
{
    workload *w = both->w;
    vulkan_session *session = both->session;
    workload_look(w, view);
    workload_rebuild(b, w, both->opengl_pyramid);
    float *drawn = target_read_depth(&w->target);
    const vulkan_depth depth =
        vulkan_depth_create(&session->vk, (VkExtent2D){w->size.width, w->size.height}, drawn);
    free(drawn);
    bench_succeeded(b, session->context, vulkan_rebuild(both->vulkan_pyramid, &depth, &w->matrix));
    for (int precision = 0; precision < PRECISIONS; precision++)
        compare_flags(b, both, precision);
    vulkan_depth_destroy(&session->vk, &depth);
}

static void compare_kept_boxes(bench *b, vulkan_session *session, const named_scene *s)
{
    report_subject(&b->report, "%s", s->name);
    report_note("%u objects, the sum of %u views", s->world.object_count, s->world.view_count);
    workload *w = workload_create(b, (scene){0}, &s->world, GL_DEPTH_COMPONENT32F);
    box_comparison both = {
        .session = session,
        .w = w,
        .opengl_pyramid = bench_pyramid(b, b->context, w->size, (hiz_pyramid_desc){0}),
        .vulkan_pyramid = bench_pyramid(b, session->context, w->size, (hiz_pyramid_desc){0}),
        .boxes = vulkan_device_buffer(&session->vk, w->count * sizeof(aabb), s->world.bounds),
        .flags = vulkan_mapped_buffer(&session->vk, w->count * sizeof(uint32_t))};
    for (uint32_t view = 0; view < s->world.view_count; view++)
        compare_view(b, &both, view);
    for (int i = 0; i < PRECISIONS; i++) {
        const uint32_t differing = both.kept[i].differing;
        both.kept[i].vulkan.wrong =
            !report_check(&b->report, !differing, "the back ends disagree on %u boxes", differing);
        REPORT(&b->report, precisions[i].name, CELL(both.kept[i].opengl, "kept by OpenGL"),
               CELL(both.kept[i].vulkan, "kept by Vulkan"), CELL(exactly(differing), "differ"));
    }
    vulkan_buffer_destroy(&session->vk, &both.flags);
    vulkan_buffer_destroy(&session->vk, &both.boxes);
    hiz_pyramid_destroy(both.vulkan_pyramid);
    hiz_pyramid_destroy(both.opengl_pyramid);
    workload_destroy(w);
}

static void run(bench *b)
{
    vulkan_session session;
    if (!vulkan_session_open(&session, b))
        return;
    if (b->software)
        report_note("a software renderer runs OpenGL's shaders within the CPU's time");
    for (int i = 0; i < SCREENS && b->scale.screens[i].width; i++)
        compare_rebuilds(b, &session, b->scale.screens[i]);
    const uint32_t *instances = b->scale.instances;
    compare_frames(b, &session, instances[instances[FEW_INSTANCES] ? FEW_INSTANCES : 0]);
    if (instances[MANY_INSTANCES])
        compare_frames(b, &session, instances[MANY_INSTANCES]);
    for (const named_scene *s = b->scenes; s < b->scenes + b->scene_count; s++)
        compare_kept_boxes(b, &session, s);
    vulkan_session_close(&session);
}

const section section_vulkan = {
    "vulkan", "the rebuild, the frame and the boxes kept, against OpenGL", .run = run};
