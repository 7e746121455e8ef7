/* The 24 turns that take axes to axes. */
#ifndef ULNA_EDIT_AXES_H
#define ULNA_EDIT_AXES_H

#include "runtime/base/error.h"
#include "ulna/edit.h"

/* The turn that takes `up` to +Y and `forward` to +Z. False if they lie on one line. */
bool ulna_axes_turn(ulna_axis up, ulna_axis forward, ulna_quat *turn);

/* Checks a conversion, and gives its turn. */
ulna_result ulna_conversion_turn(const ulna_conversion *conversion, ulna_quat *turn,
                                 ulna_error *error);

#endif
