/** Finding the name that a mistyped one was meant to be. */
#ifndef ULNA_SUGGEST_H
#define ULNA_SUGGEST_H

#include "ulna/base.h"

/** Set `typed` and leave the rest zero. */
typedef struct ulna_suggestion {
    const char *typed;
    const char *nearest; /**< The best name so far, or NULL before the first. */
    uint32_t distance;   /**< Its distance: about the number of keys to press. */
} ulna_suggestion;

/** Offers one valid name. Letter case counts for little, and the first of equals wins. */
ULNA_API void ulna_suggest(ulna_suggestion *suggestion, const char *name);

#endif
