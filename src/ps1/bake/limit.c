#include "ps1/bake/limit.h"

#include <inttypes.h>

ulna_result ulna_ps1_check_limit(uint64_t figure, const char *unit, uint32_t limit,
                                 const char *cure, ulna_error *error) {
    if (figure <= limit) {
        return ULNA_OK;
    }
    return ULNA_FAIL(error, ULNA_ERROR_LIMIT, "%" PRIu64 " %s, and the limit is %" PRIu32 "; %s",
                     figure, unit, limit, cure);
}
