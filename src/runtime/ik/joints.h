/*
 * What solvers do to joints. They work in the space of a joint's parent, where its rotation is a
 * true rotation however the joints above it are scaled, sheared or mirrored.
 */
#ifndef ULNA_IK_JOINTS_H
#define ULNA_IK_JOINTS_H

#include "runtime/ik/turn.h"
#include "runtime/pose/layout.h"
#include "runtime/skeleton/skeleton.h"
#include "ulna/ik.h"

/* Takes directions back through a matrix. */
typedef struct ulna_undo {
    ulna_vec3 rows[3];
    float factor;
} ulna_undo;

/* False if the matrix is singular. */
WIDE_INLINE bool undo_create(const ulna_matrix *matrix, ulna_undo *undo) {
    const ulna_vec3 x = matrix_column(matrix, 0), y = matrix_column(matrix, 1);
    const ulna_vec3 z = matrix_column(matrix, 2);
    *undo = (ulna_undo){{vec3_cross(y, z), vec3_cross(z, x), vec3_cross(x, y)}, 0};
    const float determinant = vec3_dot(undo->rows[0], x);
    const bool usable = is_usable(fabsf(determinant));
    undo->factor = usable ? 1 / determinant : 0;
    return usable;
}

WIDE_INLINE ulna_vec3 undo_apply(const ulna_undo *undo, ulna_vec3 v) {
    return vec3_scale((ulna_vec3){vec3_dot(undo->rows[0], v), vec3_dot(undo->rows[1], v),
                                  vec3_dot(undo->rows[2], v)},
                      undo->factor);
}

static inline ulna_vec3 matrix_origin(const ulna_matrix *matrix) {
    return matrix_column(matrix, 3);
}

/* How a normal goes back through a matrix. */
static inline ulna_vec3 matrix_apply_transposed(const ulna_matrix *matrix, ulna_vec3 v) {
    return (ulna_vec3){vec3_dot(matrix_column(matrix, 0), v), vec3_dot(matrix_column(matrix, 1), v),
                       vec3_dot(matrix_column(matrix, 2), v)};
}

static inline ulna_quat joint_rotation(const ulna_pose *pose, uint32_t joint) {
    const float *lane = pose->groups + ulna_joint_lane(joint) + ULNA_GROUP_ROTATION;
    return (ulna_quat){lane[0], lane[ULNA_LANES], lane[2 * ULNA_LANES], lane[3 * ULNA_LANES]};
}

static inline void joint_set_rotation(ulna_pose *pose, uint32_t joint, ulna_quat rotation) {
    float *lane = pose->groups + ulna_joint_lane(joint) + ULNA_GROUP_ROTATION;
    lane[0] = rotation.x;
    lane[ULNA_LANES] = rotation.y;
    lane[2 * ULNA_LANES] = rotation.z;
    lane[3 * ULNA_LANES] = rotation.w;
}

static inline ulna_vec3 joint_scale(const ulna_pose *pose, uint32_t joint) {
    const float *lane = pose->groups + ulna_joint_lane(joint) + ULNA_GROUP_SCALE;
    return (ulna_vec3){lane[0], lane[ULNA_LANES], lane[2 * ULNA_LANES]};
}

/* Sets a rotation from one of any length. One that is no rotation at all is passed over. */
WIDE_INLINE void joint_set_turned(ulna_pose *pose, uint32_t joint, ulna_quat turned) {
    const float squared = quat_dot(turned, turned);
    if (is_usable(squared)) {
        joint_set_rotation(pose, joint, quat_scale(turned, 1 / sqrtf(squared)));
    }
}

/* Turns a joint in its parent's space. */
WIDE_INLINE void joint_turn(ulna_pose *pose, uint32_t joint, ulna_quat turn) {
    joint_set_turned(pose, joint, quat_mul(turn, joint_rotation(pose, joint)));
}

/* Takes a solved joint part of the way back to the rotation that it had. */
static inline void joint_weigh(ulna_pose *pose, uint32_t joint, ulna_quat before, float weight) {
    if (!(weight >= 1)) {
        joint_set_rotation(pose, joint,
                           weight > 0 ? ulna_quat_slerp(before, joint_rotation(pose, joint), weight)
                                      : before);
    }
}

/* Whether both joints exist, and `joint` is a descendant of `ancestor`. */
static inline bool joint_is_below(const ulna_skeleton *skeleton, uint32_t joint,
                                  uint32_t ancestor) {
    if (joint >= skeleton->joint_count || ancestor >= joint) {
        return false;
    }
    while (joint > ancestor && joint != ULNA_NO_PARENT) {
        joint = ulna_skeleton_parents(skeleton)[joint];
    }
    return joint == ancestor;
}

static inline bool limb_is_valid(const ulna_skeleton *skeleton, const ulna_limb *limb) {
    return joint_is_below(skeleton, limb->tip, limb->middle) &&
           joint_is_below(skeleton, limb->middle, limb->root);
}

/* A joint's model matrix: the caller's, or else worked out in `room`. Takes ULNA_NO_PARENT too. */
static inline const ulna_matrix *joint_matrix(const ulna_posing *posing, uint32_t joint,
                                              ulna_matrix *room) {
    if (joint != ULNA_NO_PARENT && posing->model) {
        return &posing->model[joint];
    }
    *room = joint == ULNA_NO_PARENT ? ULNA_MATRIX_IDENTITY
                                    : ulna_pose_socket(posing->skeleton, posing->pose, joint);
    return room;
}

static inline const ulna_matrix *parent_matrix(const ulna_posing *posing, uint32_t joint,
                                               ulna_matrix *room) {
    return joint_matrix(posing, ulna_skeleton_parents(posing->skeleton)[joint], room);
}

static inline ulna_vec3 joint_position(const ulna_posing *posing, uint32_t joint) {
    ulna_matrix room;
    return matrix_origin(joint_matrix(posing, joint, &room));
}

/* From a parent's matrix to its child's. */
static inline ulna_matrix joint_descend(const ulna_matrix *parent, const ulna_pose *pose,
                                        uint32_t joint) {
    const ulna_transform local = ulna_pose_joint(pose, joint);
    const ulna_matrix relative = ulna_matrix_from_transform(&local);
    return ulna_matrix_mul(parent, &relative);
}

/* The same character, once its pose has changed and the caller's matrices no longer hold. */
static inline ulna_posing without_matrices(const ulna_posing *posing) {
    ulna_posing changed = *posing;
    changed.model = NULL;
    return changed;
}

#endif
