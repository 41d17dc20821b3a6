/* An object's culling result, with the name and colour that the demo shows for it. */
#ifndef DEMO_RESULT_H
#define DEMO_RESULT_H

#include <stdint.h>

typedef enum { RESULT_KEPT, RESULT_HIDDEN, RESULT_OUTSIDE, RESULT_WRONG, RESULT_COUNT } cull_result;

/* Stands in for the HIZ_REASON_* of an object that was dropped although it owns a pixel. */
enum { REASON_WRONGLY_HIDDEN = 255 };

typedef struct {
    const char *name;
    uint32_t color; /* 0xRRGGBB */
} result_style;
extern const result_style result_styles[RESULT_COUNT];

typedef struct {
    uint64_t of[RESULT_COUNT];
} result_counts;

cull_result result_of(uint32_t reason);
result_counts results_count(const uint32_t *reasons, uint32_t count);

#endif
