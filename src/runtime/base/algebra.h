/* Single vectors, quaternions and matrices in floats, with the same bits on every platform. */
#ifndef ULNA_ALGEBRA_H
#define ULNA_ALGEBRA_H

#include "runtime/base/strict_float.h"
#include "ulna/base.h"

#include <math.h>

#define ULNA_QUAT_IDENTITY ((ulna_quat){0, 0, 0, 1})
#define ULNA_TRANSFORM_IDENTITY ((ulna_transform){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}})
#define ULNA_MATRIX_IDENTITY ((ulna_matrix){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}})

/* A squared length under this has no usable direction. */
#define ULNA_TINY 1e-30F

static inline ulna_vec3 vec3_add(ulna_vec3 a, ulna_vec3 b) {
    return (ulna_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline ulna_vec3 vec3_sub(ulna_vec3 a, ulna_vec3 b) {
    return (ulna_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline ulna_vec3 vec3_scale(ulna_vec3 v, float factor) {
    return (ulna_vec3){v.x * factor, v.y * factor, v.z * factor};
}

/* Component by component. */
static inline ulna_vec3 vec3_mul(ulna_vec3 a, ulna_vec3 b) {
    return (ulna_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline bool vec3_is_zero(ulna_vec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

/* Unlike fminf and fmaxf, these are one instruction. If either is NaN, they give `b`. */
static inline float float_min(float a, float b) {
    return a < b ? a : b;
}

static inline float float_max(float a, float b) {
    return a > b ? a : b;
}

/* NaN gives `low`. */
static inline float float_clamp(float value, float low, float high) {
    const float raised = value > low ? value : low;
    return raised < high ? raised : high;
}

static inline ulna_vec3 vec3_min(ulna_vec3 a, ulna_vec3 b) {
    return (ulna_vec3){float_min(a.x, b.x), float_min(a.y, b.y), float_min(a.z, b.z)};
}

static inline ulna_vec3 vec3_max(ulna_vec3 a, ulna_vec3 b) {
    return (ulna_vec3){float_max(a.x, b.x), float_max(a.y, b.y), float_max(a.z, b.z)};
}

static inline float vec3_dot(ulna_vec3 a, ulna_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline ulna_vec3 vec3_cross(ulna_vec3 a, ulna_vec3 b) {
    return (ulna_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float vec3_length(ulna_vec3 v) {
    return sqrtf(vec3_dot(v, v));
}

static inline float vec3_distance(ulna_vec3 a, ulna_vec3 b) {
    return vec3_length(vec3_sub(a, b));
}

static inline ulna_vec3 vec3_normalize_or(ulna_vec3 v, ulna_vec3 fallback) {
    const float squared = vec3_dot(v, v);
    return squared > ULNA_TINY && squared <= FLT_MAX ? vec3_scale(v, 1 / sqrtf(squared)) : fallback;
}

static inline float quat_dot(ulna_quat a, ulna_quat b) {
    return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w);
}

static inline ulna_quat quat_add(ulna_quat a, ulna_quat b) {
    return (ulna_quat){a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}

static inline ulna_quat quat_sub(ulna_quat a, ulna_quat b) {
    return (ulna_quat){a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w};
}

static inline ulna_quat quat_scale(ulna_quat q, float factor) {
    return (ulna_quat){q.x * factor, q.y * factor, q.z * factor, q.w * factor};
}

static inline ulna_quat quat_conjugate(ulna_quat q) {
    return (ulna_quat){-q.x, -q.y, -q.z, q.w};
}

/* A quaternion without a direction becomes no rotation. */
static inline ulna_quat quat_normalize(ulna_quat q) {
    const float squared = quat_dot(q, q);
    return squared > ULNA_TINY && squared <= FLT_MAX ? quat_scale(q, 1 / sqrtf(squared))
                                                     : ULNA_QUAT_IDENTITY;
}

/*
 * Clears components far below a unit quaternion's precision. Exporters leave such dust, and its
 * squares are denormals, which are slow. Negative zeros go too, so that a product with the
 * identity keeps every bit.
 */
static inline ulna_quat quat_tidy(ulna_quat q) {
    const float dust = 0x1p-30F;
    return (ulna_quat){fabsf(q.x) < dust ? 0 : q.x, fabsf(q.y) < dust ? 0 : q.y,
                       fabsf(q.z) < dust ? 0 : q.z, fabsf(q.w) < dust ? 0 : q.w};
}

/* `b` acts first. */
static inline ulna_quat quat_mul(ulna_quat a, ulna_quat b) {
    return (ulna_quat){(a.w * b.x + a.x * b.w) + (a.y * b.z - a.z * b.y),
                       (a.w * b.y + a.y * b.w) + (a.z * b.x - a.x * b.z),
                       (a.w * b.z + a.z * b.w) + (a.x * b.y - a.y * b.x),
                       (a.w * b.w - a.x * b.x) - (a.y * b.y + a.z * b.z)};
}

static inline ulna_vec3 quat_rotate(ulna_quat q, ulna_vec3 v) {
    const ulna_vec3 axis = {q.x, q.y, q.z};
    const ulna_vec3 twice = vec3_scale(vec3_cross(axis, v), 2);
    return vec3_add(vec3_add(v, vec3_scale(twice, q.w)), vec3_cross(axis, twice));
}

static inline ulna_vec3 matrix_column(const ulna_matrix *matrix, int column) {
    return (ulna_vec3){matrix->m[0][column], matrix->m[1][column], matrix->m[2][column]};
}

static inline ulna_vec3 matrix_apply_direction(const ulna_matrix *matrix, ulna_vec3 v) {
    const float(*m)[4] = matrix->m;
    return (ulna_vec3){m[0][0] * v.x + m[0][1] * v.y + m[0][2] * v.z,
                       m[1][0] * v.x + m[1][1] * v.y + m[1][2] * v.z,
                       m[2][0] * v.x + m[2][1] * v.y + m[2][2] * v.z};
}

static inline ulna_vec3 matrix_apply_point(const ulna_matrix *matrix, ulna_vec3 point) {
    return vec3_add(matrix_apply_direction(matrix, point), matrix_column(matrix, 3));
}

static inline float matrix_determinant(const ulna_matrix *matrix) {
    return vec3_dot(vec3_cross(matrix_column(matrix, 0), matrix_column(matrix, 1)),
                    matrix_column(matrix, 2));
}

/* These two give the bits of the model-space kernel. In a product, `b` acts first. */
ulna_matrix ulna_matrix_from_transform(const ulna_transform *transform);
ulna_matrix ulna_matrix_mul(const ulna_matrix *a, const ulna_matrix *b);

/* False, with `inverse` untouched, if the matrix is singular. */
bool ulna_matrix_invert(const ulna_matrix *matrix, ulna_matrix *inverse);

/*
 * Splits a matrix, dropping any shear. `hint` settles what the matrix leaves open: which axes
 * are negative, and the direction of axes that have no length.
 */
ulna_transform ulna_matrix_to_transform(const ulna_matrix *matrix, const ulna_transform *hint);

/* The rotation that takes the unit axes to these, which are orthonormal and right-handed. */
ulna_quat ulna_quat_from_axes(ulna_vec3 x, ulna_vec3 y, ulna_vec3 z);

#endif
