/** Fixed-point arithmetic on matrices and transforms, on the CPU. */
#ifndef ULNA_PSX_FIXED_H
#define ULNA_PSX_FIXED_H

#include "base.h"

static inline int32_t psx_least(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static inline int32_t psx_most(int32_t a, int32_t b) {
    return a > b ? a : b;
}

static inline int32_t psx_apart(int32_t a, int32_t b) {
    return a > b ? a - b : b - a;
}

static inline int32_t psx_largest_scale(const int32_t scale[3]) {
    return psx_most(psx_apart(scale[0], 0),
                    psx_most(psx_apart(scale[1], 0), psx_apart(scale[2], 0)));
}

static inline int32_t psx_clamp(int32_t value, int32_t lowest, int32_t highest) {
    return value < lowest ? lowest : value > highest ? highest : value;
}

static inline int16_t psx_narrow(int32_t value) {
    return (int16_t)psx_clamp(value, INT16_MIN, INT16_MAX);
}

static inline uint32_t psx_pair(int32_t low, int32_t high) {
    return ((uint32_t)low & 0xFFFF) | (uint32_t)high << 16;
}

/** `count + step`, but no more than `limit`. */
static inline uint32_t psx_count_up(uint32_t count, uint32_t step, uint32_t limit) {
    return step < limit - count ? count + step : limit;
}

/** A row of a matrix times a vector, rounded. The result must fit in 32 bits. */
static inline int32_t psx_dot(const int16_t row[3], int32_t x, int32_t y, int32_t z) {
    const int64_t sum = (int64_t)row[0] * x + (int64_t)row[1] * y + (int64_t)row[2] * z;
    return (int32_t)((sum + ULNA_PSX_ONE / 2) >> 12);
}

/** `part / whole` in 65,536ths, for a part that is no more than the whole. */
ULNA_PSX_API uint32_t ulna_psx_fraction(uint32_t part, uint32_t whole);

/** The quaternion need not be of unit length; zero gives the identity. */
ULNA_PSX_API ulna_psx_matrix ulna_psx_rotation_matrix(const int16_t quaternion[4]);

/** Applies `inner`, then `outer`. Saturates. */
ULNA_PSX_API ulna_psx_matrix ulna_psx_matrix_multiply(const ulna_psx_matrix *outer,
                                                      const ulna_psx_matrix *inner);

/** Blends `count` matrices by `weight` 65,536ths. `out` may be either input. */
ULNA_PSX_API void ulna_psx_matrix_blend(ulna_psx_matrix *out, const ulna_psx_matrix *from,
                                        const ulna_psx_matrix *to, uint32_t weight, uint32_t count);

/** Blends by `weight` 65,536ths, turning the short way round. */
ULNA_PSX_API ulna_psx_transform ulna_psx_transform_blend(const ulna_psx_transform *from,
                                                         const ulna_psx_transform *to,
                                                         uint32_t weight);

#endif
