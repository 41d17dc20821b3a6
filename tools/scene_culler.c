#include "tools/scene_culler.h"

#include "tools/gpu.h"

static void create_objects(scene_culler *culler, hiz_context *context)
{
    const culling_options options = culler->options;
    culler->objects =
        two_phase_create(context, culler->painters.objects, options.kind, options.precision);
    culler->objects.reasons = options.reasons;
}

static void render_objects(scene_culler *culler, const render_target *target, render_pass pass,
                           camera view)
{
    two_phase_render(&culler->objects, target, pass,
                     camera_matrix(view, target->width, target->height));
}

static void redraw_objects(const scene_culler *culler, const render_target *target,
                           render_pass pass, mat4s world_to_clip)
{
    const phase_draws *phases = culler->objects.phases;
    renderer_begin(culler->painters.objects, target, pass, world_to_clip);
    for (int phase = REPLAY; phase <= QUERY; phase++)
        renderer_draw_commands(culler->painters.objects, phases[phase].commands,
                               phases[phase].count);
}

static void audit_objects(const scene_culler *culler, frame_cost *cost, frame_faults *faults)
{
    audit_object_draws(culler->objects.phases, PHASES,
                       culler->painters.objects->world->object_count, cost, faults);
}

static void create_instances(scene_culler *culler, hiz_context *context)
{
    const culling_options options = culler->options;
    culler->instances = two_phase_instances_create(
        context, culler->painters.instances,
        (instance_culling){options.kind, options.precision, options.mode == DRAW_CLUSTERS,
                           options.threshold});
    culler->instances.reasons = options.reasons;
}

static void render_instances(scene_culler *culler, const render_target *target, render_pass pass,
                             camera view)
{
    two_phase_instances_render(&culler->instances, target, pass, view);
}

static void redraw_instances(const scene_culler *culler, const render_target *target,
                             render_pass pass, mat4s world_to_clip)
{
    instance_renderer_begin(culler->painters.instances, target, pass, world_to_clip);
    for (int phase = REPLAY; phase <= QUERY; phase++)
        instance_renderer_draw(culler->instances.phases[phase]);
}

static void audit_instances(const scene_culler *culler, frame_cost *cost, frame_faults *faults)
{
    audit_batches(&culler->instances, cost, faults);
}

static void create_cpu(scene_culler *culler, hiz_context *context)
{
    const culling_options options = culler->options;
    culler->cpu =
        two_phase_cpu_create(context, culler->painters.objects, options.kind, options.precision);
}

static void render_cpu(scene_culler *culler, const render_target *target, render_pass pass,
                       camera view)
{
    two_phase_cpu_render(&culler->cpu, target, pass,
                         camera_matrix(view, target->width, target->height));
}

static void audit_cpu(const scene_culler *culler, frame_cost *cost, frame_faults *faults)
{
    audit_draw_calls(&culler->cpu.calls, cost, faults);
}

static const struct {
    const char *name;
    void (*create)(scene_culler *, hiz_context *);
    void (*render)(scene_culler *, const render_target *, render_pass, camera);
    void (*redraw)(const scene_culler *, const render_target *, render_pass, mat4s);
    void (*audit)(const scene_culler *, frame_cost *, frame_faults *);
} modes[DRAW_MODE_COUNT] = {
    [DRAW_OBJECTS] = {"objects", create_objects, render_objects, redraw_objects, audit_objects},
    [DRAW_INSTANCES] = {"instances", create_instances, render_instances, redraw_instances,
                        audit_instances},
    [DRAW_CLUSTERS] = {"clusters", create_instances, render_instances, redraw_instances,
                       audit_instances},
    [DRAW_CPU] = {"cpu", create_cpu, render_cpu, NULL, audit_cpu},
};

const char *draw_mode_name(draw_mode mode)
{
    return modes[mode].name;
}

scene_culler scene_culler_create(hiz_context *context, scene_renderers painters,
                                 culling_options options)
{
    scene_culler culler = {.options = options, .painters = painters};
    modes[options.mode].create(&culler, context);
    return culler;
}

/* The other modes' state is zeroed, which is safe to destroy. */
void scene_culler_destroy(scene_culler *culler)
{
    scene_culler_set_audited(culler, false);
    two_phase_cpu_destroy(&culler->cpu);
    two_phase_instances_destroy(&culler->instances);
    two_phase_destroy(&culler->objects);
}

void scene_culler_render(scene_culler *culler, const render_target *target, render_pass pass,
                         camera view)
{
    modes[culler->options.mode].render(culler, target, pass, view);
}

void scene_culler_redraw(scene_culler *culler, const render_target *target, render_pass pass,
                         mat4s world_to_clip)
{
    target_clear(target);
    modes[culler->options.mode].redraw(culler, target, pass, world_to_clip);
}

static void replace_buffer(GLuint *buffer, size_t words)
{
    glDeleteBuffers(1, buffer);
    *buffer = words ? gpu_buffer(words * sizeof(uint32_t), NULL) : 0;
}

void scene_culler_set_audited(scene_culler *culler, bool audited)
{
    two_phase_instances *instances = &culler->instances;
    if (!instances->painter)
        return;
    for (int phase = REPLAY; phase <= QUERY; phase++)
        replace_buffer(&instances->reports[phase], audited ? HIZ_REPORT_WORDS : 0);
    const bool with_levels = audited && culler->options.threshold > 0;
    replace_buffer(&instances->levels, with_levels ? instances->painter->world->object_count : 0);
}

void scene_culler_audit(const scene_culler *culler, frame_cost *cost, frame_faults *faults)
{
    modes[culler->options.mode].audit(culler, cost, faults);
}
