#include "import/compress/truth.h"

static const ulna_vec3 units[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

bool ulna_truth_create(const ulna_job *job, ulna_truth *truth) {
    const uint32_t members = job->member_count, lanes = job->lane_count;
    const uint32_t groups = ulna_lane_groups(lanes);
    ulna_arena *arena = job->arena;
    truth->members = ULNA_NEW(arena, members, ulna_trial_member, job->error);
    truth->lanes = ULNA_NEW(arena, lanes, ulna_trial_lane, job->error);
    truth->predictions = ULNA_NEW(arena, lanes, float, job->error);
    truth->caps = ULNA_NEW(arena, groups, uint8_t, job->error);
    truth->costs = ULNA_NEW(arena, members, ulna_drift_cost, job->error);
    float *states = ULNA_NEW(arena, (size_t)members * ULNA_TRIAL_STATE, float, job->error);
    float(*rows)[ULNA_LANES] =
        ulna_arena_allocate(arena, 2 * ((size_t)lanes + groups), sizeof *rows, job->error);
    if (!truth->members || !truth->lanes || !truth->predictions || !truth->caps || !truth->costs ||
        !states || !rows) {
        return false;
    }
    memset(truth->caps, ULNA_UNCAPPED, groups);
    for (uint32_t index = 0; index < lanes; index++) {
        const ulna_lane *lane = &job->lanes[index];
        truth->lanes[index] = (ulna_trial_lane){.step = lane->step,
                                                .leader = lane->leader,
                                                .share = (float)lane->share / ULNA_LINK_ONE};
    }
    truth->trial = (ulna_trial){.members = job->members,
                                .truth = truth->members,
                                .lanes = truth->lanes,
                                .predictions = truth->predictions,
                                .caps = truth->caps,
                                .member_count = members,
                                .group_count = groups,
                                .bound = job->bound,
                                .states = states,
                                .values = rows,
                                .fields = rows + lanes,
                                .lows = rows + 2 * (size_t)lanes,
                                .highs = rows + 2 * (size_t)lanes + groups};
    return true;
}

static ulna_vec3 apply(const ulna_vec3 basis[3], ulna_vec3 v) {
    return vec3_add(vec3_add(vec3_scale(basis[0], v.x), vec3_scale(basis[1], v.y)),
                    vec3_scale(basis[2], v.z));
}

/* The model-space turn for a unit of each parameter. */
static void find_turns(const ulna_track *track, ulna_vec3 p, const ulna_vec3 above[3],
                       ulna_vec3 turns[3]) {
    const float squared = vec3_dot(p, p), components[3] = {p.x, p.y, p.z};
    const bool mirrored = vec3_dot(vec3_cross(above[0], above[1]), above[2]) < 0;
    const float speed = (mirrored ? -4.0F : 4.0F) / (1 + squared);
    for (int i = 0; i < 3; i++) {
        const ulna_vec3 axis =
            vec3_add(vec3_scale(units[i], (1 - squared) / 2),
                     vec3_add(vec3_cross(p, units[i]), vec3_scale(p, components[i])));
        const ulna_vec3 in_model = apply(above, quat_rotate(track->frame.left, axis));
        turns[i] = vec3_scale(vec3_normalize_or(in_model, (ulna_vec3){0, 0, 0}), speed);
    }
}

/* 1 for a basis that scales evenly. Under any other, no turn quite undoes one from above. */
static float evenness_of(const ulna_vec3 basis[3]) {
    const float mean = (vec3_dot(basis[0], basis[0]) + vec3_dot(basis[1], basis[1]) +
                        vec3_dot(basis[2], basis[2])) /
                           3 +
                       ULNA_TINY;
    float spread = 0;
    for (int i = 0; i < 3; i++) {
        const float stretch = vec3_dot(basis[i], basis[i]) / mean - 1;
        const float shear = vec3_dot(basis[i], basis[(i + 1) % 3]) / mean;
        spread += stretch * stretch + 2 * shear * shear;
    }
    return 1 / (1 + 4 * spread);
}

/* A correction is noise, which costs a quiet lane more bits than a busy one. */
static float freedom_of(const ulna_job *job, const ulna_lane *lane) {
    const float bits = lane->bits / (float)job->frames.count;
    return (0.998F - 0.4F / (1 + bits + bits * bits)) * (1 + job->caution) / 2;
}

static void set_lanes(const ulna_job *job, const ulna_track *track, uint32_t frame,
                      const ulna_vec3 effects[3], float trust, ulna_trial_lane *lanes) {
    for (int i = 0; i < 3; i++) {
        const uint32_t lane = track->record.lanes[i];
        if (lane != ULNA_NONE) {
            lanes[lane].wanted = ulna_lane_value(&job->lanes[lane], frame);
            lanes[lane].effect = effects[i];
            lanes[lane].freedom = trust * freedom_of(job, &job->lanes[lane]);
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
        ulna_vec3 effects[3] = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
        if (i == ULNA_ROTATION) {
            find_turns(track, track->params[frame], above, effects);
        } else if (i == ULNA_TRANSLATION) {
            memcpy(effects, above, sizeof effects);
        }
        set_lanes(job, track, frame, effects, i == ULNA_ROTATION ? evenness_of(above) : 1,
                  truth->lanes);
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

static void steer_members(const ulna_job *job, const ulna_truth *truth) {
    memset(truth->costs, 0, job->member_count * sizeof *truth->costs);
    for (uint32_t index = job->member_count; index-- > 0;) {
        const ulna_member *member = &job->members[index];
        ulna_steer_member(member, &truth->costs[index], truth->lanes);
        if (member->parent != ULNA_NONE) {
            const ulna_vec3 offset =
                apply(truth->members[member->parent].basis, truth->members[index].translation);
            ulna_hand_cost_up(&truth->costs[index], offset, &truth->costs[member->parent]);
        }
    }
}

void ulna_truth_set_frame(const ulna_job *job, uint32_t frame, const ulna_truth *truth) {
    for (uint32_t index = 0; index < job->member_count; index++) {
        set_member(job, index, frame, truth);
    }
    steer_members(job, truth);
}
