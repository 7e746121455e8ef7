#include "import/meshlets/shape.h"
#include "runtime/simd/wide_algebra.h"

/* A face that turns farther than this cosine has folded over. */
#define FOLD_COSINE 0.2F

typedef struct wide_spot {
    wvec3 shares;
    wf squared;
} wide_spot;

WIDE_INLINE wvec3 spread(ulna_vec3 v) {
    return (wvec3){wf_splat(v.x), wf_splat(v.y), wf_splat(v.z)};
}

WIDE_INLINE wide_spot spot_select(wm mask, wide_spot yes, wide_spot no) {
    return (wide_spot){wvec3_select(mask, yes.shares, no.shares),
                       wf_select(mask, yes.squared, no.squared)};
}

/* The share of `along` that comes nearest to `offset`, and the squared distance left. */
WIDE_INLINE wf share_along(wvec3 offset, wvec3 along, wf *squared) {
    const wf zero = wf_splat(0), ahead = wvec3_dot(offset, along), whole = wvec3_dot(along, along);
    const wf inner = wf_select(wf_less(ahead, whole), wf_div(ahead, whole), wf_splat(1));
    const wf share = wf_select(wf_less(zero, ahead), inner, zero);
    const wvec3 left = wvec3_sub(offset, wvec3_scale(along, share));
    *squared = wvec3_dot(left, left);
    return share;
}

/* An edge counts only where the point is not on its inner side. */
WIDE_INLINE wide_spot nearer_edge(wide_spot best, wide_spot edge, wf inner) {
    const wf squared = wf_select(wf_less(wf_splat(0), inner), best.squared, edge.squared);
    return spot_select(wf_less(squared, best.squared), edge, best);
}

/* On the triangle with corners at the origin, `b` and `c`, whose cross product is `normal`. */
WIDE_INLINE wide_spot nearest_spot(wvec3 point, wvec3 b, wvec3 c, wvec3 normal) {
    const wf zero = wf_splat(0), one = wf_splat(1), area = wvec3_dot(normal, normal);
    const wf of_b = wvec3_dot(wvec3_cross(point, c), normal);
    const wf of_c = wvec3_dot(wvec3_cross(b, point), normal);
    const wf of_a = wf_sub(wf_sub(area, of_b), of_c);

    wide_spot best = {{one, zero, zero}, wvec3_dot(point, point)};
    wf squared, share = share_along(point, b, &squared);
    best = spot_select(wf_less(zero, of_c), best,
                       (wide_spot){{wf_sub(one, share), share, zero}, squared});
    share = share_along(point, c, &squared);
    best = nearer_edge(best, (wide_spot){{wf_sub(one, share), zero, share}, squared}, of_b);
    share = share_along(wvec3_sub(point, b), wvec3_sub(c, b), &squared);
    best = nearer_edge(best, (wide_spot){{zero, wf_sub(one, share), share}, squared}, of_a);

    const wf height = wvec3_dot(point, normal);
    const wide_spot inside = {{wf_div(of_a, area), wf_div(of_b, area), wf_div(of_c, area)},
                              wf_div(wf_mul(height, height), area)};
    const wf least = wf_select(wf_less(zero, area), wf_min(of_a, wf_min(of_b, of_c)), wf_splat(-1));
    return spot_select(wf_less(least, zero), best, inside);
}

/* `yes` for the targets whose collapse the blade outlives. */
WIDE_INLINE wf if_kept(const blade *each, wf targets, wf yes, wf no) {
    yes = wf_select(wf_equal(targets, wf_splat((float)each->points[1])), no, yes);
    return wf_select(wf_equal(targets, wf_splat((float)each->points[2])), no, yes);
}

/* How far the removed point is from the spot, squared. `blades` says which blade that lies on. */
WIDE_INLINE wf probe_miss(const fan *around, int probe, wvec3 to, wvec3 shares, wf blades) {
    wvec3 b = to, c = to;
    for (uint32_t i = 0; i < around->count; i++) {
        const uint32_t *points = around->blades[i].points;
        const wm is_it = wf_equal(blades, wf_splat((float)i));
        b = wvec3_select(is_it, spread(around->probes[points[1]].at[probe]), b);
        c = wvec3_select(is_it, spread(around->probes[points[2]].at[probe]), c);
    }
    wvec3 miss = wvec3_sub(spread(around->probes[around->point].at[probe]), to);
    miss = wvec3_sub(miss, wvec3_scale(wvec3_sub(b, to), shares.y));
    miss = wvec3_sub(miss, wvec3_scale(wvec3_sub(c, to), shares.z));
    return wvec3_dot(miss, miss);
}

WIDE_INLINE void run_lanes(shape_trials *trials, uint32_t first) {
    const fan *around = trials->around;
    const wf zero = wf_splat(0), far = wf_splat(FLT_MAX),
             targets = wf_load(trials->targets + first);
    const wvec3 to = wvec3_load((const float *)trials->places[0] + first);
    const wvec3 from = wvec3_sub(spread(around->probes[around->point].at[0]), to);
    const wf length = wf_sqrt(wvec3_dot(from, from));
    wide_spot nearest = {{zero, zero, zero}, far};
    wf blades = far, worst = zero;
    for (uint32_t i = 0; i < around->count; i++) {
        const blade *each = &around->blades[i];
        const wvec3 b = wvec3_sub(spread(around->probes[each->points[1]].at[0]), to);
        const wvec3 c = wvec3_sub(spread(around->probes[each->points[2]].at[0]), to);
        const wvec3 normal = wvec3_cross(b, c);
        const wf agreement = wvec3_dot(normal, spread(trials->normals[i]));
        const wm holds =
            wf_less(wf_mul(wf_splat(FOLD_COSINE * FOLD_COSINE), wvec3_dot(normal, normal)),
                    wf_mul(agreement, wf_abs(agreement)));
        worst = if_kept(each, targets, wf_select(holds, worst, wf_mul(length, length)), worst);

        const wide_spot spot = nearest_spot(from, b, c, normal);
        wvec3_store((float *)trials->spots[i].shares + first, spot.shares);
        wf_store(trials->spots[i].squared + first, spot.squared);
        const wm nearer = wf_less(if_kept(each, targets, spot.squared, far), nearest.squared);
        nearest = spot_select(nearer, spot, nearest);
        blades = wf_select(nearer, wf_splat((float)i), blades);
    }
    for (int probe = 0; probe < PROBE_COUNT; probe++) {
        const wvec3 place = wvec3_load((const float *)trials->places[probe] + first);
        worst = wf_max(probe_miss(around, probe, place, nearest.shares, blades), worst);
    }
    wf_store(trials->lengths + first, length);
    wf_store(trials->errors + first, wf_sqrt(worst));
}

void ULNA_KERNEL(ulna_shape_trials_run)(shape_trials *trials) {
    for (uint32_t first = 0; first < trials->count; first += WIDE) {
        run_lanes(trials, first);
    }
}
