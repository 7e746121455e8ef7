/* Turns between directions. A turn is a quaternion of any length, which saves normalising twice. */
#ifndef ULNA_IK_TURN_H
#define ULNA_IK_TURN_H

#include "runtime/base/algebra.h"
#include "runtime/base/trig.h"
#include "runtime/simd/kernel.h"

#define ULNA_VEC3_ZERO ((ulna_vec3){0, 0, 0})

/* Whether a squared length is finite, and large enough to divide by. */
static inline bool is_usable(float squared) {
    return squared > ULNA_TINY && squared <= FLT_MAX;
}

static inline bool vec3_is_finite(ulna_vec3 v) {
    return vec3_dot(v, v) <= FLT_MAX;
}

static inline ulna_vec3 vec3_add_scaled(ulna_vec3 a, ulna_vec3 b, float factor) {
    return vec3_add(a, vec3_scale(b, factor));
}

/* The part of `v` that is square to a unit axis. */
static inline ulna_vec3 vec3_reject(ulna_vec3 v, ulna_vec3 axis) {
    return vec3_add_scaled(v, axis, -vec3_dot(v, axis));
}

/* Some vector square to `v`, and of about its length. */
static inline ulna_vec3 vec3_any_square(ulna_vec3 v) {
    return fabsf(v.x) > fabsf(v.z) ? (ulna_vec3){-v.y, v.x, 0} : (ulna_vec3){0, -v.z, v.y};
}

/*
 * The shortest turn between two unit vectors; between opposites, half a turn about `spare`, which
 * is square to them. Their sum stays exact as they near that, where 1 + cosine would not.
 */
WIDE_INLINE ulna_quat turn_between_units(ulna_vec3 from, ulna_vec3 to, ulna_vec3 spare) {
    const ulna_vec3 sum = vec3_add(from, to);
    const float squared = vec3_dot(sum, sum);
    if (squared < 1e-10F) {
        return (ulna_quat){spare.x, spare.y, spare.z, 0};
    }
    const ulna_vec3 axis = vec3_cross(from, sum);
    return (ulna_quat){axis.x, axis.y, axis.z, 0.5F * squared};
}

/* The same for any two vectors. No turn if either has no direction. */
WIDE_INLINE ulna_quat turn_between(ulna_vec3 from, ulna_vec3 to) {
    const float from_squared = vec3_dot(from, from), to_squared = vec3_dot(to, to);
    if (!is_usable(from_squared) || !is_usable(to_squared)) {
        return ULNA_QUAT_IDENTITY;
    }
    const ulna_vec3 start = vec3_scale(from, 1 / sqrtf(from_squared));
    return turn_between_units(start, vec3_scale(to, 1 / sqrtf(to_squared)), vec3_any_square(start));
}

/* Turns a vector, and scales it by the square of the turn's length. */
WIDE_INLINE ulna_vec3 turn_apply(ulna_quat turn, ulna_vec3 v) {
    const ulna_vec3 axis = {turn.x, turn.y, turn.z};
    const ulna_vec3 along = vec3_scale(axis, 2 * vec3_dot(axis, v));
    return vec3_add_scaled(vec3_add_scaled(along, vec3_cross(axis, v), 2 * turn.w), v,
                           turn.w * turn.w - vec3_dot(axis, axis));
}

/*
 * Follows a turn with the roll about a unit axis that brings `side`, once turned, nearest to
 * `pole`. If either lies along the axis, there is nothing to roll.
 */
WIDE_INLINE ulna_quat turn_add_roll(ulna_quat turn, ulna_vec3 axis, ulna_vec3 side,
                                    ulna_vec3 pole) {
    const ulna_vec3 from = turn_apply(turn, side), across = vec3_cross(pole, axis);
    const float sine = vec3_dot(from, across), cosine = vec3_dot(from, vec3_cross(axis, across));
    const float squared = sine * sine + cosine * cosine;
    if (!(squared > 1e-8F * vec3_dot(from, from) * vec3_dot(pole, pole)) || !is_usable(squared)) {
        return turn;
    }
    /* Two forms of the half angle. Each is exact where the other would cancel. */
    const float sum = sqrtf(squared) + fabsf(cosine);
    const ulna_vec3 part = vec3_scale(axis, cosine < 0 ? sum : sine);
    const ulna_quat roll = {part.x, part.y, part.z, cosine < 0 ? sine : sum};
    return quat_scale(quat_mul(roll, turn), 1 / sum);
}

/* A share, 0 to 1, of a turn, mixed along the chord. */
static inline ulna_quat turn_share(ulna_quat turn, float share) {
    if (share >= 1) {
        return turn;
    }
    const float taken = float_clamp(share, 0, 1);
    ulna_quat part = quat_scale(turn, taken);
    part.w += copysignf(sqrtf(quat_dot(turn, turn)), turn.w) * (1 - taken);
    return part;
}

/* Holds a turn to an angle, unless that is 0. True if it had to. */
static inline bool turn_limit(ulna_quat *turn, float limit) {
    if (!(limit > 0 && limit < (float)ULNA_PI)) {
        return false;
    }
    const float cosine = ulna_cos(0.5F * limit);
    if (turn->w * turn->w >= cosine * cosine * quat_dot(*turn, *turn)) {
        return false;
    }
    const ulna_vec3 axis =
        vec3_scale(vec3_normalize_or((ulna_vec3){turn->x, turn->y, turn->z}, ULNA_VEC3_ZERO),
                   copysignf(ulna_sin(0.5F * limit), turn->w));
    *turn = (ulna_quat){axis.x, axis.y, axis.z, cosine};
    return true;
}

#endif
