/*
 * Widening packed integers, for each back end of wide.h.
 *
 * wi_unpack reads WIDE signed fields of `width` bits from a row, starting at field `first` (a
 * multiple of WIDE). Fields lie end to end from the lowest bit, and a width of 0 gives zeros. It
 * is right for widths up to 18, and for 20 and 24; up to 31 it is at least safe. It may read
 * ULNA_UNPACK_REACH bytes from the start of the row.
 */
#ifndef ULNA_WIDE_UNPACK_H
#define ULNA_WIDE_UNPACK_H

#include "runtime/simd/bit_fields.h"
#include "runtime/simd/wide.h"

/* Tables have an entry for each width, and in it a number for each lane. */
#define UNPACK_QUAD(f, w, n) f(w, n), f(w, (n) + 1), f(w, (n) + 2), f(w, (n) + 3)
#define UNPACK_4(entry, w) entry(w), entry((w) + 1), entry((w) + 2), entry((w) + 3)
#define UNPACK_16(entry, w)                                                                        \
    UNPACK_4(entry, w), UNPACK_4(entry, (w) + 4), UNPACK_4(entry, (w) + 8),                        \
        UNPACK_4(entry, (w) + 12)

#if defined(ULNA_WIDE_AVX512)

#define UNPACK_WORDS(w, n) ((w) * (n) / 16 * 0x10001 + 0x10000)
#define UNPACK_LEFT(w, n) (32 - (w) - (w) * (n) % 16)
#define UNPACK_LANES(f, w)                                                                         \
    { UNPACK_QUAD(f, w, 0), UNPACK_QUAD(f, w, 4), UNPACK_QUAD(f, w, 8), UNPACK_QUAD(f, w, 12) }
#define UNPACK_ENTRY(w)                                                                            \
    { UNPACK_LANES(UNPACK_WORDS, w), UNPACK_LANES(UNPACK_LEFT, w) }

WIDE_INLINE wi wi_unpack(const uint8_t *row, uint32_t first, size_t width) {
    static const _Alignas(64)
        int32_t table[32][2][WIDE] = {UNPACK_16(UNPACK_ENTRY, 0), UNPACK_16(UNPACK_ENTRY, 16)};
    (void)first;
    const wi words = _mm512_permutexvar_epi16(wi_load(table[width][0]), wi_load(row));
    /* Lane 0 starts at bit 0, so its left shift is also every lane's right shift. */
    return _mm512_srav_epi32(_mm512_sllv_epi32(words, wi_load(table[width][1])),
                             _mm512_set1_epi32(table[width][1][0]));
}

WIDE_INLINE wi wi_load_bytes(const uint8_t *from) {
    return _mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)from));
}

WIDE_INLINE wf wf_from_bits(wi a) {
    return _mm512_castsi512_ps(a);
}

#elif defined(ULNA_WIDE_AVX2)

/* The second quad is loaded from the byte that it starts in. */
#define UNPACK_BIT(w, n) ((n) / 4 * (4 * (w) % 8) + (n) % 4 * (w))
#define UNPACK_BYTES(w, n) (UNPACK_BIT(w, n) / 8 * 0x01010101 + 0x03020100)
#define UNPACK_LEFT(w, n) (32 - (w)-UNPACK_BIT(w, n) % 8)
#define UNPACK_LANES(f, w)                                                                         \
    { UNPACK_QUAD(f, w, 0), UNPACK_QUAD(f, w, 4) }
#define UNPACK_ENTRY(w)                                                                            \
    { UNPACK_LANES(UNPACK_BYTES, w), UNPACK_LANES(UNPACK_LEFT, w) }

WIDE_INLINE wi wi_unpack(const uint8_t *row, uint32_t first, size_t width) {
    static const _Alignas(64)
        int32_t table[32][2][WIDE] = {UNPACK_16(UNPACK_ENTRY, 0), UNPACK_16(UNPACK_ENTRY, 16)};
    const uint8_t *start = row + first / 8 * width;
    const wi quads = _mm256_loadu2_m128i((const void *)(start + width / 2), (const void *)start);
    const wi bytes = _mm256_shuffle_epi8(quads, wi_load(table[width][0]));
    return _mm256_srav_epi32(_mm256_sllv_epi32(bytes, wi_load(table[width][1])),
                             _mm256_set1_epi32(table[width][1][0]));
}

WIDE_INLINE wi wi_load_bytes(const uint8_t *from) {
    return _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)from));
}

WIDE_INLINE wf wf_from_bits(wi a) {
    return _mm256_castsi256_ps(a);
}

#elif defined(ULNA_WIDE_SSE2)

/* Without shifts by lane, each half holds two fields and is shifted once for each of them. */
WIDE_INLINE wi wi_unpack(const uint8_t *row, uint32_t first, size_t width) {
    const wi pairs = _mm_set_epi64x((int64_t)ulna_bits_at(row, (first + 2) * width),
                                    (int64_t)ulna_bits_at(row, first * width));
    const wi spare = _mm_cvtsi32_si128((int)(32 - width));
    const wi even = _mm_sll_epi64(pairs, spare), odd = _mm_sll_epi64(even, spare);
    const wi low = _mm_set1_epi64x(UINT32_MAX);
    return _mm_sra_epi32(wi_or(wi_and(low, even), _mm_andnot_si128(low, odd)), spare);
}

WIDE_INLINE wi wi_load_bytes(const uint8_t *from) {
    const wi zero = _mm_setzero_si128();
    return _mm_unpacklo_epi16(_mm_unpacklo_epi8(_mm_loadu_si32(from), zero), zero);
}

WIDE_INLINE wf wf_from_bits(wi a) {
    return _mm_castsi128_ps(a);
}

#elif defined(ULNA_WIDE_NEON) || defined(ULNA_WIDE_WASM)

/* A quad starts at bit 0 or 4 of a byte: lanes 0 to 3 of a table are for the one, 4 to 7 the other.
 */
#define UNPACK_BIT(w, n) ((n) / 4 * 4 + (n) % 4 * (w))
#define UNPACK_BYTES(w, n) (UNPACK_BIT(w, n) / 8 * 0x01010101 + 0x03020100)
#define UNPACK_LEFT(w, n) (32 - (w)-UNPACK_BIT(w, n) % 8)
#define UNPACK_LANES(f, w)                                                                         \
    { UNPACK_QUAD(f, w, 0), UNPACK_QUAD(f, w, 4) }

#ifdef ULNA_WIDE_NEON

#define UNPACK_ENTRY(w)                                                                            \
    { UNPACK_LANES(UNPACK_BYTES, w), UNPACK_LANES(UNPACK_LEFT, w) }

WIDE_INLINE wi wi_unpack(const uint8_t *row, uint32_t first, size_t width) {
    static const _Alignas(64)
        int32_t table[32][2][8] = {UNPACK_16(UNPACK_ENTRY, 0), UNPACK_16(UNPACK_ENTRY, 16)};
    const size_t bit = first * width;
    const uint8x16_t places = vreinterpretq_u8_s32(vld1q_s32(table[width][0] + bit % 8));
    const int32x4_t bytes = vreinterpretq_s32_u8(vqtbl1q_u8(vld1q_u8(row + bit / 8), places));
    const int32x4_t high = vshlq_s32(bytes, vld1q_s32(table[width][1] + bit % 8));
    return vreinterpretq_u32_s32(vshlq_s32(high, vdupq_n_s32((int32_t)width - 32)));
}

WIDE_INLINE wi wi_load_bytes(const uint8_t *from) {
    uint32_t bytes;
    memcpy(&bytes, from, sizeof bytes);
    return vmovl_u16(vget_low_u16(vmovl_u8(vreinterpret_u8_u32(vdup_n_u32(bytes)))));
}

WIDE_INLINE wf wf_from_bits(wi a) {
    return vreinterpretq_f32_u32(a);
}

#else

/* There are no shifts by lane, so a product shifts left. */
#define UNPACK_FACTOR(w, n) ((uint32_t)(UINT64_C(1) << (UNPACK_LEFT(w, n) & 63)))
#define UNPACK_ENTRY(w)                                                                            \
    { UNPACK_LANES(UNPACK_BYTES, w), UNPACK_LANES(UNPACK_FACTOR, w) }

WIDE_INLINE wi wi_unpack(const uint8_t *row, uint32_t first, size_t width) {
    static const _Alignas(64)
        uint32_t table[32][2][8] = {UNPACK_16(UNPACK_ENTRY, 0), UNPACK_16(UNPACK_ENTRY, 16)};
    const size_t bit = first * width;
    const wi bytes = wasm_i8x16_swizzle(wi_load(row + bit / 8), wi_load(table[width][0] + bit % 8));
    return wasm_i32x4_shr(wasm_i32x4_mul(bytes, wi_load(table[width][1] + bit % 8)),
                          (uint32_t)(32 - width));
}

WIDE_INLINE wi wi_load_bytes(const uint8_t *from) {
    return wasm_u32x4_extend_low_u16x8(wasm_u16x8_extend_low_u8x16(wasm_v128_load32_zero(from)));
}

WIDE_INLINE wf wf_from_bits(wi a) {
    return a;
}

#endif

#else

static inline wi wi_unpack(const uint8_t *row, uint32_t first, size_t width) {
    WIDE_EACH(i, ulna_field_at(row, first + (uint32_t)n, width));
}

/* One unsigned byte to a lane. */
static inline wi wi_load_bytes(const uint8_t *from) {
    WIDE_EACH(u, from[n]);
}

static inline wf wf_from_bits(wi a) {
    return a;
}

#endif

#endif
