/* A thread does the printing, because one step, such as an import or a draw, may take a minute. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): for clock_gettime */
#include "tools/progress.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { QUIET_SECONDS = 2, TERMINAL_SECONDS = 1, LOG_SECONDS = 10 };

static const char erase_line[] = "\033[K";

static struct {
    const char *label;
    uint32_t steps;
    atomic_uint done;
    bool has_thread, ended;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t wake;
} work = {.lock = PTHREAD_MUTEX_INITIALIZER, .wake = PTHREAD_COND_INITIALIZER};

/* On a terminal the cursor returns to the line's start, so that the next output replaces it. */
static void print_line(int seconds, bool on_terminal)
{
    char steps[32] = "";
    if (work.steps)
        snprintf(steps, sizeof steps, " %u of %u,", atomic_load(&work.done), work.steps);
    fprintf(stderr, "%s%s:%s %d s%c", on_terminal ? erase_line : "", work.label, steps, seconds,
            on_terminal ? '\r' : '\n');
}

static void *print_until_ended(void *unused)
{
    const bool on_terminal = isatty(STDERR_FILENO);
    struct timespec began;
    clock_gettime(CLOCK_REALTIME, &began);
    int seconds = QUIET_SECONDS;
    pthread_mutex_lock(&work.lock);
    while (!work.ended) {
        const struct timespec due = {began.tv_sec + seconds, began.tv_nsec};
        if (pthread_cond_timedwait(&work.wake, &work.lock, &due)) {
            print_line(seconds, on_terminal);
            seconds += on_terminal ? TERMINAL_SECONDS : LOG_SECONDS;
        }
    }
    pthread_mutex_unlock(&work.lock);
    if (on_terminal && seconds > QUIET_SECONDS)
        fputs(erase_line, stderr);
    return unused;
}

void progress_begin(const char *label, uint32_t steps)
{
    work.label = label;
    work.steps = steps;
    work.ended = false;
    atomic_store(&work.done, 0);
    work.has_thread = !pthread_create(&work.thread, NULL, print_until_ended, NULL);
}

void progress_advance(void)
{
    atomic_fetch_add(&work.done, 1);
}

void progress_end(void)
{
    if (!work.has_thread)
        return;
    pthread_mutex_lock(&work.lock);
    work.ended = true;
    pthread_cond_signal(&work.wake);
    pthread_mutex_unlock(&work.lock);
    pthread_join(work.thread, NULL);
}
