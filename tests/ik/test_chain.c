#include "support/posed.h"

static ulna_ik_status solve(const ulna_posing *posing, uint32_t root, uint32_t tip,
                            ulna_vec3 target) {
    return ulna_chain_solve(&(ulna_chain){root, tip, target, 1}, posing);
}

static void a_straight_chain_reaches_along_its_own_line(void **state) {
    for (uint32_t bones = 2; bones < ULNA_MAX_CHAIN; bones = 2 * bones - 1) {
        const float shares[] = {0.999F, 0.5F, 0.1F, 0, -0.5F, -1};
        for (uint32_t i = 0; i < COUNT_OF(shares); i++) {
            const ulna_posing tail = posed_line(AT_REST, V(1 / (float)bones, 0, 0), bones + 2);
            assert_int_equal(solve(&tail, 1, bones + 1, V(shares[i], 0, 0)), ULNA_IK_REACHED);
            assert_at(posed_place(&tail, bones + 1), V(shares[i], 0, 0), 2e-4);
        }
    }
}

static void a_far_target_is_pointed_at(void **state) {
    const ulna_posing tail = posed_line(AT_REST, V(1, 0, 0), 7);
    posed_turn(&tail, 3, rotation_degrees(100, 0, 0, 1));
    assert_int_equal(solve(&tail, 1, 6, V(0, 6, 8)), ULNA_IK_SHORT);
    assert_at(posed_place(&tail, 6), V(0, 3, 4), 1e-4);
    assert_int_equal(solve(&tail, 5, 6, V(0, 2.4F, 0)), ULNA_IK_SHORT);
    assert_at(posed_place(&tail, 6), V(0, 2.4F, 2.2F), 1e-2);
}

static void a_target_that_moves_little_moves_the_chain_little(void **state) {
    ulna_posing last = {0};
    for (int i = 0; i < 300; i++) {
        const ulna_posing tail = posed_line(AT_REST, V(1, 0, 0), 7);
        for (uint32_t joint = 2; joint < 6; joint++) {
            posed_turn(&tail, joint, rotation_degrees(20, 0, 0, 1));
        }
        solve(&tail, 1, 6, V(2 + 0.01F * (float)i, 2, 1));
        for (uint32_t joint = 2; i && joint < 7; joint++) {
            assert_at(posed_place(&tail, joint), posed_place(&last, joint), 0.15);
        }
        last = tail;
    }
}

static void what_cannot_be_solved_or_weighs_nothing_leaves_the_pose(void **state) {
    const ulna_posing tail = posed_line(AT_REST, V(1, 0, 0), ULNA_MAX_CHAIN + 1);
    const ulna_posing before = posed_copy(&tail);
    assert_int_equal(solve(&tail, 0, ULNA_MAX_CHAIN, V(1, 1, 1)), ULNA_IK_INVALID);
    assert_int_equal(solve(&tail, 5, 2, V(1, 1, 1)), ULNA_IK_INVALID);
    assert_int_equal(solve(&tail, 0, 1, V(1, 1, 1)), ULNA_IK_INVALID);
    assert_int_equal(solve(&tail, 2, 5, V(1, NAN, 1)), ULNA_IK_INVALID);
    assert_int_equal(ulna_chain_solve(&(ulna_chain){1, ULNA_MAX_CHAIN, {9, 9, 9}, 0}, &tail),
                     ULNA_IK_REACHED);
    assert_true(posed_same(&tail, &before));
}

static void random_chains_reach_what_another_pose_of_them_does(void **state) {
    uint64_t seed = 24;
    for (int i = 0; i < 1000; i++) {
        const uint32_t tip = 3 + random_below(&seed, 12);
        const ulna_posing tail = posed_random_line(&seed, tip + 1), goal = posed_copy(&tail);
        for (uint32_t joint = 2; joint < tip; joint++) {
            posed_turn(&goal, joint, random_rotation(&seed));
        }
        const ulna_posing with_matrices = posed_copy(&tail);
        assert_int_equal(solve(&tail, 2, tip, posed_place(&goal, tip)), ULNA_IK_REACHED);
        assert_at(posed_place(&tail, tip), posed_place(&goal, tip), 5e-4 * tip);
        assert_only_turned(&tail);
        solve(&with_matrices, 2, tip, posed_place(&goal, tip));
        assert_true(posed_same(&with_matrices, &tail));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_straight_chain_reaches_along_its_own_line),
        cmocka_unit_test(a_far_target_is_pointed_at),
        cmocka_unit_test(a_target_that_moves_little_moves_the_chain_little),
        cmocka_unit_test(what_cannot_be_solved_or_weighs_nothing_leaves_the_pose),
        cmocka_unit_test(random_chains_reach_what_another_pose_of_them_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
