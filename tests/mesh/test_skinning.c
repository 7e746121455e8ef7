/* Small cases with known answers, among them the faults that skinning code often has. */
#include "runtime/base/algebra.h"
#include "support/mesh_fixture.h"

#define METHOD_COUNT (ULNA_SKINNING_DUAL_QUATERNION + 1)

static const float HALF_ROOT = 0.70710678F;

static ulna_matrix moved(float x, float y, float z) {
    return (ulna_matrix){{{1, 0, 0, x}, {0, 1, 0, y}, {0, 0, 1, z}}};
}

static ulna_matrix scaled(float x, float y, float z) {
    return (ulna_matrix){{{x, 0, 0, 0}, {0, y, 0, 0}, {0, 0, z, 0}}};
}

static ulna_matrix turned(double degrees, double x, double y, double z) {
    return ulna_matrix_from_transform(
        &(ulna_transform){.rotation = rotation_degrees(degrees, x, y, z), .scale = {1, 1, 1}});
}

static ulna_matrix product(ulna_matrix a, ulna_matrix b) {
    return ulna_matrix_mul(&a, &b);
}

/* One vertex, weighted on joints 0 and up, with a tangent square to its normal. */
static ulna_model *one_vertex(ulna_vec3 position, const float *weights, uint32_t count) {
    ulna_model *model = fixture_model(count, 1, count);
    ulna_model_mesh *mesh = &model->meshes[0];
    const float tangent[4] = {HALF_ROOT, -HALF_ROOT, 0, 1};
    mesh->positions[0] = position;
    mesh->normals[0] = (ulna_vec3){HALF_ROOT, HALF_ROOT, 0};
    mesh->tangents = memcpy(FIXTURE_NEW(model, 4, float), tangent, sizeof tangent);
    for (uint32_t i = 0; i < count; i++) {
        mesh->slots[i] = (uint16_t)i;
        mesh->weights[i] = weights[i];
    }
    return model;
}

static ulna_model *on_one_joint(ulna_vec3 position) {
    return one_vertex(position, (const float[]){1}, 1);
}

static ulna_model *between_two_joints(ulna_vec3 position) {
    return one_vertex(position, (const float[]){1, 1}, 2);
}

/* Builds, skins and destroys the model. */
static skinned skin(ulna_model *model, const ulna_matrix *nodes, ulna_skinning options) {
    const ulna_built_meshes built = fixture_build(model);
    const skinned result = fixture_skin(&built, nodes, options);
    ulna_model_destroy(model);
    return result;
}

static ulna_vec3 tangent_of(skinned result) {
    return (ulna_vec3){result.tangents[0], result.tangents[1], result.tangents[2]};
}

static void the_bind_pose_need_not_be_the_rest_pose(void **state) {
    for (int height = 1; height <= 2; height++) {
        ulna_model *model = on_one_joint((ulna_vec3){1, 1, 0});
        model->nodes[0].rest.translation.y = 2;
        model->skins[0].inverse_binds[0] = moved(0, -1, 0);
        const ulna_matrix joint = moved(0, (float)height, 0);
        assert_vec3(skin(model, &joint, (ulna_skinning){0}).positions[0], 1, (float)height, 0);
    }
}

static void six_weights_all_count_and_weights_are_normalised(void **state) {
    ulna_matrix joints[6];
    for (int i = 0; i < 6; i++) {
        joints[i] = moved((float)i, 0, 0);
    }
    const float six[] = {0.05F, 0.05F, 0.1F, 0.2F, 0.3F, 0.3F}, light[] = {0, 0.4F, 0, 0.4F};
    const ulna_vec3 origin = {0, 0, 0};
    for (ulna_skinning options = {0}; options.method < METHOD_COUNT; options.method++) {
        assert_vec3(skin(one_vertex(origin, six, 6), joints, options).positions[0], 3.55F, 0, 0);
        assert_vec3(skin(one_vertex(origin, light, 4), joints, options).positions[0], 2, 0, 0);
    }
}

static void slots_do_not_wrap_past_a_byte(void **state) {
    static const uint32_t counts[] = {127, 128, 129, 256, 257, 300};
    static ulna_matrix joints[300];
    for (uint32_t round = 0; round < COUNT_OF(counts); round++) {
        const uint32_t count = counts[round];
        ulna_model *model = fixture_model(count, count, 1);
        for (uint32_t i = 0; i < count; i++) {
            const float height = 0.01F * (float)i;
            model->meshes[0].positions[i].y = height;
            model->meshes[0].slots[i] = (uint16_t)i;
            model->meshes[0].weights[i] = 1;
            model->skins[0].inverse_binds[i] = moved(0, -height, 0);
            joints[i] = moved(i + 1 == count ? 1 : 0, height, 0);
        }
        const ulna_built_meshes built = fixture_build(model);
        assert_int_equal(built.skin.slot_count, count);
        for (ulna_skinning options = {0}; options.method < METHOD_COUNT; options.method++) {
            const skinned result = fixture_skin(&built, joints, options);
            for (uint32_t i = 0; i < count; i++) {
                const uint32_t source = fixture_source_vertex(built.meshes[0], i);
                assert_vec3(result.positions[i], source + 1 == count, 0.01F * (float)source, 0);
            }
        }
        ulna_model_destroy(model);
    }
}

static void a_mirror_reflects_normals_and_flips_tangents(void **state) {
    const ulna_matrix joints[] = {scaled(1, -1, 1), scaled(1, -1, 1)};
    for (ulna_skinning options = {0}; options.method < METHOD_COUNT; options.method++) {
        const skinned result = skin(between_two_joints((ulna_vec3){0, 1, 0}), joints, options);
        assert_vec3(result.positions[0], 0, -1, 0);
        assert_vec3(result.normals[0], HALF_ROOT, -HALF_ROOT, 0);
        assert_vec3(tangent_of(result), HALF_ROOT, HALF_ROOT, 0);
        assert_near(result.tangents[3], -1, 0);
    }
}

static void the_heaviest_joint_says_whether_a_mesh_is_mirrored(void **state) {
    ulna_model *model = one_vertex((ulna_vec3){0, 0, 0}, (const float[]){1, 3, 2}, 3);
    const ulna_mesh *mesh = fixture_build(model).meshes[0];
    const ulna_matrix mirror = scaled(-1, 1, 1), turn = scaled(-1, -1, 1);
    assert_true(ulna_mesh_mirrored(mesh, (const ulna_matrix[]){turn, mirror, turn}));
    assert_false(ulna_mesh_mirrored(mesh, (const ulna_matrix[]){mirror, turn, mirror}));
    ulna_model_destroy(model);
}

/* Each axis takes each scale, on one joint and then on both. */
static void check_collapse(ulna_skinning options, int round) {
    static const float scales[] = {0, 1e-25F, -1, 2};
    const ulna_matrix flat =
        product(turned(40, 0.6, 0, 0.8),
                scaled(scales[round % 4], scales[round / 4 % 4], scales[round / 16 % 4]));
    const bool both = round >= 64;
    const ulna_matrix joints[] = {flat, both ? flat : ULNA_MATRIX_IDENTITY};
    const ulna_vec3 position = {1, 2, 3}, want = matrix_apply_point(&flat, position);
    const skinned result = skin(between_two_joints(position), joints, options);
    assert_true(isfinite(vec3_length(result.positions[0])));
    if (both) {
        assert_vec3(result.positions[0], want.x, want.y, want.z);
    }
    const double tolerance = options.raw_normals ? 10 : 1e-5;
    assert_near(vec3_length(result.normals[0]), 1, tolerance);
    assert_near(vec3_length(tangent_of(result)), 1, tolerance);
    assert_near(fabsf(result.tangents[3]), 1, 0);
}

static void everything_stays_finite_under_zero_scale(void **state) {
    for (ulna_skinning options = {0}; options.method < METHOD_COUNT; options.method++) {
        for (int round = 0; round < 256; round++) {
            options.raw_normals = round % 2;
            check_collapse(options, round / 2);
        }
    }
}

static void numbers_that_all_but_vanish_count_as_zero(void **state) {
    const ulna_matrix joint = {{{1, 1e-30F, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    const ulna_vec3 vanished =
        skin(on_one_joint((ulna_vec3){0, 1, 1e-20F}), &joint, (ulna_skinning){0}).positions[0];
    assert_true(vanished.x == 0 && vanished.y == 1 && vanished.z == 0);

    const ulna_matrix small = scaled(1e-12F, 1, 1);
    const ulna_vec3 kept =
        skin(on_one_joint((ulna_vec3){1, 1e-12F, 0}), &small, (ulna_skinning){0}).positions[0];
    assert_true(kept.x == 1e-12F && kept.y == 1e-12F);
}

static void morphs_come_before_skinning(void **state) {
    for (ulna_skinning options = {0}; options.method < METHOD_COUNT; options.method++) {
        ulna_model *model = on_one_joint((ulna_vec3){1, 0, 0});
        ulna_model_morph morph = {
            .count = 1, .vertices = (uint32_t[]){0}, .positions = (ulna_vec3[]){{1, 0, 0}}};
        model->meshes[0].morph_count = 1;
        model->meshes[0].morphs = &morph;
        const float weight = 0.5F;
        options.morph_weights = &weight;
        const ulna_matrix joint = turned(90, 0, 0, 1);
        assert_vec3(skin(model, &joint, options).positions[0], 0, 1.5F, 0);
    }
}

static void weights_of_zero_need_no_scratch(void **state) {
    uint64_t seed = 1;
    ulna_model *model = fixture_model(1, 40, 0);
    fixture_randomize(model, 3, &seed);
    const ulna_mesh *mesh = fixture_build(model).meshes[0];
    assert_true(ulna_mesh_scratch_size(mesh) > 0);
    float got[40 * 3], want[40 * 3];
    ulna_mesh_read_vertices(mesh, &(ulna_vertex_streams){.positions = want});
    ulna_mesh_skin(mesh, &(ulna_skinning){.palette = &ULNA_MATRIX_IDENTITY,
                                          .morph_weights = (const float[]){0, -0.0F, 0},
                                          .positions = got});
    assert_memory_equal(got, want, sizeof want);
    ulna_model_destroy(model);
}

static void normals_stay_square_to_a_stretched_surface(void **state) {
    const ulna_matrix stretch = scaled(2, 1, 1), shrink = scaled(0.01F, 0.01F, 0.01F);
    const ulna_vec3 origin = {0, 0, 0}, none = {0, 0, 0};
    for (ulna_skinning options = {0}; options.method < METHOD_COUNT; options.method++) {
        options.raw_normals = true;
        const ulna_vec3 raw = skin(on_one_joint(origin), &stretch, options).normals[0];
        assert_vec3(vec3_normalize_or(raw, none), 0.4472F, 0.8944F, 0);
        options.raw_normals = false;
        const skinned stretched = skin(on_one_joint(origin), &stretch, options);
        assert_vec3(stretched.normals[0], 0.4472F, 0.8944F, 0);
        assert_vec3(tangent_of(stretched), 0.8944F, -0.4472F, 0);
        assert_vec3(skin(on_one_joint(origin), &shrink, options).normals[0], HALF_ROOT, HALF_ROOT,
                    0);
    }
}

static void normals_do_not_jump_as_a_bent_joint_begins_to_stretch(void **state) {
    for (ulna_skinning options = {0}; options.method < METHOD_COUNT; options.method++) {
        ulna_vec3 before = {0, 0, 0};
        for (int step = 0; step < 20; step++) {
            const ulna_matrix joints[] = {
                ULNA_MATRIX_IDENTITY,
                product(turned(90, 1, 0, 0), scaled(1 + 1e-4F * (float)step, 1, 1))};
            const ulna_vec3 now = skin(between_two_joints(before), joints, options).normals[0];
            assert_near(step ? vec3_length(vec3_sub(now, before)) : 0, 0, 1e-3);
            before = now;
        }
    }
}

static void dual_quaternions_keep_the_volume_of_a_twist(void **state) {
    const ulna_skinning dual = {.method = ULNA_SKINNING_DUAL_QUATERNION};
    const ulna_vec3 rim = {5, 1, 0};
    for (int from = 0; from < 360; from += 20) {
        const ulna_matrix joints[] = {turned(from, 1, 0, 0), turned(from + 170, 1, 0, 0)};
        const double halfway = (from + 85) * acos(-1) / 180;
        assert_vec3(skin(between_two_joints(rim), joints, dual).positions[0], 5,
                    (float)cos(halfway), (float)sin(halfway));
        const ulna_vec3 pinched =
            skin(between_two_joints(rim), joints, (ulna_skinning){0}).positions[0];
        assert_near(hypotf(pinched.y, pinched.z), cos(85 * acos(-1) / 180), 1e-4);
    }
}

static void dual_quaternions_hold_a_scaled_joint_in_its_socket(void **state) {
    const ulna_vec3 wrist = {3, 2, 0};
    const ulna_matrix bend = product(turned(90, 0, 0, 1), scaled(2, 3, 0.5F));
    const ulna_matrix joints[] = {ULNA_MATRIX_IDENTITY,
                                  product(moved(3, 2, 0), product(bend, moved(-3, -2, 0)))};
    const ulna_skinning dual = {.method = ULNA_SKINNING_DUAL_QUATERNION};
    assert_vec3(skin(between_two_joints(wrist), joints, dual).positions[0], 3, 2, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bind_pose_need_not_be_the_rest_pose),
        cmocka_unit_test(six_weights_all_count_and_weights_are_normalised),
        cmocka_unit_test(slots_do_not_wrap_past_a_byte),
        cmocka_unit_test(a_mirror_reflects_normals_and_flips_tangents),
        cmocka_unit_test(the_heaviest_joint_says_whether_a_mesh_is_mirrored),
        cmocka_unit_test(everything_stays_finite_under_zero_scale),
        cmocka_unit_test(numbers_that_all_but_vanish_count_as_zero),
        cmocka_unit_test(morphs_come_before_skinning),
        cmocka_unit_test(weights_of_zero_need_no_scratch),
        cmocka_unit_test(normals_stay_square_to_a_stretched_surface),
        cmocka_unit_test(normals_do_not_jump_as_a_bent_joint_begins_to_stretch),
        cmocka_unit_test(dual_quaternions_keep_the_volume_of_a_twist),
        cmocka_unit_test(dual_quaternions_hold_a_scaled_joint_in_its_socket)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
