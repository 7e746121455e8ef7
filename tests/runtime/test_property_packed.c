/* A compressed clip plays into a game's own structs, as one of exact keys does. */
#include "runtime/base/algebra.h"
#include "runtime/clip/evaluate.h"
#include "runtime/clip/stored.h"
#include "support/channels.h"
#include "support/sample_model.h"

typedef struct puppet {
    ulna_node spine, hips;
    float weights[2];
} puppet;

static const ulna_asset *packed_asset(void) {
    ulna_model *model = sample_model();
    const ulna_asset *asset = build_asset(model, &(ulna_build_options){.tolerance = {1e-4F, 1}});
    ulna_model_destroy(model);
    return asset;
}

/* Its numbers and prefixes are not the asset's. */
static const ulna_destination *puppet_destination(void) {
    const ulna_schema *node = ulna_schema_builtin(ULNA_SCHEMA_NODE);
    const ulna_property weights = {ULNA_MORPH_WEIGHTS, "weights", ULNA_FLOAT, 2, 0, false};
    const ulna_schema morph = {ULNA_SCHEMA_MORPH, "morph", &weights, 1};
    const ulna_object objects[] = {{node, 0, "Rig|Spine", offsetof(puppet, spine), ULNA_NONE},
                                   {node, 1, "Hips", offsetof(puppet, hips), ULNA_NONE},
                                   {&morph, 9, "Body", offsetof(puppet, weights), ULNA_NONE}};
    return destination_from(&(ulna_destination_desc){objects, 3, sizeof(puppet), NULL});
}

static void packed_channels_are_listed(void **state) {
    const ulna_clip *clip = ulna_asset_find_clip(packed_asset(), "sway");
    ulna_channel_info channels[3];
    assert_int_equal(ulna_clip_channel_count(clip), 3);
    ulna_clip_channels(clip, channels);
    const char *names[] = {"Body", "Hips", "Spine"};
    const ulna_value_type types[] = {ULNA_FLOAT, ULNA_FLOAT3, ULNA_FLOAT4};
    for (uint32_t i = 0; i < 3; i++) {
        assert_string_equal(channels[i].target.name, names[i]);
        assert_int_equal(channels[i].type, types[i]);
        assert_int_equal(channels[i].storage, ULNA_STORED_PACKED);
        assert_int_equal(channels[i].key_count, 121);
    }
    assert_int_equal(ulna_clip_key_time(clip, 0, 60), ULNA_SECOND / 2);
}

static void tracks_and_streams_write_their_fields(void **state) {
    const ulna_clip *clip = ulna_asset_find_clip(packed_asset(), "sway");
    ulna_bind_report report = {0};
    const ulna_property_binding *binding = properties_bound(clip, puppet_destination(), &report);
    assert_true(report.bound_count == 3 && report.unbound_count == 0);
    for (int frame = 0; frame <= 30; frame++) {
        const float done = (float)frame / 30;
        const ulna_time time = frame * (ULNA_SECOND / 30);
        puppet got = {.hips.transform.scale.x = 7};
        ulna_properties_sample(binding, time, &got);
        assert_vec3(got.hips.transform.translation, 0, 0.1F * sinf(9 * done), done);
        const ulna_vec3 arm = quat_rotate(got.spine.transform.rotation, (ulna_vec3){1, 0, 0});
        assert_near(arm.y, sin(acos(0) * done * done), 2e-4);
        assert_near(got.weights[0], done * done, 1e-3);
        assert_near(got.weights[1], sinf(3 * done), 1e-3);
        assert_true(got.hips.transform.scale.x == 7);

        float weights[2];
        ulna_clip_evaluate(clip, 0, time, false, weights);
        assert_memory_equal(weights, got.weights, sizeof weights);
    }
}

static void a_damaged_packed_clip_is_refused_or_harmless(void **state) {
    const ulna_asset *asset = packed_asset();
    const ulna_destination *destination = puppet_destination();
    const ulna_clip *clip = ulna_asset_find_clip(asset, "sway");
    const size_t size = ulna_clip_stored_size(clip), asset_size = ulna_asset_stored_size(asset);
    uint8_t *copy = memcpy(test_memory(asset_size), asset, asset_size);
    uint8_t *bytes = copy + ((const char *)clip - (const char *)asset);
    const ulna_skeleton *skeleton = ulna_asset_skeleton((const void *)copy);
    clip = (const void *)bytes;
    assert_int_equal(ulna_clip_validate(clip, size, skeleton, NULL), ULNA_OK);
    assert_int_equal(ulna_clip_validate(clip, size, ulna_asset_skeleton(asset), NULL),
                     ULNA_ERROR_FORMAT);
    for (size_t bit = 0; bit < 8 * size; bit++) {
        bytes[bit / 8] ^= (uint8_t)(1U << bit % 8);
        if (ulna_clip_validate(clip, size, skeleton, NULL) == ULNA_OK) {
            const size_t needed = ulna_property_binding_size(clip, destination);
            void *memory = malloc(needed);
            const ulna_property_binding *binding;
            if (!ulna_property_binding_create(clip, destination, memory, needed, &binding, NULL,
                                              NULL)) {
                ulna_properties_sample(binding, ULNA_SECOND / 7, &(puppet){0});
            }
            free(memory);
        }
        bytes[bit / 8] ^= (uint8_t)(1U << bit % 8);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packed_channels_are_listed),
        cmocka_unit_test(tracks_and_streams_write_their_fields),
        cmocka_unit_test(a_damaged_packed_clip_is_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
