// Groups take short runs of places in turn. Neighbours in an array tend to be equally hard, so a
// group with one long run could be left with all of the work.
#include "job.glsl"

#define RUN_SHIFT job_word(QUERY_RUN_SHIFT)
#define OWN_RUN ((THREAD >> RUN_SHIFT) * gl_NumWorkGroups.x + gl_WorkGroupID.x)
#define FIRST_PLACE (OWN_RUN << RUN_SHIFT | (THREAD & ((1u << RUN_SHIFT) - 1u)))
#define PLACE_STEP (gl_NumWorkGroups.x * gl_WorkGroupSize.x)
