/* A library that is loaded ahead of a student's program, and tells the judge where it crashed or leaked. */

#define _GNU_SOURCE
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

enum { MOST_CALLS = 40 };

/* The calls that led here, the innermost first, as offsets into the program. Libraries' are left out. */
struct calls {
    int count;
    /* Whether the dynamic loader is among the callers. */
    int by_the_loader;
    uint32_t offsets[MOST_CALLS];
};

void find_calls(struct calls *calls);
/* One line, in the form that findings.py reads. Safe in a signal handler. */
void report(const char *what, size_t first, size_t second, const struct calls *calls);
void watch_for_leaks(void);

#pragma GCC visibility pop
