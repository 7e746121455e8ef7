/**
 * Poses: every joint's transform relative to its parent, and the skeleton's properties.
 *
 * A pose is plain bytes without pointers, so memcpy saves and restores it. All poses in a call
 * must have been made for that call's skeleton. Nothing here allocates or fails.
 */
#ifndef ULNA_POSE_H
#define ULNA_POSE_H

#include "ulna/skeleton.h"

typedef struct ulna_pose ulna_pose;

/** Bytes of a pose: a multiple of 64, so that poses laid end to end stay aligned. */
ULNA_API size_t ulna_pose_size(const ulna_skeleton *skeleton);

/** Makes `memory`, of ulna_pose_size bytes, the rest pose, and returns it. */
ULNA_API ulna_pose *ulna_pose_create(const ulna_skeleton *skeleton, void *memory);

/** It points into the skeleton. */
ULNA_API const ulna_pose *ulna_skeleton_rest_pose(const ulna_skeleton *skeleton);

/** Copies joints and properties. Both poses are of one skeleton. */
ULNA_API void ulna_pose_copy(const ulna_pose *from, ulna_pose *to);

/** Relative to its parent. */
ULNA_API ulna_transform ulna_pose_joint(const ulna_pose *pose, uint32_t joint);

/** The rotation must have length 1. */
ULNA_API void ulna_pose_set_joint(ulna_pose *pose, uint32_t joint, const ulna_transform *local);

/** The block that ulna_skeleton_properties describes. */
ULNA_API const void *ulna_pose_properties(const ulna_pose *pose);
ULNA_API void *ulna_pose_edit_properties(ulna_pose *pose);

/** An input to a blend. A joint weighs `weight` times its entry of `mask`. */
typedef struct ulna_pose_layer {
    const ulna_pose *pose; /**< Not read, and may be NULL, when the weight is 0. */
    float weight;
    const float *mask; /**< One float for each joint. NULL is all ones. */
} ulna_pose_layer;

/**
 * The weighted mean of any number of poses. Weights need not add up to 1, and negative ones count
 * as 0; a joint that has no weight at all takes its rest transform. Rotations mix along the
 * shorter arc. `pose` may be one of the layers.
 */
ULNA_API void ulna_pose_blend(const ulna_skeleton *skeleton, const ulna_pose_layer *layers,
                              uint32_t layer_count, ulna_pose *pose);

/** Moves `pose` towards a layer by its weight, 0 to 1: an upper body over a walk. */
ULNA_API void ulna_pose_override(const ulna_skeleton *skeleton, const ulna_pose_layer *layer,
                                 ulna_pose *pose);

/**
 * Makes an additive pose: what must be added to `reference` to give `source`. Translations
 * subtract, scales divide, and the rotation is in the joint's own frame. `difference` may be
 * either input.
 */
ULNA_API void ulna_pose_difference(const ulna_skeleton *skeleton, const ulna_pose *source,
                                   const ulna_pose *reference, ulna_pose *difference);

/** Adds a weighted difference to `pose`. The weight may be negative, or above 1. */
ULNA_API void ulna_pose_add(const ulna_skeleton *skeleton, const ulna_pose_layer *difference,
                            ulna_pose *pose);

/** Writes every joint's model-space matrix. `model` has room for one a joint. */
ULNA_API void ulna_pose_to_model(const ulna_skeleton *skeleton, const ulna_pose *pose,
                                 ulna_matrix *model);

/**
 * The way back, for a ragdoll or an editor. Where matrices leave a choice (which axis mirrors,
 * or anything under a zero scale), `pose` keeps what it has. Shear between a joint and its parent
 * is dropped. Properties stay.
 */
ULNA_API void ulna_pose_from_model(const ulna_skeleton *skeleton, const ulna_matrix *model,
                                   ulna_pose *pose);

/** One joint's model matrix, from its ancestors alone: the same bits as ulna_pose_to_model. */
ULNA_API ulna_matrix ulna_pose_socket(const ulna_skeleton *skeleton, const ulna_pose *pose,
                                      uint32_t joint);

/** The slots of a palette. All meshes of an asset share one skin (ulna_asset_skin). */
typedef struct ulna_skin {
    const uint16_t *joints;
    const ulna_matrix *inverse_binds;
    uint32_t slot_count;
} ulna_skin;

/** Writes each slot's model matrix times its inverse bind. It only ever writes to `palette`. */
ULNA_API void ulna_palette_compute(const ulna_skin *skin, const ulna_matrix *model,
                                   ulna_matrix *palette);

#endif
