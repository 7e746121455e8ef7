/* Finding things by name. */
#ifndef ULNA_EDIT_MATCH_H
#define ULNA_EDIT_MATCH_H

#include "import/model/model.h"
#include "runtime/base/suggest.h"

static inline bool ulna_is_unnamed(const char *name) {
    return !name || !*name;
}

/* One list of names. An entry whose name is NULL or "" never pairs. */
typedef struct ulna_match_side {
    const char **names;
    uint32_t *partners; /* Into the other list, or ULNA_NONE. */
    uint32_t count;
} ulna_match_side;

/* A list without names or partners. False without memory. */
bool ulna_match_side_create(ulna_match_side *side, uint32_t count, ulna_arena *arena,
                            ulna_error *error);

/*
 * Pairs entries that have one name and no partner yet, in O(n log n). Where a name repeats, the
 * first takes the first, and so on. False without memory.
 */
bool ulna_match_exactly(const ulna_match_side *a, const ulna_match_side *b, ulna_arena *scratch,
                        ulna_error *error);

/*
 * That, then the same without rigs' prefixes, and then without spaces, dots and underscores too,
 * which exporters swap for each other.
 */
bool ulna_match_loosely(const ulna_match_side *a, const ulna_match_side *b, ulna_arena *scratch,
                        ulna_error *error);

/* Whether a name is the pattern itself, or fits it as in a shell. */
bool ulna_name_fits(const char *name, const char *pattern);

/* Marks the nodes whose name fits, with or without its rig's prefix. There must be one. */
ulna_result ulna_mark_nodes(const ulna_model *model, const char *pattern, bool *marks,
                            ulna_error *error);

#endif
