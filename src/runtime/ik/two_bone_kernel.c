/* Two-bone IK in closed form, without trigonometry. */
#include "runtime/ik/joints.h"
#include "runtime/ik/kernels.h"
#include "runtime/ik/triangle.h"
#include "runtime/simd/wide.h"

enum { BISECTIONS = 24 };

#define MAX_STRETCH 16.0F
#define LENGTH_TOLERANCE 1e-4F

/* The limb and its goal, in the space of the root's parent. */
typedef struct problem {
    ulna_vec3 upper; /* Of length 1. */
    ulna_vec3 lower, target, pole;
    ulna_vec3 hinge; /* Of length 1, and square to `upper`. */
    float upper_length, lower_length, distance;
} problem;

/* The limb folded to span the distance. */
typedef struct fold {
    float span;
    ulna_vec3 reach; /* The direction of the tip from the root, before the root turns. */
    ulna_vec3 lower; /* The lower bone, in the space of the middle joint's parent. */
} fold;

/* Directions in the plane of the fold, as the middle joint's parent sees them. */
typedef struct fold_plane {
    ulna_vec3 straight, inward;
} fold_plane;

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
WIDE_INLINE ulna_quat turn_root(const problem *limb, ulna_vec3 reach) {
    const ulna_vec3 aim = is_usable(limb->distance * limb->distance)
                              ? vec3_scale(limb->target, 1 / limb->distance)
                              : reach;
    return turn_add_roll(turn_between_units(reach, aim, limb->hinge), aim,
                         vec3_cross(reach, limb->hinge), limb->pole);
}

WIDE_INLINE fold fold_limb(const problem *limb, const fold_plane *plane, float lower_length,
                           float softness) {
    const float length = limb->upper_length + lower_length;
    const float span = float_clamp(soften(limb->distance, length, softness),
                                   fabsf(limb->upper_length - lower_length), length);
    const ulna_triangle triangle = triangle_solve(limb->upper_length, lower_length, span);
    return (fold){
        span, direction_at(triangle.lift, limb->upper, vec3_cross(limb->hinge, limb->upper)),
        vec3_scale(direction_at(triangle.fold, plane->straight, plane->inward), lower_length)};
}

/*
 * Below an upper bone that is scaled unevenly, the lower one changes length as it folds. This finds
 * the length whose fold gives it just that length; `own_length` is what its parent sees.
 */
static fold fold_stretched(const problem *limb, const fold_plane *plane, float own_length,
                           float softness) {
    float low = limb->lower_length / MAX_STRETCH, high = limb->lower_length * MAX_STRETCH;
    for (int i = 0; i < BISECTIONS; i++) {
        const float length = sqrtf(low * high);
        const bool is_short =
            vec3_length(fold_limb(limb, plane, length, softness).lower) < own_length;
        low = is_short ? length : low;
        high = is_short ? high : length;
    }
    return fold_limb(limb, plane, high, softness);
}

WIDE_INLINE ulna_ik_status turn_limb(const ulna_two_bone *job, const ulna_posing *posing) {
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
    limb.distance = vec3_length(limb.target);
    if (!is_usable(limb.upper_length * limb.lower_length) || !(limb.distance <= FLT_MAX)) {
        return ULNA_IK_INVALID;
    }
    limb.upper = vec3_scale(limb.upper, 1 / limb.upper_length);
    limb.hinge = choose_hinge(
        &limb, vec3_is_zero(job->limb.hinge)
                   ? ULNA_VEC3_ZERO
                   : undo_apply(&to_base, folding_direction(middle, job->limb.hinge, upper)));

    const ulna_vec3 inward = vec3_cross(limb.hinge, limb.upper);
    const fold_plane plane = {vec3_scale(undo_apply(&to_joint, upper), 1 / limb.upper_length),
                              undo_apply(&to_joint, matrix_apply_direction(base, inward))};
    const ulna_vec3 own = undo_apply(&to_joint, lower);
    const float own_length = vec3_length(own);
    fold folded = fold_limb(&limb, &plane, limb.lower_length, job->softness);
    if (fabsf(vec3_length(folded.lower) - own_length) > 0.1F * LENGTH_TOLERANCE * own_length) {
        folded = fold_stretched(&limb, &plane, own_length, job->softness);
    }
    joint_turn(posing->pose, job->limb.root, turn_root(&limb, folded.reach));
    joint_turn(posing->pose, job->limb.middle, turn_between(own, folded.lower));
    const float allowed = LENGTH_TOLERANCE * (limb.upper_length + limb.lower_length);
    return fabsf(folded.span - limb.distance) <= allowed ? ULNA_IK_REACHED : ULNA_IK_SHORT;
}

static ulna_ik_status solve(const ulna_two_bone *job, const ulna_posing *posing) {
    if (!limb_is_valid(posing->skeleton, &job->limb)) {
        return ULNA_IK_INVALID;
    }
    const ulna_quat root = joint_rotation(posing->pose, job->limb.root);
    const ulna_quat middle = joint_rotation(posing->pose, job->limb.middle);
    const ulna_ik_status status = turn_limb(job, posing);
    const float weight = status ? job->weight : 1;
    joint_weigh(posing->pose, job->limb.root, root, weight);
    joint_weigh(posing->pose, job->limb.middle, middle, weight);
    return status;
}

void ULNA_KERNEL(ulna_two_bone_kernel)(const ulna_two_bone *job, const ulna_posing *posing,
                                       ulna_ik_status *status) {
    *status = solve(job, posing);
}
