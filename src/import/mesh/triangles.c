#include "import/mesh/draft.h"

#include "import/base/headroom.h"

#include <meshoptimizer.h>

/* The better optimiser is quadratic in the triangles round one vertex; past this, the other runs.
 */
enum { MAX_VALENCE = 128, FIFO_SIZE = 16 };

/* A part's own numbers for its vertices, so that its cost does not grow with the mesh. */
typedef struct part_numbers {
    uint32_t *valences; /* By the mesh's numbers; all zero between parts. */
    uint32_t *to_part;
    uint32_t *to_mesh;
} part_numbers;

static void order_part(const part_numbers *numbers, uint32_t *indices, uint32_t index_count) {
    uint32_t count = 0;
    bool crowded = false;
    for (uint32_t i = 0; i < index_count; i++) {
        const uint32_t vertex = indices[i];
        if (numbers->valences[vertex]++ == 0) {
            numbers->to_part[vertex] = count;
            numbers->to_mesh[count++] = vertex;
        }
        crowded |= numbers->valences[vertex] > MAX_VALENCE;
        indices[i] = numbers->to_part[vertex];
    }
    if (crowded) {
        meshopt_optimizeVertexCacheFifo(indices, indices, index_count, count, FIFO_SIZE);
    } else {
        meshopt_optimizeVertexCache(indices, indices, index_count, count);
    }
    for (uint32_t i = 0; i < index_count; i++) {
        indices[i] = numbers->to_mesh[indices[i]];
        numbers->valences[indices[i]] = 0;
    }
}

bool ulna_draft_order_triangles(mesh_draft *draft) {
    const ulna_model_mesh *mesh = draft->source;
    const part_numbers numbers = {DRAFT_NEW(draft, mesh->vertex_count, uint32_t),
                                  DRAFT_NEW(draft, mesh->vertex_count, uint32_t),
                                  DRAFT_NEW(draft, mesh->vertex_count, uint32_t)};
    if (!numbers.valences || !numbers.to_part || !numbers.to_mesh ||
        !ulna_has_headroom(mesh->index_count, ULNA_ROOM_TO_ORDER, draft->error)) {
        return false;
    }
    const ulna_material *materials = draft->table->model->materials;
    for (uint32_t i = 0; i < mesh->part_count; i++) {
        const ulna_mesh_part part = mesh->parts[i];
        /* Artists sort hair cards and the like themselves, as the order shows when they blend. */
        if (part.material == ULNA_NONE || materials[part.material].alpha_mode != ULNA_ALPHA_BLEND) {
            order_part(&numbers, draft->indices + part.first_index, part.index_count);
        }
    }
    return true;
}
