#include "tests/support/town/checks.h"

static uint32_t storage_blocks_for(const batch_set *out)
{
    const town_options *o = &out->town->options;
    if (o->has_levels || o->has_clusters || out->town->objects.lod || out->options.is_compacted)
        return 8;
    return o->is_indexed ? 5 : 4;
}

bool is_refused(const town_query *query, const batch_set *out)
{
    if (fixture.capabilities.max_storage_blocks >= storage_blocks_for(out))
        return false;
    assert_refused(run_query(query, &out->town->objects, &out->outputs), HIZ_ERROR_UNSUPPORTED,
                   "max_storage_blocks");
    assert_batch_set_unwritten(out);
    return true;
}

static void assert_words(const char *name, const uint32_t *got, const uint32_t *wanted,
                         uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (got[i] != wanted[i])
            fail_msg("%s[%u] is %u, not %u", name, i, got[i], wanted[i]);
}

void assert_report_at(const batch_set *out, const uint32_t *wanted, const char *file, int line)
{
    const uint32_t *got = read_report(out);
    for (uint32_t i = 0; i < HIZ_REPORT_WORDS; i++)
        if (got[i] != wanted[i])
            fail_msg("%s:%d: report[%u] is %u, not %u", file, line, i, got[i], wanted[i]);
}

pair_set assert_answers(const batch_set *out, const town_answers *answers)
{
    if (!out->options.is_alone) {
        assert_output_set(out->whole, answers->reasons);
        assert_words("levels", read_levels(out), answers->levels, out->town->objects.count);
    }
    const pair_set drawn = read_drawn(out);
    assert_pairs_within(answers->needed, drawn);
    assert_pairs_within(drawn, answers->allowed);
    return drawn;
}

town_answers assert_matches_reference(const town_query *query, const batch_set *out)
{
    const town_answers answers = reference_answers(query, out->town);
    assert_ok(run_query(query, &out->town->objects, &out->outputs));
    const pair_set drawn = assert_answers(out, &answers);
    if (out->outputs.report)
        assert_report(out, 0, 0, 0, answers.clusters, drawn.count);
    return answers;
}

void assert_culls(const town_query *query, const batch_set *out)
{
    if (is_refused(query, out))
        return;
    const town_answers answers = assert_matches_reference(query, out);
    const uint32_t tested =
        out->town->options.has_clusters ? answers.clusters : answers.placed.count;
    assert_true(answers.needed.count > 0);
    assert_true(answers.allowed.count < tested);
}

town_frame start_frame(const town_query *query, const batch_set *early)
{
    const town *t = early->town;
    assert_ok(run_replay(query, &t->objects, &early->outputs));
    const town_frame frame = {.early = early, .replayed = read_drawn(early)};
    const uint32_t *levels = reference_levels(t), *reasons = read_reasons(early->whole);
    assert_words("replayed levels", read_levels(early), levels, t->objects.count);
    assert_output_set(early->whole, reasons);
    assert_pairs_within(frame.replayed, placed_parts(t, levels));
    for (uint32_t i = 0; i < frame.replayed.count; i++)
        assert_int_equal(reasons[frame.replayed.pairs[i].instance], HIZ_REASON_VISIBLE);
    return frame;
}

void finish_frame(const town_query *query, const batch_set *late, town_frame *frame)
{
    const town *t = late->town;
    const uint32_t *replayed = read_reasons(frame->early->whole);
    const uint32_t *replayed_levels = read_levels(frame->early);
    uint32_t *levels = reference_levels(t), *reasons = scratch(t->objects.count, sizeof *reasons);
    const uint32_t replayed_count = frame->early->whole->count;
    for (uint32_t i = 0; i < t->objects.count && i < replayed_count; i++)
        if (replayed[i] == HIZ_REASON_VISIBLE)
            levels[i] = replayed_levels[i];
    const town_answers answers = reference_answers_at(query, t, levels);
    for (uint32_t i = 0; i < t->objects.count; i++) {
        const bool is_drawn = i < replayed_count && replayed[i] == HIZ_REASON_VISIBLE &&
                              answers.reasons[i] == HIZ_REASON_VISIBLE;
        reasons[i] = is_drawn ? HIZ_REASON_ALREADY_DRAWN : answers.reasons[i];
    }

    assert_ok(run_query(query, &t->objects, &late->outputs));
    frame->late = late;
    frame->added = read_drawn(late);
    assert_output_set(late->whole, reasons);
    /* Where this phase has nothing to add to a replayed instance, it may name either level. */
    const uint32_t *named = read_levels(late), *picked = reference_levels(t);
    for (uint32_t i = 0; i < t->objects.count; i++) {
        const bool may_add = t->options.has_clusters && reasons[i] == HIZ_REASON_ALREADY_DRAWN;
        if (may_add || named[i] != picked[i])
            assert_int_equal(named[i], levels[i]);
    }
    assert_pairs_within(frame->added, answers.allowed);
    const pair_set drawn = disjoint_union(frame->replayed, frame->added);
    if (read_report(late)[HIZ_REPORT_DROPPED] == 0)
        assert_pairs_within(answers.needed, drawn);
}

town_frame run_town_frame(const town_query *query, const town *t, batch_set_options options)
{
    town_frame frame = start_frame(query, make_batch_set(t, options));
    finish_frame(query, make_batch_set(t, options), &frame);
    assert_report(frame.late, 0, 0, 0, read_report(frame.late)[HIZ_REPORT_CLUSTERS],
                  frame.added.count);
    return frame;
}
