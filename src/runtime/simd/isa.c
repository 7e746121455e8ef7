#include "runtime/base/error.h"
#include "runtime/simd/kernel.h"
#include "runtime/simd/x86.h"

/* The runtime's only mutable global. ULNA_ISA_COUNT stands for "not chosen yet". */
#ifdef _MSC_VER
#include <intrin.h>
static volatile int chosen = ULNA_ISA_COUNT;
#define LOAD_CHOSEN() __iso_volatile_load32(&chosen)
#define STORE_CHOSEN(isa) __iso_volatile_store32(&chosen, isa)
#else
#include <stdatomic.h>
static atomic_int chosen = ULNA_ISA_COUNT;
#define LOAD_CHOSEN() atomic_load_explicit(&chosen, memory_order_relaxed)
#define STORE_CHOSEN(isa) atomic_store_explicit(&chosen, isa, memory_order_relaxed)
#endif

const char *ulna_isa_name(ulna_isa isa) {
    static const char *const names[ULNA_ISA_COUNT] = {"scalar", "sse2", "avx2",
                                                      "avx512", "neon", "wasm"};
    return (unsigned)isa < ULNA_ISA_COUNT ? names[isa] : "unknown";
}

#define BIT_OF(name, ISA, isa) | 1U << ULNA_ISA_##ISA

bool ulna_isa_supported(ulna_isa isa) {
    const unsigned built = 0U ULNA_EACH_ISA(BIT_OF, unused);
#ifdef ULNA_HAS_AVX
    if (isa == ULNA_ISA_AVX2 || isa == ULNA_ISA_AVX512) {
        return isa <= ulna_x86_widest();
    }
#endif
    return (unsigned)isa < ULNA_ISA_COUNT && (built >> isa & 1);
}

ulna_isa ulna_isa_current(void) {
    int isa = LOAD_CHOSEN();
    if (isa == ULNA_ISA_COUNT) {
        do {
            isa--;
        } while (!ulna_isa_supported((ulna_isa)isa));
        STORE_CHOSEN(isa);
    }
    return (ulna_isa)isa;
}

ulna_result ulna_isa_select(ulna_isa isa, ulna_error *error) {
    if (!ulna_isa_supported(isa)) {
        return ULNA_FAIL(error, ULNA_ERROR_UNSUPPORTED,
                         "this processor or build has no %s; %s works here", ulna_isa_name(isa),
                         ulna_isa_name(ulna_isa_current()));
    }
    STORE_CHOSEN((int)isa);
    return ULNA_OK;
}
