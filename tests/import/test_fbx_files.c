/* The two encodings, version 6100, and files that must be refused. */
#include "support/fbx_fixture.h"
#include "ulna/edit.h"

#define LEGACY_CHANNEL(axis, keys) "Channel: \"" axis "\" { Default: 7 Key: " keys " }\n"

static const char legacy[] =
    "; FBX 6.1.0 project file\n"
    "Objects: {\n"
    "Model: \"Model::bone\", \"Limb\" { Properties60: { Property: \"Lcl Translation\", \"\", "
    "\"A\",0,10,0 } }\n"
    "Model: \"Model::body\", \"Mesh\" {\n"
    "  Properties60: { Property: \"puff\", \"Number\", \"A+N\",50 }\n"
    "  Vertices: 0,0,0,10,0,0\n,0,10,0 PolygonVertexIndex: 0,1,-3,\n0,2,-2\n"
    "  LayerElementTexture: 0 { MappingInformationType: \"ByPolygon\" TextureId: 0,-1 }\n"
    "  Shape: \"puff\" { Indexes: 1 Vertices: 0,0,20 }\n"
    "}\n"
    "Material: \"Material::cloth\", \"\" { }\n"
    "Texture: \"Texture::weave\", \"\" { RelativeFilename: \"gone.png\" }\n"
    "Deformer: \"Deformer::skin\", \"Skin\" { }\n"
    "Deformer: \"SubDeformer::bone\", \"Cluster\" { Indexes: 2 Weights: 1\n"
    "  Transform: 1,0,0,0,0,1,0,0,0,0,1,0,0,-10,0,1 }\n"
    "GlobalSettings: { Properties60: { Property: \"UnitScaleFactor\", \"double\", \"\",10 } }\n"
    "}\n"
    "Connections: {\n"
    "Connect: \"OO\", \"Model::bone\", \"Model::Scene\"\n"
    "Connect: \"OO\", \"Material::cloth\", \"Model::body\"\n"
    "Connect: \"OO\", \"Texture::weave\", \"Model::body\"\n"
    "Connect: \"OO\", \"Deformer::skin\", \"Model::body\"\n"
    "Connect: \"OO\", \"SubDeformer::bone\", \"Deformer::skin\"\n"
    "Connect: \"OO\", \"Model::bone\", \"SubDeformer::bone\"\n"
    "}\n"
    "Takes: { Take: \"wave\" { LocalTime: 0,92372316000\n"
    "Model: \"Model::bone\" { Channel: \"Transform\" { Channel: \"T\" {\n" LEGACY_CHANNEL(
        "X", "0,0,U,s,10,0,a,0.8,0.8,46186158000,10,C,n,92372316000,30,L")
        LEGACY_CHANNEL(
            "Y", "0,0,U,a,n,92372316000,10,U,a,r,0.5") "Channel: \"Z\" { Default: 7 }\n"
                                                       "} } }\n"
                                                       "Model: \"Model::body\" {" LEGACY_CHANNEL(
                                                           "puff",
                                                           "0,0,L,92372316000,100,L") "}\n"
                                                                                      "} }\n"
                                                                                      "Version5: { "
                                                                                      "Settings: { "
                                                                                      "FrameRate: "
                                                                                      "\"30\" } }";

static void version_6100_has_names_for_ids_and_takes_for_clips(void **state) {
    const ulna_model *model = read_text(legacy, 6100);
    assert_vec3(rest_position(model, "bone"), 0, 1, 0);
    assert_int_equal(model->clips[0].frame_time, ULNA_SECOND / 30);
    assert_vec3(position_at(model, "bone", 0, 0.5), 0.8F, 0.15625F, 0.7F);
    assert_vec3(position_at(model, "bone", 0, 1.5), 3, 0.84375F, 0.7F);

    const ulna_model_mesh *mesh = &model->meshes[0];
    assert_near(model->skins[0].inverse_binds[0].m[1][3], -1, 1e-6);
    assert_vec3(mesh->morphs[0].positions[0], 0, 0, 2);
    assert_near(model->nodes[1].morph_weights[0], 0.5, 0);
    assert_near(play_keys(sampler_of(model, 0, ULNA_SCHEMA_MORPH, 1, ULNA_MORPH_WEIGHTS, 0), 0.5).x,
                0.25, 1e-6);
    assert_int_equal(mesh->part_count, 2);
    assert_int_equal(model->materials[mesh->parts[0].material].textures[0].texture, 0);
    assert_int_equal(model->materials[mesh->parts[1].material].textures[0].texture, ULNA_NONE);
}

/* A little of everything. */
static const char *sample_text(void) {
    file_begin("");
    const int node =
        file_add_node("node", 0, "; a comment with a { and a \"\n" P("Lcl Scaling", "1,2e+000,3"));
    const int bone = file_add_node("bone", node, P("InheritType", "2"));
    const int mesh = file_add("Geometry", "", "Mesh", node,
                              "Vertices: *12 {\na: 0,0,0,2,0,0,\n0.5,0.5,0\n,0,2,0\n}\n"
                              "PolygonVertexIndex: *4 { a: 0,1,2,-4 }\n"
                              "LayerElementUV: 0 { UV: *2 { a: 0,1 } UVIndex: *4 { a: 0,0,0,0 } }\n"
                              "Shape: \"puff\" { Indexes: *1 { a: 1 } Vertices: *3 { a: 0,0,1 } }");
    file_link(bone,
              file_add("Deformer", "", "Cluster", file_add("Deformer", "", "Skin", mesh, " "),
                       "Indexes: *1 { a: 1 } Weights: *1 { a: 1 }"),
              NULL);
    file_animate(file_add_layer(file_add_stack("", 0, 1), ""), bone, "Lcl Rotation",
                 KEYS(KEY(0, 0, KEY_AUTO), KEY(1, 10, KEY_HOLD)));
    return file_text();
}

static void line_ends_and_a_byte_order_mark_change_nothing(void **state) {
    static const char *const line_ends[] = {"\r\n", "\r", "\n\n \t\n"};
    const char *texts[] = {sample_text(), legacy};
    for (uint32_t i = 0; i < 2 * COUNT_OF(line_ends); i++) {
        const char *text = texts[i % 2], *line_end = line_ends[i / 2];
        char *saved = test_memory(8 * strlen(text));
        char *end = stpcpy(stpcpy(saved, "\xEF\xBB\xBF"), line_end);
        for (const char *at = text; *at; at++) {
            end = stpcpy(end, *at == '\n' ? line_end : (char[]){*at, 0});
        }
        assert_same_model(saved, (size_t)(end - saved), text);
    }
}

static void a_cut_between_frames_holds_every_key_to_the_bound(void **state) {
    const char *text = sample_text();
    ulna_model *model;
    ulna_error error;
    assert_ok(ulna_model_parse(text, strlen(text), "test.fbx", NULL, &model, &error), &error);
    const ulna_time frame = model->clips->frame_time;
    for (ulna_time from = frame / 2; from <= frame; from += frame / 2) {
        ulna_model_clip cut;
        assert_ok(ulna_model_cut_clip(model, model->clips, from, 9 * frame, &cut, &error), &error);
        assert_int_equal(cut.refined, from == frame);
    }
    ulna_model_destroy(model);
}

static void ids_keep_all_64_bits(void **state) {
    const char *text = "; FBX 7.4.0\nObjects: {"
                       "Model: 9007199254740993, \"Model::child\", \"\" { }"
                       "Model: 9007199254740992, \"Model::other\", \"\" { }"
                       "Model: -9223372036854775807, \"Model::parent\", \"\" { } }"
                       "Connections: { C: \"OO\",9007199254740993,-9223372036854775807 }";
    const ulna_model *model = read_text(text, 7400);
    assert_int_equal(model->nodes[node_named(model, "child")].parent, node_named(model, "parent"));
    assert_int_equal(model->nodes[node_named(model, "other")].parent, ULNA_NONE);
}

static void before_7200_text_gives_slopes_as_decimals(void **state) {
    const char *text = "; FBX 7.1.0\nObjects: { Model: 1, \"Model::node\", \"\" { }"
                       "AnimationStack: 2, \"\", \"\" { } AnimationLayer: 3, \"\", \"\" { }"
                       "AnimationCurveNode: 4, \"\", \"\" { } AnimationCurve: 5, \"\", \"\" {"
                       "KeyTime: *2 { a: 0,46186158000 } KeyValueFloat: *2 { a: 0,0 }"
                       "KeyAttrFlags: *1 { a: 1032 } KeyAttrDataFloat: *4 { a: 800,0,0,0 }"
                       "KeyAttrRefCount: *1 { a: 2 } } }"
                       "Connections: { C: \"OO\",3,2 C: \"OO\",4,3 C: \"OP\",5,4,\"d|X\""
                       "C: \"OP\",4,1,\"Lcl Translation\" }";
    assert_vec3(position_at(read_bytes(text, strlen(text), NULL, NULL), "node", 0, 0.5), 1, 0, 0);
}

static void refuse_every_cut(const void *data, size_t size, size_t from, const char *place) {
    for (size_t length = from; length < size; length++) {
        void *cut = malloc(length);
        assert_non_null(cut);
        assert_refused(memcpy(cut, data, length), length, ULNA_ERROR_FORMAT, place);
        free(cut);
    }
}

static void files_cut_at_any_length_are_refused_with_the_place(void **state) {
    const char *text = sample_text();
    refuse_every_cut(text, strlen(text), 1, "line ");
    for (uint32_t version = 7400; version <= 7500; version += 100) {
        const ulna_bytes binary = to_binary(text, version, false, true);
        refuse_every_cut(binary.data, binary.size, 1, "byte ");
    }
}

static void a_footer_that_begins_must_end(void **state) {
    static const char ending[] = "\xF8\x5A\x8C\x6A\xDE\xF5\xD9\x7E\xEC\xE9\x0C\xE3\x75\x8F\x29\x0B";
    const char *text = sample_text();
    const ulna_bytes binary = to_binary(text, 7400, false, true);
    const size_t size = binary.size + 170, ending_size = sizeof ending - 1;
    unsigned char *whole = memset(test_memory(size), 0, size);
    memcpy(whole, binary.data, binary.size);
    whole[binary.size] = 0xFA;
    memcpy(whole + size - ending_size, ending, ending_size);
    refuse_every_cut(whole, size, binary.size + 1, "cut short within its footer");
    assert_same_model(whole, size, text);
}

static void damaged_files_are_read_or_refused(void **state) {
    uint64_t seed = 3;
    const ulna_bytes files[] = {to_binary(sample_text(), 7400, false, false),
                                to_binary(legacy, 6100, true, false)};
    uint32_t refused = 0;
    for (int round = 0; round < 2000; round++) {
        const ulna_bytes *file = &files[round % 2];
        unsigned char *byte =
            (unsigned char *)file->data + random_below(&seed, (uint32_t)file->size);
        const unsigned char flip = (unsigned char)(1 << random_below(&seed, 8));
        ulna_model *model;
        ulna_error error = {0};
        *byte ^= flip;
        if (ulna_model_parse(file->data, file->size, "test.fbx", NULL, &model, &error) != ULNA_OK) {
            assert_true(strlen(error.message) > strlen("test.fbx: "));
            refused++;
        }
        ulna_model_destroy(model);
        *byte ^= flip;
    }
    assert_in_range(refused, 200, 1800);
}

static void refuse_text(const char *text, ulna_result code, const char *words) {
    assert_refused(text, strlen(text), code, words);
}

static void older_versions_are_named(void **state) {
    refuse_text("; FBX 5.8.0 project file\n???", ULNA_ERROR_VERSION, "5800 is older than 6100");
    refuse_text("FBXHeaderExtension: { FBXVersion: 6000 }", ULNA_ERROR_VERSION, "6000 is older");
    const ulna_bytes binary = to_binary(legacy, 3000, false, false);
    assert_refused(binary.data, binary.size, ULNA_ERROR_VERSION, "3000 is older");
}

static void arrays_cannot_claim_more_than_they_hold(void **state) {
    file_begin("");
    file_add("Geometry", "", "Mesh", file_add_node("", 0, ""),
             "Vertices: *4000000000 { a: 0,0,0,1,0,0,0,1,0 } PolygonVertexIndex: *0 { a: 0,1,-3 }");
    assert_int_equal(read_file()->meshes[0].vertex_count, 3);
    for (int deflate = 0; deflate < 2; deflate++) {
        const ulna_bytes binary = to_binary(file_text(), 7400, false, deflate);
        char *name = binary.data;
        while (memcmp(name, "Vertices", 8) != 0) {
            name++;
        }
        char *count = name + strlen("Verticesi");
        count[0] = 12;
        assert_refused(binary.data, binary.size, ULNA_ERROR_FORMAT, "12 numbers");
        count[3] = 0x7F;
        assert_refused(binary.data, binary.size, ULNA_ERROR_FORMAT, "claims 2130706444 numbers");
    }
}

static void deep_nesting_is_refused(void **state) {
    enum { DEPTH = 20000, HEADER = 27, RECORD = 14 };
    char *text = test_memory(RECORD * DEPTH + HEADER), *end = stpcpy(text, "; FBX 7.4.0\r\n");
    for (int i = 0; i < DEPTH; i++) {
        end = stpcpy(end, "A: {\r");
    }
    refuse_text(text, ULNA_ERROR_LIMIT, "line 66: records are nested deeper");

    memcpy(text, to_binary(legacy, 7400, false, false).data, HEADER);
    const uint32_t size = RECORD * DEPTH + HEADER, header[3] = {size, 0, 0};
    for (char *record = text + HEADER; record < text + size; record += RECORD) {
        memcpy(record, header, sizeof header);
        record[12] = 1;
    }
    assert_refused(text, size, ULNA_ERROR_LIMIT, "byte 923: records are nested deeper");
}

static void a_cycle_names_a_node_on_it(void **state) {
    file_begin("");
    const int leaf = file_add_node("leaf", -1, ""), first = file_add_node("ring", -1, "");
    file_link(leaf, first, NULL);
    file_link(first, file_add_node("ring", first, ""), NULL);
    refuse_text(file_text(), ULNA_ERROR_FORMAT, "node \"ring\" is its own ancestor");
}

static void refuse_curve(double stop, const char *fields, const test_key *keys, uint32_t count,
                         ulna_result code, const char *words) {
    file_begin("");
    const int layer = file_add_layer(file_add_stack("", 0, stop), "");
    file_add_curve(file_add_curve_node(layer, file_add_node("", 0, ""), "Lcl Translation", ""),
                   "d|X", fields, keys, count);
    refuse_text(file_text(), code, words);
}

static void impossible_curves_are_refused(void **state) {
    refuse_curve(1, "", KEYS(KEY(1, 0, KEY_LINEAR), KEY(0, 1, KEY_LINEAR)), ULNA_ERROR_FORMAT,
                 "key 1 of a curve comes before");
    refuse_curve(1, "", KEYS(KEY(0, NAN, KEY_LINEAR)), ULNA_ERROR_FORMAT,
                 "key 0 of a curve holds a NaN");
    refuse_curve(1e7, "", KEYS(KEY(0, 0, KEY_LINEAR)), ULNA_ERROR_LIMIT, "lasts 1e+07 s");
    refuse_curve(1e5, "Post-Extrapolation: { Type: R }",
                 KEYS(KEY(0, 0, KEY_LINEAR), KEY(1e-5, 1, KEY_LINEAR)), ULNA_ERROR_LIMIT,
                 "expands past the limit");
}

static void impossible_nodes_and_meshes_are_refused(void **state) {
    file_begin("");
    file_add_node("lost", 0, P("Lcl Translation", "0,1.#INF,0"));
    refuse_text(file_text(), ULNA_ERROR_FORMAT, "line 8: the transform of node \"lost\"");
    file_begin(P("UnitScaleFactor", "0"));
    refuse_text(file_text(), ULNA_ERROR_FORMAT, "line 2: the UnitScaleFactor of 0");
    file_begin("");
    file_add("Geometry", "", "Mesh", file_add_node("", 0, ""),
             "Vertices: 0,0,0 PolygonVertexIndex: 0,0,-2");
    refuse_text(file_text(), ULNA_ERROR_FORMAT,
                "corner 2 of a mesh names point 1, but there are 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_6100_has_names_for_ids_and_takes_for_clips),
        cmocka_unit_test(line_ends_and_a_byte_order_mark_change_nothing),
        cmocka_unit_test(a_cut_between_frames_holds_every_key_to_the_bound),
        cmocka_unit_test(ids_keep_all_64_bits),
        cmocka_unit_test(before_7200_text_gives_slopes_as_decimals),
        cmocka_unit_test(files_cut_at_any_length_are_refused_with_the_place),
        cmocka_unit_test(a_footer_that_begins_must_end),
        cmocka_unit_test(damaged_files_are_read_or_refused),
        cmocka_unit_test(older_versions_are_named),
        cmocka_unit_test(arrays_cannot_claim_more_than_they_hold),
        cmocka_unit_test(deep_nesting_is_refused),
        cmocka_unit_test(a_cycle_names_a_node_on_it),
        cmocka_unit_test(impossible_curves_are_refused),
        cmocka_unit_test(impossible_nodes_and_meshes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
