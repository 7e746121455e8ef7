/* Two-bone IK in closed form, without trigonometry. */
#include "runtime/ik/joints.h"
#include "runtime/ik/triangle.h"

/* A limb that is scaled unevenly within itself changes length as it bends, so it is solved again.
 */
enum { MAX_PASSES = 24 };

#define LENGTH_TOLERANCE 1e-4F

/* The limb and its goal, in the space of the root's parent. */
typedef struct problem {
    ulna_vec3 upper; /* Of length 1. */
    ulna_vec3 lower, target, pole;
    ulna_vec3 hinge; /* Of length 1, and square to `upper`. */
    float upper_length, lower_length;
} problem;

/* Meets the distance smoothly where easing begins, and nears the full length without end. */
static float soften(float distance, float length, float softness) {
    const float zone = length * float_clamp(softness, 0, 1);
    const float excess = distance - (length - zone);
    if (excess <= 0 || zone <= 0) {
        return distance;
    }
    const float x = excess / zone;
    return length - zone / (1 + x * (1 + 0.5F * x));
}

/* `folding` is where the lower bone goes as the stated hinge turns, or zero. */
WIDE_INLINE ulna_vec3 choose_hinge(const problem *limb, ulna_vec3 folding) {
    ulna_vec3 hinge;
    if (plane_normal(limb->upper, folding, &hinge) ||
        plane_normal(limb->upper, limb->lower, &hinge) ||
        plane_normal(limb->upper, vec3_scale(limb->pole, -1), &hinge) ||
        plane_normal(limb->upper, limb->target, &hinge)) {
        return hinge;
    }
    return any_normal(limb->upper);
}

/* In model space. Crossing in the joint's own axes keeps the sense right under a mirror. */
WIDE_INLINE ulna_vec3 folding_direction(const ulna_matrix *middle, ulna_vec3 hinge,
                                        ulna_vec3 upper) {
    return matrix_apply_direction(middle,
                                  vec3_cross(hinge, matrix_apply_transposed(middle, upper)));
}

/* Swings the bent limb onto the target, then rolls it about that line to face the pole. */
WIDE_INLINE ulna_quat turn_root(const problem *limb, ulna_vec3 reach, float distance) {
    const ulna_vec3 aim =
        is_usable(distance * distance) ? vec3_scale(limb->target, 1 / distance) : reach;
    const ulna_quat swing = turn_between_units(reach, aim, limb->hinge);
    ulna_vec3 hinge;
    if (!plane_normal(aim, vec3_scale(limb->pole, -1), &hinge)) {
        return swing;
    }
    /* For a vector square to `reach`, the swing is a reflection along the sum of the two lines. */
    const ulna_vec3 swung =
        swing.w > 0 ? vec3_add_scaled(limb->hinge, vec3_add(reach, aim),
                                      -vec3_dot(limb->hinge, vec3_add(reach, aim)) / swing.w)
                    : limb->hinge;
    return quat_mul(turn_between_units(swung, hinge, aim), swing);
}

/* `settled` says whether the lower bone kept its length, so that the solution is exact. */
WIDE_INLINE ulna_ik_status solve_once(const ulna_two_bone *job, const ulna_posing *posing,
                                      bool *settled) {
    ulna_matrix room[3];
    const ulna_matrix *base = parent_matrix(posing, job->limb.root, &room[0]);
    const ulna_matrix *middle = joint_matrix(posing, job->limb.middle, &room[1]);
    const ulna_vec3 start = joint_position(posing, job->limb.root);
    const ulna_vec3 upper = vec3_sub(matrix_origin(middle), start);
    const ulna_vec3 lower = vec3_sub(joint_position(posing, job->limb.tip), matrix_origin(middle));
    ulna_undo to_base, to_joint;
    if (!undo_create(base, &to_base) ||
        !undo_create(parent_matrix(posing, job->limb.middle, &room[2]), &to_joint)) {
        return ULNA_IK_INVALID;
    }
    problem limb = {.upper = undo_apply(&to_base, upper),
                    .lower = undo_apply(&to_base, lower),
                    .target = undo_apply(&to_base, vec3_sub(job->target, start)),
                    .pole = undo_apply(&to_base, job->pole)};
    limb.upper_length = vec3_length(limb.upper);
    limb.lower_length = vec3_length(limb.lower);
    const float distance = vec3_length(limb.target);
    if (!is_usable(limb.upper_length * limb.lower_length) || !(distance <= FLT_MAX)) {
        return ULNA_IK_INVALID;
    }
    limb.upper = vec3_scale(limb.upper, 1 / limb.upper_length);
    limb.hinge = choose_hinge(
        &limb, vec3_is_zero(job->limb.hinge)
                   ? ULNA_VEC3_ZERO
                   : undo_apply(&to_base, folding_direction(middle, job->limb.hinge, upper)));

    const float length = limb.upper_length + limb.lower_length;
    const float span = float_clamp(soften(distance, length, job->softness),
                                   fabsf(limb.upper_length - limb.lower_length), length);
    const ulna_triangle triangle = triangle_solve(limb.upper_length, limb.lower_length, span);
    const ulna_vec3 inward = vec3_cross(limb.hinge, limb.upper);
    joint_turn(posing->pose, job->limb.root,
               turn_root(&limb, direction_at(triangle.lift, limb.upper, inward), distance));

    const ulna_vec3 from = undo_apply(&to_joint, lower);
    const ulna_vec3 to = undo_apply(
        &to_joint, matrix_apply_direction(base, direction_at(triangle.fold, limb.upper, inward)));
    const float from_length = vec3_length(from);
    const float stretch = vec3_length(to) * limb.lower_length - from_length;
    joint_turn(posing->pose, job->limb.middle, turn_between(from, to));
    *settled = fabsf(stretch) <= 0.1F * LENGTH_TOLERANCE * from_length;
    return fabsf(span - distance) <= LENGTH_TOLERANCE * length ? ULNA_IK_REACHED : ULNA_IK_SHORT;
}

ulna_ik_status ulna_two_bone_solve(const ulna_two_bone *job, const ulna_posing *posing) {
    if (!limb_is_valid(posing->skeleton, &job->limb)) {
        return ULNA_IK_INVALID;
    }
    const ulna_quat root = joint_rotation(posing->pose, job->limb.root);
    const ulna_quat middle = joint_rotation(posing->pose, job->limb.middle);
    ulna_posing current = *posing;
    ulna_ik_status status;
    bool settled = false;
    int passes = 0;
    do {
        status = solve_once(job, &current, &settled);
        current.model = NULL;
    } while (status && !settled && ++passes < MAX_PASSES);
    const float weight = status ? job->weight : 0;
    joint_weigh(posing->pose, job->limb.root, root, weight);
    joint_weigh(posing->pose, job->limb.middle, middle, weight);
    return status && !settled ? ULNA_IK_SHORT : status;
}
