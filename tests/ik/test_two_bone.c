#include "support/posed.h"

enum { HOLDER, SHOULDER, ELBOW, HAND };

static ulna_posing straight_arm(void) {
    return posed_line(AT_REST, V(1, 0, 0), 4);
}

static ulna_two_bone reach_for(ulna_vec3 target) {
    return (ulna_two_bone){.limb = {.root = SHOULDER, .middle = ELBOW, .tip = HAND},
                           .target = target,
                           .pole = {0, 1, 0},
                           .weight = 1};
}

static ulna_ik_status solve(ulna_two_bone job, const ulna_posing *posing) {
    return ulna_two_bone_solve(&job, posing);
}

static void singular_and_far_targets_leave_a_sound_arm(void **state) {
    const ulna_vec3 targets[] = {{1, 0, 0}, {2, 0, 0}, {0, 0, 0}, {0, 1, 0}, {-1.5F, 0, 0}};
    for (uint32_t i = 0; i < COUNT_OF(targets); i++) {
        const ulna_posing arm = straight_arm();
        assert_int_equal(solve(reach_for(targets[i]), &arm), ULNA_IK_REACHED);
        assert_at(posed_place(&arm, HAND), targets[i], 1e-5);
        assert_only_turned(&arm);

        /* The next solve starts from that pose, and ends as if it had not. */
        assert_int_equal(solve(reach_for(V(1, 0, 0)), &arm), ULNA_IK_REACHED);
        assert_vec3(posed_place(&arm, ELBOW), 0.5F, 0.8660254F, 0);
        assert_int_equal(solve(reach_for(V(5, 0, 0)), &arm), ULNA_IK_SHORT);
        assert_vec3(posed_place(&arm, HAND), 2, 0, 0);
    }
}

static void a_scaled_or_mirrored_rig_reaches_like_a_plain_one(void **state) {
    const ulna_vec3 scales[] = {{0.01F, 0.01F, 0.01F}, {0.01F, -0.01F, 0.01F}, {1e3F, 1e3F, 1e3F}};
    for (uint32_t i = 0; i < COUNT_OF(scales); i++) {
        const ulna_transform holder = {.rotation = {0, 0, 0, 1}, .scale = scales[i]};
        const ulna_posing arm = posed_line(holder, V(1 / scales[i].x, 0, 0), 4);
        assert_int_equal(solve(reach_for(V(1, 1, 0)), &arm), ULNA_IK_REACHED);
        assert_vec3(posed_place(&arm, HAND), 1, 1, 0);
        assert_vec3(posed_place(&arm, ELBOW), 0, 1, 0);
        assert_only_turned(&arm);
    }
}

static void the_elbow_folds_about_its_hinge_even_from_the_wrong_side(void **state) {
    for (int mirror = -1; mirror <= 1; mirror += 2) {
        const ulna_transform holder = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, (float)mirror}};
        const ulna_posing arm = posed_line(holder, V(1, 0, 0), 4);
        posed_turn(&arm, ELBOW, rotation_degrees(-5, 0, 1, 0));
        ulna_two_bone job = reach_for(V(1, 0, 1));
        job.limb.hinge = V(0, 1, 0);
        solve(job, &arm);
        assert_vec3(posed_place(&arm, HAND), 1, 0, 1);
        assert_vec3(posed_place(&arm, ELBOW), 0.5F, 0.7071068F, 0.5F);
        const ulna_quat quarter = rotation_degrees(90, 0, 1, 0);
        assert_near(fabsf(quat_dot(ulna_pose_joint(arm.pose, ELBOW).rotation, quarter)), 1, 1e-6);
    }
}

static void without_a_pole_the_bend_of_the_pose_stays(void **state) {
    const ulna_posing arm = straight_arm();
    posed_turn(&arm, SHOULDER, rotation_degrees(-30, 0, 1, 0));
    posed_turn(&arm, ELBOW, rotation_degrees(60, 0, 1, 0));
    ulna_two_bone job = reach_for(V(1, 0, 0));
    job.pole = V(0, 0, 0);
    solve(job, &arm);
    assert_vec3(posed_place(&arm, ELBOW), 0.5F, 0, 0.8660254F);
}

static void a_soft_arm_straightens_without_a_snap(void **state) {
    ulna_vec3 elbow = {0.75F, 0.6614378F, 0};
    float hand = 0;
    for (int i = 0; i < 200; i++) {
        const float distance = 1.5F + 0.01F * (float)i;
        const ulna_posing arm = straight_arm();
        ulna_two_bone job = reach_for(V(distance, 0, 0));
        job.softness = 0.1F;
        solve(job, &arm);
        const float reach = posed_place(&arm, HAND).x;
        assert_true(reach > hand && reach < 2);
        assert_near(reach, fminf(distance, 2), distance <= 1.8F ? 1e-5 : 0.1);
        /* A hard arm's elbow drops by 0.1 in the last of these steps. */
        assert_at(posed_place(&arm, ELBOW), elbow, 0.015);
        elbow = posed_place(&arm, ELBOW);
        hand = reach;
    }
}

static void a_weight_takes_that_share_of_each_turn(void **state) {
    const ulna_posing arm = straight_arm(), before = posed_copy(&arm);
    ulna_two_bone job = reach_for(V(1, 1, 0));
    job.weight = 0;
    solve(job, &arm);
    assert_true(posed_same(&arm, &before));
    job.weight = 0.5F;
    solve(job, &arm);
    assert_vec3(posed_place(&arm, HAND), 1.7071068F, 0.7071068F, 0);
}

static void what_cannot_be_solved_leaves_the_pose(void **state) {
    const ulna_posing arm = straight_arm(), before = posed_copy(&arm);
    const uint32_t limbs[][3] = {{2, 1, 3}, {1, 1, 3}, {1, 2, 4}, {ULNA_NONE, 2, 3}, {0, 1, 2}};
    for (uint32_t i = 0; i < COUNT_OF(limbs); i++) {
        ulna_two_bone job = reach_for(V(1, 1, 0));
        job.limb = (ulna_limb){.root = limbs[i][0], .middle = limbs[i][1], .tip = limbs[i][2]};
        assert_int_equal(solve(job, &arm), ULNA_IK_INVALID);
    }
    assert_int_equal(solve(reach_for(V(NAN, 0, 0)), &arm), ULNA_IK_INVALID);
    assert_int_equal(solve(reach_for(V(0, INFINITY, 0)), &arm), ULNA_IK_INVALID);
    assert_true(posed_same(&arm, &before));

    const ulna_posing flat = posed_line((ulna_transform){.rotation = {0, 0, 0, 1}}, V(1, 0, 0), 4);
    assert_int_equal(solve(reach_for(V(1, 1, 0)), &flat), ULNA_IK_INVALID);
    assert_only_turned(&flat);
}

/* Another pose of the same limb gives a target that is surely within reach. */
static void random_limbs_with_joints_between_reach(void **state) {
    uint64_t seed = 21;
    for (int i = 0; i < 1000; i++) {
        const uint32_t middle = 3 + random_below(&seed, 3),
                       tip = middle + 1 + random_below(&seed, 3);
        const ulna_posing limb = posed_random_line(&seed, tip + 1), goal = posed_copy(&limb);
        posed_turn(&goal, 2, random_rotation(&seed));
        posed_turn(&goal, middle, random_rotation(&seed));
        const ulna_two_bone job = {
            .limb = {2, middle, tip, vec3_scale(random_vec3(&seed, -1, 1), (float)(i % 2))},
            .target = posed_place(&goal, tip),
            .pole = vec3_scale(random_vec3(&seed, -1, 1), (float)(i % 3)),
            .weight = 1};
        const ulna_posing start = posed_copy(&limb);
        assert_int_equal(solve(job, &limb), ULNA_IK_REACHED);
        assert_at(posed_place(&limb, tip), job.target, 5e-4);
        assert_only_turned(&limb);

        const ulna_vec3 line = posed_bone(&limb, 2, tip);
        const ulna_vec3 side = vec3_cross(line, posed_bone(&limb, 2, middle));
        if (i % 3 && vec3_length(side) > 0.05F) {
            assert_near(degrees_between(side, vec3_cross(line, job.pole)), 0, 0.1);
        }
        FOR_EACH_ISA (isa) {
            const ulna_posing with_matrices = posed_copy(&start);
            solve(job, &with_matrices);
            assert_true(posed_same(&with_matrices, &limb));
        }
    }
}

static void a_stretched_upper_arm_still_reaches(void **state) {
    uint64_t seed = 22;
    for (int i = 0; i < 200; i++) {
        const ulna_posing arm = straight_arm();
        const ulna_transform stretched = {.rotation = {0, 0, 0, 1}, .scale = {1.2F, 0.9F, 0.9F}};
        ulna_pose_set_joint(arm.pose, SHOULDER, &stretched);
        const ulna_vec3 target =
            quat_rotate(random_rotation(&seed), V(random_between(&seed, 0.6F, 2.3F), 0, 0));
        assert_int_equal(solve(reach_for(target), &arm), ULNA_IK_REACHED);
        assert_at(posed_place(&arm, HAND), target, 2e-4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(singular_and_far_targets_leave_a_sound_arm),
        cmocka_unit_test(a_scaled_or_mirrored_rig_reaches_like_a_plain_one),
        cmocka_unit_test(the_elbow_folds_about_its_hinge_even_from_the_wrong_side),
        cmocka_unit_test(without_a_pole_the_bend_of_the_pose_stays),
        cmocka_unit_test(a_soft_arm_straightens_without_a_snap),
        cmocka_unit_test(a_weight_takes_that_share_of_each_turn),
        cmocka_unit_test(what_cannot_be_solved_leaves_the_pose),
        cmocka_unit_test(random_limbs_with_joints_between_reach),
        cmocka_unit_test(a_stretched_upper_arm_still_reaches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
