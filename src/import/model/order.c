#include "import/model/order.h"

enum { UNSEEN, ON_PATH, PLACED };

ulna_result ulna_model_order_nodes(ulna_model *model, ulna_arena *scratch, const uint32_t **places,
                                   ulna_error *error) {
    const uint32_t count = model->node_count;
    const ulna_model_node *old = ulna_arena_copy(scratch, model->nodes, count, sizeof *old, error);
    uint32_t *place = ULNA_NEW(scratch, count, uint32_t, error);
    uint32_t *path = ULNA_NEW(scratch, count, uint32_t, error);
    uint8_t *state = ULNA_NEW(scratch, count, uint8_t, error);
    if (!old || !place || !path || !state) {
        return ulna_failure(error);
    }
    uint32_t placed = 0;
    for (uint32_t start = 0; start < count; start++) {
        /* Climb to the first ancestor that has its place, then place the path from the top. */
        uint32_t depth = 0, node = start;
        for (; node < count && state[node] == UNSEEN; node = old[node].parent) {
            state[node] = ON_PATH;
            path[depth++] = node;
        }
        if (node < count && state[node] == ON_PATH) {
            return ULNA_FAIL(error, ULNA_ERROR_FORMAT,
                             "node %u \"%.100s\" is its own ancestor: the nodes form a cycle", node,
                             old[node].name ? old[node].name : "");
        }
        if (node >= count && node != ULNA_NONE) {
            return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "parent %u is out of range", node);
        }
        while (depth > 0) {
            node = path[--depth];
            const uint32_t parent = old[node].parent;
            state[node] = PLACED;
            place[node] = placed;
            model->nodes[placed] = old[node];
            model->nodes[placed++].parent = parent == ULNA_NONE ? ULNA_NONE : place[parent];
        }
    }
    *places = place;
    return ULNA_OK;
}
