/* The pieces of an asset, as a model holds them. False means that `error` is filled. */
#ifndef ULNA_UNPACK_H
#define ULNA_UNPACK_H

#include "import/model/model.h"

/*
 * All of a mesh but its names and morph targets. Its slots are those of the asset's skin,
 * ULNA_MAX_INFLUENCES to a vertex, unless it is rigid and has none.
 */
bool ulna_unpack_vertices(const ulna_mesh *mesh, ulna_arena *arena, ulna_model_mesh *unpacked,
                          ulna_error *error);

bool ulna_unpack_mesh(const ulna_mesh *mesh, ulna_arena *arena, ulna_model_mesh *unpacked,
                      ulna_error *error);

/* Fills the model's clip of that index. `field_values` numbers the generic fields' values. */
bool ulna_unpack_clip(const ulna_asset *asset, uint32_t index, const uint32_t *field_values,
                      ulna_model *model, ulna_error *error);

/* Replaces a text by a copy in `arena`. */
bool ulna_unpack_text(ulna_arena *arena, const char **text, ulna_error *error);

#endif
