#include "bench/vulkan_frame.h"

#include "bench/instances.h"
#include "tools/memory.h"

#define WHOLE(buffer) HIZ_VULKAN_ARRAY((buffer).handle, (buffer).size)

vulkan_frame_data vulkan_frame_data_create(vulkan_session *session, const frame_data *original,
                                           image depth)
{
    const vulkan_device *vk = &session->vk;
    const uint32_t count = original->boxes->count;
    const size_t command_bytes = count * sizeof(draw_command);
    vulkan_frame_data data = {.session = session, .original = original};
    instance *instances = instances_of(original->boxes);
    draw_command *templates = allocate(count, sizeof *templates);
    buffer_read(original->templates[0], command_bytes, templates);
    for (uint32_t i = 0; i < original->copy_count; i++) {
        data.instances[i] = vulkan_device_buffer(vk, count * sizeof *instances, instances);
        data.templates[i] = vulkan_device_buffer(vk, command_bytes, templates);
    }
    free(templates);
    free(instances);
    for (uint32_t i = 0; i < original->depth_count; i++)
        data.depths[i] =
            vulkan_depth_create(vk, (VkExtent2D){depth.width, depth.height}, depth.depths);
    for (int phase = 0; phase < PHASES; phase++) {
        data.commands[phase] = vulkan_device_buffer(vk, command_bytes, NULL);
        data.counts[phase] = vulkan_device_buffer(vk, 2 * sizeof(uint32_t), NULL);
    }
    return data;
}

void vulkan_frame_data_destroy(const vulkan_frame_data *data)
{
    const vulkan_device *vk = &data->session->vk;
    for (uint32_t i = 0; i < data->original->copy_count; i++) {
        vulkan_buffer_destroy(vk, &data->instances[i]);
        vulkan_buffer_destroy(vk, &data->templates[i]);
    }
    for (uint32_t i = 0; i < data->original->depth_count; i++)
        vulkan_depth_destroy(vk, &data->depths[i]);
    for (int phase = 0; phase < PHASES; phase++) {
        vulkan_buffer_destroy(vk, &data->commands[phase]);
        vulkan_buffer_destroy(vk, &data->counts[phase]);
    }
}

vulkan_frame vulkan_frame_create(const vulkan_frame_data *data, uint32_t precision)
{
    bench *b = data->session->b;
    hiz_context *context = data->session->context;
    vulkan_frame frame = {.data = data, .precision = precision};
    frame.pyramid = bench_pyramid(b, context, data->original->boxes->size, (hiz_pyramid_desc){0});
    bench_succeeded(b, context, hiz_history_create(context, &frame.history));
    return frame;
}

static void delete_read_draws(const vulkan_frame *frame)
{
    for (const phase_draws *read = frame->read_draws; read < frame->read_draws + PHASES; read++)
        glDeleteBuffers(2, (GLuint[]){read->commands, read->count});
}

void vulkan_frame_destroy(const vulkan_frame *frame)
{
    delete_read_draws(frame);
    hiz_history_destroy(frame->history);
    hiz_pyramid_destroy(frame->pyramid);
}

static hiz_status record_phase(const vulkan_frame *frame, int phase, uint32_t turn)
{
    const vulkan_frame_data *data = frame->data;
    const uint32_t copy = turn % data->original->copy_count;
    objects_desc instances;
    const hiz_objects *objects = instances_describe(&instances, 0, data->original->boxes->count);
    instances.bounds.vulkan_buffer = instances.transforms.vulkan_buffer =
        (uint64_t)data->instances[copy].handle;
    instances.bounds.vulkan_size = instances.transforms.vulkan_size = data->instances[copy].size;
    const hiz_draw_list *draws =
        HIZ_DESC(hiz_draw_list, .templates = WHOLE(data->templates[copy]),
                 .commands = WHOLE(data->commands[phase]), .count = WHOLE(data->counts[phase]),
                 .command_bytes = sizeof(draw_command));
    const hiz_query_desc *query =
        HIZ_DESC(hiz_query_desc, .precision = frame->precision, .objects = objects,
                 .outputs = HIZ_DESC(hiz_outputs, .draws = draws), .history = frame->history);
    return phase == REPLAY ? hiz_history_replay(frame->history, query)
                           : hiz_query_aabbs(frame->pyramid, query);
}

hiz_status vulkan_frame_record(const void *frame, uint32_t turn)
{
    const vulkan_frame *state = frame;
    const vulkan_frame_data *data = state->data;
    hiz_status status = vulkan_session_begin_frame(data->session);
    if (status == HIZ_OK)
        status = record_phase(state, REPLAY, turn);
    if (status == HIZ_OK)
        status = vulkan_rebuild(state->pyramid, &data->depths[turn % data->original->depth_count],
                                &data->original->boxes->matrix);
    if (status == HIZ_OK)
        status = record_phase(state, QUERY, turn);
    return status == HIZ_OK ? hiz_vulkan_end(data->session->context) : status;
}

/* An earlier frame's draws must not pass for this one's. */
static hiz_status spoil_draws(void *frame, uint32_t turn)
{
    (void)turn;
    const vulkan_frame_data *data = ((const vulkan_frame *)frame)->data;
    for (int phase = 0; phase < PHASES; phase++)
        vkCmdFillBuffer(data->session->work.commands, data->commands[phase].handle, 0,
                        VK_WHOLE_SIZE, UINT32_MAX);
    return HIZ_OK;
}

static hiz_status record_frame(void *frame, uint32_t turn)
{
    return vulkan_frame_record(frame, turn);
}

static GLuint copy_to_opengl(vulkan_session *session, const vulkan_buffer *buffer)
{
    const vulkan_buffer mapped = vulkan_mapped_buffer(&session->vk, buffer->size);
    vulkan_buffer_copy(session->work.commands, buffer, &mapped);
    vulkan_session_flush(session);
    const GLuint copy = gpu_buffer(mapped.size, mapped.mapping);
    vulkan_buffer_destroy(&session->vk, &mapped);
    return copy;
}

static hiz_status fetch_draws(void *state, uint32_t turn)
{
    (void)turn;
    vulkan_frame *frame = state;
    const vulkan_frame_data *data = frame->data;
    delete_read_draws(frame);
    for (int phase = 0; phase < PHASES; phase++) {
        frame->read_draws[phase].commands = copy_to_opengl(data->session, &data->commands[phase]);
        frame->read_draws[phase].count = copy_to_opengl(data->session, &data->counts[phase]);
    }
    return HIZ_OK;
}

static bool check_levels(bench *b, const void *state, image depth)
{
    const vulkan_frame *frame = state;
    return check_pyramid(b, frame->data->session->context, frame->pyramid, depth);
}

culler vulkan_frame_culler(vulkan_frame *frame, const char *name)
{
    return (culler){.name = name,
                    .frame = frame->data->original,
                    .phases = frame->read_draws,
                    .context = frame->data->session->context,
                    .state = frame,
                    .steps = {spoil_draws, record_frame, fetch_draws},
                    .check_levels = check_levels};
}
