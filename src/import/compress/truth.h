/* Setting up one frame's trials from the exact keys. */
#ifndef ULNA_TRUTH_H
#define ULNA_TRUTH_H

#include "import/compress/trial.h"

/* The children of a member, gathered from the leaves up. */
typedef struct ulna_aim_sum {
    ulna_vec3 offsets;
    float squares;
    float count;
} ulna_aim_sum;

typedef struct ulna_truth {
    ulna_trial_member *members;
    ulna_trial_lane *lanes;
    ulna_aim_sum *sums;
} ulna_truth;

bool ulna_truth_create(const ulna_job *job, ulna_truth *truth);
void ulna_truth_set_frame(const ulna_job *job, uint32_t frame, const ulna_truth *truth);

#endif
