/* wide.h on SSE2. */
#ifndef ULNA_WIDE_SSE2_H
#define ULNA_WIDE_SSE2_H

#include <emmintrin.h>

#define WIDE 4
#define ULNA_KERNEL(name) name##_sse2

typedef __m128 wf;
typedef __m128i wi;
typedef __m128 wm;

WIDE_INLINE wf wf_load(const float *from) {
    return _mm_loadu_ps(from);
}

WIDE_INLINE void wf_store(float *to, wf a) {
    _mm_storeu_ps(to, a);
}

WIDE_INLINE wf wf_splat(float value) {
    return _mm_set1_ps(value);
}

WIDE_INLINE wf wf_add(wf a, wf b) {
    return _mm_add_ps(a, b);
}

WIDE_INLINE wf wf_sub(wf a, wf b) {
    return _mm_sub_ps(a, b);
}

WIDE_INLINE wf wf_mul(wf a, wf b) {
    return _mm_mul_ps(a, b);
}

WIDE_INLINE wf wf_div(wf a, wf b) {
    return _mm_div_ps(a, b);
}

WIDE_INLINE wf wf_min(wf a, wf b) {
    return _mm_min_ps(a, b);
}

WIDE_INLINE wf wf_max(wf a, wf b) {
    return _mm_max_ps(a, b);
}

WIDE_INLINE wf wf_and(wf a, wf b) {
    return _mm_and_ps(a, b);
}

WIDE_INLINE wf wf_xor(wf a, wf b) {
    return _mm_xor_ps(a, b);
}

WIDE_INLINE wf wf_sqrt(wf a) {
    return _mm_sqrt_ps(a);
}

WIDE_INLINE wm wf_less(wf a, wf b) {
    return _mm_cmplt_ps(a, b);
}

WIDE_INLINE wm wf_equal(wf a, wf b) {
    return _mm_cmpeq_ps(a, b);
}

WIDE_INLINE wf wf_select(wm mask, wf yes, wf no) {
    return _mm_or_ps(_mm_and_ps(mask, yes), _mm_andnot_ps(mask, no));
}

WIDE_INLINE uint32_t wm_bits(wm mask) {
    return (uint32_t)_mm_movemask_ps(mask);
}

WIDE_INLINE wf wf_zip_low(wf a, wf b) {
    return _mm_unpacklo_ps(a, b);
}

WIDE_INLINE wf wf_zip_high(wf a, wf b) {
    return _mm_unpackhi_ps(a, b);
}

WIDE_INLINE wf wf_repeat_quad(const float *from) {
    return _mm_loadu_ps(from);
}

#define wf_shuffle_quads(a, b, a0, a1, b2, b3) _mm_shuffle_ps(a, b, _MM_SHUFFLE(b3, b2, a1, a0))

WIDE_INLINE wf wf_load_quads(const float *from, int count) {
    (void)count;
    return wf_load(from);
}

WIDE_INLINE void wf_store_quads(float *to, wf a, int count) {
    (void)count;
    wf_store(to, a);
}

WIDE_INLINE wi wi_load(const void *from) {
    return _mm_loadu_si128(from);
}

WIDE_INLINE void wi_store(void *to, wi a) {
    _mm_storeu_si128(to, a);
}

WIDE_INLINE wi wi_splat(uint32_t value) {
    return _mm_set1_epi32((int)value);
}

WIDE_INLINE wi wi_add(wi a, wi b) {
    return _mm_add_epi32(a, b);
}

WIDE_INLINE wi wi_sub(wi a, wi b) {
    return _mm_sub_epi32(a, b);
}

WIDE_INLINE wi wi_and(wi a, wi b) {
    return _mm_and_si128(a, b);
}

WIDE_INLINE wi wi_or(wi a, wi b) {
    return _mm_or_si128(a, b);
}

WIDE_INLINE wi wi_xor(wi a, wi b) {
    return _mm_xor_si128(a, b);
}

WIDE_INLINE wi wi_shift_left(wi a, uint32_t bits) {
    return _mm_slli_epi32(a, (int)bits);
}

WIDE_INLINE wi wi_shift_right(wi a, uint32_t bits) {
    return _mm_srli_epi32(a, (int)bits);
}

WIDE_INLINE wf wi_to_float(wi a) {
    return _mm_cvtepi32_ps(a);
}

#endif
