/* Slerp in lanes, with the bits of ulna_quat_slerp. */
#ifndef ULNA_WIDE_SLERP_H
#define ULNA_WIDE_SLERP_H

#include "runtime/base/trig.h"
#include "runtime/simd/wide_algebra.h"

WIDE_INLINE wf wf_polynomial(const float *terms, int count, wf x) {
    wf sum = wf_splat(terms[0]);
    WIDE_UNROLL
    for (int i = 1; i < count; i++) {
        sum = wf_mul_add(sum, x, wf_splat(terms[i]));
    }
    return sum;
}

WIDE_INLINE wf wf_slerp_weight(wf share, wf angle_squared) {
    const wf part_squared = wf_mul(wf_mul(share, share), angle_squared);
    return wf_mul(share, wf_polynomial(ulna_sinc_terms, ULNA_SINC_TERMS, part_squared));
}

/* The ends have length 1. */
WIDE_INLINE wquat wquat_slerp(wquat from, wquat to, wf fraction) {
    const wf one = wf_splat(1);
    const wf cosine = wquat_dot(from, to);
    const wf gap = wf_sub(one, wf_abs(cosine));
    const wf angle_squared = wf_mul(gap, wf_polynomial(ulna_arc_terms, ULNA_ARC_TERMS, gap));
    const wf from_weight = wf_slerp_weight(wf_sub(one, fraction), angle_squared);
    const wf to_weight = wf_xor(wf_slerp_weight(fraction, angle_squared), wf_sign_bit(cosine));
    return wquat_normalize(wquat_add(wquat_scale(from, from_weight), wquat_scale(to, to_weight)));
}

#endif
