/** The instruction set that kernels run on. Every one gives the same bits. */
#ifndef ULNA_ISA_H
#define ULNA_ISA_H

#include "ulna/base.h"

typedef enum ulna_isa {
    ULNA_ISA_SCALAR,
    ULNA_ISA_SSE2,
    ULNA_ISA_AVX2,
    ULNA_ISA_AVX512,
    ULNA_ISA_NEON,
    ULNA_ISA_WASM,
    ULNA_ISA_COUNT
} ulna_isa;

/** "scalar", "sse2", "avx2", "avx512", "neon" or "wasm". */
ULNA_API const char *ulna_isa_name(ulna_isa isa);

/** Whether this build has kernels for `isa`, and this processor runs them. */
ULNA_API bool ulna_isa_supported(ulna_isa isa);

/** The widest supported set, unless another was selected. */
ULNA_API ulna_isa ulna_isa_current(void);

/** Forces one supported set for the whole process. Bindings and poses stay valid. */
ULNA_API ulna_result ulna_isa_select(ulna_isa isa, ulna_error *error);

#endif
