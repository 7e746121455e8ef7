/* Decoding lanes, into a pose or into plain floats. */
#include "runtime/packed/wide_fetch.h"

/* Lanes are decoded in runs, and each run is then scattered, so that neither waits on the other. */
enum { RUN = ULNA_LINKED_LANES };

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
            wquat rotation = wquat_load(base + ULNA_GROUP_ROTATION);
            if (is_turning(decoder, group, first)) {
                const wvec3 from = wvec3_load(joints + ULNA_GROUP_TRANSLATION);
                const wvec3 to = wvec3_load(joints + ULNA_GROUP_SCALE);
                rotation =
                    slerp_unless_still(rotations_from(decoder, group, first, from),
                                       rotations_from(decoder, group, first, to), moment.share);
            }
            wquat_store(joints + ULNA_GROUP_ROTATION, rotation);
            copy_vectors(base, joints);
        }
    }
    decode_lanes(decoder, moment, ULNA_PLACES_VECTORS, pose);
}

void ULNA_KERNEL(ulna_joints_decode)(const ulna_decoder *decoder, ulna_time time, ulna_pose *pose) {
    const ulna_decoder local = *decoder;
    const ulna_moment moment = ulna_lanes_moment(local.lanes, time);
    const bool turns_far = ulna_lanes_turn_far(local.lanes, moment);
#ifdef WIDE_HAS_LOOKUP
    if (local.lookups && turns_far) {
        look_up_far(decoder, moment, pose);
    } else if (local.lookups) {
        look_up_near(&local, moment, pose);
    } else
#endif
        if (turns_far) {
        decode_far(decoder, moment, pose);
    } else {
        decode_near(&local, moment, pose);
    }
    memcpy(pose, local.base, sizeof *pose);
}
