/* A frame of a crowd, from clips to palettes. */
#include "demo/crowd.h"
#include "keys.h"
#include "rows.h"
#include "runtime/base/algebra.h"

#include <string.h>

enum { POSES_IN_A_RUN = 500, CHARACTERS_CHECKED = 100 };

typedef struct playing {
    demo_crowd crowd;
    const bench_keys *keys;
    peer_crowd_job job;
    float *seconds[2];
    size_t checked_count;
    bool *undecided; /* For each joint of the character being checked. */
} playing;

static void advance(void *context, uint64_t run) {
    playing *state = context;
    demo_crowd *crowd = &state->crowd;
    demo_crowd_seek(crowd, run * crowd->frame_count);
    for (int i = 0; i < 2; i++) {
        bench_share_times(state->keys, state->job.clips[i], run, crowd->times[i], state->seconds[i],
                          (size_t)crowd->count * crowd->frame_count);
    }
}

static void play(void *context) {
    const playing *state = context;
    demo_crowd_play(&state->crowd);
}

static void read_palettes(void *context, void *result) {
    const playing *state = context;
    const size_t slots = state->job.slot_count;
    for (size_t i = 0; i < state->checked_count; i++) {
        memcpy((ulna_matrix *)result + i * slots,
               state->crowd.palettes + i * state->job.check_step * slots,
               slots * sizeof(ulna_matrix));
    }
}

/* Rotations half a turn apart may blend either way round, and take the joints below with them. */
static void find_undecided(const playing *state, size_t character) {
    const demo_crowd *crowd = &state->crowd;
    const size_t moment = (size_t)(crowd->frame_count - 1) * crowd->count + character;
    for (uint32_t joint = 0; joint < crowd->cast->joint_count; joint++) {
        ulna_quat rotations[2];
        for (int i = 0; i < 2; i++) {
            const ulna_binding *binding = crowd->cast->bindings[state->job.clips[i]];
            rotations[i] =
                ulna_binding_sample_joint(binding, crowd->times[i][moment], joint).rotation;
        }
        const uint32_t parent = state->job.rig->parents[joint];
        state->undecided[joint] = fabsf(quat_dot(rotations[0], rotations[1])) < 0.01F ||
                                  (parent != ULNA_NONE && state->undecided[parent]);
    }
}

/* Undoing the inverse bind brings a slot back to where the error bound is stated. */
static ulna_matrix joint_matrix(const peer_crowd_job *job, const ulna_matrix *palettes,
                                size_t character, uint32_t slot) {
    ulna_matrix bind = ULNA_MATRIX_IDENTITY;
    ulna_matrix_invert(&job->inverse_binds[slot], &bind);
    return ulna_matrix_mul(&palettes[character * job->slot_count + slot], &bind);
}

static bench_gap compare(void *context, const void *ours, const void *theirs) {
    const playing *state = context;
    const peer_crowd_job *job = &state->job;
    bench_gap gap = {0};
    for (size_t i = 0; i < state->checked_count; i++) {
        find_undecided(state, i * job->check_step);
        for (uint32_t slot = 0; slot < job->slot_count; slot++) {
            const uint32_t joint = job->slot_joints[slot];
            const ulna_matrix our_joint = joint_matrix(job, ours, i, slot);
            const ulna_matrix their_joint = joint_matrix(job, theirs, i, slot);
            if (!state->undecided[joint]) {
                bench_compare_joint(job->rig, joint, &our_joint, &their_joint, &gap);
            }
        }
    }
    return gap;
}

static void measure_crowd(bench_session *bench, const char *name, uint32_t count) {
    if (!bench_wants(bench, name) || bench_subject_model(bench->subject)->clip_count == 0) {
        return;
    }
    const demo_cast *cast = bench_subject_cast(bench->subject);
    const uint32_t frame_count = (POSES_IN_A_RUN + count - 1) / count;
    const size_t moments = (size_t)count * frame_count;
    playing state = {.keys = bench_source_keys(bench, bench->subject),
                     .undecided = BENCH_NEW(&bench->arena, cast->joint_count, bool),
                     .seconds = {BENCH_NEW(&bench->arena, moments, float),
                                 BENCH_NEW(&bench->arena, moments, float)}};
    ulna_error error;
    bench_require(demo_crowd_create(cast, count, frame_count, &bench->arena, &state.crowd, &error),
                  &error);

    /* An odd step meets every lane of a library that works across characters. */
    const uint32_t check_step = count / CHARACTERS_CHECKED | 1;
    state.checked_count = (count + check_step - 1) / check_step;
    state.job = (peer_crowd_job){.rig = state.keys ? &state.keys->rig : NULL,
                                 .clips = {cast->blended[0], cast->blended[1]},
                                 .character_count = count,
                                 .frame_count = frame_count,
                                 .times = {state.seconds[0], state.seconds[1]},
                                 .weights = state.crowd.weights,
                                 .slot_count = cast->skin.slot_count,
                                 .slot_joints = cast->skin.joints,
                                 .inverse_binds = cast->skin.inverse_binds,
                                 .check_step = check_step};
    const bench_row row = {
        .name = name,
        .unit = "character",
        .units = (double)moments,
        .ulna = {&state, play, read_palettes, NULL},
        .work = "crowd",
        .job = &state.job,
        .before_run = advance,
        .result_size = state.checked_count * cast->skin.slot_count * sizeof(ulna_matrix),
        .compare = compare,
        .context = &state,
    };
    bench_measure(bench, &row);
}

void bench_crowd_rows(bench_session *bench) {
    measure_crowd(bench, "crowd/1", 1);
    measure_crowd(bench, "crowd/1000", 1000);
    if (!bench->scope[0]) { /* The largest synthetic rig's palettes would take a gigabyte. */
        measure_crowd(bench, "crowd/10000", 10000);
    }
}
