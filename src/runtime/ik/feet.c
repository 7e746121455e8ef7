/* Foot planting. Each foot keeps the height that the pose gives it, but above the real ground. */
#include "runtime/ik/joints.h"

#define UP ((ulna_vec3){0, 1, 0})
#define DEFAULT_TILT ((float)ULNA_PI / 4)

/* Raised by this share of its leg's length, a foot no longer tilts with the ground. */
#define CONTACT_RANGE 0.25F

typedef struct foot {
    ulna_matrix ankle; /* As the pose had it. */
    float leg_length;
    float lift; /* The ground's height in model space. */
    ulna_vec3 normal;
} foot;

static bool legs_are_valid(const ulna_feet *job, const ulna_skeleton *skeleton) {
    bool valid = job->ground && job->leg_count > 0 && job->leg_count <= ULNA_MAX_LEGS;
    for (uint32_t i = 0; valid && i < job->leg_count; i++) {
        valid = limb_is_valid(skeleton, &job->legs[i]) &&
                joint_is_below(skeleton, job->legs[i].root, job->pelvis);
    }
    return valid;
}

static foot probe(const ulna_feet *job, const ulna_limb *leg, const ulna_posing *posing,
                  const ulna_matrix *world, const ulna_undo *to_model) {
    ulna_matrix room;
    foot found = {.ankle = *joint_matrix(posing, leg->tip, &room), .normal = UP};
    const ulna_vec3 ankle = matrix_origin(&found.ankle), knee = joint_position(posing, leg->middle);
    found.leg_length = vec3_length(vec3_sub(knee, joint_position(posing, leg->root))) +
                       vec3_length(vec3_sub(ankle, knee));
    ulna_ground ground = {0};
    if (!job->ground(job->user, matrix_apply_point(world, ankle), &ground) ||
        !vec3_is_finite(ground.point)) {
        return found;
    }
    const float most = job->max_step > 0 ? job->max_step : 0.5F * found.leg_length;
    found.lift = float_clamp(undo_apply(to_model, vec3_sub(ground.point, matrix_origin(world))).y,
                             -most, most);
    found.normal = vec3_normalize_or(matrix_apply_transposed(world, ground.normal), UP);
    return found;
}

static void smooth(const ulna_feet *job, ulna_time step, foot *feet) {
    ulna_feet_state *state = job->state;
    const float seconds = step > 0 ? (float)ulna_time_to_seconds(step) : 0;
    const float lag = state->started && job->smoothing > 0
                          ? float_clamp(job->smoothing / (job->smoothing + seconds), 0, 1)
                          : 0;
    for (uint32_t i = 0; i < job->leg_count; i++) {
        feet[i].lift += (state->lifts[i] - feet[i].lift) * lag;
        feet[i].normal =
            vec3_add_scaled(feet[i].normal, vec3_sub(state->normals[i], feet[i].normal), lag);
        state->lifts[i] = feet[i].lift;
        state->normals[i] = feet[i].normal;
    }
    state->started = 1;
}

static void move_pelvis(uint32_t pelvis, float lift, const ulna_undo *to_parent, ulna_pose *pose) {
    ulna_transform local = ulna_pose_joint(pose, pelvis);
    local.translation = vec3_add(local.translation, undo_apply(to_parent, vec3_scale(UP, lift)));
    if (vec3_is_finite(local.translation)) {
        ulna_pose_set_joint(pose, pelvis, &local);
    }
}

/* Gives the ankle the axes that it had before the leg moved, tilted. */
static void orient_foot(const ulna_posing *posing, uint32_t joint, const foot *planted,
                        ulna_quat tilt) {
    ulna_matrix room, to_parent;
    if (ulna_matrix_invert(parent_matrix(posing, joint, &room), &to_parent)) {
        const ulna_matrix turn =
            ulna_matrix_from_transform(&(ulna_transform){.rotation = tilt, .scale = {1, 1, 1}});
        const ulna_matrix tilted = ulna_matrix_mul(&turn, &planted->ankle);
        const ulna_matrix relative = ulna_matrix_mul(&to_parent, &tilted);
        const ulna_transform local = ulna_pose_joint(posing->pose, joint);
        joint_set_rotation(posing->pose, joint,
                           ulna_matrix_to_transform(&relative, &local).rotation);
    }
}

static bool plant(const ulna_feet *job, const ulna_limb *leg, const foot *planted, float weight,
                  const ulna_posing *posing) {
    const ulna_vec3 ankle = matrix_origin(&planted->ankle);
    const ulna_matrix rest =
        ulna_pose_socket(posing->skeleton, ulna_skeleton_rest_pose(posing->skeleton), leg->tip);
    const float sole = float_clamp(matrix_origin(&rest).y, 0, 0.5F * planted->leg_length);
    const float raised = (ankle.y - sole) / (CONTACT_RANGE * planted->leg_length);
    ulna_quat tilt = turn_between(UP, planted->normal);
    turn_limit(&tilt, job->max_tilt > 0 ? job->max_tilt : DEFAULT_TILT);
    tilt = quat_normalize(turn_share(tilt, weight * (1 - float_clamp(raised, 0, 1))));

    /* On a slope, an ankle stands higher to keep its distance from the ground. */
    const float slope = 1 / float_clamp(quat_rotate(tilt, UP).y, 0.5F, 1) - 1;
    const ulna_two_bone reach = {
        .limb = *leg,
        .target = vec3_add_scaled(ankle, UP, weight * planted->lift + sole * slope),
        .weight = 1};
    const ulna_ik_status status = ulna_two_bone_solve(&reach, posing);
    if (status) {
        orient_foot(posing, leg->tip, planted, tilt);
    }
    return status == ULNA_IK_REACHED;
}

ulna_ik_status ulna_feet_plant(const ulna_feet *job, const ulna_posing *posing) {
    const ulna_matrix world = posing->world ? *posing->world : ULNA_MATRIX_IDENTITY;
    ulna_matrix room;
    ulna_undo to_model, to_parent;
    if (!legs_are_valid(job, posing->skeleton) || !undo_create(&world, &to_model) ||
        !vec3_is_finite(matrix_origin(&world)) ||
        !undo_create(parent_matrix(posing, job->pelvis, &room), &to_parent)) {
        return ULNA_IK_INVALID;
    }
    foot feet[ULNA_MAX_LEGS];
    for (uint32_t i = 0; i < job->leg_count; i++) {
        feet[i] = probe(job, &job->legs[i], posing, &world, &to_model);
    }
    if (job->state) {
        smooth(job, posing->step, feet);
    }
    const float weight = float_clamp(job->weight, 0, 1);
    if (weight == 0) {
        return ULNA_IK_REACHED;
    }
    float lowest = FLT_MAX;
    for (uint32_t i = 0; i < job->leg_count; i++) {
        lowest = feet[i].lift < lowest ? feet[i].lift : lowest;
    }
    move_pelvis(job->pelvis, weight * lowest, &to_parent, posing->pose);
    const ulna_posing moved = without_matrices(posing);
    bool reached = true;
    for (uint32_t i = 0; i < job->leg_count; i++) {
        reached &= plant(job, &job->legs[i], &feet[i], weight, &moved);
    }
    return reached ? ULNA_IK_REACHED : ULNA_IK_SHORT;
}
