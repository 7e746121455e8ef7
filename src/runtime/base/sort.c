#include "runtime/base/sort.h"

typedef struct heap {
    uint32_t *indices;
    ulna_index_order *order;
    const void *context;
} heap;

static bool precedes(const heap *items, uint32_t a, uint32_t b) {
    const int order = items->order(items->context, a, b);
    return order < 0 || (order == 0 && a < b);
}

/* Walks to a leaf and climbs back, which takes half the comparisons of the plain descent. */
static void sift_down(const heap *items, size_t root, size_t count, uint32_t item) {
    uint32_t *indices = items->indices;
    size_t hole = root;
    for (size_t child = 2 * hole + 1; child < count; child = 2 * hole + 1) {
        child += child + 1 < count && precedes(items, indices[child], indices[child + 1]);
        indices[hole] = indices[child];
        hole = child;
    }
    while (hole > root && precedes(items, indices[(hole - 1) / 2], item)) {
        indices[hole] = indices[(hole - 1) / 2];
        hole = (hole - 1) / 2;
    }
    indices[hole] = item;
}

void ulna_sort_indices(uint32_t *indices, uint32_t count, ulna_index_order *order,
                       const void *context) {
    const heap items = {indices, order, context};
    bool sorted = true;
    for (uint32_t i = 0; i < count; i++) {
        indices[i] = i;
        sorted = sorted && (i == 0 || precedes(&items, i - 1, i));
    }
    if (sorted) {
        return;
    }
    for (size_t root = count / 2; root-- > 0;) {
        sift_down(&items, root, count, indices[root]);
    }
    for (size_t end = count - 1; end > 0; end--) {
        const uint32_t item = indices[end];
        indices[end] = indices[0];
        sift_down(&items, 0, end, item);
    }
}
