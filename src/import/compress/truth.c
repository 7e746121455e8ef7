#include "import/compress/truth.h"

/* How strongly a joint keeps its own shell in place, against leaning for its children. */
static const float SHELL_WEIGHT = 5;

/* A correction is noise that costs bits, so shifts are only partly made up for. */
static const float AIM_SHARE = 0.7F, SHIFT_SHARE = 0.5F;

static const ulna_vec3 units[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

bool ulna_truth_create(const ulna_job *job, ulna_truth *truth) {
    truth->members = ULNA_NEW(job->arena, job->member_count, ulna_trial_member, job->error);
    truth->lanes = ULNA_NEW(job->arena, job->quantized.lane_count, ulna_trial_lane, job->error);
    truth->sums = ULNA_NEW(job->arena, job->member_count, ulna_aim_sum, job->error);
    return truth->members && truth->lanes && truth->sums;
}

static ulna_vec3 apply(const ulna_vec3 basis[3], ulna_vec3 v) {
    return vec3_add(vec3_add(vec3_scale(basis[0], v.x), vec3_scale(basis[1], v.y)),
                    vec3_scale(basis[2], v.z));
}

/* The parameters' change for a model-space turn: each component's axis, over its speed. */
static void steer_rotation(const ulna_track *track, ulna_vec3 p, const ulna_vec3 above[3],
                           ulna_vec3 steering[3]) {
    const float squared = vec3_dot(p, p), components[3] = {p.x, p.y, p.z};
    const bool mirrored = vec3_dot(vec3_cross(above[0], above[1]), above[2]) < 0;
    const float slowness = (mirrored ? -1.0F : 1.0F) * (1 + squared) / 4;
    for (int i = 0; i < 3; i++) {
        const ulna_vec3 axis =
            vec3_add(vec3_scale(units[i], (1 - squared) / 2),
                     vec3_add(vec3_cross(p, units[i]), vec3_scale(p, components[i])));
        const ulna_vec3 in_model = apply(above, quat_rotate(track->frame.left, axis));
        steering[i] = vec3_scale(vec3_normalize_or(in_model, (ulna_vec3){0, 0, 0}), slowness);
    }
}

static void set_lanes(const ulna_track *track, const uint8_t *steps, uint32_t frame,
                      const ulna_vec3 steering[3], ulna_trial_lane *lanes) {
    const ulna_vec3 p = track->params[frame];
    const float params[3] = {p.x, p.y, p.z};
    for (int i = 0; i < 3; i++) {
        if (track->record.lanes[i] != ULNA_NONE) {
            const float step = ulna_step_value(steps[track->record.lanes[i]]);
            lanes[track->record.lanes[i]] =
                (ulna_trial_lane){params[i] / step, step, vec3_scale(steering[i], 1 / step)};
        }
    }
}

static void set_member(const ulna_job *job, uint32_t index, uint32_t frame,
                       const ulna_truth *truth) {
    const ulna_member *member = &job->members[index];
    const bool is_root = member->parent == ULNA_NONE;
    const ulna_vec3 *above = is_root ? units : truth->members[member->parent].basis;
    ulna_trial_member *own = &truth->members[index];
    ulna_quat values[ULNA_TRACKS];
    for (int i = 0; i < ULNA_TRACKS; i++) {
        const ulna_track *track = &member->tracks[i];
        values[i] = track->values
                        ? track->values[frame]
                        : ulna_track_value(member, i, ulna_frames_time(&job->frames, frame));
        own->fixed[i] = track->kind == ULNA_KIND_ABSENT ? values[i] : track->frame.left;
        if (track->kind != ULNA_KIND_ANIMATED) {
            continue;
        }
        ulna_vec3 steering[3] = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
        if (i == ULNA_ROTATION) {
            steer_rotation(track, track->params[frame], above, steering);
        } else if (i == ULNA_TRANSLATION && !is_root) {
            for (int axis = 0; axis < 3; axis++) {
                steering[axis] =
                    vec3_scale(truth->members[member->parent].duals[axis], SHIFT_SHARE);
            }
        }
        set_lanes(track, job->quantized.steps, frame, steering, truth->lanes);
    }

    const ulna_quat t = values[ULNA_TRANSLATION], s = values[ULNA_SCALE];
    const ulna_transform local = {{t.x, t.y, t.z}, values[ULNA_ROTATION], {s.x, s.y, s.z}};
    const ulna_matrix matrix = ulna_matrix_from_transform(&local);
    /* An axis that has shrunk to nothing can steer nothing. */
    const float floor = 1e-4F * member->stretch * member->stretch + ULNA_TINY;
    own->translation = local.translation;
    for (int axis = 0; axis < 3; axis++) {
        const ulna_vec3 column = apply(above, matrix_column(&matrix, axis));
        own->basis[axis] = column;
        own->duals[axis] = vec3_scale(column, 1 / (vec3_dot(column, column) + floor));
    }
}

static void set_aims(const ulna_job *job, const ulna_truth *truth) {
    memset(truth->sums, 0, job->member_count * sizeof *truth->sums);
    for (uint32_t index = job->member_count; index-- > 0;) {
        const ulna_member *member = &job->members[index];
        const ulna_aim_sum *sum = &truth->sums[index];
        const float share = sum->count > 0 ? 1 / sum->count : 0;
        const ulna_vec3 mean = vec3_scale(sum->offsets, share);
        const float shell = member->radius * member->stretch;
        const float inertia = sum->squares * share + SHELL_WEIGHT * shell * shell + ULNA_TINY;
        truth->members[index].aim = vec3_scale(mean, AIM_SHARE / inertia);
        if (member->parent == ULNA_NONE) {
            continue;
        }
        /* Past a child that cannot turn by itself, the aim goes on to that child's children. */
        ulna_vec3 offset =
            apply(truth->members[member->parent].basis, truth->members[index].translation);
        if (member->tracks[ULNA_ROTATION].kind != ULNA_KIND_ANIMATED) {
            offset = vec3_add(offset, mean);
        }
        ulna_aim_sum *parent = &truth->sums[member->parent];
        *parent = (ulna_aim_sum){vec3_add(parent->offsets, offset),
                                 parent->squares + vec3_dot(offset, offset), parent->count + 1};
    }
}

void ulna_truth_set_frame(const ulna_job *job, uint32_t frame, const ulna_truth *truth) {
    for (uint32_t index = 0; index < job->member_count; index++) {
        set_member(job, index, frame, truth);
    }
    set_aims(job, truth);
}
