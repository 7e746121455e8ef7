/* Passing the right to fire events to another clip of a blend space, or of a synced state. */
#ifndef ULNA_HANDOVER_H
#define ULNA_HANDOVER_H

#include "runtime/animator/clock.h"

/*
 * Makes the current state's heaviest clip the mixer's speaker, unless that would skip or repeat an
 * event that both clips have. Returns the time until it should be tried again, or ULNA_NEVER.
 */
ulna_time ulna_hand_over(const ulna_animator *animator, const float *parameters, ulna_mixer *mixer);

#endif
