/*
 * Trials: quantising one frame with ULNA_LANES different codes at once, and measuring each.
 *
 * Joints go from the root down, and each steers against the error that it inherits.
 */
#ifndef ULNA_TRIAL_H
#define ULNA_TRIAL_H

#include "import/compress/job.h"

typedef struct ulna_trial_lane {
    float wanted; /* In steps. */
    float step;
    ulna_vec3 steering; /* Steps for a model-space shift, or turn, that it should make. */
} ulna_trial_lane;

/* What is true of a member in this frame. */
typedef struct ulna_trial_member {
    ulna_vec3 translation;
    ulna_vec3 basis[3];           /* In model space. */
    ulna_vec3 duals[3];           /* Each axis over its squared length. */
    ulna_vec3 aim;                /* Towards its children, over their squared distance. */
    ulna_quat fixed[ULNA_TRACKS]; /* What the decoder starts from. */
} ulna_trial_member;

/* Each of a member's numbers in every trial: its basis, its shift and its turn. */
enum { ULNA_TRIAL_STATE = 15 * ULNA_LANES };

typedef struct ulna_trial {
    const ulna_member *members;
    const ulna_trial_member *truth;
    const ulna_trial_lane *lanes;
    const float *predictions; /* For each lane, in steps. */
    const uint8_t *caps;      /* The width that each group's fields are clamped to. */
    uint32_t member_count;
    uint32_t group_count;
    float bound;
    float multipliers[ULNA_LANES];

    float *states;               /* Scratch, for each member. */
    float (*fields)[ULNA_LANES]; /* Out: for each lane. */
    float (*lows)[ULNA_LANES];   /* Out: the range of each group's fields. */
    float (*highs)[ULNA_LANES];
    float errors[ULNA_LANES]; /* Out: squared, in units of the bound. */
} ulna_trial;

ULNA_KERNEL_DECLARE(ulna_trial_run, ulna_trial *trial);

#endif
