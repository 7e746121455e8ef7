/* A bar on stderr. It appears only in a terminal, and only once the work has taken a while. */
#ifndef ULNA_CLI_PROGRESS_H
#define ULNA_CLI_PROGRESS_H

#include <stdbool.h>

typedef struct cli_progress {
    const char *label;
    double next_drawing; /* On the monotonic clock, in seconds. */
    bool drawn;
} cli_progress;

cli_progress cli_progress_start(const char *label);

/* `user` is the cli_progress, and `done` runs from 0 to 1. */
void cli_progress_show(void *user, double done);

/* Wipes the bar. */
void cli_progress_finish(const cli_progress *progress);

#endif
