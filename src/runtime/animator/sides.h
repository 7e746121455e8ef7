/* Left and right in names. */
#ifndef ULNA_SIDES_H
#define ULNA_SIDES_H

#include "ulna/base.h"

enum { ULNA_SIDE_NAME_SIZE = 256 };

/*
 * Writes the next guess at the name on the other side: one "left", "right", "l" or "r" swapped,
 * in the same letter case. Start `at` at 0. False when there are no more. Rigs differ too much for
 * a rule, so the caller takes the first guess that exists.
 */
bool ulna_other_side(const char *name, size_t *at, char other[ULNA_SIDE_NAME_SIZE]);

#endif
