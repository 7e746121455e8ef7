/*
 * Look-at. When a link turns, the target is turned the other way about it instead, so every link
 * works from the matrices of the pose as it came.
 */
#include "runtime/ik/joints.h"
#include "runtime/ik/triangle.h"

typedef struct gaze {
    ulna_vec3 eye, forward, up, target, pole;
} gaze;

static bool links_are_valid(const ulna_look_at *job, const ulna_skeleton *skeleton) {
    bool valid = job->link_count > 0 && job->link_count <= ULNA_MAX_CHAIN &&
                 job->links[0].joint < skeleton->joint_count;
    for (uint32_t i = 1; valid && i < job->link_count; i++) {
        valid = joint_is_below(skeleton, job->links[i].joint, job->links[i - 1].joint);
    }
    return valid;
}

/* The point on the line of sight that is as far from the pivot as the target, if there is one. */
WIDE_INLINE bool find_sight(const gaze *local, ulna_vec3 *sight) {
    const float squared = vec3_dot(local->forward, local->forward);
    const float ahead = vec3_dot(local->eye, local->forward);
    const float spare = vec3_dot(local->target, local->target) - vec3_dot(local->eye, local->eye);
    const float root = sqrtf(float_clamp(ahead * ahead + squared * spare, 0, FLT_MAX));
    *sight = vec3_add_scaled(vec3_scale(local->eye, squared), local->forward,
                             float_clamp(root - ahead, 0, FLT_MAX));
    return root > 0 && root > ahead;
}

/* Adds the roll about the line to the target that brings `up` nearest to the pole. */
WIDE_INLINE ulna_quat add_roll(ulna_quat swing, const gaze *local) {
    const ulna_vec3 aim = vec3_normalize_or(local->target, ULNA_VEC3_ZERO);
    ulna_vec3 from, to;
    if (!plane_normal(aim, quat_rotate(swing, local->up), &from) ||
        !plane_normal(aim, local->pole, &to)) {
        return swing;
    }
    return quat_normalize(quat_mul(turn_between_units(from, to, aim), swing));
}

/* Finds a link's turn, and moves the target and the pole of `view`. True if it met the target. */
WIDE_INLINE bool turn_link(const ulna_look_link *link, const ulna_posing *posing, bool is_last,
                           bool rolls, gaze *view, ulna_quat *turn) {
    ulna_matrix room;
    const ulna_matrix *parent = parent_matrix(posing, link->joint, &room);
    const ulna_vec3 pivot = joint_position(posing, link->joint);
    ulna_undo undo;
    undo_create(parent, &undo);
    gaze local = {.eye = undo_apply(&undo, vec3_sub(view->eye, pivot)),
                  .forward = undo_apply(&undo, view->forward),
                  .target = undo_apply(&undo, vec3_sub(view->target, pivot)),
                  .pole = rolls ? undo_apply(&undo, view->pole) : ULNA_VEC3_ZERO};
    ulna_vec3 sight;
    const bool in_sight = find_sight(&local, &sight);
    *turn = quat_normalize(turn_between(sight, local.target));
    if (is_last && rolls) {
        local.up = undo_apply(&undo, view->up);
        *turn = add_roll(*turn, &local);
    }
    *turn = turn_share(*turn, link->share);
    const bool limited = turn_limit(turn, link->limit);
    if (!is_last && undo.factor != 0) {
        const ulna_quat back = quat_conjugate(*turn);
        view->target =
            vec3_add(pivot, matrix_apply_direction(parent, quat_rotate(back, local.target)));
        if (rolls) {
            view->pole = matrix_apply_direction(parent, quat_rotate(back, local.pole));
        }
    }
    return in_sight && !limited && link->share >= 1;
}

ulna_ik_status ulna_look_at_solve(const ulna_look_at *job, const ulna_posing *posing) {
    if (!links_are_valid(job, posing->skeleton)) {
        return ULNA_IK_INVALID;
    }
    ulna_matrix room;
    const ulna_matrix *head = joint_matrix(posing, job->links[job->link_count - 1].joint, &room);
    gaze view = {matrix_apply_point(head, job->eye), matrix_apply_direction(head, job->forward),
                 matrix_apply_direction(head, job->up), job->target, job->pole};
    if (!is_usable(vec3_dot(view.forward, view.forward)) ||
        !vec3_is_finite(vec3_sub(view.target, view.eye))) {
        return ULNA_IK_INVALID;
    }
    const bool rolls = !vec3_is_zero(job->up);
    ulna_quat turns[ULNA_MAX_CHAIN];
    bool reached = false;
    for (uint32_t i = 0; i < job->link_count; i++) {
        reached |=
            turn_link(&job->links[i], posing, i + 1 == job->link_count, rolls, &view, &turns[i]);
    }
    for (uint32_t i = 0; i < job->link_count && job->weight > 0; i++) {
        joint_turn(posing->pose, job->links[i].joint, turn_share(turns[i], job->weight));
    }
    return reached ? ULNA_IK_REACHED : ULNA_IK_SHORT;
}
