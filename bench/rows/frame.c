/* The crowd of `crowd/10000`, through the frame. */
#include "demo/crowd.h"
#include "rows.h"
#include "ulna/pool.h"

#include <string.h>

enum { CHARACTERS = 10000, FRAMES_IN_FLIGHT = 2, BUFFERS = FRAMES_IN_FLIGHT + 1 };

typedef struct parade {
    demo_crowd crowd; /* Gives the times and weights, and is the baseline without a frame. */
    ulna_character *characters;
    ulna_pool *pool;
    ulna_update update;
    ulna_frame_desc desc;
    size_t palette_size;
    uint32_t *palettes; /* What a renderer would note: each object's offset, by its handle. */
} parade;

static bool take(void *user, const ulna_offer *offer) {
    ((uint32_t *)user)[offer->handle - 1] = offer->palette;
    return true;
}

static void set_times(void *context, uint64_t run) {
    parade *all = context;
    demo_crowd_seek(&all->crowd, run);
    all->crowd.palettes = (ulna_matrix *)all->desc.ring +
                          run % BUFFERS * (all->desc.ring_size / BUFFERS / sizeof(ulna_matrix));
    for (uint32_t i = 0; i < CHARACTERS; i++) {
        all->characters[i].clips[0].time = all->crowd.times[0][i];
        all->characters[i].clips[1].time = all->crowd.times[1][i];
    }
}

static void end_frame(const parade *all) {
    ulna_error error;
    bench_require(ulna_frame_end(all->update.frame, NULL, &error), &error);
}

static void run_here(void *context) {
    const parade *all = context;
    ulna_frame_begin(all->update.frame);
    ulna_frame_run(&all->update);
    end_frame(all);
}

static void run_as_jobs(void *context) {
    const parade *all = context;
    ulna_frame_begin(all->update.frame);
    ulna_pool_wait(all->pool, ulna_frame_schedule(&all->update, 0));
    end_frame(all);
}

static void run_crowd(void *context) {
    demo_crowd_play(&((const parade *)context)->crowd);
}

static void read_frame(void *context, void *result) {
    const parade *all = context;
    for (size_t i = 0; i < CHARACTERS; i++) {
        memcpy((char *)result + i * all->palette_size,
               (const ulna_matrix *)all->desc.ring + all->palettes[i], all->palette_size);
    }
}

static void read_crowd(void *context, void *result) {
    const parade *all = context;
    memcpy(result, all->crowd.palettes, CHARACTERS * all->palette_size);
}

/* Like the crowd, the figure has a palette and no morph weights. */
static void make_parade(const demo_cast *cast, ulna_arena *arena, parade *all) {
    ulna_error error;
    bench_require(demo_crowd_create(cast, CHARACTERS, 1, arena, &all->crowd, &error), &error);
    const ulna_figure_desc look = {.skeleton = cast->skeleton, .skin = cast->skin};
    size_t size = ulna_figure_size(&look);
    const ulna_figure *figure;
    bench_require(ulna_figure_create(&look, bench_allocate(arena, size, 1), size, &figure, &error),
                  &error);

    all->palette_size = ulna_figure_upload_size(figure);
    all->palettes = BENCH_NEW(arena, CHARACTERS, uint32_t);
    all->desc = (ulna_frame_desc){
        .ring_size = ulna_frame_ring_size(CHARACTERS * all->palette_size, FRAMES_IN_FLIGHT),
        .frames_in_flight = FRAMES_IN_FLIGHT,
        .classic = {NULL, take, all->palettes},
        .scheduler = ulna_pool_scheduler(all->pool),
        .scratch_size = ulna_frame_scratch_size(cast->skeleton)};
    all->desc.ring = bench_allocate(arena, all->desc.ring_size, 1);
    all->characters = bench_allocate(arena, CHARACTERS, sizeof(ulna_character));
    all->update = (ulna_update){NULL, ULNA_SYSTEM_ALL, CHARACTERS, all->characters, DEMO_STEP};
    size = ulna_frame_size(&all->desc);
    bench_require(ulna_frame_create(&all->desc, bench_allocate(arena, size, 1), size,
                                    &all->update.frame, &error),
                  &error);
    for (uint32_t i = 0; i < CHARACTERS; i++) {
        all->characters[i] = (ulna_character){.object = {.handle = i + 1, .figure = figure},
                                              .blend = all->crowd.weights[i],
                                              .clips = {{cast->bindings[cast->blended[0]], 0},
                                                        {cast->bindings[cast->blended[1]], 0}}};
    }
}

static void measure(bench_session *bench, const char *name, uint32_t threads) {
    if (!bench_wants(bench, name) || bench_subject_model(bench->subject)->clip_count == 0) {
        return;
    }
    parade all = {0};
    ulna_error error;
    bench_require(ulna_pool_create(threads, &all.pool, &error), &error);
    make_parade(bench_subject_cast(bench->subject), &bench->arena, &all);
    const peer_side here = {&all, run_here, read_frame, NULL};
    bench_row row = {.name = name,
                     .unit = "character",
                     .units = CHARACTERS,
                     .ulna = here,
                     .baseline_name = "crowd",
                     .baseline = {&all, run_crowd, read_crowd, NULL},
                     .before_run = set_times,
                     .result_size = CHARACTERS * all.palette_size,
                     .context = &all};
    if (threads > 1) {
        row.ulna.run = run_as_jobs;
        row.baseline_name = "one thread";
        row.baseline = here;
    }
    bench_measure(bench, &row);
    ulna_pool_destroy(all.pool);
}

void bench_frame_rows(bench_session *bench) {
    measure(bench, "frame/10000", 1);
    measure(bench, "frame/two-threads", 2);
}
