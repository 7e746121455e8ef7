/* Nodes, scenes, skins, materials, lights, cameras and extensions. */
#include "support/gltf_fixture.h"

static const gltf_fixture empty;

static void children_may_come_before_parents(void **state) {
    gltf_fixture file = {0};
    FIXTURE_FLOATS(&file, "MAT4", 1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9, 0, 10, 11, 12, 1);
    ulna_model *model = fixture_read(
        &file, "'nodes':[{'name':'hand'},{'name':'prop'},{'name':'arm','children':[0]}],"
               "'skins':[{'joints':[0],'inverseBindMatrices':0},{'joints':[2,1]}]");
    assert_string_equal(model->nodes[0].name, "arm");
    assert_string_equal(model->nodes[1].name, "hand");
    assert_int_equal(model->nodes[1].parent, 0);
    assert_int_equal(model->skins[0].nodes[0], 1);
    assert_int_equal(model->skins[1].nodes[1], 2);
    assert_floats(model->skins[0].inverse_binds, 1, 4, 7, 10, 2, 5, 8, 11, 3, 6, 9, 12);
    assert_floats(model->skins[1].inverse_binds + 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0);
    ulna_model_destroy(model);
    assert_gltf_refused(&file, "'nodes':[{},{}],'skins':[{'joints':[0,1],'inverseBindMatrices':0}]",
                        ULNA_ERROR_FORMAT, "needs 2 elements");
}

static void broken_hierarchies_are_refused(void **state) {
    static const char *const cases[][2] = {
        {"'nodes':[{'name':'a','children':[1]},{'children':[0]}]", "\"a\" is its own ancestor"},
        {"'nodes':[{'children':[0]}]", "cycle"},
        {"'nodes':[{'children':[1]},{'children':[2]},{'children':[1]}]", "also a child of node 0"},
        {"'nodes':[{'name':'a','children':[1]}]", "node 0 \"a\": \"children\": index 1 is out of"},
        {"'nodes':[{'mesh':-1}]", "index -1 is out of range"},
        {"'nodes':[{'camera':0.5}]", "must be an index"},
        {"'nodes':[{'scale':[1,1]}]", "list of 3 numbers"},
        {"'nodes':[7]", "must be an object"},
        {"'nodes':{}", "must be a list"},
        {"'nodes':[{}],'skins':[{'joints':[3]}]", "skin 0"},
        {"'scenes':[{'nodes':[0]}]", "scene 0"},
        {"'scenes':[{}],'scene':1", "\"scene\""}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        assert_gltf_refused(&empty, cases[i][0], ULNA_ERROR_FORMAT, cases[i][1]);
    }
}

static void transforms(void **state) {
    ulna_model *model = fixture_read(
        &empty, "'nodes':[{'matrix':[-2,0,0,0, 0,0,3,0, 0,-4,0,0, 5,6,7,1]},"
                "{'rotation':[0,0,2,2],'extensions':{'KHR_node_visibility':{'visible':false}}},"
                "{'name':'skewed','matrix':[1,0,0,0, 1,1,0,0, 0,0,1,0, 0,0,0,1]}]");
    assert_floats(&model->nodes[0].rest, 5, 6, 7, M_SQRT1_2, 0, 0, M_SQRT1_2, -2, 3, 4);
    assert_floats(&model->nodes[1].rest, 0, 0, 0, 0, 0, M_SQRT1_2, M_SQRT1_2, 1, 1, 1);
    assert_false(model->nodes[0].attachments.hidden);
    assert_true(model->nodes[1].attachments.hidden);
    assert_int_equal(model->warning_count, 1);
    assert_mentions(model->warnings[0], "\"skewed\": its matrix shears");
    ulna_model_destroy(model);
}

static void only_the_default_scene_keeps_meshes(void **state) {
    gltf_fixture file = {0};
    FIXTURE_FLOATS(&file, "VEC3", 1, 0, 0, 0, 1, 0, 0, 0, 1);
    ulna_model *model =
        fixture_read(&file, "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],"
                            "'nodes':[{'mesh':0},{'children':[2]},{'mesh':0}],"
                            "'scenes':[{'nodes':[0]},{'nodes':[1]}],'scene':1");
    assert_int_equal(model->node_count, 3);
    assert_int_equal(model->nodes[0].mesh, ULNA_NONE);
    assert_int_equal(model->nodes[2].mesh, 0);
    assert_mentions(model->warnings[0], "default scene");
    ulna_model_destroy(model);
}

static void materials_and_textures(void **state) {
    gltf_fixture file = {0};
    fixture_view(&file, "\xFF\xD8\xFF\xE0", 4, "");
    ulna_model *model = fixture_read(
        &file,
        "'images':[{'bufferView':0,'mimeType':'image/png'},{'uri':'data:;base64,iVBORw0KGgo='}],"
        "'samplers':[{'magFilter':9728,'wrapS':33071,'wrapT':33648}],"
        "'textures':[{'source':0,'sampler':0},{'extensions':{'EXT_texture_webp':{'source':1}}}],"
        "'materials':[{'alphaMode':'MASK','alphaCutoff':0.25,'doubleSided':true,"
        "'pbrMetallicRoughness':{'baseColorFactor':[0.5,0,1,1],'roughnessFactor':0.125},"
        "'normalTexture':{'index':1,'scale':3,'extensions':{'KHR_texture_transform':"
        "{'offset':[1,2],'rotation':0.5,'scale':[3,4],'texCoord':1}}},"
        "'extensions':{'KHR_materials_unlit':{},'KHR_materials_ior':{'ior':1.4},"
        "'KHR_materials_emissive_strength':{'emissiveStrength':6}}},"
        "{'extensions':{'KHR_materials_pbrSpecularGlossiness':{'diffuseTexture':{'index':0}}}}]");
    assert_string_equal(model->images[0].media_type, "image/jpeg");
    assert_string_equal(model->images[1].media_type, "image/png");
    assert_int_equal(model->images[1].size, 8);
    assert_true(model->textures[0].nearest);
    assert_int_equal(model->textures[0].wrap_u, ULNA_WRAP_CLAMP);
    assert_int_equal(model->textures[0].wrap_v, ULNA_WRAP_MIRROR);
    assert_int_equal(model->textures[1].image, 1);

    const ulna_material *material = model->materials;
    const ulna_texture_use *use = &material->textures[ULNA_TEXTURE_NORMAL];
    assert_floats(material->base_color, 0.5, 0, 1, 1);
    assert_floats(((float[]){material->metallic, material->roughness, material->alpha_cutoff,
                             material->normal_scale, material->emissive_strength, use->offset[1],
                             use->rotation, use->scale[0]}),
                  1, 0.125, 0.25, 3, 6, 2, 0.5, 3);
    assert_true(use->texture == 1 && use->uv_set == 1);
    assert_true(material->unlit && material->double_sided);
    assert_int_equal(material->alpha_mode, ULNA_ALPHA_MASK);
    assert_string_equal(material->extensions, "{\"KHR_materials_ior\":{\"ior\":1.4}}");
    assert_int_equal(material[0].textures[ULNA_TEXTURE_BASE_COLOR].texture, ULNA_NONE);
    assert_int_equal(material[1].textures[ULNA_TEXTURE_BASE_COLOR].texture, 0);
    ulna_model_destroy(model);
}

static void lights_and_cameras(void **state) {
    ulna_model *model = fixture_read(
        &empty, "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'directional'},"
                "{'type':'spot','range':9,'spot':{'innerConeAngle':0.25}}]}},"
                "'cameras':[{'type':'perspective','perspective':{'yfov':1,'znear':0.5}},"
                "{'type':'orthographic','orthographic':{'xmag':2,'ymag':3,'znear':4,'zfar':5}}],"
                "'nodes':[{'camera':1,'extensions':{'KHR_lights_punctual':{'light':1}}}]");
    const ulna_light *light = &model->lights[model->nodes->attachments.light];
    const ulna_camera *camera = &model->cameras[model->nodes->attachments.camera];
    assert_int_equal(light->type, ULNA_SPOT_LIGHT);
    assert_true(camera->orthographic);
    assert_floats(((float[]){light->range, light->inner_cone_angle, light->outer_cone_angle,
                             camera->ymag, camera->znear, model->cameras->znear}),
                  9, 0.25, M_PI / 4, 3, 4, 0.5);
    assert_near(model->cameras->zfar, 0, 0);
    ulna_model_destroy(model);
}

static void only_extensions_of_geometry_or_motion_block(void **state) {
    ulna_model_destroy(fixture_read(
        &empty, "'extensionsRequired':['KHR_materials_unlit','KHR_texture_basisu','ACME_toon'],"
                "'materials':[{'extensions':{'ACME_toon':{}}}],'extensionsUsed':['ACME_bones']"));
    assert_gltf_refused(&empty, "'extensionsRequired':['ACME_bones']", ULNA_ERROR_UNSUPPORTED,
                        "ACME_bones");
    assert_gltf_refused(&empty, "'extensionsRequired':['KHR_draco_mesh_compression']",
                        ULNA_ERROR_UNSUPPORTED, "without Draco");

    /* Without the declaration, the mesh would read as zeros. */
    gltf_fixture file = {0};
    fixture_accessor(&file, "'type':'VEC3','componentType':5126,'count':3");
    assert_gltf_refused(&file,
                        "'meshes':[{'primitives':[{'attributes':{'POSITION':0},"
                        "'extensions':{'KHR_draco_mesh_compression':{}}}]}]",
                        ULNA_ERROR_UNSUPPORTED, "KHR_draco_mesh_compression");
}

static void other_versions_are_refused(void **state) {
    assert_gltf_refused(&empty, "'asset':{'version':'1.0'}", ULNA_ERROR_VERSION, "glTF 1.0");
    assert_gltf_refused(&empty, "'asset':{'version':'2.1','minVersion':'2.1'}", ULNA_ERROR_VERSION,
                        "glTF 2.1");
    assert_gltf_refused(&empty, "'asset':0", ULNA_ERROR_FORMAT, "JSON, but not glTF");
    ulna_model_destroy(fixture_read(
        &empty, "'asset':{'version':'2.1'},'extras':340282346638528859811704183484516925440"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(children_may_come_before_parents),
        cmocka_unit_test(broken_hierarchies_are_refused),
        cmocka_unit_test(transforms),
        cmocka_unit_test(only_the_default_scene_keeps_meshes),
        cmocka_unit_test(materials_and_textures),
        cmocka_unit_test(lights_and_cameras),
        cmocka_unit_test(only_extensions_of_geometry_or_motion_block),
        cmocka_unit_test(other_versions_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
