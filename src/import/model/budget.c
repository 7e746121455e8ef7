#include "import/model/budget.h"

#include "runtime/base/algebra.h"

typedef struct survey {
    const ulna_matrix *matrices;
    ulna_vec3 low, high;
    float *reaches, *local_reaches;
} survey;

static void include_point(survey *found, ulna_vec3 p) {
    const ulna_vec3 low = found->low, high = found->high;
    found->low = (ulna_vec3){float_min(p.x, low.x), float_min(p.y, low.y), float_min(p.z, low.z)};
    found->high =
        (ulna_vec3){float_max(p.x, high.x), float_max(p.y, high.y), float_max(p.z, high.z)};
}

static float box_diagonal(const survey *found) {
    return found->low.x <= found->high.x ? vec3_length(vec3_sub(found->high, found->low)) : 0;
}

/* Where a node carries a point of its own space. Notes how far that is from the node. */
static inline ulna_vec3 carry(survey *found, uint32_t node, ulna_vec3 local) {
    const ulna_vec3 offset = matrix_apply_direction(&found->matrices[node], local);
    found->reaches[node] = float_max(vec3_length(offset), found->reaches[node]);
    found->local_reaches[node] = float_max(vec3_length(local), found->local_reaches[node]);
    return vec3_add(offset, matrix_column(&found->matrices[node], 3));
}

/* Where a vertex's joints, or else its mesh's node, carry `position`. */
static ulna_vec3 carry_vertex(survey *found, const ulna_model *model, uint32_t holder,
                              size_t vertex, ulna_vec3 position) {
    const ulna_model_node *node = &model->nodes[holder];
    const ulna_model_mesh *mesh = &model->meshes[node->mesh];
    const ulna_model_skin *skin = node->skin == ULNA_NONE ? NULL : &model->skins[node->skin];
    const size_t influences = skin ? mesh->influence_count : 0;
    ulna_vec3 sum = {0, 0, 0};
    float total = 0;
    for (size_t i = vertex * influences; i < (vertex + 1) * influences; i++) {
        if (mesh->weights[i] > 0) {
            const uint16_t slot = mesh->slots[i];
            const ulna_vec3 local = matrix_apply_point(&skin->inverse_binds[slot], position);
            const ulna_vec3 carried = carry(found, skin->nodes[slot], local);
            sum = vec3_add(sum, vec3_scale(carried, mesh->weights[i]));
            total += mesh->weights[i];
        }
    }
    return total > 0 ? vec3_scale(sum, 1 / total) : carry(found, holder, position);
}

static void include_mesh(survey *found, const ulna_model *model, uint32_t holder) {
    const ulna_model_mesh *mesh = &model->meshes[model->nodes[holder].mesh];
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        include_point(found, carry_vertex(found, model, holder, vertex, mesh->positions[vertex]));
    }
    /* A shell also reaches as far as each target takes a vertex, but the model is no larger. */
    for (uint32_t target = 0; target < mesh->morph_count; target++) {
        const ulna_model_morph *morph = &mesh->morphs[target];
        for (uint32_t i = 0; i < morph->count; i++) {
            const uint32_t vertex = morph->vertices[i];
            carry_vertex(found, model, holder, vertex,
                         vec3_add(mesh->positions[vertex], morph->positions[i]));
        }
    }
}

static bool measure_morphs(const ulna_model_mesh *mesh, ulna_arena *arena, ulna_morph_reach *reach,
                           ulna_error *error) {
    if (reach->longest || mesh->morph_count == 0) {
        return true;
    }
    reach->longest = ULNA_NEW(arena, mesh->morph_count, float, error);
    float *overlaps = ULNA_NEW(arena, mesh->vertex_count, float, error);
    if (!reach->longest || !overlaps) {
        return false;
    }
    for (uint32_t target = 0; target < mesh->morph_count; target++) {
        const ulna_model_morph *morph = &mesh->morphs[target];
        float longest = 0;
        for (uint32_t i = 0; i < morph->count; i++) {
            longest = float_max(vec3_length(morph->positions[i]), longest);
        }
        for (uint32_t i = 0; longest > 0 && i < morph->count; i++) {
            overlaps[morph->vertices[i]] += vec3_length(morph->positions[i]) / longest;
            reach->overlap = float_max(overlaps[morph->vertices[i]], reach->overlap);
        }
        reach->longest[target] = longest;
    }
    return true;
}

ulna_result ulna_budget_create(const ulna_model *model, ulna_tolerance tolerance, ulna_arena *arena,
                               ulna_budget *budget, ulna_error *error) {
    if (!(tolerance.error >= 0 && tolerance.error <= FLT_MAX && tolerance.shell >= 0 &&
          tolerance.shell <= FLT_MAX)) {
        return ULNA_FAIL(error, ULNA_ERROR_ARGUMENT,
                         "the error and the shell must be finite lengths, and not negative");
    }
    ulna_matrix *matrices = ULNA_NEW(arena, model->node_count, ulna_matrix, error);
    budget->shells = ULNA_NEW(arena, model->node_count, float, error);
    budget->rest_scales = ULNA_NEW(arena, model->node_count, float, error);
    budget->local_reaches = ULNA_NEW(arena, model->node_count, float, error);
    budget->morphs = ULNA_NEW(arena, model->mesh_count, ulna_morph_reach, error);
    if (!matrices || !budget->shells || !budget->rest_scales || !budget->local_reaches ||
        !budget->morphs) {
        return ulna_failure(error);
    }
    ulna_model_rest_matrices(model, matrices);

    survey found = {matrices,
                    {FLT_MAX, FLT_MAX, FLT_MAX},
                    {-FLT_MAX, -FLT_MAX, -FLT_MAX},
                    budget->shells,
                    budget->local_reaches};
    for (uint32_t node = 0; node < model->node_count; node++) {
        /* Tools leave cameras and lights far away, which would loosen the bound for the rest. */
        const ulna_attachments *attached = &model->nodes[node].attachments;
        if (attached->camera == ULNA_NONE && attached->light == ULNA_NONE) {
            include_point(&found, matrix_column(&matrices[node], 3));
        }
        const uint32_t mesh = model->nodes[node].mesh;
        if (mesh != ULNA_NONE) {
            include_mesh(&found, model, node);
            if (!measure_morphs(&model->meshes[mesh], arena, &budget->morphs[mesh], error)) {
                return ulna_failure(error);
            }
        }
    }
    float diagonal = box_diagonal(&found);
    if (diagonal == 0) {
        /* Cameras and lights are all that there is to measure, and may only tighten the bound. */
        for (uint32_t node = 0; node < model->node_count; node++) {
            include_point(&found, matrix_column(&matrices[node], 3));
        }
        diagonal = fminf(box_diagonal(&found), 1);
    }
    if (!isfinite(diagonal)) {
        return ULNA_FAIL(error, ULNA_ERROR_LIMIT,
                         "the rest pose is too large for 32-bit floats; check the nodes' scales");
    }
    budget->model_size = diagonal > 0 ? diagonal : 1;
    budget->error = tolerance.error > 0 ? tolerance.error : budget->model_size / 20000;

    for (uint32_t node = 0; node < model->node_count; node++) {
        budget->shells[node] = tolerance.shell > 0
                                   ? tolerance.shell
                                   : fmaxf(found.reaches[node], budget->model_size / 20);
        budget->local_reaches[node] = tolerance.shell > 0 ? 0 : found.local_reaches[node];
        for (int axis = 0; axis < 3; axis++) {
            const float stretch = vec3_length(matrix_column(&matrices[node], axis));
            budget->rest_scales[node] = fmaxf(budget->rest_scales[node], stretch);
        }
    }
    return ULNA_OK;
}
