/* Where a time lies among keys. Every evaluator uses this, so that all give the same bits. */
#ifndef ULNA_SPAN_H
#define ULNA_SPAN_H

#include "runtime/base/strict_float.h"
#include "runtime/clip/format.h"

/* Outside the keys, `next` is `key` and the fraction is 0. */
typedef struct ulna_span {
    uint32_t key, next;
    float fraction;
    float seconds; /* From `key` to `next`. */
} ulna_span;

static inline ulna_span ulna_span_held(uint32_t key) {
    return (ulna_span){key, key, 0, 0};
}

static inline ulna_span ulna_span_after(uint32_t key, ulna_time elapsed, ulna_time length) {
    return (ulna_span){key, key + 1, (float)elapsed / (float)length,
                       (float)length * (1.0F / (float)ULNA_SECOND)};
}

/* Searches `range` intervals from key `first`: those that hold the time, or end nearest to it. */
static inline ulna_span ulna_span_search(const ulna_time *times, uint32_t first, uint32_t range,
                                         ulna_time time) {
    while (range > 1) {
        const uint32_t half = range / 2;
        first += times[first + half] <= time ? half : 0;
        range -= half;
    }
    const ulna_time start = times[first], end = times[first + 1];
    if (time < start || time >= end) {
        return ulna_span_held(first + (time >= end));
    }
    return ulna_span_after(first, time - start, end - start);
}

static inline ulna_span ulna_span_listed(const ulna_time *times, uint32_t count, ulna_time time) {
    return count > 1 ? ulna_span_search(times, 0, count - 1, time) : ulna_span_held(0);
}

static inline ulna_span ulna_span_even(const ulna_timeline *timeline, ulna_time time) {
    const uint32_t last = timeline->count - 1;
    if (time < timeline->start || time >= timeline->start + last * timeline->step) {
        return ulna_span_held(time < timeline->start ? 0 : last);
    }
    const ulna_time elapsed = time - timeline->start;
    return ulna_span_after((uint32_t)(elapsed / timeline->step), elapsed % timeline->step,
                           timeline->step);
}

/*
 * A cubic is a + (b - a) * blend + (a's out-tangent * leaving + b's in-tangent * arriving), which
 * holds a value exactly where the keys are equal and flat.
 */
typedef struct ulna_hermite {
    float blend, leaving, arriving;
} ulna_hermite;

static inline ulna_hermite ulna_span_hermite(const ulna_span *span) {
    const float done = span->fraction, left = 1 - done;
    const float bump = (done * left) * span->seconds;
    return (ulna_hermite){(done * done) * (3 - (done + done)), bump * left, -(bump * done)};
}

/* A lone key is a constant, whatever its interpolation. */
static inline ulna_interpolation ulna_keys_curve(ulna_interpolation interpolation,
                                                 uint32_t key_count) {
    return key_count > 1 ? interpolation : ULNA_STEP;
}

/* As ulna_sampler_evaluate, for a time that has been found. It reads no times. */
void ulna_span_evaluate(const ulna_sampler *sampler, ulna_span span, bool quaternion, void *value);

#endif
