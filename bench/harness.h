/* The harness: checks that the sides of a row agree, times them in turn, and reports. */
#ifndef ULNA_BENCH_HARNESS_H
#define ULNA_BENCH_HARNESS_H

#include "peer.h"
#include "subject.h"

enum { BENCH_MAX_PEERS = 16, BENCH_MAX_FIGURES = 2, BENCH_MAX_PREFIXES = 16, BENCH_NAME_ROOM = 96 };

typedef struct bench_session {
    bench_subject *subject; /* The model on the command line. */
    ulna_arena arena;       /* For a row's own use. Released by bench_measure. */
    const char *scope;      /* Goes before each row's name. */
    const peer_library *peers[BENCH_MAX_PEERS];
    const char *prefixes[BENCH_MAX_PREFIXES];
    uint32_t peer_count;
    uint32_t prefix_count;
    double seconds; /* For each side of a row. */
    double (*clock)(void);
    struct bench_report *report;
} bench_session;

/* How far another side's result lies from ulna's, and how far it may. NaN is too far. */
typedef struct bench_gap {
    double found, allowed;
} bench_gap;

/* Something that a row measures beside time. */
typedef struct bench_figure {
    const char *name; /* NULL for none. */
    double value;
} bench_figure;

/* Only the first four fields are required. One run should take 0.1 to 2 ms where it can. */
typedef struct bench_row {
    const char *name;
    const char *unit; /* What the time is given for, such as "vertex". */
    double units;     /* How many of those one run does. */
    peer_side ulna;

    /* A plain way to do the job, or to move its bytes. Checked if it has a `result`. */
    const char *baseline_name;
    peer_side baseline;

    /* What the peers are offered. */
    const char *work;
    const void *job;

    /* Sets the input, untimed. Each side counts its own runs, and run 0 is the one checked. */
    void (*before_run)(void *context, uint64_t run);

    /* Without `compare`, results must be the same bytes. */
    size_t result_size;
    bench_gap (*compare)(void *context, const void *ours, const void *theirs);

    bench_figure figures[BENCH_MAX_FIGURES];

    void *context;
    double bytes;       /* In a unit, where a rate is of interest. */
    const char *device; /* The GPU whose clock the row is timed by, or NULL. */
} bench_row;

/* Whether the command line asks for this row. Ask before preparing it. */
bool bench_wants(const bench_session *bench, const char *name);

/* Whether it may ask for any row of the scope. */
bool bench_wants_any(const bench_session *bench);

/* Ends the program if sides disagree. Destroys the sides and releases the bench's arena. */
void bench_measure(bench_session *bench, const bench_row *row);

#endif
