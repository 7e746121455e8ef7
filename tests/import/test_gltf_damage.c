/* One file with every feature: whole, cut, with bytes changed, and with JSON values swapped. */
#include "support/gltf_fixture.h"

#include <jansson.h>
#include <meshoptimizer.h>
#include <stdio.h>

static const char character[] =
    "'scene':0,'scenes':[{'nodes':[1]}],"
    "'nodes':[{'mesh':0,'skin':0,'weights':[1],'camera':0},{'children':[0,2],'scale':[1,2,1]},"
    "{'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1]}],"
    "'skins':[{'joints':[2],'inverseBindMatrices':5}],'cameras':[{'type':'orthographic'}],"
    "'images':[{'bufferView':0},{'uri':'data:,%41'}],'textures':[{'source':0}],"
    "'materials':[{'normalTexture':{'index':0,'texCoord':1},'extensions':{'A':{}}}],"
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':2,'WEIGHTS_0':3},'indices':1,"
    "'material':0,'targets':[{'POSITION':4}]},{'attributes':{'POSITION':0,'NORMAL':0},'mode':6}]}],"
    "'animations':[{'samplers':[{'input':6,'output':3},{'input':6,'output':7,"
    "'interpolation':'CUBICSPLINE'}],'channels':[{'sampler':0,'target':{'node':2,'path':'rotation'}"
    "},"
    "{'sampler':1,'target':{'node':0,'path':'weights'}},{'sampler':1,'target':{'extensions':"
    "{'KHR_animation_pointer':{'pointer':'/scene'}}}}],"
    "'extras':{'events':[{'time':0,'name':'a','payload':1}]}}]";

static const float positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
static const uint32_t indices[] = {0, 1, 2};

/* As exporters write them: the view's own range is one that must not be read. */
static void add_compressed(gltf_fixture *file, const unsigned char *data, size_t size,
                           const char *extension, const char *fields) {
    char text[320];
    snprintf(text, sizeof text,
             "'buffer':9,'extensions':{'%s':{'buffer':0,'byteOffset':%zu,'byteLength':%zu,%s}}",
             extension, file->size, size, fields);
    fixture_view(file, data, size, text);
}

static gltf_fixture compressed_triangle(unsigned char first_byte, const char *fields) {
    gltf_fixture file = {0};
    unsigned char packed[512];
    meshopt_encodeVertexVersion(0);
    size_t size = meshopt_encodeVertexBuffer(packed, sizeof packed, positions, 3, 12);
    packed[0] = first_byte;
    add_compressed(&file, packed, size, GLTF_KHR_MESHOPT, fields);
    fixture_accessor(&file, "'bufferView':0,'type':'VEC3','componentType':5126,'count':3");
    size = meshopt_encodeIndexBuffer(packed, sizeof packed, indices, 3);
    add_compressed(&file, packed, size, GLTF_EXT_MESHOPT,
                   "'mode':'TRIANGLES','count':3,'byteStride':2");
    fixture_accessor(&file, "'bufferView':1,'type':'SCALAR','componentType':5123,'count':3");
    return file;
}

#define PLAIN_STREAM "'mode':'ATTRIBUTES','count':3,'byteStride':12"

static ulna_bytes whole_file(void) {
    gltf_fixture file = compressed_triangle(0xA0, PLAIN_STREAM);
    fixture_array(&file, "VEC4", GLTF_UNSIGNED_BYTE, (uint8_t[12]){0}, 12);
    FIXTURE_FLOATS(&file, "VEC4", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0);
    fixture_accessor(&file, "'type':'VEC3','componentType':5126,'count':3,'sparse':{'count':1,"
                            "'indices':{'bufferView':2,'componentType':5121},"
                            "'values':{'bufferView':3}}");
    FIXTURE_FLOATS(&file, "MAT4", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
    FIXTURE_FLOATS(&file, "SCALAR", -1, 1, 1);
    FIXTURE_FLOATS(&file, "SCALAR", 1, 2, 3, 4, 5, 6, 7, 8, 9);
    return fixture_glb(&file, character);
}

/* From memory of exactly that size, so that the sanitizer sees any overrun. */
static bool is_accepted(const void *data, size_t size) {
    void *copy = memcpy(malloc(size + !size), data, size);
    ulna_model *model = NULL;
    ulna_error error = {0};
    const ulna_result result = ulna_model_parse(copy, size, "t.glb", NULL, &model, &error);
    free(copy);
    assert_true((result == ULNA_OK) == (model != NULL));
    assert_true(result == ULNA_OK || strlen(error.message) > strlen("t.glb: "));
    ulna_model_destroy(model);
    return result == ULNA_OK;
}

#define TRIANGLE "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}]"

static void meshopt_streams(void **state) {
    gltf_fixture file = compressed_triangle(0xA0, PLAIN_STREAM);
    ulna_model *model = fixture_read(&file, TRIANGLE);
    assert_memory_equal(model->meshes->positions, positions, sizeof positions);
    assert_memory_equal(model->meshes->indices, indices, sizeof indices);
    ulna_model_destroy(model);

    file = compressed_triangle(0xA1, PLAIN_STREAM);
    assert_gltf_refused(&file, TRIANGLE, ULNA_ERROR_UNSUPPORTED, "attribute version 1");
    file = compressed_triangle(0xA0, PLAIN_STREAM ",'filter':'COLOR'");
    assert_gltf_refused(&file, TRIANGLE, ULNA_ERROR_UNSUPPORTED, "colour filter");
    file = compressed_triangle(0x55, PLAIN_STREAM);
    assert_gltf_refused(&file, TRIANGLE, ULNA_ERROR_FORMAT, "damaged");
    file = compressed_triangle(0xA0, PLAIN_STREAM ",'filter':'QUATERNION'");
    assert_gltf_refused(&file, TRIANGLE, ULNA_ERROR_FORMAT, "does not suit");
    file = compressed_triangle(0xA0, PLAIN_STREAM ",'count':100000000");
    assert_gltf_refused(&file, TRIANGLE, ULNA_ERROR_LIMIT, "past the limit");
}

static void every_cut_is_refused(void **state) {
    const ulna_bytes file = whole_file();
    assert_true(is_accepted(file.data, file.size));
    for (uint32_t size = 0; size < file.size; size++) {
        assert_false(is_accepted(file.data, size));
    }
    /* The same with a header that agrees, so that the chunks are reached. */
    for (uint32_t size = GLB_HEADER_SIZE; size < file.size; size++) {
        memcpy((char *)file.data + 8, &size, sizeof size);
        assert_false(is_accepted(file.data, size));
    }
    free(file.data);
}

static void changed_bytes_never_crash(void **state) {
    const ulna_bytes file = whole_file();
    unsigned char *bytes = file.data;
    uint32_t json_size = 0, accepted = 0;
    memcpy(&json_size, bytes + GLB_HEADER_SIZE, sizeof json_size);
    uint64_t seed = 1;
    enum { ROUNDS = 2000 };
    for (int round = 0; round < ROUNDS; round++) {
        /* Damage to the JSON seldom gets past its parser, so most goes to the data. */
        const uint32_t start = round % 4 ? 20 + json_size : 0;
        unsigned char *byte = bytes + start + random_below(&seed, (uint32_t)file.size - start);
        const unsigned char original = *byte;
        *byte = (unsigned char)(round % 3 ? random_below(&seed, 256) : 0x7F);
        accepted += is_accepted(bytes, file.size);
        *byte = original;
    }
    assert_in_range(accepted, 1, ROUNDS - 1);
    free(file.data);
}

typedef struct swap_run {
    json_t *root, *replacements;
    gltf_fixture data;
    uint32_t runs, accepted;
} swap_run;

static void read_swapped(swap_run *run) {
    /* Later keys win, so these fields stand in for the fixture's own. */
    char *fields = json_dumps(run->root, JSON_COMPACT | JSON_EMBED);
    const ulna_bytes file = fixture_glb(&run->data, fields);
    run->accepted += is_accepted(file.data, file.size);
    run->runs++;
    free(file.data);
    free(fields);
}

static void swap_each_value(swap_run *run, json_t *parent) {
    void *field = json_object_iter(parent);
    for (size_t i = 0; field || i < json_array_size(parent); i++) {
        json_t *original =
            json_incref(field ? json_object_iter_value(field) : json_array_get(parent, i));
        swap_each_value(run, original);
        for (size_t k = 0; k <= json_array_size(run->replacements); k++) {
            json_t *other = json_array_get(run->replacements, k);
            json_t *value = other ? other : original;
            assert_false(field ? json_object_iter_set(parent, field, value)
                               : json_array_set(parent, i, value));
            if (other) {
                read_swapped(run);
            }
        }
        json_decref(original);
        field = json_object_iter_next(parent, field);
    }
}

static void swapped_values_never_crash(void **state) {
    const ulna_bytes file = whole_file();
    const char *bytes = file.data;
    uint32_t json_size = 0;
    memcpy(&json_size, bytes + GLB_HEADER_SIZE, sizeof json_size);
    swap_run run = {.root = json_loadb(bytes + 20, json_size, 0, NULL),
                    .replacements = json_loads("[null,0,1,2,4,4000000000,\"\",[],{}]", 0, NULL),
                    .data = {.size = file.size - 28 - json_size}};
    memcpy(run.data.buffer, bytes + 28 + json_size, run.data.size);
    swap_each_value(&run, run.root);
    assert_in_range(run.accepted, 1, run.runs - 1);
    json_decref(run.root);
    json_decref(run.replacements);
    free(file.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(meshopt_streams),
        cmocka_unit_test(every_cut_is_refused),
        cmocka_unit_test(changed_bytes_never_crash),
        cmocka_unit_test(swapped_values_never_crash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
