#include "support/rig.h"

static const uint32_t joint_counts[] = {1, 3, 4, 15, 16, 17, 67, 128, 129, 300};

static void assert_matches(const ulna_matrix *got, const exact_matrix *want, double tolerance) {
    for (int i = 0; i < 12; i++) {
        const double value = want->m[i / 4][i % 4];
        assert_near(got->m[i / 4][i % 4], value, tolerance * (1 + fabs(value)));
    }
}

static void model_space_agrees_with_doubles_and_with_sockets(void **state) {
    uint64_t seed = 1;
    for (uint32_t i = 0; i < COUNT_OF(joint_counts); i++) {
        const uint32_t count = joint_counts[i];
        const ulna_skeleton *skeleton = rig_random(&seed, count);
        const ulna_pose *pose = rig_random_pose(skeleton, &seed);
        exact_matrix *exact = test_memory(count * sizeof *exact);
        exact_model(skeleton, pose, exact);
        FOR_EACH_ISA (isa) {
            ulna_matrix *model = test_memory(count * sizeof *model);
            ulna_pose_to_model(skeleton, pose, model);
            for (uint32_t joint = 0; joint < count; joint++) {
                assert_matches(&model[joint], &exact[joint], 2e-5);
                const ulna_matrix socket = ulna_pose_socket(skeleton, pose, joint);
                assert_memory_equal(&socket, &model[joint], sizeof socket);
            }
        }
    }
}

static void the_longest_chain_has_a_socket_at_its_end(void **state) {
    ulna_joint *joints = test_memory(ULNA_MAX_JOINTS * sizeof *joints);
    for (uint32_t joint = 0; joint < ULNA_MAX_JOINTS; joint++) {
        joints[joint] = (ulna_joint){NULL, joint - 1, {{0, 0.25F, 0}, {0, 0, 0, 1}, {1, 1, 1}}};
    }
    joints[0].rest.rotation = (ulna_quat){0, 0, 1, 0};
    const ulna_skeleton *skeleton = rig_create(joints, ULNA_MAX_JOINTS);
    const ulna_matrix tip =
        ulna_pose_socket(skeleton, ulna_skeleton_rest_pose(skeleton), ULNA_MAX_JOINTS - 1);
    assert_true(tip.m[1][3] == 0.25F - 0.25F * (ULNA_MAX_JOINTS - 1));
}

static void a_palette_is_each_joint_times_its_inverse_bind(void **state) {
    uint64_t seed = 2;
    enum { JOINTS = 9, SLOTS = 21 };
    const ulna_skeleton *skeleton = rig_random(&seed, JOINTS);
    const ulna_pose *pose = rig_random_pose(skeleton, &seed);
    ulna_matrix *model = test_memory(JOINTS * sizeof *model);
    ulna_matrix *binds = test_memory(SLOTS * sizeof *binds);
    exact_matrix exact[JOINTS], wanted[SLOTS];
    uint16_t joints[SLOTS];
    ulna_pose_to_model(skeleton, pose, model);
    exact_model(skeleton, pose, exact);
    for (int slot = 0; slot < SLOTS; slot++) {
        const double t[3] = {slot, 1, -2}, q[4] = {1, slot, 2, 3}, s[3] = {1, 2, -0.5};
        const exact_matrix bind = exact_compose(NULL, t, q, s);
        for (int i = 0; i < 12; i++) {
            binds[slot].m[i / 4][i % 4] = (float)bind.m[i / 4][i % 4];
        }
        joints[slot] = (uint16_t)random_below(&seed, JOINTS);
        wanted[slot] = exact_compose(&exact[joints[slot]], t, q, s);
    }
    const ulna_matrix *first = NULL;
    FOR_EACH_ISA (isa) {
        ulna_matrix *palette = test_memory(SLOTS * sizeof *palette);
        ulna_palette_compute(&(ulna_skin){joints, binds, SLOTS}, model, palette);
        first = first ? first : palette;
        assert_memory_equal(palette, first, SLOTS * sizeof *palette);
        for (int slot = 0; slot < SLOTS; slot++) {
            assert_matches(&palette[slot], &wanted[slot], 2e-5);
        }
    }
}

static void model_space_leads_back_to_the_pose(void **state) {
    uint64_t seed = 3;
    enum { COUNT = 40 };
    const ulna_skeleton *skeleton = rig_random(&seed, COUNT);
    ulna_pose *pose = rig_random_pose(skeleton, &seed);
    ulna_transform flat = ulna_pose_joint(pose, COUNT - 1);
    flat.scale.x = 0;
    ulna_pose_set_joint(pose, COUNT - 1, &flat);
    ulna_matrix model[COUNT];
    exact_matrix again[COUNT];
    ulna_pose_to_model(skeleton, pose, model);
    ulna_pose *back = rig_rest_pose(skeleton);
    ulna_pose_from_model(skeleton, model, back);
    exact_model(skeleton, back, again);
    for (int joint = 0; joint < COUNT; joint++) {
        assert_matches(&model[joint], &again[joint], 1e-4);
    }
}

static void under_a_zero_scale_the_pose_keeps_what_it_has(void **state) {
    const ulna_joint joints[] = {{"", ULNA_NONE, {{1, 0, 0}, {0, 0, 0, 1}, {0, 0, 0}}},
                                 {"", 0, {{0, 2, 0}, {0, 0, 0, 1}, {1, 1, 1}}}};
    const ulna_skeleton *skeleton = rig_create(joints, 2);
    ulna_pose *pose = rig_rest_pose(skeleton);
    ulna_matrix model[2];
    ulna_pose_to_model(skeleton, pose, model);
    ulna_pose_from_model(skeleton, model, pose);
    assert_vec3(ulna_pose_joint(pose, 0).scale, 0, 0, 0);
    assert_near(ulna_pose_joint(pose, 0).rotation.w, 1, 1e-6);
    assert_vec3(ulna_pose_joint(pose, 1).translation, 0, 2, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(model_space_agrees_with_doubles_and_with_sockets),
        cmocka_unit_test(the_longest_chain_has_a_socket_at_its_end),
        cmocka_unit_test(a_palette_is_each_joint_times_its_inverse_bind),
        cmocka_unit_test(model_space_leads_back_to_the_pose),
        cmocka_unit_test(under_a_zero_scale_the_pose_keeps_what_it_has),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
