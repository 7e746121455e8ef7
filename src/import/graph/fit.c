#include "import/graph/fit.h"

#include "runtime/base/error.h"
#include "ulna/animator.h"

#include <stdlib.h>

ulna_result ulna_graph_check_fit(const ulna_asset *asset, ulna_error *error) {
    const ulna_animator_desc desc = {.asset = asset, .graph = ulna_asset_graph(asset)};
    const size_t size = ulna_animator_size(&desc);
    void *memory = size ? malloc(size) : NULL;
    if (size && !memory) {
        return ULNA_FAIL(error, ULNA_ERROR_MEMORY, "out of memory");
    }
    const ulna_animator *animator;
    const ulna_result result = ulna_animator_create(&desc, memory, size, &animator, error);
    free(memory);
    return result;
}
