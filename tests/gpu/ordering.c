/* The host may update its buffers as soon as a call returns. Only a real GPU can reorder that
 * update, so the recorder also models NVIDIA's driver, which waits only for buffers that are still
 * bound. */
#include "tests/support/api_script.h"
#include "tests/support/recorded_context.h"

enum { FIRST_SPARE = 48, MANY = 70 };

static bool is_software(void)
{
    return strstr((const char *)glGetString(GL_RENDERER), "llvmpipe");
}

/* Queues some milliseconds of work, so that what follows has to wait. */
static void keep_gpu_busy(void)
{
    const GLuint program = make_program(
        make_shader(GL_COMPUTE_SHADER,
                    TEXTS("layout(local_size_x = 1) in;\n"
                          "layout(std430, binding = 0) buffer Work { uint rounds, result; };\n"
                          "void main() {\n"
                          "    uint x = result;\n"
                          "    for (uint i = 0u, end = rounds; i < end; i++) x = x * x + i;\n"
                          "    result = x;\n"
                          "}\n")),
        0);
    glUseProgram(program);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0,
                     ARRAY_OF(WORDS(is_software() ? 1000 : 1 << 23, 3))->buffer);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    glUseProgram(0);
}

typedef struct {
    box_set *boxes;
    hiz_array transforms, indices;
    output_set *out;
    guarded erased; /* the host overwrites it after the query has written it */
} frame;

static void make_frame(frame *f)
{
    f->boxes = make_box_set("VOXV");
    f->transforms = *ARRAY_OF(identity_matrix.m);
    f->indices = *ARRAY_OF(WORDS(0, 0, 0, 0));
    f->boxes->objects.transforms = &f->transforms;
    f->boxes->objects.transform_indices = &f->indices;
    f->boxes->objects.transform_layout = HIZ_TRANSFORM_4X4_COLUMN_MAJOR;
    f->boxes->objects.transform_count = 1;
    f->out = OUTPUT_SET(4, .with = WITH_RESULTS | WITH_DRAWS);
    f->erased = make_guarded(1);
    f->out->outputs.mask = &f->erased.array;
}

static void overwrite(const hiz_array *array, size_t bytes)
{
    write_buffer(array->buffer, array->offset, memset(scratch(bytes, 1), 0x7F, bytes), bytes);
}

/* The test uses more buffers than there are spare bindings, so some buffers lose their binding. */
static void updates_do_not_overtake_queued_queries(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    frame *frames = scratch(MANY, sizeof *frames);
    for (int i = 0; i < MANY; i++)
        make_frame(&frames[i]);
    assert_ok(hiz_pyramid_warm_up(pyramid, NULL,
                                  HIZ_DESC(hiz_query_desc, .objects = &frames->boxes->objects,
                                           .outputs = &frames->out->outputs)));
    for (int first = 0, batch = 1; first + batch <= MANY; first += batch, batch += 4) {
        glFinish();
        keep_gpu_busy();
        for (frame *f = frames + first; f < frames + first + batch; f++)
            assert_ok(query_into(pyramid, &f->boxes->objects, f->out));
        for (frame *f = frames + first; f < frames + first + batch; f++) {
            overwrite(&f->boxes->bounds, 4 * sizeof(box));
            overwrite(&f->transforms, sizeof(matrix));
            overwrite(&f->indices, 4 * sizeof(uint32_t));
            overwrite(&f->out->templates, 4 * 20);
            overwrite(&f->erased.array, sizeof(uint32_t));
        }
        for (frame *f = frames + first; f < frames + first + batch; f++) {
            f->out->outputs.mask = NULL;
            assert_output_set(f->out, f->boxes->reasons);
            assert_int_equal(*read_guarded(&f->erased), 0x7F7F7F7F);
        }
    }
}

static GLint integer(GLenum name)
{
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

static GLuint bound_at(GLint binding)
{
    GLint buffer = 0;
    glGetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, binding, &buffer);
    return buffer;
}

static unsigned spares_in_use(void)
{
    unsigned count = 0;
    for (GLint i = FIRST_SPARE; i < integer(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS); i++)
        count += bound_at(i) != 0;
    return count;
}

/* Switches to a new context that sees this driver's version with another vendor's name. */
static void imitate_driver(const char *vendor)
{
    char *version = scratch(64, 1);
    const int number = epoxy_gl_version();
    (void)snprintf(version, 64, "%s%d.%d %s", fixture.options.es ? "OpenGL ES " : "", number / 10,
                   number % 10, vendor);
    set_quirks((recorder_quirks){.version = version});
    use_new_context(0);
    watch_barriers();
}

static void assert_in_order(const hiz_array *array)
{
    if (recorder_may_be_overtaken(array->buffer))
        fail_msg("an update of buffer %u could overtake a dispatch", array->buffer);
}

static void assert_output_set_in_order(const output_set *out)
{
    const guarded *all[] = {&out->results,     &out->mask,     &out->totals,    &out->indices,
                            &out->index_count, &out->commands, &out->draw_count};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        assert_in_order(&all[i]->array);
    assert_in_order(&out->templates);
}

static void assert_batch_set_in_order(const batch_set *out)
{
    const town *t = out->town;
    const hiz_batch_list *batches = &out->batch_list;
    const hiz_index_list *subset = t->objects.subset;
    /* clang-format off */
    const hiz_array *all[] = {
        t->objects.bounds, t->objects.transforms, t->objects.mesh_indices,
        subset ? subset->indices : NULL, subset ? subset->count : NULL,
        t->meshes.level_ranges, t->meshes.level_errors,
        t->clusters.ranges, t->clusters.bounds, t->clusters.cones,
        batches->templates, batches->commands, batches->instances, batches->counts, batches->groups,
        batches->group_ranges, batches->bases, batches->instance_ranges,
        &out->pairs.array, &out->pair_count.array, &out->workgroups.array,
        &out->levels.array, &out->report.array};
    /* clang-format on */
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (all[i] && all[i]->buffer)
            assert_in_order(all[i]);
}

static void every_buffer_of_every_call_stays_in_order(void **state)
{
    (void)state;
    imitate_driver("NVIDIA");
    api_script *script = make_api_script();
    const output_set *output_sets[] = {script->plain,    script->from_memory,  script->draws_only,
                                       script->replayed, script->with_history, script->from_bvh,
                                       script->casters};
    for (const api_step *step = api_steps; step->name; step++) {
        assert_step_status(step, step->call(script), HIZ_OK);
        for (size_t i = 0; i < COUNT_OF(output_sets); i++)
            assert_output_set_in_order(output_sets[i]);
        assert_batch_set_in_order(script->subset_batches);
        assert_batch_set_in_order(script->town_queried);
        assert_batch_set_in_order(script->town_replayed);
        assert_batch_set_in_order(script->town_casters);
        assert_in_order(&script->boxes->bounds);
        assert_in_order(&script->range.array);
        assert_in_order(&script->intervals.array);
        assert_in_order(&(hiz_array){.buffer = script->rectangle});
    }
}

static void other_drivers_pay_nothing(void **state)
{
    (void)state;
    imitate_driver("Mesa");
    hiz_pyramid *pyramid = make_wall_pyramid();
    const box_set *all = make_box_set("VO");
    recorder.counts.copies = 0;
    assert_reasons(pyramid, "VO", .objects = &all->objects);
    assert_int_equal(recorder.counts.copies, 0);
    assert_int_equal(spares_in_use(), 0);
    assert_true(recorder_may_be_overtaken(all->bounds.buffer));
}

static void a_buffer_costs_a_copy_only_when_it_gives_up_its_binding(void **state)
{
    (void)state;
    box_set *box_sets[MANY];
    for (int i = 0; i < MANY; i++)
        box_sets[i] = make_box_set("VO");
    const output_set *out = OUTPUT_SET(2, .with = WITH_RESULTS);
    const bool has_spares = integer(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS) > FIRST_SPARE + 4;
    const size_t mark = release_mark();
    imitate_driver("NVIDIA");
    hiz_pyramid *pyramid = make_wall_pyramid();
    recorder.counts.copies = 0;
    for (int i = 0; i < 8; i++)
        assert_ok(query_into(pyramid, &box_sets[i % 2]->objects, out));
    assert_int_equal(recorder.counts.copies, has_spares ? 0 : 16);

    for (int i = 0; i < MANY; i++)
        assert_ok(query_into(pyramid, &box_sets[i]->objects, out));
    for (int i = 0; i < MANY; i++)
        assert_in_order(&box_sets[i]->bounds);
    assert_output_set(out, box_sets[0]->reasons);
    release_since(mark);
    assert_int_equal(spares_in_use(), 0);
}

static void the_hosts_own_high_bindings_are_left_alone(void **state)
{
    (void)state;
    const box_set *all = make_box_set("VO");
    const GLint end = integer(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS);
    const size_t mark = release_mark();
    imitate_driver("NVIDIA");
    hiz_pyramid *pyramid = make_wall_pyramid();
    assert_reasons(pyramid, "VO", .objects = &all->objects);
    /* The host takes every spare binding, including the one where libhiz left this buffer. */
    for (GLint i = FIRST_SPARE; i < end; i++)
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, i, all->bounds.buffer);
    const box_set *other = make_box_set("OV");
    assert_reasons(pyramid, "OV", .objects = &other->objects);
    assert_in_order(&other->bounds);
    release_since(mark);
    for (GLint i = FIRST_SPARE; i < end; i++)
        assert_int_equal(bound_at(i), all->bounds.buffer);
}

static void a_buffer_that_is_mapped_or_emptied_gives_up_its_binding_without_an_error(void **state)
{
    (void)state;
    const box_set *mapped = make_box_set("VO"), *emptied = make_box_set("VO");
    const size_t mark = release_mark();
    imitate_driver("NVIDIA");
    hiz_pyramid *pyramid = make_wall_pyramid();
    assert_reasons(pyramid, "VO", .objects = &mapped->objects);
    assert_reasons(pyramid, "VO", .objects = &emptied->objects);
    glBindBuffer(GL_ARRAY_BUFFER, emptied->bounds.buffer);
    glBufferData(GL_ARRAY_BUFFER, 0, NULL, GL_STATIC_DRAW);
    glBindBuffer(GL_ARRAY_BUFFER, mapped->bounds.buffer);
    assert_non_null(glMapBufferRange(GL_ARRAY_BUFFER, 0, 4, GL_MAP_READ_BIT));
    release_since(mark);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    assert_int_equal(spares_in_use(), 0);
    assert_true(glUnmapBuffer(GL_ARRAY_BUFFER));
}

static void a_failed_wait_is_an_error_and_loses_no_ticket(void **state)
{
    (void)state;
    hiz_readback *ring = make_readback(1);
    assert_ok(hiz_query_aabbs(make_wall_pyramid(),
                              HIZ_DESC(hiz_query_desc, .objects = &make_box_set("VO")->objects,
                                       .outputs = HIZ_DESC(hiz_outputs, .readback = ring))));
    hiz_ticket ticket = {.struct_size = sizeof ticket};
    set_quirks((recorder_quirks){.fails_waits = true});
    assert_refused(hiz_readback_poll(ring, &ticket), HIZ_ERROR_DRIVER, "fence");
    assert_refused(hiz_readback_wait(ring, UINT64_MAX, &ticket), HIZ_ERROR_DRIVER, "fence");
    assert_null(ticket.results);
    set_quirks((recorder_quirks){0});
    assert_ok(hiz_readback_wait(ring, UINT64_MAX, &ticket));
    assert_memory_equal(ticket.results, WORDS(1, 0), 2 * sizeof(uint32_t));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OPENGL_TEST(updates_do_not_overtake_queued_queries),
        OPENGL_TEST(every_buffer_of_every_call_stays_in_order),
        OPENGL_TEST(other_drivers_pay_nothing),
        OPENGL_TEST(a_buffer_costs_a_copy_only_when_it_gives_up_its_binding),
        OPENGL_TEST(the_hosts_own_high_bindings_are_left_alone),
        OPENGL_TEST(a_buffer_that_is_mapped_or_emptied_gives_up_its_binding_without_an_error),
        OPENGL_TEST(a_failed_wait_is_an_error_and_loses_no_ticket),
    };
    return RUN_RECORDED_TESTS(tests);
}
