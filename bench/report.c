#include "report.h"

#include <stdio.h>
#include <string.h>

static void print_time(double ns) {
    const char *unit = ns < 1e4 ? "ns" : ns < 1e7 ? "us" : "ms";
    const double value = ns < 1e4 ? ns : ns < 1e7 ? ns / 1e3 : ns / 1e6;
    printf("%6.*f %s", value < 10 ? 2 : value < 100 ? 1 : 0, value, unit);
}

static void print_row(const bench_row *row, const bench_score *scores, uint32_t count, int width) {
    printf("%-*s %-10s", width, row->name, row->unit);
    print_time(scores[0].ns);
    for (uint32_t i = 1; i < count; i++) {
        printf("   %-6s", scores[i].name);
        print_time(scores[i].ns);
        printf(" %6.2fx", scores[i].ns / scores[0].ns);
    }
    for (int i = 0; i < BENCH_MAX_FIGURES && row->figures[i].name; i++) {
        printf("   %s %.*f", row->figures[i].name, row->figures[i].value < 100 ? 2 : 0,
               row->figures[i].value);
    }
    if (row->bytes > 0) {
        printf("   (ulna: %.0f MB/s)", row->bytes * 1e3 / scores[0].ns);
    }
    if (row->device) {
        printf("   (on %s)", row->device);
    }
    printf("\n");
    fflush(stdout);
}

static json_t *row_as_json(const bench_row *row, const bench_score *scores, uint32_t count) {
    json_t *peers = json_object();
    json_t *baselines = json_object();
    json_t *gaps = json_object();
    for (uint32_t i = 1; i < count; i++) {
        json_object_set_new(scores[i].is_peer ? peers : baselines, scores[i].name,
                            json_real(scores[i].ns));
        if (scores[i].is_peer) {
            json_object_set_new(gaps, scores[i].name, json_real(scores[i].gap));
        }
    }
    return json_pack("{ss sf ss so so so so* ss*}", "name", row->name, "ns", scores[0].ns, "unit",
                     row->unit, "peers", peers, "gaps", gaps, "baselines", baselines, "bytes",
                     row->bytes > 0 ? json_integer((json_int_t)row->bytes) : NULL, "device",
                     row->device);
}

void bench_report_row(bench_report *report, const bench_row *row, const bench_score *scores,
                      uint32_t count) {
    if (report->rows) {
        json_t *object = row_as_json(row, scores, count);
        for (int i = 0; i < BENCH_MAX_FIGURES && row->figures[i].name; i++) {
            json_object_set_new(object, row->figures[i].name, json_real(row->figures[i].value));
        }
        json_array_append_new(report->rows, object);
    } else {
        const int width = strncmp(row->name, "scale/", strlen("scale/")) == 0 ? 42 : 24;
        if (report->row_count == 0) {
            printf("%-*s %-8s%11s   others, and their time over ulna's (%s)\n", width, "row",
                   "for a", "ulna", ulna_isa_name(ulna_isa_current()));
        }
        print_row(row, scores, count, width);
    }
    report->row_count++;
}

void bench_report_finish(bench_report *report) {
    if (report->rows) {
        json_t *all =
            json_pack("{ss so}", "isa", ulna_isa_name(ulna_isa_current()), "rows", report->rows);
        json_dumpf(all, stdout, JSON_COMPACT | JSON_REAL_PRECISION(6));
        printf("\n");
        json_decref(all);
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        bench_fail("cannot write the results");
    }
}
