/*
 * Trials: quantising one frame with ULNA_LANES different codes at once, and measuring each.
 *
 * Joints go from the root down, and each lane steers against the error that it inherits.
 */
#ifndef ULNA_TRIAL_H
#define ULNA_TRIAL_H

#include "import/compress/job.h"

/* A model-space error that a joint hands down: a shift in metres, and a turn in radians. */
typedef struct ulna_drift {
    ulna_vec3 shift, turn;
} ulna_drift;

typedef struct ulna_trial_lane {
    float wanted;
    float step;
    uint32_t leader; /* Or ULNA_NONE. */
    float share;
    ulna_vec3 effect;    /* The model-space shift, or turn, that a unit of it makes. */
    float freedom;       /* The share of the best correction that it makes. */
    ulna_drift steering; /* What to add to it for each unit of drift. */
    float stiffness;     /* What its squared error costs, once later lanes have made up for it. */
} ulna_trial_lane;

/* What is true of a member in this frame. */
typedef struct ulna_trial_member {
    ulna_vec3 translation;
    ulna_vec3 basis[3];           /* In model space. */
    ulna_vec3 duals[3];           /* Each axis over its squared length. */
    ulna_quat fixed[ULNA_TRACKS]; /* What the decoder starts from. */
} ulna_trial_member;

/* Each of a member's numbers in every trial: its basis, its shift and its turn. */
enum {
    ULNA_TRIAL_SHIFT = 9 * ULNA_LANES,
    ULNA_TRIAL_TURN = 12 * ULNA_LANES,
    ULNA_TRIAL_STATE = 15 * ULNA_LANES
};

/* A cap that no field reaches. */
enum { ULNA_UNCAPPED = 23 };

typedef struct ulna_trial {
    const ulna_member *members;
    const ulna_trial_member *truth;
    const ulna_trial_lane *lanes;
    const float *predictions; /* For each lane, in steps. */
    const uint8_t *caps;      /* The width that each group's fields are clamped to. */
    uint32_t member_count;
    uint32_t group_count;
    float bound;
    bool gives_up; /* On trials once they miss the bound. Their results are then incomplete. */
    float multipliers[ULNA_LANES];

    float *states;               /* Out: for each member. */
    float (*values)[ULNA_LANES]; /* Scratch, for each lane. */
    float (*fields)[ULNA_LANES]; /* Out: for each lane. */
    float (*lows)[ULNA_LANES];   /* Out: the range of each group's fields. */
    float (*highs)[ULNA_LANES];
    float errors[ULNA_LANES]; /* Out: squared, in units of the bound. */
} ulna_trial;

ULNA_KERNEL_DECLARE(ulna_trial_run, ulna_trial *trial);

#endif
