// Deals the items of an array out to the workgroups in short runs. Neighbouring objects tend to be
// equally hard to test, so one long run could leave a single workgroup with all of the work.
#include "shaders/core/kernel.glsl"

#define LOG2_RUN parameters.log2_run
#define FIRST_RUN ((THREAD >> LOG2_RUN) * gl_NumWorkGroups.x + gl_WorkGroupID.x)

// A thread takes the items FIRST_ITEM + n * ITEM_STEP.
#define FIRST_ITEM (FIRST_RUN << LOG2_RUN | (THREAD & ((1u << LOG2_RUN) - 1u)))
#define ITEM_STEP (gl_NumWorkGroups.x * gl_WorkGroupSize.x)
