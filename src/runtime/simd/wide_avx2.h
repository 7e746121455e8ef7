/* wide.h on AVX2. */
#ifndef ULNA_WIDE_AVX2_H
#define ULNA_WIDE_AVX2_H

#include <immintrin.h>

#define WIDE 8
#define ULNA_KERNEL(name) name##_avx2

typedef __m256 wf;
typedef __m256i wi;
typedef __m256 wm;

WIDE_INLINE wf wf_load(const float *from) {
    return _mm256_loadu_ps(from);
}

WIDE_INLINE void wf_store(float *to, wf a) {
    _mm256_storeu_ps(to, a);
}

WIDE_INLINE wf wf_splat(float value) {
    return _mm256_set1_ps(value);
}

WIDE_INLINE wf wf_add(wf a, wf b) {
    return _mm256_add_ps(a, b);
}

WIDE_INLINE wf wf_sub(wf a, wf b) {
    return _mm256_sub_ps(a, b);
}

WIDE_INLINE wf wf_mul(wf a, wf b) {
    return _mm256_mul_ps(a, b);
}

WIDE_INLINE wf wf_div(wf a, wf b) {
    return _mm256_div_ps(a, b);
}

WIDE_INLINE wf wf_min(wf a, wf b) {
    return _mm256_min_ps(a, b);
}

WIDE_INLINE wf wf_max(wf a, wf b) {
    return _mm256_max_ps(a, b);
}

WIDE_INLINE wf wf_and(wf a, wf b) {
    return _mm256_and_ps(a, b);
}

WIDE_INLINE wf wf_xor(wf a, wf b) {
    return _mm256_xor_ps(a, b);
}

WIDE_INLINE wf wf_sqrt(wf a) {
    return _mm256_sqrt_ps(a);
}

WIDE_INLINE wm wf_less(wf a, wf b) {
    return _mm256_cmp_ps(a, b, _CMP_LT_OQ);
}

WIDE_INLINE wm wf_equal(wf a, wf b) {
    return _mm256_cmp_ps(a, b, _CMP_EQ_OQ);
}

WIDE_INLINE wf wf_select(wm mask, wf yes, wf no) {
    return _mm256_blendv_ps(no, yes, mask);
}

WIDE_INLINE uint32_t wm_bits(wm mask) {
    return (uint32_t)_mm256_movemask_ps(mask);
}

WIDE_INLINE wf wf_zip_low(wf a, wf b) {
    return _mm256_unpacklo_ps(a, b);
}

WIDE_INLINE wf wf_zip_high(wf a, wf b) {
    return _mm256_unpackhi_ps(a, b);
}

WIDE_INLINE wf wf_repeat_quad(const float *from) {
    return _mm256_broadcast_ps((const void *)from);
}

#define wf_shuffle_quads(a, b, a0, a1, b2, b3) _mm256_shuffle_ps(a, b, _MM_SHUFFLE(b3, b2, a1, a0))

WIDE_INLINE wf wf_load_quads(const float *from, int count) {
    return count == 1 ? wf_repeat_quad(from) : wf_load(from);
}

WIDE_INLINE void wf_store_quads(float *to, wf a, int count) {
    if (count == 1) {
        _mm_storeu_ps(to, _mm256_castps256_ps128(a));
    } else {
        wf_store(to, a);
    }
}

WIDE_INLINE wi wi_load(const void *from) {
    return _mm256_loadu_si256(from);
}

WIDE_INLINE void wi_store(void *to, wi a) {
    _mm256_storeu_si256(to, a);
}

WIDE_INLINE wi wi_splat(uint32_t value) {
    return _mm256_set1_epi32((int)value);
}

WIDE_INLINE wi wi_add(wi a, wi b) {
    return _mm256_add_epi32(a, b);
}

WIDE_INLINE wi wi_sub(wi a, wi b) {
    return _mm256_sub_epi32(a, b);
}

WIDE_INLINE wi wi_and(wi a, wi b) {
    return _mm256_and_si256(a, b);
}

WIDE_INLINE wi wi_or(wi a, wi b) {
    return _mm256_or_si256(a, b);
}

WIDE_INLINE wi wi_xor(wi a, wi b) {
    return _mm256_xor_si256(a, b);
}

WIDE_INLINE wi wi_shift_left(wi a, uint32_t bits) {
    return _mm256_slli_epi32(a, (int)bits);
}

WIDE_INLINE wi wi_shift_right(wi a, uint32_t bits) {
    return _mm256_srli_epi32(a, (int)bits);
}

WIDE_INLINE wf wi_to_float(wi a) {
    return _mm256_cvtepi32_ps(a);
}

#endif
