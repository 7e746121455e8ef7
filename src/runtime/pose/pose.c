/* Making poses, and reading and writing single joints. */
#include "runtime/pose/layout.h"

#include <assert.h>

size_t ulna_pose_size(const ulna_skeleton *skeleton) {
    return ulna_skeleton_rest_pose(skeleton)->size;
}

ulna_pose *ulna_pose_create(const ulna_skeleton *skeleton, void *memory) {
    return memcpy(memory, ulna_skeleton_rest_pose(skeleton), ulna_pose_size(skeleton));
}

void ulna_pose_copy(const ulna_pose *from, ulna_pose *to) {
    if (from != to) {
        memcpy(to, from, from->size);
    }
}

/* A transform's floats are in the order of a group's components. */
enum { TRANSFORM_FLOATS = ULNA_GROUP_FLOATS / ULNA_LANES };
_Static_assert(sizeof(ulna_transform) == TRANSFORM_FLOATS * sizeof(float), "no padding");

ulna_transform ulna_pose_joint(const ulna_pose *pose, uint32_t joint) {
    assert(joint < pose->joint_count);
    const float *lane = pose->groups + ulna_joint_lane(joint);
    float floats[TRANSFORM_FLOATS];
    for (int i = 0; i < TRANSFORM_FLOATS; i++) {
        floats[i] = lane[i * ULNA_LANES];
    }
    ulna_transform local;
    memcpy(&local, floats, sizeof local);
    return local;
}

void ulna_pose_set_joint(ulna_pose *pose, uint32_t joint, const ulna_transform *local) {
    assert(joint < pose->joint_count);
    float *lane = pose->groups + ulna_joint_lane(joint);
    float floats[TRANSFORM_FLOATS];
    memcpy(floats, local, sizeof floats);
    for (int i = 0; i < TRANSFORM_FLOATS; i++) {
        lane[i * ULNA_LANES] = floats[i];
    }
}

const void *ulna_pose_properties(const ulna_pose *pose) {
    return ulna_const_at(pose, ulna_pose_properties_offset(pose->joint_count));
}

void *ulna_pose_edit_properties(ulna_pose *pose) {
    return ulna_at(pose, ulna_pose_properties_offset(pose->joint_count));
}
