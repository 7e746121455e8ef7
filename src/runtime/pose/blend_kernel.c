#include "runtime/pose/kernels.h"
#include "runtime/simd/wide_algebra.h"

typedef struct wtransform {
    wvec3 translation;
    wquat rotation;
    wvec3 scale;
} wtransform;

WIDE_INLINE wtransform load_joints(const ulna_pose *pose, uint32_t first) {
    const float *lanes = pose->groups + ulna_joint_lane(first);
    return (wtransform){wvec3_load(lanes + ULNA_GROUP_TRANSLATION),
                        wquat_load(lanes + ULNA_GROUP_ROTATION),
                        wvec3_load(lanes + ULNA_GROUP_SCALE)};
}

WIDE_INLINE void store_joints(ulna_pose *pose, uint32_t first, wtransform joints) {
    float *lanes = pose->groups + ulna_joint_lane(first);
    wvec3_store(lanes + ULNA_GROUP_TRANSLATION, joints.translation);
    wquat_store(lanes + ULNA_GROUP_ROTATION, joints.rotation);
    wvec3_store(lanes + ULNA_GROUP_SCALE, joints.scale);
}

WIDE_INLINE wtransform select_joints(wm mask, wtransform yes, wtransform no) {
    return (wtransform){wvec3_select(mask, yes.translation, no.translation),
                        wquat_select(mask, yes.rotation, no.rotation),
                        wvec3_select(mask, yes.scale, no.scale)};
}

WIDE_INLINE uint32_t lane_count(const ulna_pose *pose) {
    return ulna_group_count(pose->joint_count) * ULNA_LANES;
}

WIDE_INLINE wf layer_weights(const ulna_pose_layer *layer, uint32_t first, uint32_t joint_count) {
    const wf weight = wf_splat(layer->weight);
    if (!layer->mask) {
        return weight;
    }
    if (first >= joint_count) {
        return wf_splat(0);
    }
    const uint32_t left = joint_count - first;
    return wf_mul(weight, wf_load_partial(layer->mask + first, left < WIDE ? left : WIDE));
}

/* In this form, what both sides agree on stays exact: a scale of 1, or a bone's length. */
WIDE_INLINE wvec3 mix_vectors(wvec3 from, wvec3 to, wf share) {
    return wvec3_add(from, wvec3_scale(wvec3_sub(to, from), share));
}

/* Along the shorter arc, and not normalised. */
WIDE_INLINE wquat mix_rotations(wquat from, wquat to, wf share) {
    const wf signed_share = wf_xor(share, wf_sign_bit(wquat_dot(from, to)));
    return wquat_add(wquat_scale(from, wf_sub(wf_splat(1), share)), wquat_scale(to, signed_share));
}

WIDE_INLINE wtransform mix_joints(wtransform from, wtransform to, wf share) {
    return (wtransform){mix_vectors(from.translation, to.translation, share),
                        mix_rotations(from.rotation, to.rotation, share),
                        mix_vectors(from.scale, to.scale, share)};
}

void ULNA_KERNEL(ulna_joints_mix)(const ulna_pose *from, const ulna_pose_layer *to,
                                  ulna_pose *pose) {
    const ulna_pose_layer layer = *to;
    const uint32_t joint_count = pose->joint_count, lanes = lane_count(pose);
    for (uint32_t first = 0; first < lanes; first += WIDE) {
        const wf weights = layer_weights(&layer, first, joint_count);
        const wf share = wf_min(wf_max(weights, wf_splat(0)), wf_splat(1));
        const wtransform base = load_joints(from, first);
        wtransform mixed = mix_joints(base, load_joints(layer.pose, first), share);
        mixed.rotation = wquat_normalize(mixed.rotation);
        if (layer.mask) {
            mixed.rotation =
                wquat_select(wf_less(wf_splat(0), share), mixed.rotation, base.rotation);
        }
        store_joints(pose, first, mixed);
    }
}

void ULNA_KERNEL(ulna_joints_blend)(const ulna_pose *rest, const ulna_pose_layer *layers,
                                    uint32_t layer_count, ulna_pose *pose) {
    const wf zero = wf_splat(0);
    const uint32_t joint_count = pose->joint_count, lanes = lane_count(pose);
    for (uint32_t first = 0; first < lanes; first += WIDE) {
        /* A running mean: each layer takes its share of the weight so far. */
        wtransform mean = {{zero, zero, zero}, {zero, zero, zero, zero}, {zero, zero, zero}};
        wf total = zero;
        for (const ulna_pose_layer *layer = layers; layer < layers + layer_count; layer++) {
            if (layer->weight > 0) {
                const wf weights = wf_max(layer_weights(layer, first, joint_count), zero);
                total = wf_add(total, weights);
                /* The maximum turns the NaN of 0/0 into 0. */
                const wf share = wf_max(wf_div(weights, total), zero);
                mean = mix_joints(mean, load_joints(layer->pose, first), share);
            }
        }
        mean.rotation = wquat_normalize(mean.rotation);
        store_joints(pose, first,
                     select_joints(wf_less(zero, total), mean, load_joints(rest, first)));
    }
}

/* Nothing can be multiplied up from a scale of zero, so there the ratio is 1. */
WIDE_INLINE wf scale_ratio(wf source, wf reference) {
    return wf_select(wf_less(wf_splat(1e-15F), wf_abs(reference)), wf_div(source, reference),
                     wf_splat(1));
}

void ULNA_KERNEL(ulna_joints_difference)(const ulna_pose *source, const ulna_pose *reference,
                                         ulna_pose *difference) {
    const uint32_t lanes = lane_count(source);
    for (uint32_t first = 0; first < lanes; first += WIDE) {
        const wtransform to = load_joints(source, first), from = load_joints(reference, first);
        const wvec3 scale = {scale_ratio(to.scale.x, from.scale.x),
                             scale_ratio(to.scale.y, from.scale.y),
                             scale_ratio(to.scale.z, from.scale.z)};
        store_joints(difference, first,
                     (wtransform){wvec3_sub(to.translation, from.translation),
                                  wquat_mul(wquat_conjugate(from.rotation), to.rotation), scale});
    }
}

void ULNA_KERNEL(ulna_joints_add)(const ulna_pose_layer *difference, ulna_pose *pose) {
    const wf zero = wf_splat(0), one = wf_splat(1);
    const wtransform nothing = {{zero, zero, zero}, {zero, zero, zero, one}, {one, one, one}};
    const ulna_pose_layer layer = *difference;
    const uint32_t joint_count = pose->joint_count, lanes = lane_count(pose);
    for (uint32_t first = 0; first < lanes; first += WIDE) {
        /* A negative weight adds the opposite turn, which mixing past the start would not. */
        const wf weights = layer_weights(&layer, first, joint_count);
        const wtransform whole = load_joints(layer.pose, first);
        const wquat turn =
            wquat_select(wf_less(weights, zero), wquat_conjugate(whole.rotation), whole.rotation);
        const wquat part = mix_rotations(nothing.rotation, turn, wf_abs(weights));
        const wvec3 factor = mix_vectors(nothing.scale, whole.scale, weights);

        wtransform sum = load_joints(pose, first);
        sum.translation = wvec3_add(sum.translation, wvec3_scale(whole.translation, weights));
        sum.rotation = wquat_select(wf_equal(weights, zero), sum.rotation,
                                    wquat_normalize(wquat_mul(sum.rotation, part)));
        sum.scale = (wvec3){wf_mul(sum.scale.x, factor.x), wf_mul(sum.scale.y, factor.y),
                            wf_mul(sum.scale.z, factor.z)};
        store_joints(pose, first, sum);
    }
}
