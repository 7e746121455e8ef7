#include "support/posed.h"

enum { LINKS = 4 };

typedef struct swinging {
    ulna_posing posing;
    ulna_matrix world;
    ulna_spring springs[LINKS];
    ulna_spring_state states[LINKS];
    ulna_springs job;
} swinging;

/* Springs on `count` joints of a line, from joint 1. */
static swinging *tail_on(ulna_posing line, uint32_t count, ulna_spring kind) {
    swinging *tail = memset(test_memory(sizeof *tail), 0, sizeof *tail);
    tail->posing = line;
    tail->world = ULNA_MATRIX_IDENTITY;
    tail->posing.world = &tail->world;
    for (uint32_t i = 0; i < count; i++) {
        tail->springs[i] = kind;
        tail->springs[i].joint = i + 1;
        tail->springs[i].tail = ulna_pose_joint(line.pose, i + 2).translation;
    }
    tail->job = (ulna_springs){tail->springs, tail->states, count, .weight = 1};
    return tail;
}

static swinging *one_bone(ulna_spring kind) {
    return tail_on(posed_line(AT_REST, V(1, 0, 0), 3), 1, kind);
}

/* Gives where the first bone ends, in model space. */
static ulna_vec3 advance(swinging *tail, ulna_time step, int count) {
    for (int i = 0; i < count; i++) {
        ulna_pose_copy(ulna_skeleton_rest_pose(tail->posing.skeleton), tail->posing.pose);
        tail->posing.step = step;
        assert_true(ulna_springs_update(&tail->job, &tail->posing));
    }
    return posed_place(&tail->posing, 2);
}

static void a_small_swing_follows_the_damped_oscillator_at_any_frame_rate(void **state) {
    const int rates[] = {20, 60, 240};
    for (uint32_t i = 0; i < COUNT_OF(rates); i++) {
        swinging *tail = one_bone((ulna_spring){.frequency = 1, .damping = 0.3F});
        tail->job.gravity = V(0, -1, 0);
        const double rate = 2 * M_PI, decay = 0.3 * rate, ring = rate * sqrt(1 - 0.3 * 0.3);
        for (int quarter = 1; quarter <= 8; quarter++) {
            const double t = quarter / 4.0;
            const double left = exp(-decay * t) * (cos(ring * t) + decay / ring * sin(ring * t));
            assert_near(advance(tail, ULNA_SECOND / rates[i], rates[i] / 4).y * rate * rate,
                        left - 1, 0.015);
        }
    }
}

static void a_slack_bone_hangs_down_on_any_rig_or_at_its_limit(void **state) {
    for (int i = 0; i < 4; i++) {
        const float unit = i % 2 ? 0.01F : 1;
        const ulna_transform holder = {.rotation = {0, 0, 0, 1}, .scale = {unit, -unit, unit}};
        swinging *tail = tail_on(posed_line(holder, V(1 / unit, 0, 0), 3), 1,
                                 (ulna_spring){.drag = 4, .limit = i / 2 ? DEGREES(30) : 0});
        tail->job.gravity = V(0, -9.8F, 0);
        assert_at(advance(tail, ULNA_SECOND / 60, 600),
                  i / 2 ? V(0.8660254F, -0.5F, 0) : V(0, -1, 0), 1e-3);
    }
}

static void a_tail_lags_when_the_character_sets_off_and_then_catches_up(void **state) {
    swinging *tail = one_bone((ulna_spring){.frequency = 2, .damping = 1});
    assert_vec3(advance(tail, ULNA_SECOND / 60, 1), 1, 0, 0);
    for (int frame = 1; frame <= 120; frame++) {
        tail->world.m[2][3] += 0.05F;
        const float lag = -advance(tail, ULNA_SECOND / 60, 1).z;
        assert_true(frame > 10 || lag > 0.03F);
        assert_true(frame < 100 || fabsf(lag) < 1e-4F);
    }
}

static void no_time_passes_in_a_step_of_zero(void **state) {
    swinging *tail = one_bone((ulna_spring){.frequency = 1});
    tail->job.gravity = V(0, -9, 0);
    const ulna_vec3 before = advance(tail, ULNA_SECOND / 60, 10);
    const ulna_spring_state saved = tail->states[0];
    assert_true(before.y < -0.05F);
    assert_at(advance(tail, 0, 3), before, 1e-6);
    assert_at(advance(tail, -ULNA_SECOND, 1), before, 1e-6);
    assert_memory_equal(&saved, tail->states, sizeof saved);
}

static void any_step_and_stiffness_comes_to_rest(void **state) {
    const ulna_time steps[] = {ULNA_SECOND / 60, ULNA_SECOND / 3, 1000 * ULNA_SECOND, INT64_MAX};
    const float frequencies[] = {1, 30, 1e3F, INFINITY};
    for (uint32_t i = 0; i < 16; i++) {
        swinging *tail = tail_on(posed_line(AT_REST, V(1, 0, 0), LINKS + 2), LINKS,
                                 (ulna_spring){.frequency = frequencies[i % 4], .damping = 0.5F});
        advance(tail, steps[i / 4], 1);
        tail->world.m[1][3] = 50;
        advance(tail, 1, 1);
        advance(tail, steps[i / 4], 900);
        assert_at(posed_place(&tail->posing, LINKS + 1), V(LINKS, 0, 0), 1e-3);
    }
}

static void a_broken_world_matrix_is_forgotten(void **state) {
    swinging *tail = one_bone((ulna_spring){.frequency = 2, .damping = 1});
    advance(tail, ULNA_SECOND / 60, 1);
    tail->world.m[0][3] = NAN;
    assert_vec3(advance(tail, ULNA_SECOND / 60, 1), 1, 0, 0);
    tail->world.m[0][3] = 0;
    tail->job.gravity = V(0, -9, 0);
    assert_true(advance(tail, ULNA_SECOND / 60, 30).y < -0.04F);
    tail->springs[0].joint = 3;
    assert_false(ulna_springs_update(&tail->job, &tail->posing));
}

static void shake(swinging *tail, uint64_t seed, int count) {
    for (int i = 0; i < count; i++) {
        const ulna_transform place = {random_vec3(&seed, -1, 1), random_rotation(&seed), {1, 1, 1}};
        tail->world = ulna_matrix_from_transform(&place);
        advance(tail, random_below(&seed, ULNA_SECOND / 10), 1);
        assert_only_turned(&tail->posing);
    }
}

static void a_restored_state_repeats_every_bit(void **state) {
    uint64_t seed = 26;
    for (uint64_t i = 1; i <= 4; i++) {
        swinging *tail = tail_on(posed_random_line(&seed, LINKS + 2), LINKS,
                                 (ulna_spring){.frequency = random_between(&seed, 0, 5),
                                               .damping = random_between(&seed, 0, 0.2F),
                                               .limit = (float)(i % 2)});
        tail->job.gravity = random_vec3(&seed, -9, 9);
        shake(tail, i, 20);
        const swinging saved = *tail;
        shake(tail, i + 9, 1000);
        const swinging first = *tail;
        const ulna_posing first_pose = posed_copy(&tail->posing);
        FOR_EACH_ISA (isa) {
            memcpy(tail->states, saved.states, sizeof saved.states);
            shake(tail, i + 9, 1000);
            assert_memory_equal(tail->states, first.states, sizeof first.states);
            assert_true(posed_same(&tail->posing, &first_pose));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_swing_follows_the_damped_oscillator_at_any_frame_rate),
        cmocka_unit_test(a_slack_bone_hangs_down_on_any_rig_or_at_its_limit),
        cmocka_unit_test(a_tail_lags_when_the_character_sets_off_and_then_catches_up),
        cmocka_unit_test(no_time_passes_in_a_step_of_zero),
        cmocka_unit_test(any_step_and_stiffness_comes_to_rest),
        cmocka_unit_test(a_broken_world_matrix_is_forgotten),
        cmocka_unit_test(a_restored_state_repeats_every_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
