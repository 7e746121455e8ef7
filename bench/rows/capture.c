/* Long motion capture: the time for a frame should not depend on how many there are. */
#include "rows.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { LIMBS = 4, JOINTS_IN_A_LIMB = 5, COLUMNS = 6 + 3 * LIMBS * JOINTS_IN_A_LIMB };
enum { HEADER_ROOM = 8192, NUMBER_ROOM = 10 };

typedef struct capture {
    char *text;
    size_t size;
} capture;

static char *write_hierarchy(char *at) {
    at += sprintf(at, "HIERARCHY\nROOT hips\n{\nOFFSET 0 90 0\nCHANNELS 6 Xposition Yposition "
                      "Zposition Zrotation Xrotation Yrotation\n");
    for (int limb = 0; limb < LIMBS; limb++) {
        for (int joint = 0; joint < JOINTS_IN_A_LIMB; joint++) {
            at += sprintf(at,
                          "JOINT limb%d_%d\n{\nOFFSET %d %d 0\n"
                          "CHANNELS 3 Zrotation Xrotation Yrotation\n",
                          limb, joint, limb % 2 ? 5 : -5, limb / 2 ? 15 : -15);
        }
        for (int joint = 0; joint < JOINTS_IN_A_LIMB; joint++) {
            at += sprintf(at, "}\n");
        }
    }
    return at + sprintf(at, "}\n");
}

/* Every channel swings at a rate of its own. */
static capture make_capture(ulna_arena *arena, size_t frames) {
    char *text = BENCH_NEW(arena, HEADER_ROOM + frames * COLUMNS * NUMBER_ROOM, char);
    char *at = write_hierarchy(text);
    at += sprintf(at, "MOTION\nFrames: %zu\nFrame Time: 0.0083333\n", frames);
    for (size_t frame = 0; frame < frames; frame++) {
        for (int column = 0; column < COLUMNS; column++) {
            const double swing = 30 * sin((double)frame * (0.01 + 0.0005 * column));
            at += sprintf(at, "%lde-3%c", lround(1000 * swing), column + 1 < COLUMNS ? ' ' : '\n');
        }
    }
    return (capture){text, (size_t)(at - text)};
}

static void import_capture(void *context) {
    const capture *file = context;
    ulna_model *model;
    ulna_bytes asset;
    ulna_error error;
    bench_require(ulna_model_parse(file->text, file->size, "capture.bvh", NULL, &model, &error),
                  &error);
    const ulna_build_options options = {.thread_count = 1};
    bench_require(ulna_model_build(model, &options, &asset, NULL, &error), &error);
    free(asset.data);
    ulna_model_destroy(model);
}

static void measure_capture(bench_session *bench, const char *name, size_t frames) {
    if (!bench_wants(bench, name)) {
        return;
    }
    capture file = make_capture(&bench->arena, frames);
    const bench_row row = {.name = name,
                           .unit = "frame",
                           .units = (double)frames,
                           .ulna = {.state = &file, .run = import_capture},
                           .bytes = (double)file.size / (double)frames};
    bench_measure(bench, &row);
}

void bench_capture_rows(bench_session *bench) {
    /* These take seconds and do not depend on the model, so they run only when asked for. */
    if (bench->prefix_count > 0) {
        measure_capture(bench, "bvh/10000", 10000);
        measure_capture(bench, "bvh/100000", 100000);
    }
}
