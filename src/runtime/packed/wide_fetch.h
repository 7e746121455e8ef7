/* Bringing decoded lanes to their joints by lookups, on back ends that have them. */
#ifndef ULNA_WIDE_FETCH_H
#define ULNA_WIDE_FETCH_H

#include "runtime/packed/wide_decode.h"
#include "runtime/simd/wide_lookup.h"

#ifdef WIDE_HAS_LOOKUP

enum { LOOKUP_VECTORS = ULNA_LOOKUP_LANES / WIDE };

WIDE_INLINE wvec3 look_up(const wf *values, int pairs, const uint8_t lanes[3][ULNA_LANES],
                          wvec3 otherwise) {
    return (wvec3){wf_look_up(values, pairs, lanes[0], otherwise.x),
                   wf_look_up(values, pairs, lanes[1], otherwise.y),
                   wf_look_up(values, pairs, lanes[2], otherwise.z)};
}

/* With `pairs` known at compile time, the lanes stay in registers. */
WIDE_INLINE void load_linked(const ulna_decoder *decoder, const float *run, int pairs, wf *values) {
    const wf zero = wf_splat(0);
    wf own[LOOKUP_VECTORS];
    WIDE_UNROLL
    for (int i = 0; i < 2 * pairs; i++) {
        const bool exists = (uint32_t)i * WIDE < decoder->lanes->lane_count;
        values[i] = own[i] = exists ? wf_load(run + i * WIDE) : zero;
    }
    WIDE_UNROLL
    for (int i = 0; i < 2 * pairs; i++) {
        if (decoder->linked_groups >> i & 1) {
            const ulna_group_links *links = &decoder->group_links[i];
            values[i] = wf_mul_add(wf_load(links->shares),
                                   wf_look_up(own, pairs, links->leaders, zero), own[i]);
        }
    }
}

WIDE_INLINE wquat fetch_rotations(const ulna_decoder *decoder, uint32_t group, const wf *values,
                                  int pairs) {
    const wvec3 zero = {wf_splat(0), wf_splat(0), wf_splat(0)};
    return rotations_from(decoder, group, 0,
                          look_up(values, pairs, decoder->lookups[group].lanes[1], zero));
}

/* A far turn brings the lanes of both its frames, after those of the moment. */
WIDE_INLINE void fetch_joints(const ulna_decoder *decoder, const float *runs, int pairs,
                              bool turns_far, float share, ulna_pose *pose) {
    wf values[LOOKUP_VECTORS], from[LOOKUP_VECTORS], to[LOOKUP_VECTORS];
    load_linked(decoder, runs, pairs, values);
    if (turns_far) {
        load_linked(decoder, runs + ULNA_LOOKUP_LANES, pairs, from);
        load_linked(decoder, runs + 2 * ULNA_LOOKUP_LANES, pairs, to);
    }
    const uint32_t groups = ulna_group_count(decoder->base->joint_count);
    for (uint32_t group = 0; group < groups; group++) {
        const float *base = decoder->base->groups + group * ULNA_GROUP_FLOATS;
        const uint8_t(*lanes)[3][ULNA_LANES] = decoder->lookups[group].lanes;
        wvec3 translation = wvec3_load(base + ULNA_GROUP_TRANSLATION);
        wquat rotation = wquat_load(base + ULNA_GROUP_ROTATION);
        wvec3 scale = wvec3_load(base + ULNA_GROUP_SCALE);
        if (is_turning(decoder, group, 0)) {
            rotation = turns_far
                           ? slerp_unless_still(fetch_rotations(decoder, group, from, pairs),
                                                fetch_rotations(decoder, group, to, pairs), share)
                           : fetch_rotations(decoder, group, values, pairs);
        }
        if (decoder->moves[group] & ULNA_MOVES_TRANSLATION) {
            translation = look_up(values, pairs, lanes[0], translation);
        }
        if (decoder->moves[group] & ULNA_MOVES_SCALE) {
            scale = look_up(values, pairs, lanes[2], scale);
        }
        float *joints = pose->groups + group * ULNA_GROUP_FLOATS;
        wvec3_store(joints + ULNA_GROUP_TRANSLATION, translation);
        wquat_store(joints + ULNA_GROUP_ROTATION, rotation);
        wvec3_store(joints + ULNA_GROUP_SCALE, scale);
    }
}

/* The same bits as decode_near. No vector has to wait here for single floats to be stored. */
WIDE_INLINE void look_up_near(const ulna_decoder *decoder, ulna_moment moment, ulna_pose *pose) {
    const uint32_t count = decoder->lanes->lane_count;
    _Alignas(64) float run[ULNA_LOOKUP_LANES];
    ulna_group_reader reader = ulna_group_reader_at(decoder->lanes, moment);
    decode_run(&reader, count, false, decoder->centres, run);
    if (count <= 4 * WIDE) {
        fetch_joints(decoder, run, 2, false, 0, pose);
    } else if (count <= 6 * WIDE) {
        fetch_joints(decoder, run, 3, false, 0, pose);
    } else {
        fetch_joints(decoder, run, 4, false, 0, pose);
    }
}

/* The same bits as decode_far. A moment and both its frames share their rows. */
WIDE_APART void look_up_far(const ulna_decoder *decoder, ulna_moment moment, ulna_pose *pose) {
    const uint32_t count = decoder->lanes->lane_count;
    _Alignas(64) float runs[3 * ULNA_LOOKUP_LANES];
    ulna_group_reader reader = ulna_group_reader_at(decoder->lanes, moment);
    const ulna_taps taps[3] = {
        reader.taps, ulna_group_reader_at(decoder->lanes, (ulna_moment){moment.frame, 0}).taps,
        ulna_group_reader_at(decoder->lanes, (ulna_moment){moment.frame, 1}).taps};
    for (uint32_t start = 0; start < count; start += WIDE) {
        const ulna_group_rows group =
            ulna_group_reader_next(&reader, ulna_row_shift(count - start));
        wf values[3];
        WIDE_UNROLL
        for (int i = 0; i < 3; i++) {
            values[i] = wf_mul_add(sum_rows(&group, taps[i].weights, 0), load_steps(&group, 0),
                                   wf_load(decoder->centres + start));
        }
        WIDE_UNROLL
        for (int i = 0; i < 3; i++) {
            wf_store(runs + i * ULNA_LOOKUP_LANES + start, values[i]);
        }
    }
    fetch_joints(decoder, runs, LOOKUP_VECTORS / 2, true, moment.share, pose);
}

#endif

#endif
