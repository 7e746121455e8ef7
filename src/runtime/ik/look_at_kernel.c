/*
 * Look-at. When a link turns, the target is turned the other way about it instead, so every link
 * works from the matrices of the pose as it came. Each works in its own axes, less its scale.
 */
#include "runtime/ik/joints.h"
#include "runtime/ik/kernels.h"
#include "runtime/simd/wide.h"

typedef struct gaze {
    ulna_vec3 eye, forward, up, target, pole;
} gaze;

typedef struct link_space {
    const ulna_matrix *matrix;
    ulna_undo undo;
    ulna_vec3 scale;
} link_space;

static bool links_are_valid(const ulna_look_at *job, const ulna_skeleton *skeleton) {
    bool valid = job->link_count > 0 && job->link_count <= ULNA_MAX_CHAIN &&
                 job->links[0].joint < skeleton->joint_count;
    for (uint32_t i = 1; valid && i < job->link_count; i++) {
        valid = joint_is_below(skeleton, job->links[i].joint, job->links[i - 1].joint);
    }
    return valid;
}

/*
 * The direction from the pivot to where the line of sight is as far from it as the target. False
 * if the target is nearer than that line ever comes; the link then aims as if the eye were there.
 */
WIDE_INLINE bool find_sight(const gaze *local, float inverse_distance, ulna_vec3 *sight) {
    const float squared = vec3_dot(local->forward, local->forward);
    const float ahead = vec3_dot(local->eye, local->forward);
    const float spare = vec3_dot(local->target, local->target) - vec3_dot(local->eye, local->eye);
    const float root = sqrtf(float_clamp(ahead * ahead + squared * spare, 0, FLT_MAX));
    if (root > 0 && root > ahead) {
        *sight = vec3_add_scaled(vec3_scale(local->eye, inverse_distance), local->forward,
                                 (root - ahead) * (inverse_distance / squared));
        return true;
    }
    *sight = vec3_normalize_or(local->forward, (ulna_vec3){0, 0, 1});
    return false;
}

WIDE_INLINE bool enter_link(const ulna_posing *posing, uint32_t joint, ulna_matrix *room,
                            link_space *space) {
    space->matrix = joint_matrix(posing, joint, room);
    space->scale = joint_scale(posing->pose, joint);
    return undo_create(space->matrix, &space->undo);
}

WIDE_INLINE ulna_vec3 direction_in(const link_space *space, ulna_vec3 v) {
    return vec3_mul(undo_apply(&space->undo, v), space->scale);
}

WIDE_INLINE ulna_vec3 point_in(const link_space *space, ulna_vec3 point) {
    return direction_in(space, vec3_sub(point, matrix_origin(space->matrix)));
}

/* True if the turn meets the target. */
WIDE_INLINE bool find_turn(const ulna_look_link *link, const gaze *local, bool rolls,
                           ulna_quat *turn) {
    const float squared = vec3_dot(local->target, local->target);
    if (!is_usable(squared)) {
        *turn = ULNA_QUAT_IDENTITY;
        return false;
    }
    const float inverse_distance = 1 / sqrtf(squared);
    const ulna_vec3 aim = vec3_scale(local->target, inverse_distance);
    ulna_vec3 sight;
    const bool in_sight = find_sight(local, inverse_distance, &sight);
    *turn = turn_between_units(sight, aim, vec3_any_square(sight));
    if (rolls) {
        *turn = turn_add_roll(*turn, aim, local->up, local->pole);
    }
    *turn = turn_share(*turn, link->share);
    return !turn_limit(turn, link->limit) && in_sight && link->share >= 1;
}

/* Finds the turns of all links but the last, and moves the target and the pole of `view`. */
WIDE_INLINE bool turn_upper_links(const ulna_look_at *job, const ulna_posing *posing,
                                  const ulna_matrix *head, gaze *view, ulna_quat *turns) {
    const ulna_vec3 eye = matrix_apply_point(head, job->eye);
    const ulna_vec3 forward = matrix_apply_direction(head, job->forward);
    bool reached = false;
    for (uint32_t i = 0; i + 1 < job->link_count; i++) {
        ulna_matrix room;
        link_space space;
        enter_link(posing, job->links[i].joint, &room, &space);
        const gaze local = {.eye = point_in(&space, eye),
                            .forward = direction_in(&space, forward),
                            .target = point_in(&space, view->target)};
        reached |= find_turn(&job->links[i], &local, false, &turns[i]);

        const ulna_quat back = quat_conjugate(turns[i]);
        const ulna_vec3 size = vec3_scale(space.scale, quat_dot(back, back));
        const ulna_vec3 shrink = {1 / size.x, 1 / size.y, 1 / size.z};
        view->target =
            matrix_apply_point(space.matrix, vec3_mul(turn_apply(back, local.target), shrink));
        view->pole = matrix_apply_direction(
            space.matrix, vec3_mul(turn_apply(back, direction_in(&space, view->pole)), shrink));
    }
    return reached;
}

static ulna_ik_status solve(const ulna_look_at *job, const ulna_posing *posing) {
    const uint32_t last = job->link_count - 1;
    ulna_matrix room;
    link_space head;
    if (!links_are_valid(job, posing->skeleton) || !vec3_is_finite(job->target) ||
        !is_usable(vec3_dot(job->forward, job->forward)) ||
        !enter_link(posing, job->links[last].joint, &room, &head)) {
        return ULNA_IK_INVALID;
    }
    gaze view = {.target = job->target, .pole = job->pole};
    ulna_quat turns[ULNA_MAX_CHAIN];
    bool reached = last > 0 && turn_upper_links(job, posing, head.matrix, &view, turns);
    const gaze local = {vec3_mul(job->eye, head.scale), vec3_mul(job->forward, head.scale),
                        vec3_mul(job->up, head.scale), point_in(&head, view.target),
                        direction_in(&head, view.pole)};
    reached |= find_turn(&job->links[last], &local, !vec3_is_zero(job->up), &turns[last]);
    for (uint32_t i = 0; i <= last && job->weight > 0; i++) {
        const uint32_t joint = job->links[i].joint;
        joint_set_turned(
            posing->pose, joint,
            quat_mul(joint_rotation(posing->pose, joint), turn_share(turns[i], job->weight)));
    }
    return reached ? ULNA_IK_REACHED : ULNA_IK_SHORT;
}

void ULNA_KERNEL(ulna_look_at_kernel)(const ulna_look_at *job, const ulna_posing *posing,
                                      ulna_ik_status *status) {
    *status = solve(job, posing);
}
