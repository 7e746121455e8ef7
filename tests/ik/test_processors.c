#include "support/posed.h"

enum { HOLDER, SHOULDER, ELBOW, HAND };

/* A user's processor, which moves the whole arm. */
static void shift(const void *job, const ulna_posing *posing) {
    const ulna_transform moved = posed_offset(*(const ulna_vec3 *)job);
    ulna_pose_set_joint(posing->pose, HOLDER, &moved);
}

static void each_processor_sees_what_the_one_before_left(void **state) {
    const ulna_two_bone reach = {{SHOULDER, ELBOW, HAND, {0, 0, 1}}, {1, 1, 0}, .weight = 1};
    const ulna_processor move = {shift, &V(0, 0, 0.5F)};
    const ulna_processor list[] = {move, {NULL, NULL}, ulna_two_bone_processor(&reach), move};
    for (uint32_t first = 0; first < 2; first++) {
        const ulna_posing plain = posed_line(AT_REST, V(1, 0, 0), 4), arm = posed_copy(&plain);
        memset(arm.model, 0xFF, 4 * sizeof *arm.model);
        ulna_pose_process(list + first, 3, &arm);
        assert_vec3(matrix_column(&arm.model[HAND], 3), 1, 1, 0.5F * (float)first);
        ulna_pose_process(list + first, 3, &plain);
        assert_true(posed_same(&plain, &arm));
    }
}

static bool on_a_box(void *user, ulna_vec3 ankle, ulna_ground *ground) {
    *ground = (ulna_ground){{ankle.x, 0.2F, ankle.z}, {0.2F, 1, 0}};
    return true;
}

static void listed_solvers_do_what_they_do_alone(void **state) {
    uint64_t seed = 27;
    ulna_posing alone = posed_random_line(&seed, 8);
    alone.step = ULNA_SECOND / 30;
    const ulna_posing listed = posed_copy(&alone);
    const ulna_feet feet = {&(ulna_limb){2, 3, 4, {0, 0, 0}}, 1, 1, on_a_box, .weight = 1};
    const ulna_chain chain = {3, 6, {1, 0, 1}, 0.7F};
    const ulna_look_at look = {&(ulna_look_link){5, 1, 0}, 1, {0, 0, 1}, .weight = 1};
    ulna_spring_state swing = {0};
    const ulna_springs springs = {
        &(ulna_spring){.joint = 6, .tail = {1, 0, 0}}, &swing, 1, {0, -9, 0}, 1};
    assert_int_not_equal(ulna_feet_plant(&feet, &alone), ULNA_IK_INVALID);
    assert_int_not_equal(ulna_chain_solve(&chain, &alone), ULNA_IK_INVALID);
    assert_int_not_equal(ulna_look_at_solve(&look, &alone), ULNA_IK_INVALID);
    assert_true(ulna_springs_update(&springs, &alone));

    swing = (ulna_spring_state){0};
    const ulna_processor list[] = {ulna_feet_processor(&feet), ulna_chain_processor(&chain),
                                   ulna_look_at_processor(&look), ulna_springs_processor(&springs)};
    ulna_pose_process(list, COUNT_OF(list), &listed);
    assert_true(posed_same(&alone, &listed));
}

/* One time in four, a number that no caller should pass. */
static float wild(uint64_t *seed) {
    const float odd[] = {0, NAN, INFINITY, -INFINITY, 1e-30F, -1e30F, 1e15F, 1e-12F};
    return random_below(seed, 4) ? random_between(seed, -1, 2) : odd[random_below(seed, 8)];
}

static ulna_vec3 wild_vector(uint64_t *seed) {
    ulna_vec3 v = random_vec3(seed, -2, 2);
    v.y = wild(seed);
    return random_below(seed, 8) ? v : V(0, 0, 0);
}

static bool on_wild_ground(void *seed, ulna_vec3 ankle, ulna_ground *ground) {
    ground->point = wild_vector(seed);
    ground->normal = wild_vector(seed);
    return true;
}

static void no_input_puts_a_nan_into_a_pose(void **state) {
    uint64_t seed = 28, *s = &seed;
    ulna_feet_state stance = {0};
    ulna_spring_state swing = {0};
    for (int i = 0; i < 3000; i++) {
        ulna_posing body = posed_random_line(s, 6);
        const uint32_t odd = random_below(s, 6);
        ulna_transform local = ulna_pose_joint(body.pose, odd);
        local.scale.z *= i % 5 ? 1 : 0;
        local.translation = i % 7 ? local.translation : V(0, 0, 0);
        ulna_pose_set_joint(body.pose, odd, &local);
        body.step = (ulna_time)random_below(s, ULNA_SECOND) - ULNA_SECOND / 8;

        const ulna_two_bone reach = {
            {1, 3, 4, wild_vector(s)}, wild_vector(s), wild_vector(s), wild(s), wild(s)};
        const ulna_look_link links[] = {{2, wild(s), wild(s)}, {5, wild(s), wild(s)}};
        const ulna_look_at look = {
            links,          2,      wild_vector(s), wild_vector(s), wild_vector(s), wild_vector(s),
            wild_vector(s), wild(s)};
        const ulna_chain chain = {0, 5, wild_vector(s), wild(s)};
        const ulna_feet feet = {&reach.limb, 1,       0,       on_wild_ground, s,
                                &stance,     wild(s), wild(s), wild(s),        wild(s)};
        const ulna_spring spring = {3, wild_vector(s), wild(s), wild(s), wild(s), wild(s)};
        const ulna_springs springs = {&spring, &swing, 1, wild_vector(s), wild(s)};
        const ulna_processor list[] = {ulna_two_bone_processor(&reach),
                                       ulna_look_at_processor(&look), ulna_chain_processor(&chain),
                                       ulna_feet_processor(&feet),
                                       ulna_springs_processor(&springs)};
        for (uint32_t each = 0; each < COUNT_OF(list); each++) {
            ulna_pose_process(&list[each], 1, &body);
            for (uint32_t joint = 0; joint < 6; joint++) {
                local = ulna_pose_joint(body.pose, joint);
                assert_near(quat_dot(local.rotation, local.rotation), 1, 1e-5);
                assert_true(isfinite(vec3_length(local.translation)));
            }
        }
        assert_true(isfinite(stance.lifts[0] + vec3_length(stance.normals[0])));
        assert_true(isfinite(vec3_length(swing.offset) + vec3_length(swing.velocity)));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_processor_sees_what_the_one_before_left),
        cmocka_unit_test(listed_solvers_do_what_they_do_alone),
        cmocka_unit_test(no_input_puts_a_nan_into_a_pose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
