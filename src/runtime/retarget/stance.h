/* Measuring a humanoid as it stands. */
#ifndef ULNA_RETARGET_STANCE_H
#define ULNA_RETARGET_STANCE_H

#include "runtime/ik/joints.h"
#include "ulna/retarget.h"

typedef struct ulna_stance {
    const ulna_skeleton *skeleton;
    const ulna_pose *pose;
    ulna_humanoid bones;
    ulna_quat body;        /* Takes +Y to the body's up, and +X to its left. */
    ulna_quat squared;     /* The nearest turn that takes axes to axes. */
    ulna_vec3 up, forward; /* The axes that it gives. */
    float leg_length;      /* 0 without legs. */
    float floor;           /* How far along `up` the soles are. */
} ulna_stance;

/*
 * A joint's rotation with any mirror in its scale folded in. Negating two axes is half a turn, and
 * negating all three commutes with every turn, so products of these follow a mirrored rig exactly.
 */
static inline ulna_quat joint_attitude(const ulna_pose *pose, uint32_t joint) {
    const ulna_vec3 scale = joint_scale(pose, joint);
    const bool x = scale.x < 0, y = scale.y < 0, z = scale.z < 0;
    const ulna_quat rotation = joint_rotation(pose, joint);
    if (x == y && y == z) {
        return rotation;
    }
    return quat_mul(rotation, (ulna_quat){y == z ? 1 : 0, x == z ? 1 : 0, x == y ? 1 : 0, 0});
}

/* A `pose` of NULL is the rest. */
ulna_stance ulna_stance_measure(const ulna_skeleton *skeleton, const ulna_pose *pose,
                                const ulna_humanoid *bones);

/* False if a leg points to the head, as when a file lays every bone along one axis. */
bool ulna_stance_is_natural(const ulna_stance *stance);

/* False if the two sides hold their limbs differently, as in the middle of a stride. */
bool ulna_stance_is_even(const ulna_stance *stance);

/* In model space. They take ULNA_NO_PARENT for the origin. */
ulna_matrix ulna_stance_matrix(const ulna_stance *stance, uint32_t joint);
ulna_vec3 ulna_stance_position(const ulna_stance *stance, uint32_t joint);
ulna_quat ulna_stance_attitude(const ulna_stance *stance, uint32_t joint);

/* The joint that a limb's or a finger's bone points to, or ULNA_NONE. */
uint32_t ulna_stance_bone_end(const ulna_stance *stance, uint32_t bone);

/* From one joint to another. Zero if either is ULNA_NONE. */
ulna_vec3 ulna_stance_span(const ulna_stance *stance, uint32_t from, uint32_t to);

/* How far above the floor a foot or the toes stand. */
float ulna_stance_height(const ulna_stance *stance, ulna_side_bone bone);

/* The body's turn as it would be if that side's foot stood flat. */
ulna_quat ulna_stance_sole(const ulna_stance *stance, uint32_t side);

static inline ulna_side_bone bone_part(uint32_t bone) {
    return bone < ULNA_BONE_LEFT ? ULNA_SIDE_BONE_COUNT
                                 : (bone - ULNA_BONE_LEFT) % ULNA_SIDE_BONE_COUNT;
}

static inline bool bone_is_limb(uint32_t bone) {
    const ulna_side_bone part = bone_part(bone);
    return part == ULNA_BONE_UPPER_ARM || part == ULNA_BONE_LOWER_ARM ||
           part == ULNA_BONE_UPPER_LEG || part == ULNA_BONE_LOWER_LEG;
}

#endif
