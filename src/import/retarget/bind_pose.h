/* How a rig stands whose file was saved in the middle of a clip. */
#ifndef ULNA_RETARGET_BIND_POSE_H
#define ULNA_RETARGET_BIND_POSE_H

#include "import/model/model.h"
#include "runtime/retarget/stance.h"

/*
 * Gives the pose in which the model's mesh was bound, in `arena`, if that is even and the rest
 * is not. Otherwise it gives NULL. With `driver`, only what that retarget drives leaves its rest.
 */
ulna_result ulna_bind_pose_find(const ulna_model *model, const ulna_stance *rest,
                                const ulna_retarget *driver, ulna_arena *arena,
                                const ulna_pose **standing, ulna_error *error);

#endif
