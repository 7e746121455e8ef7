/* Rows on every clip of the model: sampling them, and compressing them. */
#include "keys.h"
#include "rows.h"

#include <stdlib.h>

enum { SAMPLES_IN_A_RUN = 1024, FEWEST_SAMPLES_OF_A_CLIP = 64 };

typedef struct sampling {
    bench_subject *subject;
    const bench_keys *keys;
    demo_cast cast;
    peer_sample_job job;
    bool forward;
    ulna_time *times;
    float *seconds;
    ulna_pose **poses; /* Each clip's last. */
    ulna_matrix *scratch;
    ulna_bytes compressed;
} sampling;

static void choose_times(void *context, uint64_t run) {
    const sampling *state = context;
    const demo_cast *cast = &state->cast;
    const size_t count = state->job.sample_count;
    for (uint32_t clip = 0; clip < cast->clip_count; clip++) {
        ulna_time *times = state->times + clip * count;
        const ulna_time start = demo_random_time(cast, clip, clip);
        for (size_t i = 0; i < count; i++) {
            const uint64_t step = run * count + i;
            times[i] = state->forward ? demo_loop(cast, clip, start + (ulna_time)step * DEMO_STEP)
                                      : demo_random_time(cast, clip, step << 16 | clip);
        }
        bench_share_times(state->keys, clip, run, times, state->seconds + clip * count, count);
    }
}

static void sample_clips(const sampling *state, const demo_cast *cast) {
    const ulna_time *time = state->times;
    for (uint32_t clip = 0; clip < cast->clip_count; clip++) {
        for (uint32_t i = 0; i < state->job.sample_count; i++) {
            ulna_binding_sample(cast->bindings[clip], *time++, state->poses[clip]);
        }
    }
}

static void sample(void *context) {
    const sampling *state = context;
    sample_clips(state, &state->cast);
}

static void read_poses(void *context, void *result) {
    const sampling *state = context;
    const uint32_t joint_count = state->cast.joint_count;
    for (size_t clip = 0; clip < state->cast.clip_count; clip++) {
        bench_read_pose(state->poses[clip], joint_count,
                        (ulna_transform *)result + clip * joint_count);
    }
}

static bench_gap compare(void *context, const void *ours, const void *theirs) {
    const sampling *state = context;
    bench_gap gap = {0};
    for (size_t clip = 0; clip < state->cast.clip_count; clip++) {
        const size_t first = clip * state->cast.joint_count;
        bench_compare_poses(state->job.rig, (const ulna_transform *)ours + first,
                            (const ulna_transform *)theirs + first, state->scratch, &gap);
    }
    return gap;
}

/* Fills `state`, and returns what the rows of this file have in common. */
static bench_row prepare(bench_session *bench, const char *name, uint32_t sample_count,
                         sampling *state) {
    ulna_arena *arena = &bench->arena;
    const demo_cast *cast = bench_subject_cast(bench->subject);
    const size_t total = (size_t)sample_count * cast->clip_count;
    *state = (sampling){.subject = bench->subject,
                        .keys = bench_source_keys(bench, bench->subject),
                        .cast = *cast,
                        .times = BENCH_NEW(arena, total, ulna_time),
                        .seconds = BENCH_NEW(arena, total, float),
                        .poses = BENCH_NEW(arena, cast->clip_count, ulna_pose *),
                        .scratch = BENCH_NEW(arena, 2 * cast->joint_count, ulna_matrix)};
    state->job =
        (peer_sample_job){state->keys ? &state->keys->rig : NULL, sample_count, state->seconds};
    for (uint32_t i = 0; i < cast->clip_count; i++) {
        state->poses[i] = bench_pose(arena, cast->skeleton);
    }
    return (bench_row){.name = name,
                       .units = (double)total,
                       .job = &state->job,
                       .before_run = choose_times,
                       .result_size = sizeof(ulna_transform) * cast->clip_count * cast->joint_count,
                       .compare = compare,
                       .context = state};
}

static bool wanted(bench_session *bench, const char *name) {
    return bench_wants(bench, name) && bench_subject_model(bench->subject)->clip_count > 0;
}

static void measure_sampling(bench_session *bench, const char *name, bool forward) {
    if (!wanted(bench, name)) {
        return;
    }
    const uint32_t share = SAMPLES_IN_A_RUN / bench_subject_model(bench->subject)->clip_count;
    sampling state;
    bench_row row = prepare(
        bench, name, share > FEWEST_SAMPLES_OF_A_CLIP ? share : FEWEST_SAMPLES_OF_A_CLIP, &state);
    state.forward = forward;
    row.unit = "pose";
    row.ulna = (peer_side){&state, sample, read_poses, NULL};
    row.work = "sample";
    bench_measure(bench, &row);
}

void bench_sample_rows(bench_session *bench) {
    measure_sampling(bench, "sample/forward", true);
    measure_sampling(bench, "sample/random", false);
}

static void free_compressed(void *context) {
    sampling *state = context;
    free(state->compressed.data);
}

static void compress(void *context) {
    sampling *state = context;
    free_compressed(state);
    state->compressed = bench_build(
        state->subject, (ulna_build_options){.without_meshes = true, .thread_count = 1});
}

static void sample_compressed(void *context, void *result) {
    const sampling *state = context;
    ulna_arena arena = {0};
    const demo_cast cast = bench_open(&arena, state->compressed);
    sample_clips(state, &cast);
    read_poses(context, result);
    ulna_arena_release(&arena);
}

void bench_compress_rows(bench_session *bench) {
    if (!wanted(bench, "compress")) {
        return;
    }
    sampling state;
    bench_row row = prepare(bench, "compress", 1, &state);
    row.unit = "model";
    row.units = 1;
    row.ulna = (peer_side){&state, compress, sample_compressed, free_compressed};
    row.work = "compress";
    bench_measure(bench, &row);
}
