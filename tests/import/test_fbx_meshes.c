#include "import/fbx/triangulate.h"
#include "runtime/base/algebra.h"
#include "support/fbx_fixture.h"

#define TRIANGLE "Vertices: *9 { a: 0,0,0, 1,0,0, 0,1,0 } PolygonVertexIndex: *3 { a: 0,1,-3 }\n"
/* Two squares that share an edge, a line that is dropped, and a point that nothing uses. */
#define SQUARES                                                                                    \
    "Vertices: *21 { a: 0,0,0, 1,0,0, 1,1,0, 0,1,0, 2,0,0, 2,1,0, 9,9,9 }\n"                       \
    "PolygonVertexIndex: *10 { a: 0,1,2,-4, 0,-7, 1,4,5,-3 }\n"
#define ELEMENT(name, set, mapping, arrays)                                                        \
    "LayerElement" name ": " set " { MappingInformationType: \"" mapping "\" " arrays " }\n"
#define MOVED_BY(translation) "*16 { a: 1,0,0,0, 0,1,0,0, 0,0,1,0, " translation ",1 }\n"

static int add_geometry(int node, const char *fields) {
    return file_add("Geometry", "", "Mesh", node, "%s", fields);
}

static ulna_vec3 twice_area(const ulna_vec3 *positions, const uint32_t *triangle) {
    return vec3_cross(vec3_sub(positions[triangle[1]], positions[triangle[0]]),
                      vec3_sub(positions[triangle[2]], positions[triangle[0]]));
}

/* Triangles that all face the polygon's way and add up to its area cannot overlap. */
static void check_triangulation(const ulna_vec3 *positions, uint32_t count, ulna_vec3 normal) {
    ulna_arena arena = {0};
    fbx_triangulator work;
    uint32_t *polygon = test_memory(count * sizeof *polygon);
    uint32_t *indices = test_memory(3 * (count - 2) * sizeof *indices);
    double want = 0, got = 0;
    for (uint32_t i = 0; i < count; i++) {
        polygon[i] = i;
        want += vec3_dot(vec3_cross(positions[i], positions[(i + 1) % count]), normal);
    }
    assert_true(ulna_fbx_triangulator_create(&work, count, &arena, NULL));
    ulna_fbx_triangulate(&work, positions, polygon, count, indices);
    for (uint32_t i = 0; i < count - 2; i++) {
        got += fabsf(vec3_dot(twice_area(positions, indices + 3 * i), normal));
    }
    assert_near(got, want, 1e-4 * want);
    ulna_arena_release(&arena);
}

static void concave_polygons_are_covered_exactly(void **state) {
    uint64_t seed = 7;
    for (int round = 0; round < 200; round++) {
        const uint32_t count = round == 0 ? 5000 : 4 + random_below(&seed, 40);
        const ulna_quat turn = random_rotation(&seed);
        ulna_vec3 *star = test_memory(count * sizeof *star);
        for (uint32_t i = 0; i < count; i++) {
            const float radius = random_between(&seed, 0.1F, 1),
                        angle = 6.2831853F * (float)i / (float)count;
            star[i] = quat_rotate(turn, (ulna_vec3){radius * cosf(angle), radius * sinf(angle), 0});
        }
        check_triangulation(star, count, quat_rotate(turn, (ulna_vec3){0, 0, 1}));
    }
}

static void a_polygon_may_be_cut_through_to_a_hole(void **state) {
    static const ulna_vec3 frame[] = {{0, 0, 0}, {2, 0, 0}, {4, 0, 0}, {4, 4, 0},
                                      {0, 4, 0}, {0, 0, 0}, {1, 1, 0}, {1, 3, 0},
                                      {3, 3, 0}, {3, 1, 0}, {1, 1, 0}};
    for (uint32_t start = 0; start < COUNT_OF(frame); start++) {
        ulna_vec3 shifted[COUNT_OF(frame)];
        for (uint32_t i = 0; i < COUNT_OF(frame); i++) {
            shifted[i] = frame[(start + i) % COUNT_OF(frame)];
        }
        check_triangulation(shifted, COUNT_OF(frame), (ulna_vec3){0, 0, 1});
    }
}

static void corners_share_a_vertex_only_if_all_attributes_agree(void **state) {
    file_begin("");
    add_geometry(file_add_node("plain", 0, ""), SQUARES);
    add_geometry(
        file_add_node("creased", 0, ""),
        SQUARES ELEMENT("Normal", "0", "ByPolygon", "Normals: *9 { a: 0,0,2, 0,0,0, 0,3,4 }"));
    const ulna_model *model = read_file();
    assert_string_equal(model->meshes[0].name, "plain");
    assert_int_equal(model->meshes[0].vertex_count, 6);
    assert_int_equal(model->meshes[0].index_count, 12);
    assert_null(model->meshes[0].normals);
    const ulna_model_mesh *creased = &model->meshes[1];
    assert_int_equal(creased->vertex_count, 8);
    assert_vec3(creased->normals[creased->indices[0]], 0, 0, 1);
    assert_vec3(creased->normals[creased->indices[6]], 0, 0.6F, 0.8F);
}

static void attributes_follow_their_mapping_and_indices(void **state) {
    file_begin("");
    add_geometry(
        file_add_node("", 0, ""),
        TRIANGLE ELEMENT("UV", "1", "AllSame", "UV: *2 { a: 0.5,0.125 }") ELEMENT(
            "UV", "0", "ByPolygonVertex", "UV: *4 { a: 0,0, 1,0.25 } UVIndex: *3 { a: 1,0,-1 }")
            ELEMENT("Color", "0", "ByVertice", "Colors: *8 { a: 1,0,0,1, 0,1,0,0.5 }") ELEMENT(
                "Normal", "0", "ByVertex", "Normals: *9 { a: 0,0,1, 0,0,1, -1.#IND,nan,1.#INF }")
                ELEMENT("Tangent", "0", "AllSame", "Tangents: *3 { a: 1,0,0 }")
                    ELEMENT("Binormal", "0", "AllSame", "Binormals: *3 { a: 0,-1,0 }"));
    const ulna_model_mesh *mesh = &read_file()->meshes[0];
    assert_memory_equal(mesh->uvs[0], ((float[]){1, 0.75F, 0, 1, 0, 1}), 6 * sizeof(float));
    assert_memory_equal(mesh->uvs[1], ((float[]){0.5F, 0.875F}), 2 * sizeof(float));
    assert_memory_equal(mesh->colors, ((float[]){1, 0, 0, 1, 0, 1, 0, 0.5F, 1, 1, 1, 1}),
                        12 * sizeof(float));
    assert_memory_equal(mesh->tangents, ((float[]){1, 0, 0, -1}), 4 * sizeof(float));
    assert_vec3(mesh->normals[2], 0, 0, 0);
}

static void a_geometric_transform_moves_the_mesh_and_not_the_children(void **state) {
    file_begin(P("UnitScaleFactor", "10"));
    const int node =
        file_add_node("", 0,
                      P("GeometricTranslation", "10,0,0") P("GeometricRotation", "0,0,90")
                          P("GeometricScaling", "-20,10,10"));
    file_add_node("child", node, "");
    add_geometry(node, TRIANGLE ELEMENT("Normal", "0", "AllSame", "Normals: *3 { a: 1,1,0 }"));
    const ulna_model *model = read_file();
    const ulna_model_mesh *mesh = &model->meshes[0];
    assert_vec3(rest_position(model, "child"), 0, 0, 0);
    assert_vec3(mesh->positions[1], 1, -2, 0);
    assert_vec3(mesh->normals[0], -0.89443F, -0.44721F, 0);
    assert_vec3(twice_area(mesh->positions, mesh->indices), 0, 0, 2);
}

static void instances_share_a_mesh_unless_they_look_different(void **state) {
    file_begin("");
    const int geometry = add_geometry(
        -1, SQUARES ELEMENT("Material", "0", "ByPolygon", "Materials: *3 { a: 1,0,0 }"));
    const int materials[] = {file_add("Material", "red", "", -1, " "),
                             file_add("Material", "blue", "", -1, " ")};
    for (int i = 0; i < 3; i++) {
        const int node = file_add_node("", 0, "");
        file_link(geometry, node, NULL);
        file_link(materials[i == 2], node, NULL);
        file_link(materials[i != 2], node, NULL);
    }
    const ulna_model *model = read_file();
    assert_int_equal(model->mesh_count, 2);
    assert_int_equal(model->material_count, 2);
    assert_int_equal(model->nodes[0].mesh, model->nodes[1].mesh);
    for (int i = 0; i < 2; i++) {
        const ulna_mesh_part *parts = model->meshes[i].parts;
        assert_int_equal(model->meshes[i].part_count, 2);
        assert_string_equal(model->materials[parts[i].material].name, "blue");
        assert_int_equal(parts[1].first_index, 6);
    }
}

static ulna_vec3 skinned(const ulna_model *model, uint32_t vertex) {
    const ulna_model_mesh *mesh = &model->meshes[0];
    ulna_vec3 sum = {0, 0, 0};
    float total = 0;
    for (uint32_t i = vertex * mesh->influence_count; i < (vertex + 1) * mesh->influence_count;
         i++) {
        const ulna_matrix bone =
            world_at(model, model->skins[0].nodes[mesh->slots[i]], ULNA_NONE, 0);
        const ulna_matrix both =
            ulna_matrix_mul(&bone, &model->skins[0].inverse_binds[mesh->slots[i]]);
        sum = vec3_add(
            sum, vec3_scale(matrix_apply_point(&both, mesh->positions[vertex]), mesh->weights[i]));
        total += mesh->weights[i];
    }
    return vec3_scale(sum, 1 / total);
}

static int begin_skin(const char *settings, const char *fields) {
    file_begin(settings);
    const int node = file_add_node("body", 0, P("Lcl Translation", "0,0,50"));
    return file_add("Deformer", "", "Skin", add_geometry(node, TRIANGLE), "%s", fields);
}

static int add_bone(int skin, const char *properties, const char *fields) {
    const int bone = file_add_node("bone", 0, properties);
    file_link(bone, file_add("Deformer", "", "Cluster", skin, "%s", fields), NULL);
    return bone;
}

#define ON_SECOND_POINT "Indexes: *1 { a: 1 } Weights: *1 { a: 0.4 }\n"

static void a_clusters_transform_is_its_inverse_bind(void **state) {
    const int skin = begin_skin(P("UnitScaleFactor", "10"), "");
    add_bone(skin, P("Lcl Translation", "0,20,0"),
             "Indexes: *3 { a: 0,1,77 } Weights: *3 { a: 0.3,0.4,1 } Transform: " MOVED_BY(
                 "0,-10,0") "TransformLink: " MOVED_BY("5,5,5"));
    add_bone(skin, P("Lcl Translation", "4,0,0"), ON_SECOND_POINT "Transform: " MOVED_BY("0,0,0"));
    add_bone(skin, "", "");
    file_add("Deformer", "boneless", "Cluster", skin, ON_SECOND_POINT);
    const ulna_model *model = read_file();
    const ulna_model_mesh *mesh = &model->meshes[0];
    assert_int_equal(model->skins[0].slot_count, 2);
    assert_int_equal(mesh->skinning, ULNA_SKINNING_LINEAR);
    assert_vec3(skinned(model, 0), 0, 1, 0);
    assert_vec3(skinned(model, 1), 0.3F, 0.5F, 0);
    assert_true(mesh->weights[4] == 0 && mesh->weights[5] == 0);
}

static void without_it_the_bones_bind_matrix_serves(void **state) {
    const char *z_up = P("UpAxis", "2") P("FrontAxis", "1") P("FrontAxisSign", "-1")
        P("CoordAxis", "0") P("UnitScaleFactor", "10");
    const char *raised = P("Lcl Translation", "0,0,20");
    add_bone(begin_skin(z_up, ""), raised, ON_SECOND_POINT "TransformLink: " MOVED_BY("0,0,10"));
    assert_vec3(skinned(read_file(), 1), 0.1F, 6, 0);

    const int bone = add_bone(begin_skin(z_up, ""), raised, ON_SECOND_POINT);
    assert_vec3(skinned(read_file(), 1), 0.1F, 5, 0);
    file_add("Pose", "", "BindPose", -1, "PoseNode: { Node: %d Matrix: " MOVED_BY("0,0,0") "}",
             bone);
    assert_vec3(skinned(read_file(), 1), 0.1F, 7, 0);
}

static void a_skin_names_its_method(void **state) {
    add_bone(begin_skin("", "SkinningType: \"DualQuaternion\""), "", ON_SECOND_POINT);
    assert_int_equal(read_file()->meshes[0].skinning, ULNA_SKINNING_DUAL_QUATERNION);
    add_bone(begin_skin("", "SkinningType: \"Blend\" BlendWeights: *3 { a: 1,1,0 }"), "",
             ON_SECOND_POINT);
    const ulna_model *model = read_file();
    assert_int_equal(model->meshes[0].skinning, ULNA_SKINNING_DUAL_QUATERNION);
    assert_int_equal(model->warning_count, 1);
}

static int begin_channel(const char *fields) {
    file_begin("");
    const int geometry = add_geometry(file_add_node("", 0, ""), TRIANGLE);
    return file_add("Deformer", "smile", "BlendShapeChannel",
                    file_add("Deformer", "", "BlendShape", geometry, " "), "%s", fields);
}

static void in_betweens_share_their_channels_percentage(void **state) {
    const int channel =
        begin_channel("Properties70: {" P("DeformPercent", "75") "} FullWeights: *2 { a: 100,50 }");
    file_add("Geometry", "full", "Shape", channel,
             "Indexes: *3 { a: 2,0,2 } Vertices: *9 { a: 0,0,1, 0,0,5, 0,0,2 }");
    file_add("Geometry", "half", "Shape", channel,
             "Indexes: *1 { a: 1 } Vertices: *3 { a: 1,0,0 }");
    file_animate(file_add_layer(file_add_stack("", 0, 4), ""), channel, "DeformPercent",
                 KEYS(KEY(0, -50, KEY_LINEAR), KEY(4, 150, KEY_LINEAR)));
    const ulna_model *model = read_file();
    const ulna_model_morph *full = &model->meshes[0].morphs[0];
    assert_string_equal(full->name, "full");
    assert_int_equal(full->count, 2);
    assert_int_equal(full->vertices[1], 2);
    assert_vec3(full->positions[1], 0, 0, 3);
    assert_memory_equal(model->nodes[0].morph_weights, ((float[]){0.5F, 0.5F}), 2 * sizeof(float));
    static const double weights[2][5] = {{0, 0, 0, 1, 2}, {-1, 0, 1, 0, -1}};
    for (uint32_t shape = 0; shape < 2; shape++) {
        const ulna_sampler *keys =
            sampler_of(model, 0, ULNA_SCHEMA_MORPH, 0, ULNA_MORPH_WEIGHTS, shape);
        for (int second = 0; second < 5; second++) {
            assert_near(play_keys(keys, second).x, weights[shape][second], 1e-6);
        }
    }
}

static void blenders_full_weights_scale_each_delta(void **state) {
    const int channel = begin_channel("DeformPercent: 25 FullWeights: *2 { a: 0,50 }");
    file_add_section("Creator: \"Blender (stable FBX IO)\"");
    file_add("Geometry", "", "Shape", channel,
             "Indexes: *2 { a: 0,1 } Vertices: *6 { a: 0,0,1, 0,0,1 }");
    const ulna_bytes binary = to_binary(file_text(), 7400, false, true);
    const ulna_model *model = read_bytes(binary.data, binary.size, NULL, NULL);
    const ulna_model_morph *morph = &model->meshes[0].morphs[0];
    assert_string_equal(morph->name, "smile");
    assert_vec3(morph->positions[0], 0, 0, 0);
    assert_vec3(morph->positions[1], 0, 0, 0.5F);
    assert_near(model->nodes[0].morph_weights[0], 0.25, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(concave_polygons_are_covered_exactly),
        cmocka_unit_test(a_polygon_may_be_cut_through_to_a_hole),
        cmocka_unit_test(corners_share_a_vertex_only_if_all_attributes_agree),
        cmocka_unit_test(attributes_follow_their_mapping_and_indices),
        cmocka_unit_test(a_geometric_transform_moves_the_mesh_and_not_the_children),
        cmocka_unit_test(instances_share_a_mesh_unless_they_look_different),
        cmocka_unit_test(a_clusters_transform_is_its_inverse_bind),
        cmocka_unit_test(without_it_the_bones_bind_matrix_serves),
        cmocka_unit_test(a_skin_names_its_method),
        cmocka_unit_test(in_betweens_share_their_channels_percentage),
        cmocka_unit_test(blenders_full_weights_scale_each_delta),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
