/* Trigonometry from the basic operations alone, because each C library rounds its own way. */
#ifndef ULNA_TRIG_H
#define ULNA_TRIG_H

#include "runtime/base/algebra.h"

#define ULNA_PI 3.14159265358979323846

/* Angles are in radians. Each result is within a float's rounding of the truth. */
float ulna_sin(float angle);
float ulna_cos(float angle);

/* From -pi to pi, and 0 at the origin. The arguments are finite. */
float ulna_atan2(float y, float x);

/*
 * Slerp weighs its ends by sin(share * angle). Two polynomials give that without a branch or a
 * division, for the angles up to pi / 2 that a short arc has. Highest powers come first.
 */
enum { ULNA_ARC_TERMS = 6, ULNA_SINC_TERMS = 5 };

/* acos(1 - x)^2 / x */
static const float ulna_arc_terms[ULNA_ARC_TERMS] = {0.0167348436F, -0.00860705463F, 0.0395483215F,
                                                     0.0861466993F, 0.333575748F,    1.99999661F};

/* sin(sqrt(x)) / sqrt(x) */
static const float ulna_sinc_terms[ULNA_SINC_TERMS] = {2.60510764e-06F, -0.000198090174F,
                                                       0.00833305017F, -0.166666579F, 1};

/* Along the shorter arc at an even pace. The ends have length 1, and `fraction` is 0 to 1. */
ulna_quat ulna_quat_slerp(ulna_quat from, ulna_quat to, float fraction);

#endif
