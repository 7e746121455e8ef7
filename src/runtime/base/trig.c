#include "runtime/base/trig.h"

/* Taylor's series, after folding to within a quarter turn of zero. */
static double sine_of_turns(double turns) {
    const double near = turns - floor(turns + 0.5);
    const double folded = fabs(near) > 0.25 ? copysign(0.5, near) - near : near;
    const double x = folded * (2 * ULNA_PI);
    static const double terms[] = {
        -1 / 1307674368000.0, 1 / 6227020800.0, -1 / 39916800.0, 1 / 362880.0,
        -1 / 5040.0,          1 / 120.0,        -1 / 6.0,        1};
    double sum = 0;
    for (size_t i = 0; i < sizeof terms / sizeof *terms; i++) {
        sum = sum * (x * x) + terms[i];
    }
    return sum * x;
}

float ulna_sin(float angle) {
    return (float)sine_of_turns(angle * (0.5 / ULNA_PI));
}

float ulna_cos(float angle) {
    return (float)sine_of_turns(angle * (0.5 / ULNA_PI) + 0.25);
}

/* For a slope of 0 to 1. Halving the angle twice makes the series short. */
static double arc_tangent(double slope) {
    const double half = slope / (1 + sqrt(1 + slope * slope));
    const double x = half / (1 + sqrt(1 + half * half));
    static const double terms[] = {1 / 13.0, -1 / 11.0, 1 / 9.0, -1 / 7.0, 1 / 5.0, -1 / 3.0, 1};
    double sum = 0;
    for (size_t i = 0; i < sizeof terms / sizeof *terms; i++) {
        sum = sum * (x * x) + terms[i];
    }
    return 4 * (sum * x);
}

static float angle_of(double y, double x) {
    const double rise = fabs(y), run = fabs(x);
    if (rise == 0 && run == 0) {
        return 0;
    }
    const double acute =
        rise > run ? ULNA_PI / 2 - arc_tangent(run / rise) : arc_tangent(rise / run);
    return (float)copysign(x < 0 ? ULNA_PI - acute : acute, y);
}

float ulna_atan2(float y, float x) {
    return angle_of(y, x);
}

static float polynomial(const float *terms, int count, float x) {
    float sum = terms[0];
    for (int i = 1; i < count; i++) {
        sum = sum * x + terms[i];
    }
    return sum;
}

static float slerp_weight(float share, float angle_squared) {
    return share * polynomial(ulna_sinc_terms, ULNA_SINC_TERMS, (share * share) * angle_squared);
}

ulna_quat ulna_quat_slerp(ulna_quat from, ulna_quat to, float fraction) {
    const float cosine = quat_dot(from, to);
    const float gap = 1 - fabsf(cosine);
    const float angle_squared = gap * polynomial(ulna_arc_terms, ULNA_ARC_TERMS, gap);
    const float weight = slerp_weight(fraction, angle_squared);
    const ulna_quat a = quat_scale(from, slerp_weight(1 - fraction, angle_squared));
    const ulna_quat b = quat_scale(to, signbit(cosine) ? -weight : weight);
    return quat_normalize(quat_add(a, b));
}
