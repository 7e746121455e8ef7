/* The C blocks of the manual, run on the built-in character. test_manual.py finds them here. */
#include "support/sample_model.h"
#include "support/stage.h"
#include "ulna/pool.h"

static const ulna_asset *asset;
static const ulna_skeleton *skeleton;
static ulna_skin skin;
static ulna_matrix *model, *palette;
static ulna_pose *pose;
static ulna_error error;

static void *allocate(size_t size) {
    return test_memory(size);
}

static ulna_pose *new_pose(void) {
    return ulna_pose_create(skeleton, allocate(ulna_pose_size(skeleton)));
}

static int import_character(void **state) {
    ulna_model *source;
    assert_ok(ulna_model_read(ULNA_SOURCE_DIR "/assets/character.glb", NULL, &source, &error),
              &error);
    asset = build_asset(source, &(ulna_build_options){.lossless = true});
    ulna_model_destroy(source);
    skeleton = ulna_asset_skeleton(asset);
    skin = ulna_asset_skin(asset);
    model = allocate(ulna_skeleton_joint_count(skeleton) * sizeof *model);
    palette = allocate(skin.slot_count * sizeof *palette);
    pose = new_pose();
    return 0;
}

static const ulna_binding *bound(const char *name) {
    const ulna_clip *clip = ulna_asset_find_clip(asset, name);
    const size_t size = ulna_binding_size(clip, skeleton);
    const ulna_binding *binding;
    assert_ok(ulna_binding_create(clip, skeleton, allocate(size), size, &binding, NULL, &error),
              &error);
    return binding;
}

static ulna_vec3 place_of(const ulna_pose *posed, const char *joint) {
    const ulna_matrix at =
        ulna_pose_socket(skeleton, posed, ulna_skeleton_find_joint(skeleton, joint));
    return (ulna_vec3){at.m[0][3], at.m[1][3], at.m[2][3]};
}

/* The mean of one coordinate of a mesh's packed vectors. */
static double mean_of(const ulna_mesh *mesh, const float *vectors, int axis) {
    const uint32_t count = ulna_mesh_describe(mesh).vertex_count;
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += vectors[3 * i + (size_t)axis];
    }
    return sum / count;
}

static void a_clip_is_skinned(void **state) {
    const ulna_binding *binding = bound("walk");
    const ulna_time time = ULNA_SECOND;
    const ulna_mesh *mesh = ulna_asset_mesh(asset, 0);
    const size_t size = ulna_mesh_describe(mesh).vertex_count * sizeof(float[3]);
    float *positions = allocate(size), *normals = allocate(size);
    void *scratch = allocate(ulna_mesh_scratch_size(mesh));

    ulna_binding_sample(binding, time, pose);
    ulna_pose_to_model(skeleton, pose, model);
    ulna_palette_compute(&skin, model, palette);
    ulna_mesh_skin(mesh, &(ulna_skinning){.palette = palette, .positions = positions});
    const double after_a_cycle = mean_of(mesh, positions, 2);

    ulna_binding_sample(binding, 0, pose);
    ulna_pose_to_model(skeleton, pose, model);
    ulna_palette_compute(&skin, model, palette);
    ulna_mesh_skin(mesh,
                   &(ulna_skinning){.palette = palette,
                                    .morph_weights = ulna_mesh_morph_weights(mesh, skeleton, pose),
                                    .method = ulna_mesh_describe(mesh).skinning,
                                    .scratch = scratch,
                                    .positions = positions,
                                    .normals = normals});
    assert_near(after_a_cycle - mean_of(mesh, positions, 2), 0.76, 0.005);
    assert_near(hypotf(hypotf(normals[0], normals[1]), normals[2]), 1, 1e-5);
}

static void two_clips_are_blended(void **state) {
    const ulna_binding *clips[] = {bound("walk"), bound("run")};
    const double seconds[] = {1, 2.0 / 3};
    const float weights[] = {0.75F, 0.25F};
    ulna_pose *poses[] = {new_pose(), new_pose()};

    ulna_pose_layer layers[2];
    for (int i = 0; i < 2; i++) {
        ulna_binding_sample(clips[i], ulna_time_from_seconds(seconds[i]), poses[i]);
        layers[i] = (ulna_pose_layer){.pose = poses[i], .weight = weights[i]};
    }
    ulna_pose_blend(skeleton, layers, 2, pose);
    ulna_pose_to_model(skeleton, pose, model);
    ulna_palette_compute(&skin, model, palette);

    assert_near(place_of(pose, "Root").z, 0.75 * 0.76 + 0.25 * 1.7, 0.01);
}

static void the_animator_plays_a_clip(void **state) {
    const ulna_animator *animator;
    const ulna_animator_desc desc = {.asset = asset, .root_motion = ULNA_ROOT_MOTION};
    const size_t size = ulna_animator_size(&desc);
    if (ulna_animator_create(&desc, allocate(size), size, &animator, &error)) {
        fail_msg("%s", error.message);
    }

    ulna_logic *logic = ulna_logic_create(animator, allocate(ulna_logic_size(animator)));
    const ulna_pose_job job = {.scratch = allocate(ulna_animator_scratch_size(animator))};

    ulna_player_play(animator, logic, "walk", &(ulna_play){.fade = ULNA_SECOND / 5}, &error);

    for (int i = 0; i < 30; i++) {
        ulna_step step = {0};
        ulna_animator_advance(animator, logic, ULNA_SECOND / 60, &step);
        ulna_animator_pose(animator, logic, &job, pose);
    }
    const ulna_playing now = ulna_player_status(animator, logic, 0);
    assert_string_equal(now.name, "walk");
    assert_int_equal(now.time, ULNA_SECOND / 2);
    assert_near(place_of(pose, "Root").z, 0, 1e-5);
}

static bool find_floor(void *user, ulna_vec3 ankle, ulna_ground *ground) {
    *ground = (ulna_ground){{ankle.x, 0, ankle.z}, {0, 1, 0}};
    return true;
}

static int processed;

static void my_function(const void *job, const ulna_posing *posing) {
    processed += *(const int *)job;
}

static void processors_reach_a_handle(void **state) {
    const uint32_t shoulder = ulna_skeleton_find_joint(skeleton, "LeftUpperArm"),
                   elbow = ulna_skeleton_find_joint(skeleton, "LeftLowerArm"),
                   wrist = ulna_skeleton_find_joint(skeleton, "LeftHand");
    const ulna_limb leg = {.root = ulna_skeleton_find_joint(skeleton, "LeftUpperLeg"),
                           .middle = ulna_skeleton_find_joint(skeleton, "LeftLowerLeg"),
                           .tip = ulna_skeleton_find_joint(skeleton, "LeftFoot")};
    const ulna_feet feet = {&leg, 1, ulna_skeleton_find_joint(skeleton, "Hips"), find_floor,
                            .weight = 1};
    const ulna_matrix world = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    const ulna_time step = ULNA_SECOND / 60;
    const int my_data = 7;
    ulna_pose_create(skeleton, pose);
    ulna_vec3 handle = place_of(pose, "LeftUpperArm");
    handle.z += 0.25F;

    ulna_two_bone reach = {
        .limb = {.root = shoulder, .middle = elbow, .tip = wrist}, .pole = {0, -1, 0}, .weight = 1};
    const ulna_processor processors[] = {
        ulna_feet_processor(&feet), ulna_two_bone_processor(&reach), {my_function, &my_data}};

    reach.target = handle;
    ulna_pose_process(processors, 3, &(ulna_posing){skeleton, pose, model, &world, step});
    ulna_palette_compute(&skin, model, palette);

    assert_vec3(place_of(pose, "LeftHand"), handle.x, handle.y, handle.z);
    assert_int_equal(processed, my_data);
}

static void a_rig_follows_its_twin(void **state) {
    const ulna_skeleton *clips_skeleton = skeleton, *hero_skeleton = skeleton;
    const ulna_binding *walk = bound("walk");
    const ulna_time time = ULNA_SECOND / 2;
    ulna_pose *source_pose = new_pose(), *hero_pose = new_pose();
    const ulna_retarget *retarget;

    const ulna_retarget_desc desc = {.source = clips_skeleton, .target = hero_skeleton};
    const size_t size = ulna_retarget_size(&desc);
    ulna_retarget_create(&desc, allocate(size), size, &retarget, &error);
    void *scratch = allocate(ulna_retarget_describe(retarget).scratch_size);

    ulna_binding_sample(walk, time, source_pose);
    ulna_retarget_pose(retarget, source_pose, scratch, hero_pose);

    assert_near(place_of(hero_pose, "LeftHand").z, place_of(source_pose, "LeftHand").z, 1e-3);
}

static bool take_all(void *user, const ulna_offer *offer) {
    return true;
}

static void forget_nothing(void *user) {
}

static void a_crowd_goes_through_the_frame(void **state) {
    enum { count = 3, frames_in_flight = 2 };
    const ulna_figure *figure = figure_from((ulna_figure_desc){.asset = asset});
    const ulna_time step = ULNA_SECOND / 60;
    ulna_character crowd[count];
    for (uint32_t i = 0; i < count; i++) {
        crowd[i] = (ulna_character){.object = {.handle = i + 1, .figure = figure}};
    }
    size_t size = ulna_frame_ring_size(count * ulna_figure_upload_size(figure), frames_in_flight);
    ulna_frame_desc desc = {.ring = allocate(size),
                            .ring_size = size,
                            .frames_in_flight = frames_in_flight,
                            .classic = {forget_nothing, take_all, NULL}};
    ulna_pool *pool;
    ulna_pool_create(0, &pool, &error);
    desc.scheduler = ulna_pool_scheduler(pool);
    ulna_frame *frame;
    size = ulna_frame_size(&desc);
    assert_ok(ulna_frame_create(&desc, allocate(size), size, &frame, &error), &error);
    ulna_frame_counters counters;

    ulna_update update = {
        .frame = frame, .characters = crowd, .character_count = count, .step = step};

    ulna_frame_begin(frame);
    ulna_frame_run(&update);
    if (ulna_frame_end(frame, &counters, &error)) {
        fail_msg("%s", error.message);
    }
    assert_int_equal(counters.skinned, count);

    ulna_frame_begin(frame);
    ulna_pool_wait(pool, ulna_frame_schedule(&update, 0));
    assert_ok(ulna_frame_end(frame, &counters, &error), &error);
    assert_int_equal(counters.skinned, count);
    ulna_pool_destroy(pool);
}

static uint32_t triangles_seen_from(ulna_vec3 eye) {
    const uint32_t mesh = 0;
    const float yfov = 1, height = 720;
    const float *weights = NULL;
    const uint32_t room = ulna_meshlets_describe(ulna_asset_meshlets(asset, mesh)).cluster_count;
    uint32_t *chosen = allocate(room * sizeof *chosen), triangles = 0;

    const ulna_meshlets *meshlets = ulna_asset_meshlets(asset, mesh);
    const ulna_meshlets_info info = ulna_meshlets_describe(meshlets);
    const ulna_meshlets_view view = {.palette = palette,
                                     .morph_weights = weights,
                                     .eye = eye,
                                     .error_slope = 2 * tanf(yfov / 2) / height};
    const uint32_t count = ulna_meshlets_select(meshlets, &view, chosen);
    for (uint32_t i = 0; i < count; i++) {
        const ulna_cluster *cluster = &info.clusters[chosen[i]];
        const ulna_sphere sphere =
            ulna_meshlets_pose_bounds(meshlets, &cluster->bounds, palette, weights);
        assert_true(sphere.radius > 0);
        triangles += cluster->triangles.count;
    }
    return triangles;
}

static void clusters_are_chosen_by_distance(void **state) {
    ulna_pose_to_model(skeleton, ulna_skeleton_rest_pose(skeleton), model);
    ulna_palette_compute(&skin, model, palette);
    assert_true(4 * triangles_seen_from((ulna_vec3){0, 1, 1000}) <
                triangles_seen_from((ulna_vec3){0, 1, 1}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clip_is_skinned),
        cmocka_unit_test(two_clips_are_blended),
        cmocka_unit_test(the_animator_plays_a_clip),
        cmocka_unit_test(processors_reach_a_handle),
        cmocka_unit_test(a_rig_follows_its_twin),
        cmocka_unit_test(a_crowd_goes_through_the_frame),
        cmocka_unit_test(clusters_are_chosen_by_distance),
    };
    return cmocka_run_group_tests(tests, import_character, NULL);
}
