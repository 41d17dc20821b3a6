/* Prints the figures, and copies them to a CSV file. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

typedef struct {
    double value;
    bool wrong;     /* what was measured failed its check */
    bool cpu_bound; /* the GPU waited for the CPU, so the time is an upper bound */
} figure;

typedef struct {
    figure figure;
    const char *unit;
} cell;

typedef struct {
    FILE *csv; /* may be NULL */
    const char *renderer;
    const char *section;
    char subject[128];
    unsigned failures;
} report;

static inline figure exactly(double value)
{
    return (figure){.value = value};
}

/* Returns a / b, which is wrong or CPU-bound if either of them is. */
figure ratio(figure a, figure b);

void report_start(report *r, const char *version);
void report_section(report *r, const char *name, const char *title);

/* Names the input that the next rows are about. */
PRINTF_LIKE(2) void report_subject(report *r, const char *format, ...);
PRINTF_LIKE(1) void report_note(const char *format, ...);

/* Returns `passed`. If that is false, it also prints and counts a failure. */
PRINTF_LIKE(3) bool report_check(report *r, bool passed, const char *format, ...);

/* Prints one row: REPORT(r, "libhiz", CELL(time, "us"), CELL(ratio(time, stream), "x stream")) */
#define CELL(value, unit) ((cell){(value), (unit)})
void report_row(report *r, const char *method, const cell *cells, size_t count);
#define REPORT(r, method, ...)                                                                     \
    report_row(r, method, (cell[]){__VA_ARGS__}, COUNT_OF(((cell[]){__VA_ARGS__})))

void report_summary(const report *r);

#endif
