/* What the runtime asks about value types, beyond ulna/clip.h. */
#ifndef ULNA_VALUE_H
#define ULNA_VALUE_H

#include "ulna/clip.h"

static inline bool ulna_value_known(uint32_t type) {
    return type >= ULNA_BOOL && type <= ULNA_FLOAT4X4;
}

static inline bool ulna_value_is_float(uint32_t type) {
    return type >= ULNA_FLOAT;
}

static inline uint32_t ulna_value_alignment(uint32_t type) {
    return type == ULNA_BOOL ? 1 : 4;
}

/* Whether `size` bytes of a known type hold only finite floats, or only Booleans of 0 and 1. */
bool ulna_values_legal(ulna_value_type type, const void *values, size_t size);

#endif
