/* A pose in memory: a header, groups of ULNA_LANES joints, then the block of properties. */
#ifndef ULNA_POSE_LAYOUT_H
#define ULNA_POSE_LAYOUT_H

#include "runtime/base/blob.h"
#include "runtime/simd/kernel.h"
#include "ulna/pose.h"

/* Where a group's components begin, in floats. Each component is ULNA_LANES floats. */
enum {
    ULNA_GROUP_TRANSLATION = 0,
    ULNA_GROUP_ROTATION = 3 * ULNA_LANES,
    ULNA_GROUP_SCALE = 7 * ULNA_LANES,
    ULNA_GROUP_FLOATS = 10 * ULNA_LANES
};

/* Lanes past the last joint hold the identity, and kernels treat them like any other. */
struct ulna_pose {
    uint32_t size;
    uint32_t joint_count;
    uint32_t unused[14]; /* Keeps the groups on cache lines. */
    float groups[];
};

static inline uint32_t ulna_group_count(uint32_t joint_count) {
    return (joint_count + ULNA_LANES - 1) / ULNA_LANES;
}

/* The index in `groups` of a joint's first component. */
static inline uint32_t ulna_joint_lane(uint32_t joint) {
    return joint / ULNA_LANES * ULNA_GROUP_FLOATS + joint % ULNA_LANES;
}

/* Where ULNA_NODE_TRANSLATION, _ROTATION or _SCALE begins in a group. */
static inline uint32_t ulna_group_part(uint32_t property) {
    if (property == ULNA_NODE_TRANSLATION) {
        return ULNA_GROUP_TRANSLATION;
    }
    return property == ULNA_NODE_ROTATION ? ULNA_GROUP_ROTATION : ULNA_GROUP_SCALE;
}

static inline uint64_t ulna_pose_properties_offset(uint32_t joint_count) {
    return sizeof(ulna_pose) +
           (uint64_t)ulna_group_count(joint_count) * ULNA_GROUP_FLOATS * sizeof(float);
}

static inline uint64_t ulna_pose_size_for(uint32_t joint_count, uint32_t properties_size) {
    return ulna_pose_properties_offset(joint_count) + ulna_round_up(properties_size, 64);
}

static inline bool ulna_pose_has_properties(const ulna_pose *pose) {
    return pose->size > ulna_pose_properties_offset(pose->joint_count);
}

#endif
