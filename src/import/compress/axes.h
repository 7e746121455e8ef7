/* The axes along which a rotation's parameters are cheapest to store. */
#ifndef ULNA_AXES_H
#define ULNA_AXES_H

#include "ulna/base.h"

/*
 * The rotation from principal axes to the parameters' own. A hinge then moves along one axis
 * alone, and the other two need no lanes.
 */
ulna_quat ulna_principal_axes(const ulna_vec3 *params, uint32_t count);

#endif
