/* Single quads (`qf`) beside wide.h. */
#ifndef ULNA_QUAD_H
#define ULNA_QUAD_H

#include "runtime/simd/wide.h"

#if defined(ULNA_WIDE_AVX512) || defined(ULNA_WIDE_AVX2) || defined(ULNA_WIDE_SSE2)

typedef __m128 qf;

/* The first `count` lanes, 1 to 4; the others read as zero and are not written. */
WIDE_INLINE qf qf_load(const float *from, uint32_t count) {
    if (count == 1 || count == 4) {
        return count == 1 ? _mm_load_ss(from) : _mm_loadu_ps(from);
    }
    const qf low = _mm_castsi128_ps(_mm_loadl_epi64((const void *)from));
    return count == 2 ? low : _mm_movelh_ps(low, _mm_load_ss(from + 2));
}

WIDE_INLINE void qf_store(float *to, qf a, uint32_t count) {
    if (count == 4) {
        _mm_storeu_ps(to, a);
    } else if (count > 1) {
        _mm_storel_epi64((void *)to, _mm_castps_si128(a));
    }
    if (count % 2) {
        _mm_store_ss(to + count - 1, count == 1 ? a : _mm_movehl_ps(a, a));
    }
}

WIDE_INLINE qf qf_add(qf a, qf b) {
    return _mm_add_ps(a, b);
}

WIDE_INLINE qf qf_sub(qf a, qf b) {
    return _mm_sub_ps(a, b);
}

WIDE_INLINE qf qf_scale(qf a, float factor) {
    return _mm_mul_ps(a, _mm_set1_ps(factor));
}

#else

typedef wf qf;

#define qf_load wf_load_partial
#define qf_store wf_store_partial
#define qf_add wf_add
#define qf_sub wf_sub

WIDE_INLINE qf qf_scale(qf a, float factor) {
    return wf_mul(a, wf_splat(factor));
}

#endif

#endif
