/* For kernels: the stretch that a table's slots share. */
#ifndef ULNA_MESH_STRETCH_H
#define ULNA_MESH_STRETCH_H

#include "runtime/mesh/skin.h"
#include "runtime/simd/wide_algebra.h"

/* From a direction through the slots' matrices to the same one through their normal matrices. */
WIDE_INLINE wvec3 skin_stretch(const skin_table *table, wvec3 v) {
    wf parts[3];
    WIDE_UNROLL
    for (int i = 0; i < 3; i++) {
        const float *row = table->stretch[i];
        parts[i] = wvec3_dot((wvec3){wf_splat(row[0]), wf_splat(row[1]), wf_splat(row[2])}, v);
    }
    return (wvec3){parts[0], parts[1], parts[2]};
}

#endif
