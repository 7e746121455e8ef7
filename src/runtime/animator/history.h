/*
 * Inertial transitions. The last pose coasts on at its own speed, slowing down, while the new state
 * eases in over it. So neither place nor speed jumps, and the old state is never sampled.
 */
#ifndef ULNA_HISTORY_H
#define ULNA_HISTORY_H

#include "runtime/animator/logic.h"

/* One layer's part of a history. Its poses follow it. */
typedef struct ulna_trail {
    uint64_t clock;      /* Of the newest pose. */
    ulna_time gap;       /* From the pose before it, or 0 if their difference is no speed. */
    ulna_time span;      /* Of the running transition, or 0. */
    ulna_time drift_gap; /* The gap when that began. */
    uint16_t starts, cuts;
    uint8_t has_pose;
    uint8_t newest;
    uint8_t unused[26];
} ulna_trail;

_Static_assert(sizeof(ulna_trail) == 64, "poses stay on cache lines");

uint64_t ulna_trail_size(uint32_t pose_size);

/* Notices what the layer has done since the last pose. True while an inertial transition runs. */
bool ulna_trail_follow(const ulna_animator *animator, ulna_trail *trail, const ulna_mixer *mixer,
                       uint64_t clock);

/* Makes `coasting` what shows now, on the way to `target`. */
void ulna_trail_blend(const ulna_animator *animator, ulna_trail *trail, const ulna_mixer *mixer,
                      const ulna_pose *target, ulna_pose *coasting);

void ulna_trail_record(const ulna_animator *animator, ulna_trail *trail, const ulna_mixer *mixer,
                       uint64_t clock, const ulna_pose *pose);

#endif
