/* wide.h on AVX-512 F, DQ, BW and VL. */
#ifndef ULNA_WIDE_AVX512_H
#define ULNA_WIDE_AVX512_H

#include <immintrin.h>

#define WIDE 16
#define ULNA_KERNEL(name) name##_avx512

typedef __m512 wf;
typedef __m512i wi;
typedef __mmask16 wm;

WIDE_INLINE wf wf_load(const float *from) {
    return _mm512_loadu_ps(from);
}

WIDE_INLINE void wf_store(float *to, wf a) {
    _mm512_storeu_ps(to, a);
}

WIDE_INLINE wf wf_splat(float value) {
    return _mm512_set1_ps(value);
}

WIDE_INLINE wf wf_add(wf a, wf b) {
    return _mm512_add_ps(a, b);
}

WIDE_INLINE wf wf_sub(wf a, wf b) {
    return _mm512_sub_ps(a, b);
}

WIDE_INLINE wf wf_mul(wf a, wf b) {
    return _mm512_mul_ps(a, b);
}

WIDE_INLINE wf wf_div(wf a, wf b) {
    return _mm512_div_ps(a, b);
}

WIDE_INLINE wf wf_min(wf a, wf b) {
    return _mm512_min_ps(a, b);
}

WIDE_INLINE wf wf_max(wf a, wf b) {
    return _mm512_max_ps(a, b);
}

WIDE_INLINE wf wf_and(wf a, wf b) {
    return _mm512_and_ps(a, b);
}

WIDE_INLINE wf wf_xor(wf a, wf b) {
    return _mm512_xor_ps(a, b);
}

WIDE_INLINE wf wf_sqrt(wf a) {
    return _mm512_sqrt_ps(a);
}

WIDE_INLINE wm wf_less(wf a, wf b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}

WIDE_INLINE wm wf_equal(wf a, wf b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ);
}

WIDE_INLINE wf wf_select(wm mask, wf yes, wf no) {
    return _mm512_mask_blend_ps(mask, no, yes);
}

WIDE_INLINE uint32_t wm_bits(wm mask) {
    return mask;
}

WIDE_INLINE wf wf_zip_low(wf a, wf b) {
    return _mm512_unpacklo_ps(a, b);
}

WIDE_INLINE wf wf_zip_high(wf a, wf b) {
    return _mm512_unpackhi_ps(a, b);
}

WIDE_INLINE wf wf_repeat_quad(const float *from) {
    return _mm512_broadcast_f32x4(_mm_loadu_ps(from));
}

#define wf_shuffle_quads(a, b, a0, a1, b2, b3) _mm512_shuffle_ps(a, b, _MM_SHUFFLE(b3, b2, a1, a0))

#define WIDE_HAS_PARTIAL

WIDE_INLINE wf wf_load_partial(const float *from, size_t count) {
    return _mm512_maskz_loadu_ps((wm)((1U << count) - 1), from);
}

WIDE_INLINE void wf_store_partial(float *to, wf a, size_t count) {
    _mm512_mask_storeu_ps(to, (wm)((1U << count) - 1), a);
}

WIDE_INLINE wf wf_load_quads(const float *from, int count) {
    return wf_load_partial(from, 4 * (size_t)count);
}

WIDE_INLINE void wf_store_quads(float *to, wf a, int count) {
    wf_store_partial(to, a, 4 * (size_t)count);
}

WIDE_INLINE wi wi_load(const void *from) {
    return _mm512_loadu_si512(from);
}

WIDE_INLINE void wi_store(void *to, wi a) {
    _mm512_storeu_si512(to, a);
}

WIDE_INLINE wi wi_splat(uint32_t value) {
    return _mm512_set1_epi32((int)value);
}

WIDE_INLINE wi wi_add(wi a, wi b) {
    return _mm512_add_epi32(a, b);
}

WIDE_INLINE wi wi_sub(wi a, wi b) {
    return _mm512_sub_epi32(a, b);
}

WIDE_INLINE wi wi_and(wi a, wi b) {
    return _mm512_and_si512(a, b);
}

WIDE_INLINE wi wi_or(wi a, wi b) {
    return _mm512_or_si512(a, b);
}

WIDE_INLINE wi wi_xor(wi a, wi b) {
    return _mm512_xor_si512(a, b);
}

WIDE_INLINE wi wi_shift_left(wi a, uint32_t bits) {
    return _mm512_slli_epi32(a, (uint8_t)bits);
}

WIDE_INLINE wi wi_shift_right(wi a, uint32_t bits) {
    return _mm512_srli_epi32(a, (uint8_t)bits);
}

WIDE_INLINE wf wi_to_float(wi a) {
    return _mm512_cvtepi32_ps(a);
}

#endif
