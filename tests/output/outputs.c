/* Tests every kind of query output, alone and in combination. */
#include "tests/support/output_set.h"

static void assert_outputs(hiz_pyramid *pyramid, uint32_t count, output_set_options options)
{
    const size_t mark = release_mark();
    const box_set *all = make_random_box_set(count, count);
    const output_set *out = make_output_set(count, options);
    assert_ok(query_into(pyramid, &all->objects, out));
    assert_output_set(out, all->reasons);
    release_since(mark);
}

/* The test writes a list itself if that is the only output, so each list is also tried alone. */
static void assert_lists(hiz_pyramid *pyramid, uint32_t count, output_set_options options)
{
    assert_outputs(pyramid, count, options);
    options.precision = HIZ_PRECISION_FAST;
    for (options.with = WITH_INDICES; options.with <= WITH_DRAWS; options.with *= 2)
        assert_outputs(pyramid, count, options);
}

static void results_are_flags_by_default(void **state)
{
    (void)state;
    const hiz_query_desc desc = {.objects = &make_box_set("VOXV")->objects};
    hiz_pyramid *pyramid = make_wall_pyramid();
    const uint32_t formats[] = {HIZ_RESULT_DEFAULT, HIZ_RESULT_FLAG, HIZ_RESULT_VIEW_BITS};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        assert_memory_equal(query_words(pyramid, desc, 4, formats[i]), WORDS(1, 0, 0, 1), 16);
}

static void several_views_give_bits_or_the_lowest_reason(void **state)
{
    (void)state;
    const box boxes[] = {box_for(HIZ_REASON_VISIBLE),      box_for(HIZ_REASON_OCCLUDED),
                         box_for(HIZ_REASON_OUTSIDE),      {{10, 20, 0.5F}, {110, 24, 0.6F}},
                         {{74, 20, 0.5F}, {78, 24, 0.6F}}, {{200, 20, 0.5F}, {204, 24, 0.6F}}};
    hiz_pyramid *pyramid = make_three_views();
    const hiz_objects *objects = HIZ_DESC(hiz_objects, .count = 6, .bounds = ARRAY_OF(boxes));
    hiz_query_desc desc = {.objects = objects};
    assert_memory_equal(query_words(pyramid, desc, 6, HIZ_RESULT_VIEW_BITS),
                        WORDS(1, 2, 4, 7, 0, 0), 24);
    assert_memory_equal(query_words(pyramid, desc, 6, HIZ_RESULT_FLAG), WORDS(1, 1, 1, 1, 0, 0),
                        24);
    assert_reasons(pyramid, "VVVVOX", .objects = objects);

    desc.view_mask = 6;
    assert_memory_equal(query_words(pyramid, desc, 6, HIZ_RESULT_VIEW_BITS),
                        WORDS(0, 2, 4, 6, 0, 0), 24);
    assert_reasons(pyramid, "OVXVXX", .objects = objects, .view_mask = 2);

    output_set *out = OUTPUT_SET(6, .ordered = true);
    out->outputs.result_format = HIZ_RESULT_VIEW_BITS;
    assert_ok(query_into(pyramid, objects, out));
    out->outputs.results = NULL;
    assert_output_set(out, parse_reasons("VVVVOX"));
}

static void every_combination_of_outputs(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    for (uint32_t precision = HIZ_PRECISION_FAST; precision <= HIZ_PRECISION_TIGHT; precision++)
        for (uint32_t with = 1; with <= WITH_ALL; with++)
            assert_outputs(pyramid, 300,
                           (output_set_options){.with = with, .precision = precision});
}

static void one_list_may_be_ordered_and_the_other_not(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    const box_set *all = make_random_box_set(3000, 1);
    for (int draws_ordered = 0; draws_ordered < 2; draws_ordered++) {
        output_set *out = OUTPUT_SET(all->count, .ordered = true);
        *(draws_ordered ? &out->index_list.flags : &out->draw_list.flags) = 0;
        assert_ok(query_into(pyramid, &all->objects, out));
        out->options.ordered = false;
        assert_output_set(out, all->reasons);
        out->options.ordered = true;
        if (draws_ordered)
            out->outputs.indices = NULL;
        else
            out->outputs.draws = NULL;
        assert_output_set(out, all->reasons);
    }
}

static void outputs_inside_the_hosts_structs(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    for (uint32_t gap = 1; gap < 4; gap++)
        assert_lists(
            pyramid, 333,
            (output_set_options){.gap = gap, .ordered = gap == 2, .uncompacted = gap == 3});
}

static void lists_cross_many_workgroups(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    const uint32_t counts[] = {0, 1, 127, 128, 129, 255, 257, 1025, 70001};
    for (size_t i = 0; i < 2 * COUNT_OF(counts); i++)
        assert_lists(pyramid, counts[i / 2], (output_set_options){.ordered = i % 2, .base = 1000});
}

static void overflow_is_reported_and_never_written(void **state)
{
    (void)state;
    enum { COUNT = 900 };
    hiz_pyramid *pyramid = make_wall_pyramid();
    const box_set *all = make_random_box_set(COUNT, COUNT);
    uint32_t visible = 0;
    for (uint32_t i = 0; i < COUNT; i++)
        visible += all->reasons[i] == HIZ_REASON_VISIBLE;
    const uint32_t capacities[] = {1, 100, visible - 1, visible, visible + 1, 2 * COUNT};
    for (size_t i = 0; i < 2 * COUNT_OF(capacities); i++)
        assert_lists(pyramid, COUNT,
                     (output_set_options){.capacity = capacities[i / 2], .ordered = i % 2});
}

static void commands_of_any_length(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    const uint32_t lengths[] = {4, 5, 6, 64};
    for (size_t i = 0; i < 2 * COUNT_OF(lengths); i++)
        assert_lists(pyramid, 200,
                     (output_set_options){.with = WITH_DRAWS,
                                          .command_words = lengths[i / 2],
                                          .uncompacted = i % 2});
}

static void templates_may_come_from_memory(void **state)
{
    (void)state;
    const box_set *all = make_box_set("OVXV");
    for (uint32_t precision = HIZ_PRECISION_FAST; precision <= HIZ_PRECISION_TIGHT; precision++) {
        output_set *out = OUTPUT_SET(4, .with = WITH_DRAWS, .precision = precision);
        out->templates.memory = read_buffer(out->templates.buffer, 0, 4 * 20);
        out->templates.buffer = 0;
        assert_ok(query_into(make_wall_pyramid(), &all->objects, out));
        assert_output_set(out, all->reasons);
    }
}

static void a_lone_list_follows_every_option(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    box_set *all = make_box_set("VOXVV");
    const struct {
        hiz_query_desc desc;
        const hiz_array *live_count;
        const char *reasons;
    } cases[] = {{{.precision = HIZ_PRECISION_COARSE}, NULL, "VOXVV"},
                 {{.precision = HIZ_PRECISION_FAST, .padding = 32}, NULL, "VVXVV"},
                 {{.precision = HIZ_PRECISION_FAST, .min_size = 32}, NULL, "SSXSS"},
                 {{.precision = HIZ_PRECISION_FAST}, ARRAY_OF(WORDS(4)), "VOXVO"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const output_set *out = OUTPUT_SET(all->count, .with = WITH_INDICES);
        hiz_query_desc desc = cases[i].desc;
        desc.struct_size = sizeof desc;
        desc.objects = &all->objects;
        desc.outputs = &out->outputs;
        all->objects.live_count = cases[i].live_count;
        assert_ok(hiz_query_aabbs(pyramid, &desc));
        assert_output_set(out, parse_reasons(cases[i].reasons));
    }
}

static void counters_start_again_with_each_query(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    const output_set *out = OUTPUT_SET(4, .ordered = true);
    assert_ok(query_into(pyramid, &make_box_set("OOVX")->objects, out));
    assert_ok(query_into(pyramid, &make_box_set("XXOO")->objects, out));
    assert_memory_equal(read_guarded(&out->index_count), WORDS(0, 0), 8);
    assert_int_equal(read_guarded(&out->mask)[0], 0);
    assert_ok(query_into(pyramid, &make_box_set("VVOV")->objects, out));
    assert_output_set(out, parse_reasons("VVOV"));
}

static void all_arrays_may_share_one_buffer(void **state)
{
    (void)state;
    struct arena {
        box boxes[3];
        uint32_t results[3], mask, totals[HIZ_TOTALS_WORDS], count[2], indices[3];
    } arena = {0};
    memcpy(arena.boxes, make_box_set("OVV")->boxes, sizeof arena.boxes);
    const GLuint buffer = make_buffer(&arena, sizeof arena);
#define PART(field) HIZ_DESC(hiz_array, .buffer = buffer, .offset = offsetof(struct arena, field))
    assert_ok(hiz_query_aabbs(
        make_wall_pyramid(),
        HIZ_DESC(
            hiz_query_desc, .objects = HIZ_DESC(hiz_objects, .count = 3, .bounds = PART(boxes)),
            .outputs = HIZ_DESC(
                hiz_outputs, .results = PART(results), .mask = PART(mask), .totals = PART(totals),
                .indices = HIZ_DESC(hiz_index_list, .flags = HIZ_LIST_ORDERED,
                                    .indices = PART(indices), .count = PART(count))))));
    struct arena wanted = {
        .results = {0, 1, 1}, .mask = 6, .totals = {0, 2, 1}, .count = {2, 2}, .indices = {1, 2}};
    memcpy(wanted.boxes, arena.boxes, sizeof arena.boxes);
    assert_memory_equal(read_buffer(buffer, 0, sizeof arena), &wanted, sizeof wanted);
}

enum { DRAWN = 40 };

/* Vertex i lights pixel i of the bottom row. */
static void prepare_drawing(void)
{
    glUseProgram(make_program(
        make_shader(
            GL_VERTEX_SHADER,
            TEXTS("void main() {\n"
                  "    gl_PointSize = 1.0;\n"
                  "    gl_Position = vec4((float(gl_VertexID) + 0.5) / 20.0 - 1.0, 0, 0, 1);\n"
                  "}")),
        make_shader(GL_FRAGMENT_SHADER, TEXTS("out vec4 lit; void main() { lit = vec4(1); }"))));
    glBindFramebuffer(GL_FRAMEBUFFER, make_framebuffer());
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                              make_renderbuffer(GL_RGBA8, DRAWN, 1, 0));
    glViewport(0, 0, DRAWN, 1);
    glClearBufferfv(GL_COLOR, 0, FLOATS(0, 0, 0, 0));
    glBindVertexArray(make_vertex_array());
    uint32_t elements[DRAWN];
    for (uint32_t i = 0; i < DRAWN; i++)
        elements[i] = i;
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, make_buffer(elements, sizeof elements));
}

static void draw_commands(const output_set *out, bool indexed)
{
    const char *first = (const char *)(uintptr_t)out->commands.array.offset;
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, out->commands.array.buffer);
    if (out->draw_list.count && epoxy_has_gl_extension("GL_ARB_indirect_parameters")) {
        const GLintptr count = (GLintptr)out->draw_count.array.offset;
        glBindBuffer(GL_PARAMETER_BUFFER_ARB, out->draw_count.array.buffer);
        if (indexed)
            glMultiDrawElementsIndirectCountARB(GL_POINTS, GL_UNSIGNED_INT, first, count, DRAWN, 0);
        else
            glMultiDrawArraysIndirectCountARB(GL_POINTS, first, count, DRAWN, 0);
        /* Mesa 22.3 would also apply this buffer's count to plain indirect draws. */
        glBindBuffer(GL_PARAMETER_BUFFER_ARB, 0);
        return;
    }
    const uint32_t count = out->draw_list.count ? read_guarded(&out->draw_count)[0] : DRAWN;
    for (uint32_t i = 0; i < count; i++) {
        if (indexed)
            glDrawElementsIndirect(GL_POINTS, GL_UNSIGNED_INT, first + 20 * i);
        else
            glDrawArraysIndirect(GL_POINTS, first + 16 * i);
    }
}

static void the_commands_draw_the_visible_objects(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    for (int mode = 0; mode < 4; mode++) {
        const bool indexed = mode % 2;
        const box_set *all = make_random_box_set(DRAWN, mode);
        const uint32_t bytes = indexed ? 20 : 16;
        const output_set *out = OUTPUT_SET(DRAWN, .with = WITH_DRAWS, .command_words = bytes / 4,
                                           .uncompacted = mode / 2);
        for (uint32_t i = 0; i < DRAWN; i++)
            write_buffer(out->templates.buffer, i * bytes, WORDS(1, 1, i, 0, 0), bytes);
        prepare_drawing();
        assert_ok(query_into(pyramid, &all->objects, out));
        draw_commands(out, indexed);

        uint8_t pixels[DRAWN][4];
        glReadPixels(0, 0, DRAWN, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        for (uint32_t i = 0; i < DRAWN; i++)
            assert_int_equal(pixels[i][0], all->reasons[i] == HIZ_REASON_VISIBLE ? 255 : 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(results_are_flags_by_default),
        TEST(several_views_give_bits_or_the_lowest_reason),
        TEST(every_combination_of_outputs),
        TEST(one_list_may_be_ordered_and_the_other_not),
        TEST(outputs_inside_the_hosts_structs),
        TEST(lists_cross_many_workgroups),
        TEST(overflow_is_reported_and_never_written),
        TEST(commands_of_any_length),
        TEST(templates_may_come_from_memory),
        TEST(a_lone_list_follows_every_option),
        TEST(counters_start_again_with_each_query),
        TEST(all_arrays_may_share_one_buffer),
        TEST(the_commands_draw_the_visible_objects),
    };
    return RUN_TESTS(tests);
}
