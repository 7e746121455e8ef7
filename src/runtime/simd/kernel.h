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

/* With a sanitizer's checks in every copy, forced inlining takes ten times as long to compile. */
#if defined(__GNUC__) && (defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__))
#define WIDE_INLINE static inline
#define WIDE_APART static
#elif defined(__GNUC__) || defined(__clang__)
#define WIDE_INLINE static inline __attribute__((always_inline))
#define WIDE_APART static __attribute__((noinline))
#else
#define WIDE_INLINE static __forceinline
#define WIDE_APART static __declspec(noinline)
#endif

#ifdef __OPTIMIZE__
#define WIDE_UNROLL _Pragma("GCC unroll 16")
#define WIDE_KEEP_LOOP _Pragma("GCC unroll 1")
#else
#define WIDE_UNROLL
#define WIDE_KEEP_LOOP
#endif

/* ULNA_EACH_ISA lists the sets that this build has kernels for. cmake/Kernels.cmake agrees. */
#if defined(ULNA_SCALAR_ONLY)
#define ULNA_EACH_VECTOR_ISA(X, name)
#elif (defined(__x86_64__) || defined(_M_X64)) && defined(ULNA_NO_AVX)
#define ULNA_HAS_SSE2
#define ULNA_EACH_VECTOR_ISA(X, name) X(name, SSE2, sse2)
#elif defined(__x86_64__) || defined(_M_X64)
#define ULNA_HAS_SSE2
#define ULNA_HAS_AVX
#define ULNA_EACH_VECTOR_ISA(X, name)                                                              \
    X(name, SSE2, sse2) X(name, AVX2, avx2) X(name, AVX512, avx512)
#elif defined(__aarch64__) || defined(_M_ARM64)
#define ULNA_HAS_NEON
#define ULNA_EACH_VECTOR_ISA(X, name) X(name, NEON, neon)
#elif defined(__wasm_simd128__)
#define ULNA_HAS_WASM
#define ULNA_EACH_VECTOR_ISA(X, name) X(name, WASM, wasm)
#else
#define ULNA_EACH_VECTOR_ISA(X, name)
#endif
#define ULNA_EACH_ISA(X, name) X(name, SCALAR, scalar) ULNA_EACH_VECTOR_ISA(X, name)

#define ULNA_VARIANT_DECLARE(name, ISA, isa) name##_function name##_##isa;
#define ULNA_VARIANT_ENTRY(name, ISA, isa) [ULNA_ISA_##ISA] = name##_##isa,

#define ULNA_KERNEL_DECLARE(name, ...)                                                             \
    typedef void name##_function(__VA_ARGS__);                                                     \
    ULNA_EACH_ISA(ULNA_VARIANT_DECLARE, name)                                                      \
    static inline name##_function *name##_choose(void) {                                           \
        static name##_function *const variants[] = {ULNA_EACH_ISA(ULNA_VARIANT_ENTRY, name)};      \
        return variants[ulna_isa_current()];                                                       \
    }                                                                                              \
    typedef int name##_declared
#define ULNA_KERNEL_CHOOSE(name) name##_choose()

#endif
