/* The steps of retargeting that treat many links alike. */
#ifndef ULNA_RETARGET_KERNELS_H
#define ULNA_RETARGET_KERNELS_H

#include "runtime/retarget/retarget.h"
#include "runtime/simd/kernel.h"

/*
 * Swings the turns of the limbs to point exactly as the source's do. Rotations alone would miss
 * what translation, stretch or a joint between does to a bone.
 */
ULNA_KERNEL_DECLARE(ulna_limbs_swing, const ulna_retarget *retarget, const ulna_matrix *source,
                    ulna_quat *turns);

/* Writes the local rotation of every link. */
ULNA_KERNEL_DECLARE(ulna_links_rotate, const ulna_retarget *retarget, const ulna_quat *turns,
                    ulna_pose *pose);

#endif
