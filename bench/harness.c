#include "harness.h"

#include "report.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* A turn is several runs, because the first finds the caches full of another side's data. */
enum { RUNS_IN_A_TURN = 3 };

typedef struct row_contest {
    bench_session *bench;
    const bench_row *row;
    uint32_t count;
    peer_side sides[BENCH_MAX_PEERS + 2]; /* ulna's is the first. */
    bench_score scores[BENCH_MAX_PEERS + 2];
    uint64_t runs[BENCH_MAX_PEERS + 2];
} row_contest;

static bool begins_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool bench_wants(const bench_session *bench, const char *name) {
    char whole_name[BENCH_NAME_ROOM];
    snprintf(whole_name, sizeof whole_name, "%s%s", bench->scope, name);
    for (uint32_t i = 0; i < bench->prefix_count; i++) {
        if (begins_with(whole_name, bench->prefixes[i])) {
            return true;
        }
    }
    return bench->prefix_count == 0;
}

bool bench_wants_any(const bench_session *bench) {
    for (uint32_t i = 0; i < bench->prefix_count; i++) {
        if (begins_with(bench->prefixes[i], bench->scope)) {
            return true;
        }
    }
    return bench_wants(bench, "");
}

static void enter(row_contest *contest, const char *name, bool is_peer, peer_side side) {
    contest->sides[contest->count] = side;
    contest->scores[contest->count++] = (bench_score){name, is_peer, INFINITY, 0};
}

static void enter_sides(row_contest *contest) {
    const bench_row *row = contest->row;
    enter(contest, "ulna", false, row->ulna);
    if (row->baseline.run) {
        enter(contest, row->baseline_name, false, row->baseline);
    }
    for (uint32_t i = 0; i < contest->bench->peer_count && row->work; i++) {
        const peer_library *peer = contest->bench->peers[i];
        peer_side side = {0};
        if (!peer->prepare(row->work, row->job, &side)) {
            continue;
        }
        if (!side.run || !side.result) {
            bench_fail("%s: %s takes the job, but lacks `run` or `result`", row->name, peer->name);
        }
        enter(contest, peer->name, true, side);
    }
}

/* Returns the seconds that it took. */
static double run_once(row_contest *contest, uint32_t index) {
    const bench_row *row = contest->row;
    if (row->before_run) {
        row->before_run(row->context, contest->runs[index]);
    }
    contest->runs[index]++;

    const peer_side *side = &contest->sides[index];
    const double start = contest->bench->clock();
    side->run(side->state);
    const double seconds = contest->bench->clock() - start;

    bench_score *score = &contest->scores[index];
    score->ns = fmin(score->ns, seconds * 1e9 / row->units);
    return seconds;
}

static void check(row_contest *contest, uint32_t index, const void *ours, void *theirs) {
    const bench_row *row = contest->row;
    const peer_side *side = &contest->sides[index];
    memset(theirs, 0xFF, row->result_size); /* What a side leaves out is NaN. */
    side->result(side->state, theirs);

    const char *name = contest->scores[index].name;
    if (!row->compare) {
        if (memcmp(ours, theirs, row->result_size) != 0) {
            bench_fail("%s: %s's result differs from ulna's", row->name, name);
        }
        return;
    }
    const bench_gap gap = row->compare(row->context, ours, theirs);
    if (!(gap.found <= gap.allowed)) {
        bench_fail("%s: %s's result differs from ulna's by %g, and may by %g", row->name, name,
                   gap.found, gap.allowed);
    }
    contest->scores[index].gap = gap.found;
}

static void run_and_check(row_contest *contest) {
    const bench_row *row = contest->row;
    void *ours = bench_allocate(&contest->bench->arena, row->result_size, 1);
    void *theirs = bench_allocate(&contest->bench->arena, row->result_size, 1);
    run_once(contest, 0);
    if (contest->count > 1 && row->ulna.result) {
        row->ulna.result(row->ulna.state, ours);
    }
    for (uint32_t i = 1; i < contest->count; i++) {
        run_once(contest, i);
        if (contest->sides[i].result) {
            check(contest, i, ours, theirs);
        }
    }
}

static void take_turns(row_contest *contest) {
    for (uint32_t i = 0; i < contest->count; i++) {
        double spent = 0;
        for (int run = 0; run < RUNS_IN_A_TURN && spent <= contest->bench->seconds; run++) {
            spent += run_once(contest, i);
        }
    }
}

void bench_measure(bench_session *bench, const bench_row *row) {
    char name[BENCH_NAME_ROOM];
    snprintf(name, sizeof name, "%s%s", bench->scope, row->name);
    bench_row named = *row;
    named.name = name;
    row_contest contest = {.bench = bench, .row = &named};
    enter_sides(&contest);
    run_and_check(&contest);

    const double end = bench->clock() + bench->seconds * contest.count;
    do {
        take_turns(&contest);
    } while (bench->clock() < end);
    bench_report_row(bench->report, &named, contest.scores, contest.count);

    for (uint32_t i = 0; i < contest.count; i++) {
        if (contest.sides[i].destroy) {
            contest.sides[i].destroy(contest.sides[i].state);
        }
    }
    ulna_arena_release(&bench->arena);
}
