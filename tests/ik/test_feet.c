#include "support/posed.h"

enum { HOLDER, PELVIS, HIP, KNEE, ANKLE, OTHER_HIP, OTHER_KNEE, OTHER_ANKLE };

static const ulna_limb legs[] = {{HIP, KNEE, ANKLE, {1, 0, 0}},
                                 {OTHER_HIP, OTHER_KNEE, OTHER_ANKLE, {1, 0, 0}}};

/* Straight legs of 0.9, with ankles 0.1 above the floor and 0.2 to each side. */
static ulna_posing standing(float unit, float mirror) {
    const ulna_transform holder = {.rotation = {0, 0, 0, 1}, .scale = {unit * mirror, unit, unit}};
    const ulna_transform bone = posed_offset(V(0, -0.45F / unit, 0));
    const ulna_joint joints[] = {{NULL, ULNA_NONE, holder},
                                 {NULL, HOLDER, posed_offset(V(0, 1 / unit, 0))},
                                 {NULL, PELVIS, posed_offset(V(0.2F * mirror / unit, 0, 0))},
                                 {NULL, HIP, bone},
                                 {NULL, KNEE, bone},
                                 {NULL, PELVIS, posed_offset(V(-0.2F * mirror / unit, 0, 0))},
                                 {NULL, OTHER_HIP, bone},
                                 {NULL, OTHER_KNEE, bone}};
    return posed_create(joints, COUNT_OF(joints));
}

/* A plane, given as a ulna_ground. Without a normal it is a pit. */
static bool on_plane(void *user, ulna_vec3 ankle, ulna_ground *ground) {
    const ulna_ground *plane = user;
    *ground = (ulna_ground){ankle, plane->normal};
    if (plane->normal.y == 0) {
        return false;
    }
    ground->point.y -= vec3_dot(vec3_sub(ankle, plane->point), plane->normal) / plane->normal.y;
    return true;
}

static bool on_stairs(void *user, ulna_vec3 ankle, ulna_ground *ground) {
    *ground = (ulna_ground){{ankle.x, ((const float *)user)[ankle.x < 0], ankle.z}, {0, 1, 0}};
    return true;
}

static ulna_feet feet_on(ulna_ground_query *query, void *user) {
    return (ulna_feet){legs, 2, PELVIS, query, user, .weight = 1};
}

static void the_pelvis_drops_to_the_lower_step_and_the_knee_bends_forward(void **state) {
    for (int i = 0; i < 4; i++) {
        const ulna_posing body = standing(i % 2 ? 0.01F : 1, i / 2 ? -1 : 1);
        const ulna_feet job = feet_on(on_stairs, (float[]){0.1F, -0.2F});
        assert_int_equal(ulna_feet_plant(&job, &body), ULNA_IK_REACHED);
        assert_vec3(posed_place(&body, PELVIS), 0, 0.8F, 0);
        assert_vec3(posed_place(&body, ANKLE), 0.2F, 0.2F, 0);
        assert_vec3(posed_place(&body, OTHER_ANKLE), -0.2F, -0.1F, 0);
        assert_vec3(posed_place(&body, KNEE), 0.2F, 0.5F, 0.3354102F);
        assert_vec3(posed_direction(&body, ANKLE, V(0, 0, 1)), 0, 0, 1);
    }
}

static void soles_lie_on_any_slope_wherever_the_character_is(void **state) {
    uint64_t seed = 25;
    for (int i = 0; i < 300; i++) {
        ulna_posing body = standing(i % 2 ? 0.01F : 1, i % 3 ? 1 : -1);
        const float size = random_between(&seed, 0.5F, 2);
        const ulna_transform place = {random_vec3(&seed, -9, 9),
                                      rotation_degrees(random_between(&seed, 0, 360), 0, 1, 0),
                                      {size, size, size}};
        const ulna_matrix world = ulna_matrix_from_transform(&place);
        body.world = &world;
        ulna_ground plane = {place.translation, random_vec3(&seed, -0.4F, 0.4F)};
        plane.normal = vec3_normalize_or(V(plane.normal.x, 1, plane.normal.z), plane.normal);
        const ulna_feet job = feet_on(on_plane, &plane);
        assert_int_equal(ulna_feet_plant(&job, &body), ULNA_IK_REACHED);
        for (uint32_t leg = 0; leg < 2; leg++) {
            const ulna_vec3 ankle = matrix_apply_point(&world, posed_place(&body, legs[leg].tip));
            const ulna_vec3 up = posed_direction(&body, legs[leg].tip, V(0, 1, 0));
            assert_near(vec3_dot(vec3_sub(ankle, plane.point), plane.normal), 0.1 * size, 1e-4);
            assert_near(degrees_between(quat_rotate(place.rotation, up), plane.normal), 0, 0.01);
        }
    }
}

static void a_raised_foot_keeps_its_height_and_does_not_tilt(void **state) {
    const ulna_posing body = standing(1, 1);
    posed_turn(&body, KNEE, rotation_degrees(90, 1, 0, 0));
    const ulna_feet job = feet_on(on_plane, &(ulna_ground){{0, 0, 0}, {-0.6F, 0.8F, 0}});
    ulna_feet_plant(&job, &body);
    assert_vec3(posed_place(&body, ANKLE), 0.2F, 0.55F + 0.15F, -0.45F);
    assert_vec3(posed_direction(&body, ANKLE, V(1, 0, 0)), 1, 0, 0);
}

static void steps_and_tilts_are_limited_and_pits_ignored(void **state) {
    const ulna_posing cliff = standing(1, 1), pit = standing(1, 1);
    ulna_feet job = feet_on(on_plane, &(ulna_ground){{0, 0, 0}, {-0.99F, 0.1F, 0}});
    job.max_step = 0.1F;
    job.max_tilt = DEGREES(20);
    ulna_feet_plant(&job, &cliff);
    assert_vec3(posed_place(&cliff, PELVIS), 0, 0.9F, 0);
    assert_near(degrees_between(posed_direction(&cliff, ANKLE, V(0, 1, 0)), V(0, 1, 0)), 20, 0.01);

    const ulna_feet nowhere[] = {feet_on(on_plane, &(ulna_ground){0}),
                                 feet_on(on_stairs, (float[]){NAN, INFINITY})};
    for (uint32_t i = 0; i < COUNT_OF(nowhere); i++) {
        ulna_feet_plant(&nowhere[i], &pit);
        assert_vec3(posed_place(&pit, ANKLE), 0.2F, 0.1F, 0);
        assert_only_turned(&pit);
    }
    job.pelvis = OTHER_HIP;
    assert_int_equal(ulna_feet_plant(&job, &pit), ULNA_IK_INVALID);
}

static void smoothing_starts_on_the_ground_and_then_eases(void **state) {
    float heights[] = {0.1F, 0.1F};
    ulna_feet job = feet_on(on_stairs, heights);
    job.smoothing = 0.1F;
    job.state = &(ulna_feet_state){0};
    const float expected[] = {0.1F, 0.2F, 0.25F, 0.275F};
    for (uint32_t i = 0; i < COUNT_OF(expected); i++) {
        ulna_posing body = standing(1, 1);
        body.step = ULNA_SECOND / 10;
        ulna_feet_plant(&job, &body);
        assert_near(posed_place(&body, ANKLE).y, 0.1 + expected[i], 1e-5);
        heights[0] = 0.3F;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_pelvis_drops_to_the_lower_step_and_the_knee_bends_forward),
        cmocka_unit_test(soles_lie_on_any_slope_wherever_the_character_is),
        cmocka_unit_test(a_raised_foot_keeps_its_height_and_does_not_tilt),
        cmocka_unit_test(steps_and_tilts_are_limited_and_pits_ignored),
        cmocka_unit_test(smoothing_starts_on_the_ground_and_then_eases),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
