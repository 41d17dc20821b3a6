#include "tests/support/pair_set.h"

static int compare_pairs(const void *left, const void *right)
{
    const pair *a = left, *b = right;
    if (a->instance != b->instance)
        return a->instance < b->instance ? -1 : 1;
    return (a->part > b->part) - (a->part < b->part);
}

pair_set make_pair_set(pair *pairs, uint32_t count)
{
    qsort(pairs, count, sizeof *pairs, compare_pairs);
    for (uint32_t i = 1; i < count; i++)
        if (compare_pairs(&pairs[i - 1], &pairs[i]) == 0)
            fail_msg("(%u, %u) is handed out twice", pairs[i].instance, pairs[i].part);
    return (pair_set){count, pairs};
}

pair_set disjoint_union(pair_set a, pair_set b)
{
    pair *both = scratch(a.count + b.count, sizeof *both);
    for (uint32_t i = 0; i < a.count + b.count; i++)
        both[i] = i < a.count ? a.pairs[i] : b.pairs[i - a.count];
    return make_pair_set(both, a.count + b.count);
}

bool has_pair(pair_set set, pair wanted)
{
    return set.count && bsearch(&wanted, set.pairs, set.count, sizeof wanted, compare_pairs);
}

void assert_pairs_within_at(pair_set inner, pair_set outer, const char *file, int line)
{
    for (uint32_t i = 0; i < inner.count; i++)
        if (!has_pair(outer, inner.pairs[i]))
            fail_msg("%s:%d: (%u, %u) is in a set of %u pairs, but not in the other of %u", file,
                     line, inner.pairs[i].instance, inner.pairs[i].part, inner.count, outer.count);
}

void assert_same_pairs_at(pair_set a, pair_set b, const char *file, int line)
{
    assert_pairs_within_at(a, b, file, line);
    assert_pairs_within_at(b, a, file, line);
}
