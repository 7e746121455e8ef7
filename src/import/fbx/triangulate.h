/* Cutting polygons, concave ones too, into triangles. */
#ifndef ULNA_FBX_TRIANGULATE_H
#define ULNA_FBX_TRIANGULATE_H

#include "import/base/arena.h"

typedef struct fbx_triangulator {
    struct fbx_corner *corners;
    uint32_t *cells;
} fbx_triangulator;

bool ulna_fbx_triangulator_create(fbx_triangulator *work, uint32_t most_corners, ulna_arena *arena,
                                  ulna_error *error);

/*
 * Writes `count - 2` triangles of the polygon's vertices, wound as it is. One that crosses itself
 * gets as many, though they may then overlap.
 */
void ulna_fbx_triangulate(const fbx_triangulator *work, const ulna_vec3 *positions,
                          const uint32_t *polygon, uint32_t count, uint32_t *indices);

#endif
