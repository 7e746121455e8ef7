/* Channels, pointers, keys and extras. */
#include "import/gltf/pointer.h"
#include "runtime/clip/evaluate.h"
#include "support/gltf_fixture.h"

#include <stdio.h>

#define POINTER(sampler, pointer)                                                                  \
    "{'sampler':" #sampler ",'target':{'path':'pointer','extensions':"                             \
    "{'KHR_animation_pointer':{'pointer':'" pointer "'}}}}"
#define PATH(sampler, node, path)                                                                  \
    "{'sampler':" #sampler ",'target':{'node':" #node ",'path':'" path "'}}"
#define SAMPLER(output, interpolation)                                                             \
    "{'input':0,'output':" #output ",'interpolation':'" interpolation "'}"
#define ANIMATION(channels, samplers)                                                              \
    "'animations':[{'name':'Walk','channels':[" channels "],'samplers':[" samplers "]}]"
#define ONE_CHANNEL(path, interpolation)                                                           \
    "'nodes':[{}]," ANIMATION(PATH(0, 0, path), SAMPLER(1, interpolation))

/* The sampler that writes from element `first` of a property. */
static const ulna_sampler *sampler_at(const ulna_model *model, uint64_t schema, uint64_t object,
                                      uint32_t property, uint32_t first) {
    const ulna_clip_desc *clip = &model->clips->desc;
    const ulna_sampler *found = NULL;
    for (const ulna_channel *at = clip->channels; at < clip->channels + clip->channel_count; at++) {
        const ulna_target *target = &clip->targets[at->target];
        if (target->schema == schema && target->object == object && at->property == property &&
            at->first == first) {
            found = &clip->samplers[at->sampler];
        }
    }
    assert_non_null(found);
    return found;
}

static float x_at(const ulna_model *model, ulna_time time) {
    float value[4];
    ulna_sampler_evaluate(model->clips->desc.samplers, time, false, value);
    return value[0];
}

static void pointers_go_both_ways(void **state) {
    for (uint64_t id = ULNA_SCHEMA_NODE; id < ULNA_SCHEMA_GENERIC; id++) {
        const ulna_schema *schema = ulna_schema_builtin(id);
        for (uint32_t i = 0; i < 2 * schema->property_count; i++) {
            const uint32_t property = schema->properties[i / 2].id;
            char text[160];
            snprintf(text, sizeof text, "%s/12%s", ulna_gltf_schema_table(id),
                     ulna_gltf_property_path(id, property, i % 2));
            ulna_gltf_pointer pointer;
            assert_true(ulna_gltf_pointer_parse(text, &pointer));
            assert_true(pointer.schema == id && pointer.object == 12);
            assert_true(pointer.property == property && pointer.element == ULNA_NONE);
        }
    }
    assert_string_equal(ulna_gltf_property_path(ULNA_SCHEMA_CAMERA, ULNA_CAMERA_ZFAR, true),
                        "/orthographic/zfar");
    const char *const others[] = {"", "/nodes/scale", "/nodes/1/scales", "/nodes/1/weights/x",
                                  "/nodes/99999999999/scale"};
    for (uint32_t i = 0; i < COUNT_OF(others); i++) {
        assert_false(ulna_gltf_pointer_parse(others[i], &(ulna_gltf_pointer){0}));
    }
}

static void rotations_are_normalised_unless_cubic(void **state) {
    gltf_fixture file = {0};
    FIXTURE_FLOATS(&file, "SCALAR", 0.5F);
    fixture_array(&file, "VEC4", -GLTF_BYTE, ITEMS(int8_t, 0, 0, -90, 90));
    FIXTURE_FLOATS(&file, "VEC4", 1, 2, 3, 4, 0, 0, 0, -2, 5, 6, 7, 8);
    ulna_model *model =
        fixture_read(&file, "'nodes':[{},{'children':[0]},{}]," ANIMATION(
                                PATH(0, 0, "rotation") "," PATH(1, 1, "rotation") "," PATH(
                                    0, 2, "rotation") ",{'sampler':0,'target':{'path':'scale'}}",
                                SAMPLER(1, "LINEAR") "," SAMPLER(2, "CUBICSPLINE")));
    const ulna_sampler *linear = sampler_at(model, ULNA_SCHEMA_NODE, 1, ULNA_NODE_ROTATION, 0);
    assert_floats(linear->values, 0, 0, -M_SQRT1_2, M_SQRT1_2);
    assert_ptr_equal(sampler_at(model, ULNA_SCHEMA_NODE, 2, ULNA_NODE_ROTATION, 0), linear);
    assert_floats(sampler_at(model, ULNA_SCHEMA_NODE, 0, ULNA_NODE_ROTATION, 0)->values, 1, 2, 3, 4,
                  0, 0, 0, -2, 5, 6, 7, 8);
    assert_int_equal(model->clips->desc.channel_count, 3);
    assert_int_equal(model->clips->desc.duration, ULNA_SECOND / 2);
    ulna_model_destroy(model);
}

#define FACES                                                                                      \
    "'meshes':[{'primitives':[{'attributes':{'POSITION':1},'targets':[{},{},{}]}]}],"              \
    "'nodes':[{'mesh':0},{'mesh':0},{'mesh':0,'weights':[0,0,0]}],"

static void the_later_channel_takes_its_weights(void **state) {
    gltf_fixture file = {0};
    FIXTURE_FLOATS(&file, "SCALAR", 0, 1);
    FIXTURE_FLOATS(&file, "VEC3", 1, 0, 0, 0, 1, 0, 0, 0, 1);
    FIXTURE_FLOATS(&file, "SCALAR", 1, 2, 3, 4, 5, 6);
    FIXTURE_FLOATS(&file, "SCALAR", 8, 9);
    ulna_model *model = fixture_read(
        &file, FACES ANIMATION(POINTER(0, "/meshes/0/weights") "," POINTER(1, "/nodes/0/weights/1"),
                               SAMPLER(2, "LINEAR") "," SAMPLER(3, "STEP")));
    assert_floats(sampler_at(model, ULNA_SCHEMA_MORPH, 0, ULNA_MORPH_WEIGHTS, 0)->values, 1, 4);
    assert_floats(sampler_at(model, ULNA_SCHEMA_MORPH, 0, ULNA_MORPH_WEIGHTS, 1)->values, 8, 9);
    assert_floats(sampler_at(model, ULNA_SCHEMA_MORPH, 0, ULNA_MORPH_WEIGHTS, 2)->values, 3, 6);
    assert_int_equal(sampler_at(model, ULNA_SCHEMA_MORPH, 1, ULNA_MORPH_WEIGHTS, 0)->array_size, 3);
    assert_int_equal(model->clips->desc.channel_count, 4);
    assert_int_equal(model->warning_count, 1);
    assert_mentions(model->warnings[0], "twice");
    ulna_model_destroy(model);
    assert_gltf_refused(&file,
                        FACES ANIMATION(POINTER(0, "/nodes/0/weights/3"), SAMPLER(3, "STEP")),
                        ULNA_ERROR_FORMAT, "/nodes/0/weights/3 is out of range");
    assert_gltf_refused(&file, FACES ANIMATION(PATH(0, 0, "weights"), SAMPLER(3, "STEP")),
                        ULNA_ERROR_FORMAT, "has 3 values, but each key has 1");
}

#define ODD_TARGETS                                                                                \
    "'nodes':[{}],'materials':[{}],'extras':{'values':{'door/open':true},'turn':[5,6,7,8]},"
#define VISIBLE POINTER(0, "/nodes/0/extensions/KHR_node_visibility/visible")
#define IOR POINTER(0, "/materials/0/extensions/KHR_materials_ior/ior")
#define DOOR POINTER(0, "/extras/values/door~1open")
#define ODD_CHANNELS VISIBLE "," IOR "," DOOR "," POINTER(1, "/extras/turn")
#define ODD_SAMPLERS SAMPLER(1, "LINEAR") "," SAMPLER(2, "LINEAR")

static void booleans_and_generic_values(void **state) {
    gltf_fixture file = {0};
    FIXTURE_FLOATS(&file, "SCALAR", 0);
    fixture_array(&file, "SCALAR", GLTF_UNSIGNED_BYTE, ITEMS(uint8_t, 7));
    FIXTURE_FLOATS(&file, "MAT2", 1, 2, 3, 4);
    ulna_model *model = fixture_read(&file, ODD_TARGETS ANIMATION(ODD_CHANNELS, ODD_SAMPLERS));
    const ulna_sampler *visible = sampler_at(model, ULNA_SCHEMA_NODE, 0, ULNA_NODE_VISIBLE, 0);
    assert_true(visible->interpolation == ULNA_STEP && *(const uint8_t *)visible->values == 1);
    const ulna_model_value *values = model->values;
    assert_string_equal(values[0].name, "/materials/0/extensions/KHR_materials_ior/ior");
    assert_floats(values[0].rest, 1.5);
    assert_floats(sampler_at(model, ULNA_SCHEMA_GENERIC, 0, ULNA_GENERIC_VALUE, 0)->values, 7);
    assert_string_equal(values[1].name, "door/open");
    assert_true(values[1].type == ULNA_BOOL && *(const bool *)values[1].rest);
    assert_floats(values[2].rest, 5, 7, 6, 8);
    assert_floats(sampler_at(model, ULNA_SCHEMA_GENERIC, 2, ULNA_GENERIC_VALUE, 0)->values, 1, 3, 2,
                  4);
    ulna_model_destroy(model);
}

static void repeated_times_are_jumps(void **state) {
    gltf_fixture file = {0};
    FIXTURE_FLOATS(&file, "SCALAR", 0, 0, 1, 1, 1, 2, nextafterf(2, 3), 3);
    FIXTURE_FLOATS(&file, "VEC3", 9, 0, 0, 0, 0, 0, 2, 0, 0, 9, 0, 0, 10, 0, 0, 20, 0, 0, 30, 0, 0,
                   40, 0, 0);
    ulna_model *model = fixture_read(&file, ONE_CHANNEL("translation", "LINEAR"));
    assert_near(x_at(model, 0), 0, 0);
    assert_near(x_at(model, ULNA_SECOND - 1), 2, 0);
    assert_near(x_at(model, ULNA_SECOND), 10, 0);
    assert_near(x_at(model, 2 * ULNA_SECOND), 20, 0);
    assert_near(x_at(model, 2 * ULNA_SECOND + 1), 30, 0);
    assert_int_equal(model->clips->frame_time, ULNA_SECOND / 30);
    ulna_model_destroy(model);
}

static void curves_from_before_zero_keep_their_shape(void **state) {
    gltf_fixture file = {0};
    FIXTURE_FLOATS(&file, "SCALAR", -2, -1, 2);
    /* x = t * t * t, with its slopes. */
    FIXTURE_FLOATS(&file, "VEC3", 12, 0, 0, -8, 0, 0, 12, 0, 0, 3, 0, 0, -1, 0, 0, 3, 0, 0, 12, 0,
                   0, 8, 0, 0, 12, 0, 0);
    ulna_model *model = fixture_read(&file, ONE_CHANNEL("translation", "CUBICSPLINE"));
    assert_mentions(model->warnings[0], "from -2 s");
    for (int quarter = 0; quarter <= 8; quarter++) {
        assert_near(x_at(model, quarter * ULNA_SECOND / 4), pow(quarter / 4.0, 3), 1e-5);
    }
    ulna_model_destroy(model);

    file = (gltf_fixture){0};
    FIXTURE_FLOATS(&file, "SCALAR", -1, 2);
    FIXTURE_FLOATS(&file, "VEC4", 0, 0, 0, 1, 1, 0, 0, 1);
    model = fixture_read(&file, ONE_CHANNEL("rotation", "LINEAR"));
    assert_near(x_at(model, 0), sin(M_PI / 12), 1e-5);
    ulna_model_destroy(model);
    model = fixture_read(&file, ONE_CHANNEL("rotation", "STEP"));
    assert_near(x_at(model, ULNA_SECOND), 0, 0);
    ulna_model_destroy(model);
}

static void bad_keys_are_refused(void **state) {
    static const struct {
        float second_time, second_x;
        ulna_result code;
        const char *words;
    } cases[] = {{NAN, 0, ULNA_ERROR_FORMAT, "sampler 0: the time of key 1 is a NaN"},
                 {2, INFINITY, ULNA_ERROR_FORMAT, "\"Walk\": channel 0: key 1 holds a NaN"},
                 {0.5F, 0, ULNA_ERROR_FORMAT, "key times must rise"},
                 {1e30F, 0, ULNA_ERROR_CLIP_DURATION, "limit"}};
    gltf_fixture file;
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        file = (gltf_fixture){0};
        FIXTURE_FLOATS(&file, "SCALAR", 1, cases[i].second_time);
        FIXTURE_FLOATS(&file, "VEC3", 0, 0, 0, cases[i].second_x, 0, 0);
        assert_gltf_refused(&file, ONE_CHANNEL("scale", "LINEAR"), cases[i].code, cases[i].words);
    }
    assert_gltf_refused(&file, ONE_CHANNEL("scale", "CUBICSPLINE"), ULNA_ERROR_FORMAT,
                        "do not suit");
    assert_gltf_refused(&file, ONE_CHANNEL("scale", "SMOOTH"), ULNA_ERROR_FORMAT, "SMOOTH");
    assert_gltf_refused(&file, ONE_CHANNEL("rotation", "STEP"), ULNA_ERROR_FORMAT, "must be VEC4");
    assert_gltf_refused(&file, "'nodes':[{}]," ANIMATION(PATH(1, 0, "scale"), SAMPLER(1, "STEP")),
                        ULNA_ERROR_FORMAT, "sampler 1 is out of range");
    assert_gltf_refused(&file, ANIMATION(POINTER(0, "/nodes/0/scale"), SAMPLER(1, "STEP")),
                        ULNA_ERROR_FORMAT, "/nodes/0/scale is out of range");
}

#define WITH_EXTRAS(extras)                                                                        \
    "'nodes':[{}],'animations':[{'channels':[" PATH(0, 0, "scale") "],'samplers':[" SAMPLER(       \
        1, "STEP") "],'extras':" extras "}]"

static void events_and_markers_come_from_extras(void **state) {
    gltf_fixture file = {0};
    FIXTURE_FLOATS(&file, "SCALAR", 2 / 3.0F);
    FIXTURE_FLOATS(&file, "VEC3", 1, 1, 1);
    ulna_model *model = fixture_read(
        &file, WITH_EXTRAS("{'events':[{'time':0.5,'name':'step','payload':{'a': [0.1, 2]}},"
                           "{'time':0.667,'name':'end'},{'time':5,'name':'late'}],"
                           "'markers':[{'time':0.1,'name':'left'}],'duration':20}"));
    const ulna_clip_desc *clip = &model->clips->desc;
    assert_int_equal(clip->duration, ULNA_SECOND * 2 / 3);
    assert_int_equal(clip->event_count, 2);
    assert_int_equal(clip->events[0].payload_size, 13);
    assert_memory_equal(clip->events[0].payload, "{\"a\":[0.1,2]}", 13);
    assert_int_equal(clip->events[1].time, clip->duration);
    assert_null(clip->events[1].payload);
    assert_string_equal(clip->markers->name, "left");
    assert_int_equal(clip->markers->time, ULNA_SECOND / 10);
    assert_mentions(model->warnings[0], "\"late\"");
    ulna_model_destroy(model);

    model = fixture_read(&file, WITH_EXTRAS("{'events':[{'frame':3}],'markers':'none'}"));
    assert_int_equal(model->clips->desc.event_count + model->clips->desc.marker_count, 0);
    assert_mentions(model->warnings[0], "events[0]");
    ulna_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pointers_go_both_ways),
        cmocka_unit_test(rotations_are_normalised_unless_cubic),
        cmocka_unit_test(the_later_channel_takes_its_weights),
        cmocka_unit_test(booleans_and_generic_values),
        cmocka_unit_test(repeated_times_are_jumps),
        cmocka_unit_test(curves_from_before_zero_keep_their_shape),
        cmocka_unit_test(bad_keys_are_refused),
        cmocka_unit_test(events_and_markers_come_from_extras),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
