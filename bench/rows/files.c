/* Getting data in: validating an asset, and parsing a model file. */
#include "rows.h"

#include <string.h>

enum { BYTES_IN_A_RUN = 1 << 20 };

typedef struct opening {
    ulna_bytes asset;
    size_t repeats;
    void *volatile copy; /* So that the compiler keeps every repeat. */
} opening;

static void open_asset(void *context) {
    const opening *state = context;
    for (size_t i = 0; i < state->repeats; i++) {
        const ulna_asset *asset;
        ulna_error error;
        bench_require(ulna_asset_open(state->asset.data, state->asset.size, &asset, &error),
                      &error);
    }
}

static void copy_asset(void *context) {
    const opening *state = context;
    for (size_t i = 0; i < state->repeats; i++) {
        memcpy(state->copy, state->asset.data, state->asset.size);
    }
}

void bench_open_rows(bench_session *bench) {
    if (!bench_wants(bench, "open")) {
        return;
    }
    bench_subject_cast(bench->subject);
    const ulna_bytes asset = bench->subject->asset;
    opening state = {asset, BYTES_IN_A_RUN / asset.size + 1,
                     bench_allocate(&bench->arena, asset.size, 1)};
    const bench_row row = {
        .name = "open",
        .unit = "asset",
        .units = (double)state.repeats,
        .ulna = {.state = &state, .run = open_asset},
        .baseline_name = "memcpy",
        .baseline = {.state = &state, .run = copy_asset},
        .bytes = (double)asset.size,
    };
    bench_measure(bench, &row);
}

static void parse(void *subject) {
    ulna_model_destroy(bench_parse(subject));
}

static void count_contents(void *subject, void *result) {
    const ulna_model *model = bench_subject_model(subject);
    peer_contents contents = {model->clip_count, 0};
    for (uint32_t i = 0; i < model->node_count; i++) {
        if (model->nodes[i].mesh != ULNA_NONE) {
            contents.triangle_count += model->meshes[model->nodes[i].mesh].index_count / 3;
        }
    }
    *(peer_contents *)result = contents;
}

static void measure_reading(bench_session *bench, const char *name) {
    if (!bench_wants(bench, name)) {
        return;
    }
    const peer_read_job job = {bench->subject->file, bench->subject->file_size};
    const bench_row row = {
        .name = name,
        .unit = "file",
        .units = 1,
        .ulna = {bench->subject, parse, count_contents, NULL},
        .work = name,
        .job = &job,
        .result_size = sizeof(peer_contents),
        .bytes = (double)job.size,
    };
    bench_measure(bench, &row);
}

void bench_read_rows(bench_session *bench) {
    measure_reading(bench, "read");
    if (bench->peer_count > 0) { /* ulna does the same work in both. */
        measure_reading(bench, "read/baked");
    }
}
