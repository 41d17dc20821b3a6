/* What became of an object, as the demo names and colours it. */
#ifndef DEMO_VERDICT_H
#define DEMO_VERDICT_H

#include <stdint.h>

typedef enum {
    VERDICT_KEPT,
    VERDICT_HIDDEN,
    VERDICT_OUTSIDE,
    VERDICT_WRONG,
    VERDICT_COUNT
} verdict;

/* Stands in for the HIZ_REASON_* of an object that was dropped although it owns a pixel. */
enum { REASON_WRONGLY_HIDDEN = 255 };

typedef struct {
    const char *name;
    uint32_t color; /* 0xRRGGBB */
} verdict_style;
extern const verdict_style verdict_styles[VERDICT_COUNT];

typedef struct {
    uint64_t of[VERDICT_COUNT];
} verdict_counts;

verdict verdict_of(uint32_t reason);
verdict_counts verdicts_count(const uint32_t *reasons, uint32_t count);

#endif
