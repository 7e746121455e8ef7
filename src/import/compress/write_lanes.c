/* Packing quantised lanes into the bits of runtime/packed/lanes.h. */
#include "import/compress/quantized.h"

/* With no blob, everything is only counted. */
typedef struct writer {
    const ulna_quantized *quantized;
    uint32_t groups;
    uint8_t *key_widths;
    uint8_t *widths; /* For each frame, each group's. */
    uint8_t *blob;
    uint64_t at;
} writer;

static uint32_t lanes_in(const writer *out, uint32_t group) {
    const uint32_t left = out->quantized->lane_count - group * ULNA_LANES;
    return left < ULNA_LANES ? left : ULNA_LANES;
}

static uint8_t *width_at(const writer *out, uint32_t frame, uint32_t group) {
    return &out->widths[(size_t)frame * out->groups + group];
}

/* Rounds up to a width that every instruction set unpacks. */
static uint8_t usable_width(uint32_t width, bool even) {
    if (width > 20) {
        return ULNA_MAX_WIDTH;
    }
    return (uint8_t)(even || width > 18 ? width + width % 2 : width);
}

static void choose_widths(writer *out, uint32_t group) {
    const ulna_quantized *quantized = out->quantized;
    uint32_t widest_key = 0;
    for (uint32_t frame = 0; frame < quantized->frames.count; frame++) {
        const int32_t *fields = ulna_quantized_row(quantized, frame) + group * ULNA_LANES;
        int32_t low = 0, high = 0;
        for (uint32_t lane = 0; lane < lanes_in(out, group); lane++) {
            low = fields[lane] < low ? fields[lane] : low;
            high = fields[lane] > high ? fields[lane] : high;
        }
        const uint32_t width = ulna_width_of(low, high);
        *width_at(out, frame, group) = (uint8_t)width;
        const bool is_key = quantized->halvings[frame] == 0;
        widest_key = is_key && width > widest_key ? width : widest_key;
    }
    const uint8_t key_width = usable_width(widest_key, false);
    out->key_widths[group] = key_width;
    for (uint32_t frame = 0; frame < quantized->frames.count; frame++) {
        uint8_t *width = width_at(out, frame, group);
        *width = quantized->halvings[frame] ? *width : key_width;
    }
}

static void write_row(writer *out, uint32_t frame, uint32_t group) {
    const uint32_t width = *width_at(out, frame, group), count = lanes_in(out, group);
    const int32_t *fields = ulna_quantized_row(out->quantized, frame) + group * ULNA_LANES;
    for (uint32_t lane = 0; out->blob && lane < count; lane++) {
        uint8_t *byte = out->blob + out->at + lane * width / 8;
        uint32_t bits = ((uint32_t)fields[lane] & ((1U << width) - 1)) << lane * width % 8;
        for (; bits; bits >>= 8) {
            *byte++ |= (uint8_t)bits;
        }
    }
    out->at += width << ulna_row_shift(count);
}

static void write_block(writer *out, uint32_t block) {
    const ulna_quantized *quantized = out->quantized;
    /* In coding order a block is its closing key, then its halvings as they are stored. */
    const uint32_t first = 2 + block * ULNA_BLOCK_INTERVALS;
    const uint32_t left = quantized->frames.count - first;
    const uint32_t count = left < ULNA_BLOCK_INTERVALS ? left : ULNA_BLOCK_INTERVALS - 1;
    const uint64_t header = out->at;
    if (out->blob) {
        ULNA_AT(uint32_t, out->blob, sizeof(ulna_lanes))[block] = (uint32_t)header;
    }
    out->at += sizeof(uint64_t) * out->groups;
    for (uint32_t group = 0; group < out->groups; group++) {
        bool doubled = false;
        for (uint32_t i = 0; i < count; i++) {
            doubled = doubled || *width_at(out, quantized->order[first + i], group) > 15;
        }
        uint8_t *nibbles = out->blob ? out->blob + header + sizeof(uint64_t) * group : NULL;
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t frame = quantized->order[first + i];
            const uint32_t halving = quantized->halvings[frame];
            uint8_t *width = width_at(out, frame, group);
            *width = usable_width(*width, doubled);
            if (nibbles) {
                nibbles[0] |= doubled ? ULNA_WIDTHS_DOUBLED : 0;
                nibbles[halving % 8] |= (uint8_t)(*width >> doubled << halving / 8 * 4);
            }
            write_row(out, frame, group);
        }
    }
}

/* Returns the size of a key. */
static uint32_t write_rows(writer *out) {
    const ulna_quantized *quantized = out->quantized;
    if (quantized->lane_count == 0) {
        return 0;
    }
    const uint64_t start = out->at;
    const uint32_t blocks = ulna_block_count(quantized->frames.count);
    for (uint32_t frame = 0; frame < quantized->frames.count; frame++) {
        for (uint32_t group = 0; !quantized->halvings[frame] && group < out->groups; group++) {
            write_row(out, frame, group);
        }
    }
    const uint32_t key_size = (uint32_t)((out->at - start) / (blocks + 1));
    for (uint32_t block = 0; block < blocks; block++) {
        write_block(out, block);
    }
    return key_size;
}

ulna_lanes *ulna_quantized_write(const ulna_quantized *quantized, size_t tail_size,
                                 ulna_arena *arena, ulna_error *error) {
    const ulna_frames *frames = &quantized->frames;
    writer out = {.quantized = quantized, .groups = ulna_lane_groups(quantized->lane_count)};
    out.key_widths = ULNA_NEW(arena, out.groups, uint8_t, error);
    out.widths = ULNA_NEW(arena, (size_t)frames->count * out.groups, uint8_t, error);
    if (!out.key_widths || !out.widths) {
        return NULL;
    }
    for (uint32_t group = 0; group < out.groups; group++) {
        choose_widths(&out, group);
    }

    ulna_lanes header = {.lane_count = quantized->lane_count,
                         .roughness = quantized->roughness,
                         .frame_count = frames->count,
                         .frame_time = (uint32_t)frames->frame_time,
                         .last_frame_time =
                             (uint32_t)(frames->end - ulna_frames_time(frames, frames->count - 2))};
    const ulna_lanes_layout at = ulna_lanes_lay_out(&header);
    out.at = at.keys;
    header.key_size = write_rows(&out);
    const uint64_t reach = header.lane_count ? out.at + ULNA_UNPACK_REACH : 0;
    uint64_t size = out.at;
    header.tail = ulna_blob_reserve(&size, tail_size, 1, sizeof(uint32_t));
    size = size > reach ? size : reach;
    if (size > UINT32_MAX) {
        ulna_error_set(error, ULNA_ERROR_LIMIT, "it would be larger than the limit of 4 GiB");
        return NULL;
    }
    header.size = (uint32_t)size;

    out.blob = ULNA_NEW(arena, size, uint8_t, error);
    if (!out.blob) {
        return NULL;
    }
    memcpy(out.blob, &header, sizeof header);
    memcpy(out.blob + at.key_widths, out.key_widths, out.groups);
    memcpy(out.blob + at.steps, quantized->steps, quantized->lane_count);
    memcpy(out.blob + at.codes, quantized->codes, at.keys - at.codes);
    out.at = at.keys;
    write_rows(&out);
    return ULNA_AT(ulna_lanes, out.blob, 0);
}
