/**
 * Pose processors: what changes a pose after the graph has made it, and before it is skinned.
 *
 * ulna/ik.h has the built-in ones. Your own is a function and a pointer.
 */
#ifndef ULNA_PROCESSOR_H
#define ULNA_PROCESSOR_H

#include "ulna/pose.h"

/** One character in one frame. Only the skeleton and the pose are required. */
typedef struct ulna_posing {
    const ulna_skeleton *skeleton;
    ulna_pose *pose;
    /** What ulna_pose_to_model gives for `pose`, if you have it. A solver only reads it. */
    ulna_matrix *model;
    const ulna_matrix *world; /**< From model space to the world. NULL is the identity. */
    ulna_time step;           /**< Since this character was last posed. */
} ulna_posing;

typedef struct ulna_processor {
    /** Changes `posing->pose`. NULL switches the processor off. */
    void (*run)(const void *job, const ulna_posing *posing);
    const void *job; /**< Not copied, so its targets and weights can change between frames. */
} ulna_processor;

/**
 * Runs processors from first to last, each on the pose that the one before it left.
 *
 * Unless `posing->model` is NULL, it is computed before each of them and after the last, so it need
 * hold nothing at first, and ends ready for ulna_palette_compute.
 */
ULNA_API void ulna_pose_process(const ulna_processor *processors, uint32_t count,
                                const ulna_posing *posing);

#endif
