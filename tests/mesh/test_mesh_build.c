#include "runtime/base/algebra.h"
#include "runtime/mesh/format.h"
#include "runtime/mesh/validate.h"
#include "support/mesh_fixture.h"

typedef struct vertices {
    uint32_t count;
    ulna_vec3 *positions, *normals;
    float *tangents, *weights;
    uint16_t *slots;
} vertices;

static vertices read_all(const ulna_mesh *mesh) {
    const uint32_t count = ulna_mesh_describe(mesh).vertex_count;
    const vertices all = {count,
                          test_memory(count * sizeof(ulna_vec3)),
                          test_memory(count * sizeof(ulna_vec3)),
                          test_memory(count * sizeof(float[4])),
                          test_memory(count * sizeof(float[ULNA_MAX_INFLUENCES])),
                          test_memory(count * sizeof(uint16_t[ULNA_MAX_INFLUENCES]))};
    ulna_mesh_read_vertices(mesh,
                            &(ulna_vertex_streams){(float *)all.positions, (float *)all.normals,
                                                   all.tangents, all.slots, all.weights});
    return all;
}

/* The share of a source vertex's weight that is on a node. */
static double share_of(const ulna_model *model, uint32_t vertex, uint32_t node) {
    const ulna_model_mesh *mesh = &model->meshes[0];
    double share = 0, sum = 0;
    for (uint32_t i = vertex * mesh->influence_count; i < (vertex + 1) * mesh->influence_count;
         i++) {
        share += mesh->slots[i] == node ? mesh->weights[i] : 0;
        sum += mesh->weights[i];
    }
    return sum > 0 ? share / sum : node == model->node_count - 1;
}

static void assert_influences(const ulna_model *model, ulna_skin skin, uint32_t source,
                              const uint16_t *slots, const float *weights) {
    double sum = 0;
    for (int i = 0; i < ULNA_MAX_INFLUENCES; i++) {
        assert_true(i == 0 || weights[i] <= weights[i - 1]);
        assert_near(weights[i],
                    weights[i] > 0 ? share_of(model, source, skin.joints[slots[i]]) : slots[i],
                    1e-6);
        sum += weights[i];
    }
    assert_near(sum, 1, 1e-6);
}

static void assert_morph(const ulna_mesh *mesh, uint32_t number, const ulna_model_morph *morph) {
    const uint32_t count = ulna_mesh_describe(mesh).vertex_count;
    ulna_vec3 *got = test_memory(3 * count * sizeof *got);
    ulna_mesh_read_morph(mesh, number, (float *)got, (float *)(got + count),
                         (float *)(got + 2 * count));
    assert_string_equal(ulna_mesh_morph_name(mesh, number), morph->name);
    const ulna_vec3 *given[] = {morph->positions, morph->normals, morph->tangents};
    for (uint32_t i = 0; i < 3 * count; i++) {
        const uint32_t source = fixture_source_vertex(mesh, i % count);
        ulna_vec3 want = {0, 0, 0};
        for (uint32_t entry = 0; given[i / count] && entry < morph->count; entry++) {
            want = morph->vertices[entry] == source ? given[i / count][entry] : want;
        }
        assert_memory_equal(&got[i], &want, sizeof want);
    }
}

static void every_attribute_reads_back(void **state) {
    for (uint64_t round = 0; round < 12; round++) {
        uint64_t seed = round;
        ulna_model *model =
            fixture_model(round % 2 ? 300 : 5, 1 + random_below(&seed, 200), (uint32_t)round % 9);
        fixture_randomize(model, 4, &seed);
        ulna_model_mesh *source = &model->meshes[0];
        source->colors = source->tangents;
        source->uvs[1] = (float *)source->positions;
        const ulna_built_meshes built = fixture_build(model);
        const ulna_mesh_info info = ulna_mesh_describe(built.meshes[0]);
        const vertices all = read_all(built.meshes[0]);
        assert_int_equal(all.count, source->vertex_count);
        for (uint32_t i = 0; i < all.count; i++) {
            const uint32_t from = fixture_source_vertex(built.meshes[0], i);
            assert_memory_equal(&all.positions[i], &source->positions[from], sizeof(ulna_vec3));
            assert_memory_equal(&all.normals[i], &source->normals[from], sizeof(ulna_vec3));
            assert_memory_equal(&all.tangents[4 * i], &source->tangents[4 * from],
                                sizeof(float[4]));
            assert_memory_equal(&info.colors[4 * i], &source->colors[4 * from], sizeof(float[4]));
            assert_memory_equal(&info.uvs[1][2 * i], &source->uvs[1][2 * from], sizeof(float[2]));
            assert_influences(model, built.skin, from, all.slots + i * ULNA_MAX_INFLUENCES,
                              all.weights + i * ULNA_MAX_INFLUENCES);
        }
        for (uint32_t i = 0; i < source->morph_count; i++) {
            assert_morph(built.meshes[0], i, &source->morphs[i]);
        }
        const ulna_mesh *again = fixture_build(model).meshes[0];
        assert_memory_equal(again, built.meshes[0], ulna_mesh_stored_size(again));
        ulna_model_destroy(model);
    }
}

static void a_mesh_describes_itself(void **state) {
    ulna_model *model = fixture_model(4, 3, 4);
    model->meshes[0].skinning = ULNA_SKINNING_DUAL_QUATERNION;
    memcpy(model->meshes[0].slots, (const uint16_t[]){3, 1, 3, 0}, sizeof(uint16_t[4]));
    memcpy(model->meshes[0].weights, (const float[]){1, 1, 1, 0}, sizeof(float[4]));
    const ulna_mesh *mesh = fixture_build(model).meshes[0];
    const ulna_mesh_info info = ulna_mesh_describe(mesh);
    assert_string_equal(info.name, "Body");
    assert_int_equal(info.joint, 4);
    assert_int_equal(info.max_influences, 2);
    assert_int_equal(info.skinning, ULNA_SKINNING_DUAL_QUATERNION);
    assert_false(info.rigid || info.has_tangents || info.colors || info.uvs[1] || info.morph_count);
    assert_int_equal(ulna_mesh_scratch_size(mesh), 0);
    ulna_model_destroy(model);
}

/* Two triangles of a square, with vertices of their own, and a seventh vertex that is unused. */
static ulna_model *split_square(void) {
    static const ulna_vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 1, 0},
                                        {1, 0, 0}, {1, 1, 0}, {9, 9, 9}};
    ulna_model *model = fixture_model(2, 7, 1);
    ulna_model_mesh *mesh = &model->meshes[0];
    memcpy(mesh->positions, corners, sizeof corners);
    memset(mesh->uvs[0], 0, sizeof(float[7][2]));
    mesh->index_count = mesh->parts[0].index_count = 6;
    return model;
}

static uint32_t built_vertex_count(ulna_model *model) {
    return ulna_mesh_describe(fixture_build(model).meshes[0]).vertex_count;
}

static void vertices_weld_only_when_alike_in_every_way(void **state) {
    ulna_model *model = split_square();
    ulna_model_mesh *mesh = &model->meshes[0];
    mesh->tangents = FIXTURE_NEW(model, 7 * 4, float);
    mesh->colors = FIXTURE_NEW(model, 7 * 4, float);
    mesh->uvs[1] = FIXTURE_NEW(model, 7 * 2, float);
    ulna_vec3 together[] = {{1, 0, 0}, {1, 0, 0}}, lone[] = {{0, 0, 0}}, turn[] = {{0, 0, 0}};
    mesh->morph_count = 2;
    mesh->morphs = (ulna_model_morph[]){{"", 2, (uint32_t[]){2, 3}, together, NULL, NULL},
                                        {"", 1, (uint32_t[]){3}, lone, turn, NULL}};
    assert_int_equal(built_vertex_count(model), 4);
    /* What the asset cannot tell apart. */
    mesh->tangents[12] = -0.0F;
    mesh->tangents[13] = 1e-20F;
    mesh->tangents[15] = 0.5F;
    assert_int_equal(built_vertex_count(model), 4);
    float *differences[] = {&mesh->positions[3].y,
                            &mesh->normals[3].x,
                            &mesh->tangents[12],
                            &mesh->colors[15],
                            &mesh->uvs[0][7],
                            &mesh->uvs[1][6],
                            &mesh->weights[3],
                            &together[1].z,
                            &lone[0].y,
                            &turn[0].x};
    for (uint32_t i = 0; i < COUNT_OF(differences); i++) {
        *differences[i] += 0.25F;
        assert_int_equal(built_vertex_count(model), 5);
        *differences[i] -= 0.25F;
    }
    ulna_model_destroy(model);
}

static void unused_vertices_leave_no_trace_wherever_they_lie(void **state) {
    for (uint32_t unused = 0; unused < 4; unused++) {
        ulna_model *model = fixture_model(4, 4, 1);
        ulna_model_mesh *mesh = &model->meshes[0];
        mesh->index_count = mesh->parts[0].index_count = 3;
        for (uint16_t i = 0; i < 4; i++) {
            mesh->slots[i] = i;
            mesh->weights[i] = 1;
            mesh->indices[i] = (unused + 1 + i) % 4;
        }
        const ulna_built_meshes built = fixture_build(model);
        const vertices all = read_all(built.meshes[0]);
        assert_int_equal(all.count, 3);
        assert_int_equal(built.skin.slot_count, 3);
        for (uint32_t i = 0; i < all.count; i++) {
            const uint32_t source = fixture_source_vertex(built.meshes[0], i);
            assert_int_not_equal(source, unused);
            assert_int_equal(built.skin.joints[all.slots[i * ULNA_MAX_INFLUENCES]], source);
        }
        ulna_model_destroy(model);
    }
}

static void missing_normals_come_from_the_triangles_at_any_size(void **state) {
    /* The smallest is near the least that an asset stores. Its squared area is no float. */
    static const float sizes[] = {1e-14F, 1, 1e25F};
    for (uint32_t round = 0; round < 2 * COUNT_OF(sizes); round++) {
        ulna_model *model = split_square();
        ulna_model_mesh *mesh = &model->meshes[0];
        for (int i = 0; i < 6; i++) {
            mesh->positions[i] = vec3_scale(mesh->positions[i], sizes[round / 2]);
        }
        mesh->normals[5] = (ulna_vec3){0, 0, 7};
        mesh->normals = round % 2 ? NULL : mesh->normals;
        const vertices all = read_all(fixture_build(model).meshes[0]);
        assert_int_equal(all.count, 4);
        for (uint32_t i = 0; i < all.count; i++) {
            assert_vec3(all.normals[i], 0, 0, 1);
        }
        ulna_model_destroy(model);
    }
}

static void the_heaviest_eight_stay_with_one_warning(void **state) {
    ulna_model *model = fixture_model(10, 1, 11);
    for (uint16_t i = 0; i < 11; i++) {
        model->meshes[0].slots[i] = i % 10;
        model->meshes[0].weights[i] = (float)i + 1;
    }
    model->nodes[0].mesh = model->nodes[0].skin = 0;
    const ulna_built_meshes built = fixture_build(model);
    const vertices all = read_all(built.meshes[1]);
    const uint16_t joints[] = {0, 9, 8, 7, 6, 5, 4, 3};
    for (int i = 0; i < ULNA_MAX_INFLUENCES; i++) {
        assert_int_equal(built.skin.joints[all.slots[i]], joints[i]);
        assert_near(all.weights[i], (i ? joints[i] + 1 : 12) / 61.0, 1e-6);
    }
    assert_int_equal(built.skin.slot_count, 8);
    assert_int_equal(model->warning_count, 1);
    assert_non_null(strstr(model->warnings[0], "\"Body\" has more than 8 weights"));
    ulna_model_destroy(model);
}

static void meshes_share_the_slots_that_they_use(void **state) {
    ulna_model *model = fixture_model(5, 3, 1);
    memcpy(model->meshes[0].slots, (const uint16_t[]){3, 1, 2}, sizeof(uint16_t[3]));
    memcpy(model->meshes[0].weights, (const float[]){1, 1, 0}, sizeof(float[3]));
    ulna_matrix rebound[5];
    memcpy(rebound, model->skins[0].inverse_binds, sizeof rebound);
    rebound[3].m[1][3] = -1;
    ulna_model_skin skins[] = {model->skins[0], {5, model->skins[0].nodes, rebound}};
    model->skins = skins;
    model->skin_count = 2;
    model->nodes[1].mesh = model->nodes[4].mesh = 0;
    model->nodes[4].skin = 1;

    const ulna_built_meshes built = fixture_build(model);
    const uint16_t joints[] = {1, 3, 3, 4, 5};
    assert_int_equal(built.skin.slot_count, COUNT_OF(joints));
    assert_memory_equal(built.skin.joints, joints, sizeof joints);
    assert_near(built.skin.inverse_binds[1].m[1][3] + built.skin.inverse_binds[2].m[1][3], -1, 0);
    assert_int_equal(built.mesh_count, 3);
    for (uint32_t i = 0; i < 3; i++) {
        const ulna_mesh_info info = ulna_mesh_describe(built.meshes[i]);
        assert_int_equal(info.joint, i ? 3 + i : 1);
        assert_int_equal(info.rigid, i == 0);
    }

    model->meshes[0].index_count = model->meshes[0].part_count = 0;
    const ulna_built_meshes empty = fixture_build(model);
    assert_int_equal(empty.mesh_count + empty.skin.slot_count, 0);
    ulna_model_destroy(model);
}

static void slots_past_the_limit_are_refused(void **state) {
    enum { SLOT_COUNT = ULNA_MAX_SLOTS, FULL_COUNT = SLOT_COUNT / 5 };
    ulna_model *model = fixture_model(1, FULL_COUNT + 1, 5);
    model->skins[0] = (ulna_model_skin){SLOT_COUNT, FIXTURE_NEW(model, SLOT_COUNT, uint32_t),
                                        FIXTURE_NEW(model, SLOT_COUNT, ulna_matrix)};
    for (uint32_t i = 0; i < SLOT_COUNT; i++) {
        model->skins[0].inverse_binds[i] = ULNA_MATRIX_IDENTITY;
        model->skins[0].inverse_binds[i].m[0][3] = (float)i;
        model->meshes[0].slots[i] = (uint16_t)i;
        model->meshes[0].weights[i] = 1;
    }
    /* The last vertex has no weights, so it needs one slot more. */
    ulna_error error;
    ulna_built_meshes built;
    assert_int_equal(ulna_meshes_build(model, model->arena, &built, &error), ULNA_ERROR_LIMIT);
    assert_non_null(strstr(error.message, "65535"));

    model->meshes[0].weights[SLOT_COUNT] = 1;
    built = fixture_build(model);
    const skinned result = fixture_skin(&built, &ULNA_MATRIX_IDENTITY, (ulna_skinning){0});
    for (uint32_t i = 0; i <= FULL_COUNT; i++) {
        const uint32_t source = fixture_source_vertex(built.meshes[0], i);
        assert_near(result.positions[i].x, source < FULL_COUNT ? 5 * source + 2 : 0, 0.05);
    }
    ulna_model_destroy(model);
}

/* A triangle's source vertices as one number, which only turning its corners leaves alone. */
static uint64_t triangle_key(const ulna_mesh *mesh, const uint32_t *corners) {
    uint64_t least = UINT64_MAX;
    for (int turn = 0; turn < 3; turn++) {
        uint64_t key = 0;
        for (int i = 0; i < 3; i++) {
            const uint32_t vertex = corners[(turn + i) % 3];
            key = key << 16 | (mesh ? fixture_source_vertex(mesh, vertex) : vertex);
        }
        least = key < least ? key : least;
    }
    return least;
}

static uint32_t count_triangle(const ulna_mesh *mesh, const uint32_t *indices, ulna_mesh_part part,
                               uint64_t key) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < part.index_count; i += 3) {
        count += triangle_key(mesh, indices + part.first_index + i) == key;
    }
    return count;
}

static void parts_keep_their_triangles_and_blended_ones_their_order(void **state) {
    enum { SIZE = 600, FAN = 1, BLENDED = 2 };
    uint64_t seed = 3;
    ulna_model *model = fixture_model(9, 100, 2);
    fixture_randomize(model, 0, &seed);
    ulna_material materials[] = {ulna_default_material(), ulna_default_material()};
    materials[1].alpha_mode = ULNA_ALPHA_BLEND;
    model->materials = materials;
    model->material_count = 2;
    model->nodes[9].rest.scale.x = -1;
    ulna_mesh_part parts[] = {
        {0, SIZE, ULNA_NONE}, {SIZE, SIZE, 0}, {2 * SIZE, SIZE, 1}, {3 * SIZE, 0, 0}};
    uint32_t indices[3 * SIZE];
    for (uint32_t i = 0; i < COUNT_OF(indices); i++) {
        indices[i] = i / SIZE == FAN && i % 3 == 0 ? 0 : random_below(&seed, 100);
    }
    ulna_model_mesh *source = &model->meshes[0];
    source->parts = parts;
    source->part_count = COUNT_OF(parts);
    source->indices = indices;
    source->index_count = COUNT_OF(indices);

    const ulna_mesh *mesh = fixture_build(model).meshes[0];
    const ulna_mesh_info info = ulna_mesh_describe(mesh);
    assert_int_equal(info.part_count, COUNT_OF(parts));
    assert_memory_equal(info.parts, parts, sizeof parts);
    for (uint32_t i = 0; i < COUNT_OF(indices); i += 3) {
        const uint64_t key = triangle_key(NULL, indices + i);
        assert_int_equal(count_triangle(mesh, info.indices, parts[i / SIZE], key),
                         count_triangle(NULL, indices, parts[i / SIZE], key));
        assert_true(i / SIZE != BLENDED || triangle_key(mesh, info.indices + i) == key);
    }
    ulna_model_destroy(model);
}

static void blocks_gather_vertices_that_share_joints_and_morphs(void **state) {
    enum {
        JOINT_COUNT = 5,
        BLOCK_COUNT = 2 * JOINT_COUNT,
        VERTEX_COUNT = BLOCK_COUNT * ULNA_LANES
    };
    ulna_model *model = fixture_model(JOINT_COUNT, VERTEX_COUNT, 2);
    ulna_model_mesh *source = &model->meshes[0];
    ulna_model_morph odd = {.vertices = FIXTURE_NEW(model, VERTEX_COUNT, uint32_t),
                            .positions = FIXTURE_NEW(model, VERTEX_COUNT, ulna_vec3)};
    for (uint32_t i = 0; i < 2 * VERTEX_COUNT; i++) {
        source->slots[i] = (uint16_t)((i / 2 + i % 2) % JOINT_COUNT);
        source->weights[i] = 1;
    }
    for (; odd.count < VERTEX_COUNT / 2; odd.count++) {
        odd.vertices[odd.count] = 2 * odd.count + 1;
        odd.positions[odd.count].x = 1;
    }
    source->morphs = &odd;
    source->morph_count = 1;
    const ulna_mesh *mesh = fixture_build(model).meshes[0];
    assert_int_equal(mesh->pick_count, 2 * BLOCK_COUNT);
    assert_int_equal(mesh->delta_count, BLOCK_COUNT / 2);
    ulna_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_attribute_reads_back),
        cmocka_unit_test(a_mesh_describes_itself),
        cmocka_unit_test(vertices_weld_only_when_alike_in_every_way),
        cmocka_unit_test(unused_vertices_leave_no_trace_wherever_they_lie),
        cmocka_unit_test(missing_normals_come_from_the_triangles_at_any_size),
        cmocka_unit_test(the_heaviest_eight_stay_with_one_warning),
        cmocka_unit_test(meshes_share_the_slots_that_they_use),
        cmocka_unit_test(slots_past_the_limit_are_refused),
        cmocka_unit_test(parts_keep_their_triangles_and_blended_ones_their_order),
        cmocka_unit_test(blocks_gather_vertices_that_share_joints_and_morphs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
