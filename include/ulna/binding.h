/**
 * Playing a clip on a skeleton.
 *
 * A binding is made once for a clip and a skeleton. It is immutable and keeps no cursor, so one
 * serves every character and thread that plays the clip, and any time costs the same.
 */
#ifndef ULNA_BINDING_H
#define ULNA_BINDING_H

#include "ulna/pose.h"

typedef struct ulna_binding ulna_binding;

/** Bytes that ulna_binding_create needs. */
ULNA_API size_t ulna_binding_size(const ulna_clip *clip, const ulna_skeleton *skeleton);

/**
 * Joins the clip's channels to the skeleton's joints and properties.
 *
 * The clip may come from another asset: joints are then found as by ulna_skeleton_find_joint.
 * Channels that find nothing go into `report`; if none at all finds its place, that is an error.
 * The clip and the skeleton must outlive the binding, and the binding must not be moved.
 */
ULNA_API ulna_result ulna_binding_create(const ulna_clip *clip, const ulna_skeleton *skeleton,
                                         void *memory, size_t size, const ulna_binding **binding,
                                         ulna_bind_report *report, ulna_error *error);

ULNA_API const ulna_clip *ulna_binding_clip(const ulna_binding *binding);
ULNA_API const ulna_skeleton *ulna_binding_skeleton(const ulna_binding *binding);

/** Writes a float for each joint: 1 for one that the clip keys (even at rest), or else 0. */
ULNA_API void ulna_binding_mask(const ulna_binding *binding, float *mask);

/**
 * Writes the whole of `pose`. Outside the keys, the nearest key holds. Joints and properties that
 * the clip does not animate get their rest values.
 */
ULNA_API void ulna_binding_sample(const ulna_binding *binding, ulna_time time, ulna_pose *pose);

/** One joint of that pose, with the same bits, for far less work: a root's travel, say. */
ULNA_API ulna_transform ulna_binding_sample_joint(const ulna_binding *binding, ulna_time time,
                                                  uint32_t joint);

#endif
