#include "progress.h"

#include <math.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define QUIET_SECONDS 0.3
#define SECONDS_BETWEEN_DRAWINGS 0.1

static double now(void) {
    struct timespec time = {0};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

cli_progress cli_progress_start(const char *label) {
    return (cli_progress){label, isatty(STDERR_FILENO) ? now() + QUIET_SECONDS : INFINITY, false};
}

void cli_progress_show(void *user, double done) {
    static const char full[] = "##############################";
    const int width = sizeof full - 1;
    cli_progress *progress = user;
    if (now() >= progress->next_drawing) {
        fprintf(stderr, "\r%s [%-*.*s] %3.0f%%", progress->label, width, (int)(done * width), full,
                100 * done);
        progress->next_drawing = now() + SECONDS_BETWEEN_DRAWINGS;
        progress->drawn = true;
    }
}

void cli_progress_finish(const cli_progress *progress) {
    if (progress->drawn) {
        fputs("\r\033[K", stderr);
    }
}
