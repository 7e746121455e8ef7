/* Vertices read back from the classic path's shader, against the CPU and against known answers. */
#include "runtime/base/algebra.h"
#include "vulkan/random_rig.h"

enum { CROWD = 3 };

static void check_against_cpu(uint32_t joint_count, uint32_t influence_count,
                              ulna_skinning_method method, ulna_render_path path) {
    uint64_t seed = joint_count * 16 + influence_count;
    gpu_scene scene = gpu_scene_of(random_rig(joint_count, influence_count, method, &seed), CROWD);
    ulna_character crowd[CROWD];
    ulna_pose *poses[CROWD];
    skinned before[CROWD];
    for (int i = 0; i < CROWD; i++) {
        crowd[i] = gpu_character(&scene, path, NULL, &poses[i]);
    }
    /* More frames than the ring has buffers. */
    for (int frame = 0; frame < 4; frame++) {
        for (int i = 0; i < CROWD; i++) {
            random_pose(scene.asset, &seed, poses[i]);
        }
        gpu_play(&scene, (ulna_update){.characters = crowd, .character_count = CROWD});
        for (int i = 0; i < CROWD; i++) {
            const ulna_drawn_vertex *got = gpu_vertices(&scene, crowd[i].object.handle, 0);
            const skinned want = skinned_on_cpu(scene.asset, poses[i]);
            const skinned *previous = frame && path != ULNA_PATH_CPU ? &before[i] : &want;
            for (uint32_t j = 0; j < RIG_VERTICES; j++) {
                assert_same_vertex(&got[j], &want, j);
                const ulna_vec3 motion = vec3_sub(want.positions[j], previous->positions[j]);
                assert_near(vec3_length(vec3_sub(got[j].motion, motion)), 0, 1e-3);
            }
            before[i] = want;
        }
    }
}

static void any_number_of_influences_matches_the_cpu(void **state) {
    static const uint32_t counts[] = {0, 1, 4, 5, 8};
    for (uint32_t i = 0; i < COUNT_OF(counts); i++) {
        check_against_cpu(12, counts[i], ULNA_SKINNING_LINEAR, ULNA_PATH_CLASSIC);
    }
}

static void three_hundred_joints_match_the_cpu(void **state) {
    check_against_cpu(300, 8, ULNA_SKINNING_LINEAR, ULNA_PATH_CLASSIC);
}

static void dual_quaternions_match_the_cpu(void **state) {
    check_against_cpu(300, 8, ULNA_SKINNING_DUAL_QUATERNION, ULNA_PATH_CLASSIC);
}

static void the_cpu_path_hands_over_its_vertices(void **state) {
    check_against_cpu(12, 8, ULNA_SKINNING_DUAL_QUATERNION, ULNA_PATH_CPU);
}

/* A triangle on joint 0 that faces +Z. Its vertices have one normal, and one delta along X. */
static gpu_scene triangle_at(ulna_vec3 corner, ulna_vec3 normal, uint32_t capacity) {
    ulna_model *model = fixture_model(1, 3, 1);
    ulna_model_mesh *mesh = model->meshes;
    mesh->morph_count = 1;
    mesh->morphs = FIXTURE_NEW(model, 1, ulna_model_morph);
    *mesh->morphs = (ulna_model_morph){
        .count = 3, .vertices = mesh->indices, .positions = FIXTURE_NEW(model, 3, ulna_vec3)};
    for (int i = 0; i < 3; i++) {
        mesh->positions[i] = vec3_add(corner, (ulna_vec3){i == 1 ? 0.4F : 0, i == 2 ? 0.4F : 0, 0});
        mesh->normals[i] = normal;
        mesh->weights[i] = 1;
        mesh->morphs->positions[i].x = 1;
    }
    return gpu_scene_of(gpu_asset_of(model), capacity);
}

static ulna_drawn_vertex corner_of(const gpu_scene *scene, const ulna_character *character) {
    uint32_t vertex = 0;
    while (fixture_source_vertex(ulna_asset_mesh(scene->asset, 0), vertex) != 0) {
        vertex++;
    }
    return gpu_vertices(scene, character->object.handle, 0)[vertex];
}

static void set_joint(ulna_pose *pose, float x, double degrees, ulna_vec3 scale) {
    ulna_pose_set_joint(pose, 0,
                        &(ulna_transform){{x, 0, 0}, rotation_degrees(degrees, 0, 0, 1), scale});
}

/* The backdrop has one colour all along a row, and the triangles are grey. */
static void assert_drawn_at(const gpu_scene *scene, float x, float y, bool drawn) {
    const uint32_t *colors = gpu_colors(scene);
    assert_int_equal(colors[gpu_pixel_at(x, y)] != colors[gpu_pixel_at(-GPU_REACH, y)], drawn);
    assert_int_equal(gpu_shadows(scene)[gpu_pixel_at(x, y)] < 1, drawn);
}

static void every_pass_morphs_and_then_skins(void **state) {
    for (ulna_render_path path = ULNA_PATH_CLASSIC; path <= ULNA_PATH_CPU; path++) {
        gpu_scene scene = triangle_at((ulna_vec3){1, 0, 0}, (ulna_vec3){0, 0, 1}, 1);
        ulna_pose *pose;
        ulna_character character = gpu_character(&scene, path, NULL, &pose);
        set_joint(pose, 0, 90, (ulna_vec3){1, 1, 1});
        *(float *)ulna_pose_edit_properties(pose) = 0.5F;
        gpu_play(&scene, (ulna_update){.characters = &character, .character_count = 1});
        const ulna_vec3 corner = corner_of(&scene, &character).position;
        assert_near(vec3_length(vec3_sub(corner, (ulna_vec3){0, 1.5F, 0})), 0, 1e-3);
        assert_drawn_at(&scene, -0.06F, 1.56F, true);
        assert_near(gpu_shadows(&scene)[gpu_pixel_at(-0.06F, 1.56F)], 0.5, 1e-4);
        assert_drawn_at(&scene, 1.06F, 0.06F, false);  /* The bind pose. */
        assert_drawn_at(&scene, -0.06F, 1.06F, false); /* Without the morph. */
        assert_drawn_at(&scene, 0.44F, 1.06F, false);  /* Morphed after skinning. */
    }
}

static void normals_stay_square_under_any_scale(void **state) {
    gpu_scene scene = triangle_at((ulna_vec3){0}, (ulna_vec3){0.70710678F, 0.70710678F, 0}, 4);
    const ulna_matrix wide = {{{2, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    const ulna_vec3 scales[] = {{2, 1, 1}, {1, 1, 1}, {0.01F, 0.01F, 0.01F}, {0, 0, 0}};
    ulna_character characters[4];
    for (int i = 0; i < 4; i++) {
        ulna_pose *pose;
        characters[i] = gpu_character(&scene, ULNA_PATH_CLASSIC, i == 1 ? &wide : NULL, &pose);
        set_joint(pose, 0, 0, scales[i]);
    }
    gpu_play(&scene, (ulna_update){.characters = characters, .character_count = 4});
    assert_vec3(corner_of(&scene, &characters[0]).normal, 0.4472136F, 0.8944272F, 0);
    assert_vec3(corner_of(&scene, &characters[1]).normal, 0.4472136F, 0.8944272F, 0);
    assert_vec3(corner_of(&scene, &characters[2]).normal, 0.7071068F, 0.7071068F, 0);
    assert_vec3(corner_of(&scene, &characters[3]).normal, 0.7071068F, 0.7071068F, 0);
}

static void palettes_are_never_stale_or_unset(void **state) {
    gpu_scene scene = triangle_at((ulna_vec3){0}, (ulna_vec3){0, 0, 1}, 2);
    ulna_pose *moving, *still;
    ulna_character pair[] = {gpu_character(&scene, ULNA_PATH_CLASSIC, NULL, &moving),
                             gpu_character(&scene, ULNA_PATH_CLASSIC, NULL, &still)};
    pair[0].kept_pose = test_memory(ulna_pose_size(scene.skeleton));
    set_joint(still, -5, 0, (ulna_vec3){1, 1, 1});
    const float posed[] = {5, 6, 7}, drawn[] = {5, 6, 6}, moved[] = {0, 1, 0};
    for (int frame = 0; frame < 3; frame++) {
        set_joint(moving, posed[frame], 0, (ulna_vec3){1, 1, 1});
        pair[0].skip = frame == 2;
        gpu_play(&scene, (ulna_update){.characters = pair, .character_count = 2});
        assert_vec3(corner_of(&scene, &pair[0]).position, drawn[frame], 0, 0);
        assert_vec3(corner_of(&scene, &pair[0]).motion, moved[frame], 0, 0);
        assert_vec3(corner_of(&scene, &pair[1]).position, -5, 0, 0);
        assert_vec3(corner_of(&scene, &pair[1]).motion, 0, 0, 0);
        assert_drawn_at(&scene, drawn[frame] + 0.06F, 0.06F, true);
        assert_drawn_at(&scene, -4.94F, 0.06F, true);
        assert_drawn_at(&scene, 0.06F, 0.06F, false);
    }
}

static void motion_counts_the_world_and_a_frame_that_was_not_drawn(void **state) {
    gpu_scene scene = triangle_at((ulna_vec3){0}, (ulna_vec3){0, 0, 1}, 1);
    ulna_matrix world = ULNA_MATRIX_IDENTITY;
    ulna_pose *pose;
    ulna_character character = gpu_character(&scene, ULNA_PATH_CLASSIC, &world, &pose);
    const ulna_update update = {
        .frame = scene.frame, .characters = &character, .character_count = 1};
    gpu_play(&scene, update);
    world.m[1][3] = 2;
    gpu_play(&scene, update);
    assert_vec3(corner_of(&scene, &character).motion, 0, 2, 0);

    set_joint(pose, 3, 0, (ulna_vec3){1, 1, 1});
    ulna_frame_begin(scene.frame);
    ulna_frame_run(&update);
    set_joint(pose, 4, 0, (ulna_vec3){1, 1, 1});
    gpu_play(&scene, update);
    assert_vec3(corner_of(&scene, &character).motion, 1, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GPU_TEST(any_number_of_influences_matches_the_cpu),
        GPU_TEST(three_hundred_joints_match_the_cpu),
        GPU_TEST(dual_quaternions_match_the_cpu),
        GPU_TEST(the_cpu_path_hands_over_its_vertices),
        GPU_TEST(every_pass_morphs_and_then_skins),
        GPU_TEST(normals_stay_square_under_any_scale),
        GPU_TEST(palettes_are_never_stale_or_unset),
        GPU_TEST(motion_counts_the_world_and_a_frame_that_was_not_drawn)};
    return cmocka_run_group_tests(tests, gpu_open, gpu_close);
}
