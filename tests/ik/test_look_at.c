#include "support/posed.h"

enum { HOLDER, CHEST, NECK, HEAD };

static const ulna_look_link free_links[] = {{CHEST, 0.5F, 0}, {NECK, 0.5F, 0}, {HEAD, 1, 0}};

static ulna_posing upright(void) {
    return posed_line(AT_REST, V(0, 1, 0), 4);
}

static ulna_look_at look_at(ulna_vec3 target, const ulna_look_link *links, uint32_t count) {
    return (ulna_look_at){links, count, .forward = {0, 0, 1}, .target = target, .weight = 1};
}

static double heading(const ulna_posing *posing, uint32_t joint) {
    const ulna_vec3 forward = posed_direction(posing, joint, V(0, 0, 1));
    return atan2f(forward.x, forward.z) * 180 / M_PI;
}

static double miss(const ulna_look_at *job, const ulna_posing *posing) {
    const uint32_t head = job->links[job->link_count - 1].joint;
    return degrees_between(posed_direction(posing, head, job->forward),
                           vec3_sub(job->target, posed_point(posing, head, job->eye)));
}

static void each_link_takes_its_share_of_what_is_left(void **state) {
    const ulna_posing body = upright();
    const ulna_look_at job = look_at(V(1e4F, 2, 0), free_links, 3);
    assert_int_equal(ulna_look_at_solve(&job, &body), ULNA_IK_REACHED);
    assert_near(heading(&body, CHEST), 45, 0.01);
    assert_near(heading(&body, NECK), 67.5, 0.01);
    assert_near(heading(&body, HEAD), 90, 0.01);
}

static void limits_hold_and_pass_the_rest_on(void **state) {
    const ulna_look_link links[] = {{CHEST, 1, DEGREES(10)}, {HEAD, 1, DEGREES(60)}};
    const ulna_posing near = upright(), far = upright();
    ulna_look_at job = look_at(V(1e4F, 2, 1e4F), links, 2);
    assert_int_equal(ulna_look_at_solve(&job, &near), ULNA_IK_REACHED);
    assert_near(heading(&near, CHEST), 10, 0.01);
    assert_near(heading(&near, HEAD), 45, 0.01);
    job.target = V(-1e4F, 2, -1e4F);
    assert_int_equal(ulna_look_at_solve(&job, &far), ULNA_IK_SHORT);
    assert_near(heading(&far, HEAD), -70, 0.01);
}

static void a_head_turned_right_round_stays_upright(void **state) {
    const ulna_posing body = upright();
    ulna_look_at job = look_at(V(0, 2, -3), &free_links[2], 1);
    job.up = job.pole = V(0, 1, 0);
    assert_int_equal(ulna_look_at_solve(&job, &body), ULNA_IK_REACHED);
    assert_vec3(posed_direction(&body, HEAD, job.forward), 0, 0, -1);
    assert_vec3(posed_direction(&body, HEAD, job.up), 0, 1, 0);
}

static void a_weight_fades_the_look(void **state) {
    const ulna_posing body = upright(), before = posed_copy(&body);
    ulna_look_at job = look_at(V(5, 2, 0), &free_links[2], 1);
    job.weight = 0;
    ulna_look_at_solve(&job, &body);
    assert_true(posed_same(&body, &before));
    job.weight = 0.5F;
    ulna_look_at_solve(&job, &body);
    assert_near(heading(&body, HEAD), 45, 0.01);
}

static void odd_targets_and_links_leave_a_sound_pose(void **state) {
    const ulna_vec3 targets[] = {{0, 2, 0}, {0, 0, 0}, {0, 2.1F, 0}, {0, 9, 0}, {1e18F, 0, 0}};
    for (uint32_t i = 0; i < COUNT_OF(targets); i++) {
        const ulna_posing body = upright();
        ulna_look_at job = look_at(targets[i], free_links, 3);
        job.eye = V(0, 0.2F, 0.2F);
        job.up = job.pole = V(0, 1, 0);
        assert_int_not_equal(ulna_look_at_solve(&job, &body), ULNA_IK_INVALID);
        assert_only_turned(&body);
    }
    const ulna_posing body = upright(), before = posed_copy(&body);
    const ulna_look_link backwards[] = {{HEAD, 1, 0}, {NECK, 1, 0}, {ULNA_NONE, 1, 0}};
    const ulna_look_at jobs[] = {
        look_at(V(NAN, 0, 0), free_links, 3), look_at(V(1, 0, 0), backwards, 2),
        look_at(V(1, 0, 0), &backwards[2], 1), look_at(V(1, 0, 0), NULL, 0)};
    for (uint32_t i = 0; i < COUNT_OF(jobs); i++) {
        assert_int_equal(ulna_look_at_solve(&jobs[i], &body), ULNA_IK_INVALID);
    }
    assert_true(posed_same(&body, &before));
}

static void random_rigs_see_their_targets(void **state) {
    uint64_t seed = 23;
    for (int i = 0; i < 1000; i++) {
        const ulna_posing body = posed_random_line(&seed, 7), start = posed_copy(&body);
        const ulna_look_link links[] = {{1, random_between(&seed, 0, 1), DEGREES(20)},
                                        {3, random_between(&seed, 0, 1), 0},
                                        {6, 1, 0}};
        const ulna_look_at job = {links + i % 3,
                                  (uint32_t)(3 - i % 3),
                                  random_vec3(&seed, -1, 1),
                                  random_vec3(&seed, -0.2F, 0.2F),
                                  random_vec3(&seed, -1, 1),
                                  random_vec3(&seed, -1, 1),
                                  quat_rotate(random_rotation(&seed), V(20, 0, 0)),
                                  1};
        assert_int_equal(ulna_look_at_solve(&job, &body), ULNA_IK_REACHED);
        assert_near(miss(&job, &body), 0, 0.01);
        assert_only_turned(&body);
        const ulna_vec3 line = vec3_sub(job.target, posed_place(&body, 6));
        assert_near(degrees_between(vec3_cross(line, posed_direction(&body, 6, job.up)),
                                    vec3_cross(line, job.pole)),
                    0, 0.1);
        FOR_EACH_ISA (isa) {
            const ulna_posing with_matrices = posed_copy(&start);
            ulna_look_at_solve(&job, &with_matrices);
            assert_true(posed_same(&with_matrices, &body));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_link_takes_its_share_of_what_is_left),
        cmocka_unit_test(limits_hold_and_pass_the_rest_on),
        cmocka_unit_test(a_head_turned_right_round_stays_upright),
        cmocka_unit_test(a_weight_fades_the_look),
        cmocka_unit_test(odd_targets_and_links_leave_a_sound_pose),
        cmocka_unit_test(random_rigs_see_their_targets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
