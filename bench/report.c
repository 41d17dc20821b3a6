#include "bench/report.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

enum { VERDICT_BYTES = 96 };

figure ratio(figure a, figure b)
{
    return (figure){a.value / b.value, a.wrong || b.wrong, a.cpu_bound || b.cpu_bound};
}

void report_start(report *r, const char *version)
{
    printf("%s, OpenGL %s\n", r->renderer, version);
    if (r->gpu_targets)
        puts("Speed targets are set for an NVIDIA H100 or H200.");
    if (r->csv)
        fputs("renderer,section,subject,method,unit,value,targets,doubt\n", r->csv);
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

/* The cell's targets as text, such as "[<= 1.35 met] [<= 1.2 MISSED]". */
static void judge(report *r, const cell *c, char verdicts[VERDICT_BYTES])
{
    const struct {
        double bound;
        bool upper;
    } targets[] = {{c->at_least, false}, {c->at_most, true}, {c->aim, c->at_most != 0}};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        const double bound = targets[i].bound, value = c->figure.value;
        if (!bound)
            continue;
        const bool met = !c->figure.wrong && (targets[i].upper ? value <= bound : value >= bound);
        ++*(met ? &r->met : &r->missed);
        const size_t used = strlen(verdicts);
        snprintf(verdicts + used, VERDICT_BYTES - used, "%s[%s %g %s]", used ? " " : "",
                 targets[i].upper ? "<=" : ">=", bound, met ? "met" : "MISSED");
    }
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

static void put_cell(const report *r, const char *method, const cell *c, const char *verdicts)
{
    const char *texts[] = {r->renderer, r->section, r->subject, method, c->unit};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        put_quoted(r->csv, texts[i]);
    const char *doubt = c->figure.cpu_bound ? "cpu-bound" : "";
    fprintf(r->csv, "%.10g,%s,%s\n", c->figure.value, verdicts, c->figure.wrong ? "wrong" : doubt);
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
        char verdicts[VERDICT_BYTES] = "";
        if (r->gpu_targets || c->any_renderer)
            judge(r, c, verdicts);
        printf(" %8.*f %s%s%s", decimals(c->figure.value), c->figure.value, c->unit,
               *verdicts ? " " : "", verdicts);
        if (r->csv)
            put_cell(r, method, c, verdicts);
        wrong |= c->figure.wrong;
        cpu_bound |= c->figure.cpu_bound;
    }
    printf("%s%s\n", cpu_bound ? "  (CPU-bound)" : "", wrong ? "  WRONG RESULTS" : "");
}

void report_summary(const report *r)
{
    printf("\n%u targets met, %u missed, %u checks failed\n", r->met, r->missed, r->failures);
}
