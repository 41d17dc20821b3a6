#include "bench/queries.h"
#include "bench/random_boxes.h"
#include "tools/city.h"
#include "tools/memory.h"

#include <string.h>

typedef struct {
    query asked;
    uint32_t flags;
    GLuint templates[MAX_COPIES], commands, count;
} draw_query;

static hiz_status run_draws(const void *data, uint32_t turn)
{
    const draw_query *draws = data;
    query asked = draws->asked;
    const GLuint templates = draws->templates[turn % asked.boxes->copy_count];
    const hiz_draw_list *list = HIZ_DESC(hiz_draw_list, .flags = draws->flags,
                                         .templates = HIZ_DESC(hiz_array, .buffer = templates),
                                         .commands = HIZ_DESC(hiz_array, .buffer = draws->commands),
                                         .count = HIZ_DESC(hiz_array, .buffer = draws->count),
                                         .command_bytes = sizeof(draw_command));
    asked.outputs = HIZ_DESC(hiz_outputs, .draws = list);
    return query_run(&asked, turn);
}

/* Returns the first slot whose command is hidden, repeated, out of order or not its box's template.
 * Returns `kept` if all are right. */
static uint32_t first_wrong_slot(const draw_query *draws, uint32_t kept)
{
    const workload *w = draws->asked.boxes;
    draw_command *commands = allocate(w->count, sizeof *commands);
    draw_command *templates = allocate(w->count, sizeof *templates);
    buffer_read(draws->commands, w->count * sizeof *commands, commands);
    buffer_read(draws->templates[0], w->count * sizeof *templates, templates);
    uint32_t slot = 0;
    for (; slot < kept; slot++) {
        const uint32_t box = commands[slot].base_instance;
        const bool late = slot && box < commands[slot - 1].base_instance;
        if (box >= w->count || !w->flags[box] || (late && draws->flags & HIZ_LIST_ORDERED) ||
            memcmp(&commands[slot], &templates[box], sizeof *commands) != 0)
            break;
        templates[box].base_instance = UINT32_MAX; /* so that a repeat differs */
    }
    free(commands);
    free(templates);
    return slot;
}

/* Checks the draw commands against the flags that the same query has just given, and times them. */
static figure time_draws(bench *b, const draw_query *draws, outcome flags)
{
    buffer_fill(draws->commands, UINT32_MAX);
    buffer_fill(draws->count, UINT32_MAX);
    const bool ran = bench_succeeded(b, b->context, run_draws(draws, 0));
    uint32_t counts[2] = {0};
    buffer_read(draws->count, sizeof counts, counts);
    const uint32_t slot = first_wrong_slot(draws, flags.kept);
    const bool correct =
        ran &&
        report_check(&b->report, counts[0] == flags.kept && counts[1] == flags.kept,
                     "%u draws written of %u, where the flags keep %u", counts[0], counts[1],
                     flags.kept) &&
        report_check(&b->report, slot == flags.kept,
                     "draw %u is hidden, repeated, out of order or not its template", slot);
    return measure_gpu(b, (timed_call){run_draws, draws}, correct);
}

static void compare(bench *b, workload *w, draw_query draws, const char *precision)
{
    char method[64];
    snprintf(method, sizeof method, "%s, flags", precision);
    const outcome flags = time_query(b, w, method, draws.asked);
    REPORT(&b->report, method, CELL(flags.time, "us"), CELL(percent(w, flags.kept), "% kept"));
    for (int ordered = 0; ordered < 2; ordered++) {
        draws.flags = ordered ? HIZ_LIST_ORDERED : 0;
        snprintf(method, sizeof method, "%s, %s draws", precision,
                 ordered ? "ordered" : "compacted");
        const figure time = time_draws(b, &draws, flags);
        REPORT(&b->report, method, CELL(time, "us"), CELL(ratio(time, flags.time), "x flags"));
    }
}

static void measure(bench *b, workload *w)
{
    const size_t bytes = w->count * sizeof(draw_command);
    draw_query draws = {.asked = {w, .pyramid = workload_pyramid(b, w, HIZ_KIND_DEFAULT)},
                        .commands = gpu_buffer(bytes, NULL),
                        .count = gpu_buffer(2 * sizeof(uint32_t), NULL)};
    for (uint32_t i = 0; i < w->copy_count; i++)
        draws.templates[i] = buffer_copy(renderer_templates(&w->painter), bytes);
    draws.asked.precision = HIZ_PRECISION_FAST;
    compare(b, w, draws, "FAST");
    draws.asked.precision = HIZ_PRECISION_TIGHT;
    compare(b, w, draws, "TIGHT");

    hiz_pyramid_destroy(draws.asked.pyramid);
    glDeleteBuffers(MAX_COPIES, draws.templates);
    glDeleteBuffers(2, (GLuint[]){draws.commands, draws.count});
    workload_destroy(w);
}

static void run(bench *b)
{
    measure(b, workload_random(b, b->scale.boxes));
    measure(b, workload_city(b, b->scale.boxes, CITY_OVERVIEW));
}

const section section_draws = {"draws", "compacted draw commands against plain flags", .run = run};
