/* How much the shape changes if a point moves onto a neighbour, for one neighbour to a lane. */
#ifndef ULNA_IMPORT_MESHLETS_SHAPE_H
#define ULNA_IMPORT_MESHLETS_SHAPE_H

#include "import/meshlets/collapse.h"
#include "runtime/simd/kernel.h"

/* The spot on a blade, after the collapse, that is nearest to the removed point. */
typedef struct spot_lanes {
    float shares[3][ULNA_LANES]; /* Of the blade's corners. */
    float squared[ULNA_LANES];   /* Its distance. */
} spot_lanes;

typedef struct shape_trials {
    const fan *around;
    ulna_vec3 normals[MAX_FAN]; /* Of the blades. */
    uint32_t count;
    float targets[ULNA_LANES]; /* The patch's numbers, which floats hold exactly. */
    float places[PROBE_COUNT][3][ULNA_LANES];

    /* Out. */
    float lengths[ULNA_LANES]; /* Of the edges that go. */
    float errors[ULNA_LANES];
    spot_lanes spots[MAX_FAN]; /* They mean nothing on the blades that go. */
} shape_trials;

ULNA_KERNEL_DECLARE(ulna_shape_trials_run, shape_trials *trials);

#endif
