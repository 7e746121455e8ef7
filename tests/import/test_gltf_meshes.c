/* Accessors, primitives, skin weights and morph targets. */
#include "support/gltf_fixture.h"

#include <stdio.h>

#define MESH(primitives) "'nodes':[{'mesh':0}],'meshes':[{'primitives':[" primitives "]}]"
#define SMOOTH "'attributes':{'POSITION':0,'NORMAL':1}"

#define assert_indices(mesh, ...)                                                                  \
    (assert_int_equal((mesh)->index_count, COUNT_OF(((uint32_t[]){__VA_ARGS__}))),                 \
     assert_memory_equal((mesh)->indices, ((uint32_t[]){__VA_ARGS__}),                             \
                         (mesh)->index_count * sizeof(uint32_t)))

/* Accessors 0 and 1: five positions and normals. */
static gltf_fixture five_vertices(void) {
    gltf_fixture file = {0};
    FIXTURE_FLOATS(&file, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 2, 2, 2);
    FIXTURE_FLOATS(&file, "VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1);
    return file;
}

static void strides_offsets_and_quantisation(void **state) {
    gltf_fixture file = {0};
    fixture_view(&file,
                 ITEMS(int16_t, 9, 9, 1, 2, 3, 9, -32768, 32767, 4, 5, -6, 9, 0, -32767, 7, 8, 9, 9,
                       16384, 0),
                 "'byteStride':12");
    fixture_accessor(&file,
                     "'bufferView':0,'byteOffset':4,'type':'VEC3','componentType':5122,'count':3");
    fixture_accessor(&file, "'bufferView':0,'byteOffset':12,'type':'VEC2','componentType':5122,"
                            "'count':3,'normalized':true");
    fixture_array(&file, "VEC3", -GLTF_BYTE, ITEMS(int8_t, -128, 0, 0, 0, 127, 0, 0, 0, -127));
    fixture_array(&file, "VEC3", -GLTF_UNSIGNED_BYTE, ITEMS(uint8_t, 255, 51, 0, 0, 0, 0, 0, 0, 0));
    ulna_model *model = fixture_read(
        &file, MESH("{'attributes':{'POSITION':0,'TEXCOORD_1':1,'NORMAL':2,'COLOR_0':3}}"));
    assert_floats(model->meshes->positions, 1, 2, 3, 4, 5, -6, 7, 8, 9);
    assert_floats(model->meshes->uvs[1], -1, 1, 0, -1, 16384 / 32767.0, 0);
    assert_floats(model->meshes->normals, -1, 0, 0, 0, 1, 0, 0, 0, -1);
    assert_floats(model->meshes->colors, 1, 0.2, 0, 1, 0, 0, 0, 1);
    assert_null(model->meshes->uvs[0]);
    ulna_model_destroy(model);
}

static void strips_fans_and_lines(void **state) {
    const gltf_fixture file = five_vertices();
    ulna_model *model = fixture_read(
        &file, MESH("{" SMOOTH ",'mode':5},{" SMOOTH ",'mode':1},{" SMOOTH ",'mode':6}"));
    assert_indices(model->meshes, 0, 1, 2, 1, 3, 2, 2, 3, 4, 1, 2, 0, 2, 3, 0, 3, 4, 0);
    assert_int_equal(model->meshes->part_count, 2);
    assert_int_equal(model->warning_count, 1);
    assert_mentions(model->warnings[0], "points and lines");
    ulna_model_destroy(model);
}

static void primitives_share_the_vertices_that_they_use(void **state) {
    gltf_fixture file = five_vertices();
    fixture_array(&file, "SCALAR", GLTF_UNSIGNED_BYTE, ITEMS(uint8_t, 1, 2, 3));
    fixture_array(&file, "SCALAR", GLTF_UNSIGNED_INT, ITEMS(uint32_t, 4, 3, 2));
    ulna_model *model = fixture_read(
        &file, "'materials':[{},{}]," MESH("{" SMOOTH ",'indices':2,'material':1},"
                                           "{'attributes':{'NORMAL':1,'POSITION':0},'indices':3}"));
    const ulna_model_mesh *mesh = model->meshes;
    assert_int_equal(mesh->vertex_count, 4);
    assert_indices(mesh, 0, 1, 2, 3, 2, 1);
    assert_floats(mesh->positions, 1, 0, 0, 0, 1, 0, 0, 0, 1, 2, 2, 2);
    assert_int_equal(mesh->parts[0].material, 1);
    assert_int_equal(mesh->parts[1].material, ULNA_NONE);
    assert_int_equal(mesh->parts[1].first_index, 3);
    ulna_model_destroy(model);
}

static void missing_normals_are_flat(void **state) {
    gltf_fixture file = five_vertices();
    fixture_array(&file, "SCALAR", GLTF_UNSIGNED_SHORT, ITEMS(uint16_t, 0, 1, 2, 0, 2, 3));
    FIXTURE_FLOATS(&file, "VEC3", 0, 0, 0, 0, 0, 0, 5, 0, 0, 0, 0, 0, 0, 0, 0);
    ulna_model *model = fixture_read(
        &file, MESH("{'attributes':{'POSITION':0},'indices':2,'targets':[{'POSITION':3}]},"
                    "{" SMOOTH ",'indices':2}"));
    const ulna_model_mesh *mesh = model->meshes;
    assert_int_equal(mesh->vertex_count, 6 + 4);
    for (uint32_t corner = 0; corner < 12; corner++) {
        const bool faces_x = corner / 3 == 1;
        assert_vec3(mesh->normals[mesh->indices[corner]], faces_x, 0, !faces_x);
    }
    assert_int_equal(mesh->morphs->count, 2);
    assert_int_equal(mesh->morphs->vertices[0], mesh->indices[2]);
    assert_int_equal(mesh->morphs->vertices[1], mesh->indices[4]);
    assert_floats(mesh->morphs->positions, 5, 0, 0, 5, 0, 0);
    ulna_model_destroy(model);
}

#define SPARSE(base)                                                                               \
    base "'type':'VEC3','componentType':5126,'count':5,'sparse':{'count':2,"                       \
         "'indices':{'bufferView':2,'componentType':5121},'values':{'bufferView':3}}"

static gltf_fixture with_sparse(uint8_t first, uint8_t second) {
    gltf_fixture file = five_vertices();
    fixture_view(&file, ITEMS(uint8_t, first, second), "");
    fixture_view(&file, ITEMS(float, 7, 7, 7, 8, 8, 8), "");
    fixture_accessor(&file, SPARSE("'bufferView':0,"));
    fixture_accessor(&file, SPARSE(""));
    return file;
}

#define MORPHED                                                                                    \
    "'meshes':[{'weights':[0.25,0.5],'extras':{'targetNames':['smile']},'primitives':[{'mode':5,"  \
    "'attributes':{'POSITION':2,'NORMAL':1},'targets':[{'POSITION':3},{'NORMAL':3}]}]}],"          \
    "'nodes':[{'mesh':0},{'mesh':0,'weights':[1,0]}]"

static void sparse_positions_and_morphs(void **state) {
    gltf_fixture file = with_sparse(1, 4);
    ulna_model *model = fixture_read(&file, MORPHED);
    assert_floats(model->meshes->positions, 0, 0, 0, 7, 7, 7, 0, 1, 0, 0, 0, 1, 8, 8, 8);
    const ulna_model_morph *morphs = model->meshes->morphs;
    assert_string_equal(morphs[0].name, "smile");
    assert_int_equal(morphs[0].count, 2);
    assert_int_equal(morphs[0].vertices[1], 4);
    assert_floats(morphs[0].positions, 7, 7, 7, 8, 8, 8);
    assert_null(morphs[0].normals);
    assert_floats(morphs[1].positions, 0, 0, 0, 0, 0, 0);
    assert_floats(morphs[1].normals, 7, 7, 7, 8, 8, 8);
    assert_floats(model->nodes[0].morph_weights, 0.25, 0.5);
    assert_floats(model->nodes[1].morph_weights, 1, 0);
    ulna_model_destroy(model);

    file = with_sparse(1, 5);
    assert_gltf_refused(&file, MORPHED, ULNA_ERROR_FORMAT, "sparse index 5 is out of range");
    file = with_sparse(3, 1);
    assert_gltf_refused(&file, MORPHED, ULNA_ERROR_FORMAT, "sparse index 1 is out of order");
}

#define SKINNED(weights)                                                                           \
    "'nodes':[{'mesh':0,'skin':0},{}],'skins':[{'joints':[0,1]}],'meshes':[{'primitives':[{"       \
    "'attributes':{'POSITION':0,'NORMAL':0,'JOINTS_0':1,'WEIGHTS_0':2,'JOINTS_1':1,'WEIGHTS_1'"    \
    ":" weights "}}]}]"

static void joints_without_weight_may_be_anything(void **state) {
    gltf_fixture file = {0};
    FIXTURE_FLOATS(&file, "VEC3", 1, 0, 0, 0, 1, 0, 0, 0, 1);
    fixture_array(&file, "VEC4", GLTF_UNSIGNED_BYTE,
                  ITEMS(uint8_t, 0, 1, 255, 9, 1, 0, 0, 0, 1, 0, 0, 0));
    FIXTURE_FLOATS(&file, "VEC4", 0.4F, 0, 0, -1e-8F, 1, 0, 0, 0, 1, 0, 0, 0);
    FIXTURE_FLOATS(&file, "VEC4", 0, 0.3F, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    FIXTURE_FLOATS(&file, "VEC4", 0, 0, 0, 0.1F, 0, 0, 0, 0, 0, 0, 0, 0);
    FIXTURE_FLOATS(&file, "VEC4", NAN, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    ulna_model *model = fixture_read(&file, SKINNED("3"));
    assert_int_equal(model->meshes->influence_count, 8);
    assert_floats(model->meshes->weights, 0.4, 0, 0, 0, 0, 0.3, 0, 0, 1);
    assert_memory_equal(model->meshes->slots, ((uint16_t[]){0, 0, 0, 0, 0, 1, 0, 0, 1}), 18);
    ulna_model_destroy(model);
    assert_gltf_refused(&file, SKINNED("4"), ULNA_ERROR_FORMAT, "joint index 9");
    assert_gltf_refused(&file, SKINNED("5"), ULNA_ERROR_FORMAT, "NaN");
}

static void nan_spoils_positions_but_not_shading(void **state) {
    gltf_fixture file = five_vertices();
    FIXTURE_FLOATS(&file, "VEC3", 0, 1, 0, 1, NAN, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0);
    ulna_model *model = fixture_read(&file, MESH("{'attributes':{'POSITION':0,'NORMAL':2}}"));
    assert_floats(model->meshes->normals, 0, 1, 0, 0, 0, 0, 0, 1, 0);
    assert_mentions(model->warnings[0], "NORMAL");
    ulna_model_destroy(model);
    assert_gltf_refused(&file, MESH("{'attributes':{'POSITION':2,'NORMAL':1}}"), ULNA_ERROR_FORMAT,
                        "mesh 0: position 1 holds a NaN");
}

static void ranges_are_checked(void **state) {
    static const struct {
        const char *accessor, *words;
    } cases[] = {
        {"'bufferView':0,'type':'VEC3','componentType':5126,'count':6", "end at byte 72"},
        {"'bufferView':0,'byteOffset':4,'type':'VEC3','componentType':5126,'count':5", "byte 64"},
        {"'bufferView':0,'type':'VEC3','componentType':5126,'count':4000000000", "accessor 2"},
        {"'bufferView':7,'type':'VEC3','componentType':5126,'count':3", "index 7 is out of range"},
        {"'bufferView':0,'type':'VEC3','componentType':5124,'count':3", "componentType"},
        {"'bufferView':0,'type':'VEC2','componentType':5126,'count':3", "must be VEC3"},
        {"'bufferView':0,'type':'VEC3','componentType':5126,'count':-3", "\"count\""},
        {"'bufferView':0,'componentType':5126,'count':3", "\"type\" is missing"}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        gltf_fixture file = five_vertices();
        fixture_accessor(&file, cases[i].accessor);
        assert_gltf_refused(&file, MESH("{'attributes':{'POSITION':2}}"), ULNA_ERROR_FORMAT,
                            cases[i].words);
    }
    gltf_fixture file = five_vertices();
    fixture_array(&file, "SCALAR", GLTF_UNSIGNED_BYTE, ITEMS(uint8_t, 0, 1, 5));
    FIXTURE_FLOATS(&file, "VEC3", 0, 0, 1);
    assert_gltf_refused(&file, MESH("{" SMOOTH ",'indices':2}"), ULNA_ERROR_FORMAT,
                        "t.glb: mesh 0: primitive 0: index 5 is out of range (5 vertices)");
    assert_gltf_refused(&file, MESH("{'attributes':{'POSITION':0,'NORMAL':3}}"), ULNA_ERROR_FORMAT,
                        "NORMAL needs 3 elements");
}

static void counts_without_data_are_refused(void **state) {
    const uint32_t counts[] = {30000000, 4000000000};
    for (uint32_t i = 0; i < COUNT_OF(counts); i++) {
        gltf_fixture file = {0};
        char fields[96];
        snprintf(fields, sizeof fields, "'type':'VEC3','componentType':5126,'count':%u", counts[i]);
        fixture_accessor(&file, fields);
        assert_gltf_refused(&file, MESH("{'attributes':{'POSITION':0}}"), ULNA_ERROR_LIMIT,
                            "past the limit");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strides_offsets_and_quantisation),
        cmocka_unit_test(strips_fans_and_lines),
        cmocka_unit_test(primitives_share_the_vertices_that_they_use),
        cmocka_unit_test(missing_normals_are_flat),
        cmocka_unit_test(sparse_positions_and_morphs),
        cmocka_unit_test(joints_without_weight_may_be_anything),
        cmocka_unit_test(nan_spoils_positions_but_not_shading),
        cmocka_unit_test(ranges_are_checked),
        cmocka_unit_test(counts_without_data_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
