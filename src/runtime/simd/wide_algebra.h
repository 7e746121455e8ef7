/* Vectors and quaternions with one in each lane. Each gives the bits of its twin in algebra.h. */
#ifndef ULNA_WIDE_ALGEBRA_H
#define ULNA_WIDE_ALGEBRA_H

#include "runtime/simd/wide.h"

typedef struct wvec3 {
    wf x, y, z;
} wvec3;

typedef struct wquat {
    wf x, y, z, w;
} wquat;

/* Components lie ULNA_LANES floats apart. */
WIDE_INLINE wvec3 wvec3_load(const float *from) {
    return (wvec3){wf_load(from), wf_load(from + ULNA_LANES), wf_load(from + 2 * ULNA_LANES)};
}

WIDE_INLINE void wvec3_store(float *to, wvec3 v) {
    wf_store(to, v.x);
    wf_store(to + ULNA_LANES, v.y);
    wf_store(to + 2 * ULNA_LANES, v.z);
}

WIDE_INLINE wvec3 wvec3_add(wvec3 a, wvec3 b) {
    return (wvec3){wf_add(a.x, b.x), wf_add(a.y, b.y), wf_add(a.z, b.z)};
}

WIDE_INLINE wvec3 wvec3_sub(wvec3 a, wvec3 b) {
    return (wvec3){wf_sub(a.x, b.x), wf_sub(a.y, b.y), wf_sub(a.z, b.z)};
}

WIDE_INLINE wvec3 wvec3_scale(wvec3 v, wf factor) {
    return (wvec3){wf_mul(v.x, factor), wf_mul(v.y, factor), wf_mul(v.z, factor)};
}

WIDE_INLINE wf wvec3_dot(wvec3 a, wvec3 b) {
    return wf_add(wf_add(wf_mul(a.x, b.x), wf_mul(a.y, b.y)), wf_mul(a.z, b.z));
}

/* a * b + c * d, and a * b - c * d. */
WIDE_INLINE wf wf_sum_products(wf a, wf b, wf c, wf d) {
    return wf_add(wf_mul(a, b), wf_mul(c, d));
}

WIDE_INLINE wf wf_sub_products(wf a, wf b, wf c, wf d) {
    return wf_sub(wf_mul(a, b), wf_mul(c, d));
}

WIDE_INLINE wvec3 wvec3_cross(wvec3 a, wvec3 b) {
    return (wvec3){wf_sub_products(a.y, b.z, a.z, b.y), wf_sub_products(a.z, b.x, a.x, b.z),
                   wf_sub_products(a.x, b.y, a.y, b.x)};
}

WIDE_INLINE wvec3 wvec3_select(wm mask, wvec3 yes, wvec3 no) {
    return (wvec3){wf_select(mask, yes.x, no.x), wf_select(mask, yes.y, no.y),
                   wf_select(mask, yes.z, no.z)};
}

WIDE_INLINE wquat wquat_load(const float *from) {
    return (wquat){wf_load(from), wf_load(from + ULNA_LANES), wf_load(from + 2 * ULNA_LANES),
                   wf_load(from + 3 * ULNA_LANES)};
}

WIDE_INLINE void wquat_store(float *to, wquat q) {
    wvec3_store(to, (wvec3){q.x, q.y, q.z});
    wf_store(to + 3 * ULNA_LANES, q.w);
}

WIDE_INLINE wquat wquat_add(wquat a, wquat b) {
    return (wquat){wf_add(a.x, b.x), wf_add(a.y, b.y), wf_add(a.z, b.z), wf_add(a.w, b.w)};
}

WIDE_INLINE wquat wquat_sub(wquat a, wquat b) {
    return (wquat){wf_sub(a.x, b.x), wf_sub(a.y, b.y), wf_sub(a.z, b.z), wf_sub(a.w, b.w)};
}

WIDE_INLINE wquat wquat_scale(wquat q, wf factor) {
    return (wquat){wf_mul(q.x, factor), wf_mul(q.y, factor), wf_mul(q.z, factor),
                   wf_mul(q.w, factor)};
}

WIDE_INLINE wf wquat_dot(wquat a, wquat b) {
    return wf_add(wf_sum_products(a.x, b.x, a.y, b.y), wf_sum_products(a.z, b.z, a.w, b.w));
}

WIDE_INLINE wquat wquat_conjugate(wquat q) {
    return (wquat){wf_negate(q.x), wf_negate(q.y), wf_negate(q.z), q.w};
}

WIDE_INLINE wquat wquat_select(wm mask, wquat yes, wquat no) {
    return (wquat){wf_select(mask, yes.x, no.x), wf_select(mask, yes.y, no.y),
                   wf_select(mask, yes.z, no.z), wf_select(mask, yes.w, no.w)};
}

/* `b` acts first. */
WIDE_INLINE wquat wquat_mul(wquat a, wquat b) {
    return (wquat){
        wf_add(wf_sum_products(a.w, b.x, a.x, b.w), wf_sub_products(a.y, b.z, a.z, b.y)),
        wf_add(wf_sum_products(a.w, b.y, a.y, b.w), wf_sub_products(a.z, b.x, a.x, b.z)),
        wf_add(wf_sum_products(a.w, b.z, a.z, b.w), wf_sub_products(a.x, b.y, a.y, b.x)),
        wf_sub(wf_sub_products(a.w, b.w, a.x, b.x), wf_sum_products(a.y, b.y, a.z, b.z))};
}

/* Every lane must have a direction. */
WIDE_INLINE wquat wquat_normalize(wquat q) {
    return wquat_scale(q, wf_div(wf_splat(1), wf_sqrt(wquat_dot(q, q))));
}

/* From modified Rodrigues parameters. */
WIDE_INLINE wquat wquat_from_parameters(wvec3 p) {
    const wf factor = wf_div(wf_splat(2), wf_add(wf_splat(1), wvec3_dot(p, p)));
    const wvec3 axis = wvec3_scale(p, factor);
    return (wquat){axis.x, axis.y, axis.z, wf_sub(factor, wf_splat(1))};
}

/* A 3x3 matrix: where it takes the unit axes. */
typedef struct wbasis {
    wvec3 x, y, z;
} wbasis;

/* Scales, then rotates. */
WIDE_INLINE wbasis wbasis_from(wquat q, wvec3 scale) {
    const wf one = wf_splat(1);
    const wf x2 = wf_add(q.x, q.x), y2 = wf_add(q.y, q.y), z2 = wf_add(q.z, q.z);
    const wf xx = wf_mul(q.x, x2), yy = wf_mul(q.y, y2), zz = wf_mul(q.z, z2);
    const wf xy = wf_mul(q.x, y2), xz = wf_mul(q.x, z2), yz = wf_mul(q.y, z2);
    const wf wx = wf_mul(q.w, x2), wy = wf_mul(q.w, y2), wz = wf_mul(q.w, z2);
    const wvec3 x = {wf_sub(one, wf_add(yy, zz)), wf_add(xy, wz), wf_sub(xz, wy)};
    const wvec3 y = {wf_sub(xy, wz), wf_sub(one, wf_add(xx, zz)), wf_add(yz, wx)};
    const wvec3 z = {wf_add(xz, wy), wf_sub(yz, wx), wf_sub(one, wf_add(xx, yy))};
    return (wbasis){wvec3_scale(x, scale.x), wvec3_scale(y, scale.y), wvec3_scale(z, scale.z)};
}

#endif
