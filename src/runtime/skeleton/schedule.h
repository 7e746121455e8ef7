/*
 * The order in which joints go to model space. A product must wait for its parent's, so one limb
 * after another would leave the processor mostly idle. The schedule weaves several limbs together.
 * It changes no result.
 */
#ifndef ULNA_SCHEDULE_H
#define ULNA_SCHEDULE_H

#include "runtime/skeleton/skeleton.h"

/* Joints are scheduled in runs. The latest few results stay in registers. */
enum { ULNA_SCHEDULE_RUN = 128, ULNA_SCHEDULE_RECENT = 3 };

typedef struct ulna_schedule_step {
    uint8_t joint; /* From the start of its run. */
    uint8_t back;  /* How many steps ago its parent was done, if that is recent, or else 0. */
} ulna_schedule_step;

static inline const ulna_schedule_step *ulna_skeleton_schedule(const ulna_skeleton *skeleton) {
    return ULNA_CONST_AT(ulna_schedule_step, skeleton, skeleton->schedule);
}

static inline size_t ulna_schedule_run_length(size_t joint_count, size_t start) {
    return joint_count - start < ULNA_SCHEDULE_RUN ? joint_count - start : ULNA_SCHEDULE_RUN;
}

/* Both need the skeleton's parents. */
void ulna_schedule_create(ulna_skeleton *skeleton);
bool ulna_schedule_is_valid(const ulna_skeleton *skeleton);

#endif
