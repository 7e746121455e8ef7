/* wide.h on WebAssembly's 128-bit SIMD. The relaxed instructions vary by host, so none is used. */
#ifndef ULNA_WIDE_WASM_H
#define ULNA_WIDE_WASM_H

#include <wasm_simd128.h>

#define WIDE 4
#define ULNA_KERNEL(name) name##_wasm

typedef v128_t wf;
typedef v128_t wi;
typedef v128_t wm;

WIDE_INLINE wf wf_load(const float *from) {
    return wasm_v128_load(from);
}

WIDE_INLINE void wf_store(float *to, wf a) {
    wasm_v128_store(to, a);
}

WIDE_INLINE wf wf_splat(float value) {
    return wasm_f32x4_splat(value);
}

WIDE_INLINE wf wf_add(wf a, wf b) {
    return wasm_f32x4_add(a, b);
}

WIDE_INLINE wf wf_sub(wf a, wf b) {
    return wasm_f32x4_sub(a, b);
}

WIDE_INLINE wf wf_mul(wf a, wf b) {
    return wasm_f32x4_mul(a, b);
}

WIDE_INLINE wf wf_div(wf a, wf b) {
    return wasm_f32x4_div(a, b);
}

/* pmin and pmax give their first operand on a tie or a NaN. */
WIDE_INLINE wf wf_min(wf a, wf b) {
    return wasm_f32x4_pmin(b, a);
}

WIDE_INLINE wf wf_max(wf a, wf b) {
    return wasm_f32x4_pmax(b, a);
}

WIDE_INLINE wf wf_and(wf a, wf b) {
    return wasm_v128_and(a, b);
}

WIDE_INLINE wf wf_xor(wf a, wf b) {
    return wasm_v128_xor(a, b);
}

WIDE_INLINE wf wf_sqrt(wf a) {
    return wasm_f32x4_sqrt(a);
}

WIDE_INLINE wm wf_less(wf a, wf b) {
    return wasm_f32x4_lt(a, b);
}

WIDE_INLINE wm wf_equal(wf a, wf b) {
    return wasm_f32x4_eq(a, b);
}

WIDE_INLINE wf wf_select(wm mask, wf yes, wf no) {
    return wasm_v128_bitselect(yes, no, mask);
}

WIDE_INLINE uint32_t wm_bits(wm mask) {
    return (uint32_t)wasm_i32x4_bitmask(mask);
}

WIDE_INLINE wf wf_zip_low(wf a, wf b) {
    return wasm_i32x4_shuffle(a, b, 0, 4, 1, 5);
}

WIDE_INLINE wf wf_zip_high(wf a, wf b) {
    return wasm_i32x4_shuffle(a, b, 2, 6, 3, 7);
}

WIDE_INLINE wf wf_repeat_quad(const float *from) {
    return wf_load(from);
}

#define wf_shuffle_quads(a, b, a0, a1, b2, b3) wasm_i32x4_shuffle(a, b, a0, a1, (b2) + 4, (b3) + 4)

WIDE_INLINE wf wf_load_quads(const float *from, int count) {
    (void)count;
    return wf_load(from);
}

WIDE_INLINE void wf_store_quads(float *to, wf a, int count) {
    (void)count;
    wf_store(to, a);
}

WIDE_INLINE wi wi_load(const void *from) {
    return wasm_v128_load(from);
}

WIDE_INLINE void wi_store(void *to, wi a) {
    wasm_v128_store(to, a);
}

WIDE_INLINE wi wi_splat(uint32_t value) {
    return wasm_u32x4_splat(value);
}

WIDE_INLINE wi wi_add(wi a, wi b) {
    return wasm_i32x4_add(a, b);
}

WIDE_INLINE wi wi_sub(wi a, wi b) {
    return wasm_i32x4_sub(a, b);
}

WIDE_INLINE wi wi_and(wi a, wi b) {
    return wasm_v128_and(a, b);
}

WIDE_INLINE wi wi_or(wi a, wi b) {
    return wasm_v128_or(a, b);
}

WIDE_INLINE wi wi_xor(wi a, wi b) {
    return wasm_v128_xor(a, b);
}

WIDE_INLINE wi wi_shift_left(wi a, uint32_t bits) {
    return wasm_i32x4_shl(a, bits);
}

WIDE_INLINE wi wi_shift_right(wi a, uint32_t bits) {
    return wasm_u32x4_shr(a, bits);
}

WIDE_INLINE wf wi_to_float(wi a) {
    return wasm_f32x4_convert_i32x4(a);
}

#endif
