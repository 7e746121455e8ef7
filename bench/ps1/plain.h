/*
 * The plain way to draw a hard-skinned mesh, for comparison: deform every vertex and normal on the
 * CPU into a scratch buffer, then hand that to a static-mesh renderer. The renderer is a good one:
 * it projects and lights each vertex once, on the GTE, and drops back faces before any other work.
 */
#ifndef ULNA_BENCH_PLAIN_H
#define ULNA_BENCH_PLAIN_H

#include "ps1/console/draw.h"

typedef struct plain_mesh plain_mesh;

/* Unpacks a skin into ordinary arrays, with a scratch buffer, in `memory`. */
plain_mesh *plain_unpack(const ulna_psx_model *model, void *memory);

/* Gives what ulna_psx_draw() does for a textured material, but for rounding. */
void plain_draw(plain_mesh *mesh, ulna_psx_canvas *canvas, const ulna_psx_view *view,
                const ulna_psx_matrix *pose, const ulna_psx_transform *transform,
                const ulna_psx_material *material);

#endif
