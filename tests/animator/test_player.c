/* Clocks, events and fades, through the player. */
#include "support/actor.h"

static actor ticking(void) {
    return actor_of((ulna_animator_desc){
        CLIPS(clip_of((move){"tick", 1, .to.translation.x = 10, .events = "a0 b0.5 c1"}))});
}

static actor holding_three(void) {
    return actor_of((ulna_animator_desc){
        CLIPS(clip_holding("A", 0), clip_holding("B", 10), clip_holding("C", 20))});
}

static void f13_a_clip_of_no_length_holds_its_pose(void **state) {
    for (ulna_play_mode mode = ULNA_LOOP; mode <= ULNA_PING_PONG; mode++) {
        actor who = actor_of((ulna_animator_desc){
            CLIPS(clip_of((move){"still", 0, .from.translation.x = 3, .events = "a0"}))});
        actor_play(&who, "still", (ulna_play){.mode = mode});
        assert_string_equal(actor_step(&who, 0), "");
        assert_string_equal(actor_step(&who, 5), "a");
        assert_int_equal(who.step.finished, mode == ULNA_ONCE);
        for (int i = 0; i < 100; i++) {
            assert_string_equal(actor_step(&who, 1 / 60.0), "");
            assert_false(who.step.finished);
            assert_near(actor_x(&who), 3, 0);
        }
        assert_int_equal(actor_status(&who).time, 0);
    }
}

static void f16_events_fire_once_and_in_order(void **state) {
    actor small = ticking(), large = ticking();
    static const char *const quarters[] = {"a",  "b", "",  "ca", "",   "b", "",
                                           "ca", "",  "b", "",   "ca", ""};
    uint64_t loops = 0;
    for (int i = 0; i < 13; i++) {
        assert_string_equal(actor_step(&small, 0.25), quarters[i]);
        loops += small.step.loops;
    }
    assert_int_equal(loops, 3);
    assert_string_equal(actor_step(&large, 3.25), "abcabcabca");
    assert_int_equal(large.step.loops, 3);
    assert_int_equal(large.step.events[4].delay, SECONDS(1.5));
    assert_string_equal(actor_step(&large, 0), "");

    actor_step(&large, 0.5);
    ulna_player_reverse(large.animator, large.logic, 0);
    assert_string_equal(actor_step(&large, 1), "bac");
    assert_int_equal(large.step.loops, 1);
    assert_int_equal(large.step.events[2].delay, SECONDS(0.75));
    assert_int_equal(actor_status(&large).time, SECONDS(0.75));
}

static void turning_round_on_an_event_does_not_repeat_it(void **state) {
    actor who = ticking();
    assert_string_equal(actor_step(&who, 0.5), "ab");
    ulna_player_reverse(who.animator, who.logic, 0);
    assert_string_equal(actor_step(&who, 0.25), "");
    assert_string_equal(actor_step(&who, 0.25), "ac");
    ulna_player_reverse(who.animator, who.logic, 0);
    assert_string_equal(actor_step(&who, 0.25), "");
}

static void backwards_starts_at_the_end_and_ping_pong_turns_once(void **state) {
    actor who = ticking();
    actor_play(&who, "tick", (ulna_play){.speed = -1});
    assert_string_equal(actor_step(&who, 1.25), "cbac");
    assert_near(actor_x(&who), 7.5, 1e-5);
    actor_play(&who, "tick", (ulna_play){.mode = ULNA_ONCE, .speed = -2});
    assert_string_equal(actor_step(&who, 9), "cba");
    assert_true(who.step.finished);
    actor_play(&who, "tick", (ulna_play){.mode = ULNA_PING_PONG});
    assert_string_equal(actor_step(&who, 3.25), "abcbabc");
    assert_near(actor_x(&who), 7.5, 1e-5);
    assert_string_equal(actor_step(&who, 0.5), "b");
    assert_near(actor_x(&who), 2.5, 1e-5);
}

static void events_without_room_are_counted_in_bounded_time(void **state) {
    actor who = ticking();
    who.step.capacity = 4;
    assert_false(ulna_animator_advance(who.animator, who.logic, ULNA_MAX_STEP, &who.step));
    assert_int_equal(who.step.event_count, 4);
    assert_int_equal(who.step.unlisted, 3 * (ULNA_MAX_STEP / ULNA_SECOND) + 1 - 4);
    assert_true(ulna_animator_advance(who.animator, who.logic, SECONDS(1), &who.step));

    who = actor_of((ulna_animator_desc){
        CLIPS(clip_of((move){"blur", 1.5e-9, .to.translation.x = 1, .events = "a0 b0 c0 d0"})),
        .root_motion = ULNA_ROOT_MOTION});
    ulna_player_set_speed(who.animator, who.logic, 0, 1e300);
    assert_false(ulna_animator_advance(who.animator, who.logic, INT64_MAX, &who.step));
    assert_int_equal(who.step.loops, ULNA_MAX_STEP * ULNA_MAX_SPEED);
}

static void f17_a_one_shot_finishes_once(void **state) {
    actor who = ticking();
    for (int round = 0; round < 2; round++) {
        actor_play(&who, "tick", (ulna_play){.mode = ULNA_ONCE});
        for (int i = 1; i <= (round ? 14 : 4); i++) {
            actor_step(&who, 0.3);
            assert_int_equal(who.step.finished, i == 4);
            assert_int_equal(actor_status(&who).finished, i >= 4);
            assert_int_equal(actor_status(&who).time, SECONDS(fmin(0.3 * i, 1)));
            assert_near(actor_x(&who), fmin(3 * i, 10), 1e-5);
        }
    }
    ulna_player_reverse(who.animator, who.logic, 0);
    assert_string_equal(actor_step(&who, 5), "ba");
    assert_true(who.step.finished);
}

static void f18_an_interrupted_fade_does_not_jump(void **state) {
    for (int trial = 0; trial < 4; trial++) {
        actor who = holding_three();
        const ulna_play slowly = {.fade = ULNA_SECOND, .inertial = trial / 2};
        actor_step(&who, 0);
        actor_play(&who, "B", slowly);
        for (int i = 0; i < 30; i++) {
            actor_step(&who, 1 / 60.0);
        }
        assert_near(actor_x(&who), 5, 1e-4);
        actor_play(&who, trial % 2 ? "A" : "C", slowly);
        actor_step(&who, 0);
        assert_near(actor_x(&who), 5, 1e-4);
        for (int i = 0; i < 60; i++) {
            const float before = actor_x(&who);
            actor_step(&who, 1 / 60.0);
            assert_near(actor_x(&who), before, 0.5);
        }
        assert_near(actor_x(&who), trial % 2 ? 0 : 20, 0);
    }
}

static void any_number_of_interruptions_stay_smooth_and_end_on_time(void **state) {
    uint64_t seed = 1;
    for (uint32_t trial = 0; trial < 30; trial++) {
        actor who = holding_three();
        actor_step(&who, 0);
        uint32_t last = 0;
        for (int i = 0; i < 200; i++) {
            const float before = actor_x(&who);
            if (random_below(&seed, 1 + trial) == 0 || i == 199) {
                last = random_below(&seed, 3);
                const bool inertial = trial % 2 && random_below(&seed, 2);
                actor_play(&who, (const char *[]){"A", "B", "C"}[last],
                           (ulna_play){.fade = ULNA_SECOND, .inertial = inertial});
                actor_step(&who, 0);
                assert_near(actor_x(&who), before, 1e-4);
            }
            actor_step(&who, 1 / 60.0);
            assert_near(actor_x(&who), before, 0.75);
        }
        actor_step(&who, 59 / 60.0);
        assert_near(actor_x(&who), 10 * last, 0);
    }
}

static void an_inertial_fade_keeps_the_speed_that_it_had(void **state) {
    actor who = actor_of((ulna_animator_desc){
        CLIPS(clip_of((move){"go", 1, .to.translation.x = 10}), clip_holding("stop", 0))});
    actor_step(&who, 0.499);
    actor_step(&who, 0.001);
    actor_play(&who, "stop", (ulna_play){.fade = ULNA_SECOND, .inertial = true});
    actor_step(&who, 0.001);
    assert_near(actor_x(&who), 5.01, 2e-4);

    /* Without its history, the same logic cross-fades. */
    who.job.history = NULL;
    actor_step(&who, 0.249);
    assert_near(actor_x(&who), 0.75 * 7.5, 1e-4);
}

static void f19_the_clock_does_not_slip(void **state) {
    actor who = ticking();
    actor_step(&who, 0.9);
    actor_step(&who, 0.25);
    assert_int_equal(actor_status(&who).time, SECONDS(0.15));
    who = ticking();
    actor_step(&who, 262144);
    for (int i = 0; i < 16; i++) {
        actor_step(&who, 1 / 64.0);
    }
    assert_int_equal(actor_status(&who).time, SECONDS(0.25));
}

static void the_remainder_of_speed_times_step_is_carried(void **state) {
    for (int sign = -1; sign <= 1; sign += 2) {
        actor small = ticking(), large = ticking();
        actor_play(&small, "tick", (ulna_play){.speed = sign / 3.0});
        actor_play(&large, "tick", (ulna_play){.speed = sign / 3.0});
        for (int i = 0; i < 30000; i++) {
            ulna_animator_advance(small.animator, small.logic, 1, NULL);
        }
        ulna_animator_advance(large.animator, large.logic, 30000, NULL);
        assert_memory_equal(small.logic, large.logic, ulna_logic_size(small.animator));
        assert_near((double)actor_status(&small).time, sign > 0 ? 10000 : ULNA_SECOND - 10000, 1);
    }
}

static void pause_seek_and_wrong_names(void **state) {
    actor who = ticking();
    actor_step(&who, 0.25);
    ulna_player_pause(who.animator, who.logic, 0, true);
    assert_string_equal(actor_step(&who, 5), "");
    assert_near(actor_x(&who), 2.5, 1e-5);
    ulna_player_seek(who.animator, who.logic, 0, SECONDS(0.75));
    actor_step(&who, 1);
    assert_near(actor_x(&who), 7.5, 1e-5);
    ulna_player_pause(who.animator, who.logic, 0, false);
    assert_string_equal(actor_step(&who, 0.3), "ca");
    ulna_player_set_speed(who.animator, who.logic, 0, NAN);
    actor_step(&who, 0.3);
    assert_near(actor_x(&who), 0.5, 1e-5);

    ulna_error error;
    assert_int_equal(ulna_player_play(who.animator, who.logic, "tock", NULL, &error),
                     ULNA_ERROR_NOT_FOUND);
    assert_string_equal(error.message, "there is no clip \"tock\"; did you mean \"tick\"?");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(f13_a_clip_of_no_length_holds_its_pose),
        cmocka_unit_test(f16_events_fire_once_and_in_order),
        cmocka_unit_test(turning_round_on_an_event_does_not_repeat_it),
        cmocka_unit_test(backwards_starts_at_the_end_and_ping_pong_turns_once),
        cmocka_unit_test(events_without_room_are_counted_in_bounded_time),
        cmocka_unit_test(f17_a_one_shot_finishes_once),
        cmocka_unit_test(f18_an_interrupted_fade_does_not_jump),
        cmocka_unit_test(any_number_of_interruptions_stay_smooth_and_end_on_time),
        cmocka_unit_test(an_inertial_fade_keeps_the_speed_that_it_had),
        cmocka_unit_test(f19_the_clock_does_not_slip),
        cmocka_unit_test(the_remainder_of_speed_times_step_is_carried),
        cmocka_unit_test(pause_seek_and_wrong_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
