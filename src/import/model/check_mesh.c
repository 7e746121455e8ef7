#include "import/model/check.h"

#include "import/base/limits.h"

#include <float.h>

/* What a mesh asks of each node that holds it. */
typedef struct mesh_needs {
    uint64_t deltas;
    uint32_t slots;
} mesh_needs;

static ulna_result check_vertices(const ulna_model_mesh *mesh, ulna_error *error) {
    const uint32_t count = mesh->vertex_count;
    if (ulna_check_finite(mesh->positions, count, 3, "position", error) ||
        ulna_check_finite(mesh->normals, count, 3, "normal", error) ||
        ulna_check_finite(mesh->tangents, count, 4, "tangent", error) ||
        ulna_check_finite(mesh->colors, count, 4, "colour", error)) {
        return ULNA_ERROR_FORMAT;
    }
    ulna_result result = ULNA_OK;
    for (int set = 0; set < ULNA_MAX_UV_SETS && result == ULNA_OK; set++) {
        result = ulna_check_finite(mesh->uvs[set], count, 2, "texture coordinate", error);
    }
    return result;
}

static ulna_result check_influences(const ulna_model_mesh *mesh, mesh_needs *needs,
                                    ulna_error *error) {
    const size_t count = (size_t)mesh->vertex_count * mesh->influence_count;
    if (count > 0 && (!mesh->slots || !mesh->weights)) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "it has influences, but no slots or weights");
    }
    for (size_t i = 0; i < count; i++) {
        if (!(mesh->weights[i] >= 0 && mesh->weights[i] <= FLT_MAX)) {
            return ULNA_FAIL(error, ULNA_ERROR_FORMAT,
                             "a skin weight of vertex %zu is negative, a NaN or an infinity",
                             i / mesh->influence_count);
        }
        needs->slots = mesh->slots[i] >= needs->slots ? mesh->slots[i] + 1U : needs->slots;
    }
    return ULNA_OK;
}

static ulna_result check_triangles(const ulna_model *model, const ulna_model_mesh *mesh,
                                   ulna_error *error) {
    uint64_t covered = 0;
    for (uint32_t i = 0; i < mesh->part_count; i++) {
        const ulna_mesh_part *part = &mesh->parts[i];
        if (part->first_index != covered || part->index_count % 3 != 0) {
            return ULNA_FAIL(error, ULNA_ERROR_FORMAT,
                             "part %u is not the whole triangles that follow the part before", i);
        }
        if (ulna_check_reference("material", part->material, model->material_count, error)) {
            return ULNA_ERROR_FORMAT;
        }
        covered += part->index_count;
    }
    if (covered != mesh->index_count) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "its parts do not cover its indices");
    }
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        if (mesh->indices[i] >= mesh->vertex_count) {
            return ULNA_FAIL(error, ULNA_ERROR_FORMAT,
                             "triangle %u: vertex %u is out of range (there are %u)", i / 3,
                             mesh->indices[i], mesh->vertex_count);
        }
    }
    return ULNA_OK;
}

static ulna_result check_morph(const ulna_model_morph *morph, uint32_t vertex_count,
                               ulna_error *error) {
    if (morph->count > 0 && (!morph->vertices || !morph->positions)) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "it lacks its vertices or positions");
    }
    for (uint32_t i = 0; i < morph->count; i++) {
        if (morph->vertices[i] >= vertex_count ||
            (i > 0 && morph->vertices[i] <= morph->vertices[i - 1])) {
            return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "vertex %u is out of range or out of order",
                             morph->vertices[i]);
        }
    }
    if (ulna_check_finite(morph->positions, morph->count, 3, "position delta", error) ||
        ulna_check_finite(morph->normals, morph->count, 3, "normal delta", error) ||
        ulna_check_finite(morph->tangents, morph->count, 3, "tangent delta", error)) {
        return ULNA_ERROR_FORMAT;
    }
    return ULNA_OK;
}

static ulna_result check_limit(uint64_t count, uint32_t limit, const char *what,
                               ulna_error *error) {
    return count <= limit ? ULNA_OK
                          : ULNA_FAIL(error, ULNA_ERROR_LIMIT, "%llu %s are past the limit of %u",
                                      (unsigned long long)count, what, limit);
}

static ulna_result check_mesh(const ulna_model *model, const ulna_model_mesh *mesh,
                              mesh_needs *needs, ulna_error *error) {
    if (check_limit(mesh->vertex_count, ULNA_MAX_VERTICES, "vertices", error) ||
        check_limit(mesh->index_count, ULNA_MAX_INDICES, "indices", error) ||
        check_limit(mesh->morph_count, ULNA_MAX_MORPHS, "morph targets", error)) {
        return ULNA_ERROR_LIMIT;
    }
    if ((mesh->vertex_count && !mesh->positions) || (mesh->index_count && !mesh->indices) ||
        (mesh->part_count && !mesh->parts) || (mesh->morph_count && !mesh->morphs)) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "it has a count without its array");
    }
    if ((unsigned)mesh->skinning > ULNA_SKINNING_DUAL_QUATERNION) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "its skinning method is unknown");
    }
    if (check_vertices(mesh, error) || check_influences(mesh, needs, error) ||
        check_triangles(model, mesh, error)) {
        return ULNA_ERROR_FORMAT;
    }
    ulna_result result = ULNA_OK;
    for (uint32_t i = 0; i < mesh->morph_count && result == ULNA_OK; i++) {
        const ulna_model_morph *morph = &mesh->morphs[i];
        result = ulna_result_at(check_morph(morph, mesh->vertex_count, error), error,
                                "morph target", i, morph->name);
        needs->deltas += morph->count;
    }
    return result;
}

/* Each node gets its own copy of its mesh, so a small file can ask for a huge asset. */
static ulna_result check_instance_totals(const ulna_model *model, const mesh_needs *needs,
                                         ulna_error *error) {
    uint64_t vertices = 0, indices = 0, deltas = 0, morphs = 0, parts = 0;
    for (const ulna_model_node *node = model->nodes; node < model->nodes + model->node_count;
         node++) {
        if (node->mesh != ULNA_NONE) {
            const ulna_model_mesh *mesh = &model->meshes[node->mesh];
            vertices += mesh->vertex_count;
            indices += mesh->index_count;
            deltas += needs[node->mesh].deltas;
            morphs += mesh->morph_count;
            parts += mesh->part_count;
        }
    }
    if (check_limit(vertices, ULNA_MAX_VERTICES, "vertices", error) ||
        check_limit(indices, ULNA_MAX_INDICES, "indices", error) ||
        check_limit(deltas, ULNA_MAX_MORPH_DELTAS, "morph deltas", error) ||
        check_limit(morphs, ULNA_MAX_OBJECTS, "morph targets", error) ||
        check_limit(parts, ULNA_MAX_OBJECTS, "parts", error)) {
        ulna_error_prefix(error, "counting a mesh once for each node that holds it");
        return ULNA_ERROR_LIMIT;
    }
    return ULNA_OK;
}

static ulna_result check_instance(const ulna_model *model, const ulna_model_node *node,
                                  const mesh_needs *needs, ulna_error *error) {
    if (node->skin != ULNA_NONE && needs->slots > model->skins[node->skin].slot_count) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT,
                         "joint index %u of its mesh is out of range (its skin has %u joints)",
                         needs->slots - 1, model->skins[node->skin].slot_count);
    }
    return ulna_check_finite(node->morph_weights, model->meshes[node->mesh].morph_count, 1,
                             "morph weight", error);
}

static ulna_result check_meshes(const ulna_model *model, mesh_needs *needs, ulna_error *error) {
    ulna_result result = ULNA_OK;
    for (uint32_t i = 0; i < model->mesh_count && result == ULNA_OK; i++) {
        const ulna_model_mesh *mesh = &model->meshes[i];
        result =
            ulna_result_at(check_mesh(model, mesh, &needs[i], error), error, "mesh", i, mesh->name);
    }
    if (result == ULNA_OK && model->node_count > 0) {
        result = check_instance_totals(model, needs, error);
    }
    for (uint32_t i = 0; i < model->node_count && result == ULNA_OK; i++) {
        const ulna_model_node *node = &model->nodes[i];
        if (node->mesh != ULNA_NONE) {
            result = ulna_result_at(check_instance(model, node, &needs[node->mesh], error), error,
                                    "node", i, node->name);
        }
    }
    return result;
}

ulna_result ulna_model_check_meshes(const ulna_model *model, ulna_error *error) {
    ulna_arena scratch = {0};
    mesh_needs *needs = ULNA_NEW(&scratch, model->mesh_count, mesh_needs, error);
    const ulna_result result = needs ? check_meshes(model, needs, error) : ulna_failure(error);
    ulna_arena_release(&scratch);
    return result;
}
