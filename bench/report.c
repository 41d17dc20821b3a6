#include "bench/report.h"

#include <math.h>
#include <stdarg.h>

figure ratio(figure a, figure b)
{
    return (figure){a.value / b.value, a.wrong || b.wrong, a.cpu_bound || b.cpu_bound};
}

void report_start(report *r, const char *version)
{
    printf("%s, OpenGL %s\n", r->renderer, version);
    if (r->csv)
        fputs("renderer,section,subject,method,unit,value,doubt\n", r->csv);
}

void report_section(report *r, const char *name, const char *title)
{
    r->section = name;
    r->subject[0] = '\0';
    printf("\n== %s: %s\n", name, title);
}

void report_subject(report *r, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(r->subject, sizeof r->subject, format, arguments);
    va_end(arguments);
    puts(r->subject);
}

static void print_line(const char *prefix, const char *format, va_list arguments)
{
    fputs(prefix, stdout);
    vprintf(format, arguments);
    putchar('\n');
}

void report_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line("  # ", format, arguments);
    va_end(arguments);
}

bool report_check(report *r, bool passed, const char *format, ...)
{
    if (passed)
        return true;
    r->failures++;
    va_list arguments;
    va_start(arguments, format);
    print_line("  FAILED: ", format, arguments);
    va_end(arguments);
    return false;
}

static void put_quoted(FILE *csv, const char *text)
{
    fputc('"', csv);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', csv);
        fputc(*text, csv);
    }
    fputs("\",", csv);
}

static void put_cell(const report *r, const char *method, const cell *c)
{
    const char *texts[] = {r->renderer, r->section, r->subject, method, c->unit};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        put_quoted(r->csv, texts[i]);
    const char *doubt = c->figure.cpu_bound ? "cpu-bound" : "";
    fprintf(r->csv, "%.10g,%s\n", c->figure.value, c->figure.wrong ? "wrong" : doubt);
    fflush(r->csv);
}

static int decimals(double value)
{
    if (value == floor(value) || value >= 1000)
        return 0;
    return value < 10 ? 3 : (value < 100 ? 2 : 1);
}

void report_row(report *r, const char *method, const cell *cells, size_t count)
{
    bool wrong = false, cpu_bound = false;
    printf("  %-28s", method);
    for (const cell *c = cells; c < cells + count; c++) {
        printf(" %8.*f %s", decimals(c->figure.value), c->figure.value, c->unit);
        if (r->csv)
            put_cell(r, method, c);
        wrong |= c->figure.wrong;
        cpu_bound |= c->figure.cpu_bound;
    }
    printf("%s%s\n", cpu_bound ? "  (CPU-bound)" : "", wrong ? "  WRONG RESULTS" : "");
}

void report_summary(const report *r)
{
    printf("\n%u checks failed\n", r->failures);
}
