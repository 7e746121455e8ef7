/* What it costs to remove a point by moving it onto a neighbour. */
#ifndef ULNA_IMPORT_MESHLETS_COLLAPSE_H
#define ULNA_IMPORT_MESHLETS_COLLAPSE_H

#include "import/meshlets/job.h"

/* A point with more faces stays until its neighbours' collapses have thinned them. */
enum { MAX_FAN = 24 };

/* One of the faces round a point. Its corners are in winding order, from that point. */
typedef struct blade {
    face *triangle;
    corner *corners[3];
    uint32_t points[3]; /* The patch's numbers. */
} blade;

typedef struct fan {
    const meshlets_job *job;
    const probed *probes; /* By the patch's numbers. */
    uint32_t point;
    blade blades[MAX_FAN];
    uint32_t count;
} fan;

typedef struct collapse {
    uint32_t target;
    float error; /* Of the faces that it leaves, from the source. */
} collapse;

/* The fan has at least one blade. */
collapse ulna_cheapest_collapse(const fan *around);

/* What the first corner of a blade that lacks the target becomes. */
corner ulna_collapsed_corner(const fan *around, const blade *moved, uint32_t target);

/* 1 or 2, or 0 if the blade lacks the point, and so outlives a collapse onto it. */
static inline int blade_side(const blade *of, uint32_t point) {
    return of->points[1] == point ? 1 : of->points[2] == point ? 2 : 0;
}

#endif
