/*
 * The solvers that run most often. They work on single floats, but are compiled for each
 * instruction set, whose further registers and three-operand forms spare many moves.
 */
#ifndef ULNA_IK_KERNELS_H
#define ULNA_IK_KERNELS_H

#include "runtime/simd/kernel.h"
#include "ulna/ik.h"

ULNA_KERNEL_DECLARE(ulna_two_bone_kernel, const ulna_two_bone *job, const ulna_posing *posing,
                    ulna_ik_status *status);
ULNA_KERNEL_DECLARE(ulna_look_at_kernel, const ulna_look_at *job, const ulna_posing *posing,
                    ulna_ik_status *status);

#endif
