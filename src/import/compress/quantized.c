#include "import/compress/quantized.h"

#include "runtime/base/sort.h"

static void order_block(ulna_quantized *quantized, uint32_t start, uint32_t end, uint32_t *count) {
    quantized->order[(*count)++] = end;
    for (int level = 0; level < ULNA_HALVINGS; level++) {
        const uint32_t half = ULNA_BLOCK_INTERVALS / 2U >> level;
        for (uint32_t middle = start + half; middle < end; middle += 2 * half) {
            quantized->order[(*count)++] = middle;
            quantized->halvings[middle] = (uint8_t)ulna_halving_at(middle, level);
        }
    }
}

bool ulna_quantized_create(ulna_quantized *quantized, ulna_frames frames, uint32_t lane_count,
                           ulna_arena *arena, ulna_error *error) {
    *quantized = (ulna_quantized){.frames = frames, .lane_count = lane_count};
    quantized->steps = ULNA_NEW(arena, lane_count, uint8_t, error);
    quantized->codes = ULNA_NEW(arena, frames.count, uint8_t, error);
    quantized->fields = ULNA_NEW(arena, (size_t)frames.count * lane_count, int32_t, error);
    quantized->order = ULNA_NEW(arena, frames.count, uint32_t, error);
    quantized->halvings = ULNA_NEW(arena, frames.count, uint8_t, error);
    if (!quantized->steps || !quantized->codes || !quantized->fields || !quantized->order ||
        !quantized->halvings) {
        return false;
    }
    const uint32_t last = frames.count - 1;
    for (uint32_t start = 0, count = 1; start < last; start += ULNA_BLOCK_INTERVALS) {
        const uint32_t end = start + ULNA_BLOCK_INTERVALS;
        order_block(quantized, start, end < last ? end : last, &count);
    }
    return true;
}

void ulna_quantized_predict(const ulna_quantized *quantized, uint32_t frame, float *lanes) {
    const bool last = frame + 1 == quantized->frames.count;
    const ulna_moment moment = {frame - last, last ? 1 : 0};
    const ulna_taps taps =
        ulna_taps_at(quantized->codes, quantized->frames.count, quantized->roughness, moment);
    const uint32_t count = quantized->lane_count;
    memset(lanes, 0, count * sizeof *lanes);
    for (int tap = 0; tap < ULNA_TAPS; tap++) {
        const int32_t *row = ulna_quantized_row(quantized, taps.frames[tap]);
        for (uint32_t lane = 0; lane < count; lane++) {
            lanes[lane] += (float)row[lane] * taps.weights[tap];
        }
    }
}

uint32_t ulna_width_of(int32_t low, int32_t high) {
    if (low == 0 && high == 0) {
        return 0;
    }
    const int32_t magnitude = high > ~low ? high : ~low;
    return magnitude > 0 ? (uint32_t)ilogbf((float)magnitude) + 2 : 1;
}

static uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

uint8_t ulna_step_below(float size) {
    const float usable = fminf(fmaxf(size, ulna_step_value(0)), ulna_step_value(UINT8_MAX));
    return (uint8_t)((bits_of(usable) - ULNA_STEP_BIAS) >> ULNA_STEP_SHIFT);
}

float ulna_largest_size(const float *values, size_t stride, uint32_t count) {
    float largest = 0;
    for (size_t i = 0; i < count; i++) {
        const float size = fabsf(values[i * stride]);
        largest = size > largest ? size : largest;
    }
    return largest;
}

uint32_t ulna_prediction_span(uint32_t frame, uint32_t count) {
    uint32_t span = frame & (0 - frame);
    while (span >= ULNA_BLOCK_INTERVALS || frame + span >= count) {
        span /= 2;
    }
    return span;
}

float ulna_estimate_bits(const float *values, size_t stride, uint32_t count, float step) {
    double bits = 0;
    for (uint32_t frame = 1; frame + 1 < count; frame++) {
        const uint32_t span = ulna_prediction_span(frame, count);
        const float chord = values[(frame - span) * stride] + values[(frame + span) * stride];
        bits += ulna_field_bits((values[frame * stride] - chord / 2) / step);
    }
    return (float)bits;
}

static int busiest_first(const void *bits, uint32_t a, uint32_t b) {
    return ULNA_COMPARE(((const float *)bits)[b], ((const float *)bits)[a]);
}

uint32_t *ulna_order_by_bits(const float *bits, uint32_t count, ulna_arena *arena,
                             ulna_error *error) {
    uint32_t *order = ULNA_NEW(arena, count, uint32_t, error);
    uint32_t *lanes = ULNA_NEW(arena, count, uint32_t, error);
    if (!order || !lanes) {
        return NULL;
    }
    ulna_sort_indices(order, count, busiest_first, bits);
    for (uint32_t lane = 0; lane < count; lane++) {
        lanes[order[lane]] = lane;
    }
    return lanes;
}
