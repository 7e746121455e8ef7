#include "support/posed.h"

ulna_transform posed_offset(ulna_vec3 translation) {
    return (ulna_transform){translation, {0, 0, 0, 1}, {1, 1, 1}};
}

ulna_posing posed_create(const ulna_joint *joints, uint32_t count) {
    assert_true(count <= POSED_MAX_JOINTS);
    const ulna_skeleton *skeleton = rig_create(joints, count);
    return (ulna_posing){.skeleton = skeleton, .pose = rig_rest_pose(skeleton)};
}

ulna_posing posed_line(ulna_transform holder, ulna_vec3 bone, uint32_t count) {
    ulna_joint joints[POSED_MAX_JOINTS] = {{NULL, ULNA_NONE, holder}};
    for (uint32_t i = 1; i < count; i++) {
        joints[i] = (ulna_joint){NULL, i - 1, i > 1 ? posed_offset(bone) : AT_REST};
    }
    return posed_create(joints, count);
}

ulna_posing posed_random_line(uint64_t *seed, uint32_t count) {
    ulna_joint joints[POSED_MAX_JOINTS];
    for (uint32_t i = 0; i < count; i++) {
        const float size = random_between(seed, 0.8F, 1.25F);
        ulna_vec3 scale = i < 2 ? random_vec3(seed, 0.6F, 1.6F) : V(size, size, size);
        scale.x *= random_below(seed, 4) ? 1.0F : -1.0F;
        const ulna_vec3 bone =
            quat_rotate(random_rotation(seed), V(random_between(seed, 0.3F, 1), 0, 0));
        joints[i] = (ulna_joint){NULL, i ? i - 1 : ULNA_NONE, {bone, random_rotation(seed), scale}};
    }
    return posed_create(joints, count);
}

ulna_posing posed_copy(const ulna_posing *posing) {
    ulna_posing copy = *posing;
    copy.pose = rig_rest_pose(copy.skeleton);
    copy.model = test_memory(ulna_skeleton_joint_count(copy.skeleton) * sizeof *copy.model);
    ulna_pose_copy(posing->pose, copy.pose);
    ulna_pose_to_model(copy.skeleton, copy.pose, copy.model);
    return copy;
}

void posed_turn(const ulna_posing *posing, uint32_t joint, ulna_quat rotation) {
    ulna_transform local = ulna_pose_joint(posing->pose, joint);
    local.rotation = rotation;
    ulna_pose_set_joint(posing->pose, joint, &local);
}

static ulna_vec3 apply(const ulna_posing *posing, uint32_t joint, ulna_vec3 v, double w) {
    exact_matrix model[POSED_MAX_JOINTS];
    exact_model(posing->skeleton, posing->pose, model);
    float out[3];
    for (int i = 0; i < 3; i++) {
        const double *row = model[joint].m[i];
        out[i] = (float)(row[0] * v.x + row[1] * v.y + row[2] * v.z + row[3] * w);
    }
    return V(out[0], out[1], out[2]);
}

ulna_vec3 posed_point(const ulna_posing *posing, uint32_t joint, ulna_vec3 point) {
    return apply(posing, joint, point, 1);
}

ulna_vec3 posed_place(const ulna_posing *posing, uint32_t joint) {
    return apply(posing, joint, V(0, 0, 0), 1);
}

ulna_vec3 posed_direction(const ulna_posing *posing, uint32_t joint, ulna_vec3 direction) {
    return vec3_normalize_or(apply(posing, joint, direction, 0), V(0, 0, 0));
}

ulna_vec3 posed_bone(const ulna_posing *posing, uint32_t from, uint32_t to) {
    return vec3_normalize_or(vec3_sub(posed_place(posing, to), posed_place(posing, from)),
                             V(0, 0, 0));
}

double degrees_between(ulna_vec3 a, ulna_vec3 b) {
    assert_true(vec3_length(a) > 0 && vec3_length(b) > 0);
    return atan2f(vec3_length(vec3_cross(a, b)), vec3_dot(a, b)) * 180 / M_PI;
}

bool posed_same(const ulna_posing *a, const ulna_posing *b) {
    return memcmp(a->pose, b->pose, ulna_pose_size(a->skeleton)) == 0;
}

void assert_only_turned(const ulna_posing *posing) {
    for (uint32_t i = 0; i < ulna_skeleton_joint_count(posing->skeleton); i++) {
        const ulna_transform rest = ulna_skeleton_joint(posing->skeleton, i).rest;
        const ulna_transform local = ulna_pose_joint(posing->pose, i);
        assert_at(local.translation, rest.translation, 0);
        assert_at(local.scale, rest.scale, 0);
        assert_near(quat_dot(local.rotation, local.rotation), 1, 1e-5);
    }
}
