/* Vectors and rotations in double precision, so that a key is rounded only once. */
#ifndef ULNA_FBX_SPACE_H
#define ULNA_FBX_SPACE_H

#include "ulna/base.h"

#include <math.h>

#define FBX_DEGREE (3.14159265358979323846 / 180)

typedef struct fbx_vector {
    double v[3];
} fbx_vector;

/* A unit quaternion, xyzw. */
typedef struct fbx_rotation {
    double v[4];
} fbx_rotation;

enum { FBX_BATCH = 64 };

/* A batch of vectors or rotations, by component. */
typedef struct fbx_columns {
    double v[4][FBX_BATCH];
} fbx_columns;

#define FBX_ONES ((fbx_vector){{1, 1, 1}})
#define FBX_NO_ROTATION ((fbx_rotation){{0, 0, 0, 1}})

/* The first axis acts first. */
typedef enum fbx_order { FBX_XYZ, FBX_XZY, FBX_YZX, FBX_YXZ, FBX_ZXY, FBX_ZYX } fbx_order;

static inline fbx_vector fbx_add(fbx_vector a, fbx_vector b) {
    return (fbx_vector){{a.v[0] + b.v[0], a.v[1] + b.v[1], a.v[2] + b.v[2]}};
}

static inline fbx_vector fbx_times(fbx_vector a, fbx_vector b) {
    return (fbx_vector){{a.v[0] * b.v[0], a.v[1] * b.v[1], a.v[2] * b.v[2]}};
}

static inline fbx_vector fbx_scaled(fbx_vector a, double factor) {
    return fbx_times(a, (fbx_vector){{factor, factor, factor}});
}

static inline fbx_vector fbx_sub(fbx_vector a, fbx_vector b) {
    return fbx_add(a, fbx_scaled(b, -1));
}

static inline bool fbx_is_zero(fbx_vector a) {
    return a.v[0] == 0 && a.v[1] == 0 && a.v[2] == 0;
}

static inline double fbx_clamp(double value, double low, double high) {
    return value > low ? (value < high ? value : high) : low;
}

static inline ulna_vec3 fbx_to_vec3(fbx_vector a) {
    return (ulna_vec3){(float)a.v[0], (float)a.v[1], (float)a.v[2]};
}

static inline ulna_quat fbx_to_quat(fbx_rotation q) {
    return (ulna_quat){(float)q.v[0], (float)q.v[1], (float)q.v[2], (float)q.v[3]};
}

static inline fbx_rotation fbx_inverse(fbx_rotation q) {
    return (fbx_rotation){{-q.v[0], -q.v[1], -q.v[2], q.v[3]}};
}

/* `second` acts after `first`. */
static inline fbx_rotation fbx_compose(fbx_rotation second, fbx_rotation first) {
    const double *a = second.v, *b = first.v;
    return (fbx_rotation){{a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
                           a[3] * b[1] + a[1] * b[3] + a[2] * b[0] - a[0] * b[2],
                           a[3] * b[2] + a[2] * b[3] + a[0] * b[1] - a[1] * b[0],
                           a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2]}};
}

static inline void fbx_set_row(fbx_columns *columns, size_t row, const double *numbers, int count) {
    for (int i = 0; i < count; i++) {
        columns->v[i][row] = numbers[i];
    }
}

static inline fbx_vector fbx_vector_in(const fbx_columns *columns, size_t row) {
    return (fbx_vector){{columns->v[0][row], columns->v[1][row], columns->v[2][row]}};
}

static inline fbx_rotation fbx_rotation_in(const fbx_columns *columns, size_t row) {
    return (fbx_rotation){
        {columns->v[0][row], columns->v[1][row], columns->v[2][row], columns->v[3][row]}};
}

fbx_vector ulna_fbx_rotate(fbx_rotation q, fbx_vector vector);

/* Along the short arc. */
fbx_rotation ulna_fbx_slerp(fbx_rotation from, fbx_rotation to, double share);

/* Angles are degrees about x, y and z, in every order. The middle one comes back within ±90. */
fbx_rotation ulna_fbx_from_euler(fbx_vector angles, fbx_order order);
void ulna_fbx_from_eulers(const fbx_columns *angles, size_t count, fbx_order order,
                          fbx_columns *rotations);
fbx_vector ulna_fbx_to_euler(fbx_rotation q, fbx_order order);

#endif
