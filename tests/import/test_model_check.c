/* The model's check, and the helpers that readers fill a model with. */
#include "import/base/buffer.h"
#include "import/base/limits.h"
#include "import/model/base64.h"
#include "import/model/order.h"
#include "import/model/text.h"
#include "support/gltf_fixture.h"

static ulna_model *valid_model(void) {
    gltf_fixture file = {0};
    FIXTURE_FLOATS(&file, "VEC3", 1, 0, 0, 0, 1, 0, 0, 0, 1);
    FIXTURE_FLOATS(&file, "VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    FIXTURE_FLOATS(&file, "SCALAR", 0, 1, 2);
    return fixture_read(
        &file, "'nodes':[{'name':'Hips','children':[1]},{'mesh':0,'skin':0}],"
               "'skins':[{'joints':[1,0]}],'materials':[{}],'textures':[{}],'cameras':[{}],"
               "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':1},"
               "'targets':[{'POSITION':0}]}]}],"
               "'animations':[{'samplers':[{'input':2,'output':2}],"
               "'channels':[{'sampler':0,'target':{'node':1,'path':'weights'}}]}]");
}

static void assert_fault(ulna_model *model, const char *words) {
    ulna_error error = {0};
    assert_int_not_equal(ulna_model_check(model, &error), ULNA_OK);
    assert_mentions(error.message, words);
    ulna_model_destroy(model);
}

#define FAULT(change, words) (model = valid_model(), (change), assert_fault(model, words))

static void faults_of_the_scene(void **state) {
    ulna_model *model;
    FAULT(model->nodes[0].parent = 1, "node 0 \"Hips\": its parent");
    FAULT(model->nodes[1].rest.scale.z = NAN, "node 1: its transform");
    FAULT(model->nodes[1].mesh = 1, "mesh 1 is out of range");
    FAULT(model->nodes[1].attachments.light = 0, "light 0 is out of range");
    FAULT(model->node_count = ULNA_MAX_JOINTS + 1, "past the limit of 65535");
    FAULT(model->skins->nodes[1] = 2, "skin 0: node 2");
    FAULT(model->skins->inverse_binds[1].m[2][3] = INFINITY, "inverse bind");
    FAULT(model->materials->textures[4].texture = 1, "texture 1 is out of range");
    FAULT(model->materials->emissive[2] = NAN, "material 0");
    FAULT(model->textures->image = 0, "image 0 is out of range");
    FAULT(model->cameras->zfar = NAN, "camera 0");
    FAULT(model->cameras = NULL, "camera table");
}

static void faults_of_meshes(void **state) {
    ulna_model *model;
    FAULT(model->meshes->indices[2] = 3, "vertex 3 is out of range");
    FAULT(model->meshes->parts->index_count = 0, "do not cover");
    FAULT(model->meshes->parts->material = 1, "material 1 is out of range");
    FAULT(model->meshes->normals[2].z = NAN, "normal 2");
    FAULT(model->meshes->weights[11] = -1, "vertex 2");
    FAULT(model->meshes->slots[11] = 2, "joint index 2");
    FAULT(model->meshes->morphs->vertices[2] = 1, "morph target 0: vertex 1");
    FAULT(model->nodes[1].morph_weights = &(float){NAN}, "morph weight 0");
}

static void faults_of_clips(void **state) {
    ulna_model *model;
    FAULT(model->clips->desc.duration = 1, "outside the clip");
    FAULT(model->clips->desc.targets = (&(ulna_target){ULNA_SCHEMA_MORPH, 2, NULL}),
          "2 is out of range");
    FAULT(model->clips->desc.targets = (&(ulna_target){ULNA_SCHEMA_NODE, 0, NULL}),
          "translation of \"Hips\" is float3, not float");
    FAULT(model->clips->desc.channels = (&(ulna_channel){0, ULNA_MORPH_WEIGHTS, 1, 0}),
          "has 1 elements");
    FAULT(model->clips->desc.channels = (&(ulna_channel){0, 9, 0, 0}), "no property 9");
}

static void instances_count_towards_the_limits(void **state) {
    enum { VERTICES = 1024, NODES = ULNA_MAX_VERTICES / VERTICES + 1 };
    static ulna_vec3 positions[VERTICES];
    ulna_model *model = ulna_model_create();
    model->meshes = &(ulna_model_mesh){.vertex_count = VERTICES, .positions = positions};
    model->mesh_count = 1;
    model->nodes = ulna_model_allocate(model, NODES, sizeof *model->nodes, NULL);
    for (uint32_t i = 0; i < NODES; i++) {
        model->nodes[i] = ulna_default_node();
        model->nodes[i].mesh = 0;
    }
    model->node_count = NODES - 1;
    assert_int_equal(ulna_model_check(model, NULL), ULNA_OK);
    model->node_count = NODES;
    assert_fault(model, "once for each node");
}

/* Counts alone are enough: nothing is read or allocated before these are refused. */
static void sizes_past_their_limits(void **state) {
    ulna_model *model;
    FAULT(model->skins->slot_count = 65536, "joints are past the limit of 65535");
    FAULT(model->clip_count = 65536, "clip count of 65536 is past the limit");
    static const size_t counts[] = {
        offsetof(ulna_model, mesh_count),    offsetof(ulna_model, material_count),
        offsetof(ulna_model, texture_count), offsetof(ulna_model, image_count),
        offsetof(ulna_model, light_count),   offsetof(ulna_model, camera_count),
        offsetof(ulna_model, value_count)};
    for (uint32_t i = 0; i < COUNT_OF(counts); i++) {
        FAULT(memcpy((char *)model + counts[i], &(uint32_t){1048577}, 4), "limit of 1048576");
    }
    FAULT(model->clips->desc.samplers = (&(ulna_sampler){.key_count = 16777217}),
          "keys are past the limit of 16777216");
    FAULT(model->clips->desc.samplers = (&(ulna_sampler){.values_size = (2U << 30) + 1}),
          "keys are past the limit of 2 GiB");

    ulna_error error;
    assert_null(ulna_arena_allocate(&(ulna_arena){0}, 8193, 1 << 20, &error));
    assert_mentions(error.message, "limit of 8 GiB");
    ulna_buffer file = {0};
    ulna_buffer_append(&file, NULL, (2U << 30) + 1);
    assert_int_equal(ulna_buffer_finish(&file, &(ulna_bytes){0}, &error), ULNA_ERROR_LIMIT);
}

static void a_deep_reversed_chain_is_put_in_order(void **state) {
    ulna_model *model = ulna_model_create();
    const uint32_t count = model->node_count = ULNA_MAX_JOINTS;
    model->nodes = ulna_model_allocate(model, count, sizeof *model->nodes, NULL);
    for (uint32_t i = 0; i < count; i++) {
        model->nodes[i].parent = i + 1 < count ? i + 1 : ULNA_NONE;
    }
    for (int pass = 0; pass < 2; pass++) {
        const uint32_t *places = NULL;
        assert_int_equal(ulna_model_order_nodes(model, model->arena, &places, NULL), ULNA_OK);
        for (uint32_t i = 0; i < count; i++) {
            assert_int_equal(places[i], pass == 0 ? count - 1 - i : i);
            assert_int_equal(model->nodes[i].parent, i == 0 ? ULNA_NONE : i - 1);
        }
    }
    ulna_model_destroy(model);
}

static void names_become_utf8(void **state) {
    ulna_model *model = valid_model();
    model->nodes[0].name = "H\xC3\xBC"
                           "fte";
    model->nodes[1].name = "H\xFC"
                           "fte";
    model->meshes->morphs->name = "\xED\xA0\x80";
    model->clips->desc.name = NULL;
    assert_int_equal(ulna_model_make_text_valid(model, NULL), ULNA_OK);
    assert_string_equal(model->nodes[0].name, "H\xC3\xBC"
                                              "fte");
    assert_string_equal(model->nodes[1].name, "H%FCfte");
    assert_string_equal(model->meshes->morphs->name, "%ED%A0%80");
    assert_string_equal(model->clips->desc.name, "");
    ulna_model_destroy(model);
}

static void base64(void **state) {
    static const char *const cases[][2] = {
        {"", ""}, {"dQ==", "u"}, {"dWw", "ul"}, {"dWxu\r\nYQ==", "ulna"}, {"-_+/", "\xFB\xFF\xBF"}};
    ulna_arena arena = {0};
    const unsigned char *data = NULL;
    size_t size = 0;
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        const char *text = cases[i][0];
        assert_int_equal(ulna_base64_decode(text, strlen(text), &arena, &data, &size, NULL),
                         ULNA_OK);
        assert_int_equal(size, strlen(cases[i][1]));
        assert_memory_equal(data, cases[i][1], size);
    }
    assert_int_equal(ulna_base64_decode("dW*u", 4, &arena, &data, &size, NULL), ULNA_ERROR_FORMAT);
    ulna_arena_release(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faults_of_the_scene),
        cmocka_unit_test(faults_of_meshes),
        cmocka_unit_test(faults_of_clips),
        cmocka_unit_test(instances_count_towards_the_limits),
        cmocka_unit_test(sizes_past_their_limits),
        cmocka_unit_test(a_deep_reversed_chain_is_put_in_order),
        cmocka_unit_test(names_become_utf8),
        cmocka_unit_test(base64),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
