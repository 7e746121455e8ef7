/* Keeping cycles in step by their markers. */
#ifndef ULNA_SYNC_H
#define ULNA_SYNC_H

#include "runtime/animator/bound.h"

/* A clip as it is played. In a mirrored one, the marker "left" stands for "right". */
typedef struct ulna_gait {
    const ulna_clip *clip;
    bool mirrored;
} ulna_gait;

/*
 * The time in `to` that lies between the same markers as `time` in `from`. Unless both have the
 * same markers in the same round, it is the same share of the duration.
 */
ulna_time ulna_matching_time(ulna_gait from, ulna_time time, ulna_gait to);

/* How many segments a cycle has if this clip leads it. */
uint32_t ulna_segment_room(const ulna_clip *clip);

/* Cuts the cycle of a state's bound clips into segments. */
void ulna_state_segment(ulna_bound_state *state);

#endif
