#include "keys.h"

#include "import/model/budget.h"
#include "runtime/base/algebra.h"

#include <stdlib.h>

/* Peers keep translations in as few as 11 bits, so their error grows with a joint's distance. */
#define PEER_RELATIVE_ERROR 0.002

void bench_widen(bench_gap *gap, double found) {
    if (found > gap->found || isnan(found)) {
        gap->found = found;
    }
}

void bench_compare_joint(const peer_rig *rig, uint32_t joint, const ulna_matrix *ours,
                         const ulna_matrix *theirs, bench_gap *gap) {
    const float shell = rig->shells[joint];
    const ulna_vec3 points[] = {{0, 0, 0}, {shell, 0, 0}, {0, shell, 0}, {0, 0, shell}};
    for (int i = 0; i < 4; i++) {
        const ulna_vec3 point = matrix_apply_point(ours, points[i]);
        bench_widen(gap, vec3_length(vec3_sub(point, matrix_apply_point(theirs, points[i]))));
        /* Both sides may stray between keys, and in opposite directions. */
        gap->allowed = fmax(gap->allowed, 2.0 * ULNA_BETWEEN_KEYS_FACTOR * rig->error +
                                              PEER_RELATIVE_ERROR * vec3_length(point));
    }
}

static void to_model(const peer_rig *rig, const ulna_transform *locals, ulna_matrix *model) {
    for (uint32_t i = 0; i < rig->joint_count; i++) {
        const ulna_matrix local = ulna_matrix_from_transform(&locals[i]);
        const uint32_t parent = rig->parents[i];
        model[i] = parent == ULNA_NONE ? local : ulna_matrix_mul(&model[parent], &local);
    }
}

void bench_compare_poses(const peer_rig *rig, const ulna_transform *ours,
                         const ulna_transform *theirs, ulna_matrix *scratch, bench_gap *gap) {
    to_model(rig, ours, scratch);
    to_model(rig, theirs, scratch + rig->joint_count);
    for (uint32_t i = 0; i < rig->joint_count; i++) {
        bench_compare_joint(rig, i, &scratch[i], &scratch[rig->joint_count + i], gap);
    }
}

void bench_read_pose(const ulna_pose *pose, uint32_t joint_count, ulna_transform *locals) {
    for (uint32_t i = 0; i < joint_count; i++) {
        locals[i] = ulna_pose_joint(pose, i);
    }
}

static ulna_time time_of_frame(ulna_time duration, const peer_clip *clip, double frame) {
    return llround((double)duration * frame / (clip->frame_count - 1));
}

void bench_share_times(const bench_keys *keys, uint32_t clip, uint64_t run, ulna_time *times,
                       float *seconds, size_t count) {
    const ulna_time uneven = keys && run == 0 ? keys->uneven[clip] : 0;
    for (size_t i = 0; i < count; i++) {
        if (uneven) {
            const peer_clip *frames = &keys->rig.clips[clip];
            const double frame = (double)times[i] / (double)uneven * (frames->frame_count - 1);
            times[i] = time_of_frame(uneven, frames, floor(frame));
        }
        seconds[i] = (float)ulna_time_to_seconds(times[i]);
    }
}

/* The lossless build, and scratch for sampling it. */
typedef struct exact_source {
    demo_cast cast;
    const peer_rig *rig;
    ulna_pose *poses[2];
    ulna_transform *locals[2];
    ulna_matrix *matrices;
} exact_source;

static peer_clip sample_frames(const exact_source *source, uint32_t index, ulna_time frame_time,
                               ulna_arena *arena) {
    const ulna_binding *binding = source->cast.bindings[index];
    const ulna_time duration = ulna_clip_duration(ulna_binding_clip(binding));
    const ulna_time step = frame_time ? frame_time : ULNA_SECOND / 30;
    const double steps = fmin(fmax(round((double)duration / (double)step), 1), UINT32_MAX - 1);
    peer_clip clip = {(uint32_t)steps + 1, (float)ulna_time_to_seconds(duration ? duration : step),
                      NULL};

    const uint32_t joint_count = source->cast.joint_count;
    ulna_transform *keys = BENCH_NEW(arena, (size_t)clip.frame_count * joint_count, ulna_transform);
    for (size_t frame = 0; frame < clip.frame_count; frame++) {
        ulna_binding_sample(binding, time_of_frame(duration, &clip, (double)frame),
                            source->poses[0]);
        bench_read_pose(source->poses[0], joint_count, keys + frame * joint_count);
    }
    clip.keys = keys;
    return clip;
}

/* Whether the clip, a quarter of the way between any two frames, is a plain mix of them. */
static bool is_linear(const exact_source *source, uint32_t index, const peer_clip *clip) {
    const ulna_binding *binding = source->cast.bindings[index];
    const ulna_time duration = ulna_clip_duration(ulna_binding_clip(binding));
    ulna_pose *const *poses = source->poses;
    bench_gap gap = {0};
    for (uint32_t frame = 0; frame + 1 < clip->frame_count; frame++) {
        ulna_binding_sample(binding, time_of_frame(duration, clip, frame), poses[0]);
        ulna_binding_sample(binding, time_of_frame(duration, clip, frame + 1), poses[1]);
        ulna_pose_override(source->cast.skeleton, &(ulna_pose_layer){poses[1], 0.25F, NULL},
                           poses[0]);
        ulna_binding_sample(binding, time_of_frame(duration, clip, frame + 0.25), poses[1]);
        for (int i = 0; i < 2; i++) {
            bench_read_pose(poses[i], source->cast.joint_count, source->locals[i]);
        }
        bench_compare_poses(source->rig, source->locals[0], source->locals[1], source->matrices,
                            &gap);
    }
    return gap.found <= ULNA_BETWEEN_KEYS_FACTOR * source->rig->error;
}

static peer_rig describe_joints(const ulna_model *model, ulna_arena *arena) {
    ulna_budget budget;
    ulna_error error;
    bench_require(ulna_budget_create(model, BENCH_TOLERANCE, arena, &budget, &error), &error);

    uint32_t *parents = BENCH_NEW(arena, model->node_count, uint32_t);
    ulna_transform *rest = BENCH_NEW(arena, model->node_count, ulna_transform);
    float *shells = BENCH_NEW(arena, model->node_count, float);
    for (uint32_t i = 0; i < model->node_count; i++) {
        parents[i] = model->nodes[i].parent;
        rest[i] = model->nodes[i].rest;
        shells[i] = budget.shells[i] / (budget.rest_scales[i] > 0 ? budget.rest_scales[i] : 1);
    }
    return (peer_rig){
        model->node_count, model->clip_count, parents, rest, NULL, budget.error, shells};
}

static const bench_keys *make_keys(bench_subject *subject) {
    const ulna_model *model = bench_subject_model(subject);
    bench_keys *keys = BENCH_NEW(&subject->arena, 1, bench_keys);
    keys->rig = describe_joints(model, &subject->arena);

    ulna_arena scratch = {0};
    const ulna_bytes lossless =
        bench_build(subject, (ulna_build_options){.lossless = true, .without_meshes = true});
    exact_source source = {.cast = bench_open(&scratch, lossless), .rig = &keys->rig};
    source.matrices = BENCH_NEW(&scratch, 2 * model->node_count, ulna_matrix);
    for (int i = 0; i < 2; i++) {
        source.poses[i] = bench_pose(&scratch, source.cast.skeleton);
        source.locals[i] = BENCH_NEW(&scratch, model->node_count, ulna_transform);
    }

    peer_clip *clips = BENCH_NEW(&subject->arena, model->clip_count, peer_clip);
    ulna_time *uneven = BENCH_NEW(&subject->arena, model->clip_count, ulna_time);
    for (uint32_t i = 0; i < model->clip_count; i++) {
        clips[i] = sample_frames(&source, i, model->clips[i].frame_time, &subject->arena);
        uneven[i] = is_linear(&source, i, &clips[i]) ? 0 : model->clips[i].desc.duration;
    }
    keys->rig.clips = clips;
    keys->uneven = uneven;
    ulna_arena_release(&scratch);
    free(lossless.data);
    return keys;
}

const bench_keys *bench_source_keys(const bench_session *bench, bench_subject *subject) {
    if (!subject->keys && bench->peer_count) {
        subject->keys = make_keys(subject);
    }
    return subject->keys;
}
