#include "bench/queries.h"

#include "bench/builds.h"
#include "bench/instances.h"

#include <string.h>

extern const char bench_stream_comp[], bench_textbook_comp[];

enum { WORKGROUP_SIZE = 256 };

static const hiz_objects *describe(objects_desc *desc, const query *asked, uint32_t turn)
{
    const workload *w = asked->boxes;
    const shapes *other = asked->shapes;
    const GLuint buffer =
        other ? other->copies[turn % other->copy_count] : w->copies[turn % w->copy_count];
    if (other && other->form == AS_INSTANCES)
        return instances_describe(desc, buffer, w->count);
    desc->bounds = *HIZ_DESC(hiz_array, .buffer = buffer);
    desc->objects = *HIZ_DESC(hiz_objects, .count = w->count, .bounds = &desc->bounds);
    if (other)
        desc->objects.shape =
            other->form == AS_SPHERES ? HIZ_SHAPE_SPHERE : HIZ_SHAPE_CENTER_EXTENT;
    return &desc->objects;
}

hiz_status query_run(const void *data, uint32_t turn)
{
    const query *asked = data;
    const workload *w = asked->boxes;
    objects_desc storage;
    const hiz_objects *objects = describe(&storage, asked, turn);
    const hiz_outputs *flags =
        HIZ_DESC(hiz_outputs, .results = HIZ_DESC(hiz_array, .buffer = w->results));
    return hiz_query_aabbs(asked->pyramid,
                           HIZ_DESC(hiz_query_desc, .precision = asked->precision,
                                    .objects = asked->hierarchy ? NULL : objects,
                                    .hierarchy = asked->hierarchy, .test_count = asked->test_count,
                                    .outputs = asked->outputs ? asked->outputs : flags));
}

outcome time_query(bench *b, workload *w, const char *method, query asked)
{
    asked.boxes = w;
    return workload_measure(b, w, method, (timed_call){query_run, &asked});
}

hiz_hierarchy *hierarchy_of(bench *b, const workload *w)
{
    const hiz_objects *objects = HIZ_DESC(
        hiz_objects, .count = w->count, .bounds = HIZ_DESC(hiz_array, .memory = w->world->bounds));
    hiz_hierarchy *hierarchy = NULL;
    bench_succeeded(b, b->context, hiz_hierarchy_create(b->context, objects, &hierarchy));
    return hierarchy;
}

outcome check_hierarchy(bench *b, workload *w, query asked, uint32_t *tests)
{
    asked.boxes = w;
    asked.test_count = HIZ_DESC(hiz_array, .buffer = b->scratch);
    buffer_fill(b->scratch, 0);
    outcome counted = workload_check(b, w, "hierarchy", (timed_call){query_run, &asked});
    buffer_read(b->scratch, sizeof *tests, tests);
    counted.time.wrong |= !report_check(&b->report, *tests >= counted.kept,
                                        "hierarchy: %u tests keep %u boxes", *tests, counted.kept);
    return counted;
}

typedef struct {
    const workload *boxes;
    GLuint program, texture;
} kernel;

static hiz_status run_kernel(const void *data, uint32_t turn)
{
    const kernel *k = data;
    const workload *w = k->boxes;
    glUseProgram(k->program);
    glBindTexture(GL_TEXTURE_2D, k->texture);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, w->copies[turn % w->copy_count]);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, w->results);
    glDispatchCompute(workgroups_for(w->count, WORKGROUP_SIZE), 1, 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    return HIZ_OK;
}

outcome time_textbook(bench *b, workload *w)
{
    tutorial_chain chain = tutorial_create(b, w->size);
    tutorial_build(&chain, w->target.depth);
    const kernel textbook = {w, bench_program(b, bench_textbook_comp), chain.texture};
    glProgramUniform1ui(textbook.program, 0, w->count);
    glProgramUniform2i(textbook.program, 1, w->size.width, w->size.height);
    glProgramUniformMatrix4fv(textbook.program, 2, 1, GL_FALSE, w->matrix.raw[0]);
    const outcome measured =
        workload_measure(b, w, "textbook", (timed_call){run_kernel, &textbook});
    tutorial_destroy(&chain);
    return measured;
}

static bool check_sums(bench *b, const workload *w)
{
    for (uint32_t i = 0; i < w->count; i++) {
        uint32_t words[6];
        memcpy(words, &w->world->bounds[i], sizeof words);
        const uint32_t sum = words[0] + words[1] + words[2] + words[3] + words[4] + words[5];
        if (w->flags[i] != sum)
            return report_check(&b->report, false, "stream: box %u sums to %08x, not %08x", i,
                                w->flags[i], sum);
    }
    return true;
}

figure time_stream(bench *b, workload *w)
{
    const kernel stream = {w, bench_program(b, bench_stream_comp), 0};
    glProgramUniform1ui(stream.program, 0, w->count);
    run_kernel(&stream, 0);
    workload_read_results(w);
    return measure_gpu(b, (timed_call){run_kernel, &stream}, check_sums(b, w));
}
