/* One link in each lane. Lanes past the last link repeat it, and are not stored. */
#include "runtime/ik/joints.h"
#include "runtime/retarget/kernels.h"
#include "runtime/simd/wide_interleave.h"

WIDE_INLINE ulna_quat lane_of(const float lanes[4 * ULNA_LANES], uint32_t lane) {
    return (ulna_quat){lanes[lane], lanes[ULNA_LANES + lane], lanes[2 * ULNA_LANES + lane],
                       lanes[3 * ULNA_LANES + lane]};
}

WIDE_INLINE wvec3 vector_part(wquat q) {
    return (wvec3){q.x, q.y, q.z};
}

/* The direction of `v` after a turn. NaN if it has none. */
WIDE_INLINE wvec3 turned_direction(wquat turn, wvec3 v) {
    const wvec3 twice = wvec3_scale(wvec3_cross(vector_part(turn), v), wf_splat(2));
    const wvec3 turned =
        wvec3_add(wvec3_add(v, wvec3_scale(twice, turn.w)), wvec3_cross(vector_part(turn), twice));
    return wvec3_scale(turned, wf_div(wf_splat(1), wf_sqrt(wvec3_dot(turned, turned))));
}

/* Normalised, or else `fallback`. */
WIDE_INLINE wquat normalize_or(wquat q, wquat fallback) {
    const wquat unit = wquat_normalize(q);
    const wf miss = wf_abs(wf_sub(wquat_dot(unit, unit), wf_splat(1)));
    return wquat_select(wf_less(miss, wf_splat(1e-3F)), unit, fallback);
}

void ULNA_KERNEL(ulna_limbs_swing)(const ulna_retarget *retarget, const ulna_matrix *source,
                                   ulna_quat *turns) {
    const uint32_t count = retarget->limb_count;
    ulna_quat bones[ULNA_MAX_LIMBS];
    for (uint32_t i = 0; i < count; i++) {
        const ulna_limb_link *limb = &retarget->limbs[i];
        const ulna_vec3 bone =
            vec3_sub(matrix_origin(&source[limb->end]), matrix_origin(&source[limb->start]));
        bones[i] = (ulna_quat){bone.x, bone.y, bone.z, 0};
    }
    const ulna_quat turn_all = retarget->facing;
    const wquat facing = {wf_splat(turn_all.x), wf_splat(turn_all.y), wf_splat(turn_all.z),
                          wf_splat(turn_all.w)};
    for (uint32_t first = 0; first < count; first += WIDE) {
        const float *own[WIDE], *directions[WIDE], *wanted[WIDE];
        for (uint32_t lane = 0; lane < WIDE; lane++) {
            const uint32_t i = first + lane < count ? first + lane : count - 1;
            own[lane] = (const float *)&turns[retarget->limbs[i].link];
            directions[lane] = (const float *)&retarget->limbs[i].direction;
            wanted[lane] = (const float *)&bones[i];
        }
        const wquat turn = wquat_gather(own);
        const wvec3 from = turned_direction(turn, vector_part(wquat_gather(directions)));
        const wvec3 sum =
            wvec3_add(from, turned_direction(facing, vector_part(wquat_gather(wanted))));
        const wvec3 axis = wvec3_cross(from, sum);
        const wquat swing = {axis.x, axis.y, axis.z, wf_mul(wvec3_dot(sum, sum), wf_splat(0.5F))};
        float lanes[4 * ULNA_LANES];
        wquat_store(lanes, normalize_or(wquat_mul(swing, turn), turn));
        for (uint32_t i = first; i < count && i < first + WIDE; i++) {
            turns[retarget->limbs[i].link] = lane_of(lanes, i - first);
        }
    }
}

/* Rounding a joint that has not turned leaves dust whose squares are denormals, which are slow. */
WIDE_INLINE wf without_dust(wf component) {
    return wf_select(wf_less(wf_abs(component), wf_splat(0x1p-30F)), wf_splat(0), component);
}

void ULNA_KERNEL(ulna_links_rotate)(const ulna_retarget *retarget, const ulna_quat *turns,
                                    ulna_pose *pose) {
    const uint32_t count = retarget->link_count;
    for (uint32_t first = 1; first < count; first += WIDE) {
        const float *befores[WIDE], *aboves[WIDE], *own[WIDE], *afters[WIDE];
        for (uint32_t lane = 0; lane < WIDE; lane++) {
            const uint32_t i = first + lane < count ? first + lane : count - 1;
            const ulna_link *link = &retarget->links[i];
            befores[lane] = (const float *)&link->before;
            aboves[lane] = (const float *)&turns[link->above];
            own[lane] = (const float *)&turns[i];
            afters[lane] = (const float *)&link->after;
        }
        const wquat before = wquat_gather(befores), after = wquat_gather(afters);
        const wquat left = wquat_mul(before, wquat_conjugate(wquat_gather(aboves)));
        const wquat local = normalize_or(wquat_mul(left, wquat_mul(wquat_gather(own), after)),
                                         wquat_mul(before, after));
        float lanes[4 * ULNA_LANES];
        wquat_store(lanes, (wquat){without_dust(local.x), without_dust(local.y),
                                   without_dust(local.z), without_dust(local.w)});
        for (uint32_t i = first; i < count && i < first + WIDE; i++) {
            joint_set_rotation(pose, retarget->links[i].joint, lane_of(lanes, i - first));
        }
    }
}
