#include "tests/core/validation_sizes.h"

#include "tests/core/validation_args.h"
#include "tests/core/validation_meshes.h"
#include "tests/support/tickets.h"

/* Copies the descriptor as a host built against a newer header would pass it, two words longer. */
static void *lengthened(const void *desc, uint32_t last_word)
{
    uint32_t size = 0;
    memcpy(&size, desc, sizeof size);
    uint32_t *words = scratch(size + 8, 1);
    memcpy(words, desc, size);
    words[0] = size + 8;
    words[size / 4 + 1] = last_word;
    return words;
}

/* Copies the descriptor as a host built against an older header would pass it. The allocation ends
 * where the descriptor does, so that AddressSanitizer sees any read past it. */
static void *shortened(const void *desc, uint32_t size)
{
    uint32_t *words = scratch(size, 1);
    memcpy(words, desc, size);
    words[0] = size;
    return words;
}
#define BEFORE(type, field, desc) ((type *)shortened(desc, offsetof(type, field)))

void a_longer_descriptor_is_refused_unless_its_tail_is_zero(void **state)
{
    (void)state;
    prepare_args();
    const char *words = "struct_size";
    hiz_context *context = NULL;
    assert_int_equal(hiz_context_create(lengthened(&args.context, 1), &context), UNSUPPORTED);
    REFUSAL(hiz_pyramid_create(fixture.context, lengthened(&args.shape, 1), &(hiz_pyramid *){NULL}),
            UNSUPPORTED, words);
    RULE(create_pyramid, UNSUPPORTED, words,
         args.shape.conventions = lengthened(&args.conventions, 1));
    REFUSAL(hiz_pyramid_read_level(args.pyramid, lengthened(&args.level, 1)), UNSUPPORTED, words);
    REFUSAL(hiz_query_ranges(args.pyramid, lengthened(&args.ranges, 1)), UNSUPPORTED, words);
    REFUSAL(hiz_query_aabbs(args.pyramid, lengthened(&args.query, 1)), UNSUPPORTED, words);
    REFUSAL(hiz_query_start(args.pyramid, lengthened(&args.query, 1)), UNSUPPORTED, words);
    args.query.outputs = lengthened(&args.out.outputs, 1);
    REFUSAL(hiz_query_start(args.pyramid, &args.query), UNSUPPORTED, words);
    RULE(query, UNSUPPORTED, words, args.query.objects = lengthened(&args.objects, 1));
    RULE(query, UNSUPPORTED, words, args.objects.bounds = lengthened(&args.bounds, 1));
    RULE(query, UNSUPPORTED, words, args.query.outputs = lengthened(&args.out.outputs, 1));
    RULE(query, UNSUPPORTED, words, args.out.outputs.indices = lengthened(&args.out.index_list, 1));
    RULE(query, UNSUPPORTED, words, args.out.outputs.draws = lengthened(&args.out.draw_list, 1));
    RULE(rebuild, UNSUPPORTED, words, args.rebuild.source = lengthened(&args.source, 1));
    REFUSAL(hiz_pyramid_rebuild(args.pyramid, lengthened(&args.rebuild, 1)), UNSUPPORTED, words);

    args.rebuild.source = lengthened(&args.source, 0);
    finish_rules(rebuild);
    args.out.outputs.result_format = HIZ_RESULT_REASON;
    args.out.outputs.indices = lengthened(&args.out.index_list, 0);
    args.out.outputs.draws = lengthened(&args.out.draw_list, 0);
    args.objects.bounds = lengthened(&args.bounds, 0);
    args.query.objects = lengthened(&args.objects, 0);
    args.query.outputs = lengthened(&args.out.outputs, 0);
    assert_ok(hiz_query_aabbs(args.pyramid, lengthened(&args.query, 0)));
    assert_output_set(&args.out, make_random_box_set(COUNT, 1)->reasons);
}

void a_shorter_descriptor_reads_as_zero_past_its_end(void **state)
{
    (void)state;
    prepare_args();
    hiz_context *context = NULL;
    assert_ok(hiz_context_create(BEFORE(hiz_context_desc, log, &args.context), &context));
    hiz_context_destroy(context);

    args.shape.conventions = BEFORE(hiz_conventions, flags, &args.conventions);
    hiz_pyramid *pyramid = NULL;
    assert_ok(hiz_pyramid_create(fixture.context, BEFORE(hiz_pyramid_desc, block_size, &args.shape),
                                 &pyramid));
    args.rebuild.source = BEFORE(hiz_depth_source, layer, &args.source);
    assert_ok(hiz_pyramid_rebuild(pyramid, BEFORE(hiz_rebuild_desc, origin, &args.rebuild)));

    args.objects.bounds = BEFORE(hiz_array, flags, &args.bounds);
    args.query.objects = BEFORE(hiz_objects, transforms, &args.objects);
    args.out.outputs.result_format = HIZ_RESULT_REASON;
    args.query.outputs = BEFORE(hiz_outputs, mask, &args.out.outputs);
    assert_ok(hiz_query_aabbs(pyramid, BEFORE(hiz_query_desc, history, &args.query)));
    hiz_ticket ticket = {.struct_size = sizeof ticket};
    assert_ok(hiz_query_visible(pyramid, BEFORE(hiz_query_desc, hierarchy, &args.query), &ticket));
    assert_ticket_holds(&ticket, make_random_box_set(COUNT, 1)->reasons, COUNT, HIZ_RESULT_FLAG);
    hiz_pyramid_destroy(pyramid);
    assert_memory_equal(read_reasons(&args.out), make_random_box_set(COUNT, 1)->reasons, 4 * COUNT);
    assert_int_equal(read_guarded(&args.out.mask)[0], GUARD_WORD);

    args = valid_args;
    RULE(query, INVALID, "outputs", args.query.struct_size = offsetof(hiz_query_desc, outputs));
    assert_int_equal(broken_rules, 0);
}

#define CUT(type, field, desc) ((type *)shortened(desc, offsetof(type, field) + 4))

void a_size_that_ends_inside_a_field_is_refused(void **state)
{
    (void)state;
    prepare_args();
    const char *words = "inside a field";
    RULE(create_pyramid, INVALID, words,
         args.shape.conventions = CUT(hiz_conventions, depth_range, &args.conventions));
    /* The bridge to Vulkan lengthens these two. */
    if (!fixture.is_vulkan) {
        RULE(rebuild, INVALID, words,
             args.rebuild.source = CUT(hiz_depth_source, viewport, &args.source));
        RULE(query, INVALID, words, args.objects.bounds = CUT(hiz_array, offset, &args.bounds));
    }
    RULE(query, INVALID, words, args.query.outputs = CUT(hiz_outputs, tag, &args.out.outputs));
    REFUSAL(hiz_query_aabbs(args.pyramid, CUT(hiz_query_desc, polygon_offset, &args.query)),
            INVALID, words);
    REFUSAL(hiz_pyramid_get_info(args.pyramid, CUT(hiz_pyramid_info, memory_bytes,
                                                   HIZ_DESC(hiz_pyramid_info, .kind = 0))),
            INVALID, words);
    if (sizeof(void *) > 4) {
        RULE(create_pyramid, INVALID, words, args.shape.struct_size = 12);
        RULE(rebuild, INVALID, words, args.rebuild.struct_size = 20);
        RULE(rebuild, INVALID, words, args.rebuild.struct_size = sizeof args.rebuild - 4);
        REFUSAL(hiz_query_finish(args.pyramid,
                                 CUT(hiz_ticket, indices, HIZ_DESC(hiz_ticket, .count = 0))),
                INVALID, words);
        RULE(query, INVALID, words, args.query.objects = CUT(hiz_objects, bounds, &args.objects));
        RULE(query, INVALID, words,
             args.out.outputs.draws = CUT(hiz_draw_list, count, &args.out.draw_list));
        /* The library must not call a truncated log pointer, even to report the refusal. */
        args.context.log = (hiz_log)abort;
        assert_int_equal(
            hiz_context_create(CUT(hiz_context_desc, log, &args.context), &(hiz_context *){NULL}),
            INVALID);
    }
    finish_rules(query);
}

/* The descriptor `desc` is cut inside each of its pointers, which lie from `first` to `last`. */
#define POINTERS_ARE_WHOLE(type, first, last, holder, desc)                                        \
    for (size_t at = offsetof(type, first); sizeof(void *) > 4 && at <= offsetof(type, last);      \
         at += sizeof(void *))                                                                     \
    RULE(query, INVALID, "inside a field", (holder) = shortened(desc, at + 4))

void the_descriptors_of_instances_follow_the_same_rules_of_size(void **state)
{
    (void)state;
    if (!prepare_town_args())
        return;
    hiz_outputs *outputs = &args.out.outputs;
    const char *words = "struct_size";
    RULE(query, UNSUPPORTED, words, args.objects.meshes = lengthened(&args.meshes, 1));
    RULE(query, UNSUPPORTED, words, args.objects.lod = lengthened(&args.lod, 1));
    RULE(query, UNSUPPORTED, words, args.objects.subset = lengthened(&args.subset, 1));
    RULE(query, UNSUPPORTED, words, args.meshes.clusters = lengthened(&args.clusters, 1));
    RULE(query, UNSUPPORTED, words, outputs->batches = lengthened(&args.batches, 1));
    RULE(query, UNSUPPORTED, words, outputs->pairs = lengthened(&args.pairs, 1));

    RULE(query, INVALID, "inside a field", args.objects.lod = CUT(hiz_lod, eye, &args.lod));
    POINTERS_ARE_WHOLE(hiz_objects, mesh_indices, subset, args.query.objects, &args.objects);
    POINTERS_ARE_WHOLE(hiz_meshes, level_ranges, clusters, args.objects.meshes, &args.meshes);
    POINTERS_ARE_WHOLE(hiz_clusters, ranges, cones, args.meshes.clusters, &args.clusters);
    POINTERS_ARE_WHOLE(hiz_outputs, batches, report, args.query.outputs, outputs);
    POINTERS_ARE_WHOLE(hiz_batch_list, templates, instance_ranges, outputs->batches, &args.batches);
    POINTERS_ARE_WHOLE(hiz_pair_list, pairs, workgroups, outputs->pairs, &args.pairs);

    args.meshes.clusters = BEFORE(hiz_clusters, flags, &args.clusters);
    args.objects.meshes = lengthened(&args.meshes, 0);
    args.objects.lod = BEFORE(hiz_lod, pixels_per_unit, &args.lod);
    outputs->batches = BEFORE(hiz_batch_list, counts, &args.batches);
    outputs->pairs = BEFORE(hiz_pair_list, workgroups, &args.pairs);
    finish_rules(replay);
}

static hiz_status get_capabilities(void *out)
{
    return hiz_context_get_capabilities(fixture.context, out);
}

static hiz_status get_info(void *out)
{
    return hiz_pyramid_get_info(args.pyramid, out);
}

static hiz_status get_ticket(void *out)
{
    assert_ok(query());
    return hiz_readback_wait(args.out.outputs.readback, UINT64_MAX, out);
}

static hiz_status get_visible(void *out)
{
    return hiz_query_visible(args.pyramid, HIZ_DESC(hiz_query_desc, .objects = &args.objects), out);
}

/* `word_1` is the expected value of the field after struct_size. */
static void assert_fills_any_length(hiz_status (*get)(void *), uint32_t size, uint32_t word_1)
{
    const uint32_t sizes[] = {8, size, size + 8};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        uint32_t *words = memset(scratch(size + 12, 1), 0xFF, size + 12);
        words[0] = sizes[i];
        assert_ok(get(words));
        assert_int_equal(words[0], sizes[i]);
        assert_int_equal(words[1], word_1);
        for (uint32_t word = size / 4; word < sizes[i] / 4; word++)
            assert_int_equal(words[word], 0);
        assert_int_equal(words[sizes[i] / 4], UINT32_MAX);
    }
    assert_refused(get(scratch(size, 1)), INVALID, "struct_size");
}

void output_structs_are_filled_to_the_hosts_length(void **state)
{
    (void)state;
    prepare_args();
    args.out.outputs.readback = make_readback(0);
    assert_fills_any_length(get_capabilities, sizeof(hiz_capabilities),
                            fixture.is_vulkan ? 0 : epoxy_gl_version());
    assert_fills_any_length(get_info, sizeof(hiz_pyramid_info), HIZ_KIND_HIZ);
    assert_fills_any_length(get_ticket, sizeof(hiz_ticket), COUNT);
    assert_fills_any_length(get_visible, sizeof(hiz_ticket), COUNT);
}
