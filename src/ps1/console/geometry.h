/*
 * How a model stores its geometry.
 *
 * The console has no data cache: a load takes seven cycles from RAM and one from the scratchpad.
 * So vertices come in batches that fit the scratchpad once projected, each followed by the
 * triangles that lie wholly inside it. The few that join batches, the seams, are stored last and
 * read their corners from the shared scratch. No vertex is stored or transformed twice.
 */
#ifndef ULNA_PSX_GEOMETRY_H
#define ULNA_PSX_GEOMETRY_H

#include "draw.h"
#include "fixed.h"

/* The next runs, and the next triangles. */
typedef struct psx_batch {
    uint16_t run_count, triangle_count;
} psx_batch;

/* The next vertices, all of one bone. */
typedef struct psx_run {
    uint16_t bone, vertex_count;
} psx_run;

/* Words as the GTE takes them, the first named half in the low bits. */
typedef struct psx_vertex {
    uint32_t xy, z_normal_z, normal_xy, color;
} psx_vertex;

/*
 * Corners are the byte offsets of points. In a batch, `corners` holds all three in ten bits each.
 * In a seam it holds two, and the third follows the first UV.
 */
typedef struct psx_triangle {
    uint32_t corners, uv0_corner, uv1_uv2;
} psx_triangle;

/* A vertex once projected and lit. */
typedef struct psx_point {
    uint32_t xy, color, depth;
} psx_point;

typedef struct psx_corners {
    uint32_t a, b, c;
} psx_corners;

/* This leaves the end of the scratchpad for the object's matrices. */
enum { PSX_BATCH_VERTICES = 80 };

_Static_assert(sizeof(psx_point) == ULNA_PSX_SCRATCH_PER_VERTEX, "the scratch holds points");

static inline psx_corners psx_batch_corners(uint32_t word) {
    return (psx_corners){word & 0x3FF, word >> 10 & 0x3FF, word >> 20};
}

static inline psx_corners psx_seam_corners(uint32_t word, const psx_triangle *triangle) {
    return (psx_corners){word & 0xFFFF, word >> 16, triangle->uv0_corner >> 16};
}

static inline psx_corners psx_triangle_corners(const psx_triangle *triangle, bool seam) {
    return seam ? psx_seam_corners(triangle->corners, triangle)
                : psx_batch_corners(triangle->corners);
}

#endif
