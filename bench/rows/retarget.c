/* Retargeting the model onto its own rig, which takes the same steps as onto any other. */
#include "rows.h"

enum { POSES = 64 };

typedef struct retargeting {
    const ulna_retarget *retarget;
    ulna_pose *sources[POSES];
    ulna_pose *target;
    void *scratch;
} retargeting;

static void retarget_poses(void *context) {
    const retargeting *state = context;
    for (uint32_t i = 0; i < POSES; i++) {
        ulna_retarget_pose(state->retarget, state->sources[i], state->scratch, state->target);
    }
}

void bench_retarget_rows(bench_session *bench) {
    if (!bench_wants(bench, "retarget")) {
        return;
    }
    const demo_cast *cast = bench_subject_cast(bench->subject);
    retargeting state = {.retarget = bench_retarget_onto_itself(&bench->arena, cast->skeleton)};
    if (cast->clip_count == 0 || !state.retarget) {
        return;
    }
    state.target = bench_pose(&bench->arena, cast->skeleton);
    state.scratch =
        bench_allocate(&bench->arena, 1, ulna_retarget_describe(state.retarget).scratch_size);
    for (uint32_t i = 0; i < POSES; i++) {
        const uint32_t clip = i % cast->clip_count;
        state.sources[i] = bench_pose(&bench->arena, cast->skeleton);
        ulna_binding_sample(cast->bindings[clip], demo_random_time(cast, clip, i),
                            state.sources[i]);
    }
    bench_measure(bench, &(bench_row){.name = "retarget",
                                      .unit = "pose",
                                      .units = POSES,
                                      .ulna = {.state = &state, .run = retarget_poses}});
}
