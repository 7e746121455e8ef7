/* From a model to an asset, and back. */
#include "runtime/base/blob.h"
#include "support/sample_model.h"

static const ulna_asset *build_sample(ulna_build_options options) {
    ulna_model *model = sample_model();
    const ulna_asset *asset = build_asset(model, &options);
    ulna_model_destroy(model);
    return asset;
}

static void assert_same_bytes(const ulna_asset *a, const ulna_asset *b) {
    assert_int_equal(ulna_asset_stored_size(a), ulna_asset_stored_size(b));
    assert_memory_equal(a, b, ulna_asset_stored_size(a));
}

static const ulna_pose *sample_clip(const ulna_clip *clip, const ulna_skeleton *skeleton,
                                    double seconds) {
    ulna_error error;
    const ulna_binding *binding;
    ulna_bind_report report = {0};
    const size_t size = ulna_binding_size(clip, skeleton);
    assert_ok(
        ulna_binding_create(clip, skeleton, test_memory(size), size, &binding, &report, &error),
        &error);
    assert_int_equal(report.unbound_count, 0);
    ulna_pose *pose = ulna_pose_create(skeleton, test_memory(ulna_pose_size(skeleton)));
    ulna_binding_sample(binding, ulna_time_from_seconds(seconds), pose);
    return pose;
}

static ulna_skinning skin_body(const ulna_asset *asset, const ulna_skeleton *skeleton,
                               const ulna_pose *pose) {
    ulna_error error;
    ulna_skin skin;
    uint16_t *joints = test_memory(ulna_asset_skin(asset).slot_count * sizeof *joints);
    assert_ok(ulna_asset_bind_skin(asset, skeleton, joints, &skin, &error), &error);
    ulna_matrix *model = test_memory(ulna_skeleton_joint_count(skeleton) * sizeof *model);
    ulna_matrix *palette = test_memory(skin.slot_count * sizeof *palette);
    ulna_pose_to_model(skeleton, pose, model);
    ulna_palette_compute(&skin, model, palette);
    const ulna_mesh *mesh = ulna_asset_mesh(asset, 0);
    const size_t size = ulna_mesh_describe(mesh).vertex_count * sizeof(ulna_vec3);
    const ulna_skinning job = {.palette = palette,
                               .morph_weights = ulna_mesh_morph_weights(mesh, skeleton, pose),
                               .scratch = test_memory(ulna_mesh_scratch_size(mesh)),
                               .positions = test_memory(size),
                               .normals = test_memory(size)};
    ulna_mesh_skin(mesh, &job);
    return job;
}

static void the_bytes_depend_on_the_model_alone(void **state) {
    const ulna_asset *first = build_sample((ulna_build_options){0});
    for (uint32_t threads = 0; threads <= 5; threads++) {
        assert_same_bytes(build_sample((ulna_build_options){.thread_count = threads}), first);
    }
    FOR_EACH_ISA (isa) {
        assert_same_bytes(build_sample((ulna_build_options){0}), first);
    }
}

static void fields_are_morphs_and_whatever_moves(void **state) {
    static const float weights[] = {0.25F, 0}, intensity = 20, color[] = {1, 0.5F, 1, 1};
    static const int32_t mood[] = {7, -8};
    static const bool visible = false;
    static const struct {
        ulna_target target;
        uint32_t property, joint;
        const void *rest;
        size_t size;
    } wanted[] = {
        {{ULNA_SCHEMA_MORPH, SAMPLE_BODY, "Body"}, ULNA_MORPH_WEIGHTS, SAMPLE_BODY, weights, 8},
        {{ULNA_SCHEMA_NODE, SAMPLE_EYE, "Eye"}, ULNA_NODE_VISIBLE, SAMPLE_EYE, &visible, 1},
        {{ULNA_SCHEMA_LIGHT, 0, "torch"}, ULNA_LIGHT_INTENSITY, SAMPLE_LAMP, &intensity, 4},
        {{ULNA_SCHEMA_MATERIAL, 0, "cloth"}, ULNA_MATERIAL_BASE_COLOR, ULNA_NONE, color, 16},
        {{ULNA_SCHEMA_GENERIC, 1, "Head/mood"}, ULNA_GENERIC_VALUE, ULNA_NONE, mood, 8}};
    const ulna_skeleton *skeleton = ulna_asset_skeleton(build_sample((ulna_build_options){0}));
    const ulna_destination *fields = ulna_skeleton_properties(skeleton);
    const void *block = ulna_pose_properties(ulna_skeleton_rest_pose(skeleton));
    assert_int_equal(ulna_destination_field_count(fields), COUNT_OF(wanted));
    for (uint32_t i = 0; i < COUNT_OF(wanted); i++) {
        const ulna_target *target = &wanted[i].target;
        const uint32_t index =
            ulna_destination_find_field(fields, target->schema, target->object, wanted[i].property);
        assert_int_not_equal(index, ULNA_NONE);
        const ulna_field field = ulna_destination_field(fields, index);
        assert_string_equal(field.target.name, target->name);
        assert_int_equal(field.joint, wanted[i].joint);
        assert_int_equal(field.property.count * ulna_value_size(field.property.type),
                         wanted[i].size);
        assert_memory_equal(ulna_const_at(block, field.property.offset), wanted[i].rest,
                            wanted[i].size);
    }
}

/* The sample's joints under a new root, with a rig's prefix on their names. */
static const ulna_skeleton *shared_rig(bool with_head) {
    ulna_model *model = sample_model();
    ulna_model_node *nodes = test_memory((model->node_count + 1) * sizeof *nodes);
    nodes[0] = model->nodes[SAMPLE_HIPS];
    nodes[0].name = "Root";
    for (uint32_t i = 0; i < model->node_count; i++) {
        nodes[i + 1] = model->nodes[i];
        nodes[i + 1].parent++;
    }
    nodes[SAMPLE_SPINE + 1].name = "rig:Spine";
    nodes[SAMPLE_HEAD + 1].name = with_head ? "rig:Head" : "Tail";
    model->nodes = nodes;
    model->node_count++;
    model->clip_count = 0;
    const ulna_asset *asset = build_asset(model, &(ulna_build_options){.without_meshes = true});
    ulna_model_destroy(model);
    return ulna_asset_skeleton(asset);
}

static void split_assets_play_on_a_shared_skeleton_as_the_whole_does(void **state) {
    const ulna_asset *whole = build_sample((ulna_build_options){0});
    const ulna_asset *clips = build_sample((ulna_build_options){.without_meshes = true});
    const ulna_asset *meshes = build_sample((ulna_build_options){.without_clips = true});
    assert_int_equal(ulna_asset_mesh_count(clips) + ulna_asset_skin(clips).slot_count, 0);
    assert_null(ulna_asset_image(clips, 1).bytes);
    assert_int_equal(ulna_asset_clip_count(meshes), 0);

    const ulna_skeleton *own = ulna_asset_skeleton(whole);
    const float *wanted =
        skin_body(whole, own, sample_clip(ulna_asset_clip(whole, 0), own, 0.7)).positions;
    const ulna_skeleton *rigs[] = {ulna_asset_skeleton(clips), ulna_asset_skeleton(meshes),
                                   shared_rig(true)};
    for (uint32_t i = 0; i < COUNT_OF(rigs); i++) {
        const float *got =
            skin_body(meshes, rigs[i], sample_clip(ulna_asset_clip(clips, 0), rigs[i], 0.7))
                .positions;
        for (uint32_t k = 0; k < 3 * ulna_mesh_describe(ulna_asset_mesh(whole, 0)).vertex_count;
             k++) {
            assert_near(got[k], wanted[k], 0);
        }
    }
    sample_clip(ulna_asset_find_clip(clips, "blink"), ulna_asset_skeleton(meshes), 0);
}

/* The hips shrink to nothing in a second, stay so for one, and grow back. */
static void vanish(ulna_model *model) {
    enum { KEYS = 91 };
    static ulna_time times[KEYS];
    static ulna_vec3 scales[KEYS];
    for (int key = 0; key < KEYS; key++) {
        const float scale = fmaxf(0, fabsf((float)key - 45) - 15) / 30;
        times[key] = key * (ULNA_SECOND / 30);
        scales[key] = (ulna_vec3){scale, -scale, scale};
    }
    static const ulna_sampler sampler = {ULNA_FLOAT3, 1,      ULNA_LINEAR,  KEYS,
                                         times,       scales, sizeof scales};
    static const ulna_target target = {ULNA_SCHEMA_NODE, SAMPLE_HIPS, NULL};
    static const ulna_channel channel = {0, ULNA_NODE_SCALE, 0, 0};
    model->clips->desc = (ulna_clip_desc){
        "vanish", times[KEYS - 1], &target, &sampler, &channel, NULL, NULL, 1, 1, 1, 0, 0};
}

static void normals_keep_their_length_through_a_packed_zero_scale(void **state) {
    ulna_model *model = sample_model();
    vanish(model);
    const ulna_asset *asset = build_asset(model, NULL);
    ulna_model_destroy(model);
    const ulna_skeleton *skeleton = ulna_asset_skeleton(asset);
    ulna_channel_info channel;
    ulna_clip_channels(ulna_asset_clip(asset, 0), &channel);
    assert_int_equal(channel.storage, ULNA_STORED_PACKED);
    const size_t count = ulna_mesh_describe(ulna_asset_mesh(asset, 0)).vertex_count;
    for (int step = 0; step <= 180; step++) {
        const ulna_skinning body = skin_body(
            asset, skeleton, sample_clip(ulna_asset_clip(asset, 0), skeleton, step / 60.0));
        for (size_t i = 0; i < 3 * count; i += 3) {
            const float *normal = body.normals + i, *position = body.positions + i;
            assert_near(hypotf(hypotf(normal[0], normal[1]), normal[2]), 1, 1e-5);
            if (step >= 60 && step <= 120) {
                assert_near(hypotf(hypotf(position[0], position[1]), position[2]), 0, 1e-4);
            }
        }
    }
}

static void a_joint_that_the_rig_lacks_is_named(void **state) {
    const ulna_asset *meshes = build_sample((ulna_build_options){.without_clips = true});
    uint16_t joints[8];
    ulna_skin skin;
    ulna_error error;
    assert_int_equal(ulna_asset_bind_skin(meshes, shared_rig(false), joints, &skin, &error),
                     ULNA_ERROR_NOT_FOUND);
    assert_non_null(strstr(error.message, "\"Head\""));
}

static void a_bad_model_yields_no_bytes(void **state) {
    ulna_model *model = sample_model();
    model->nodes[SAMPLE_HEAD].rest.scale.x = NAN;
    ulna_bytes bytes;
    ulna_error error;
    assert_int_equal(ulna_model_build(model, NULL, &bytes, NULL, &error), ULNA_ERROR_FORMAT);
    assert_non_null(strstr(error.message, "Head"));
    assert_null(bytes.data);
    assert_int_equal(ulna_model_build(model, NULL, &bytes, NULL, NULL), ULNA_ERROR_FORMAT);
    assert_int_equal(ulna_model_export_glb(model, &bytes, NULL), ULNA_ERROR_FORMAT);
    assert_null(bytes.data);
    ulna_model_destroy(model);
}

static void the_report_gives_the_default_bound(void **state) {
    ulna_model *model = sample_model();
    ulna_bytes bytes;
    ulna_build_report report;
    ulna_error error;
    assert_ok(ulna_model_build(model, &(ulna_build_options){.without_meshes = true}, &bytes,
                               &report, &error),
              &error);
    /* The hat's top is 1.6 high, and everything is 0.1 wide and flat. */
    assert_near(report.model_size, hypot(1.6, 0.1), 1e-6);
    assert_near(report.error_bound, hypot(1.6, 0.1) / 20000, 1e-9);
    free(bytes.data);
    ulna_model_destroy(model);
}

static void assert_same_poses(const ulna_asset *got, const ulna_asset *want, uint32_t clip) {
    const ulna_skeleton *skeletons[] = {ulna_asset_skeleton(got), ulna_asset_skeleton(want)};
    for (int step = 0; step <= 30; step += 5) {
        const ulna_pose *a = sample_clip(ulna_asset_clip(got, clip), skeletons[0], step / 30.0);
        const ulna_pose *b = sample_clip(ulna_asset_clip(want, clip), skeletons[1], step / 30.0);
        const ulna_matrix socket_a = ulna_pose_socket(skeletons[0], a, SAMPLE_HAT);
        const ulna_matrix socket_b = ulna_pose_socket(skeletons[1], b, SAMPLE_HAT);
        for (int cell = 0; cell < 12; cell++) {
            assert_near(socket_a.m[cell / 4][cell % 4], socket_b.m[cell / 4][cell % 4], 1e-6);
        }
        assert_memory_equal(ulna_pose_properties(a), ulna_pose_properties(b),
                            ulna_destination_block_size(ulna_skeleton_properties(skeletons[1])));
    }
}

static void an_unpacked_asset_needs_none_of_its_bytes_and_plays_alike(void **state) {
    for (int without_meshes = 0; without_meshes < 2; without_meshes++) {
        ulna_build_options options = {.without_meshes = without_meshes};
        const ulna_asset *original = build_sample(options), *doomed;
        const size_t size = ulna_asset_stored_size(original);
        void *bytes = memcpy(test_memory(size), original, size);
        ulna_model *model;
        ulna_error error;
        assert_ok(ulna_asset_open(bytes, size, &doomed, &error), &error);
        assert_ok(ulna_model_from_asset(doomed, &model, &error), &error);
        memset(bytes, '?', size);

        assert_string_equal(model->values[0].name, "Head/mood");
        assert_string_equal(model->clips[0].desc.events[0].name, "step");
        assert_memory_equal(model->clips[0].desc.events[0].payload, "{\"foot\":1}", 10);
        assert_string_equal(model->clips[0].desc.markers[0].name, "left");
        assert_string_equal(model->materials[0].name, "cloth");
        assert_int_equal(model->clips[1].desc.duration, 2 * ULNA_SECOND);
        assert_int_equal(model->nodes[SAMPLE_HAT].skin, ULNA_NONE);
        if (!without_meshes) {
            const ulna_model_morph *frown = &model->meshes[0].morphs[1];
            assert_string_equal(frown->name, "frown");
            assert_int_equal(frown->count, 1);
            assert_vec3(model->meshes[0].positions[frown->vertices[0]], 0.1F, 0.1F, 0);
            assert_vec3(frown->positions[0], 0, 0, 0.1F);
            assert_memory_equal(model->images[1].bytes, "\x89PNG", 4);
        }
        options.lossless = true;
        const ulna_asset *again = build_asset(model, &options);
        assert_same_poses(again, original, 0);
        assert_same_poses(again, original, 1);
        ulna_model_destroy(model);
    }
}

static bool warns(const ulna_model *model, const char *text) {
    bool found = false;
    for (uint32_t i = 0; i < model->warning_count; i++) {
        found |= strstr(model->warnings[i], text) != NULL;
    }
    return found;
}

/* No reader yields these: integers, two values of one name, a user's schema, a binary payload. */
static void a_model_made_in_c_exports_what_gltf_can_hold(void **state) {
    ulna_model *model = sample_model();
    model->values[0] = model->values[1];
    ulna_clip_desc *blink = &model->clips[1].desc;
    const ulna_sampler moods = blink->samplers[3];
    const ulna_target targets[] = {{ULNA_SCHEMA_GENERIC, 0, NULL},
                                   {ULNA_SCHEMA_GENERIC, 1, NULL},
                                   {ULNA_SCHEMA_USER, 5, "door"}};
    const ulna_channel channels[] = {{0, 1, 0, 0}, {1, 1, 0, 0}, {2, 1, 0, 0}};
    const ulna_event event = {0, "bang", "\xFF", 1};
    *blink = (ulna_clip_desc){"blink", ULNA_SECOND, targets, &moods, channels, &event,
                              NULL,    3,           1,       3,      1,        0};
    ulna_bytes glb;
    ulna_error error;
    ulna_model *again;
    assert_ok(ulna_model_export_glb(model, &glb, &error), &error);
    assert_true(warns(model, "\"door\"") && warns(model, "\"bang\"") && warns(model, "lost.png"));
    assert_ok(ulna_model_parse(glb.data, glb.size, "again.glb", NULL, &again, &error), &error);

    assert_int_equal(again->value_count, 2);
    assert_string_equal(again->values[0].name, "Head/mood");
    assert_string_equal(again->values[1].name, "Head/mood.1");
    assert_memory_equal(again->values[1].rest, ((float[]){7, -8}), 2 * sizeof(float));
    const ulna_clip_desc *read = &again->clips[1].desc;
    assert_int_equal(read->channel_count, 2);
    assert_memory_equal(read->samplers[0].values, ((float[]){1, 2, 3, -4, 5, 6}),
                        moods.values_size);
    assert_int_equal(read->event_count, 1);
    assert_null(read->events[0].payload);
    free(glb.data);
    ulna_model_destroy(again);
    ulna_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bytes_depend_on_the_model_alone),
        cmocka_unit_test(fields_are_morphs_and_whatever_moves),
        cmocka_unit_test(split_assets_play_on_a_shared_skeleton_as_the_whole_does),
        cmocka_unit_test(normals_keep_their_length_through_a_packed_zero_scale),
        cmocka_unit_test(a_joint_that_the_rig_lacks_is_named),
        cmocka_unit_test(a_bad_model_yields_no_bytes),
        cmocka_unit_test(the_report_gives_the_default_bound),
        cmocka_unit_test(an_unpacked_asset_needs_none_of_its_bytes_and_plays_alike),
        cmocka_unit_test(a_model_made_in_c_exports_what_gltf_can_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
