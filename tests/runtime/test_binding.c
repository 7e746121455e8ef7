#include "support/rig.h"
#include "support/sample_model.h"

static const ulna_time key_times[] = {0, ULNA_SECOND};
static const float key_values[] = {0, 1, 0, 0, 1, 2, 0, 0};

/* Each target's translation goes from (0, 1, 0) to (0, 1, 2). */
static const ulna_clip *sliding_clip(const ulna_target *targets, uint32_t count,
                                     ulna_value_type type) {
    const ulna_sampler sampler = {
        type, 1, ULNA_LINEAR, 2, key_times, key_values, 2 * (size_t)ulna_value_size(type)};
    const ulna_channel channels[] = {{0, ULNA_NODE_TRANSLATION, 0, 0},
                                     {1, ULNA_NODE_TRANSLATION, 0, 0}};
    const ulna_clip_desc desc = {.name = "slide",
                                 .duration = ULNA_SECOND,
                                 .targets = targets,
                                 .samplers = &sampler,
                                 .channels = channels,
                                 .target_count = count,
                                 .sampler_count = 1,
                                 .channel_count = count};
    const size_t size = ulna_clip_size(&desc);
    const ulna_clip *clip = NULL;
    ulna_error error;
    assert_ok(ulna_clip_create(&desc, test_memory(size), size, &clip, &error), &error);
    return clip;
}

static const ulna_skeleton *head_and_hips(void) {
    const ulna_joint joints[] = {{"Head", ULNA_NONE, {{2, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}},
                                 {"Hips", ULNA_NONE, AT_REST}};
    return rig_create(joints, 2);
}

static void f4_prefixed_names_bind_and_the_rest_is_reported(void **state) {
    const ulna_skeleton *rig = head_and_hips();
    const ulna_target targets[] = {{ULNA_SCHEMA_NODE, 0, "mixamorig1:Hips"},
                                   {ULNA_SCHEMA_NODE, 1, "Tail"}};
    ulna_unbound unbound;
    ulna_bind_report report = {&unbound, 1, 7, 7};
    const ulna_binding *binding = rig_bind(sliding_clip(targets, 2, ULNA_FLOAT3), rig, &report);
    assert_int_equal(report.bound_count, 1);
    assert_int_equal(report.unbound_count, 1);
    assert_string_equal(unbound.target.name, "Tail");

    uint64_t seed = 1;
    ulna_pose *pose = rig_random_pose(rig, &seed);
    ulna_binding_sample(binding, ULNA_SECOND / 2, pose);
    assert_vec3(ulna_pose_joint(pose, 1).translation, 0, 1, 1);
    /* F14: nothing is left over from the pose before. */
    assert_vec3(ulna_pose_joint(pose, 0).translation, 2, 0, 0);
    assert_vec3(ulna_pose_joint(pose, 1).scale, 1, 1, 1);
    float mask[2];
    ulna_binding_mask(binding, mask);
    assert_true(mask[0] == 0 && mask[1] == 1);
}

static void assert_refused(const ulna_clip *clip, size_t missing, ulna_result code,
                           const char *words) {
    const ulna_skeleton *rig = head_and_hips();
    const size_t size = ulna_binding_size(clip, rig) - missing;
    const ulna_binding *binding = NULL;
    ulna_error error;
    assert_int_equal(
        ulna_binding_create(clip, rig, test_memory(size), size, &binding, NULL, &error), code);
    assert_non_null(strstr(error.message, words));
    assert_null(binding);
}

static void what_cannot_play_is_refused(void **state) {
    const ulna_target tail = {ULNA_SCHEMA_NODE, 0, "Tail"};
    const ulna_target twice[] = {{ULNA_SCHEMA_NODE, 1, NULL}, {ULNA_SCHEMA_NODE, 5, "Hips"}};
    assert_refused(sliding_clip(&tail, 1, ULNA_FLOAT3), 0, ULNA_ERROR_BIND_NO_MATCH, "'slide'");
    assert_refused(sliding_clip(twice, 1, ULNA_FLOAT4), 0, ULNA_ERROR_BIND_TYPE, "channel 0");
    assert_refused(sliding_clip(twice, 2, ULNA_FLOAT3), 0, ULNA_ERROR_BIND_OVERLAP, "'Hips'");
    assert_refused(sliding_clip(twice, 1, ULNA_FLOAT3), 1, ULNA_ERROR_MEMORY, "binding");
}

static void a_packed_clip_plays_the_same_on_a_rig_with_another_order_and_rest(void **state) {
    ulna_model *model = sample_model();
    const ulna_asset *asset = build_asset(model, NULL);
    ulna_model_destroy(model);
    const ulna_clip *clip = ulna_asset_find_clip(asset, "sway");
    const ulna_skeleton *own = ulna_asset_skeleton(asset);

    uint64_t seed = 2;
    enum { COUNT = 40, SPINE = 37 };
    ulna_joint joints[COUNT];
    for (uint32_t joint = 0; joint < COUNT; joint++) {
        joints[joint] = (ulna_joint){"other", ULNA_NONE, rig_random_transform(&seed)};
    }
    joints[SPINE].name = ulna_skeleton_joint(own, SAMPLE_SPINE).name;
    const ulna_skeleton *other = rig_create(joints, COUNT);
    ulna_bind_report report = {0};
    const ulna_binding *native = rig_bind(clip, own, NULL),
                       *foreign = rig_bind(clip, other, &report);
    assert_true(report.unbound_count > 0);

    ulna_pose *wanted = rig_rest_pose(own), *got = rig_rest_pose(other);
    for (ulna_time time = 0; time < ULNA_SECOND; time += ULNA_SECOND / 7) {
        ulna_binding_sample(native, time, wanted);
        ulna_binding_sample(foreign, time, got);
        ulna_pose *expected = rig_rest_pose(other);
        ulna_transform spine = ulna_pose_joint(expected, SPINE);
        spine.rotation = ulna_pose_joint(wanted, SAMPLE_SPINE).rotation;
        ulna_pose_set_joint(expected, SPINE, &spine);
        assert_memory_equal(got, expected, ulna_pose_size(other));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(f4_prefixed_names_bind_and_the_rest_is_reported),
        cmocka_unit_test(what_cannot_play_is_refused),
        cmocka_unit_test(a_packed_clip_plays_the_same_on_a_rig_with_another_order_and_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
