// A query's pass over one level of a hierarchy: it tests the runs of siblings in this level's
// list, and lists for the next pass the children of the nodes that may be visible.
#define LEVEL job_int(QUERY_TREE_LEVEL)

void start_queue()
{
    for (int level = 0; level < LEVEL - 1; level++)
        queue[TREE_RUN_COUNT(level)] = 0u;
    uint earlier = job_flag(QUERY_TREE_IS_FIRST_VIEW) ? 0u : queue[TREE_TESTS];
    queue[TREE_TESTS] = earlier + job_word(JOB_COUNT);
}

void list_children(uint node, uint reason)
{
    bool passes_on_outside = reason == HIZ_REASON_OUTSIDE && job_flag(QUERY_TREE_LISTS_OUTSIDE);
    uint run = reason == HIZ_REASON_VISIBLE ? node
               : passes_on_outside          ? node | RUN_IS_OUTSIDE
                                            : NO_RUN;
    uint list = job_word(QUERY_TREE_NEXT_LIST);
    if (DEPTH == 0u)
        queue[list + node] = run;
    else if (run != NO_RUN)
        queue[list + atomicAdd(queue[TREE_RUN_COUNT(LEVEL - 1)], 1u)] = run;
}

// Returns the number of tests that it took.
uint visit(uint listed)
{
    uint node = own_object_in(listed);
    if (node >= job_word(JOB_COUNT))
        return 0u;
    uint reason = listed < RUN_IS_OUTSIDE ? look_at(node) : HIZ_REASON_OUTSIDE;
    if (LEVEL == 0)
        answer(node, reason);
    else
        list_children(node, reason);
    return listed < RUN_IS_OUTSIDE ? 1u : 0u;
}

// Objects that no pass reaches stay occluded. Writing that takes longer than the tests above the
// leaves, so those passes share it and wait for memory meanwhile.
void fill_share()
{
    for (uint object = job_word(QUERY_TREE_FILL) + gl_GlobalInvocationID.x;
         object < job_word(QUERY_TREE_FILL + 1); object += gl_NumWorkGroups.x * THREADS)
        verdicts[element_at(0, object)] = HIZ_REASON_OCCLUDED * job_word(STORE_REASON_SCALE);
}

void main()
{
    if (DEPTH == 0u && gl_GlobalInvocationID.x == 0u)
        start_queue();
    fill_share();
    uint tests = 0u, runs = RUN_COUNT;
    for (uint run = FIRST_RUN; run < runs; run += RUN_STEP)
        tests += visit(listed_run(run));
    if (DEPTH > 0u && tests > 0u && job_flag(QUERY_TREE_COUNTS_TESTS))
        atomicAdd(queue[TREE_TESTS], tests);
}
