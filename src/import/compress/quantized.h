/* Lanes as whole numbers, before they are packed into bits. */
#ifndef ULNA_QUANTIZED_H
#define ULNA_QUANTIZED_H

#include "import/base/arena.h"
#include "runtime/packed/lanes.h"

#include <math.h>

/* Fields stay within this, so that floats hold them, and their sums, exactly enough. */
#define ULNA_MAX_FIELD ((1 << 22) - 1)

/* A plan leaves room for a frame to choose finer steps. */
#define ULNA_MAX_PLANNED_FIELD (0.25F * ULNA_MAX_FIELD)

typedef struct ulna_quantized {
    ulna_frames frames;
    uint32_t lane_count;
    float roughness;
    uint8_t *steps;    /* For each lane. */
    uint8_t *codes;    /* For each frame. */
    int32_t *fields;   /* For each frame, each lane's. Zero until the frame is coded. */
    uint32_t *order;   /* The frames, each after those that predict it. */
    uint8_t *halvings; /* For each frame; 0 for a key. */
} ulna_quantized;

bool ulna_quantized_create(ulna_quantized *quantized, ulna_frames frames, uint32_t lane_count,
                           ulna_arena *arena, ulna_error *error);

static inline int32_t *ulna_quantized_row(const ulna_quantized *quantized, uint32_t frame) {
    return quantized->fields + (size_t)frame * quantized->lane_count;
}

/* What the decoder makes of a frame that is not coded yet, in steps, to the bit. */
void ulna_quantized_predict(const ulna_quantized *quantized, uint32_t frame, float *lanes);

/* The bits that hold every number from `low` to `high`, where low <= 0 <= high. */
uint32_t ulna_width_of(int32_t low, int32_t high);

/* The largest step that is at most `size`, or else the smallest. */
uint8_t ulna_step_below(float size);

float ulna_largest_size(const float *values, size_t stride, uint32_t count);

/* How far a frame, which is neither the first nor the last, lies from those that predict it. */
uint32_t ulna_prediction_span(uint32_t frame, uint32_t count);

/* Roughly the bits for a field of that many steps. */
static inline float ulna_field_bits(float steps) {
    /* A float's bits are nearly its logarithm, and the same on every platform. */
    const float size = 1 + 2 * fabsf(steps);
    int32_t bits;
    memcpy(&bits, &size, sizeof bits);
    return (float)(bits - (127 << 23)) * 0x1p-23F;
}

/* Roughly the bits that `count` values, `stride` floats apart, will take in steps of `step`. */
float ulna_estimate_bits(const float *values, size_t stride, uint32_t count, float step);

/* Numbers lanes from the busiest down, so that each group's lanes need like widths. */
uint32_t *ulna_order_by_bits(const float *bits, uint32_t count, ulna_arena *arena,
                             ulna_error *error);

/* The blob, with a zeroed tail of that size. */
ulna_lanes *ulna_quantized_write(const ulna_quantized *quantized, size_t tail_size,
                                 ulna_arena *arena, ulna_error *error);

#endif
