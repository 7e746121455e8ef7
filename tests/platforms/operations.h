#ifndef OPERATIONS_H
#define OPERATIONS_H

#include "runtime/simd/bit_fields.h"
#include "runtime/simd/kernel.h"

enum { MAX_OUTCOMES = 64 };

typedef struct operands {
    float a[ULNA_LANES], b[ULNA_LANES];
    uint8_t row[ULNA_UNPACK_REACH];
    uint32_t shift, width;
} operands;

typedef struct outcome {
    const char *call; /* NULL after the last. */
    float lanes[ULNA_LANES];
} outcome;

ULNA_KERNEL_DECLARE(operate, const operands *in, outcome outcomes[MAX_OUTCOMES]);

#endif
