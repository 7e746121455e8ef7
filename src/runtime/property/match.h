/* Pairing a clip's targets with a destination's objects, by the rule of ulna/property.h. */
#ifndef ULNA_MATCH_H
#define ULNA_MATCH_H

#include "ulna/clip.h"

typedef struct ulna_candidate {
    ulna_target identity; /* The name is not NULL. */
    uint32_t partner;     /* Its index on the other side, or ULNA_NONE. */
} ulna_candidate;

typedef struct ulna_candidates {
    ulna_candidate *items;
    uint32_t *order; /* Scratch, one for each item. */
    uint32_t count;
} ulna_candidates;

/*
 * Finds partners for the targets, in O(n log n). All start without one. Targets of one schema,
 * number and name are the same target, and get the same object.
 */
void ulna_match_targets(const ulna_candidates *targets, const ulna_candidates *objects);

#endif
