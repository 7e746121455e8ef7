#include "support/rig.h"

/* A joint that rests at x = 2, with a child at (1, 0, 0). */
static const ulna_skeleton *limb(void) {
    const ulna_joint joints[] = {{"", ULNA_NONE, {{2, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}},
                                 {"", 0, {{1, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}}};
    return rig_create(joints, 2);
}

static ulna_pose *posed(const ulna_skeleton *skeleton, float x, ulna_quat rotation, float scale) {
    ulna_pose *pose = rig_rest_pose(skeleton);
    ulna_pose_set_joint(pose, 0, &(ulna_transform){{x, 0, 0}, rotation, {scale, scale, scale}});
    return pose;
}

static ulna_vec3 position(const ulna_skeleton *skeleton, const ulna_pose *pose, uint32_t joint) {
    const ulna_matrix matrix = ulna_pose_socket(skeleton, pose, joint);
    return (ulna_vec3){matrix.m[0][3], matrix.m[1][3], matrix.m[2][3]};
}

static ulna_vec3 blended(const ulna_skeleton *skeleton, uint32_t joint, ulna_pose_layer a,
                         ulna_pose_layer b, ulna_pose_layer c) {
    ulna_pose *pose = posed(skeleton, 99, (ulna_quat){1, 0, 0, 0}, 9);
    ulna_pose_blend(skeleton, (ulna_pose_layer[]){a, b, c}, 3, pose);
    return position(skeleton, pose, joint);
}

#define LAYER(pose, weight) ((ulna_pose_layer){pose, weight, NULL})
#define NO_LAYER LAYER(NULL, 0)

static void f14_weights_are_normalised_in_any_order(void **state) {
    const ulna_skeleton *rig = limb();
    const ulna_quat none = {0, 0, 0, 1};
    const ulna_pose *a = posed(rig, 0, none, 1), *b = posed(rig, 10, none, 1);
    const ulna_pose_layer three[] = {LAYER(a, 0.02F), LAYER(b, 0.49F),
                                     LAYER(posed(rig, 20, none, 1), 0.49F)};
    for (int i = 0; i < 3; i++) {
        const ulna_pose_layer next = three[(i + 1) % 3], last = three[(i + 2) % 3];
        assert_vec3(blended(rig, 0, three[i], next, last), 14.7F, 0, 0);
        assert_vec3(blended(rig, 0, three[i], last, next), 14.7F, 0, 0);
    }
    assert_vec3(blended(rig, 0, LAYER(a, 0.2F), NO_LAYER, LAYER(b, 0.2F)), 5, 0, 0);
    assert_vec3(blended(rig, 0, LAYER(a, 2), LAYER(b, 2), NO_LAYER), 5, 0, 0);
    assert_vec3(blended(rig, 0, LAYER(a, 0), LAYER(b, -1), LAYER(b, NAN)), 2, 0, 0);
    assert_vec3(blended(rig, 0, NO_LAYER, LAYER(b, 0.1F), NO_LAYER), 10, 0, 0);
    const ulna_pose_layer rest = LAYER(ulna_skeleton_rest_pose(rig), 0.5F);
    assert_vec3(blended(rig, 0, LAYER(b, 0.5F), rest, NO_LAYER), 6, 0, 0);
}

static void f11_rotations_mix_along_the_shorter_arc(void **state) {
    const ulna_skeleton *rig = limb();
    const ulna_pose_layer straight = LAYER(posed(rig, 0, (ulna_quat){0, 0, 0, 1}, 1), 1);
    const ulna_pose_layer turned = LAYER(posed(rig, 0, rotation_degrees(450, 0, 0, 1), 1), 1);
    const ulna_pose_layer opposite = LAYER(posed(rig, 0, rotation_degrees(90, 0, 0, 1), 1), 1);
    assert_vec3(blended(rig, 1, straight, turned, NO_LAYER), 0.7071F, 0.7071F, 0);
    assert_vec3(blended(rig, 1, turned, opposite, NO_LAYER), 0, 1, 0);
    assert_vec3(blended(rig, 1, turned, opposite, turned), 0, 1, 0);
}

static void f8_a_mirrored_joint_never_flattens(void **state) {
    const ulna_joint joints[] = {{"", ULNA_NONE, {{0, 0, 0}, {0, 0, 0, 1}, {1, -1, 1}}},
                                 {"", 0, {{0, 1, 0}, {0, 0, 0, 1}, {1, 1, 1}}}};
    const ulna_skeleton *rig = rig_create(joints, 2);
    const ulna_pose *rest = ulna_skeleton_rest_pose(rig), *keyed = rig_rest_pose(rig);
    for (int i = 0; i <= 8; i++) {
        const float weight = (float)i / 8;
        assert_vec3(blended(rig, 1, LAYER(rest, 1 - weight), LAYER(keyed, weight), NO_LAYER), 0, -1,
                    0);
    }
}

static void f15_a_difference_adds_in_the_joints_own_frame(void **state) {
    const ulna_skeleton *rig = limb();
    const ulna_pose *reference = posed(rig, 1, (ulna_quat){0, 0, 0, 1}, 2);
    const ulna_pose *base = posed(rig, 10, rotation_degrees(90, 1, 0, 0), 1);
    ulna_pose *difference = posed(rig, 3, rotation_degrees(90, 0, 0, 1), 4);
    ulna_pose *pose = rig_rest_pose(rig);
    ulna_pose_difference(rig, difference, reference, difference);

    ulna_pose_copy(base, pose);
    ulna_pose_add(rig, &LAYER(difference, 0), pose);
    assert_memory_equal(pose, base, ulna_pose_size(rig));
    ulna_pose_add(rig, &LAYER(difference, 1), pose);
    assert_vec3(position(rig, pose, 0), 12, 0, 0);
    assert_vec3(position(rig, pose, 1), 12, 0, 2);

    ulna_pose_copy(base, pose);
    ulna_pose_add(rig, &LAYER(difference, -0.5F), pose);
    assert_vec3(position(rig, pose, 1), 9.35355F, 0, -0.35355F);

    ulna_pose_copy(base, pose);
    ulna_pose_difference(rig, reference, reference, difference);
    ulna_pose_add(rig, &LAYER(difference, 1), pose);
    assert_vec3(position(rig, pose, 1), 11, 0, 0);
}

static void a_difference_from_a_zero_scale_is_finite(void **state) {
    const ulna_skeleton *rig = limb();
    ulna_pose *pose = posed(rig, 0, (ulna_quat){0, 0, 0, 1}, 3);
    ulna_pose_difference(rig, pose, posed(rig, 0, (ulna_quat){0, 0, 0, 1}, 0), pose);
    assert_vec3(ulna_pose_joint(pose, 0).scale, 1, 1, 1);
}

static void an_override_moves_only_the_masked_joints(void **state) {
    const ulna_skeleton *rig = limb();
    ulna_pose *upper = posed(rig, 10, rotation_degrees(90, 0, 0, 1), 1), *pose = rig_rest_pose(rig);
    ulna_pose_set_joint(upper, 1, &(ulna_transform){{5, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}});
    ulna_pose_override(rig, &(ulna_pose_layer){upper, 0.5F, (float[]){0, 0.5F}}, pose);
    assert_vec3(position(rig, pose, 0), 2, 0, 0);
    assert_vec3(position(rig, pose, 1), 4, 0, 0);
    ulna_pose_override(rig, &LAYER(upper, 7), pose);
    assert_vec3(position(rig, pose, 1), 10, 5, 0);
}

static void assert_is_mean(const ulna_skeleton *rig, const ulna_pose_layer *layers, uint32_t count,
                           const ulna_pose *pose, uint32_t joint) {
    double total = 0, x = 0, scale = 0, sum[4] = {0};
    for (const ulna_pose_layer *layer = layers; layer < layers + count; layer++) {
        const ulna_transform local = ulna_pose_joint(layer->pose, joint);
        const double q[4] = {local.rotation.x, local.rotation.y, local.rotation.z,
                             local.rotation.w};
        const double weight = fmax(0, layer->weight) * (layer->mask ? layer->mask[joint] : 1);
        const double side = sum[0] * q[0] + sum[1] * q[1] + sum[2] * q[2] + sum[3] * q[3];
        for (int i = 0; i < 4; i++) {
            sum[i] += (side < 0 ? -weight : weight) * q[i];
        }
        total += weight;
        x += weight * local.translation.x;
        scale += weight * local.scale.y;
    }
    const ulna_transform got = ulna_pose_joint(pose, joint);
    if (total == 0) {
        const ulna_transform rest = ulna_skeleton_joint(rig, joint).rest;
        assert_memory_equal(&got, &rest, sizeof got);
        return;
    }
    const ulna_quat q = got.rotation;
    const double length = hypot(hypot(sum[0], sum[1]), hypot(sum[2], sum[3]));
    assert_near(got.translation.x, x / total, 1e-5);
    assert_near(got.scale.y, scale / total, 1e-5);
    assert_near(fabs(q.x * sum[0] + q.y * sum[1] + q.z * sum[2] + q.w * sum[3]), length,
                1e-6 * length);
}

static ulna_pose_layer random_layer(const ulna_skeleton *rig, uint64_t *seed) {
    const uint32_t count = ulna_skeleton_joint_count(rig);
    float *mask = random_below(seed, 2) ? test_memory(count * sizeof *mask) : NULL;
    for (uint32_t joint = 0; mask && joint < count; joint++) {
        mask[joint] = fmaxf(0, random_between(seed, -0.5F, 1));
    }
    const ulna_pose *pose = rig_random_pose(rig, seed);
    return (ulna_pose_layer){pose, random_between(seed, -0.3F, 2), mask};
}

static void random_blends_are_weighted_means_with_the_same_bits_everywhere(void **state) {
    for (uint64_t round = 0; round < 150; round++) {
        uint64_t seed = round;
        const uint32_t joints = 1 + random_below(&seed, 40), count = random_below(&seed, 6);
        const ulna_skeleton *rig = rig_random(&seed, joints);
        ulna_pose_layer layers[6];
        for (uint32_t i = 0; i < COUNT_OF(layers); i++) {
            layers[i] = random_layer(rig, &seed);
        }
        const ulna_pose *first = NULL;
        FOR_EACH_ISA (isa) {
            ulna_pose *pose = rig_rest_pose(rig);
            ulna_pose_blend(rig, layers, count, pose);
            for (uint32_t joint = 0; joint < joints; joint++) {
                assert_is_mean(rig, layers, count, pose, joint);
            }
            ulna_pose_override(rig, &layers[5], pose);
            ulna_pose_add(rig, &layers[4], pose);
            ulna_pose_difference(rig, pose, layers[3].pose, pose);
            first = first ? first : pose;
            assert_memory_equal(pose, first, ulna_pose_size(rig));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(f14_weights_are_normalised_in_any_order),
        cmocka_unit_test(f11_rotations_mix_along_the_shorter_arc),
        cmocka_unit_test(f8_a_mirrored_joint_never_flattens),
        cmocka_unit_test(f15_a_difference_adds_in_the_joints_own_frame),
        cmocka_unit_test(a_difference_from_a_zero_scale_is_finite),
        cmocka_unit_test(an_override_moves_only_the_masked_joints),
        cmocka_unit_test(random_blends_are_weighted_means_with_the_same_bits_everywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
