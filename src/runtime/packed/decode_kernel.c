/* Decoding lanes, into a pose or into plain floats. */
#include "runtime/packed/decode.h"
#include "runtime/packed/stream.h"
#include "runtime/simd/wide_lookup.h"
#include "runtime/simd/wide_slerp.h"
#include "runtime/simd/wide_unpack.h"

WIDE_INLINE wf load_steps(const ulna_group_rows *group, uint32_t first) {
    const wi steps = wi_shift_left(wi_load_bytes(group->steps + first), ULNA_STEP_SHIFT);
    return wf_from_bits(wi_add(steps, wi_splat(ULNA_STEP_BIAS)));
}

/* In units of each lane's step. */
WIDE_INLINE wf sum_rows(const ulna_group_rows *group, const float *weights, uint32_t first) {
    wf sum = wf_splat(0);
    WIDE_UNROLL
    for (int tap = 0; tap < ULNA_TAPS; tap++) {
        const wf fields = wi_to_float(wi_unpack(group->rows[tap], first, group->widths[tap]));
        const wf term = wf_mul(fields, wf_splat(weights[tap]));
        sum = tap ? wf_add(sum, term) : term;
    }
    return sum;
}

/* Lanes are decoded in runs, and each run is then scattered, so that neither waits on the other. */
enum { RUN = ULNA_LINKED_LANES };

/* A stream has a dead zone, where joints have centres. */
WIDE_INLINE void decode_run(ulna_group_reader *reader, uint32_t count, bool is_stream,
                            const float *centres, float *values) {
    for (uint32_t start = 0; start < count; start += ULNA_LANES) {
        const uint32_t left = count - start;
        const ulna_group_rows group = ulna_group_reader_next(reader, ulna_row_shift(left));
        WIDE_UNROLL
        for (uint32_t first = 0; first < ULNA_LANES; first += WIDE) {
            if (first >= left) {
                break;
            }
            const wf sum = sum_rows(&group, reader->taps.weights, first);
            const wf value = wf_mul(sum, load_steps(&group, first));
            const wm dead = wf_less(wf_abs(sum), wf_splat(ULNA_STREAM_DEAD_ZONE));
            wf_store(values + start + first, is_stream
                                                 ? wf_select(dead, wf_splat(0), value)
                                                 : wf_add(wf_load(centres + start + first), value));
        }
    }
}

/* A clip with links is one run. */
WIDE_INLINE void follow_links(ulna_links links, float *values) {
    for (size_t i = 0; i < links.count; i++) {
        const ulna_link link = links.items[i];
        values[ulna_link_lane(link)] += ulna_link_share(link) * values[ulna_link_leader(link)];
    }
}

WIDE_INLINE void scatter(const float *values, const uint32_t *places, size_t count, float *to) {
    size_t lane = 0;
    for (; lane + 8 <= count; lane += 8) {
        WIDE_UNROLL
        for (size_t i = lane; i < lane + 8; i++) {
            to[places[i]] = values[i];
        }
    }
    for (; lane < count; lane++) {
        to[places[lane]] = values[lane];
    }
}

WIDE_INLINE uint32_t run_length(const ulna_lanes *lanes, uint32_t start) {
    return lanes->lane_count - start < RUN ? lanes->lane_count - start : RUN;
}

void ULNA_KERNEL(ulna_stream_decode)(const ulna_stream *stream, ulna_time time, float *values) {
    const ulna_lanes *lanes = &stream->lanes;
    ulna_group_reader reader = ulna_group_reader_at(lanes, ulna_lanes_moment(lanes, time));
    for (uint32_t start = 0; start < lanes->lane_count; start += RUN) {
        _Alignas(64) float run[RUN];
        decode_run(&reader, run_length(lanes, start), true, NULL, run);
        scatter(run, ulna_stream_places(stream) + start, run_length(lanes, start), values);
    }
}

WIDE_INLINE bool is_turning(const ulna_decoder *decoder, uint32_t group, uint32_t first) {
    return decoder->moves[group] >> first / 4 & ((1U << WIDE / 4) - 1);
}

/* The rotations of a vector of joints, from their parameters. */
WIDE_INLINE wquat rotations_from(const ulna_decoder *decoder, uint32_t group, uint32_t first,
                                 wvec3 p) {
    const wf factor = wf_div(wf_splat(2), wf_add(wf_splat(1), wvec3_dot(p, p)));
    const float *axes = decoder->axes + (size_t)group * ULNA_AXES_FLOATS + first;
    const wquat centre =
        wquat_load(decoder->base->groups + group * ULNA_GROUP_FLOATS + ULNA_GROUP_ROTATION + first);
    const wquat xy = wquat_add(wquat_scale(wquat_load(axes), p.x),
                               wquat_scale(wquat_load(axes + 4 * ULNA_LANES), p.y));
    const wquat zw = wquat_add(wquat_scale(wquat_load(axes + 8 * ULNA_LANES), p.z), centre);
    return wquat_sub(wquat_scale(wquat_add(xy, zw), factor), centre);
}

WIDE_INLINE void copy_vectors(const float *base, float *lanes) {
    wvec3_store(lanes + ULNA_GROUP_TRANSLATION, wvec3_load(base + ULNA_GROUP_TRANSLATION));
    wvec3_store(lanes + ULNA_GROUP_SCALE, wvec3_load(base + ULNA_GROUP_SCALE));
}

static void decode_lanes(const ulna_decoder *decoder, ulna_moment moment, size_t table,
                         ulna_pose *pose) {
    const ulna_lanes *lanes = decoder->lanes;
    const uint32_t *places = decoder->places + table * lanes->lane_count;
    ulna_group_reader reader = ulna_group_reader_at(lanes, moment);
    for (uint32_t start = 0; start < lanes->lane_count; start += RUN) {
        _Alignas(64) float run[RUN];
        decode_run(&reader, run_length(lanes, start), false, decoder->centres + start, run);
        follow_links(decoder->links, run);
        scatter(run, places + start, run_length(lanes, start), (float *)pose);
    }
}

/* Parameters land where their rotations belong, and are converted in place. */
WIDE_INLINE void decode_near(const ulna_decoder *decoder, ulna_moment moment, ulna_pose *pose) {
    const uint32_t groups = ulna_group_count(decoder->base->joint_count);
    const wvec3 zero = {wf_splat(0), wf_splat(0), wf_splat(0)};
    for (uint32_t group = 0; group < groups; group++) {
        WIDE_UNROLL
        for (uint32_t first = 0; first < ULNA_LANES; first += WIDE) {
            const float *base = decoder->base->groups + group * ULNA_GROUP_FLOATS + first;
            float *joints = pose->groups + group * ULNA_GROUP_FLOATS + first;
            copy_vectors(base, joints);
            if (is_turning(decoder, group, first)) {
                wvec3_store(joints + ULNA_GROUP_ROTATION, zero);
            } else {
                wquat_store(joints + ULNA_GROUP_ROTATION, wquat_load(base + ULNA_GROUP_ROTATION));
            }
        }
    }
    decode_lanes(decoder, moment, ULNA_PLACES_ALL, pose);
    for (uint32_t group = 0; group < groups; group++) {
        WIDE_UNROLL
        for (uint32_t first = 0; first < ULNA_LANES; first += WIDE) {
            float *rotation =
                pose->groups + group * ULNA_GROUP_FLOATS + ULNA_GROUP_ROTATION + first;
            if (is_turning(decoder, group, first)) {
                wquat_store(rotation, rotations_from(decoder, group, first, wvec3_load(rotation)));
            }
        }
    }
}

#ifdef WIDE_HAS_LOOKUP

enum { LOOKUP_VECTORS = ULNA_LOOKUP_LANES / WIDE };

WIDE_INLINE wvec3 look_up(const wf *values, int pairs, const uint8_t lanes[3][ULNA_LANES],
                          wvec3 otherwise) {
    return (wvec3){wf_look_up(values, pairs, lanes[0], otherwise.x),
                   wf_look_up(values, pairs, lanes[1], otherwise.y),
                   wf_look_up(values, pairs, lanes[2], otherwise.z)};
}

/* With `pairs` known at compile time, the lanes stay in registers. */
WIDE_INLINE void fetch_joints(const ulna_decoder *decoder, const float *run, int pairs,
                              ulna_pose *pose) {
    const uint32_t count = decoder->lanes->lane_count;
    const wf zero = wf_splat(0);
    wf own[LOOKUP_VECTORS], values[LOOKUP_VECTORS];
    WIDE_UNROLL
    for (int i = 0; i < 2 * pairs; i++) {
        values[i] = own[i] = (uint32_t)i * WIDE < count ? wf_load(run + i * WIDE) : zero;
    }
    WIDE_UNROLL
    for (int i = 0; i < 2 * pairs; i++) {
        if (decoder->linked_groups >> i & 1) {
            const ulna_group_links *links = &decoder->group_links[i];
            values[i] = wf_mul_add(wf_load(links->shares),
                                   wf_look_up(own, pairs, links->leaders, zero), own[i]);
        }
    }
    const uint32_t groups = ulna_group_count(decoder->base->joint_count);
    for (uint32_t group = 0; group < groups; group++) {
        const float *base = decoder->base->groups + group * ULNA_GROUP_FLOATS;
        const uint8_t(*lanes)[3][ULNA_LANES] = decoder->lookups[group].lanes;
        wvec3 translation = wvec3_load(base + ULNA_GROUP_TRANSLATION);
        wquat rotation = wquat_load(base + ULNA_GROUP_ROTATION);
        wvec3 scale = wvec3_load(base + ULNA_GROUP_SCALE);
        if (is_turning(decoder, group, 0)) {
            rotation = rotations_from(decoder, group, 0,
                                      look_up(values, pairs, lanes[1], (wvec3){zero, zero, zero}));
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
WIDE_INLINE void decode_by_lookup(const ulna_decoder *decoder, ulna_moment moment,
                                  ulna_pose *pose) {
    const uint32_t count = decoder->lanes->lane_count;
    _Alignas(64) float run[ULNA_LOOKUP_LANES];
    ulna_group_reader reader = ulna_group_reader_at(decoder->lanes, moment);
    decode_run(&reader, count, false, decoder->centres, run);
    if (count <= 4 * WIDE) {
        fetch_joints(decoder, run, 2, pose);
    } else if (count <= 6 * WIDE) {
        fetch_joints(decoder, run, 3, pose);
    } else {
        fetch_joints(decoder, run, 4, pose);
    }
}

#endif

/* Constants keep their bits. */
WIDE_INLINE wquat slerp_unless_still(wquat from, wquat to, float share) {
    const wquat change = wquat_sub(from, to);
    return wquat_select(wf_equal(wquat_dot(change, change), wf_splat(0)), from,
                        wquat_slerp(from, to, wf_splat(share)));
}

/* Slerps between two frames. The pose's translations and scales hold their parameters first. */
static void decode_far(const ulna_decoder *decoder, ulna_moment moment, ulna_pose *pose) {
    const uint32_t groups = ulna_group_count(decoder->base->joint_count);
    memset(pose->groups, 0, groups * ULNA_GROUP_FLOATS * sizeof(float));
    decode_lanes(decoder, (ulna_moment){moment.frame, 0}, ULNA_PLACES_FROM, pose);
    decode_lanes(decoder, (ulna_moment){moment.frame, 1}, ULNA_PLACES_TO, pose);
    for (uint32_t group = 0; group < groups; group++) {
        for (uint32_t first = 0; first < ULNA_LANES; first += WIDE) {
            const float *base = decoder->base->groups + group * ULNA_GROUP_FLOATS + first;
            float *joints = pose->groups + group * ULNA_GROUP_FLOATS + first;
            const wquat from =
                rotations_from(decoder, group, first, wvec3_load(joints + ULNA_GROUP_TRANSLATION));
            const wquat to =
                rotations_from(decoder, group, first, wvec3_load(joints + ULNA_GROUP_SCALE));
            wquat_store(joints + ULNA_GROUP_ROTATION, slerp_unless_still(from, to, moment.share));
            copy_vectors(base, joints);
        }
    }
    decode_lanes(decoder, moment, ULNA_PLACES_VECTORS, pose);
}

void ULNA_KERNEL(ulna_joints_decode)(const ulna_decoder *decoder, ulna_time time, ulna_pose *pose) {
    const ulna_decoder local = *decoder;
    const ulna_moment moment = ulna_lanes_moment(local.lanes, time);
    if (ulna_lanes_turn_far(local.lanes, moment)) {
        decode_far(decoder, moment, pose);
#ifdef WIDE_HAS_LOOKUP
    } else if (local.lookups) {
        decode_by_lookup(&local, moment, pose);
#endif
    } else {
        decode_near(&local, moment, pose);
    }
    memcpy(pose, local.base, sizeof *pose);
}
