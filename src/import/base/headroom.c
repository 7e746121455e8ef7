#include "import/base/headroom.h"

#include <stdlib.h>

/* The heap grows in steps, so the same bytes in several pieces take a little more. */
enum { SLACK = 256 << 10 };

bool ulna_has_headroom(size_t count, size_t size, ulna_error *error) {
    void *volatile probe = malloc(count * size + SLACK);
    const bool found = probe != NULL;
    free(probe);
    if (!found) {
        ulna_error_set(error, ULNA_ERROR_MEMORY, "out of memory, asking for %zu bytes",
                       count * size);
    }
    return found;
}
