#include "runtime/base/algebra.h"

#include "runtime/base/blob.h"

ulna_matrix ulna_matrix_from_transform(const ulna_transform *transform) {
    const ulna_quat q = transform->rotation;
    const ulna_vec3 s = transform->scale;
    const ulna_vec3 t = transform->translation;
    const float x2 = q.x + q.x, y2 = q.y + q.y, z2 = q.z + q.z;
    const float xx = q.x * x2, yy = q.y * y2, zz = q.z * z2;
    const float xy = q.x * y2, xz = q.x * z2, yz = q.y * z2;
    const float wx = q.w * x2, wy = q.w * y2, wz = q.w * z2;
    return (ulna_matrix){{{(1 - (yy + zz)) * s.x, (xy - wz) * s.y, (xz + wy) * s.z, t.x},
                          {(xy + wz) * s.x, (1 - (xx + zz)) * s.y, (yz - wx) * s.z, t.y},
                          {(xz - wy) * s.x, (yz + wx) * s.y, (1 - (xx + yy)) * s.z, t.z}}};
}

ulna_matrix ulna_matrix_mul(const ulna_matrix *a, const ulna_matrix *b) {
    ulna_matrix product;
    for (int row = 0; row < 3; row++) {
        const float *left = a->m[row];
        for (int column = 0; column < 4; column++) {
            product.m[row][column] = (left[0] * b->m[0][column] + left[1] * b->m[1][column]) +
                                     (left[2] * b->m[2][column] + (column == 3 ? left[3] : 0));
        }
    }
    return product;
}

bool ulna_matrix_invert(const ulna_matrix *matrix, ulna_matrix *inverse) {
    const float determinant = matrix_determinant(matrix);
    if (fabsf(determinant) < FLT_MIN) {
        return false;
    }
    ulna_matrix result;
    for (int row = 0; row < 3; row++) {
        const ulna_vec3 normal =
            vec3_cross(matrix_column(matrix, (row + 1) % 3), matrix_column(matrix, (row + 2) % 3));
        const ulna_vec3 axis = vec3_scale(normal, 1 / determinant);
        result.m[row][0] = axis.x;
        result.m[row][1] = axis.y;
        result.m[row][2] = axis.z;
        result.m[row][3] = -vec3_dot(axis, matrix_column(matrix, 3));
        if (!ulna_all_finite(result.m[row], 4)) {
            return false;
        }
    }
    *inverse = result;
    return true;
}

ulna_quat ulna_quat_from_axes(ulna_vec3 x, ulna_vec3 y, ulna_vec3 z) {
    /* Each candidate is the quaternion times one of its components; the largest is the safest. */
    const ulna_quat candidates[4] = {{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
                                     {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                                     {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                                     {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
    const float sizes[4] = {candidates[0].x, candidates[1].y, candidates[2].z, candidates[3].w};
    int best = 3;
    for (int i = 0; i < 3; i++) {
        best = sizes[i] > sizes[best] ? i : best;
    }
    return quat_normalize(candidates[best]);
}

/* The part of `v` square to the unit vector `axis`, at length 1, or else `fallback`. */
static ulna_vec3 square_to(ulna_vec3 axis, ulna_vec3 v, ulna_vec3 fallback) {
    const ulna_vec3 rest = vec3_sub(v, vec3_scale(axis, vec3_dot(axis, v)));
    return vec3_dot(rest, rest) > 1e-8F * vec3_dot(v, v) ? vec3_normalize_or(rest, fallback)
                                                         : fallback;
}

ulna_transform ulna_matrix_to_transform(const ulna_matrix *matrix, const ulna_transform *hint) {
    float scales[3] = {hint->scale.x, hint->scale.y, hint->scale.z};
    const ulna_vec3 units[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const bool hint_mirrors = ((scales[0] < 0) != (scales[1] < 0)) != (scales[2] < 0);
    const float determinant = matrix_determinant(matrix);
    if (determinant != 0 && hint_mirrors != (determinant < 0)) {
        scales[0] = scales[0] < 0 ? 1 : -1;
    }

    ulna_vec3 axes[3];
    ulna_vec3 hinted[3];
    for (int i = 0; i < 3; i++) {
        const float sign = scales[i] < 0 ? -1 : 1;
        axes[i] = vec3_scale(matrix_column(matrix, i), sign);
        scales[i] = sign * vec3_length(axes[i]);
        hinted[i] = quat_rotate(hint->rotation, units[i]);
    }

    /* The two longest axes fix the frame. */
    int first = 0;
    for (int i = 1; i < 3; i++) {
        first = fabsf(scales[i]) > fabsf(scales[first]) ? i : first;
    }
    const int next = (first + 1) % 3, last = (first + 2) % 3;
    const int second = fabsf(scales[last]) > fabsf(scales[next]) ? last : next;
    const int third = 3 - first - second;
    axes[first] = vec3_normalize_or(axes[first], hinted[first]);
    const ulna_vec3 spare = square_to(axes[first], hinted[second], hinted[third]);
    axes[second] = square_to(axes[first], axes[second], spare);
    axes[third] = vec3_cross(axes[(third + 1) % 3], axes[(third + 2) % 3]);
    return (ulna_transform){matrix_column(matrix, 3),
                            ulna_quat_from_axes(axes[0], axes[1], axes[2]),
                            {scales[0], scales[1], scales[2]}};
}
