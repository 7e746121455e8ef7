#include "fixed.h"

uint32_t ulna_psx_fraction(uint32_t part, uint32_t whole) {
    while (whole > UINT16_MAX) {
        part /= 2;
        whole /= 2;
    }
    return (part << 16) / whole;
}

static uint32_t squared_length(const int16_t quaternion[4]) {
    uint32_t sum = 0;
    for (uint32_t i = 0; i < 4; i++) {
        sum += (uint32_t)(quaternion[i] * quaternion[i]);
    }
    return sum;
}

/* Twice `products` over the squared length, whose reciprocal has 39 bits of fraction. */
static int16_t rotation_term(int32_t products, int32_t reciprocal) {
    return (int16_t)(((int64_t)products * reciprocal + (1 << 25)) >> 26);
}

ulna_psx_matrix ulna_psx_rotation_matrix(const int16_t quaternion[4]) {
    const uint32_t length = squared_length(quaternion) >> 8;
    const int32_t reciprocal = length > 1 ? (int32_t)((0x80000000 + length / 2) / length) : 0;
    ulna_psx_matrix matrix;
    for (uint32_t i = 0, j = 1, k = 2; i < 3; j = k, k = i++) {
        const int32_t a = quaternion[j], b = quaternion[k];
        const int32_t twist = quaternion[i] * quaternion[3];
        matrix.m[i][i] = (int16_t)(ULNA_PSX_ONE - rotation_term(a * a + b * b, reciprocal));
        matrix.m[j][k] = rotation_term(a * b - twist, reciprocal);
        matrix.m[k][j] = rotation_term(a * b + twist, reciprocal);
        matrix.t[i] = 0;
    }
    return matrix;
}

ulna_psx_matrix ulna_psx_matrix_multiply(const ulna_psx_matrix *outer,
                                         const ulna_psx_matrix *inner) {
    ulna_psx_matrix product;
    for (uint32_t row = 0; row < 3; row++) {
        const int16_t *factors = outer->m[row];
        for (uint32_t i = 0; i < 3; i++) {
            product.m[row][i] =
                psx_narrow(psx_dot(factors, inner->m[0][i], inner->m[1][i], inner->m[2][i]));
        }
        product.t[row] =
            psx_narrow(psx_dot(factors, inner->t[0], inner->t[1], inner->t[2]) + outer->t[row]);
    }
    return product;
}

/* A matrix as six words, since a load costs the same for one number as for two. */
typedef uint32_t __attribute__((may_alias)) number_pair;

static int32_t blend_number(int32_t from, int32_t to, int32_t share) {
    return from + ((share * (to - from) + ULNA_PSX_ONE / 2) >> 12);
}

void ulna_psx_matrix_blend(ulna_psx_matrix *out, const ulna_psx_matrix *from,
                           const ulna_psx_matrix *to, uint32_t weight, uint32_t count) {
    const int32_t share = (int32_t)(weight + 8) >> 4;
    const number_pair *first = (const number_pair *)from, *second = (const number_pair *)to;
    for (number_pair *pair = (number_pair *)out; pair != (number_pair *)(out + count); pair++) {
        const int32_t a = (int32_t)*first++, b = (int32_t)*second++;
        const int32_t low = blend_number((int16_t)a, (int16_t)b, share);
        *pair = psx_pair(low, blend_number(a >> 16, b >> 16, share));
    }
}

static int32_t blend_wide(int32_t from, int32_t to, uint32_t weight) {
    return from + (int32_t)(((int64_t)(to - from) * (int32_t)weight + 0x8000) >> 16);
}

static int32_t square_root(uint32_t square) {
    uint32_t root = 0;
    for (uint32_t bit = 1U << 15; bit; bit >>= 1) {
        root |= (root | bit) * (root | bit) <= square ? bit : 0;
    }
    return (int32_t)root;
}

static void blend_rotation(int16_t out[4], const int16_t from[4], const int16_t to[4],
                           uint32_t weight) {
    int32_t agreement = 0;
    for (uint32_t i = 0; i < 4; i++) {
        agreement += from[i] * to[i];
    }
    for (uint32_t i = 0; i < 4; i++) {
        out[i] = (int16_t)blend_wide(from[i], agreement < 0 ? -to[i] : to[i], weight);
    }
    const int32_t length = square_root(squared_length(out));
    for (uint32_t i = 0; length && i < 4; i++) {
        out[i] = (int16_t)(out[i] * ULNA_PSX_ONE / length);
    }
}

ulna_psx_transform ulna_psx_transform_blend(const ulna_psx_transform *from,
                                            const ulna_psx_transform *to, uint32_t weight) {
    ulna_psx_transform blend;
    for (uint32_t axis = 0; axis < 3; axis++) {
        blend.position[axis] = blend_wide(from->position[axis], to->position[axis], weight);
        blend.scale[axis] = blend_wide(from->scale[axis], to->scale[axis], weight);
    }
    blend_rotation(blend.rotation, from->rotation, to->rotation, weight);
    return blend;
}
