/* Between a pose and model space. */
#include "runtime/base/algebra.h"
#include "runtime/pose/kernels.h"
#include "runtime/skeleton/skeleton.h"

void ulna_pose_to_model(const ulna_skeleton *skeleton, const ulna_pose *pose, ulna_matrix *model) {
    ULNA_KERNEL_CHOOSE(ulna_joints_to_model)(skeleton, pose, model);
}

void ulna_palette_compute(const ulna_skin *skin, const ulna_matrix *model, ulna_matrix *palette) {
    ULNA_KERNEL_CHOOSE(ulna_slots_to_palette)(skin, model, palette);
}

void ulna_pose_from_model(const ulna_skeleton *skeleton, const ulna_matrix *model,
                          ulna_pose *pose) {
    const uint16_t *parents = ulna_skeleton_parents(skeleton);
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        ulna_matrix to_parent = ULNA_MATRIX_IDENTITY;
        if (parents[joint] == ULNA_NO_PARENT ||
            ulna_matrix_invert(&model[parents[joint]], &to_parent)) {
            const ulna_matrix relative = ulna_matrix_mul(&to_parent, &model[joint]);
            const ulna_transform before = ulna_pose_joint(pose, joint);
            const ulna_transform local = ulna_matrix_to_transform(&relative, &before);
            ulna_pose_set_joint(pose, joint, &local);
        }
    }
}

/* Chains are walked in pieces of this length, so that a deep one needs little stack. */
enum { PIECE = 256 };
_Static_assert(ULNA_MAX_JOINTS / PIECE < PIECE, "the pieces must cover any chain");

/* Applies `lowest` and up to PIECE - 1 of its ancestors to `matrix`, from the top down. */
static ulna_matrix descend(const uint16_t *parents, const ulna_pose *pose, uint32_t lowest,
                           ulna_matrix matrix) {
    uint16_t chain[PIECE];
    uint32_t count = 0;
    for (uint32_t at = lowest; at != ULNA_NO_PARENT && count < PIECE; at = parents[at]) {
        chain[count++] = (uint16_t)at;
    }
    while (count > 0) {
        const ulna_transform local = ulna_pose_joint(pose, chain[--count]);
        const ulna_matrix relative = ulna_matrix_from_transform(&local);
        matrix = ulna_matrix_mul(&matrix, &relative);
    }
    return matrix;
}

ulna_matrix ulna_pose_socket(const ulna_skeleton *skeleton, const ulna_pose *pose, uint32_t joint) {
    const uint16_t *parents = ulna_skeleton_parents(skeleton);
    uint16_t lowest[PIECE];
    uint32_t pieces = 0;
    for (uint32_t at = joint, depth = 0; at != ULNA_NO_PARENT; at = parents[at], depth++) {
        if (depth % PIECE == 0) {
            lowest[pieces++] = (uint16_t)at;
        }
    }
    ulna_matrix matrix = ULNA_MATRIX_IDENTITY;
    while (pieces > 0) {
        matrix = descend(parents, pose, lowest[--pieces], matrix);
    }
    return matrix;
}
