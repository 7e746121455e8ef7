/*
 * Draws triangles that are near or large. The GPU neither clips nor corrects for perspective, so
 * they are halved until each piece is out of sight or can be drawn as it is.
 */
#ifndef ULNA_PSX_DIVIDE_H
#define ULNA_PSX_DIVIDE_H

#include "brush.h"

/* The depth within which a model's triangles need ulna_psx_link_divided(). */
uint32_t ulna_psx_close_depth(const ulna_psx_view *view, const ulna_psx_model *model,
                              const ulna_psx_transform *transform);

/*
 * Links the triangles of the batch that begins at `first_vertex`, or seams if that is
 * ULNA_PSX_NONE. Leaves room for one packet for each of the model's later triangles.
 */
void ulna_psx_link_divided(psx_brush *with, ulna_psx_canvas *canvas, const psx_triangle *triangles,
                           uint32_t count, uint32_t first_vertex);

#endif
