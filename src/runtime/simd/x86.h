/* Asking an x86-64 processor, and its operating system, which vectors can be used. */
#ifndef ULNA_X86_H
#define ULNA_X86_H

#include "runtime/simd/kernel.h"

#ifdef ULNA_HAS_AVX

typedef struct x86_leaf {
    uint32_t eax, ebx, ecx, edx;
} x86_leaf;

#if defined(_MSC_VER) && !defined(__clang__)

#include <intrin.h>

static inline x86_leaf x86_cpuid(uint32_t number) {
    int leaf[4];
    __cpuidex(leaf, (int)number, 0);
    return (x86_leaf){(uint32_t)leaf[0], (uint32_t)leaf[1], (uint32_t)leaf[2], (uint32_t)leaf[3]};
}

static inline uint32_t x86_saved_registers(void) {
    return (uint32_t)_xgetbv(0);
}

#else

static inline x86_leaf x86_cpuid(uint32_t number) {
    x86_leaf leaf;
    __asm__("cpuid"
            : "=a"(leaf.eax), "=b"(leaf.ebx), "=c"(leaf.ecx), "=d"(leaf.edx)
            : "a"(number), "c"(0));
    return leaf;
}

static inline uint32_t x86_saved_registers(void) {
    uint32_t low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}

#endif

static inline ulna_isa ulna_x86_widest(void) {
    const uint32_t osxsave_and_avx = 1U << 27 | 1U << 28;
    if (x86_cpuid(0).eax < 7 || ~x86_cpuid(1).ecx & osxsave_and_avx) {
        return ULNA_ISA_SSE2;
    }
    const uint32_t lacks = ~x86_cpuid(7).ebx, unsaved = ~x86_saved_registers();
    const uint32_t avx2_and_bmi2 = 1U << 5 | 1U << 8, ymm_state = 0x06;
    const uint32_t avx512_f_dq_bw_vl = 1U << 16 | 1U << 17 | 1U << 30 | 1U << 31, zmm_state = 0xE0;
    if (lacks & avx2_and_bmi2 || unsaved & ymm_state) {
        return ULNA_ISA_SSE2;
    }
    return lacks & avx512_f_dq_bw_vl || unsaved & zmm_state ? ULNA_ISA_AVX2 : ULNA_ISA_AVX512;
}

#endif

#endif
