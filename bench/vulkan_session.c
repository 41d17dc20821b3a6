#include "bench/vulkan_session.h"

/* Mesa's software drivers do not give OpenGL and Vulkan the same UUID. */
static bool open_opengls_device(vulkan_device *vk, const bench *b)
{
    if (b->software)
        return vulkan_open(vk, (vulkan_choice){.software = true});
    if (!epoxy_has_gl_extension("GL_EXT_memory_object"))
        return false;
    GLubyte uuid[GL_UUID_SIZE_EXT] = {0};
    glGetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, uuid);
    return vulkan_open(vk, (vulkan_choice){.uuid = uuid});
}

static hiz_status begin_serial(vulkan_session *session)
{
    return hiz_vulkan_begin(session->context, session->work.commands, ++session->serial);
}

static void begin_recording(vulkan_session *session)
{
    submission_begin(&session->work);
    bench_succeeded(session->b, session->context, begin_serial(session));
}

static void finish_recording(vulkan_session *session)
{
    bench_succeeded(session->b, session->context, hiz_vulkan_end(session->context));
    submission_submit(&session->work);
    submission_wait(&session->work);
    session->finished_serial = session->serial;
}

static VkResult flush_for_libhiz(void *session)
{
    finish_recording(session);
    begin_recording(session);
    return VK_SUCCESS;
}

static hiz_status report_finished(const vulkan_session *session)
{
    return hiz_vulkan_finished(session->context, session->finished_serial);
}

void vulkan_session_flush(vulkan_session *session)
{
    flush_for_libhiz(session);
    bench_succeeded(session->b, session->context, report_finished(session));
}

hiz_status vulkan_session_begin_frame(vulkan_session *session)
{
    const hiz_status status = report_finished(session);
    return status == HIZ_OK ? begin_serial(session) : status;
}

bool vulkan_session_open(vulkan_session *session, bench *b)
{
    *session = (vulkan_session){.b = b};
    vulkan_device *vk = &session->vk;
    if (!open_opengls_device(vk, b)) {
        report_note("skipped: no Vulkan 1.1 device is known to be the one that OpenGL uses");
        return false;
    }
    report_note("Vulkan runs on %s", vk->properties.deviceName);
    char message[512] = "";
    const hiz_status status = hiz_vulkan_context_create(
        HIZ_DESC(hiz_vulkan_desc, .queue_family = vk->queue_family, .instance = vk->instance,
                 .get_instance_proc_addr = vkGetInstanceProcAddr, .physical_device = vk->physical,
                 .device = vk->device, .flush = flush_for_libhiz, .flush_user = session,
                 .message = message, .message_size = sizeof message),
        &session->context);
    if (!report_check(&b->report, status == HIZ_OK, "%s: %s", hiz_status_name(status), message)) {
        vulkan_close(vk);
        return false;
    }
    session->work = submission_create(vk);
    begin_recording(session);
    return true;
}

void vulkan_session_close(vulkan_session *session)
{
    finish_recording(session);
    hiz_context_destroy(session->context);
    submission_destroy(&session->work);
    vulkan_close(&session->vk);
}

hiz_status vulkan_rebuild(hiz_pyramid *pyramid, const vulkan_depth *depth,
                          const mat4s *world_to_clip)
{
    const hiz_depth_source source = {.struct_size = sizeof source,
                                     .vulkan_view = (uint64_t)depth->view,
                                     .vulkan_format = VULKAN_DEPTH_FORMAT,
                                     .vulkan_layout = depth->layout,
                                     .vulkan_width = depth->size.width,
                                     .vulkan_height = depth->size.height};
    return hiz_pyramid_rebuild(pyramid, HIZ_DESC(hiz_rebuild_desc, .source = &source,
                                                 .world_to_clip = world_to_clip->raw[0]));
}

static void start_timer(void *data)
{
    vulkan_session *session = data;
    submission_start_timer(&session->work, 0);
    session->timer_started = clock_milliseconds();
}

/* A software device is timed by the clock, as it is under OpenGL. */
static double stop_timer(void *data)
{
    vulkan_session *session = data;
    submission_stop_timer(&session->work, 0);
    vulkan_session_flush(session);
    return session->b->software ? clock_milliseconds() - session->timer_started
                                : submission_milliseconds(&session->work, 0);
}

batch_timer vulkan_session_timer(vulkan_session *session)
{
    return (batch_timer){start_timer, stop_timer, session};
}
