/* wide.h on the NEON of 64-bit Arm, which has true division and keeps denormals. */
#ifndef ULNA_WIDE_NEON_H
#define ULNA_WIDE_NEON_H

#include <arm_neon.h>

#define WIDE 4
#define ULNA_KERNEL(name) name##_neon

typedef float32x4_t wf;
typedef uint32x4_t wi;
typedef uint32x4_t wm;

WIDE_INLINE wf wf_load(const float *from) {
    return vld1q_f32(from);
}

WIDE_INLINE void wf_store(float *to, wf a) {
    vst1q_f32(to, a);
}

WIDE_INLINE wf wf_splat(float value) {
    return vdupq_n_f32(value);
}

WIDE_INLINE wf wf_add(wf a, wf b) {
    return vaddq_f32(a, b);
}

WIDE_INLINE wf wf_sub(wf a, wf b) {
    return vsubq_f32(a, b);
}

WIDE_INLINE wf wf_mul(wf a, wf b) {
    return vmulq_f32(a, b);
}

WIDE_INLINE wf wf_div(wf a, wf b) {
    return vdivq_f32(a, b);
}

/* NEON's own minimum and maximum treat NaN and the two zeros otherwise. */
WIDE_INLINE wf wf_min(wf a, wf b) {
    return vbslq_f32(vcltq_f32(a, b), a, b);
}

WIDE_INLINE wf wf_max(wf a, wf b) {
    return vbslq_f32(vcgtq_f32(a, b), a, b);
}

WIDE_INLINE wf wf_and(wf a, wf b) {
    return vreinterpretq_f32_u32(vandq_u32(vreinterpretq_u32_f32(a), vreinterpretq_u32_f32(b)));
}

WIDE_INLINE wf wf_xor(wf a, wf b) {
    return vreinterpretq_f32_u32(veorq_u32(vreinterpretq_u32_f32(a), vreinterpretq_u32_f32(b)));
}

WIDE_INLINE wf wf_sqrt(wf a) {
    return vsqrtq_f32(a);
}

WIDE_INLINE wm wf_less(wf a, wf b) {
    return vcltq_f32(a, b);
}

WIDE_INLINE wm wf_equal(wf a, wf b) {
    return vceqq_f32(a, b);
}

WIDE_INLINE wf wf_select(wm mask, wf yes, wf no) {
    return vbslq_f32(mask, yes, no);
}

WIDE_INLINE uint32_t wm_bits(wm mask) {
    static const uint32_t bits[WIDE] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(mask, vld1q_u32(bits)));
}

WIDE_INLINE wf wf_zip_low(wf a, wf b) {
    return vzip1q_f32(a, b);
}

WIDE_INLINE wf wf_zip_high(wf a, wf b) {
    return vzip2q_f32(a, b);
}

WIDE_INLINE wf wf_repeat_quad(const float *from) {
    return wf_load(from);
}

#if defined(__clang__) || (defined(__GNUC__) && __GNUC__ >= 12)
#define wf_shuffle_quads(a, b, a0, a1, b2, b3)                                                     \
    __builtin_shufflevector(a, b, a0, a1, (b2) + 4, (b3) + 4)
#else
#define wf_shuffle_quads(a, b, a0, a1, b2, b3)                                                     \
    vcombine_f32(vcopy_laneq_f32(vdup_laneq_f32(a, a0), 1, a, a1),                                 \
                 vcopy_laneq_f32(vdup_laneq_f32(b, b2), 1, b, b3))
#endif

WIDE_INLINE wf wf_load_quads(const float *from, int count) {
    (void)count;
    return wf_load(from);
}

WIDE_INLINE void wf_store_quads(float *to, wf a, int count) {
    (void)count;
    wf_store(to, a);
}

WIDE_INLINE wi wi_load(const void *from) {
    return vreinterpretq_u32_u8(vld1q_u8(from));
}

WIDE_INLINE void wi_store(void *to, wi a) {
    vst1q_u8(to, vreinterpretq_u8_u32(a));
}

WIDE_INLINE wi wi_splat(uint32_t value) {
    return vdupq_n_u32(value);
}

WIDE_INLINE wi wi_add(wi a, wi b) {
    return vaddq_u32(a, b);
}

WIDE_INLINE wi wi_sub(wi a, wi b) {
    return vsubq_u32(a, b);
}

WIDE_INLINE wi wi_and(wi a, wi b) {
    return vandq_u32(a, b);
}

WIDE_INLINE wi wi_or(wi a, wi b) {
    return vorrq_u32(a, b);
}

WIDE_INLINE wi wi_xor(wi a, wi b) {
    return veorq_u32(a, b);
}

WIDE_INLINE wi wi_shift_left(wi a, uint32_t bits) {
    return vshlq_u32(a, vdupq_n_s32((int32_t)bits));
}

WIDE_INLINE wi wi_shift_right(wi a, uint32_t bits) {
    return vshlq_u32(a, vdupq_n_s32(-(int32_t)bits));
}

WIDE_INLINE wf wi_to_float(wi a) {
    return vcvtq_f32_s32(vreinterpretq_s32_u32(a));
}

#endif
