/* A voice's clock, and how it maps to the time of each of its clips. */
#ifndef ULNA_CLOCK_H
#define ULNA_CLOCK_H

#include "runtime/animator/logic.h"

#define ULNA_NEVER INT64_MAX

/* A speed, in 2^-32. */
typedef int64_t ulna_rate;

static inline double ulna_limit_speed(double speed) {
    return fabs(speed) <= ULNA_MAX_SPEED ? speed
                                         : ULNA_MAX_SPEED * ((speed > 0) - (double)(speed < 0));
}

/* Rounds away from zero, so that ten steps of 1 s at a speed of 0.1 do reach 1 s. */
static inline ulna_rate ulna_rate_of(double speed) {
    if (speed == 1) {
        return INT64_C(1) << 32;
    }
    const double exact = ulna_limit_speed(speed) * 0x1p32;
    const ulna_rate rate = (ulna_rate)exact;
    return (double)rate == exact ? rate : rate + (exact > 0 ? 1 : -1);
}

static inline double ulna_voice_speed(const ulna_bound_state *state, const ulna_voice *voice,
                                      const float *parameters) {
    const double speed = voice->speed * state->stored.speed;
    const uint32_t parameter = state->stored.speed_parameter;
    return parameter == ULNA_NONE ? speed : speed * parameters[parameter];
}

/* Rate times time, exactly. What is left of a flick goes in and out through `remainder`. */
static inline ulna_time ulna_distance(ulna_rate rate, ulna_time time, uint32_t *remainder) {
    const uint64_t fraction = (uint32_t)rate;
    const uint64_t low = (uint32_t)time * fraction + *remainder;
    *remainder = (uint32_t)low;
    return time * (rate >> 32) + (time >> 32) * (int64_t)fraction + (int64_t)(low >> 32);
}

/* The least time in which a clock goes `distance` its own way, or ULNA_NEVER. */
ulna_time ulna_time_to_go(ulna_rate rate, uint32_t remainder, ulna_time distance);

/* What a segment lasts with the voice's weights. */
static inline ulna_time ulna_blended_length(const ulna_bound_state *state, const ulna_voice *voice,
                                            uint32_t segment) {
    const double first = state->points[voice->points[0]].segments[segment].pace;
    const double second = state->points[voice->points[1]].segments[segment].pace;
    double length = first + voice->shares[0] * (second - first);
    if (voice->shares[1] > 0) {
        length +=
            voice->shares[1] * (state->points[voice->points[2]].segments[segment].pace - first);
    }
    return (ulna_time)(length + 0.5);
}

/* `offset` of `from`, as a part of `to`. Exact at both ends. */
static inline ulna_time ulna_rescale(ulna_time offset, ulna_time from, ulna_time to) {
    return from == to ? offset : (ulna_time)((double)offset / (double)from * (double)to);
}

/* A clip's time. It lies past the point's `wrap` once the clip has wrapped round. */
static inline ulna_time ulna_unwrapped_time(const ulna_bound_point *point, uint32_t segment,
                                            ulna_time offset, ulna_time length) {
    const ulna_segment *own = &point->segments[segment];
    return own->start + ulna_rescale(offset, length, own->length);
}

static inline ulna_time ulna_point_time(const ulna_bound_point *point, const ulna_voice *voice) {
    const ulna_time time = ulna_unwrapped_time(point, voice->segment, voice->offset, voice->length);
    return time >= point->wrap ? time - point->wrap : time;
}

/*
 * A voice's whole cycle with its present weights, for steps that leave a segment. Positions run
 * from 0 to the period, which for a ping-pong is there and back.
 */
typedef struct ulna_cycle {
    ulna_time duration, period;
    uint32_t segment_count;
    ulna_time starts[ULNA_MAX_SEGMENTS + 1];
} ulna_cycle;

/* A time in a clip, so many laps after the one in which a step began. */
typedef struct ulna_place {
    int64_t lap;
    ulna_time time;
    bool returning;
} ulna_place;

void ulna_cycle_create(const ulna_bound_state *state, const ulna_voice *voice, ulna_cycle *cycle);

/* The time runs from 0 to the duration, whichever way the voice is going. */
ulna_time ulna_cycle_time(const ulna_cycle *cycle, const ulna_voice *voice);
ulna_time ulna_cycle_position(const ulna_cycle *cycle, const ulna_voice *voice);
void ulna_cycle_seek(const ulna_cycle *cycle, ulna_time position, ulna_voice *voice);

ulna_place ulna_voice_place(const ulna_bound_point *point, const ulna_voice *voice);

/* The first position of a lap at which the clip has reached `time`. It may lie before the lap. */
ulna_time ulna_cycle_locate(const ulna_cycle *cycle, const ulna_bound_point *point, ulna_time time);

static inline int64_t ulna_floor_divide(int64_t value, int64_t divisor) {
    return value / divisor - (value % divisor < 0);
}

#endif
