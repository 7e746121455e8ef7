/*
 * Kernels: each `*_kernel.c` is written once against wide.h and compiled for every instruction
 * set. A header declares one with ULNA_KERNEL_DECLARE, the file defines it as ULNA_KERNEL(name),
 * and callers use ULNA_KERNEL_CHOOSE(name)(arguments).
 */
#ifndef ULNA_KERNEL_H
#define ULNA_KERNEL_H

#include "ulna/isa.h"

/* Data is laid out for the widest vector, so that one file serves them all. */
#define ULNA_LANES 16

#ifdef __GNUC__
#define WIDE_INLINE static inline __attribute__((always_inline))
#define WIDE_UNROLL _Pragma("GCC unroll 16")
#define WIDE_KEEP_LOOP _Pragma("GCC unroll 1")
#else
#define WIDE_INLINE static __forceinline
#define WIDE_UNROLL
#define WIDE_KEEP_LOOP
#endif

#if defined(__x86_64__) || defined(_M_X64)
#define ULNA_X86_KERNELS 1
#define ULNA_KERNEL_DECLARE(name, ...)                                                             \
    typedef void name##_function(__VA_ARGS__);                                                     \
    name##_function name##_scalar, name##_sse2, name##_avx2, name##_avx512;                        \
    static inline name##_function *name##_choose(void) {                                           \
        static name##_function *const variants[] = {name##_scalar, name##_sse2, name##_avx2,       \
                                                    name##_avx512};                                \
        return variants[ulna_isa_current()];                                                       \
    }                                                                                              \
    typedef int name##_declared
#define ULNA_KERNEL_CHOOSE(name) name##_choose()
#else
#define ULNA_KERNEL_DECLARE(name, ...) void name##_scalar(__VA_ARGS__)
#define ULNA_KERNEL_CHOOSE(name) name##_scalar
#endif

#endif
