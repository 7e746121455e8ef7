/* The arithmetic of decoding: from rows to lanes, and from lanes to rotations. */
#ifndef ULNA_WIDE_DECODE_H
#define ULNA_WIDE_DECODE_H

#include "runtime/packed/decode.h"
#include "runtime/packed/stream.h"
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

/* Constants keep their bits. */
WIDE_INLINE wquat slerp_unless_still(wquat from, wquat to, float share) {
    const wquat change = wquat_sub(from, to);
    return wquat_select(wf_equal(wquat_dot(change, change), wf_splat(0)), from,
                        wquat_slerp(from, to, wf_splat(share)));
}

#endif
