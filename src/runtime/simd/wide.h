/*
 * The thin vector layer under every kernel: `wf` holds WIDE floats, `wi` as many 32-bit integers
 * and `wm` as many Booleans. WIDE is 4, 8 or 16, and a "quad" is four neighbouring lanes.
 *
 * Every operation gives the same bits in every back end; wide_scalar.h defines what each means.
 * There is deliberately no fused multiply-add, no estimate and no sum across lanes of floats.
 * No pointer needs to be aligned.
 */
#ifndef ULNA_WIDE_H
#define ULNA_WIDE_H

#include "runtime/base/algebra.h"
#include "runtime/simd/kernel.h"

#include <string.h>

#if defined(ULNA_WIDE_AVX512)
#include "runtime/simd/wide_avx512.h"
#elif defined(ULNA_WIDE_AVX2)
#include "runtime/simd/wide_avx2.h"
#elif defined(ULNA_WIDE_SSE2)
#include "runtime/simd/wide_sse2.h"
#elif defined(ULNA_WIDE_NEON)
#include "runtime/simd/wide_neon.h"
#elif defined(ULNA_WIDE_WASM)
#include "runtime/simd/wide_wasm.h"
#else
#include "runtime/simd/wide_scalar.h"
#endif

/* a * b + c, rounded twice. */
WIDE_INLINE wf wf_mul_add(wf a, wf b, wf c) {
    return wf_add(wf_mul(a, b), c);
}

WIDE_INLINE wf wf_sign_bit(wf a) {
    return wf_and(a, wf_splat(-0.0F));
}

WIDE_INLINE wf wf_negate(wf a) {
    return wf_xor(a, wf_splat(-0.0F));
}

WIDE_INLINE wf wf_abs(wf a) {
    return wf_xor(a, wf_sign_bit(a));
}

/* A hint that memory will soon be written. The place need not exist. */
WIDE_INLINE void wide_prefetch(const void *base, size_t offset) {
#ifdef __GNUC__
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): past an array, only an integer sum is defined. */
    __builtin_prefetch((const void *)((uintptr_t)base + offset), 1);
#else
    (void)base, (void)offset;
#endif
}

/* Transposes each quad of four vectors, as a 4x4 matrix. */
WIDE_INLINE void wf_transpose_quads(wf v[4]) {
    const wf low02 = wf_zip_low(v[0], v[2]), high02 = wf_zip_high(v[0], v[2]);
    const wf low13 = wf_zip_low(v[1], v[3]), high13 = wf_zip_high(v[1], v[3]);
    v[0] = wf_zip_low(low02, low13);
    v[1] = wf_zip_high(low02, low13);
    v[2] = wf_zip_low(high02, high13);
    v[3] = wf_zip_high(high02, high13);
}

#ifndef WIDE_HAS_PARTIAL
/* The first `count` lanes, at most WIDE; the others read as zero and are not written. */
WIDE_INLINE wf wf_load_partial(const float *from, size_t count) {
    if (count == WIDE) {
        return wf_load(from);
    }
    float lanes[WIDE] = {0};
    memcpy(lanes, from, count * sizeof(float));
    return wf_load(lanes);
}

WIDE_INLINE void wf_store_partial(float *to, wf a, size_t count) {
    if (count == WIDE) {
        wf_store(to, a);
        return;
    }
    float lanes[WIDE];
    wf_store(lanes, a);
    memcpy(to, lanes, count * sizeof(float));
}
#endif

#endif
