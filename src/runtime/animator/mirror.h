/* Mirroring poses from left to right. */
#ifndef ULNA_MIRROR_H
#define ULNA_MIRROR_H

#include "runtime/pose/layout.h"

/*
 * A joint takes its partner's transform. Rotations become `before * q * after`; translations are
 * turned by `before`, multiplied by its scale and moved by its translation; scales are multiplied
 * by that of `after`.
 */
typedef struct ulna_mirror {
    const ulna_pose *before, *after;
    const uint32_t *sources; /* For each float of a pose's groups, the float that it comes from. */
    ulna_vec3 normal;        /* Of the plane, and level. */
} ulna_mirror;

uint64_t ulna_mirror_size(const ulna_skeleton *skeleton);

/* `memory` is aligned to ULNA_ALIGNMENT. */
const ulna_mirror *ulna_mirror_create(const ulna_skeleton *skeleton, void *memory);

/* Writes the whole of `to`, which is not `from`. Properties are copied. */
ULNA_KERNEL_DECLARE(ulna_pose_mirror, const ulna_mirror *mirror, const ulna_pose *from,
                    ulna_pose *to);

#endif
