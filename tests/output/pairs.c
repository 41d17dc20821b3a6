/* Pairs of an instance and a cluster, their workgroups, and counts of one word. */
#include "tests/support/town/checks.h"

static void pairs_come_alone_or_with_the_same_batches(void **state)
{
    (void)state;
    const town_query query = coarse_query();
    const town *t = TOWN(.seed = 1, .has_levels = true, .has_clusters = true);
    const batch_set_options forms[] = {
        {.has_no_batches = true, .is_alone = true},
        {.has_no_batches = true, .gap = 1, .pairs_per_workgroup = 32},
        {.has_no_batches = true, .has_one_word_count = true, .pairs_per_workgroup = UINT32_MAX},
        {.has_pairs = true, .pairs_per_workgroup = 7},
        {.has_pairs = true, .has_one_word_count = true, .group_count = 2, .gap = 2}};
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        assert_culls(&query, make_batch_set(t, forms[i]));

    batch_set *out = BATCH_SET(t, .has_no_batches = true);
    out->pair_list.workgroups = NULL;
    assert_culls(&query, out);
    assert_int_equal(*read_guarded(&out->workgroups), GUARD_WORD);
}

static void workgroups_take_more_rows_past_65535(void **state)
{
    (void)state;
    const town_query query = coarse_query();
    assert_ok(hiz_pyramid_invalidate(query.pyramid));
    town *t = TOWN(.count = 258, .mesh_count = 2, .most_clusters = 255, .has_clusters = true);
    t->clusters.count = 255;
    t->cluster_ranges[0] = (range){0, 255};
    memset(t->mesh_indices, 0, t->objects.count * sizeof *t->mesh_indices);
    t->mesh_indices[257] = 1;
    for (uint32_t extra = 0; extra < 2; extra++) {
        t->cluster_ranges[1] = (range){0, extra};
        upload_town(t);
        const batch_set *out = BATCH_SET(t, .has_no_batches = true);
        if (is_refused(&query, out))
            return;
        assert_ok(run_query(&query, &t->objects, &out->outputs));
        assert_int_equal(read_pairs(out).count, 65535 + extra);
        assert_int_equal(read_guarded(&out->workgroups)[1], 1 + extra);
    }
}

static const char copy_compute[] =
    "layout(local_size_x = 8) in;\n"
    "layout(std430, binding = 0) readonly buffer Pairs { uint pairs[]; };\n"
    "layout(std430, binding = 1) readonly buffer Count { uint count[]; };\n"
    "layout(std430, binding = 2) writeonly buffer Copy { uvec2 copy[]; };\n"
    "uniform uint guards;\n"
    "void main() {\n"
    "    uint i = gl_GlobalInvocationID.x, at = guards + 2u * i;\n"
    "    if (i < count[guards]) copy[i] = uvec2(pairs[at], pairs[at + 1u]);\n"
    "}\n";

static void an_indirect_dispatch_reaches_every_pair(void **state)
{
    (void)state;
    const town_query query = coarse_query();
    const town *t = TOWN(.seed = 2, .has_clusters = true);
    const batch_set *out = BATCH_SET(t, .has_no_batches = true, .pairs_per_workgroup = 8);
    if (is_refused(&query, out))
        return;
    const town_answers answers = reference_answers(&query, t);
    assert_in_range(answers.needed.count, 9, answers.clusters - 1);
    const size_t bytes = answers.needed.count * sizeof(pair);
    const GLuint copy = make_buffer(scratch(bytes, 1), bytes);
    const GLuint program = make_program(make_shader(GL_COMPUTE_SHADER, TEXTS(copy_compute)), 0);
    glUseProgram(program);
    glUniform1ui(glGetUniformLocation(program, "guards"), GUARD_COUNT);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, out->pairs.array.buffer);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, out->pair_count.array.buffer);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, copy);
    glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, out->workgroups.array.buffer);

    assert_ok(run_query(&query, &t->objects, &out->outputs));
    glDispatchComputeIndirect((GLintptr)out->workgroups.array.offset);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    assert_same_pairs(make_pair_set(read_buffer(copy, 0, bytes), answers.needed.count),
                      answers.needed);
}

/* The count is the instanceCount of a command, and the word after it must survive. */
static void assert_one_word_count(hiz_pyramid *pyramid, const box_set *all, output_set *out,
                                  uint32_t wanted)
{
    const guarded command = make_guarded(4);
    hiz_array count = command.array;
    count.offset += 4;
    const bool of_draws = out->outputs.draws;
    *(of_draws ? &out->draw_list.flags : &out->index_list.flags) |= HIZ_LIST_ONE_WORD_COUNT;
    *(of_draws ? &out->draw_list.count : &out->index_list.count) = &count;
    assert_ok(query_into(pyramid, &all->objects, out));
    assert_memory_equal(read_guarded(&command), WORDS(GUARD_WORD, wanted, GUARD_WORD, GUARD_WORD),
                        4 * sizeof(uint32_t));
    const uint32_t *entries = read_guarded(of_draws ? &out->commands : &out->indices);
    for (uint32_t i = 0; i < wanted; i++)
        assert_int_equal(all->reasons[of_draws ? entries[5 * i] / 64 : entries[i]],
                         HIZ_REASON_VISIBLE);
}

static void a_lists_count_may_be_one_word(void **state)
{
    (void)state;
    hiz_pyramid *pyramid = make_wall_pyramid();
    const box_set *all = make_random_box_set(3000, 1);
    uint32_t visible = 0;
    for (uint32_t i = 0; i < all->count; i++)
        visible += all->reasons[i] == HIZ_REASON_VISIBLE;
    const uint32_t lists = fixture.capabilities.max_storage_blocks < 5 ? 1 : 2;
    for (uint32_t i = 0; i < 8 * lists; i++) {
        const uint32_t capacity = i & 1 ? 100 : 0;
        const uint32_t with = (i & 8 ? WITH_DRAWS : WITH_INDICES) | (i & 4 ? WITH_TOTALS : 0);
        assert_one_word_count(pyramid, all,
                              OUTPUT_SET(all->count, .with = with, .ordered = i & 2,
                                         .capacity = capacity, .precision = HIZ_PRECISION_COARSE),
                              capacity ? capacity : visible);
    }
    assert_one_word_count(pyramid, make_box_set(""), OUTPUT_SET(0, .with = WITH_INDICES), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(pairs_come_alone_or_with_the_same_batches),
        TEST(workgroups_take_more_rows_past_65535),
        TEST(an_indirect_dispatch_reaches_every_pair),
        TEST(a_lists_count_may_be_one_word),
    };
    return RUN_TESTS(tests);
}
