#include "runtime/base/algebra.h"
#include "support/fbx_fixture.h"

static int begin_clip(const char *settings) {
    file_begin(settings);
    return file_add_layer(file_add_stack("", 0, 1), "");
}

static int attach(int node, const char *subtype, const char *properties) {
    return file_add("NodeAttribute", "", subtype, node, "Properties70: {%s}", properties);
}

static ulna_vec3 axis_of(const ulna_model *model, const char *name, ulna_vec3 axis) {
    const ulna_matrix world = world_at(model, node_named(model, name), ULNA_NONE, 0);
    return matrix_apply_direction(&world, axis);
}

static float halfway(const ulna_model *model, uint64_t schema, uint32_t property) {
    return play_keys(sampler_of(model, 0, schema, 0, property, 0), 0.5).x;
}

static void visibility_becomes_boolean_steps(void **state) {
    const int layer = begin_clip("");
    file_animate(layer, file_add_node("", 0, P("Visibility", "0")), "Visibility",
                 KEYS(KEY(0, 1, KEY_HOLD), KEY(0.3, 0, KEY_HOLD), KEY(0.6, 0, KEY_HOLD)));
    const ulna_model *model = read_file();
    const ulna_sampler *keys = sampler_of(model, 0, ULNA_SCHEMA_NODE, 0, ULNA_NODE_VISIBLE, 0);
    assert_true(model->nodes[0].attachments.hidden);
    assert_int_equal(keys->key_count, 2);
    assert_int_equal(keys->times[1], ULNA_SECOND * 3 / 10);
    assert_memory_equal(keys->values, "\1\0", 2);
}

static void a_spot_light_shines_along_minus_z(void **state) {
    const int layer = begin_clip("");
    const int light = attach(file_add_node("lamp", 0, P("Lcl Scaling", "1,2,3")), "Light",
                             P("LightType", "2") P("Color", "1,0.5,0") P("OuterAngle", "90")
                                 P("EnableFarAttenuation", "1") P("FarAttenuationEnd", "7"));
    file_animate(layer, light, "Intensity", KEYS(KEY(0, 100, KEY_LINEAR), KEY(1, 500, KEY_LINEAR)));
    const ulna_model *model = read_file();
    assert_int_equal(model->node_count, 1);
    assert_vec3(axis_of(model, "lamp", (ulna_vec3){0, 0, -1}), 0, -2, 0);
    assert_int_equal(model->lights[0].type, ULNA_SPOT_LIGHT);
    assert_near(model->lights[0].color[1], 0.5, 0);
    assert_near(model->lights[0].range, 7, 0);
    assert_near(model->lights[0].outer_cone_angle, M_PI / 4, 1e-6);
    assert_near(halfway(model, ULNA_SCHEMA_LIGHT, ULNA_LIGHT_INTENSITY), 3, 1e-6);
}

static void a_camera_with_children_is_aimed_by_a_helper(void **state) {
    const int layer = begin_clip(P("UnitScaleFactor", "1"));
    const int node = file_add_node("eye", 0, "");
    file_add_node("child", node, P("Lcl Translation", "100,0,0"));
    const int camera = attach(node, "Camera",
                              P("ApertureMode", "3") P("FilmWidth", "2") P("FilmHeight", "1")
                                  P("NearPlane", "20"));
    file_animate(layer, camera, "FocalLength",
                 KEYS(KEY(0, 5.4, KEY_LINEAR), KEY(1, 20, KEY_LINEAR)));
    const ulna_model *model = read_file();
    assert_vec3(rest_position(model, "child"), 1, 0, 0);
    assert_int_equal(model->nodes[node_named(model, "eye (aim)")].attachments.camera, 0);
    assert_vec3(axis_of(model, "eye (aim)", (ulna_vec3){0, 0, -1}), 1, 0, 0);
    assert_vec3(axis_of(model, "eye (aim)", (ulna_vec3){0, 1, 0}), 0, 1, 0);
    assert_near(model->cameras[0].znear, 0.2, 1e-6);
    assert_near(model->cameras[0].aspect_ratio, 2, 0);
    assert_near(halfway(model, ULNA_SCHEMA_CAMERA, ULNA_CAMERA_YFOV), M_PI / 2, 1e-6);
}

static void cameras_keep_their_aim_under_mirrored_axes(void **state) {
    file_begin(P("UpAxis", "1") P("FrontAxis", "2") P("CoordAxis", "0") P("CoordAxisSign", "-1"));
    attach(file_add_node("wide", 0, ""), "Camera",
           P("ApertureMode", "1") P("FieldOfView", "90") P("FilmWidth", "2") P("FilmHeight", "1"));
    attach(file_add_node("flat", 0, ""), "Camera",
           P("CameraProjectionType", "1") P("OrthoZoom", "2") P("AspectWidth", "400")
               P("AspectHeight", "200"));
    const ulna_model *model = read_file();
    assert_vec3(axis_of(model, "wide", (ulna_vec3){0, 0, -1}), -1, 0, 0);
    assert_vec3(axis_of(model, "wide", (ulna_vec3){0, 1, 0}), 0, 1, 0);
    assert_near(model->cameras[0].yfov, 2 * atan(0.5), 1e-6);
    assert_true(model->cameras[1].orthographic);
    assert_near(model->cameras[1].xmag, 30, 1e-5);
    assert_near(model->cameras[1].ymag, 15, 1e-5);
}

static void animated_user_properties_become_values(void **state) {
    const int layer = begin_clip("");
    const int node = file_add_node("rig", 0,
                                   "P: \"blink\", \"Number\", \"\", \"A+U\",0.25\n"
                                   "P: \"gear\", \"Enum\", \"\", \"A+U\",1, \"a~b~c\"\n"
                                   "P: \"aim\", \"Vector\", \"\", \"A+U\",1,2,3\n"
                                   "P: \"still\", \"Bool\", \"\", \"A+U\",1\n");
    file_animate(layer, node, "blink", KEYS(KEY(0, 0, KEY_LINEAR), KEY(1, 8, KEY_LINEAR)));
    file_animate(layer, node, "gear", KEYS(KEY(0, 0, KEY_HOLD), KEY(1, 2, KEY_HOLD)));
    file_animate(layer, node, "aim", KEYS(KEY(0, 9, KEY_HOLD)));
    file_add_curve_node(layer, node, "still", P("d|still", "1"));
    const ulna_model *model = read_file();
    assert_int_equal(model->value_count, 3);
    assert_string_equal(model->values[0].name, "rig/blink");
    assert_near(*(const float *)model->values[0].rest, 0.25, 0);
    assert_near(halfway(model, ULNA_SCHEMA_GENERIC, ULNA_GENERIC_VALUE), 4, 1e-6);
    assert_int_equal(model->values[1].type, ULNA_INT);
    assert_memory_equal(sampler_of(model, 0, ULNA_SCHEMA_GENERIC, 1, ULNA_GENERIC_VALUE, 0)->values,
                        ((int32_t[]){0, 2}), 8);
    assert_memory_equal(sampler_of(model, 0, ULNA_SCHEMA_GENERIC, 2, ULNA_GENERIC_VALUE, 0)->values,
                        ((float[]){9, 2, 3}), 12);
}

static int add_material(const char *properties) {
    const int node = file_add_node("", 0, "");
    file_add("Geometry", "", "Mesh", node,
             "Vertices: *9 { a: 0,0,0, 1,0,0, 0,1,0 } PolygonVertexIndex: *3 { a: 0,1,-3 }\n"
             "LayerElementUV: 0 { Name: \"map\" UV: *2 { a: 0,0 } }\n"
             "LayerElementUV: 1 { Name: \"detail\" UV: *2 { a: 0,0 } }");
    return file_add("Material", "skin", "", node, "Properties70: {%s}", properties);
}

static void materials_multiply_colours_by_their_factors(void **state) {
    const int layer = begin_clip("");
    const int material = add_material(P("DiffuseColor", "1,0.5,0") P("DiffuseFactor", "0.5")
                                          P("EmissiveColor", "0,1,0") P("EmissiveFactor", "0.25")
                                              P("TransparentColor", "1,1,1")
                                                  P("TransparencyFactor", "1") P("Opacity", "1"));
    add_material(P("TransparentColor", "1,1,1") P("TransparencyFactor", "0.25"));
    file_animate(layer, material, "DiffuseColor",
                 KEYS(KEY(0, 0, KEY_LINEAR), KEY(1, 1, KEY_LINEAR)));
    const ulna_model *model = read_file();
    assert_memory_equal(model->materials[0].base_color, ((float[]){0.5F, 0.25F, 0, 1}), 16);
    assert_memory_equal(model->materials[0].emissive, ((float[]){0, 0.25F, 0}), 12);
    assert_int_equal(model->materials[0].alpha_mode, ULNA_ALPHA_OPAQUE);
    assert_near(model->materials[0].metallic, 0, 0);
    assert_near(halfway(model, ULNA_SCHEMA_MATERIAL, ULNA_MATERIAL_BASE_COLOR), 0.25, 1e-6);
    assert_near(model->materials[1].base_color[3], 0.75, 0);
    assert_int_equal(model->materials[1].alpha_mode, ULNA_ALPHA_BLEND);
}

static void textures_find_their_embedded_image(void **state) {
    file_begin("");
    const int material = add_material(P("DiffuseColor", "0,0,0"));
    const int color =
        file_add("Texture", "", "", -1, "FileName: \"C:\\art\\skin.png\" Properties70: {%s}",
                 P("UVSet", "\"detail\"") P("WrapModeV", "1") P("Translation", "0.5,0.25,0")
                     P("Scaling", "2,4,1"));
    const int layered = file_add("LayeredTexture", "", "", -1, " ");
    file_add("Texture", "", "", layered, "FileName: \"C:\\art\\skin.png\"");
    file_link(color, material, "DiffuseColor");
    file_link(layered, material, "NormalMap");
    file_add("Video", "", "Clip", color, "Filename: \"C:\\art\\skin.png\" Content: ,");
    file_add("Video", "", "Clip", -1,
             "Filename: \"C:\\art\\skin.png\" Content: ,\n\"iVBORw==\",\n\"DQoaCg==\"");
    const ulna_model *model = read_bytes(file_text(), strlen(file_text()), NULL, NULL);
    assert_int_equal(model->warning_count, 0);
    assert_int_equal(model->image_count, 1);
    assert_string_equal(model->images[0].name, "skin.png");
    assert_string_equal(model->images[0].media_type, "image/png");
    assert_int_equal(model->images[0].size, 8);
    const ulna_texture_use *uses = model->materials[0].textures;
    assert_near(model->materials[0].base_color[0], 1, 0);
    assert_int_equal(uses[ULNA_TEXTURE_BASE_COLOR].uv_set, 1);
    assert_memory_equal(uses[ULNA_TEXTURE_BASE_COLOR].offset, ((float[]){0.5F, -3.25F}), 8);
    assert_int_equal(model->textures[uses[ULNA_TEXTURE_BASE_COLOR].texture].wrap_v,
                     ULNA_WRAP_CLAMP);
    assert_int_equal(model->textures[uses[ULNA_TEXTURE_NORMAL].texture].image, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(visibility_becomes_boolean_steps),
        cmocka_unit_test(a_spot_light_shines_along_minus_z),
        cmocka_unit_test(a_camera_with_children_is_aimed_by_a_helper),
        cmocka_unit_test(cameras_keep_their_aim_under_mirrored_axes),
        cmocka_unit_test(animated_user_properties_become_values),
        cmocka_unit_test(materials_multiply_colours_by_their_factors),
        cmocka_unit_test(textures_find_their_embedded_image),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
