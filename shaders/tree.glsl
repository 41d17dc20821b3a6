// A query's pass over one level of a hierarchy: it tests the runs of siblings in this level's
// list, and lists for the next pass the children of the nodes that may be visible.

shared uint opened[TREE_GROUP_NODES];
shared uint opened_count, opened_at, tests_made;

// Returns the number of tests that it took.
uint visit(uint listed)
{
    uint node = own_object_in(listed);
    if (node >= job_word(JOB_COUNT))
        return 0u;
    uint reason = listed < RUN_IS_OUTSIDE ? look_at(node) : HIZ_REASON_OUTSIDE;
    if (!job_flag(QUERY_TREE_LEVEL))
        answer(node, reason);
    else if (reason == HIZ_REASON_VISIBLE)
        opened[atomicAdd(opened_count, 1u)] = node;
    else if (reason == HIZ_REASON_OUTSIDE && job_flag(QUERY_TREE_LISTS_OUTSIDE))
        opened[atomicAdd(opened_count, 1u)] = node | RUN_IS_OUTSIDE;
    return listed < RUN_IS_OUTSIDE ? 1u : 0u;
}

// Makes room in the next level's list, and sizes that level's dispatch.
void claim_runs()
{
    int header = TREE_HEADER(job_int(QUERY_TREE_LEVEL) - 1);
    opened_at = atomicAdd(queue[header + TREE_HEADER_RUNS], opened_count);
    uint runs = opened_at + opened_count;
    atomicMax(queue[header + TREE_HEADER_GROUPS], TREE_GROUPS_FOR(runs));
}

void main()
{
    if (THREAD == 0u) {
        opened_count = 0u;
        tests_made = 0u;
    }
    synchronize();
    uint tests = 0u, runs = RUN_COUNT;
    for (uint run = FIRST_RUN; run < runs; run += RUN_STEP)
        tests += visit(listed_run(run));
    if (tests > 0u)
        atomicAdd(tests_made, tests);
    synchronize();

    if (THREAD == 0u) {
        atomicAdd(queue[TREE_TESTS], tests_made);
        if (opened_count > 0u)
            claim_runs();
    }
    synchronize();
    for (uint i = THREAD; i < opened_count; i += THREADS)
        queue[job_word(QUERY_TREE_NEXT_LIST) + opened_at + i] = opened[i];
}
