#include "runtime/base/algebra.h"
#include "support/actor.h"

enum { HIPS, LEFT_ARM, RIGHT_ARM, LEFT_HAND, RIGHT_HAND, JOINTS };

static const uint32_t partners[JOINTS] = {HIPS, RIGHT_ARM, LEFT_ARM, RIGHT_HAND, LEFT_HAND};

static ulna_vec3 reflected(ulna_vec3 v, bool along_z) {
    return along_z ? (ulna_vec3){v.x, v.y, -v.z} : (ulna_vec3){-v.x, v.y, v.z};
}

/* The joints lie symmetrically, but each has axes of its own, and one arm may be inside out. */
static const ulna_skeleton *symmetric_rig(uint64_t *seed, const char *const *names, bool along_z) {
    const ulna_vec3 arm = along_z ? (ulna_vec3){0.1F, 1.5F, 0.3F} : (ulna_vec3){0.3F, 1.5F, 0.1F};
    const ulna_vec3 hand = {arm.x * 2, 1.2F, arm.z * 2};
    const ulna_vec3 places[JOINTS] = {
        {0, 1, 0}, arm, reflected(arm, along_z), hand, reflected(hand, along_z)};
    ulna_joint joints[JOINTS];
    ulna_matrix model[JOINTS];
    for (uint32_t i = 0; i < JOINTS; i++) {
        const uint32_t parent = (const uint32_t[]){ULNA_NONE, HIPS, HIPS, LEFT_ARM, RIGHT_ARM}[i];
        ulna_matrix above = ULNA_MATRIX_IDENTITY, back = above;
        if (i > 0) {
            above = model[parent];
            ulna_matrix_invert(&above, &back);
        }
        const float flip = i == RIGHT_ARM && random_below(seed, 2) ? -1 : 1;
        joints[i] = (ulna_joint){
            names[i],
            parent,
            {matrix_apply_point(&back, places[i]), random_rotation(seed), {1, flip, 1}}};
        const ulna_matrix local = ulna_matrix_from_transform(&joints[i].rest);
        model[i] = ulna_matrix_mul(&above, &local);
    }
    return rig_create(joints, JOINTS);
}

/* Where a point that is bound to a joint at rest ends up. */
static ulna_vec3 skinned(const actor *who, uint32_t joint, ulna_vec3 point) {
    const ulna_skeleton *skeleton = ulna_animator_skeleton(who->animator);
    const ulna_matrix rest = ulna_pose_socket(skeleton, ulna_skeleton_rest_pose(skeleton), joint);
    const ulna_matrix posed = ulna_pose_socket(skeleton, who->pose, joint);
    ulna_matrix bind;
    assert_true(ulna_matrix_invert(&rest, &bind));
    return matrix_apply_point(&posed, matrix_apply_point(&bind, point));
}

static void the_skin_is_reflected_for_any_names_and_axes(void **state) {
    static const char *const schemes[][JOINTS] = {
        {"mixamorig:Hips", "mixamorig:LeftArm", "mixamorig:RightArm", "mixamorig:LeftHand",
         "mixamorig:RightHand"},
        {"pelvis", "lowerarm_l", "lowerarm_r", "hand_l", "hand_r"},
        {"spine", "DEF-upper_arm.L.001", "DEF-upper_arm.R.001", "hand.L", "hand.R"},
        {"root", "lradius", "rradius", "Bip01 L Hand", "Bip01 R Hand"},
        {"b_Hip_01", "b_LeftArm_09", "b_RightArm_06", "b_LeftHand_010", "b_RightHand_07"}};
    uint64_t seed = 4;
    for (uint32_t trial = 0; trial < 100; trial++) {
        const uint32_t scheme = trial % COUNT_OF(schemes), moved = random_below(&seed, JOINTS);
        const bool along_z = scheme < 4 && random_below(&seed, 2);
        const ulna_skeleton *skeleton = symmetric_rig(&seed, schemes[scheme], along_z);
        const ulna_vec3 scale = ulna_skeleton_joint(skeleton, moved).rest.scale;
        const ulna_transform to = {random_vec3(&seed, -1, 1), random_rotation(&seed),
                                   vec3_scale(scale, 1.5F)};
        const ulna_clip *clip = clip_of((move){"reach", 0, .from = to, .joint = moved});
        const ulna_animator_desc desc = {.skeleton = skeleton, CLIPS(clip)};
        actor plain = actor_of(desc), mirrored = actor_of(desc);
        actor_play(&mirrored, "reach", (ulna_play){.mirror = true});
        actor_step(&plain, 0);
        actor_step(&mirrored, 0);
        for (uint32_t joint = 0; joint < JOINTS; joint++) {
            const ulna_vec3 point = random_vec3(&seed, -1, 1);
            const ulna_vec3 want = reflected(skinned(&plain, joint, point), along_z);
            assert_vec3(skinned(&mirrored, partners[joint], reflected(point, along_z)), want.x,
                        want.y, want.z);
        }
    }
}

/* Each joint rests turned at random, as in a file that was saved in the middle of a clip. */
static const ulna_skeleton *posed_rig(uint64_t *seed, float right_way) {
    static const char *const names[] = {"arm.L", "forearm.L", "hand.L",
                                        "arm.R", "forearm.R", "Hand_R"};
    ulna_joint joints[7] = {{"hips", ULNA_NONE, AT_REST}};
    for (uint32_t i = 0; i < 6; i++) {
        const ulna_vec3 shoulder = {i < 3 ? 3 : -3, 1, 0};
        const ulna_vec3 bone = {0, i < 3 ? 0.3F : 0.3F * right_way, 0};
        joints[i + 1] = (ulna_joint){
            names[i], i % 3 ? i : 0, {i % 3 ? bone : shoulder, random_rotation(seed), {1, 1, 1}}};
    }
    return rig_create(joints, COUNT_OF(joints));
}

static void limbs_are_reflected_though_they_rest_unevenly(void **state) {
    uint64_t seed = 6;
    for (uint32_t trial = 0; trial < 50; trial++) {
        const ulna_skeleton *skeleton = posed_rig(&seed, trial % 2 ? 1 : -1);
        const uint32_t moved = random_below(&seed, 7);
        ulna_transform to = ulna_skeleton_joint(skeleton, moved).rest;
        to.rotation = random_rotation(&seed);
        const ulna_animator_desc desc = {
            .skeleton = skeleton, CLIPS(clip_of((move){"reach", 0, .from = to, .joint = moved}))};
        actor plain = actor_of(desc), mirrored = actor_of(desc);
        actor_play(&mirrored, "reach", (ulna_play){.mirror = true});
        actor_step(&plain, 0);
        actor_step(&mirrored, 0);
        for (uint32_t i = 0; i < 6; i++) {
            const ulna_matrix own = ulna_pose_socket(skeleton, plain.pose, 1 + i);
            const ulna_matrix twin = ulna_pose_socket(skeleton, mirrored.pose, 1 + (i + 3) % 6);
            assert_vec3(matrix_column(&twin, 3), -own.m[0][3], own.m[1][3], own.m[2][3]);
        }
    }
}

/* The chest is twisted, the feet stride on controls, and the arms are numbered from either end. */
static void a_rig_that_rests_in_a_stride_is_reflected(void **state) {
    const ulna_quat still = ULNA_QUAT_IDENTITY;
    const ulna_vec3 one = {1, 1, 1};
    const ulna_joint joints[] = {{"root", ULNA_NONE, AT_REST},
                                 {"chest", 0, {{0, 1, 0}, rotation_degrees(20, 0, 1, 0), one}},
                                 {"shoulder.L", 1, {{0.2F, 0, 0}, still, one}},
                                 {"shoulder.R", 1, {{-0.2F, 0, 0}, still, one}},
                                 {"arm.L.1", 2, {{0, -0.3F, 0}, still, one}},
                                 {"arm.R.2", 3, {{0, -0.3F, 0}, still, one}},
                                 {"arm.L.2", 4, {{0, -0.2F, 0}, still, one}},
                                 {"arm.R.1", 5, {{0, -0.2F, 0}, still, one}},
                                 {"foot.L", 0, {{0.1F, 0.3F, -0.5F}, still, one}},
                                 {"foot.R", 0, {{-0.1F, 0, 0.4F}, still, one}},
                                 {"toes.L", 8, {{0, 0, 0.1F}, still, one}},
                                 {"toes.R", 9, {{0, 0, 0.1F}, still, one}}};
    const ulna_skeleton *skeleton = rig_create(joints, COUNT_OF(joints));
    const ulna_transform bent = {{0, -0.3F, 0}, rotation_degrees(70, 1, 0, 0), one};
    const ulna_animator_desc desc = {.skeleton = skeleton,
                                     CLIPS(clip_of((move){"bend", 0, .from = bent, .joint = 4}))};
    actor plain = actor_of(desc), mirrored = actor_of(desc);
    actor_play(&mirrored, "bend", (ulna_play){.mirror = true});
    actor_step(&plain, 0);
    actor_step(&mirrored, 0);
    for (uint32_t joint = 2; joint < COUNT_OF(joints); joint++) {
        const ulna_matrix own = ulna_pose_socket(skeleton, plain.pose, joint);
        const ulna_matrix twin = ulna_pose_socket(skeleton, mirrored.pose, joint ^ 1);
        assert_vec3(matrix_column(&twin, 3), -own.m[0][3], own.m[1][3], own.m[2][3]);
    }
}

static void a_smaller_skeleton_poses_the_same_logic(void **state) {
    uint64_t seed = 5;
    const char *const names[JOINTS] = {"Hips", "LeftArm", "RightArm", "LeftHand", "RightHand"};
    const ulna_skeleton *skeleton = symmetric_rig(&seed, names, false);
    const uint16_t slots[JOINTS] = {4, 3, 2, 1, 0};
    ulna_matrix binds[JOINTS], model[JOINTS], palettes[2][JOINTS];
    for (int i = 0; i < JOINTS; i++) {
        const ulna_transform bind = {random_vec3(&seed, -1, 1), random_rotation(&seed), {1, 1, 1}};
        binds[i] = ulna_matrix_from_transform(&bind);
    }
    const ulna_detail_desc fewer = {
        skeleton, {slots, binds, JOINTS}, (float[JOINTS]){[RIGHT_HAND] = 1}};
    const size_t size = ulna_detail_size(&fewer);
    ulna_animator_desc desc = {
        .skeleton = skeleton,
        .graph = graph_of("{'layers': [{'states': [{'clip': 'sway'}]},"
                          "{'mask': {'LeftHand': 1}, 'states': [{'clip': 'sway'}]}]}"),
        CLIPS(clip_of((move){"sway", 1, .to = {{1, 2, 3}, random_rotation(&seed), {1, 1, 1}}}))};
    actor near = actor_of(desc);
    ulna_error error;
    assert_ok(ulna_detail_create(&fewer, test_memory(size), size, &desc.detail, &error), &error);
    const actor far = actor_of(desc);
    assert_int_equal(ulna_skeleton_joint_count(ulna_detail_skeleton(desc.detail)), 3);

    actor_step(&near, 0.6);
    ulna_pose_to_model(skeleton, near.pose, model);
    ulna_palette_compute(&fewer.skin, model, palettes[0]);
    ulna_animator_pose(far.animator, near.logic, &far.job, far.pose);
    ulna_pose_to_model(ulna_detail_skeleton(desc.detail), far.pose, model);
    const ulna_skin skin = ulna_detail_skin(desc.detail);
    ulna_palette_compute(&skin, model, palettes[1]);
    for (int i = 0; i < JOINTS * 12; i++) {
        assert_near(palettes[1][i / 12].m[i / 4 % 3][i % 4],
                    palettes[0][i / 12].m[i / 4 % 3][i % 4], 1e-5);
    }
}

static void posing_less_often_does_not_lag_and_is_spread_out(void **state) {
    enum { CROWD = 40, FRAMES = 48 };
    int sampled[FRAMES] = {0};
    for (uint32_t id = 0; id < CROWD; id++) {
        actor who = actor_of(
            (ulna_animator_desc){CLIPS(clip_of((move){"go", 2, .to.translation.x = 120}))});
        ulna_tween *tween =
            ulna_tween_create(who.animator, id, test_memory(ulna_tween_size(who.animator)));
        for (int frame = 0; frame < FRAMES; frame++) {
            sampled[frame] += ulna_animator_pose_every(who.animator, who.logic, ULNA_SECOND / 15,
                                                       tween, &who.job, who.pose);
            assert_near(actor_x(&who), frame, 1e-4);
            ulna_animator_advance(who.animator, who.logic, ULNA_SECOND / 60, NULL);
        }
    }
    for (int frame = 1; frame < FRAMES; frame++) {
        assert_in_range(sampled[frame], CROWD / 4 - 2, CROWD / 4 + 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_skin_is_reflected_for_any_names_and_axes),
        cmocka_unit_test(limbs_are_reflected_though_they_rest_unevenly),
        cmocka_unit_test(a_rig_that_rests_in_a_stride_is_reflected),
        cmocka_unit_test(a_smaller_skeleton_poses_the_same_logic),
        cmocka_unit_test(posing_less_often_does_not_lag_and_is_spread_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
