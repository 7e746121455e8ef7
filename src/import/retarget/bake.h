/* Retargeting one clip, frame by frame, with the runtime's own code. */
#ifndef ULNA_RETARGET_BAKE_H
#define ULNA_RETARGET_BAKE_H

#include "import/model/model.h"
#include "ulna/retarget.h"

/* `model` is the target, and owns all of `to`. */
ulna_result ulna_retarget_bake(const ulna_retarget *retarget, const ulna_model_clip *from,
                               ulna_model *model, ulna_model_clip *to, ulna_error *error);

#endif
