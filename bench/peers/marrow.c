/* marrow 0.1 as a peer: sampling, and crowds through its batch call. */
#include "../peer.h"

#include <marrow.h>
#include <mrw_authoring.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* marrow's own converter drops the scales of a clip when all lie this near to 1. */
#define UNIT_SCALE_TOLERANCE 1e-4F

typedef struct side_state {
    const peer_sample_job *sampling;
    const peer_crowd_job *crowd;
    uint32_t first; /* 1 if a root was added above the rig's joints, else 0. */
    uint32_t joint_count;
    uint8_t *blob;
    mrw_dispatch dispatch;
    mrw_skeleton_view skeleton;
    mrw_clip_view *clips;
    mrw_mem_req scratch_size, output_size;
    void *scratch, *output;
} side_state;

static void require(bool holds, const char *step) {
    if (!holds) {
        fprintf(stderr, "marrow: %s failed\n", step);
        exit(1);
    }
}

static void *allocate(size_t count, size_t size) {
    void *memory = mrw_authoring_alloc(count * size + 64);
    require(memory, "allocating");
    return memset(memory, 0, count * size);
}

static mrw_trs to_marrow(const ulna_transform *local) {
    const ulna_vec3 t = local->translation, s = local->scale;
    const ulna_quat r = local->rotation;
    return (mrw_trs){{r.x, r.y, r.z, r.w}, {t.x, t.y, t.z}, {s.x, s.y, s.z}};
}

static mrw_trs joint_of(const side_state *state, const ulna_transform *pose, size_t joint) {
    return joint < state->first ? (mrw_trs){{0, 0, 0, 1}, {0, 0, 0}, {1, 1, 1}}
                                : to_marrow(&pose[joint - state->first]);
}

static mrw_clip author_clip(const side_state *state, const peer_clip *clip) {
    const size_t count = (size_t)state->joint_count * clip->frame_count;
    mrw_trs *samples = allocate(count, sizeof *samples);
    bool scale_free = true;
    for (size_t i = 0; i < count; i++) {
        const size_t joint = i / clip->frame_count, frame = i % clip->frame_count;
        samples[i] =
            joint_of(state, clip->keys + frame * (state->joint_count - state->first), joint);
        for (int axis = 0; axis < 3; axis++) {
            scale_free &= fabsf(samples[i].scale[axis] - 1) <= UNIT_SCALE_TOLERANCE;
        }
    }
    for (size_t i = 0; i < count && scale_free; i++) {
        samples[i].scale[0] = samples[i].scale[1] = samples[i].scale[2] = 1;
    }
    return (mrw_clip){.fps = (float)(clip->frame_count - 1) / clip->duration,
                      .sample_count = clip->frame_count,
                      .samples = (const float *)samples,
                      .codec = scale_free};
}

static size_t author_blob(side_state *state, const peer_rig *rig,
                          const ulna_matrix *inverse_binds) {
    uint16_t *parents = allocate(state->joint_count, sizeof *parents);
    mrw_trs *rest = allocate(state->joint_count, sizeof *rest);
    const char **names = allocate(state->joint_count, sizeof *names);
    for (uint32_t i = 0; i < state->joint_count; i++) {
        /* ULNA_NONE wraps around to the added root. */
        parents[i] = i ? (uint16_t)(rig->parents[i - state->first] + state->first) : UINT16_MAX;
        rest[i] = joint_of(state, rig->rest, i);
        names[i] = "joint";
    }
    mrw_clip *clips = allocate(rig->clip_count, sizeof *clips);
    for (uint32_t i = 0; i < rig->clip_count; i++) {
        clips[i] = author_clip(state, &rig->clips[i]);
    }

    const mrw_skel skeleton = {state->joint_count, parents, (const float *)rest,
                               (const float *)(inverse_binds - state->first), names};
    size_t size;
    require(!mrw_authoring_build(&skeleton, clips, rig->clip_count, NULL, &state->blob, &size),
            "authoring");
    for (uint32_t i = 0; i < rig->clip_count; i++) {
        mrw_authoring_free((void *)clips[i].samples);
    }
    mrw_authoring_free(clips);
    mrw_authoring_free(names);
    mrw_authoring_free(rest);
    mrw_authoring_free(parents);
    return size;
}

static void destroy(void *context) {
    side_state *state = context;
    mrw_authoring_free(state->blob);
    mrw_authoring_free(state->clips);
    mrw_authoring_free(state->scratch);
    mrw_authoring_free(state->output);
    mrw_authoring_free(state);
}

/* A matrix for each joint, with a spare one before them for an added root. */
static ulna_matrix *allocate_binds(const peer_rig *rig) {
    return (ulna_matrix *)allocate(rig->joint_count + 1, sizeof(ulna_matrix)) + 1;
}

/* NULL for a rig that marrow refuses. It takes one root only, so several get one above them. */
static side_state *create(const peer_rig *rig, const ulna_matrix *inverse_binds) {
    side_state *state = allocate(1, sizeof *state);
    for (uint32_t i = 1; i < rig->joint_count; i++) {
        state->first |= rig->parents[i] == ULNA_NONE;
    }
    state->joint_count = rig->joint_count + state->first;
    state->clips = allocate(rig->clip_count, sizeof *state->clips);
    const size_t size = author_blob(state, rig, inverse_binds);
    mrw_blob blob;
    if (mrw_blob_open(state->blob, size, &blob) != MRW_OK) {
        destroy(state);
        return NULL;
    }
    require(!mrw_blob_skeleton(&blob, &state->skeleton), "finding the skeleton");
    for (uint32_t i = 0; i < rig->clip_count; i++) {
        require(!mrw_clip_view_at(&blob, i + 1, &state->clips[i]), "finding a clip");
    }
    require(!mrw_dispatch_detect(&state->dispatch), "choosing an instruction set");
    return state;
}

static void sample(void *context) {
    const side_state *state = context;
    const float *time = state->sampling->times;
    for (size_t clip = 0; clip < state->sampling->rig->clip_count; clip++) {
        mrw_trs *pose = (mrw_trs *)state->output + clip * state->joint_count;
        for (uint32_t i = 0; i < state->sampling->sample_count; i++) {
            mrw_clip_sample_local(&state->clips[clip], *time++, pose, state->joint_count);
        }
    }
}

static void read_poses(void *context, void *result) {
    const side_state *state = context;
    const mrw_trs *joints = state->output;
    ulna_transform *local = result;
    for (size_t i = 0; i < (size_t)state->sampling->rig->clip_count * state->joint_count; i++) {
        const float *t = joints[i].trans, *r = joints[i].rot, *s = joints[i].scale;
        if (i % state->joint_count >= state->first) {
            *local++ =
                (ulna_transform){{t[0], t[1], t[2]}, {r[0], r[1], r[2], r[3]}, {s[0], s[1], s[2]}};
        }
    }
}

static bool prepare_sampling(const peer_sample_job *job, peer_side *side) {
    ulna_matrix *unused_binds = allocate_binds(job->rig);
    side_state *state = create(job->rig, unused_binds);
    mrw_authoring_free(unused_binds - 1);
    if (state) {
        state->sampling = job;
        state->output = allocate(job->rig->clip_count, state->joint_count * sizeof(mrw_trs));
        *side = (peer_side){state, sample, read_poses, destroy};
    }
    return state;
}

static void play(void *context) {
    const side_state *state = context;
    const peer_crowd_job *job = state->crowd;
    for (size_t frame = 0; frame < job->frame_count; frame++) {
        const size_t first = frame * job->character_count;
        mrw_batch_blend_clips_to_palette(
            &state->dispatch, &state->skeleton, &state->clips[job->clips[0]],
            &state->clips[job->clips[1]], job->times[0] + first, job->times[1] + first,
            job->weights, NULL, job->character_count, state->output, state->output_size.size,
            state->scratch, state->scratch_size.size);
    }
}

/* A batch always costs eight characters' time, so one alone is faster through the plain calls. */
static void play_alone(void *context) {
    const side_state *state = context;
    const peer_crowd_job *job = state->crowd;
    const uint32_t count = state->joint_count;
    float *model = state->scratch;
    mrw_trs *poses = (mrw_trs *)(model + (size_t)12 * count);
    for (size_t frame = 0; frame < job->frame_count; frame++) {
        for (size_t i = 0; i < 2; i++) {
            mrw_clip_sample_local(&state->clips[job->clips[i]], job->times[i][frame],
                                  poses + i * count, count);
        }
        mrw_pose_blend(poses, poses + count, job->weights[0], NULL, poses, count, count);
        mrw_local_to_model(&state->skeleton, poses, model, count);
        mrw_model_to_palette(&state->skeleton, model, state->output, count);
    }
}

static void read_palettes(void *context, void *result) {
    const side_state *state = context;
    const peer_crowd_job *job = state->crowd;
    ulna_matrix *checked = result;
    for (size_t i = 0; i < job->character_count; i += job->check_step) {
        const ulna_matrix *palette = (const ulna_matrix *)state->output + i * state->joint_count;
        for (uint32_t slot = 0; slot < job->slot_count; slot++) {
            *checked++ = palette[job->slot_joints[slot] + state->first];
        }
    }
}

/* marrow's palette has one matrix a joint, so a joint cannot be bound in two ways. */
static bool bind_by_joint(const peer_crowd_job *job, ulna_matrix *binds) {
    for (uint32_t slot = 0; slot < job->slot_count; slot++) {
        binds[job->slot_joints[slot]] = job->inverse_binds[slot];
    }
    for (uint32_t slot = 0; slot < job->slot_count; slot++) {
        if (memcmp(&binds[job->slot_joints[slot]], &job->inverse_binds[slot], sizeof *binds)) {
            return false;
        }
    }
    return true;
}

static bool prepare_crowd(const peer_crowd_job *job, peer_side *side) {
    ulna_matrix *binds = allocate_binds(job->rig);
    side_state *state = bind_by_joint(job, binds) ? create(job->rig, binds) : NULL;
    mrw_authoring_free(binds - 1);
    if (state) {
        state->crowd = job;
        require(!mrw_batch_blend_clips_to_palette_requirements(
                    state->joint_count, job->character_count, MRW_PALETTE_F32, &state->scratch_size,
                    &state->output_size),
                "sizing the crowd");
        state->scratch = allocate(state->scratch_size.size, 1);
        state->output = allocate(state->output_size.size, 1);
        *side = (peer_side){state, job->character_count == 1 ? play_alone : play, read_palettes,
                            destroy};
    }
    return state;
}

static bool prepare(const char *work, const void *job, peer_side *side) {
    return (strcmp(work, "sample") == 0 && prepare_sampling(job, side)) ||
           (strcmp(work, "crowd") == 0 && prepare_crowd(job, side));
}

const peer_library ulna_bench_peer = {PEER_VERSION, "marrow", prepare};
