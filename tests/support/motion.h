/* Models with random motion of a chosen kind, and their keys played in doubles. */
#ifndef ULNA_TESTS_MOTION_H
#define ULNA_TESTS_MOTION_H

#include "support/rig.h"
#include "ulna/import.h"

#define MOTION_FRAME (ULNA_SECOND / 30)

typedef enum motion_kind {
    MOTION_SMOOTH,
    MOTION_HINGES,
    MOTION_NOISY,
    MOTION_SPINNING, /* Through many full circles. */
    MOTION_JUMPING,  /* Any rotation, and metres away, in each frame. */
    MOTION_SCALING,  /* Unevenly, and through zero. */
    MOTION_TRAVELLING,
    MOTION_MIXED, /* Steps, cubics, lone keys, and keys between frames. */
    MOTION_KINDS
} motion_kind;

/* One clip. The caller destroys the model. */
ulna_model *motion_model(motion_kind kind, uint32_t joint_count, uint32_t frame_count,
                         uint64_t *seed);

/* Fills one matrix for each node. */
void motion_play(const ulna_model *model, ulna_time time, exact_matrix *matrices);

#endif
