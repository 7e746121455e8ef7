#include "psx_fixture.h"

enum { BONES = 3, SECOND = ULNA_PSX_SECOND, WAVE_FRAME = 5, STILL_FRAME = 8 };

static ulna_psx_animator started(const ulna_psx_animator_desc *settings) {
    uint64_t seed = 1;
    const ulna_psx_model_desc desc = psx_random_desc(&seed, 3, 1, BONES);
    ulna_psx_animator animator;
    ulna_psx_animator_start(&animator, psx_store(&desc), settings);
    return animator;
}

static double number(const ulna_psx_matrix *matrix, uint32_t i) {
    return i < 9 ? matrix->m[i / 3][i % 3] : matrix->t[i - 9];
}

/* The pose must be the sum of the baked frames, each times its weight. */
static void assert_pose(const ulna_psx_animator *animator, const double weights[PSX_FIXTURE_FRAMES],
                        double tolerance) {
    ulna_psx_matrix pose[BONES];
    ulna_psx_animator_pose(animator, pose);
    for (uint32_t i = 0; i < BONES * 12; i++) {
        double want = 0;
        for (uint32_t frame = 0; frame < PSX_FIXTURE_FRAMES; frame++) {
            want += weights[frame] *
                    number(&ulna_psx_model_frame(animator->skin, frame)[i / 12], i % 12);
        }
        assert_near(number(&pose[i / 12], i % 12), want, tolerance);
    }
}

static void assert_frame(const ulna_psx_animator *animator, uint32_t frame) {
    double weights[PSX_FIXTURE_FRAMES] = {0};
    weights[frame] = 1;
    assert_pose(animator, weights, 0);
}

static void the_clock_does_not_drift(void **state) {
    const double cycles[] = {[ULNA_PSX_NTSC] = 566124, [ULNA_PSX_PAL] = 680628};
    for (uint32_t video = 0; video < 2; video++) {
        ulna_psx_clock stepped = {.video = video}, at_once = stepped;
        ulna_psx_time sum = 0;
        for (uint32_t i = 0; i < 100000; i++) {
            sum += ulna_psx_clock_tick(&stepped, 1);
        }
        assert_near(sum, 100000 * cycles[video] / 33868800 * SECOND, 1);
        assert_int_equal(ulna_psx_clock_tick(&at_once, 100000), sum);
    }
}

static void a_one_shot_lasts_as_long_in_pal_as_in_ntsc(void **state) {
    const uint32_t frames[] = {[ULNA_PSX_NTSC] = 60, [ULNA_PSX_PAL] = 50};
    for (uint32_t video = 0; video < 2; video++) {
        ulna_psx_animator animator =
            started(&(ulna_psx_animator_desc){ULNA_PSX_UNIT, PSX_WALK, 1, 0, 1});
        ulna_psx_clock clock = {.video = video};
        for (uint32_t frame = 0; frame < frames[video]; frame++) {
            assert_true(ulna_psx_animator_is_playing(&animator));
            ulna_psx_animator_advance(&animator, ulna_psx_clock_tick(&clock, 1));
        }
        assert_true(ulna_psx_animator_is_finished(&animator));
        assert_false(ulna_psx_animator_is_playing(&animator));
        ulna_psx_animator_resume(&animator);
        ulna_psx_animator_advance(&animator, SECOND / 3);
        assert_frame(&animator, 4);
    }
}

static void loops_and_interpolates_by_default(void **state) {
    ulna_psx_animator animator = started(NULL);
    for (uint32_t frame = 0; frame < 8; frame++) {
        assert_frame(&animator, frame % 4);
        ulna_psx_animator_advance(&animator, SECOND / 4);
    }
    ulna_psx_animator_advance(&animator, SECOND * 5 / 16);
    assert_pose(&animator, (const double[PSX_FIXTURE_FRAMES]){[1] = 0.75, [2] = 0.25}, 0.5);
    assert_true(ulna_psx_animator_is_playing(&animator));
}

static void clamps_speed(void **state) {
    const double speeds[][2] = {{-1, 0.01}, {0, 0.01}, {0.01, 0.01}, {2.5, 2.5}, {8, 8}, {8.1, 8}};
    for (uint32_t i = 0; i < COUNT_OF(speeds); i++) {
        ulna_psx_animator animator = started(NULL);
        ulna_psx_animator_set_speed(&animator, (int32_t)(speeds[i][0] * ULNA_PSX_UNIT));
        for (uint32_t step = 0; step < 100; step++) {
            ulna_psx_animator_advance(&animator, 50);
        }
        assert_near(animator.current.time, 5000 * speeds[i][1], 1.1);
    }
}

static void holds_still_unless_enabled_and_playing(void **state) {
    ulna_psx_animator animator =
        started(&(ulna_psx_animator_desc){ULNA_PSX_UNIT, PSX_WAVE, 1, 1, 0});
    ulna_psx_animator_advance(&animator, SECOND / 4);
    assert_frame(&animator, WAVE_FRAME);

    ulna_psx_animator_resume(&animator);
    ulna_psx_animator_advance(&animator, SECOND / 4);
    ulna_psx_animator_pause(&animator);
    ulna_psx_animator_advance(&animator, SECOND / 8);
    assert_frame(&animator, WAVE_FRAME + 1);

    ulna_psx_animator_resume(&animator);
    animator.enabled = false;
    ulna_psx_animator_advance(&animator, SECOND / 8);
    assert_false(ulna_psx_animator_is_playing(&animator));
    assert_false(ulna_psx_animator_play(&animator, 3, true, 0));
    assert_frame(&animator, WAVE_FRAME + 1);

    ulna_psx_animator_seek(&animator, 9 * SECOND);
    assert_frame(&animator, WAVE_FRAME + 2);
    ulna_psx_animator_stop(&animator);
    assert_int_equal(animator.state, ULNA_PSX_STOPPED);
    assert_frame(&animator, WAVE_FRAME);
}

static void plays_a_clip_of_one_frame(void **state) {
    ulna_psx_animator animator = started(NULL);
    for (uint32_t loop = 0; loop < 2; loop++) {
        assert_true(ulna_psx_animator_play(&animator, PSX_STILL, loop, 0));
        ulna_psx_animator_advance(&animator, 1000);
        assert_frame(&animator, STILL_FRAME);
        assert_int_equal(ulna_psx_animator_is_playing(&animator), loop);
    }
}

static void cross_fades_while_both_clips_run(void **state) {
    ulna_psx_animator animator = started(NULL);
    ulna_psx_animator_advance(&animator, SECOND / 4);
    ulna_psx_animator_play(&animator, PSX_WAVE, false, SECOND);
    assert_frame(&animator, 1);
    ulna_psx_animator_advance(&animator, SECOND / 4);
    assert_pose(&animator, (const double[PSX_FIXTURE_FRAMES]){[2] = 0.75, [WAVE_FRAME + 1] = 0.25},
                0.5);
    ulna_psx_animator_advance(&animator, SECOND * 3 / 4);
    assert_frame(&animator, WAVE_FRAME + 2);
}

static void fades_from_a_paused_pose_without_moving_it(void **state) {
    ulna_psx_animator animator = started(NULL);
    ulna_psx_animator_pause(&animator);
    ulna_psx_animator_play(&animator, PSX_STILL, true, SECOND);
    ulna_psx_animator_advance(&animator, SECOND / 2);
    assert_pose(&animator, (const double[PSX_FIXTURE_FRAMES]){[0] = 0.5, [STILL_FRAME] = 0.5}, 0.5);
}

static void a_bone_carries_its_bind_transform(void **state) {
    ulna_psx_animator animator = started(NULL);
    ulna_psx_animator_advance(&animator, SECOND / 2);
    const ulna_psx_matrix got = ulna_psx_animator_bone(&animator, 1);
    const ulna_psx_matrix *pose = &ulna_psx_model_frame(animator.skin, 2)[1];
    const ulna_psx_matrix *bind = &ulna_psx_model_bones(animator.skin)[1].bind;
    for (uint32_t i = 0; i < 12; i++) {
        const uint32_t row = i < 9 ? i / 3 : i - 9;
        double want = i < 9 ? 0 : pose->t[row];
        for (uint32_t k = 0; k < 3; k++) {
            want += pose->m[row][k] * number(bind, i < 9 ? k * 3 + i % 3 : 9 + k) / ULNA_PSX_ONE;
        }
        assert_near(number(&got, i), want, 0.5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_clock_does_not_drift),
        cmocka_unit_test(a_one_shot_lasts_as_long_in_pal_as_in_ntsc),
        cmocka_unit_test(loops_and_interpolates_by_default),
        cmocka_unit_test(clamps_speed),
        cmocka_unit_test(holds_still_unless_enabled_and_playing),
        cmocka_unit_test(plays_a_clip_of_one_frame),
        cmocka_unit_test(cross_fades_while_both_clips_run),
        cmocka_unit_test(fades_from_a_paused_pose_without_moving_it),
        cmocka_unit_test(a_bone_carries_its_bind_transform),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
