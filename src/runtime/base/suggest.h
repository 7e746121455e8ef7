/* Looking up names that people typed. */
#ifndef ULNA_RUNTIME_SUGGEST_H
#define ULNA_RUNTIME_SUGGEST_H

#include "runtime/base/error.h"
#include "ulna/suggest.h"

/* Fails with `there is no KIND "typed"`, and the nearest name if there is one. */
ulna_result ulna_fail_unknown(const char *kind, const ulna_suggestion *suggestion,
                              ulna_error *error);

typedef struct ulna_name_list {
    const char *kind;
    const char *(*name)(const void *context, uint32_t index);
    const void *context;
    uint32_t count;
} ulna_name_list;

/* The first index that has the name. Otherwise ULNA_NONE, with `error` filled as above. */
uint32_t ulna_name_find(ulna_name_list list, const char *name, ulna_error *error);

#endif
