/* A skeleton's two sides: which joints are partners, and a rest in which they match. */
#ifndef ULNA_SYMMETRY_H
#define ULNA_SYMMETRY_H

#include "runtime/ik/joints.h"

static const ulna_vec3 unit_axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

/* A rotation, and a sign that multiplies it: any frame of unit axes, mirrored or not. */
typedef struct frame {
    ulna_quat rotation;
    float sign;
} frame;

typedef struct rig_joint {
    frame frame;
    ulna_quat rotation; /* Its local one in the even rest. */
    uint32_t partner;
    uint32_t end; /* The child that it points to, or 0. */
    uint32_t depth, descendants;
    bool carries_pair;
} rig_joint;

typedef struct rig {
    const ulna_skeleton *skeleton;
    ulna_matrix *model;
    rig_joint *joints;
    ulna_vec3 normal;
    bool is_uneven;
} rig;

/* Fills `body`, which has its skeleton, and room for a matrix and a record for each joint. */
void ulna_symmetry_find(rig *body);

static inline frame frame_mul(frame a, frame b) {
    return (frame){quat_normalize(quat_mul(a.rotation, b.rotation)), a.sign * b.sign};
}

/* Flipping one axis is half a turn about it, negated. */
static inline frame reflection(ulna_vec3 normal) {
    return (frame){{normal.x, normal.y, normal.z, 0}, -1};
}

static inline frame frame_above(const rig *body, uint32_t joint) {
    const uint32_t parent = ulna_skeleton_joint(body->skeleton, joint).parent;
    return parent == ULNA_NONE ? (frame){ULNA_QUAT_IDENTITY, 1} : body->joints[parent].frame;
}

static inline bool is_paired(const rig *body, uint32_t joint) {
    return joint != ULNA_NO_PARENT && body->joints[joint].partner != joint;
}

static inline bool starts_limb(const rig *body, uint32_t joint) {
    return is_paired(body, joint) && !is_paired(body, ulna_skeleton_parents(body->skeleton)[joint]);
}

static inline ulna_vec3 offset_of(const rig *body, uint32_t joint) {
    return ulna_skeleton_joint(body->skeleton, joint).rest.translation;
}

#endif
