/* What the importer needs of POSIX beside file.h. A port replaces system.c, which defines both. */
#ifndef ULNA_SYSTEM_H
#define ULNA_SYSTEM_H

#include "ulna/base.h"

/* Whether a text fits a shell's pattern. */
bool ulna_pattern_fits(const char *pattern, const char *text);

/* Calls `run` with this thread in the "C" locale. */
ulna_result ulna_in_plain_locale(ulna_result (*run)(const void *context), const void *context,
                                 ulna_error *error);

typedef struct ulna_lock ulna_lock;

/* NULL without memory. */
ulna_lock *ulna_lock_create(void);
void ulna_lock_destroy(ulna_lock *lock);
void ulna_lock_take(ulna_lock *lock);
void ulna_lock_release(ulna_lock *lock);

#endif
