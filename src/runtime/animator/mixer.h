/*
 * Fades. Starting a state changes no weight, so nothing jumps: the new voice comes in at 0, and
 * the others fade out from where they are. When it takes the last place, it waits at 0 until the
 * lightest has made room; so another start always finds a voice that can go unseen.
 */
#ifndef ULNA_MIXER_H
#define ULNA_MIXER_H

#include "runtime/animator/clock.h"
#include "ulna/player.h"

/* Starts a state, or the first state within a machine. `how` has its speed filled in. */
void ulna_mixer_start(const ulna_animator *animator, const float *parameters, ulna_mixer *mixer,
                      uint32_t state, const ulna_play *how);

/* Moves the weights on by `time`, which is no more than what is left of the fade. */
void ulna_mixer_fade(ulna_mixer *mixer, ulna_time time);

/* Drops the voices that have faded out. */
void ulna_mixer_prune(ulna_mixer *mixer);

/* The rate of each voice. One that follows takes as long over its cycle as its leader. */
void ulna_mixer_rates(const ulna_animator *animator, const float *parameters,
                      const ulna_mixer *mixer, ulna_rate *rates);

#endif
