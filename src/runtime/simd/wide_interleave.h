/* Between lanes and memory that keeps each item's components together. */
#ifndef ULNA_WIDE_INTERLEAVE_H
#define ULNA_WIDE_INTERLEAVE_H

#include "runtime/simd/wide_algebra.h"

/* Within each quad: x0 y0 z0 x1, then y1 z1 x2 y2, then z2 x3 y3 z3. */
WIDE_INLINE void wvec3_pack_quads(wvec3 v, wf packed[3]) {
    const wf x02_y02 = wf_shuffle_quads(v.x, v.y, 0, 2, 0, 2);
    const wf y13_z13 = wf_shuffle_quads(v.y, v.z, 1, 3, 1, 3);
    const wf z02_x13 = wf_shuffle_quads(v.z, v.x, 0, 2, 1, 3);
    packed[0] = wf_shuffle_quads(x02_y02, z02_x13, 0, 2, 0, 2);
    packed[1] = wf_shuffle_quads(y13_z13, x02_y02, 0, 2, 1, 3);
    packed[2] = wf_shuffle_quads(z02_x13, y13_z13, 1, 3, 1, 3);
}

/*
 * wf_gather_quads reads quad q from `from[4 * q] + offset`, and wf_scatter_quads writes it to
 * `to + 16 * q`. wvec3_store_packed writes x, y and z for each lane in turn.
 */
#if defined(ULNA_WIDE_AVX512)

WIDE_INLINE wf wf_gather_quads(const float *const *from, size_t offset) {
    wf a = _mm512_broadcast_f32x4(_mm_loadu_ps(from[0] + offset));
    a = _mm512_insertf32x4(a, _mm_loadu_ps(from[4] + offset), 1);
    a = _mm512_insertf32x4(a, _mm_loadu_ps(from[8] + offset), 2);
    return _mm512_insertf32x4(a, _mm_loadu_ps(from[12] + offset), 3);
}

WIDE_INLINE void wf_scatter_quads(float *to, wf a) {
    _mm_storeu_ps(to, _mm512_castps512_ps128(a));
    _mm_storeu_ps(to + 16, _mm512_extractf32x4_ps(a, 1));
    _mm_storeu_ps(to + 32, _mm512_extractf32x4_ps(a, 2));
    _mm_storeu_ps(to + 48, _mm512_extractf32x4_ps(a, 3));
}

WIDE_INLINE void wvec3_store_packed(float *to, wvec3 v) {
    /* Each output's vertex, plus 16 where it is a y. */
    static const int32_t sources[3][WIDE] = {
        {0, 16, 0, 1, 17, 1, 2, 18, 2, 3, 19, 3, 4, 20, 4, 5},
        {21, 5, 6, 22, 6, 7, 23, 7, 8, 24, 8, 9, 25, 9, 10, 26},
        {10, 11, 27, 11, 12, 28, 12, 13, 29, 13, 14, 30, 14, 15, 31, 15}};
    static const wm is_z[3] = {0x4924, 0x2492, 0x9249};
    WIDE_UNROLL
    for (int i = 0; i < 3; i++) {
        const wi source = wi_load(sources[i]);
        const wf xy = _mm512_permutex2var_ps(v.x, source, v.y);
        wf_store(to + i * WIDE, _mm512_mask_permutexvar_ps(xy, is_z[i], source, v.z));
    }
}

#elif defined(ULNA_WIDE_AVX2)

WIDE_INLINE wf wf_gather_quads(const float *const *from, size_t offset) {
    return _mm256_set_m128(_mm_loadu_ps(from[4] + offset), _mm_loadu_ps(from[0] + offset));
}

WIDE_INLINE void wf_scatter_quads(float *to, wf a) {
    _mm_storeu_ps(to, _mm256_castps256_ps128(a));
    _mm_storeu_ps(to + 16, _mm256_extractf128_ps(a, 1));
}

WIDE_INLINE void wvec3_store_packed(float *to, wvec3 v) {
    wf q[3];
    wvec3_pack_quads(v, q);
    wf_store(to, _mm256_insertf128_ps(q[0], _mm256_castps256_ps128(q[1]), 1));
    wf_store(to + WIDE, _mm256_blend_ps(q[2], q[0], 0xF0));
    wf_store(to + 2 * WIDE, _mm256_permute2f128_ps(q[1], q[2], 0x31));
}

#else

WIDE_INLINE wf wf_gather_quads(const float *const *from, size_t offset) {
    return wf_load(from[0] + offset);
}

WIDE_INLINE void wf_scatter_quads(float *to, wf a) {
    wf_store(to, a);
}

WIDE_INLINE void wvec3_store_packed(float *to, wvec3 v) {
#ifdef ULNA_WIDE_NEON
    const float32x4x3_t components = {{v.x, v.y, v.z}};
    vst3q_f32(to, components);
#else
    wf q[3];
    wvec3_pack_quads(v, q);
    wf_store(to, q[0]);
    wf_store(to + WIDE, q[1]);
    wf_store(to + 2 * WIDE, q[2]);
#endif
}

#endif

/* Lane n is the four floats at `from[n]`. */
WIDE_INLINE wquat wquat_gather(const float *const from[WIDE]) {
    wf v[4] = {wf_gather_quads(from, 0), wf_gather_quads(from + 1, 0), wf_gather_quads(from + 2, 0),
               wf_gather_quads(from + 3, 0)};
    wf_transpose_quads(v);
    return (wquat){v[0], v[1], v[2], v[3]};
}

/* Writes x, y, z and w for each lane in turn. */
WIDE_INLINE void wvec4_store_packed(float *to, wvec3 v, wf w) {
    wf items[4] = {v.x, v.y, v.z, w};
    wf_transpose_quads(items);
    WIDE_UNROLL
    for (int i = 0; i < 4; i++) {
        wf_scatter_quads(to + 4 * i, items[i]);
    }
}

#endif
