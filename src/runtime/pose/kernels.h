/* The vector kernels on poses. They touch the joints alone, not the properties. */
#ifndef ULNA_POSE_KERNELS_H
#define ULNA_POSE_KERNELS_H

#include "runtime/pose/layout.h"

/* From `from` towards a layer by its weight. Either may be `pose`. */
ULNA_KERNEL_DECLARE(ulna_joints_mix, const ulna_pose *from, const ulna_pose_layer *to,
                    ulna_pose *pose);

ULNA_KERNEL_DECLARE(ulna_joints_blend, const ulna_pose *rest, const ulna_pose_layer *layers,
                    uint32_t layer_count, ulna_pose *pose);
ULNA_KERNEL_DECLARE(ulna_joints_difference, const ulna_pose *source, const ulna_pose *reference,
                    ulna_pose *difference);
ULNA_KERNEL_DECLARE(ulna_joints_add, const ulna_pose_layer *difference, ulna_pose *pose);

ULNA_KERNEL_DECLARE(ulna_joints_to_model, const ulna_skeleton *skeleton, const ulna_pose *pose,
                    ulna_matrix *model);
ULNA_KERNEL_DECLARE(ulna_slots_to_palette, const ulna_skin *skin, const ulna_matrix *model,
                    ulna_matrix *palette);

#endif
