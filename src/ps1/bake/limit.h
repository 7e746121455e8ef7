/* Refusing what is past one of the console's limits. */
#ifndef ULNA_PS1_BAKE_LIMIT_H
#define ULNA_PS1_BAKE_LIMIT_H

#include "runtime/base/error.h"

/* Passes up to `limit`. The message gives the figure, counted in `unit`, the limit and `cure`. */
ulna_result ulna_ps1_check_limit(uint64_t figure, const char *unit, uint32_t limit,
                                 const char *cure, ulna_error *error);

#endif
