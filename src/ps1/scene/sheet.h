/* A mesh renderer's own texture. */
#ifndef ULNA_PS1_SCENE_SHEET_H
#define ULNA_PS1_SCENE_SHEET_H

#include "ps1/scene/loaded.h"

/* Decodes a PNG or JPEG file, and scales it to the size that the model's UVs count. */
ulna_result ulna_ps1_sheet_from_picture(const void *data, size_t size, const ulna_psx_model *model,
                                        ulna_arena *arena, ulna_ps1_sheet *sheet,
                                        ulna_error *error);

#endif
