#include "import/mesh/slots.h"

#include "import/mesh/build.h"
#include "runtime/base/algebra.h"
#include "runtime/base/sort.h"
#include "runtime/mesh/heaviest.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct candidate {
    uint32_t joint;
    uint32_t number;
    const ulna_matrix *inverse_bind;
} candidate;

const ulna_model_mesh *ulna_node_triangles(const ulna_model *model, uint32_t node) {
    const uint32_t mesh = model->nodes[node].mesh;
    return mesh != ULNA_NONE && model->meshes[mesh].index_count > 0 ? &model->meshes[mesh] : NULL;
}

bool ulna_node_is_rigid(const ulna_model *model, uint32_t node) {
    const ulna_model_node *holder = &model->nodes[node];
    return holder->skin == ULNA_NONE || model->meshes[holder->mesh].influence_count == 0;
}

static int compare_pairs(const candidate *a, const candidate *b) {
    int order = ULNA_COMPARE(a->joint, b->joint);
    for (int i = 0; order == 0 && i < 12; i++) {
        order = ULNA_COMPARE(a->inverse_bind->m[i / 4][i % 4], b->inverse_bind->m[i / 4][i % 4]);
    }
    return order;
}

static int compare_candidates(const void *left, const void *right) {
    const candidate *a = left, *b = right;
    const int order = compare_pairs(a, b);
    return order ? order : ULNA_COMPARE(a->number, b->number);
}

/* Ranks the candidates, and leaves one for each pair at the start of the array. */
static uint32_t rank_pairs(const slot_table *table, candidate *candidates) {
    static const ulna_matrix identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    const ulna_model *model = table->model;
    uint32_t count = 0;
    for (; count < model->node_count; count++) {
        candidates[count] = (candidate){count, count, &identity};
    }
    for (uint32_t i = 0; i < model->skin_count; i++) {
        const ulna_model_skin *skin = &model->skins[i];
        table->first_of_skin[i] = count;
        for (uint32_t slot = 0; slot < skin->slot_count; slot++, count++) {
            candidates[count] = (candidate){skin->nodes[slot], count, &skin->inverse_binds[slot]};
        }
    }
    qsort(candidates, count, sizeof *candidates, compare_candidates);
    uint32_t pair_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const candidate next = candidates[i];
        if (pair_count == 0 || compare_pairs(&candidates[pair_count - 1], &next) != 0) {
            candidates[pair_count++] = next;
        }
        table->pairs[next.number] = pair_count - 1;
    }
    return pair_count;
}

/* The heaviest pairs of a vertex, as shares of all its weight. Returns how many it had. */
static uint32_t weigh(const slot_table *table, uint32_t node, uint32_t vertex,
                      mesh_heaviest *heaviest) {
    *heaviest = (mesh_heaviest){{table->pairs[node]}, {1}};
    if (ulna_node_is_rigid(table->model, node)) {
        return 1;
    }
    const ulna_model_node *holder = &table->model->nodes[node];
    const ulna_model_mesh *mesh = &table->model->meshes[holder->mesh];
    const uint32_t *pairs = table->pairs + table->first_of_skin[holder->skin];
    const uint16_t *slots = mesh->slots + (size_t)vertex * mesh->influence_count;
    const float *weights = mesh->weights + (size_t)vertex * mesh->influence_count;
    double sum = 0;
    for (uint32_t i = 0; i < mesh->influence_count; i++) {
        if (weights[i] > 0) {
            table->totals[pairs[slots[i]]] += weights[i];
            sum += weights[i];
        }
    }
    if (sum == 0) {
        return 1;
    }
    *heaviest = (mesh_heaviest){0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < mesh->influence_count; i++) {
        if (weights[i] > 0 && table->totals[pairs[slots[i]]] > 0) {
            const uint32_t pair = pairs[slots[i]];
            mesh_heaviest_offer(heaviest, pair, (float)(table->totals[pair] / sum));
            table->totals[pair] = 0;
            count++;
        }
    }
    return count;
}

mesh_influences ulna_slot_table_influences(const slot_table *table, uint32_t node,
                                           uint32_t vertex) {
    mesh_heaviest heaviest;
    weigh(table, node, vertex, &heaviest);
    mesh_influences result = {0};
    double sum = 0;
    for (int i = 0; i < ULNA_MAX_INFLUENCES; i++) {
        result.slots[i] = NO_SLOT;
        sum += heaviest.weights[i];
    }
    for (int i = 0; i < ULNA_MAX_INFLUENCES && heaviest.weights[i] > 0; i++) {
        int place = 0;
        for (int other = 0; other < ULNA_MAX_INFLUENCES && heaviest.weights[other] > 0; other++) {
            place += heaviest.slots[other] < heaviest.slots[i];
        }
        result.slots[place] = table->slots[heaviest.slots[i]];
        result.weights[place] = (float)(heaviest.weights[i] / sum);
    }
    return result;
}

uint32_t ulna_slot_table_heaviest(const slot_table *table, const mesh_influences *influences,
                                  uint32_t count) {
    double *totals = table->totals; /* There are no more slots than pairs. */
    uint32_t best = 0;
    for (const mesh_influences *vertex = influences; vertex < influences + count; vertex++) {
        for (int i = 0; i < ULNA_MAX_INFLUENCES && vertex->slots[i] != NO_SLOT; i++) {
            totals[vertex->slots[i]] += vertex->weights[i];
            best = totals[vertex->slots[i]] > totals[best] ? vertex->slots[i] : best;
        }
    }
    for (const mesh_influences *vertex = influences; vertex < influences + count; vertex++) {
        for (int i = 0; i < ULNA_MAX_INFLUENCES && vertex->slots[i] != NO_SLOT; i++) {
            totals[vertex->slots[i]] = 0;
        }
    }
    return best;
}

/* Sets `slots` to 1 for each pair that the node's triangles use. */
static ulna_result mark_used(ulna_model *model, const slot_table *table, uint32_t node,
                             bool *warned, ulna_error *error) {
    const ulna_model_mesh *mesh = ulna_node_triangles(model, node);
    ulna_arena arena = {0};
    bool *seen = ULNA_NEW(&arena, mesh->vertex_count, bool, error);
    if (!seen) {
        return ulna_failure(error);
    }
    uint32_t crowded = 0;
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        const uint32_t vertex = mesh->indices[i];
        if (seen[vertex]) {
            continue;
        }
        seen[vertex] = true;
        mesh_heaviest heaviest;
        crowded += weigh(table, node, vertex, &heaviest) > ULNA_MAX_INFLUENCES;
        for (int k = 0; k < ULNA_MAX_INFLUENCES && heaviest.weights[k] > 0; k++) {
            table->slots[heaviest.slots[k]] = 1;
        }
    }
    ulna_arena_release(&arena);
    if (crowded == 0 || *warned) {
        return ULNA_OK;
    }
    *warned = true;
    return ulna_model_warn(model, error,
                           "mesh \"%s\" has more than %d weights on %" PRIu32
                           " of its vertices; each keeps its heaviest %d",
                           mesh->name ? mesh->name : "", ULNA_MAX_INFLUENCES, crowded,
                           ULNA_MAX_INFLUENCES);
}

static ulna_result number_slots(slot_table *table, const candidate *pairs, uint32_t pair_count,
                                ulna_arena *arena, ulna_error *error) {
    uint32_t count = 0;
    for (uint32_t pair = 0; pair < pair_count; pair++) {
        count += table->slots[pair];
    }
    if (count > ULNA_MAX_SLOTS) {
        return ULNA_FAIL(error, ULNA_ERROR_LIMIT,
                         "the meshes use %" PRIu32 " pairs of a joint and a bind matrix, and the "
                         "limit is %d; split the model, or bind its meshes in one pose",
                         count, ULNA_MAX_SLOTS);
    }
    uint16_t *joints = ULNA_NEW(arena, count, uint16_t, error);
    ulna_matrix *inverse_binds = ULNA_NEW(arena, count, ulna_matrix, error);
    if (!joints || !inverse_binds) {
        return ulna_failure(error);
    }
    for (uint32_t pair = 0, slot = 0; pair < pair_count; pair++) {
        if (table->slots[pair]) {
            joints[slot] = (uint16_t)pairs[pair].joint;
            inverse_binds[slot] = *pairs[pair].inverse_bind;
            table->slots[pair] = (uint16_t)slot++;
        }
    }
    table->skin = (ulna_skin){joints, inverse_binds, count};
    return ULNA_OK;
}

ulna_result ulna_slot_table_create(ulna_model *model, ulna_arena *arena, ulna_arena *temporary,
                                   slot_table *table, ulna_error *error) {
    size_t count = model->node_count;
    for (uint32_t i = 0; i < model->skin_count; i++) {
        count += model->skins[i].slot_count;
    }
    /* The arena's limit keeps the count within 32 bits. */
    candidate *candidates = ULNA_NEW(temporary, count, candidate, error);
    bool *warned = ULNA_NEW(temporary, model->mesh_count, bool, error);
    *table = (slot_table){.model = model,
                          .first_of_skin = ULNA_NEW(temporary, model->skin_count, uint32_t, error),
                          .pairs = ULNA_NEW(temporary, count, uint32_t, error),
                          .slots = ULNA_NEW(temporary, count, uint16_t, error),
                          .totals = ULNA_NEW(temporary, count, double, error)};
    if (!candidates || !warned || !table->first_of_skin || !table->pairs || !table->slots ||
        !table->totals) {
        return ulna_failure(error);
    }
    const uint32_t pair_count = rank_pairs(table, candidates);
    ulna_result result = ULNA_OK;
    for (uint32_t node = 0; result == ULNA_OK && node < model->node_count; node++) {
        if (ulna_node_triangles(model, node)) {
            result = mark_used(model, table, node, &warned[model->nodes[node].mesh], error);
        }
    }
    return result == ULNA_OK ? number_slots(table, candidates, pair_count, arena, error) : result;
}
