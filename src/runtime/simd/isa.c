#include "runtime/base/error.h"
#include "runtime/simd/kernel.h"

#include <stdatomic.h>

/* The runtime's only mutable global. ULNA_ISA_COUNT stands for "not chosen yet". */
static atomic_int chosen = ULNA_ISA_COUNT;

const char *ulna_isa_name(ulna_isa isa) {
    static const char *const names[ULNA_ISA_COUNT] = {"scalar", "sse2", "avx2", "avx512", "neon"};
    return (unsigned)isa < ULNA_ISA_COUNT ? names[isa] : "unknown";
}

bool ulna_isa_supported(ulna_isa isa) {
#ifdef ULNA_X86_KERNELS
    __builtin_cpu_init();
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
    const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
    if (isa == ULNA_ISA_SSE2 || (isa == ULNA_ISA_AVX2 && avx2) ||
        (isa == ULNA_ISA_AVX512 && avx2 && avx512)) {
        return true;
    }
#endif
    return isa == ULNA_ISA_SCALAR;
}

ulna_isa ulna_isa_current(void) {
    int isa = atomic_load_explicit(&chosen, memory_order_relaxed);
    if (isa == ULNA_ISA_COUNT) {
        do {
            isa--;
        } while (!ulna_isa_supported((ulna_isa)isa));
        atomic_store_explicit(&chosen, isa, memory_order_relaxed);
    }
    return (ulna_isa)isa;
}

ulna_result ulna_isa_select(ulna_isa isa, ulna_error *error) {
    if (!ulna_isa_supported(isa)) {
        return ULNA_FAIL(error, ULNA_ERROR_UNSUPPORTED,
                         "this processor or build has no %s; %s works here", ulna_isa_name(isa),
                         ulna_isa_name(ulna_isa_current()));
    }
    atomic_store_explicit(&chosen, (int)isa, memory_order_relaxed);
    return ULNA_OK;
}
