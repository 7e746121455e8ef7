#include "import/fbx/space.h"

/* Each order's axes, and 1 if they run cyclically or else -1. */
static const struct {
    int first, middle, last;
    double parity;
} orders[] = {[FBX_XYZ] = {0, 1, 2, 1},  [FBX_XZY] = {0, 2, 1, -1}, [FBX_YZX] = {1, 2, 0, 1},
              [FBX_YXZ] = {1, 0, 2, -1}, [FBX_ZXY] = {2, 0, 1, 1},  [FBX_ZYX] = {2, 1, 0, -1}};

fbx_vector ulna_fbx_rotate(fbx_rotation q, fbx_vector vector) {
    const fbx_rotation pure = {{vector.v[0], vector.v[1], vector.v[2], 0}};
    const fbx_rotation turned = fbx_compose(fbx_compose(q, pure), fbx_inverse(q));
    return (fbx_vector){{turned.v[0], turned.v[1], turned.v[2]}};
}

fbx_rotation ulna_fbx_slerp(fbx_rotation from, fbx_rotation to, double share) {
    const fbx_rotation whole = fbx_compose(fbx_inverse(from), to);
    const double *q = whole.v;
    const double sine = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2]);
    if (sine == 0) {
        return from;
    }
    const double angle = share * atan2(sine, fabs(q[3]));
    const double factor = copysign(sin(angle) / sine, q[3]);
    return fbx_compose(from,
                       (fbx_rotation){{q[0] * factor, q[1] * factor, q[2] * factor, cos(angle)}});
}

/*
 * The sine and cosine of half an angle, to about 1e-13. Unlike the C library's, these have no
 * branches, so that loops over them become vector code, and give the same bits on every platform.
 */
static inline void half_angle(double degrees, double *sine, double *cosine) {
    /* Adding and subtracting this rounds to a whole number. */
    const double rounder = 0x1.8p52;
    const double double_turns = (degrees * (1.0 / 720) + rounder) - rounder;
    /* Taylor's series for an eighth of the angle, which is then doubled twice. */
    const double x = (degrees - 720 * double_turns) * (FBX_DEGREE / 8), q = x * x, r = q * q;
    const double s =
        x * ((1 - q * (1.0 / 6)) +
             r * ((1.0 / 120 - q * (1.0 / 5040)) +
                  r * ((1.0 / 362880 - q * (1.0 / 39916800)) + r * (1.0 / 6227020800))));
    const double c = (1 - q * 0.5) + r * ((1.0 / 24 - q * (1.0 / 720)) +
                                          r * ((1.0 / 40320 - q * (1.0 / 3628800)) +
                                               r * (1.0 / 479001600 - q * (1.0 / 87178291200))));
    const double s2 = 2 * s * c, c2 = (c - s) * (c + s);
    *sine = 2 * s2 * c2;
    *cosine = (c2 - s2) * (c2 + s2);
}

void ulna_fbx_from_eulers(const fbx_columns *angles, size_t count, fbx_order order,
                          fbx_columns *rotations) {
    const int i = orders[order].first, j = orders[order].middle, k = orders[order].last;
    const double parity = orders[order].parity;
    fbx_columns sines, cosines;
    for (int axis = 0; axis < 3; axis++) {
        for (size_t n = 0; n < count; n++) {
            half_angle(angles->v[axis][n], &sines.v[axis][n], &cosines.v[axis][n]);
        }
    }
    double *restrict first = rotations->v[i], *restrict middle = rotations->v[j];
    double *restrict last = rotations->v[k], *restrict real = rotations->v[3];
    for (size_t n = 0; n < count; n++) {
        const double si = sines.v[i][n], sj = sines.v[j][n], sk = sines.v[k][n];
        const double ci = cosines.v[i][n], cj = cosines.v[j][n], ck = cosines.v[k][n];
        first[n] = si * cj * ck - parity * (ci * sj) * sk;
        middle[n] = ci * sj * ck + parity * (si * cj) * sk;
        last[n] = ci * cj * sk - parity * (si * sj) * ck;
        real[n] = ci * cj * ck + parity * (si * sj) * sk;
    }
}

fbx_rotation ulna_fbx_from_euler(fbx_vector angles, fbx_order order) {
    fbx_columns column, rotation;
    fbx_set_row(&column, 0, angles.v, 3);
    ulna_fbx_from_eulers(&column, 1, order, &rotation);
    return fbx_rotation_in(&rotation, 0);
}

/*
 * Sums and differences of the components give half the sum and half the difference of the outer
 * angles. At gimbal lock one of the two is undefined, and the last angle is then taken as 0.
 */
fbx_vector ulna_fbx_to_euler(fbx_rotation q, fbx_order order) {
    const int i = orders[order].first, j = orders[order].middle, k = orders[order].last;
    const double parity = orders[order].parity;
    const double w = q.v[3], x = q.v[i], y = q.v[j], z = parity * q.v[k];
    const double rising = hypot(w + y, x - z), falling = hypot(w - y, x + z);
    double difference = atan2(x - z, w + y), sum = atan2(x + z, w - y);
    if (falling < 1e-9) {
        sum = difference;
    } else if (rising < 1e-9) {
        difference = sum;
    }
    fbx_vector angles;
    angles.v[i] = remainder((sum + difference) / FBX_DEGREE, 360);
    angles.v[j] = 2 * atan2(rising, falling) / FBX_DEGREE - 90;
    angles.v[k] = remainder(parity * (sum - difference) / FBX_DEGREE, 360);
    return angles;
}
