#include "runtime/packed/lanes.h"

static bool header_is_valid(const ulna_lanes *lanes, size_t room, size_t tail_size) {
    return room >= sizeof *lanes && lanes->size <= room && lanes->frame_count >= 2 &&
           lanes->roughness >= 0 && lanes->roughness <= 1 && lanes->last_frame_time > 0 &&
           lanes->last_frame_time <= lanes->frame_time &&
           (uint64_t)(lanes->frame_count - 2) * lanes->frame_time <= ULNA_MAX_DURATION &&
           ulna_blob_holds(lanes->size, lanes->tail, tail_size, 1, sizeof(uint32_t)) &&
           ulna_lanes_lay_out(lanes).keys <= lanes->tail;
}

/* Where the block at `offset` ends, or a place past the tail if it is damaged. */
static uint64_t block_end(const ulna_lanes *lanes, uint64_t offset) {
    const uint32_t groups = ulna_lane_groups(lanes->lane_count);
    uint64_t end = offset + sizeof(uint64_t) * groups;
    for (uint32_t group = 0; group < groups && end <= lanes->tail; group++) {
        const uint8_t *bytes = ULNA_CONST_AT(uint8_t, lanes, offset + sizeof(uint64_t) * group);
        const ulna_widths widths = ulna_widths_read(bytes);
        end += (widths.totals[0] + widths.totals[1])
               << ulna_row_shift(lanes->lane_count - group * ULNA_LANES);
    }
    return end;
}

static bool rows_are_valid(const ulna_lanes *lanes) {
    const ulna_lanes_layout at = ulna_lanes_lay_out(lanes);
    const uint8_t *key_widths = ULNA_CONST_AT(uint8_t, lanes, at.key_widths);
    uint64_t key_size = 0;
    for (uint32_t group = 0; group < ulna_lane_groups(lanes->lane_count); group++) {
        key_size += (uint32_t)(key_widths[group] & ULNA_KEY_WIDTH_MASK)
                    << ulna_row_shift(lanes->lane_count - group * ULNA_LANES);
    }
    if (key_size != lanes->key_size) {
        return false;
    }
    const uint32_t blocks = ulna_block_count(lanes->frame_count);
    const uint32_t *offsets = ULNA_CONST_AT(uint32_t, lanes, sizeof *lanes);
    uint64_t end = at.keys + key_size * (blocks + 1);
    for (uint32_t block = 0; block < blocks; block++) {
        if (offsets[block] != end) {
            return false;
        }
        end = block_end(lanes, end);
    }
    return end <= lanes->tail && end + ULNA_UNPACK_REACH <= lanes->size;
}

ulna_result ulna_lanes_validate(const ulna_lanes *lanes, size_t room, size_t tail_size,
                                ulna_error *error) {
    if (!header_is_valid(lanes, room, tail_size)) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "the header of its packed frames is damaged");
    }
    if (lanes->lane_count > 0 && !rows_are_valid(lanes)) {
        return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "its packed frames do not fit their widths");
    }
    return ULNA_OK;
}

ulna_frames ulna_lanes_frames(const ulna_lanes *lanes) {
    const ulna_time last = (ulna_time)(lanes->frame_count - 2) * lanes->frame_time;
    return (ulna_frames){lanes->frame_time, last + lanes->last_frame_time, lanes->frame_count};
}

float ulna_lanes_sample_one(const ulna_lanes *lanes, ulna_moment moment, uint32_t lane) {
    ulna_group_reader reader = ulna_group_reader_at(lanes, moment);
    for (uint32_t group = 0; group < lane / ULNA_LANES; group++) {
        ulna_group_reader_next(&reader, 1);
    }
    const uint32_t index = lane % ULNA_LANES;
    const ulna_group_rows group =
        ulna_group_reader_next(&reader, ulna_row_shift(lanes->lane_count - (lane - index)));
    float sum = 0;
    for (int tap = 0; tap < ULNA_TAPS; tap++) {
        const float field = (float)ulna_field_at(group.rows[tap], index, group.widths[tap]);
        sum = tap ? sum + field * reader.taps.weights[tap] : field * reader.taps.weights[tap];
    }
    return sum * ulna_step_value(group.steps[index]);
}
