#include "runtime/base/blob.h"

#include <inttypes.h>

ulna_result ulna_check_memory(const char *what, const void *memory, size_t size, uint64_t needed,
                              ulna_error *error) {
    if (needed > UINT32_MAX) {
        return ULNA_FAIL(error, ULNA_ERROR_LIMIT, "the %s would be larger than the limit of 4 GiB",
                         what);
    }
    if (!memory || size < needed) {
        return ULNA_FAIL(error, ULNA_ERROR_MEMORY, "the %s needs %" PRIu64 " bytes, and has %zu",
                         what, needed, memory ? size : 0);
    }
    if ((uintptr_t)memory % ULNA_ALIGNMENT != 0) {
        return ULNA_FAIL(error, ULNA_ERROR_MEMORY, "memory for the %s is not aligned to %d bytes",
                         what, ULNA_ALIGNMENT);
    }
    return ULNA_OK;
}

bool ulna_all_finite(const float *values, size_t count) {
    /* Only an exponent of all ones carries into the sign bit. Without a branch, this vectorises. */
    uint32_t carries = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        carries |= (bits & 0x7F800000U) + 0x00800000U;
    }
    return carries >> 31 == 0;
}
