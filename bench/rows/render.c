/* Whole pictures of the subject, by the GPU's own clock. */
#include "rows.h"

#ifdef ULNA_WITH_VULKAN

#include "ulna/stage.h"

#include <stdlib.h>

typedef struct render_row {
    const char *name;
    uint32_t count;
    bool meshlets; /* Against the classic path, which is otherwise against the CPU's. */
} render_row;

typedef struct scene {
    ulna_renderer *renderer;
    ulna_stage *stage;
    uint64_t triangles; /* In the last picture. */
} scene;

static double gpu_seconds;

static double gpu_clock(void) {
    return gpu_seconds;
}

static void draw(void *context) {
    scene *state = context;
    ulna_view view;
    ulna_draw_report report;
    ulna_error error;
    if (ulna_stage_advance(state->stage, DEMO_STEP, &error) ||
        ulna_stage_view(state->stage, false, &view, &error)) {
        bench_fail("%s", error.message);
    }
    view.lod_pixels = 1;
    if (ulna_renderer_draw(state->renderer, &view, &error) ||
        ulna_renderer_report(state->renderer, &report, &error)) {
        bench_fail("%s", error.message);
    }
    state->triangles = report.triangles;
    if (!(report.seconds > 0)) {
        bench_fail("the GPU has no clock");
    }
    gpu_seconds += report.seconds;
}

static void destroy(void *context) {
    const scene *state = context;
    ulna_stage_destroy(state->stage);
    ulna_renderer_destroy(state->renderer);
}

static peer_side prepare(bench_session *bench, ulna_gpu *gpu, const ulna_asset *asset,
                         uint32_t count, ulna_render_path path) {
    scene *state = BENCH_NEW(&bench->arena, 1, scene);
    ulna_stage_desc desc = {
        .asset = asset, .path = path, .character_count = count, .every_clip = true, .loop = true};
    ulna_error error;
    if (ulna_renderer_create(gpu, &(ulna_renderer_desc){.samples = 1}, &desc.renderer, &error) ||
        ulna_renderer_load(desc.renderer, desc.asset, &desc.model, &error) ||
        ulna_stage_create(&desc, &state->stage, &error)) {
        bench_fail("%s", error.message);
    }
    state->renderer = desc.renderer;
    return (peer_side){state, draw, NULL, destroy};
}

static bench_figure count_triangles(const char *name, peer_side side) {
    draw(side.state);
    return (bench_figure){name, (double)((const scene *)side.state)->triangles};
}

static void measure(bench_session *bench, const render_row *row) {
    ulna_gpu *gpu;
    ulna_error error;
    if (ulna_gpu_create(&(ulna_gpu_desc){0}, &gpu, &error)) {
        bench_fail("%s: %s", row->name, error.message);
    }
    const ulna_bytes bytes = bench_build_to_draw(bench->subject);
    const ulna_asset *asset = bench_open(&bench->arena, bytes).asset;
    bench_row timed = {.name = row->name,
                       .unit = "picture",
                       .units = 1,
                       .ulna = prepare(bench, gpu, asset, row->count,
                                       row->meshlets ? ULNA_PATH_MESHLET : ULNA_PATH_CLASSIC),
                       .baseline_name = row->meshlets ? "classic path" : "cpu path",
                       .baseline = prepare(bench, gpu, asset, row->count,
                                           row->meshlets ? ULNA_PATH_CLASSIC : ULNA_PATH_CPU),
                       .device = ulna_gpu_describe(gpu).name};
    if (row->meshlets) {
        timed.figures[0] = count_triangles("triangles", timed.ulna);
        timed.figures[1] = count_triangles("classic_triangles", timed.baseline);
    }
    double (*const host_clock)(void) = bench->clock;
    bench->clock = gpu_clock;
    bench_measure(bench, &timed);
    bench->clock = host_clock;
    ulna_gpu_destroy(gpu);
    free(bytes.data);
}

void bench_render_rows(bench_session *bench) {
    static const render_row rows[] = {{"render/1", 1, false},
                                      {"render/100", 100, false},
                                      {"render/meshlets/near", 1, true},
                                      {"render/meshlets/far", 1000, true}};
    /* They run only when named: without a GPU, a detailed model takes minutes. */
    for (size_t i = 0; bench->prefix_count && i < sizeof rows / sizeof *rows; i++) {
        if (bench_wants(bench, rows[i].name) && bench_subject_cast(bench->subject)->mesh_count) {
            measure(bench, &rows[i]);
        }
    }
}

#else

void bench_render_rows(bench_session *bench) {
    (void)bench;
}

#endif
