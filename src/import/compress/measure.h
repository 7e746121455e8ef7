/* The error between two batches of poses, one pose to a lane. */
#ifndef ULNA_MEASURE_H
#define ULNA_MEASURE_H

#include "import/compress/job.h"
#include "runtime/pose/layout.h"

/* Each of a member's numbers in every pose: both bases, and the shift between the two. */
enum { ULNA_MEASURE_STATE = 21 * ULNA_LANES };

typedef struct ulna_batch {
    const ulna_member *members;
    uint32_t member_count;
    float bound;
    /* For each member, a group as in a pose, whose lanes are the batch's poses. */
    float *exact, *packed;
    float *states;            /* Scratch, for each member. */
    float errors[ULNA_LANES]; /* Out: squared, in units of the bound. */
} ulna_batch;

ULNA_KERNEL_DECLARE(ulna_batch_measure, ulna_batch *batch);

#endif
