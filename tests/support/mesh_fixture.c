#include "support/mesh_fixture.h"

#include "runtime/base/algebra.h"
#include "runtime/mesh/validate.h"

void *fixture_allocate(ulna_model *model, size_t count, size_t size) {
    void *memory = ulna_model_allocate(model, count, size, NULL);
    if (!memory) {
        abort();
    }
    return memory;
}

static void add_mesh(ulna_model *model, uint32_t vertex_count, uint32_t influence_count) {
    const size_t weight_count = (size_t)vertex_count * influence_count;
    const uint32_t index_count = (vertex_count + 2) / 3 * 3;
    ulna_model_mesh *mesh = FIXTURE_NEW(model, 1, ulna_model_mesh);
    *mesh = (ulna_model_mesh){.name = "Body",
                              .vertex_count = vertex_count,
                              .positions = FIXTURE_NEW(model, vertex_count, ulna_vec3),
                              .normals = FIXTURE_NEW(model, vertex_count, ulna_vec3),
                              .uvs = {FIXTURE_NEW(model, 2 * vertex_count, float)},
                              .influence_count = influence_count,
                              .slots = FIXTURE_NEW(model, weight_count, uint16_t),
                              .weights = FIXTURE_NEW(model, weight_count, float),
                              .index_count = index_count,
                              .indices = FIXTURE_NEW(model, index_count, uint32_t),
                              .part_count = 1,
                              .parts = FIXTURE_NEW(model, 1, ulna_mesh_part)};
    mesh->parts[0] = (ulna_mesh_part){0, index_count, ULNA_NONE};
    for (uint32_t i = 0; i < index_count; i++) {
        mesh->indices[i] = i < vertex_count ? i : 0;
        mesh->uvs[0][2 * mesh->indices[i]] = (float)mesh->indices[i];
    }
    model->meshes = mesh;
    model->mesh_count = 1;
}

ulna_model *fixture_model(uint32_t joint_count, uint32_t vertex_count, uint32_t influence_count) {
    ulna_model *model = ulna_model_create();
    if (!model) {
        abort();
    }
    model->node_count = joint_count + 1;
    model->nodes = FIXTURE_NEW(model, model->node_count, ulna_model_node);
    model->skin_count = 1;
    model->skins = FIXTURE_NEW(model, 1, ulna_model_skin);
    model->skins[0] = (ulna_model_skin){joint_count, FIXTURE_NEW(model, joint_count, uint32_t),
                                        FIXTURE_NEW(model, joint_count, ulna_matrix)};
    for (uint32_t i = 0; i < joint_count; i++) {
        model->nodes[i] = ulna_default_node();
        model->skins[0].nodes[i] = i;
        model->skins[0].inverse_binds[i] = ULNA_MATRIX_IDENTITY;
    }
    ulna_model_node *holder = &model->nodes[joint_count];
    *holder = ulna_default_node();
    holder->name = "Holder";
    holder->mesh = holder->skin = 0;
    add_mesh(model, vertex_count, influence_count);
    return model;
}

static ulna_vec3 random_direction(uint64_t *seed) {
    return quat_rotate(random_rotation(seed), (ulna_vec3){1, 0, 0});
}

static ulna_vec3 *random_deltas(ulna_model *model, uint32_t count, uint64_t *seed) {
    ulna_vec3 *deltas = FIXTURE_NEW(model, count, ulna_vec3);
    for (uint32_t i = 0; i < count; i++) {
        deltas[i] = random_below(seed, 4) ? random_vec3(seed, -0.1F, 0.1F) : deltas[i];
    }
    return deltas;
}

static ulna_model_morph random_morph(ulna_model *model, uint32_t number, uint64_t *seed) {
    const uint32_t vertex_count = model->meshes[0].vertex_count;
    ulna_model_morph morph = {.name = ulna_arena_format(model->arena, NULL, "Target%u", number),
                              .vertices = FIXTURE_NEW(model, vertex_count, uint32_t)};
    const uint32_t rarity = 1 + random_below(seed, 30);
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++) {
        if (random_below(seed, rarity) == 0) {
            morph.vertices[morph.count++] = vertex;
        }
    }
    morph.positions = random_deltas(model, morph.count, seed);
    morph.normals = number % 2 ? NULL : random_deltas(model, morph.count, seed);
    morph.tangents = number % 3 ? NULL : random_deltas(model, morph.count, seed);
    return morph;
}

void fixture_randomize(ulna_model *model, uint32_t morph_count, uint64_t *seed) {
    ulna_model_mesh *mesh = &model->meshes[0];
    mesh->tangents = FIXTURE_NEW(model, 4 * mesh->vertex_count, float);
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        mesh->positions[vertex] = random_vec3(seed, -1, 1);
        mesh->normals[vertex] = random_direction(seed);
        const ulna_vec3 tangent = random_direction(seed);
        memcpy(&mesh->tangents[4 * vertex], &tangent, sizeof tangent);
        mesh->tangents[4 * vertex + 3] = random_below(seed, 2) ? 1 : -1;
    }
    for (uint32_t i = 0; i < mesh->vertex_count * mesh->influence_count; i++) {
        mesh->slots[i] = (uint16_t)random_below(seed, model->skins[0].slot_count);
        mesh->weights[i] = random_below(seed, 5) ? random_between(seed, 0, 2) : 0;
    }
    mesh->morph_count = morph_count;
    mesh->morphs = FIXTURE_NEW(model, morph_count, ulna_model_morph);
    for (uint32_t i = 0; i < morph_count; i++) {
        mesh->morphs[i] = random_morph(model, i, seed);
    }
}

ulna_built_meshes fixture_build(ulna_model *model) {
    ulna_error error;
    ulna_built_meshes built;
    assert_ok(ulna_model_check(model, &error), &error);
    assert_ok(ulna_meshes_build(model, model->arena, &built, &error), &error);
    const ulna_mesh_limits limits = {model->node_count, built.skin.slot_count,
                                     model->material_count};
    for (uint32_t i = 0; i < built.mesh_count; i++) {
        const ulna_mesh *mesh = built.meshes[i];
        assert_ok(ulna_mesh_validate(mesh, ulna_mesh_stored_size(mesh), limits, &error), &error);
    }
    return built;
}

uint32_t fixture_source_vertex(const ulna_mesh *mesh, uint32_t vertex) {
    return (uint32_t)ulna_mesh_describe(mesh).uvs[0][2 * vertex];
}

static skinned skin_once(const ulna_mesh *mesh, ulna_skinning options, bool normals,
                         bool tangents) {
    const size_t count = ulna_mesh_describe(mesh).vertex_count;
    const skinned result = {test_memory(count * sizeof(ulna_vec3)),
                            normals ? test_memory(count * sizeof(ulna_vec3)) : NULL,
                            tangents ? test_memory(count * 4 * sizeof(float)) : NULL};
    options.scratch = options.morph_weights ? test_memory(ulna_mesh_scratch_size(mesh)) : NULL;
    options.positions = (float *)result.positions;
    options.normals = (float *)result.normals;
    options.tangents = result.tangents;
    ulna_mesh_skin(mesh, &options);
    return result;
}

static void assert_same_bytes(const void *got, const void *want, size_t size) {
    assert_true(!got || memcmp(got, want, size) == 0);
}

skinned fixture_skin(const ulna_built_meshes *built, const ulna_matrix *nodes,
                     ulna_skinning options) {
    ulna_matrix *palette = test_memory(built->skin.slot_count * sizeof *palette);
    for (uint32_t i = 0; i < built->skin.slot_count; i++) {
        palette[i] = ulna_matrix_mul(&nodes[built->skin.joints[i]], &built->skin.inverse_binds[i]);
    }
    options.palette = palette;
    const ulna_mesh *mesh = built->meshes[0];
    const size_t count = ulna_mesh_describe(mesh).vertex_count;
    const skinned whole = skin_once(mesh, options, true, true);
    FOR_EACH_ISA (isa) {
        for (int outputs = 0; outputs < 4; outputs++) {
            const skinned again = skin_once(mesh, options, outputs & 1, outputs & 2);
            assert_same_bytes(again.positions, whole.positions, count * sizeof(ulna_vec3));
            assert_same_bytes(again.normals, whole.normals, count * sizeof(ulna_vec3));
            assert_same_bytes(again.tangents, whole.tangents, count * 4 * sizeof(float));
        }
    }
    return whole;
}
