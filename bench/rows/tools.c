/* The steps around playback: binding clips, building a whole asset, and exporting one. */
#include "rows.h"

#include <stdlib.h>

static void bind_clips(void *subject) {
    ulna_arena arena = {0};
    demo_cast cast;
    ulna_error error;
    bench_require(demo_cast_create(bench_subject_cast(subject)->asset, &arena, &cast, &error),
                  &error);
    ulna_arena_release(&arena);
}

static void build_meshes(void *subject) {
    const ulna_build_options options = {.without_clips = true, .thread_count = 1};
    ulna_bytes asset;
    ulna_error error;
    bench_require(ulna_model_build(bench_subject_model(subject), &options, &asset, NULL, &error),
                  &error);
    free(asset.data);
}

static void export_asset(void *subject) {
    ulna_model *model;
    ulna_bytes glb;
    ulna_error error;
    bench_require(ulna_model_from_asset(bench_subject_cast(subject)->asset, &model, &error),
                  &error);
    bench_require(ulna_model_export_glb(model, &glb, &error), &error);
    free(glb.data);
    ulna_model_destroy(model);
}

static void measure(bench_session *bench, const char *name, const char *unit, uint32_t units,
                    void (*run)(void *)) {
    if (units > 0) {
        bench_measure(
            bench, &(bench_row){name, unit, units, .ulna = {.state = bench->subject, .run = run}});
    }
}

void bench_tool_rows(bench_session *bench) {
    if (bench_wants(bench, "bind")) {
        measure(bench, "bind", "clip", bench_subject_cast(bench->subject)->clip_count, bind_clips);
    }
    if (bench_wants(bench, "build")) {
        measure(bench, "build", "vertex", bench_subject_cast(bench->subject)->vertex_count,
                build_meshes);
    }
    if (bench_wants(bench, "export")) {
        bench_subject_cast(bench->subject);
        measure(bench, "export", "asset", 1, export_asset);
    }
}
