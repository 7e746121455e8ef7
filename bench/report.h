/* The results on stdout: a table as they come, or JSON at the end. */
#ifndef ULNA_BENCH_REPORT_H
#define ULNA_BENCH_REPORT_H

#include "harness.h"

#include <jansson.h>

typedef struct bench_score {
    const char *name;
    bool is_peer;
    double ns;  /* The least that a unit took. */
    double gap; /* From ulna's result. */
} bench_score;

typedef struct bench_report {
    json_t *rows; /* NULL for a table. */
    uint32_t row_count;
} bench_report;

/* ulna's score comes first. */
void bench_report_row(bench_report *report, const bench_row *row, const bench_score *scores,
                      uint32_t count);

void bench_report_finish(bench_report *report);

#endif
