/* Files store times as rounded seconds. This finds the frames that the artist meant, in flicks. */
#ifndef ULNA_FRAME_GRID_H
#define ULNA_FRAME_GRID_H

#include "ulna/base.h"

/* The finite key times of one sampler, in order. */
typedef struct ulna_key_seconds {
    const float *seconds;
    uint32_t count;
} ulna_key_seconds;

/*
 * The length of the frames, counted from time 0, on which all these keys lie, or 0 if there are
 * none. Keys may miss their frame by a float's rounding; where there are enough of them to rule
 * out chance, also by rounding to four decimals.
 */
ulna_time ulna_frame_time_find(const ulna_key_seconds *lists, size_t list_count);

ulna_time ulna_nearest_frame(double seconds, ulna_time frame_time);

/*
 * A key's time, given what ulna_frame_time_find returned: its frame, if it misses that by no more
 * than rounding to a float or to six decimals. With a `frame_time` of 0, the time moves only if it
 * is within a float's rounding of a frame at some common rate.
 */
ulna_time ulna_time_snap(double seconds, ulna_time frame_time);

/*
 * A frame length that a file states, such as 0.033333: that of a common or whole rate
 * within `uncertainty` seconds, or else the nearest number of flicks.
 */
ulna_time ulna_frame_time_snap(double seconds, double uncertainty);

#endif
