/* libhiz shares the host's GL context. It must preserve the host's state and errors, and issue the
 * barriers that the host's reads need. */
#include "tests/support/api_script.h"
#include "tests/support/host_state.h"
#include "tests/support/recorded_context.h"

static void run_script_watching_state(state_filter *may_change)
{
    api_script *script = make_api_script();
    clutter_host_state();
    const host_state *before = record_host_state();
    for (const api_step *step = api_steps; step->name; step++) {
        assert_step_status(step, step->call(script), HIZ_OK);
        if (glGetError() != GL_NO_ERROR)
            fail_msg("%s raised a GL error", step->name);
        assert_host_state(before, may_change, step->name);
        if (step->check)
            step->check(script);
    }
    end_api_script(script);
    assert_host_state(before, may_change, "destroying the handles");
}

static void every_call_leaves_the_hosts_bindings(void **state)
{
    (void)state;
    run_script_watching_state(NULL);
}

static void creating_and_destroying_a_context_changes_no_state(void **state)
{
    (void)state;
    clutter_host_state();
    const host_state *before = record_host_state();
    const size_t mark = release_mark();
    use_new_context(0);
    assert_host_state(before, NULL, "hiz_context_create");
    release_since(mark);
    assert_host_state(before, NULL, "hiz_context_destroy");
}

static bool is_published(GLenum name, GLuint index)
{
    switch (name) {
    case GL_CURRENT_PROGRAM:
    case GL_ACTIVE_TEXTURE:
    case GL_COPY_WRITE_BUFFER_BINDING:
    case GL_TEXTURE_BINDING_2D:
    case GL_TEXTURE_BINDING_2D_ARRAY:
    case GL_TEXTURE_BINDING_2D_MULTISAMPLE:
    case GL_TEXTURE_BINDING_CUBE_MAP:
    case GL_SAMPLER_BINDING:
    case GL_UNIFORM_BUFFER_BINDING:
    case GL_UNIFORM_BUFFER_START:
    case GL_UNIFORM_BUFFER_SIZE:
        return index == 0;
    case GL_SHADER_STORAGE_BUFFER_BINDING:
    case GL_SHADER_STORAGE_BUFFER_START:
    case GL_SHADER_STORAGE_BUFFER_SIZE:
        return index <= 5;
    case GL_IMAGE_BINDING_NAME:
    case GL_IMAGE_BINDING_LEVEL:
    case GL_IMAGE_BINDING_LAYERED:
    case GL_IMAGE_BINDING_LAYER:
    case GL_IMAGE_BINDING_ACCESS:
    case GL_IMAGE_BINDING_FORMAT:
        return index <= 7;
    default:
        return false;
    }
}

static unsigned calls_of_a_frame(void)
{
    hiz_pyramid *pyramid = make_wall_pyramid();
    recorder.counts.calls = 0;
    rebuild_wall_pyramid(pyramid);
    return recorder.counts.calls;
}

static void without_restoring_only_the_published_state_changes(void **state)
{
    (void)state;
    const unsigned restoring = calls_of_a_frame();
    use_new_context(HIZ_CONTEXT_NO_STATE_RESTORE);
    assert_in_range(calls_of_a_frame(), 1, restoring - 1);
    run_script_watching_state(is_published);
}

static GLint integer(GLenum name)
{
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

static void a_context_that_does_not_restore_leaves_no_deleted_program_current(void **state)
{
    (void)state;
    const size_t mark = release_mark();
    use_new_context(HIZ_CONTEXT_NO_STATE_RESTORE);
    rebuild_wall_pyramid(make_wall_pyramid());
    assert_int_not_equal(integer(GL_CURRENT_PROGRAM), 0);
    release_since(mark);
    assert_int_equal(integer(GL_CURRENT_PROGRAM), 0);
}

static void the_hosts_gl_error_is_neither_swallowed_nor_blamed(void **state)
{
    (void)state;
    api_script *script = make_api_script();
    for (const api_step *step = api_steps; step->name; step++) {
        glEnable(GL_FLOAT);
        assert_step_status(step, step->call(script), HIZ_OK);
        assert_int_equal(glGetError(), GL_INVALID_ENUM);
    }
}

static bool is_unit_5_or_binding_2(GLenum name, GLuint index)
{
    if (name == GL_TEXTURE_BINDING_2D_ARRAY || name == GL_SAMPLER_BINDING)
        return index == 5;
    return index == 2 && (name == GL_UNIFORM_BUFFER_BINDING || name == GL_UNIFORM_BUFFER_START ||
                          name == GL_UNIFORM_BUFFER_SIZE);
}

static void binding_a_pyramid_changes_one_unit_and_one_binding(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    clutter_host_state();
    glBindSampler(5, make_sampler());
    const GLint hosts_texture = integer(GL_TEXTURE_BINDING_2D_ARRAY);
    const host_state *before = record_host_state();
    assert_ok(hiz_pyramid_bind(pyramid, 5, 2));
    assert_host_state(before, is_unit_5_or_binding_2, "hiz_pyramid_bind");
    glActiveTexture(GL_TEXTURE5);
    assert_int_not_equal(integer(GL_TEXTURE_BINDING_2D_ARRAY), hosts_texture);
    assert_int_equal(integer(GL_SAMPLER_BINDING), 0);
}

static void assert_barriers(const char *name, GLbitfield issued, GLbitfield needed)
{
    if (needed & ~issued)
        fail_msg("%s lacks barriers 0x%x", name, needed & ~issued);
}

#define ASSERT_READY(output, needed)                                                               \
    assert_barriers(#output, recorder_barriers_after_buffer((output).array.buffer), needed)

enum {
    READERS = GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT |
              GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_UNIFORM_BARRIER_BIT |
              GL_TEXTURE_FETCH_BARRIER_BIT
};

static void assert_output_set_ready(const output_set *out)
{
    ASSERT_READY(out->results, READERS);
    ASSERT_READY(out->mask, READERS);
    ASSERT_READY(out->totals, READERS);
    ASSERT_READY(out->indices, READERS | GL_ELEMENT_ARRAY_BARRIER_BIT);
    ASSERT_READY(out->index_count, READERS | GL_COMMAND_BARRIER_BIT);
    ASSERT_READY(out->commands, READERS | GL_COMMAND_BARRIER_BIT);
    if (out->draw_list.count)
        ASSERT_READY(out->draw_count, READERS | GL_COMMAND_BARRIER_BIT);
}

static void assert_batch_set_ready(const batch_set *out)
{
    ASSERT_READY(out->commands, READERS | GL_COMMAND_BARRIER_BIT);
    ASSERT_READY(out->instances, READERS);
    ASSERT_READY(out->bases, READERS);
    ASSERT_READY(out->levels, READERS);
    ASSERT_READY(out->report, READERS);
    if (!out->outputs.pairs)
        return;
    ASSERT_READY(out->counts, READERS | GL_COMMAND_BARRIER_BIT);
    ASSERT_READY(out->pairs, READERS);
    ASSERT_READY(out->pair_count, READERS | GL_COMMAND_BARRIER_BIT);
    ASSERT_READY(out->workgroups, READERS | GL_COMMAND_BARRIER_BIT);
}

static void dependent_work_is_behind_barriers(void **state)
{
    (void)state;
    api_script *script = make_api_script();
    watch_barriers();
    for (const api_step *step = api_steps; step->name; step++) {
        recorder_note_draw();
        assert_step_status(step, step->call(script), HIZ_OK);
        if (step->check)
            step->check(script);
        if (strcmp(step->name, "query_ranges") == 0)
            ASSERT_READY(script->range, READERS);
        if (strcmp(step->name, "query_casters") == 0)
            ASSERT_READY(script->intervals, READERS);
        if (strcmp(step->name, "query_town") == 0)
            assert_batch_set_ready(script->town_queried);
        if (strcmp(step->name, "replay_town") == 0)
            assert_batch_set_ready(script->town_replayed);
        if (strcmp(step->name, "query_town_casters") == 0)
            assert_batch_set_ready(script->town_casters);
    }
}

static void outputs_are_behind_their_readers_barriers(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    const box_set *all = make_box_set("VOXV");
    hiz_query_desc desc =
        *HIZ_DESC(hiz_query_desc, .objects = &all->objects, .history = make_history());
    const output_set *output_sets[] = {OUTPUT_SET(4, .ordered = true),
                                       OUTPUT_SET(4, .uncompacted = true),
                                       OUTPUT_SET(4, .ordered = false)};
    watch_barriers();

    desc.outputs = &output_sets[0]->outputs;
    assert_ok(hiz_query_aabbs(pyramid, &desc));
    assert_output_set_ready(output_sets[0]);

    desc.outputs = &output_sets[1]->outputs;
    assert_ok(hiz_history_replay(desc.history, &desc));
    assert_output_set_ready(output_sets[1]);

    const guarded test_count = make_guarded(1);
    assert_ok(hiz_query_aabbs(
        pyramid, HIZ_DESC(hiz_query_desc, .hierarchy = make_hierarchy(&all->objects),
                          .outputs = &output_sets[2]->outputs, .test_count = &test_count.array)));
    assert_output_set_ready(output_sets[2]);
    ASSERT_READY(test_count, READERS);
}

static void a_rebuild_is_behind_the_barriers_of_the_hosts_shaders(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_pyramid((hiz_pyramid_desc){
        .width = SCENE_SIZE, .height = SCENE_SIZE, .mipmap = HIZ_MIPMAP_HALF_SIZE});
    watch_barriers();
    rebuild_wall_pyramid(pyramid);

    hiz_pyramid_info info = {.struct_size = sizeof info};
    assert_ok(hiz_pyramid_get_info(pyramid, &info));
    assert_barriers("the mipmap", recorder_barriers_after_texture(info.mipmap_texture),
                    GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |
                        GL_TEXTURE_UPDATE_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT);

    GLint uniforms = 0;
    assert_ok(hiz_pyramid_bind(pyramid, 0, 1));
    glGetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, 1, &uniforms);
    assert_barriers("the storage",
                    recorder_barriers_after_texture(integer(GL_TEXTURE_BINDING_2D_ARRAY)),
                    GL_TEXTURE_FETCH_BARRIER_BIT);
    assert_barriers("the uniforms", recorder_barriers_after_buffer(uniforms),
                    GL_UNIFORM_BARRIER_BIT);
}

static hiz_status rebuild_from_texture(hiz_pyramid *pyramid, GLuint texture)
{
    return hiz_pyramid_rebuild(pyramid,
                               HIZ_DESC(hiz_rebuild_desc, .world_to_clip = scene_matrix()->m,
                                        .source = HIZ_DESC(hiz_depth_source, .name = texture)));
}

static void assert_frame_refused(hiz_pyramid *pyramid, const box_set *all, const char *words)
{
    const output_set *out = OUTPUT_SET(all->count, .with = WITH_ALL);
    const GLuint texture = make_depth_texture(GL_R32F, SCENE_SIZE, SCENE_SIZE, NULL);
    const host_state *before = record_host_state();
    assert_refused(query_into(pyramid, &all->objects, out), HIZ_ERROR_HOST_STATE, words);
    assert_refused(rebuild_from_texture(pyramid, texture), HIZ_ERROR_HOST_STATE, words);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    assert_host_state(before, NULL, "a refused frame");
    assert_output_set_unwritten(out);
}

static void end_transform_feedback(void *unused)
{
    (void)unused;
    glEndTransformFeedback();
}

static void transform_feedback_carries_on(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    const box_set *all = make_box_set("VO");
    glUseProgram(make_host_program());
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, make_buffer(NULL, 64));
    glBeginTransformFeedback(GL_POINTS);
    release_later(end_transform_feedback, NULL);
    for (int paused = 0; paused < 2; paused++) {
        if (paused)
            glPauseTransformFeedback();
        assert_ok(hiz_pyramid_invalidate(pyramid));
        rebuild_wall_pyramid(pyramid);
        assert_reasons(pyramid, "VO", .objects = &all->objects);
        assert_true(integer(GL_TRANSFORM_FEEDBACK_ACTIVE));
        assert_int_equal(integer(GL_TRANSFORM_FEEDBACK_PAUSED), paused);
    }
    glResumeTransformFeedback();
}

static void a_current_program_flagged_for_deletion_survives(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    const box_set *all = make_box_set("VO");
    const GLuint program = make_host_program();
    glUseProgram(program);
    glDeleteProgram(program);
    assert_frame_refused(pyramid, all, "delet");
    assert_true(glIsProgram(program));

    glUseProgram(0);
    rebuild_wall_pyramid(pyramid);
    assert_reasons(pyramid, "VO", .objects = &all->objects);
}

static unsigned dispatches_of_a_rebuild(uint32_t width, uint32_t height, uint32_t mipmap)
{
    const size_t mark = release_mark();
    hiz_pyramid *pyramid =
        make_pyramid((hiz_pyramid_desc){.width = width, .height = height, .mipmap = mipmap});
    const GLuint texture = make_depth_texture(GL_DEPTH_COMPONENT32F, width, height, NULL);
    recorder.counts.dispatches = 0;
    assert_ok(rebuild_from_texture(pyramid, texture));
    release_since(mark);
    return recorder.counts.dispatches;
}

static void a_rebuild_is_one_dispatch_and_its_mipmap_two_more(void **state)
{
    (void)state;
    /* The largest size has 13 levels, and an ES driver may have only 4 image units for them. */
    const unsigned mipmap_dispatches = fixture.options.es ? 4 : 2;
    const bool has_atomics = fixture.capabilities.features & HIZ_FEATURE_IMAGE_ATOMICS;
    const uint32_t sizes[][2] = {{1, 1}, {64, 64}, {640, 360}, {4096, 70}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const unsigned plain = dispatches_of_a_rebuild(sizes[i][0], sizes[i][1], HIZ_MIPMAP_NONE);
        assert_in_range(plain, 1, has_atomics ? 1 : 2);
        assert_in_range(dispatches_of_a_rebuild(sizes[i][0], sizes[i][1], HIZ_MIPMAP_FULL_SIZE),
                        plain, plain + mipmap_dispatches);
    }
}

static unsigned dispatches_of_a_frame(town_options options)
{
    const size_t mark = release_mark();
    const town_query query = {make_wall_pyramid(), .desc = {.precision = HIZ_PRECISION_COARSE,
                                                            .history = make_history()}};
    const town *t = make_detailed_town(options);
    const batch_set *out = make_full_batch_set(t);
    for (int frame = 0; frame < 2; frame++) {
        recorder.counts.dispatches = 0;
        assert_ok(run_replay(&query, &t->objects, &out->outputs));
        assert_ok(run_query(&query, &t->objects, &out->outputs));
    }
    release_since(mark);
    return recorder.counts.dispatches;
}

static void the_number_of_dispatches_does_not_depend_on_the_meshes(void **state)
{
    (void)state;
    const unsigned few = dispatches_of_a_frame((town_options){.mesh_count = 2});
    assert_true(few > 0);
    assert_int_equal(dispatches_of_a_frame((town_options){.mesh_count = 200}), few);
    assert_int_equal(dispatches_of_a_frame((town_options){.mesh_count = 5000}), few);
    assert_int_equal(dispatches_of_a_frame((town_options){.most_clusters = 1000}), few);
}

/* The resize deletes objects that are still bound, so it must not restore those bindings. */
static void storage_that_is_still_bound_can_be_replaced(void **state)
{
    (void)state;
    hiz_pyramid *pyramid =
        make_pyramid((hiz_pyramid_desc){.width = 8, .height = 8, .mipmap = HIZ_MIPMAP_FULL_SIZE});
    assert_ok(hiz_pyramid_bind(pyramid, 0, 0));
    glBindTexture(GL_TEXTURE_2D, pyramid_info(pyramid).mipmap_texture);
    assert_ok(hiz_pyramid_resize(pyramid, SCENE_SIZE, SCENE_SIZE));
    assert_int_equal(glGetError(), GL_NO_ERROR);
    assert_int_equal(integer(GL_TEXTURE_BINDING_2D), 0);
    rebuild_wall_pyramid(pyramid);
    assert_reasons(pyramid, "VO", .objects = &make_box_set("VO")->objects);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        OPENGL_TEST(every_call_leaves_the_hosts_bindings),
        OPENGL_TEST(creating_and_destroying_a_context_changes_no_state),
        OPENGL_TEST(without_restoring_only_the_published_state_changes),
        OPENGL_TEST(a_context_that_does_not_restore_leaves_no_deleted_program_current),
        OPENGL_TEST(the_hosts_gl_error_is_neither_swallowed_nor_blamed),
        OPENGL_TEST(binding_a_pyramid_changes_one_unit_and_one_binding),
        OPENGL_TEST(dependent_work_is_behind_barriers),
        OPENGL_TEST(outputs_are_behind_their_readers_barriers),
        OPENGL_TEST(a_rebuild_is_behind_the_barriers_of_the_hosts_shaders),
        OPENGL_TEST(transform_feedback_carries_on),
        OPENGL_TEST(a_current_program_flagged_for_deletion_survives),
        OPENGL_TEST(a_rebuild_is_one_dispatch_and_its_mipmap_two_more),
        OPENGL_TEST(the_number_of_dispatches_does_not_depend_on_the_meshes),
        OPENGL_TEST(storage_that_is_still_bound_can_be_replaced),
    };
    return RUN_RECORDED_TESTS(tests);
}
