#include "runtime/base/trig.h"
#include "support/actor.h"

static const char blend[] =
    "{'parameters': {'u': 0.5}, 'layers': [{'states': [{'name': 's', 'blend':"
    "'u', 'points': [{'clip': 'slow', 'at': 0}, {'clip': 'fast', 'at': 1}]}]}]}";

static const ulna_clip *going(const char *name, float metres, double degrees) {
    return clip_of(
        (move){name, 1, .to = {{0, 0, metres}, rotation_degrees(degrees, 0, 1, 0), {1, 1, 1}}});
}

static actor travelling(const char *json, double degrees) {
    return actor_of((ulna_animator_desc){.graph = json ? graph_of(json) : NULL,
                                         .root_motion = ULNA_ROOT_MOTION,
                                         CLIPS(going("slow", 2, degrees), going("fast", 4, 0))});
}

static ulna_root_motion after(actor *who, double seconds, int steps) {
    for (int i = 0; i < steps; i++) {
        actor_step(who, seconds / steps);
    }
    return ulna_logic_root(who->logic);
}

static void f20_travel_crosses_the_seam(void **state) {
    actor who = travelling(NULL, 0);
    actor_step(&who, 0.9);
    actor_step(&who, 0.2);
    assert_vec3(who.step.root.translation, 0, 0, 0.4F);
    assert_vec3(ulna_pose_joint(who.pose, 0).translation, 0, 0, 0);
    actor_step(&who, 2.5);
    assert_vec3(who.step.root.translation, 0, 0, 5);
    ulna_player_reverse(who.animator, who.logic, 0);
    assert_vec3(after(&who, 3.6, 7).translation, 0, 0, 0);
    who = travelling(blend, 0);
    assert_vec3(after(&who, 3, 180).translation, 0, 0, 9);
}

static void f20_turning_loops_close_whatever_the_step(void **state) {
    const int counts[] = {1, 3, 7, 120, 1000};
    for (uint32_t i = 0; i < COUNT_OF(counts); i++) {
        actor who = travelling(NULL, 90);
        const ulna_root_motion two = after(&who, 2, counts[i]);
        assert_vec3(two.translation, 2, 0, 2);
        assert_near(fabsf(two.yaw), ULNA_PI, 1e-4);
        assert_vec3(after(&who, 2, counts[i]).translation, 0, 0, 0);
        actor_step(&who, 0.4);
        assert_near(fabsf(ulna_pose_joint(who.pose, 0).rotation.w), 1, 1e-6);
        actor_play(&who, "slow", (ulna_play){.speed = -1});
        const ulna_vec3 before = ulna_logic_root(who.logic).translation;
        assert_vec3(after(&who, 8, counts[i]).translation, before.x, 0, before.z);
    }
}

static void turning_blends_and_fades_do_not_depend_on_the_step(void **state) {
    ulna_root_motion finest[2];
    const int counts[] = {4200, 210, 105, 35, 4, 1};
    for (uint32_t i = 0; i < COUNT_OF(counts); i++) {
        actor both[] = {travelling(blend, 90), travelling(NULL, 90)};
        actor_play(&both[1], "fast", (ulna_play){.fade = SECONDS(1.7)});
        for (int k = 0; k < 2; k++) {
            const ulna_root_motion root = after(&both[k], 3.5, counts[i]);
            finest[k] = i ? finest[k] : root;
            assert_near(vec3_length(vec3_sub(root.translation, finest[k].translation)), 0, 2e-3);
            assert_near(root.yaw, (k ? 1.7 : 3.5) * ULNA_PI / 4, 1e-3);
        }
    }
}

static void a_fade_travels_the_mean_and_a_ping_pong_comes_back(void **state) {
    actor who = travelling(NULL, 0);
    actor_play(&who, "fast", (ulna_play){.fade = ULNA_SECOND});
    assert_vec3(after(&who, 2, 1).translation, 0, 0, 3 + 4);
    who = travelling(NULL, 90);
    actor_play(&who, "slow", (ulna_play){.mode = ULNA_PING_PONG});
    assert_vec3(after(&who, 5.5, 3).translation, 0, 0, 1);
}

/* The hips hang under a scaled and turned armature, and a prop flies about beside them. */
static void root_motion_and_the_pose_add_up_to_the_clip(void **state) {
    const ulna_quat flat = rotation_degrees(-90, 1, 0, 0);
    const ulna_transform rest = {{10, 20, 100}, rotation_degrees(70, 0.6, 0, 0.8), {1, 1, 1}};
    const ulna_joint joints[] = {{"prop", ULNA_NONE, AT_REST},
                                 {"armature", ULNA_NONE, {{0, 0, 0}, flat, {0.01F, 0.01F, 0.01F}}},
                                 {"hips", 1, rest},
                                 {"spine", 2, AT_REST},
                                 {"head", 3, AT_REST}};
    const ulna_skeleton *skeleton = rig_create(joints, COUNT_OF(joints));
    const ulna_quat turned = quat_mul(rotation_degrees(100, 0.28, 0, 0.96), rest.rotation);
    const ulna_clip *clip =
        clip_of((move){"walk", 1, rest, {{80, -150, 130}, turned, {1, 1, 1}}, .joint = 2});
    for (uint32_t parts = ULNA_ROOT_MOTION; parts < 8; parts += ULNA_ROOT_HEIGHT) {
        actor who = actor_of((ulna_animator_desc){
            .skeleton = skeleton, .root_motion = parts, CLIPS(clip, going("throw", 5, 0))});
        assert_int_equal(ulna_animator_root_joint(who.animator), 2);
        const ulna_root_motion root = after(&who, 0.75, 9);
        assert_near(root.translation.y, parts & ULNA_ROOT_HEIGHT ? 0.225 : 0, 1e-5);
        const ulna_matrix carried = ulna_matrix_from_transform(&(ulna_transform){
            root.translation, rotation_degrees(root.yaw * 180 / ULNA_PI, 0, 1, 0), {1, 1, 1}});
        const ulna_matrix held = ulna_pose_socket(skeleton, who.pose, 2);
        assert_near(held.m[0][3], 0.1, 1e-5);
        assert_near(held.m[2][3], -0.2, 1e-5);
        ulna_binding_sample(rig_bind(clip, skeleton, NULL), SECONDS(0.75), who.pose);
        const ulna_matrix got = ulna_matrix_mul(&carried, &held);
        const ulna_matrix want = ulna_pose_socket(skeleton, who.pose, 2);
        for (int i = 0; i < 12; i++) {
            assert_near(got.m[i / 4][i % 4], want.m[i / 4][i % 4], i % 4 == 3 ? 1e-5 : 1e-7);
        }
    }
    actor told = actor_of((ulna_animator_desc){.skeleton = skeleton,
                                               .root_motion = ULNA_ROOT_GROUND,
                                               .root_joint = "prop",
                                               CLIPS(going("throw", 5, 0), clip)});
    assert_vec3(after(&told, 2, 3).translation, 0, 0, 10);
}

static void sway_stays_in_the_pose(void **state) {
    actor who = travelling(NULL, 0.5);
    const ulna_root_motion root = after(&who, 10.5, 7);
    assert_vec3(root.translation, 0, 0, 21);
    assert_near(root.yaw, 0, 0);
    assert_near(ulna_pose_joint(who.pose, 0).rotation.y, rotation_degrees(0.25, 0, 1, 0).y, 1e-6);
}

static void mirrored_travel_turns_the_other_way(void **state) {
    actor who = travelling(NULL, 90);
    actor_play(&who, "slow", (ulna_play){.mirror = true});
    assert_vec3(after(&who, 2, 100).translation, -2, 0, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(f20_travel_crosses_the_seam),
        cmocka_unit_test(f20_turning_loops_close_whatever_the_step),
        cmocka_unit_test(turning_blends_and_fades_do_not_depend_on_the_step),
        cmocka_unit_test(a_fade_travels_the_mean_and_a_ping_pong_comes_back),
        cmocka_unit_test(root_motion_and_the_pose_add_up_to_the_clip),
        cmocka_unit_test(sway_stays_in_the_pose),
        cmocka_unit_test(mirrored_travel_turns_the_other_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
