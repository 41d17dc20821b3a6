/* Picks levels of detail on the CPU, in doubles, by the formula in hiz.h. */
#ifndef TOOLS_LEVEL_REFERENCE_H
#define TOOLS_LEVEL_REFERENCE_H

#include "tools/mesh_tables.h"

/* Indices into all levels. They differ only where the instance is within rounding of a threshold,
 * and any level from one to the other is then right. */
typedef struct {
    uint32_t finest, coarsest;
} level_choice;

level_choice level_reference(const mesh_tables *tables, const scene_instance *instance,
                             const hiz_lod *lod);

#endif
