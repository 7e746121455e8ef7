/* Scale helpers, which two FBX files of one rig need not agree on. docs/fbx.md has the rule. */
#ifndef ULNA_HELPERS_H
#define ULNA_HELPERS_H

#include "import/edit/fit.h"

bool ulna_is_scale_helper(const ulna_model *model, uint32_t node);

/*
 * Gives the fit's model the helpers that only its source has, and binds its skins to them. They go
 * last, so that no node's index and no pose changes. If any is added, the fit must be made again.
 */
ulna_result ulna_adopt_scale_helpers(const ulna_fit *fit, ulna_model *model, ulna_arena *scratch,
                                     ulna_error *error);

#endif
