/* What a source's clips tell of it, where its rest pose does not. */
#ifndef ULNA_RETARGET_SOURCE_H
#define ULNA_RETARGET_SOURCE_H

#include "import/model/model.h"
#include "ulna/retarget.h"

/*
 * Creates a retarget in `arena`, after filling `source_standing`, `source_ground` and
 * `keep_directions` from `clip` where the source needs it. `desc` has the bones of both rigs.
 */
ulna_result ulna_retarget_fit(ulna_retarget_desc *desc, const ulna_clip_desc *clip,
                              ulna_arena *arena, const ulna_retarget **retarget, ulna_error *error);

#endif
