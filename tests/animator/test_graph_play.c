/* Blend spaces, layers and state machines. */
#include "support/actor.h"

#include <stdio.h>
#include <string.h>

static actor playing(const char *json) {
    return actor_of((ulna_animator_desc){
        .graph = graph_of(json),
        CLIPS(clip_holding("A", 0), clip_holding("B", 10), clip_holding("C", 20),
              clip_holding("E", 30),
              clip_of((move){"D", 1, .joint = 1, .from.translation.x = 8, .to.translation.x = 8}),
              clip_of((move){"shot", 1, .to.translation.x = 10, .events = "s0 t1"}),
              clip_of((move){"beat", 0.4, .events = "b0.1"}),
              clip_of((move){"walk", 1, .to.translation.x = 1, .events = "L0.25 R0.5",
                             .markers = "l0.25 r0.5"}),
              clip_of((move){"run", 0.5, .to.translation.y = 1, .events = "R0.125 L0.375",
                             .markers = "r0.125 l0.375"}))});
}

static float x_at(actor *who, float u, float v) {
    actor_set(who, "u", u);
    actor_set(who, "v", v);
    actor_step(who, 0.1);
    return actor_x(who);
}

#define SPACE(blend, points)                                                                       \
    "{'parameters': {'u': 0, 'v': 0}, 'layers': [{'states': [{'name': 's', 'blend': " blend        \
    ", 'points': [" points "]}]}]}"

static void f14_blends_add_up(void **state) {
    actor who =
        playing(SPACE("['u', 'v']", "{'clip': 'A', 'at': [0, 0]}, {'clip': 'B', 'at': [1, 0]},"
                                    "{'clip': 'C', 'at': [0, 1]}"));
    assert_near(x_at(&who, 0.49F, 0.49F), 14.7, 1e-4);
    assert_near(x_at(&who, 5, 5), 15, 1e-4);
    assert_near(x_at(&who, -3, 0.25F), 5, 1e-4);

    const ulna_joint joints[] = {{"a", ULNA_NONE, {{2, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}},
                                 {"b", ULNA_NONE, AT_REST}};
    who = actor_of(
        (ulna_animator_desc){.skeleton = rig_create(joints, 2),
                             CLIPS(clip_holding("B", 10), clip_of((move){"D", 1, .joint = 1}))});
    actor_play(&who, "D", (ulna_play){.fade = ULNA_SECOND});
    actor_step(&who, 0.5);
    assert_near(actor_x(&who), 6, 1e-5);
    actor_step(&who, 0.5);
    assert_near(actor_x(&who), 2, 0);
}

static void a_line_interpolates_and_holds_its_ends(void **state) {
    actor who = playing(SPACE("'u'", "{'clip': 'A', 'at': -1}, {'clip': 'C', 'at': 1},"
                                     "{'clip': 'B', 'at': 5}"));
    const float cases[][2] = {{-9, 0},    {-1, 0},        {0.5F, 15}, {1, 20},
                              {2, 17.5F}, {INFINITY, 10}, {NAN, 10}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        assert_near(x_at(&who, cases[i][0], 0), cases[i][1], 1e-5);
    }
}

/* Clips that hold their own place must give back the parameters, however the plane is cut. */
static void a_plane_reproduces_its_parameters(void **state) {
    uint64_t seed = 2;
    for (int trial = 0; trial < 12; trial++) {
        enum { SIDE = 5, POINTS = SIDE * SIDE };
        ulna_blend_point points[POINTS];
        const ulna_clip *clips[POINTS];
        char names[POINTS][2] = {{0}};
        for (int i = 0; i < POINTS; i++) {
            const int row = i / SIDE, column = i % SIDE;
            const float play = trial && row % 4 && column % 4 ? 0.4F : 0;
            const ulna_vec3 at = {(float)row + random_between(&seed, -play, play),
                                  (float)column + random_between(&seed, -play, play), 0};
            names[i][0] = (char)('a' + i);
            points[i] = (ulna_blend_point){names[i], {at.x, 90 * at.y}, false};
            clips[i] = clip_of((move){names[i], 1, .from.translation = at, .to.translation = at});
        }
        const ulna_parameter parameters[] = {{.name = "u"}, {.name = "v"}};
        const ulna_state plane = {"s", .blend = {"u", "v"}, .points = points,
                                  .point_count = POINTS};
        const ulna_graph_desc desc = {
            parameters, &(ulna_graph_layer){.states = &plane, .state_count = 1}, 2, 1, NULL};
        const size_t size = ulna_graph_size(&desc);
        const ulna_graph *graph;
        ulna_error error;
        assert_ok(ulna_graph_create(&desc, test_memory(size), size, &graph, &error), &error);
        actor who =
            actor_of((ulna_animator_desc){.graph = graph, .clips = clips, .clip_count = POINTS});
        for (int i = 0; i < 300; i++) {
            const ulna_vec3 at = random_vec3(&seed, -1, 5);
            x_at(&who, at.x, 90 * at.y);
            assert_vec3(ulna_pose_joint(who.pose, 0).translation, fminf(fmaxf(at.x, 0), 4),
                        fminf(fmaxf(at.y, 0), 4), 0);
        }
    }
}

static void blended_cycles_meet_at_their_markers(void **state) {
    actor who = playing(SPACE("'u'", "{'clip': 'walk', 'at': 0}, {'clip': 'run', 'at': 1}"));
    actor_set(&who, "u", 0.5F);
    actor_step(&who, 1e-3);
    assert_near(ulna_time_to_seconds(actor_status(&who).duration), 0.75, 1e-8);
    ulna_player_seek(who.animator, who.logic, 0, 0);
    assert_string_equal(actor_step(&who, 0.75), "LR");
    const ulna_time left = who.step.events[0].delay, right = who.step.events[1].delay;
    assert_int_equal(right - left, SECONDS(0.25));

    /* Each clip's own time shows in x and in y. */
    ulna_player_seek(who.animator, who.logic, 0, left);
    actor_step(&who, 0);
    assert_vec3(ulna_pose_joint(who.pose, 0).translation, 0.25F / 2, 0.75F / 2, 0);
    actor_step(&who, 0.25);
    assert_vec3(ulna_pose_joint(who.pose, 0).translation, 0.5F / 2, 0.25F / 2, 0);
}

static void a_mirrored_clip_meets_the_marker_of_the_other_foot(void **state) {
    actor who = playing(
        SPACE("'u'", "{'clip': 'walk', 'at': 0}, {'clip': 'walk', 'at': 1, 'mirror': true}"));
    actor_set(&who, "u", 0.25F);
    assert_string_equal(actor_step(&who, 1), "LR");
    ulna_player_seek(who.animator, who.logic, 0, who.step.events[0].delay);
    actor_step(&who, 0);
    assert_near(actor_x(&who), 0.75 * 0.25 - 0.25 * 0.5, 1e-6);
}

static void feet_alternate_while_the_weights_change(void **state) {
    actor who = playing(SPACE("'u'", "{'clip': 'walk', 'at': 0}, {'clip': 'run', 'at': 1}"));
    uint64_t seed = 3;
    int count = 0;
    for (int i = 0; i < 5000; i++) {
        actor_set(&who, "u", random_between(&seed, -0.2F, 1.2F));
        for (const char *foot = actor_step(&who, i % 7 ? 1 / 60.0 : 0.3); *foot; foot++) {
            assert_int_equal(*foot, "LR"[count++ % 2]);
        }
    }
    assert_true(count > 600);
}

/* The clips have no markers, and put their events at other places. */
static actor out_of_step(const char *mode, const char *slow, const char *fast) {
    char json[256];
    snprintf(json, sizeof json,
             "{'parameters': {'u': 0}, 'layers': [{'states': [{'name': 's', 'mode': '%s', 'blend': "
             "'u', 'points': [{'clip': 'slow', 'at': 0}, {'clip': 'fast', 'at': 1}]}]}]}",
             mode);
    return actor_of((ulna_animator_desc){.graph = graph_of(json),
                                         CLIPS(clip_of((move){"slow", 1, .events = slow}),
                                               clip_of((move){"fast", 0.5, .events = fast}))});
}

static void a_change_of_the_heaviest_clip_skips_and_repeats_no_event(void **state) {
    static const struct {
        const char *mode, *slow, *fast, *round;
        double speed;
    } cases[] = {{"loop", "L0.1 R0.6", "L0.15 R0.4", "LR", 1},
                 {"loop", "L0.1 R0.6", "L0.15 R0.4", "RL", -1},
                 {"loop", "L0.05 R0.5", "R0.2 L0.45", "LR", 1},
                 {"loop", "L0 R0.5", "R0.3 L0.5", "LR", 1},
                 {"loop", "R0.4 L1", "L0.05 R0.25", "LR", -1},
                 {"loop", "s0.1 x0.4 s0.6", "x0.225 s0.25 s0.475", "sxs", 1},
                 {"ping-pong", "L0.1 R0.6", "L0.25 R0.45", "LRRL", 1}};
    uint64_t seed = 6;
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        actor who = out_of_step(cases[i].mode, cases[i].slow, cases[i].fast);
        actor_play(&who, "s", (ulna_play){.speed = cases[i].speed});
        size_t count = 0;
        for (int step = 0; step < 2000; step++) {
            actor_set(&who, "u", step ? random_between(&seed, -0.2F, 1.2F) : 0);
            for (const char *name = actor_step(&who, step % 9 ? 0.025 : 1.1); *name; name++) {
                assert_int_equal(*name, cases[i].round[count++ % strlen(cases[i].round)]);
            }
        }
        assert_true(count > 500);
    }
}

static void a_blended_one_shot_hits_once_and_the_new_clip_then_keeps_its_own_times(void **state) {
    for (int from = 0; from < 2; from++) {
        actor who = out_of_step("once", "h0.1 a0.95", "h0.45 b0.475");
        actor_set(&who, "u", (float)from);
        assert_string_equal(actor_step(&who, 0.25), from ? "" : "h");
        actor_set(&who, "u", (float)!from);
        assert_string_equal(actor_step(&who, 2), from ? "ha" : "b");
    }
    actor who = out_of_step("loop", "L0.1", "L0.15");
    assert_string_equal(actor_step(&who, 0.2), "L");
    actor_set(&who, "u", 1);
    assert_string_equal(actor_step(&who, 0.6), "L");
    assert_int_equal(who.step.events[0].delay, SECONDS(0.55));
}

static void a_synced_transition_keeps_the_feet(void **state) {
    actor who =
        playing("{'parameters': {'go': false}, 'layers': [{"
                "'states': [{'clip': 'walk'}, {'clip': 'run'}], 'transitions':"
                "[{'from': 'walk', 'to': 'run', 'when': 'go', 'fade': 1, 'sync': true}]}]}");
    assert_string_equal(actor_step(&who, 0.25), "L");
    actor_set(&who, "go", 1);
    assert_string_equal(actor_step(&who, 0.5), "RL");
    assert_vec3(ulna_pose_joint(who.pose, 0).translation, 0.25F / 2, 0.75F / 2, 0);
}

static void synced_fades_skip_and_repeat_no_event(void **state) {
    actor who = actor_of(
        (ulna_animator_desc){CLIPS(clip_of((move){"slow", 1, .events = "L0.05 R0.5"}),
                                   clip_of((move){"fast", 0.5, .events = "R0.35 L0.45"}))});
    uint64_t seed = 7;
    int count = 0;
    for (int i = 0; i < 400; i++) {
        for (int step = 0; step < 2; step++) {
            for (const char *foot = actor_step(&who, random_between(&seed, 0.15F, 0.6F)); *foot;
                 foot++) {
                assert_int_equal(*foot, "LR"[count++ % 2]);
            }
        }
        actor_play(&who, i % 2 ? "slow" : "fast",
                   (ulna_play){.fade = ULNA_SECOND / 4, .sync = true});
    }
    assert_true(count > 600);
}

static void f15_an_additive_layer_adds_in_the_joints_own_frame(void **state) {
    const ulna_transform base = {{10, 0, 0}, rotation_degrees(90, 1, 0, 0), {1, 1, 1}};
    const ulna_transform reference = {{1, 0, 0}, {0, 0, 0, 1}, {2, 2, 2}};
    const ulna_transform source = {{3, 0, 0}, rotation_degrees(90, 0, 0, 1), {4, 4, 4}};
    actor who = actor_of((ulna_animator_desc){
        .graph = graph_of("{'parameters': {'w': 1}, 'layers': [{'states': [{'clip': 'base'}]},"
                          "{'additive': true, 'reference': 'reference', 'weight': 'w', 'states':"
                          "[{'clip': 'source'}, {'clip': 'reference'}, {'name': 'none'}]}]}"),
        CLIPS(clip_of((move){"base", 1, .from = base, .to = base}),
              clip_of((move){"reference", 0, .from = reference}),
              clip_of((move){"source", 1, .from = source, .to = source}))});
    actor_step(&who, 0.1);
    const ulna_matrix sum = ulna_pose_socket(ulna_animator_skeleton(who.animator), who.pose, 0);
    assert_near(actor_x(&who), 12, 1e-5);
    assert_vec3(((ulna_vec3){sum.m[0][0], sum.m[1][0], sum.m[2][0]}), 0, 0, 2);
    actor_play(&who, "none", (ulna_play){.layer = 1, .fade = ULNA_SECOND});
    actor_step(&who, 0.5);
    assert_near(actor_x(&who), 11, 1e-5);
    actor_set(&who, "w", 0);
    actor_step(&who, 0);
    assert_near(actor_x(&who), 10, 0);
    actor_set(&who, "w", 1);
    actor_play(&who, "reference", (ulna_play){.layer = 1});
    actor_step(&who, 0.1);
    assert_near(actor_x(&who), 10, 0);
}

static void masks_empty_states_and_outside_poses(void **state) {
    actor who = playing("{'layers': [{'states': [{'clip': 'B'}, {'name': 'ragdoll', 'input': 2}]},"
                        "{'mask': {'b': 0.5}, 'states': [{'clip': 'D'}, {'name': 'free'}]}]}");
    actor_step(&who, 0.1);
    assert_near(actor_x(&who), 10, 0);
    assert_near(ulna_pose_joint(who.pose, 1).translation.x, 4, 1e-6);
    actor_play(&who, "free", (ulna_play){.layer = 1, .fade = ULNA_SECOND});
    actor_play(&who, "ragdoll", (ulna_play){.fade = ULNA_SECOND});
    actor_step(&who, 0.75);
    assert_near(actor_x(&who), 2.5, 1e-5);
    assert_near(ulna_pose_joint(who.pose, 1).translation.x, 1, 1e-6);

    ulna_pose *ragdoll = rig_rest_pose(ulna_animator_skeleton(who.animator));
    ulna_pose_set_joint(ragdoll, 0, &(ulna_transform){{-2, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}});
    who.job.inputs = (const ulna_pose *[]){NULL, ragdoll};
    who.job.input_count = 2;
    actor_step(&who, 0);
    assert_near(actor_x(&who), 1, 1e-5);
}

/* A pose that is sampled needs room in the scratch, and an input that is read needs to exist. */
static void what_has_no_weight_is_not_sampled(void **state) {
    actor who = playing("{'parameters': {'u': 1, 'w': 0}, 'layers': ["
                        "{'states': [{'name': 'hidden', 'input': 1}]},"
                        "{'states': [{'name': 's', 'blend': 'u', 'points': [{'clip': 'A', 'at': 0},"
                        "{'clip': 'B', 'at': 1}, {'clip': 'C', 'at': 2}]}]},"
                        "{'weight': 'w', 'states': [{'clip': 'beat'}]}]}");
    who.job.inputs = (const ulna_pose *[]){test_memory(1)};
    who.job.input_count = 1;
    who.job.scratch = test_memory(1);
    assert_string_equal(actor_step(&who, 1), "");
    assert_near(actor_x(&who), 10, 0);
}

static void machines_nest_and_the_outer_transition_wins(void **state) {
    actor who = playing(
        "{'parameters': {'n': 0, 'dead': false, 'hit': 'trigger'}, 'layers': [{'states': ["
        "{'name': 'alive', 'states': [{'name': 'calm', 'states': [{'clip': 'A'}, {'clip': 'B'}]},"
        "{'clip': 'shot', 'mode': 'once'}]}, {'clip': 'E'}], 'transitions': ["
        "{'from': 'A', 'to': 'B', 'when': ['n >= 1', 'n != 3']}, {'from': 'B', 'to': 'A', 'when': "
        "'n < 1'},"
        "{'from': 'alive', 'to': 'shot', 'when': 'hit'}, {'from': 'shot', 'to': 'calm', 'exit': 1},"
        "{'to': 'E', 'when': 'dead'}, {'from': 'E', 'to': 'alive', 'when': '!dead'}]}]}");
    actor_set(&who, "n", 3);
    actor_step(&who, 0.1);
    assert_string_equal(actor_status(&who).name, "A");
    actor_set(&who, "n", 1);
    actor_set(&who, "hit", 1);
    assert_string_equal(actor_step(&who, 0.5), "s");
    assert_near(ulna_animator_parameter(who.animator, who.logic, 2), 0, 0);
    actor_set(&who, "hit", 1);
    assert_string_equal(actor_step(&who, 1.25), "st");
    assert_true(who.step.finished);
    assert_string_equal(actor_status(&who).name, "B");
    assert_int_equal(actor_status(&who).time, SECONDS(0.25));

    actor_set(&who, "dead", 7);
    actor_set(&who, "hit", 1);
    actor_step(&who, 0.25);
    actor_step(&who, 0.25);
    assert_false(who.step.entered);
    assert_string_equal(actor_status(&who).name, "E");
    assert_int_equal(actor_status(&who).time, SECONDS(0.5));
    actor_set(&who, "dead", 0);
    assert_string_equal(actor_step(&who, 0.1), "s");
}

static void a_loop_leaves_when_it_next_passes_its_exit(void **state) {
    actor who = playing("{'parameters': {'stop': false}, 'layers': [{"
                        "'states': [{'clip': 'A'}, {'clip': 'B'}], 'transitions':"
                        "[{'from': 'A', 'to': 'B', 'when': 'stop', 'exit': 0.3}]}]}");
    actor_step(&who, 0.5);
    actor_set(&who, "stop", 1);
    actor_step(&who, 0.7);
    assert_string_equal(actor_status(&who).name, "A");
    actor_step(&who, 0.1);
    assert_string_equal(actor_status(&who).name, "B");
}

static void layers_share_a_trigger_and_interleave_their_events(void **state) {
    actor who = playing("{'parameters': {'go': 'trigger'}, 'layers': ["
                        "{'states': [{'clip': 'A'}, {'clip': 'walk'}],"
                        " 'transitions': [{'to': 'walk', 'when': 'go'}]},"
                        "{'states': [{'clip': 'A'}, {'clip': 'beat'}],"
                        " 'transitions': [{'to': 'beat', 'when': 'go'}]}]}");
    actor_set(&who, "go", 1);
    assert_string_equal(actor_step(&who, 1.4), "bLRbbLb");
    assert_int_equal(who.step.entered, 3);
}

static void a_trigger_that_another_layer_used_hides_no_exit(void **state) {
    actor who =
        playing("{'parameters': {'go': 'trigger'}, 'layers': ["
                "{'states': [{'clip': 'A'}, {'clip': 'B'}, {'clip': 'C'}], 'transitions': ["
                "{'from': 'A', 'to': 'B', 'when': 'go', 'exit': 1},"
                "{'from': 'A', 'to': 'C', 'exit': 1}]},"
                "{'states': [{'clip': 'A'}], 'transitions': [{'to': 'A', 'when': 'go'}]}]}");
    actor_set(&who, "go", 1);
    actor_step(&who, 1.5);
    assert_string_equal(actor_status(&who).name, "C");
}

static void a_way_back_by_a_trigger_is_no_ring(void **state) {
    actor who = playing("{'parameters': {'on': true, 'go': 'trigger'}, 'layers': ["
                        "{'states': [{'clip': 'A'}, {'clip': 'B'}], 'transitions': ["
                        "{'from': 'A', 'to': 'B', 'when': 'on'},"
                        "{'from': 'B', 'to': 'A', 'when': 'go'}]}]}");
    actor_set(&who, "go", 1);
    actor_step(&who, 0.5);
    assert_string_equal(actor_status(&who).name, "B");
}

static void rings_of_transitions_end(void **state) {
    actor who = playing(
        "{'parameters': {'on': true}, 'layers': ["
        "{'states': [{'clip': 'A'}, {'clip': 'B'}], 'transitions': ["
        "{'from': 'A', 'to': 'B', 'exit': 1}, {'from': 'B', 'to': 'A', 'exit': 1}]},"
        "{'weight': 0.5, 'states': [{'clip': 'A'}, {'clip': 'B'}], 'transitions': ["
        "{'from': 'A', 'to': 'B', 'when': 'on'}, {'from': 'B', 'to': 'A', 'when': 'on'}]}]}");
    actor_step(&who, 101.5);
    assert_false(who.step.exits_skipped);
    assert_string_equal(actor_status(&who).name, "B");
    actor_step(&who, 1e6);
    assert_true(who.step.exits_skipped);
}

/* Root motion cuts a fade into pieces, and the condition starts it again after each. */
static void a_fade_that_restarts_for_ever_ends_a_long_step(void **state) {
    const ulna_graph *graph =
        graph_of("{'parameters': {'on': true}, 'layers': [{'states': ["
                 "{'name': 'all', 'states': [{'clip': 'A'}]}], 'transitions': ["
                 "{'from': 'A', 'to': 'all', 'when': 'on', 'fade': 2}]}]}");
    actor who = actor_of((ulna_animator_desc){CLIPS(clip_of((move){"A", 1, .to.translation.z = 1})),
                                              .graph = graph, .root_motion = ULNA_ROOT_MOTION});
    actor_step(&who, 1000);
    assert_true(who.step.exits_skipped);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(f14_blends_add_up),
        cmocka_unit_test(a_line_interpolates_and_holds_its_ends),
        cmocka_unit_test(a_plane_reproduces_its_parameters),
        cmocka_unit_test(blended_cycles_meet_at_their_markers),
        cmocka_unit_test(a_mirrored_clip_meets_the_marker_of_the_other_foot),
        cmocka_unit_test(feet_alternate_while_the_weights_change),
        cmocka_unit_test(a_change_of_the_heaviest_clip_skips_and_repeats_no_event),
        cmocka_unit_test(a_blended_one_shot_hits_once_and_the_new_clip_then_keeps_its_own_times),
        cmocka_unit_test(a_synced_transition_keeps_the_feet),
        cmocka_unit_test(synced_fades_skip_and_repeat_no_event),
        cmocka_unit_test(f15_an_additive_layer_adds_in_the_joints_own_frame),
        cmocka_unit_test(masks_empty_states_and_outside_poses),
        cmocka_unit_test(what_has_no_weight_is_not_sampled),
        cmocka_unit_test(machines_nest_and_the_outer_transition_wins),
        cmocka_unit_test(a_loop_leaves_when_it_next_passes_its_exit),
        cmocka_unit_test(layers_share_a_trigger_and_interleave_their_events),
        cmocka_unit_test(a_trigger_that_another_layer_used_hides_no_exit),
        cmocka_unit_test(a_way_back_by_a_trigger_is_no_ring),
        cmocka_unit_test(rings_of_transitions_end),
        cmocka_unit_test(a_fade_that_restarts_for_ever_ends_a_long_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
