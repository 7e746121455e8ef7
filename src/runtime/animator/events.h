/*
 * Events. Those of a clip that loops form one endless numbered row, so the events of a step are
 * the numbers between two places: each is passed exactly once, and any amount is counted at once.
 */
#ifndef ULNA_EVENTS_H
#define ULNA_EVENTS_H

#include "runtime/animator/clock.h"

/* How many of a clip's events lie before `time`. */
static inline uint32_t ulna_events_before(const ulna_bound_clip *clip, ulna_time time) {
    uint32_t first = 0;
    for (uint32_t count = clip->event_count; count > 0; count /= 2) {
        const uint32_t probe = first + count / 2;
        first = clip->events[probe].time < time ? first + (count + 1) / 2 : first;
    }
    return first;
}

/* The way that a voice went in one piece of a step, and the events on it that are still to list. */
typedef struct ulna_passage {
    const ulna_bound_point *point;
    ulna_time from; /* A position in the cycle. */
    ulna_rate rate;
    uint32_t remainder;
    uint32_t layer;
    int64_t lap_size; /* Events in a lap. */
    int64_t next;
    uint64_t left;
    ulna_time delay; /* Of the next event. */
    ulna_cycle cycle;
} ulna_passage;

/* Finds the events of a passage whose point, start, rate and cycle are set. */
void ulna_passage_open(ulna_passage *passage, const ulna_voice *before, const ulna_voice *after,
                       int64_t laps);

/* Merges the events of a piece, which began `elapsed` into the step, into the step's list. */
void ulna_passages_list(ulna_passage *passages, uint32_t count, ulna_time elapsed, ulna_time piece,
                        ulna_step *step);

#endif
