/* A stored .msh as a model again, so that it can be optimized. */
#ifndef ULNA_PS1_BAKE_UNBAKE_H
#define ULNA_PS1_BAKE_UNBAKE_H

#include "ulna/import.h"

/* Whether the bytes begin as a .skn or a .msh does. */
bool ulna_ps1_is_baked(const ulna_bytes *bytes);

/* Validates the bytes, refuses a .skn, and fills an empty model. */
ulna_result ulna_ps1_unbake(const ulna_bytes *bytes, ulna_model *model, ulna_error *error);

#endif
