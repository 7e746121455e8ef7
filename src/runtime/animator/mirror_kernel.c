#include "runtime/animator/mirror.h"
#include "runtime/simd/wide_algebra.h"

WIDE_INLINE wvec3 multiply(wvec3 a, wvec3 b) {
    return (wvec3){wf_mul(a.x, b.x), wf_mul(a.y, b.y), wf_mul(a.z, b.z)};
}

WIDE_INLINE wvec3 turn(wquat q, wvec3 v) {
    const wvec3 axis = {q.x, q.y, q.z};
    const wvec3 twice = wvec3_scale(wvec3_cross(axis, v), wf_splat(2));
    return wvec3_add(wvec3_add(v, wvec3_scale(twice, q.w)), wvec3_cross(axis, twice));
}

void ULNA_KERNEL(ulna_pose_mirror)(const ulna_mirror *mirror, const ulna_pose *from,
                                   ulna_pose *to) {
    const uint32_t groups = ulna_group_count(from->joint_count);
    const uint64_t properties = ulna_pose_properties_offset(from->joint_count);
    memcpy(to, from, sizeof *from);
    memcpy(ulna_at(to, properties), ulna_const_at(from, properties),
           (size_t)(from->size - properties));
    for (uint32_t i = 0; i < groups * ULNA_GROUP_FLOATS; i++) {
        to->groups[i] = from->groups[mirror->sources[i]];
    }
    for (uint32_t first = 0; first < groups * ULNA_LANES; first += WIDE) {
        const uint32_t lane = ulna_joint_lane(first);
        const float *before = mirror->before->groups + lane, *after = mirror->after->groups + lane;
        float *joints = to->groups + lane;
        const wquat frame = wquat_load(before + ULNA_GROUP_ROTATION);
        const wvec3 turned = turn(frame, wvec3_load(joints + ULNA_GROUP_TRANSLATION));
        wvec3_store(joints + ULNA_GROUP_TRANSLATION,
                    wvec3_add(multiply(turned, wvec3_load(before + ULNA_GROUP_SCALE)),
                              wvec3_load(before + ULNA_GROUP_TRANSLATION)));
        wquat_store(joints + ULNA_GROUP_ROTATION,
                    wquat_mul(wquat_mul(frame, wquat_load(joints + ULNA_GROUP_ROTATION)),
                              wquat_load(after + ULNA_GROUP_ROTATION)));
        wvec3_store(joints + ULNA_GROUP_SCALE, multiply(wvec3_load(joints + ULNA_GROUP_SCALE),
                                                        wvec3_load(after + ULNA_GROUP_SCALE)));
    }
}
