/*
 * Lanes: floats over frames, which both packed blobs are built on. docs/compression.md explains
 * the design.
 *
 * Time is cut into blocks of 16 intervals, with a key at each end. A block is halved again and
 * again, and each halving stores one number a lane: how far its middle frame lies from what the
 * coarser ones predict. It is spread over the halving as a parabola, or for rough motion as
 * something nearer to a tent. Any time is therefore a weighted sum of six rows: two keys and four
 * halvings.
 *
 * After the header come:
 *     uint32_t block_offsets[blocks]
 *     uint8_t key_widths[groups]
 *     uint8_t steps[lanes]           see ulna_step_value
 *     uint8_t codes[frames]          see ulna_code_value, and ULNA_CODE_TURNS_FAR
 *     the keys                       blocks + 1 of them, each a row for every group
 *     the blocks                     eight bytes of widths for every group, then each one's rows
 *     the tail                       the owner's
 */
#ifndef ULNA_LANES_H
#define ULNA_LANES_H

#include "runtime/base/blob.h"
#include "runtime/base/strict_float.h"
#include "runtime/packed/packed.h"
#include "runtime/simd/bit_fields.h"
#include "runtime/simd/kernel.h"

enum {
    ULNA_BLOCK_INTERVALS = 16,
    ULNA_HALVINGS = 4,
    ULNA_TAPS = 2 + ULNA_HALVINGS,
    ULNA_MAX_WIDTH = 24,

    ULNA_KEY_WIDTH_MASK = 31,
    ULNA_WIDTHS_DOUBLED = 1, /* In a group's first byte of widths: they count pairs of bits. */

    ULNA_CODE_MASK = 127,
    ULNA_CODE_ONE = 80,
    ULNA_CODE_TURNS_FAR = 128, /* From this frame to the next, rotations need a true slerp. */

    /* Steps and codes are the leading bits of floats. */
    ULNA_STEP_SHIFT = 21,
    ULNA_STEP_BIAS = (127 - 48) << 23,
    ULNA_CODE_SHIFT = 19,
    ULNA_CODE_BIAS = (127 - 5) << 23
};

typedef struct ulna_lanes {
    uint32_t size; /* Of the whole blob. */
    uint32_t tail;
    uint32_t lane_count;
    uint32_t frame_count; /* At least 2. */
    uint32_t frame_time;
    uint32_t last_frame_time; /* The last interval may be shorter. */
    uint32_t key_size;
    float roughness; /* From 0 for parabolas to 1 for tents. */
} ulna_lanes;

static inline float ulna_float_from_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* What 1 in a lane is worth: 2^-48 to 2^16, four to an octave. */
static inline float ulna_step_value(uint32_t step) {
    return ulna_float_from_bits((step << ULNA_STEP_SHIFT) + ULNA_STEP_BIAS);
}

/* What a frame multiplies all of its steps by: 1/32 to 8, sixteen to an octave. */
static inline float ulna_code_value(uint32_t code) {
    return ulna_float_from_bits(((code & ULNA_CODE_MASK) << ULNA_CODE_SHIFT) + ULNA_CODE_BIAS);
}

static inline uint32_t ulna_block_count(uint32_t frame_count) {
    return (frame_count - 2) / ULNA_BLOCK_INTERVALS + 1;
}

static inline uint32_t ulna_lane_groups(uint32_t lane_count) {
    return lane_count / ULNA_LANES + (lane_count % ULNA_LANES != 0);
}

/* A row takes its width times two bytes, or times one in a last group of up to eight lanes. */
static inline uint32_t ulna_row_shift(uint32_t lanes_left) {
    return lanes_left > ULNA_LANES / 2;
}

/* Where the tables begin, from the start of the blob. */
typedef struct ulna_lanes_layout {
    uint64_t key_widths, steps, codes, keys;
} ulna_lanes_layout;

static inline ulna_lanes_layout ulna_lanes_lay_out(const ulna_lanes *lanes) {
    const uint64_t blocks = lanes->lane_count ? ulna_block_count(lanes->frame_count) : 0;
    ulna_lanes_layout at;
    at.key_widths = sizeof *lanes + blocks * sizeof(uint32_t);
    at.steps = at.key_widths + ulna_lane_groups(lanes->lane_count);
    at.codes = at.steps + lanes->lane_count;
    at.keys = at.codes + (lanes->lane_count ? lanes->frame_count : 0);
    return at;
}

/* A time, as a share of the way from a frame to the next. */
typedef struct ulna_moment {
    uint32_t frame;
    float share;
} ulna_moment;

static inline ulna_moment ulna_lanes_moment(const ulna_lanes *lanes, ulna_time time) {
    const uint64_t since = time > 0 ? (uint64_t)time : 0;
    const uint32_t last = lanes->frame_count - 2;
    const uint64_t frame = since / lanes->frame_time;
    if (frame < last) {
        const uint32_t rest = (uint32_t)(since % lanes->frame_time);
        return (ulna_moment){(uint32_t)frame, (float)rest / (float)lanes->frame_time};
    }
    const uint64_t rest = since - (uint64_t)last * lanes->frame_time;
    return (ulna_moment){last, rest < lanes->last_frame_time
                                   ? (float)(uint32_t)rest / (float)lanes->last_frame_time
                                   : 1};
}

/*
 * Halvings are numbered as a heap: 1 is the block's, and n has the halves 2n and 2n + 1. This is
 * the one at a level, 0 to 3, that an interval lies under.
 */
static inline uint32_t ulna_halving_at(uint32_t interval, int level) {
    return (ULNA_BLOCK_INTERVALS + interval % ULNA_BLOCK_INTERVALS) >> (ULNA_HALVINGS - level);
}

/* The rows that make up one moment, in the order in which they are added. */
typedef struct ulna_taps {
    uint32_t frames[ULNA_TAPS];
    float weights[ULNA_TAPS]; /* With the frames' codes in them. */
} ulna_taps;

/* The clip's end cuts its last block short, and a halving whose middle is cut off has no row. */
WIDE_INLINE ulna_taps ulna_taps_at(const uint8_t *codes, uint32_t frame_count, float roughness,
                                   ulna_moment moment) {
    const int32_t at = (int32_t)(moment.frame % ULNA_BLOCK_INTERVALS);
    const uint32_t start = moment.frame - (uint32_t)at, left = frame_count - 1 - start;
    const int32_t length = left < ULNA_BLOCK_INTERVALS ? (int32_t)left : ULNA_BLOCK_INTERVALS;
    const float along = ((float)at + moment.share) / (float)length;
    ulna_taps taps;
    taps.frames[0] = start;
    taps.frames[1] = start + (uint32_t)length;
    taps.weights[0] = (1 - along) * ulna_code_value(codes[taps.frames[0]]);
    taps.weights[1] = along * ulna_code_value(codes[taps.frames[1]]);

    /* Written so that a compiler does the four levels in one vector. */
    static const int32_t halves[ULNA_HALVINGS] = {8, 4, 2, 1};
    float heights[ULNA_HALVINGS];
    WIDE_KEEP_LOOP
    for (int level = 0; level < ULNA_HALVINGS; level++) {
        const int32_t half = halves[level], low = at & -2 * half;
        const int32_t high = low + 2 * half < length ? low + 2 * half : length;
        const int32_t middle = low + half < high ? low + half : high;
        const int32_t beyond = high - middle > 1 ? high - middle : 1;
        const float before = (float)(at - low), after = (float)(high - at);
        const float parabola = before * after + (after - before - 1) * moment.share;
        const float rising = (before + moment.share) * (float)beyond;
        const float falling = (after - moment.share) * (float)half;
        const float tent = rising < falling ? rising : falling;
        heights[level] = (parabola + (tent - parabola) * roughness) * (float)(middle < high) /
                         ((float)half * (float)beyond);
        taps.frames[2 + level] = start + (uint32_t)middle;
    }
    WIDE_UNROLL
    for (int tap = 2; tap < ULNA_TAPS; tap++) {
        taps.weights[tap] = heights[tap - 2] * ulna_code_value(codes[taps.frames[tap]]);
    }
    return taps;
}

/*
 * A group's widths in one block. Halvings 1 to 7 take the low nibbles of bytes 1 to 7, and 8 to
 * 15 the high nibbles, so that one multiplication sums all the widths before each of them.
 */
typedef struct ulna_widths {
    uint64_t widths[2], before[2]; /* A byte for each of the coarse and of the finest halvings. */
    size_t totals[2];
} ulna_widths;

WIDE_INLINE ulna_widths ulna_widths_read(const uint8_t *bytes) {
    const uint64_t nibbles = ulna_bits_at(bytes, 0), ones = UINT64_C(0x0101010101010101);
    ulna_widths read;
    for (int finest = 0; finest < 2; finest++) {
        read.widths[finest] = (nibbles >> 4 * finest & 15 * (ones - !finest))
                              << (nibbles & ULNA_WIDTHS_DOUBLED);
        const uint64_t sums = read.widths[finest] * ones;
        read.before[finest] = sums << 8;
        read.totals[finest] = (size_t)(sums >> 56);
    }
    return read;
}

/* Walks the groups at one moment. */
typedef struct ulna_group_reader {
    ulna_taps taps;
    uint32_t interval;
    const uint8_t *key_width, *steps, *widths, *rows, *keys;
    size_t key_size;
} ulna_group_reader;

/* Whether a moment lies strictly inside an interval that has ULNA_CODE_TURNS_FAR. */
static inline bool ulna_lanes_turn_far(const ulna_lanes *lanes, ulna_moment moment) {
    const uint8_t *codes = ULNA_CONST_AT(uint8_t, lanes, ulna_lanes_lay_out(lanes).codes);
    return lanes->lane_count > 0 && codes[moment.frame] & ULNA_CODE_TURNS_FAR && moment.share > 0 &&
           moment.share < 1;
}

/* There must be at least one lane. */
WIDE_INLINE ulna_group_reader ulna_group_reader_at(const ulna_lanes *lanes, ulna_moment moment) {
    const uint8_t *base = (const uint8_t *)lanes;
    const ulna_lanes_layout at = ulna_lanes_lay_out(lanes);
    const uint32_t block = moment.frame / ULNA_BLOCK_INTERVALS;
    ulna_group_reader reader;
    reader.interval = moment.frame;
    reader.taps = ulna_taps_at(base + at.codes, lanes->frame_count, lanes->roughness, moment);
    reader.key_width = base + at.key_widths;
    reader.steps = base + at.steps;
    reader.widths = base + ULNA_CONST_AT(uint32_t, lanes, sizeof *lanes)[block];
    reader.rows = reader.widths + sizeof(uint64_t) * ulna_lane_groups(lanes->lane_count);
    reader.key_size = lanes->key_size;
    reader.keys = base + at.keys + reader.key_size * block;
    return reader;
}

typedef struct ulna_group_rows {
    const uint8_t *rows[ULNA_TAPS];
    size_t widths[ULNA_TAPS];
    const uint8_t *steps;
} ulna_group_rows;

/* Finds the next group's rows. `shift` is its ulna_row_shift. */
WIDE_INLINE ulna_group_rows ulna_group_reader_next(ulna_group_reader *reader, uint32_t shift) {
    const ulna_widths block = ulna_widths_read(reader->widths);
    ulna_group_rows group;
    group.widths[0] = group.widths[1] = *reader->key_width++ & ULNA_KEY_WIDTH_MASK;
    group.rows[0] = reader->keys;
    group.rows[1] = reader->keys + reader->key_size;
    WIDE_UNROLL
    for (int level = 0; level < ULNA_HALVINGS; level++) {
        const int finest = level == ULNA_HALVINGS - 1;
        const uint32_t bit = ulna_halving_at(reader->interval, level) % 8 * 8;
        const size_t before = level ? (size_t)(block.before[finest] >> bit & 255) : 0;
        group.widths[2 + level] = (uint8_t)(block.widths[finest] >> bit);
        group.rows[2 + level] = reader->rows + ((before + (finest ? block.totals[0] : 0)) << shift);
    }
    group.steps = reader->steps;
    reader->steps += ULNA_LANES;
    reader->keys += group.widths[0] << shift;
    reader->widths += sizeof(uint64_t);
    reader->rows += (block.totals[0] + block.totals[1]) << shift;
    return group;
}

/* Checks all but the tail, which must have at least `tail_size` bytes and be aligned to 4. */
ulna_result ulna_lanes_validate(const ulna_lanes *lanes, size_t room, size_t tail_size,
                                ulna_error *error);

ulna_frames ulna_lanes_frames(const ulna_lanes *lanes);

/* One lane, with the bits that the kernels give. */
float ulna_lanes_sample_one(const ulna_lanes *lanes, ulna_moment moment, uint32_t lane);

#endif
