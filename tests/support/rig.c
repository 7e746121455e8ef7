#include "support/rig.h"

const ulna_skeleton *rig_create(const ulna_joint *joints, uint32_t count) {
    const ulna_skeleton_desc desc = {joints, count, NULL};
    const size_t size = ulna_skeleton_size(&desc);
    const ulna_skeleton *skeleton = NULL;
    ulna_error error;
    assert_ok(ulna_skeleton_create(&desc, test_memory(size), size, &skeleton, &error), &error);
    return skeleton;
}

const ulna_skeleton *rig_named(const char *const *names) {
    ulna_joint joints[16];
    uint32_t count = 0;
    for (; names[count]; count++) {
        joints[count] = (ulna_joint){names[count], ULNA_NONE, AT_REST};
    }
    return rig_create(joints, count);
}

ulna_transform rig_random_transform(uint64_t *seed) {
    ulna_transform transform;
    transform.translation = random_vec3(seed, -0.3F, 0.3F);
    transform.rotation = random_rotation(seed);
    transform.scale = random_vec3(seed, 0.8F, 1.2F);
    transform.scale.y *= random_below(seed, 8) ? 1.0F : -1.0F;
    return transform;
}

const ulna_skeleton *rig_random(uint64_t *seed, uint32_t count) {
    ulna_joint *joints = test_memory(count * sizeof *joints);
    for (uint32_t joint = 0; joint < count; joint++) {
        const uint32_t parent =
            random_below(seed, 3) ? joint - 1 : random_below(seed, joint + 1) - 1;
        joints[joint] = (ulna_joint){NULL, parent, rig_random_transform(seed)};
    }
    return rig_create(joints, count);
}

ulna_pose *rig_rest_pose(const ulna_skeleton *skeleton) {
    return ulna_pose_create(skeleton, test_memory(ulna_pose_size(skeleton)));
}

ulna_pose *rig_random_pose(const ulna_skeleton *skeleton, uint64_t *seed) {
    ulna_pose *pose = rig_rest_pose(skeleton);
    for (uint32_t joint = 0; joint < ulna_skeleton_joint_count(skeleton); joint++) {
        const ulna_transform local = rig_random_transform(seed);
        ulna_pose_set_joint(pose, joint, &local);
    }
    return pose;
}

const ulna_binding *rig_bind(const ulna_clip *clip, const ulna_skeleton *skeleton,
                             ulna_bind_report *report) {
    const size_t size = ulna_binding_size(clip, skeleton);
    const ulna_binding *binding = NULL;
    ulna_error error;
    assert_ok(
        ulna_binding_create(clip, skeleton, test_memory(size), size, &binding, report, &error),
        &error);
    return binding;
}

exact_matrix exact_compose(const exact_matrix *parent, const double translation[3],
                           const double rotation[4], const double scale[3]) {
    static const exact_matrix identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    const double *v = rotation, w = rotation[3];
    const double vv = v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
    const double cross[3][3] = {{0, -v[2], v[1]}, {v[2], 0, -v[0]}, {-v[1], v[0], 0}};
    parent = parent ? parent : &identity;
    exact_matrix result = {0};
    for (int row = 0; row < 3; row++) {
        result.m[row][3] = parent->m[row][3];
        for (int k = 0; k < 3; k++) {
            result.m[row][3] += parent->m[row][k] * translation[k];
            for (int column = 0; column < 3; column++) {
                const double turn = (k == column ? w * w - vv : 0) + 2 * v[k] * v[column] +
                                    2 * w * cross[k][column];
                result.m[row][column] += parent->m[row][k] * turn / (vv + w * w) * scale[column];
            }
        }
    }
    return result;
}

void exact_model(const ulna_skeleton *skeleton, const ulna_pose *pose, exact_matrix *model) {
    for (uint32_t joint = 0; joint < ulna_skeleton_joint_count(skeleton); joint++) {
        const uint32_t parent = ulna_skeleton_joint(skeleton, joint).parent;
        const ulna_transform local = ulna_pose_joint(pose, joint);
        const ulna_vec3 t = local.translation, s = local.scale;
        const ulna_quat q = local.rotation;
        model[joint] =
            exact_compose(parent == ULNA_NONE ? NULL : &model[parent], (double[]){t.x, t.y, t.z},
                          (double[]){q.x, q.y, q.z, q.w}, (double[]){s.x, s.y, s.z});
    }
}
