/*
 * Making a skeleton's mirror. A joint moves from the even rest as the reflection of its partner
 * does, in model space, whatever the joints' axes.
 */
#include "runtime/animator/mirror.h"

#include "runtime/animator/symmetry.h"

/* A limb's root that lies this share of its offset from its partner's image is a loose control. */
#define LOOSE_SHARE 0.25F

typedef struct layout {
    uint32_t before, after, sources, model, joints;
    uint64_t size;
} layout;

static layout lay_out(const ulna_skeleton *skeleton) {
    const uint32_t count = skeleton->joint_count;
    layout at = {.size = sizeof(ulna_mirror)};
    at.before = ulna_blob_reserve(&at.size, ulna_pose_size(skeleton), 1, ULNA_ALIGNMENT);
    at.after = ulna_blob_reserve(&at.size, ulna_pose_size(skeleton), 1, ULNA_ALIGNMENT);
    at.sources = ULNA_RESERVE(&at.size, ulna_group_count(count) * ULNA_GROUP_FLOATS, uint32_t);
    at.model = ULNA_RESERVE(&at.size, count, ulna_matrix);
    at.joints = ULNA_RESERVE(&at.size, count, rig_joint);
    return at;
}

uint64_t ulna_mirror_size(const ulna_skeleton *skeleton) {
    return lay_out(skeleton).size;
}

/* What takes directions in `from` to their reflections in `to`. */
static frame across(const rig *body, frame from, frame to) {
    const frame into = {quat_conjugate(to.rotation), to.sign};
    return frame_mul(into, frame_mul(reflection(body->normal), from));
}

/* For each axis of a joint, the axis of its partner that lies along it. */
static void match_axes(const rig *body, uint32_t joint, uint32_t axes[3]) {
    const rig_joint *own = &body->joints[joint];
    const ulna_quat turn = across(body, own->frame, body->joints[own->partner].frame).rotation;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const ulna_vec3 v = quat_rotate(turn, unit_axes[axis]);
        axes[axis] = fabsf(v.x) >= fabsf(v.y) && fabsf(v.x) >= fabsf(v.z)
                         ? 0
                         : 1U + (fabsf(v.z) > fabsf(v.y));
    }
}

static float ratio(float value, float reference) {
    return fabsf(reference) > 1e-15F ? value / reference : 1;
}

static float unit_above(const rig *body, uint32_t joint) {
    const uint32_t parent = ulna_skeleton_joint(body->skeleton, joint).parent;
    return parent == ULNA_NONE ? 1 : vec3_length(matrix_column(&body->model[parent], 0));
}

/* What keeps a joint at its own place in its parent. A loose control goes to its image instead. */
static ulna_vec3 find_shift(const rig *body, uint32_t joint, ulna_vec3 image) {
    const ulna_vec3 shift = vec3_sub(offset_of(body, joint), image);
    const float span = vec3_length(offset_of(body, joint)) + vec3_length(image);
    const bool is_loose = body->is_uneven && starts_limb(body, joint) &&
                          body->joints[joint].descendants > 0 &&
                          2 * vec3_length(shift) > LOOSE_SHARE * span;
    return is_loose ? ULNA_VEC3_ZERO : shift;
}

static void fill_joint(const rig *body, uint32_t joint, ulna_pose *before, ulna_pose *after,
                       uint32_t *sources) {
    const uint32_t partner = body->joints[joint].partner;
    const ulna_transform own = ulna_skeleton_joint(body->skeleton, joint).rest;
    const ulna_transform other = ulna_skeleton_joint(body->skeleton, partner).rest;
    const frame carry = across(body, frame_above(body, partner), frame_above(body, joint));
    const float factor = carry.sign * ratio(unit_above(body, partner), unit_above(body, joint));
    const ulna_vec3 carried = vec3_scale(quat_rotate(carry.rotation, other.translation), factor);
    ulna_pose_set_joint(before, joint,
                        &(ulna_transform){find_shift(body, joint, carried),
                                          carry.rotation,
                                          {factor, factor, factor}});
    uint32_t axes[3];
    match_axes(body, joint, axes);
    const float scales[3] = {other.scale.x, other.scale.y, other.scale.z};
    const ulna_quat undo = quat_conjugate(quat_mul(carry.rotation, body->joints[partner].rotation));
    const ulna_quat redo = quat_mul(undo, body->joints[joint].rotation);
    ulna_pose_set_joint(after, joint,
                        &(ulna_transform){.rotation = quat_normalize(redo),
                                          .scale = {ratio(own.scale.x, scales[axes[0]]),
                                                    ratio(own.scale.y, scales[axes[1]]),
                                                    ratio(own.scale.z, scales[axes[2]])}});
    for (uint32_t at = 0; at < ULNA_GROUP_FLOATS; at += ULNA_LANES) {
        const uint32_t from =
            at < ULNA_GROUP_SCALE
                ? at
                : ULNA_GROUP_SCALE + axes[(at - ULNA_GROUP_SCALE) / ULNA_LANES] * ULNA_LANES;
        sources[ulna_joint_lane(joint) + at] = ulna_joint_lane(partner) + from;
    }
}

const ulna_mirror *ulna_mirror_create(const ulna_skeleton *skeleton, void *memory) {
    const layout at = lay_out(skeleton);
    const uint32_t count = skeleton->joint_count;
    rig body = {skeleton, ulna_at(memory, at.model), .joints = ulna_at(memory, at.joints)};
    ulna_symmetry_find(&body);

    ulna_pose *before = ulna_pose_create(skeleton, ulna_at(memory, at.before));
    ulna_pose *after = ulna_pose_create(skeleton, ulna_at(memory, at.after));
    uint32_t *sources = ulna_at(memory, at.sources);
    for (uint32_t i = 0; i < ulna_group_count(count) * ULNA_GROUP_FLOATS; i++) {
        sources[i] = i;
    }
    for (uint32_t joint = 0; joint < count; joint++) {
        fill_joint(&body, joint, before, after, sources);
    }
    ulna_mirror *mirror = memory;
    *mirror = (ulna_mirror){before, after, sources, body.normal};
    return mirror;
}
