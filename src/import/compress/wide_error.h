/* Model-space error in lanes: the one measure that both the search and the final check use. */
#ifndef ULNA_WIDE_ERROR_H
#define ULNA_WIDE_ERROR_H

#include "runtime/simd/wide_algebra.h"

WIDE_INLINE wvec3 wvec3_splat(ulna_vec3 v) {
    return (wvec3){wf_splat(v.x), wf_splat(v.y), wf_splat(v.z)};
}

WIDE_INLINE wbasis wbasis_identity(void) {
    const wf zero = wf_splat(0), one = wf_splat(1);
    return (wbasis){{one, zero, zero}, {zero, one, zero}, {zero, zero, one}};
}

WIDE_INLINE wbasis wbasis_load(const float *from) {
    return (wbasis){wvec3_load(from), wvec3_load(from + 3 * ULNA_LANES),
                    wvec3_load(from + 6 * ULNA_LANES)};
}

WIDE_INLINE void wbasis_store(float *to, wbasis basis) {
    wvec3_store(to, basis.x);
    wvec3_store(to + 3 * ULNA_LANES, basis.y);
    wvec3_store(to + 6 * ULNA_LANES, basis.z);
}

WIDE_INLINE wvec3 wbasis_apply(wbasis basis, wvec3 v) {
    return wvec3_add(wvec3_add(wvec3_scale(basis.x, v.x), wvec3_scale(basis.y, v.y)),
                     wvec3_scale(basis.z, v.z));
}

WIDE_INLINE wbasis wbasis_mul(wbasis a, wbasis b) {
    return (wbasis){wbasis_apply(a, b.x), wbasis_apply(a, b.y), wbasis_apply(a, b.z)};
}

WIDE_INLINE wbasis wbasis_sub(wbasis a, wbasis b) {
    return (wbasis){wvec3_sub(a.x, b.x), wvec3_sub(a.y, b.y), wvec3_sub(a.z, b.z)};
}

/*
 * The squared distance that any point within `radius` of a joint has moved, in units of `bound`.
 * `shift` is how far the joint itself moved, and `twist` the change of its basis. It is exact for
 * a turn, and never too small.
 *
 * Shifts are carried down the hierarchy instead of positions, which keeps their precision on a
 * character that has walked far away.
 */
WIDE_INLINE wf wide_squared_error(wvec3 shift, wbasis twist, float radius, float bound) {
    const wf zero = wf_splat(0), factor = wf_splat(radius / bound);
    const wvec3 e = wvec3_scale(shift, wf_splat(1 / bound));
    const wvec3 x = wvec3_scale(twist.x, factor), y = wvec3_scale(twist.y, factor);
    const wvec3 z = wvec3_scale(twist.z, factor);

    /* The largest squared singular value, bounded through the characteristic polynomial. */
    const wvec3 xy = wvec3_cross(x, y), yz = wvec3_cross(y, z), zx = wvec3_cross(z, x);
    const wf trace = wf_add(wf_add(wvec3_dot(x, x), wvec3_dot(y, y)), wvec3_dot(z, z));
    const wf minors = wf_add(wf_add(wvec3_dot(xy, xy), wvec3_dot(yz, yz)), wvec3_dot(zx, zx));
    const wf volume = wvec3_dot(xy, z);
    const wf lesser = wf_max(wf_div(wf_mul(wf_splat(3), wf_mul(volume, volume)), trace), zero);
    const wf spread = wf_sub_products(trace, trace, wf_splat(4), wf_sub(minors, lesser));
    const wf stretch = wf_mul(wf_splat(0.5F), wf_add(trace, wf_sqrt(wf_max(spread, zero))));

    const wvec3 along = {wvec3_dot(x, e), wvec3_dot(y, e), wvec3_dot(z, e)};
    const wf cross = wf_sqrt(wvec3_dot(along, along));
    const wf squared = wf_add(wf_add(wvec3_dot(e, e), stretch), wf_add(cross, cross));
    /* A NaN becomes the worst error, so that no maximum can lose it. */
    return wf_min(squared, wf_splat(FLT_MAX));
}

#endif
