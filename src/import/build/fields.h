/* What a model's poses hold beside joints. */
#ifndef ULNA_FIELDS_H
#define ULNA_FIELDS_H

#include "import/model/model.h"

/*
 * A destination with a field for the weights of every node whose mesh has morphs, and for every
 * other property that a clip animates, except joints' transforms. The model must be checked.
 */
ulna_result ulna_fields_create(const ulna_model *model, ulna_arena *arena,
                               const ulna_destination **destination, ulna_error *error);

#endif
