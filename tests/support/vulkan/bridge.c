#define CALLS_LIBRARY_DIRECTLY
#include "tests/support/vulkan/bridge.h"

#include "tests/support/vulkan/descriptors.h"
#include "tests/support/vulkan/mirrors.h"
#include "tests/support/vulkan/passes.h"
#include "tests/support/vulkan/recorder.h"
#include "tests/support/vulkan/recording.h"

#include <stdio.h>

hiz_vulkan_desc bridge_desc;

static struct {
    hiz_context *context;
    recording recording;
    uint64_t serial;
    size_t release_mark;
    unsigned commands_before; /* that the library had recorded when the call began */
    bool is_many_calls;       /* so it may fail after the first has recorded */
} bridge;

static void begin_recording(void)
{
    free_recording(&bridge.recording);
    bridge.recording = start_recording(&vulkan.graphics);
    /* If this fails the context is lost, which the call that follows reports. */
    hiz_vulkan_begin(bridge.context, bridge.recording.commands, ++bridge.serial);
}

VkCommandBuffer begin_bridged_recording(hiz_context *context)
{
    bridge.context = context;
    begin_recording();
    return bridge.recording.commands;
}

static void submit_and_wait(void)
{
    record_full_barrier(bridge.recording.commands);
    run_recording(&bridge.recording);
}

void run_bridged_recording(void)
{
    hiz_vulkan_end(bridge.context);
    submit_and_wait();
    hiz_vulkan_finished(bridge.context, bridge.serial);
}

/* This is what Vulkan has in place of conditional rendering that drops a call. */
static void discard_recording(void)
{
    hiz_vulkan_end(bridge.context);
    free_recording(&bridge.recording);
    hiz_vulkan_finished(bridge.context, bridge.serial);
}

/* The library's own barriers must do for the CPU here, so there is none of the host's. */
static VkResult flush(void *user)
{
    (void)user;
    recorder.counts.waits++;
    run_recording(&bridge.recording);
    begin_recording();
    bridge.is_many_calls = true;
    return VK_SUCCESS;
}

static void reset_desc(void)
{
    bridge_desc =
        *HIZ_DESC(hiz_vulkan_desc, .queue_family = vulkan.graphics.family,
                  .get_instance_proc_addr = get_recorded_vulkan_function,
                  .instance = vulkan.instance, .physical_device = vulkan.physical_device,
                  .device = vulkan.device, .enabled_features = &vulkan.features, .flush = flush);
}

bool open_bridge(bool has_optional_features)
{
    if (spirv_positions_vert.bytes == 0) {
        fprintf(stderr, "no Vulkan: the tests were built without glslang\n");
        return false;
    }
    if (!open_vulkan_device(has_optional_features))
        return false;
    reset_desc();
    printf("%s, Vulkan 1.1%s, beside ", vulkan.properties.deviceName,
           vulkan.is_validated ? " with the validation layers" : "");
    return true;
}

bool finish_bridged_test(void)
{
    free_recording(&bridge.recording);
    reset_desc();
    const bool is_clean = vulkan.faults == 0;
    vulkan.faults = 0;
    return is_clean;
}

bool close_bridge(void)
{
    if (recorder_held().objects > 0)
        report_fault("libhiz left %u objects behind", recorder_held().objects);
    destroy_host_pipelines();
    free_device_memory();
    close_vulkan_device();
    return vulkan.faults == 0;
}

/* A descriptor that is wrong in what only OpenGL has goes to OpenGL, to be refused there. */
hiz_status bridged_context_create(const hiz_context_desc *desc, hiz_context **context)
{
    if (!fixture.is_vulkan || !desc || desc->struct_size != sizeof *desc ||
        !desc->get_proc_address || desc->flags > HIZ_CONTEXT_NO_STATE_RESTORE)
        return hiz_context_create(desc, context);
    hiz_vulkan_desc translated = bridge_desc;
    translated.log = desc->log;
    translated.log_user = desc->log_user;
    translated.message = desc->message;
    translated.message_size = desc->message_size;
    translated.disabled_features = desc->disabled_features;
    return create_recorded_vulkan_context(&translated, context);
}

static void enter_call(hiz_context *context)
{
    bridge.release_mark = release_mark();
    bridge.is_many_calls = false;
    forget_descriptors();
    forget_mirrors();
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT);
    begin_bridged_recording(context);
    bridge.commands_before = vulkan_recorder.commands;
}

/* Only the library's barriers lie between the mirrors' copies and its own work. */
static hiz_status leave_call(hiz_status status)
{
    const bool has_recorded = vulkan_recorder.commands != bridge.commands_before;
    if (has_recorded && status != HIZ_OK && !bridge.is_many_calls)
        report_fault("a call recorded commands, and then gave %s", hiz_status_name(status));
    check_nothing_is_unordered();
    if (recorder.quirks.drops_dispatches) {
        discard_recording();
    } else {
        if (has_recorded)
            record_mirror_downloads(bridge.recording.commands);
        run_bridged_recording();
    }
    update_gl_buffers();
    release_since(bridge.release_mark);
    return status;
}

/* No public call gives a handle's context, but every handle starts with it. */
static hiz_context *context_of(const void *handle)
{
    return handle ? *(hiz_context *const *)handle : NULL;
}

static const void *mirrored(const hiz_context *context, const descriptor_type *type,
                            const void *given)
{
    return fixture.is_vulkan && context ? mirror_descriptor(bridge.recording.commands, type, given)
                                        : given;
}

/* Defines bridged_NAME(), which takes the parameters and makes the call with the arguments. */
#define BRIDGE(name, parameters, owner, arguments)                                                 \
    hiz_status bridged_##name parameters                                                           \
    {                                                                                              \
        hiz_context *const context = owner;                                                        \
        if (!fixture.is_vulkan || !context)                                                        \
            return hiz_##name arguments;                                                           \
        enter_call(context);                                                                       \
        return leave_call(hiz_##name arguments);                                                   \
    }
#define MIRRORED(type, given) mirrored(context, &type##_type, given)

/* clang-format off */
BRIDGE(hierarchy_create, (hiz_context *c, const hiz_objects *objects, hiz_hierarchy **hierarchy),
       c, (c, MIRRORED(objects, objects), hierarchy))
BRIDGE(pyramid_rebuild, (hiz_pyramid *p, const hiz_rebuild_desc *desc),
       context_of(p), (p, MIRRORED(rebuild, desc)))
BRIDGE(pyramid_read_level, (hiz_pyramid *p, const hiz_level_desc *desc), context_of(p), (p, desc))
BRIDGE(pyramid_warm_up, (hiz_pyramid *p, const hiz_rebuild_desc *r, const hiz_query_desc *q),
       context_of(p), (p, MIRRORED(rebuild, r), MIRRORED(query, q)))
BRIDGE(pyramid_check, (hiz_pyramid *p, const hiz_check_desc *desc),
       context_of(p), (p, MIRRORED(check, desc)))
BRIDGE(query_aabbs, (hiz_pyramid *p, const hiz_query_desc *desc),
       context_of(p), (p, MIRRORED(query, desc)))
BRIDGE(query_ranges, (hiz_pyramid *p, const hiz_range_desc *desc),
       context_of(p), (p, MIRRORED(range, desc)))
BRIDGE(query_visible, (hiz_pyramid *p, const hiz_query_desc *desc, hiz_ticket *ticket),
       context_of(p), (p, MIRRORED(query, desc), ticket))
BRIDGE(query_start, (hiz_pyramid *p, const hiz_query_desc *desc),
       context_of(p), (p, MIRRORED(query, desc)))
BRIDGE(history_replay, (hiz_history *h, const hiz_query_desc *desc),
       context_of(h), (h, MIRRORED(query, desc)))
BRIDGE(litmap_rebuild, (hiz_litmap *l, const hiz_litmap_rebuild_desc *desc),
       context_of(l), (l, MIRRORED(litmap_rebuild, desc)))
BRIDGE(query_casters, (hiz_litmap *l, const hiz_caster_desc *desc),
       context_of(l), (l, MIRRORED(caster, desc)))
BRIDGE(litmap_warm_up, (hiz_litmap *l, const hiz_litmap_rebuild_desc *r, const hiz_caster_desc *q),
       context_of(l), (l, MIRRORED(litmap_rebuild, r), MIRRORED(caster, q)))
/* clang-format on */

hiz_status bridged_context_self_test(hiz_context *context)
{
    if (!fixture.is_vulkan || !context)
        return hiz_context_self_test(context);
    enter_call(context);
    bridge.is_many_calls = true;
    return leave_call(hiz_context_self_test(context));
}
