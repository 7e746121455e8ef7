/* A frame in memory, and the two passes of an update. */
#ifndef ULNA_FRAME_FRAME_H
#define ULNA_FRAME_FRAME_H

#include "runtime/frame/figure.h"
#include "ulna/frame.h"

/* Matrices [first, end) of the ring. */
typedef struct ulna_ring_range {
    uint32_t first, end;
} ulna_ring_range;

struct ulna_frame {
    ulna_frame_desc desc; /* With the defaults filled in. */
    char *scratch;        /* One for each worker, and then one for ulna_frame_run. */
    uint32_t buffer_size; /* In matrices. */
    uint64_t number;      /* Counts from 1. */

    ulna_ring_range written, previous;
    ulna_frame_counters counters;
    uint64_t dropped_matrices;
    ulna_error refusal; /* The first. */
};

static inline uint32_t ulna_update_systems(const ulna_update *update) {
    return update->systems ? update->systems : ULNA_SYSTEM_ALL;
}

/* The first pass, in order: gives each object its place in the ring, and offers it. */
void ulna_frame_join(const ulna_update *update);

/* The second, in any order: takes characters [first, end) through the update's systems. */
void ulna_characters_update(const ulna_update *update, uint32_t first, uint32_t end,
                            uint32_t worker);

#endif
