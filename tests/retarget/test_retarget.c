#include "support/person.h"

static const char *const limbs[][2] = {{"upperarm_l", "lowerarm_l"}, {"upperarm_r", "lowerarm_r"},
                                       {"lowerarm_l", "hand_l"},     {"lowerarm_r", "hand_r"},
                                       {"thigh_l", "calf_l"},        {"thigh_r", "calf_r"},
                                       {"calf_l", "foot_l"},         {"calf_r", "foot_r"}};

static ulna_result create(ulna_retarget_desc desc, const ulna_retarget **made, ulna_error *error) {
    const size_t size = ulna_retarget_size(&desc);
    return ulna_retarget_create(&desc, test_memory(size), size, made, error);
}

static void retarget_with(ulna_retarget_desc desc, const ulna_posing *from, const ulna_posing *to) {
    desc.source = from->skeleton;
    desc.target = to->skeleton;
    const ulna_retarget *made;
    ulna_error error;
    assert_ok(create(desc, &made, &error), &error);
    ulna_retarget_pose(made, from->pose, test_memory(ulna_retarget_describe(made).scratch_size),
                       to->pose);
}

static void retarget(const ulna_posing *from, const ulna_posing *to) {
    retarget_with((ulna_retarget_desc){0}, from, to);
}

static void turn(const ulna_posing *person, const char *name, ulna_quat rotation) {
    posed_turn(person, person_joint(person, name), rotation);
}

static void move(const ulna_posing *person, const char *name, ulna_vec3 translation) {
    ulna_transform local = ulna_pose_joint(person->pose, person_joint(person, name));
    local.translation = translation;
    ulna_pose_set_joint(person->pose, person_joint(person, name), &local);
}

static ulna_vec3 span(const ulna_posing *person, const char *const ends[2]) {
    return vec3_sub(person_place(person, ends[1]), person_place(person, ends[0]));
}

/* Where a joint has carried what was a direction in model space at rest. */
static ulna_vec3 carried(const ulna_posing *person, const char *name, ulna_vec3 direction) {
    const uint32_t joint = person_joint(person, name);
    const ulna_matrix rest =
        ulna_pose_socket(person->skeleton, ulna_skeleton_rest_pose(person->skeleton), joint);
    ulna_matrix inverse;
    assert_true(ulna_matrix_invert(&rest, &inverse));
    return posed_direction(person, joint, matrix_apply_direction(&inverse, direction));
}

static void an_a_pose_takes_the_arms_of_a_t_pose(void **state) {
    const ulna_posing from = person_create((physique){0});
    const ulna_posing to = person_create((physique){.arm_drop = 45});
    assert_vec3(span(&to, limbs[0]), 0.7071068F, -0.7071068F, 0);
    retarget(&from, &to);
    assert_vec3(span(&to, limbs[0]), 1, 0, 0);
    turn(&from, "upperarm_l", rotation_degrees(-90, 0, 0, 1));
    retarget(&from, &to);
    assert_vec3(span(&to, limbs[0]), 0, -1, 0);
}

static void a_half_size_target_keeps_its_bones_and_its_feet_on_the_ground(void **state) {
    const ulna_posing from = person_create((physique){0});
    const ulna_posing to = person_create((physique){.size = 0.5F});
    const double bend = acos(0.8) * 180 / M_PI;
    move(&from, "pelvis", V(0, 0.8F, 2));
    for (int side = 0; side < 2; side++) {
        turn(&from, limbs[4 + side][0], rotation_degrees(-bend, 1, 0, 0));
        turn(&from, limbs[6 + side][0], rotation_degrees(2 * bend, 1, 0, 0));
        turn(&from, limbs[6 + side][1], rotation_degrees(-bend, 1, 0, 0));
    }
    assert_vec3(person_place(&from, "foot_l"), 0.1F, 0, 2);
    retarget(&from, &to);
    assert_vec3(person_place(&to, "pelvis"), 0, 0.4F, 1);
    assert_near(vec3_length(span(&to, limbs[4])), 0.25, 1e-6);
    assert_vec3(person_place(&to, "foot_l"), 0.05F, 0, 1);
}

/* With level thighs, the hips are as high as the shins are long, which differs between the two. */
static void other_proportions_squat_on_the_ground_and_jump_off_it(void **state) {
    const ulna_posing from = person_create((physique){0});
    const ulna_posing to = person_create((physique){.thigh_extra = 0.2F, .ankle_height = 0.1F});
    for (int side = 0; side < 2; side++) {
        turn(&from, limbs[4 + side][0], rotation_degrees(-90, 1, 0, 0));
        turn(&from, limbs[6 + side][0], rotation_degrees(90, 1, 0, 0));
    }
    move(&from, "pelvis", V(0, 0.5F, 0));
    retarget_with((ulna_retarget_desc){.without_grounding = true}, &from, &to);
    assert_near(person_place(&to, "pelvis").y, 0.9 * 0.5, 1e-5);
    retarget(&from, &to);
    assert_near(person_place(&to, "ball_l").y, 0, 1e-5);
    assert_near(person_place(&to, "foot_r").y, 0.1, 1e-5);

    /* As the tucked feet rise, the hips ease over to the source's height, scaled. */
    float height = 0;
    for (int step = 1; step <= 50; step++) {
        move(&from, "pelvis", V(0, 0.5F + 0.01F * (float)step, 0));
        retarget(&from, &to);
        assert_near(person_place(&to, "ball_l").y - height, 0.012, 0.004);
        height = person_place(&to, "ball_l").y;
    }
    assert_near(person_place(&to, "pelvis").y, 0.9, 1e-5);

    ulna_pose_copy(ulna_skeleton_rest_pose(from.skeleton), from.pose);
    move(&from, "pelvis", V(0, 2, 0));
    retarget(&from, &to);
    assert_near(person_place(&to, "ball_l").y, 0.9, 1e-5);
}

static void a_bend_is_spread_over_a_longer_spine(void **state) {
    const ulna_posing from = person_create((physique){.spine_extra = -2});
    const ulna_posing to = person_create((physique){.spine_extra = 1});
    turn(&from, "chest", rotation_degrees(60, 1, 0, 0));
    retarget(&from, &to);
    for (uint32_t i = 0; i <= 4; i++) {
        const ulna_vec3 up = posed_direction(&to, person_joint(&to, "pelvis") + i, V(0, 1, 0));
        assert_near(degrees_between(up, V(0, 1, 0)), 15.0 * i, 0.01);
    }
}

static void a_target_that_faces_away_turns_round_or_goes_its_own_way(void **state) {
    const ulna_posing from = person_create((physique){0});
    const ulna_posing to = person_create((physique){.heading = 180});
    move(&from, "pelvis", V(0, 1, 2));
    for (int own = 0; own < 2; own++) {
        const float way = own ? -1 : 1;
        retarget_with((ulna_retarget_desc){.keep_directions = !own}, &from, &to);
        assert_vec3(person_place(&to, "ball_l"), 0.1F * way, 0, 2.15F * way);
        assert_vec3(span(&to, limbs[0]), way, 0, 0);
    }
}

static void a_mirrored_target_lifts_the_arm_on_the_same_side(void **state) {
    const ulna_posing from = person_create((physique){0});
    const ulna_posing to = person_create((physique){.is_mirrored = true});
    turn(&from, "upperarm_l", rotation_degrees(90, 0, 0, 1));
    retarget(&from, &to);
    assert_vec3(person_place(&to, "hand_r"), 0.2F, 3.5F, 0);
    assert_vec3(person_place(&to, "ball_r"), 0.1F, 0, 0.15F);
}

static void a_source_can_stand_in_another_pose_than_its_rest(void **state) {
    const ulna_posing from = person_create((physique){0}), to = person_create((physique){0});
    turn(&from, "head", rotation_degrees(90, 0, 1, 0));
    retarget_with((ulna_retarget_desc){.source_standing = from.pose}, &from, &to);
    assert_vec3(carried(&to, "head", V(0, 0, 1)), 0, 0, 1);
}

static physique random_physique(uint64_t *seed) {
    physique build = {.axes_seed = 1 + random_below(seed, 1 << 30)};
    build.size = random_between(seed, 0.3F, 3);
    build.arm_drop = random_between(seed, -10, 80);
    build.thigh_extra = random_between(seed, -0.1F, 0.1F);
    build.ankle_height = random_between(seed, 0, 0.1F);
    build.heading = 90 * (float)random_below(seed, 4);
    build.spine_extra = (int)random_below(seed, 6) - 2;
    build.has_loose_feet = random_below(seed, 2);
    build.has_twist_joints = random_below(seed, 2);
    return build;
}

static float clearance(const ulna_posing *person, const physique *build) {
    const float ankle = fminf(person_place(person, "foot_l").y, person_place(person, "foot_r").y);
    const float ball = fminf(person_place(person, "ball_l").y, person_place(person, "ball_r").y);
    return fminf(ankle - build->ankle_height * build->size, ball);
}

static void check_follows(const ulna_posing *from, const ulna_posing *to,
                          const physique builds[2]) {
    static const char *const parts[] = {"pelvis",     "chest",  "head",
                                        "clavicle_l", "foot_r", "hand_l"};
    for (uint32_t i = 0; i < COUNT_OF(parts); i++) {
        ulna_vec3 forwards[2];
        for (int rig = 0; rig < 2; rig++) {
            forwards[rig] =
                carried(rig ? to : from, parts[i],
                        quat_rotate(rotation_degrees(builds[rig].heading, 0, 1, 0), V(0, 0, 1)));
        }
        assert_near(degrees_between(forwards[0], forwards[1]), 0, 0.02);
    }
    for (uint32_t i = 0; i < COUNT_OF(limbs); i++) {
        assert_near(degrees_between(span(from, limbs[i]), span(to, limbs[i])), 0, 0.02);
    }
    assert_near(vec3_length(span(to, limbs[6])) / builds[1].size,
                0.5 - builds[1].thigh_extra - builds[1].ankle_height, 1e-4);
    assert_near(clearance(to, &builds[1]), 0, 1e-4);
}

static void random_rigs_follow_each_other_on_every_instruction_set(void **state) {
    uint64_t seed = 29;
    for (int i = 0; i < 200; i++) {
        const physique builds[2] = {random_physique(&seed), random_physique(&seed)};
        const ulna_posing from = person_create(builds[0]), to = person_create(builds[1]);
        for (uint32_t joint = 0; joint < ulna_skeleton_joint_count(from.skeleton); joint++) {
            posed_turn(&from, joint, random_rotation(&seed));
        }
        move(&from, "root", V(3, -clearance(&from, &builds[0]), -2));
        const ulna_retarget_desc unturned = {.keep_directions = true};
        retarget_with(unturned, &from, &to);
        check_follows(&from, &to, builds);
        FOR_EACH_ISA (isa) {
            const ulna_posing again = {.skeleton = to.skeleton,
                                       .pose = rig_random_pose(to.skeleton, &seed)};
            retarget_with(unturned, &from, &again);
            assert_true(posed_same(&again, &to));
        }
    }
}

/* A map may say anything, and a pose may be scaled to nothing. */
static void any_map_and_pose_give_a_sound_pose(void **state) {
    uint64_t seed = 30;
    for (int i = 0; i < 200; i++) {
        ulna_posing rigs[2];
        ulna_humanoid maps[2];
        for (int rig = 0; rig < 2; rig++) {
            const ulna_skeleton *skeleton = rig_random(&seed, 67);
            rigs[rig] =
                (ulna_posing){.skeleton = skeleton, .pose = rig_random_pose(skeleton, &seed)};
            const uint32_t stride = 1 + random_below(&seed, 66);
            for (uint32_t bone = 0; bone < ULNA_BONE_COUNT; bone++) {
                const bool stays =
                    bone == ULNA_BONE_LEFT + ULNA_BONE_LOWER_LEG || random_below(&seed, 4);
                maps[rig].joints[bone] = stays ? (bone + 1) * stride % 67 : ULNA_NONE;
            }
        }
        ulna_pose_set_joint(rigs[0].pose, random_below(&seed, 67),
                            &(ulna_transform){.rotation = {0, 0, 0, 1}});
        retarget_with((ulna_retarget_desc){.source_bones = &maps[0], .target_bones = &maps[1]},
                      &rigs[0], &rigs[1]);
        for (uint32_t joint = 0; joint < 67; joint++) {
            const ulna_transform local = ulna_pose_joint(rigs[1].pose, joint);
            assert_near(quat_dot(local.rotation, local.rotation), 1, 1e-5);
            assert_true(isfinite(vec3_length(local.translation)));
        }
    }
}

static void refusals_name_their_cause(void **state) {
    const ulna_skeleton *person = person_create((physique){0}).skeleton;
    const ulna_skeleton *lamp = rig_named((const char *[]){"Base", "Shade", NULL});
    const ulna_retarget *made;
    ulna_error error;
    assert_int_equal(create((ulna_retarget_desc){.source = person}, &made, &error),
                     ULNA_ERROR_ARGUMENT);
    assert_int_equal(create((ulna_retarget_desc){.source = person, .target = lamp}, &made, &error),
                     ULNA_ERROR_BIND_NO_MATCH);
    assert_non_null(strstr(error.message, "in the target"));

    ulna_humanoid bones = ulna_humanoid_find(person);
    const ulna_retarget_desc desc = {.source = person, .target = person, .source_bones = &bones};
    assert_int_equal(ulna_retarget_create(&desc, test_memory(64), 64, &made, &error),
                     ULNA_ERROR_MEMORY);
    bones.joints[ULNA_BONE_HEAD] = bones.joints[ULNA_BONE_HIPS];
    assert_int_equal(create(desc, &made, &error), ULNA_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "\"pelvis\" is both its hips and its head"));
    bones.joints[ULNA_BONE_HEAD] = 999;
    assert_int_equal(create(desc, &made, &error), ULNA_ERROR_NOT_FOUND);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_a_pose_takes_the_arms_of_a_t_pose),
        cmocka_unit_test(a_half_size_target_keeps_its_bones_and_its_feet_on_the_ground),
        cmocka_unit_test(other_proportions_squat_on_the_ground_and_jump_off_it),
        cmocka_unit_test(a_bend_is_spread_over_a_longer_spine),
        cmocka_unit_test(a_target_that_faces_away_turns_round_or_goes_its_own_way),
        cmocka_unit_test(a_mirrored_target_lifts_the_arm_on_the_same_side),
        cmocka_unit_test(a_source_can_stand_in_another_pose_than_its_rest),
        cmocka_unit_test(random_rigs_follow_each_other_on_every_instruction_set),
        cmocka_unit_test(any_map_and_pose_give_a_sound_pose),
        cmocka_unit_test(refusals_name_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
