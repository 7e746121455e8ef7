/* Reading one field of a packed row. */
#ifndef ULNA_BIT_FIELDS_H
#define ULNA_BIT_FIELDS_H

#include <stdint.h>
#include <string.h>

/* How far past the start of a row any reader may look. */
#define ULNA_UNPACK_REACH 68

/* At least 57 bits, from bit number `first`. */
static inline uint64_t ulna_bits_at(const uint8_t *row, size_t first) {
    uint64_t bits;
    memcpy(&bits, row + first / 8, sizeof bits);
    return bits >> first % 8;
}

static inline int32_t ulna_field_at(const uint8_t *row, size_t index, size_t width) {
    const uint32_t field = (uint32_t)ulna_bits_at(row, index * width) & ((1U << width) - 1);
    const uint32_t sign = (1U << width) >> 1;
    return (int32_t)(field ^ sign) - (int32_t)sign;
}

#endif
