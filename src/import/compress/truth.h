/* Setting up one frame's trials from the exact keys. */
#ifndef ULNA_TRUTH_H
#define ULNA_TRUTH_H

#include "import/compress/trial.h"

#include "import/compress/steering.h"

/* Trials, with the arrays that they read. */
typedef struct ulna_truth {
    ulna_trial trial;
    ulna_trial_member *members;
    ulna_trial_lane *lanes;
    float *predictions;
    uint8_t *caps;
    ulna_drift_cost *costs;
} ulna_truth;

/* For the job's lanes as they are now, with no caps. */
bool ulna_truth_create(const ulna_job *job, ulna_truth *truth);

void ulna_truth_set_frame(const ulna_job *job, uint32_t frame, const ulna_truth *truth);

#endif
