/* The triangle that two bones make with the line between their far ends. */
#ifndef ULNA_IK_TRIANGLE_H
#define ULNA_IK_TRIANGLE_H

#include "runtime/ik/turn.h"

typedef struct ulna_angle {
    float cosine, sine;
} ulna_angle;

typedef struct ulna_triangle {
    ulna_angle fold; /* Of the second bone, from going straight on. */
    ulna_angle lift; /* Of the first bone, from the line. */
} ulna_triangle;

/* The lengths are above 0. A span that the bones cannot make becomes the nearest that they can. */
WIDE_INLINE ulna_triangle triangle_solve(float first, float second, float span) {
    const float longest = first + second, shortest = fabsf(first - second);
    span = float_clamp(span, shortest, longest);
    /* Both are products of differences, which stay exact when the limb is straight or shut. */
    const float to_open = (longest - span) * (longest + span);
    const float to_shut = (span - shortest) * (span + shortest);
    const float scale = 1 / (to_open + to_shut);
    const ulna_angle fold = {(to_shut - to_open) * scale,
                             2 * sqrtf((to_open * scale) * (to_shut * scale))};
    if (span < 1e-6F * longest) {
        return (ulna_triangle){fold, {0, 1}};
    }
    const float along = (first - second) + 2 * second * (to_shut * scale), inverse = 1 / span;
    return (ulna_triangle){fold, {along * inverse, second * fold.sine * inverse}};
}

/* The direction at an angle from `x`, towards `y`. */
static inline ulna_vec3 direction_at(ulna_angle angle, ulna_vec3 x, ulna_vec3 y) {
    return vec3_add_scaled(vec3_scale(x, angle.cosine), y, angle.sine);
}

/* The unit normal of a unit axis and a vector. False, and untouched, if they are all but in line.
 */
WIDE_INLINE bool plane_normal(ulna_vec3 axis, ulna_vec3 v, ulna_vec3 *normal) {
    const ulna_vec3 product = vec3_cross(axis, v);
    const float squared = vec3_dot(product, product);
    if (!(squared > 1e-6F * vec3_dot(v, v) + ULNA_TINY)) {
        return false;
    }
    *normal = vec3_scale(product, 1 / sqrtf(squared));
    return true;
}

static inline ulna_vec3 any_normal(ulna_vec3 axis) {
    return vec3_normalize_or(vec3_any_square(axis), (ulna_vec3){0, 0, 1});
}

#endif
