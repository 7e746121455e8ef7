#include "import/edit/match.h"

#include "import/base/system.h"
#include "runtime/base/sort.h"
#include "runtime/skeleton/names.h"

#include <string.h>

bool ulna_match_side_create(ulna_match_side *side, uint32_t count, ulna_arena *arena,
                            ulna_error *error) {
    *side = (ulna_match_side){ULNA_NEW(arena, count, const char *, error),
                              ULNA_NEW(arena, count, uint32_t, error), count};
    for (uint32_t i = 0; side->partners && i < count; i++) {
        side->partners[i] = ULNA_NONE;
    }
    return side->names && side->partners;
}

/* "" for an entry that is out of the running. */
static const char *open_name(const ulna_match_side *side, uint32_t i) {
    return side->names[i] && side->partners[i] == ULNA_NONE ? side->names[i] : "";
}

static int by_name(const void *side, uint32_t a, uint32_t b) {
    return strcmp(open_name(side, a), open_name(side, b));
}

bool ulna_match_exactly(const ulna_match_side *a, const ulna_match_side *b, ulna_arena *scratch,
                        ulna_error *error) {
    uint32_t *a_order = ULNA_NEW(scratch, a->count, uint32_t, error);
    uint32_t *b_order = ULNA_NEW(scratch, b->count, uint32_t, error);
    if (!a_order || !b_order) {
        return false;
    }
    ulna_sort_indices(a_order, a->count, by_name, a);
    ulna_sort_indices(b_order, b->count, by_name, b);
    for (uint32_t i = 0, j = 0; i < a->count && j < b->count;) {
        const char *name = open_name(a, a_order[i]);
        const int order = *name ? strcmp(name, open_name(b, b_order[j])) : -1;
        if (order == 0) {
            a->partners[a_order[i]] = b_order[j];
            b->partners[b_order[j]] = a_order[i];
        }
        i += order <= 0;
        j += order >= 0;
    }
    return true;
}

static void take_off_prefixes(const ulna_match_side *side) {
    for (uint32_t i = 0; i < side->count; i++) {
        side->names[i] = ulna_name_stem(open_name(side, i));
    }
}

static bool take_out_separators(const ulna_match_side *side, ulna_arena *scratch,
                                ulna_error *error) {
    for (uint32_t i = 0; i < side->count; i++) {
        const char *name = open_name(side, i);
        char *out = ULNA_NEW(scratch, strlen(name) + 1, char, error);
        if (!out) {
            return false;
        }
        for (side->names[i] = out; *name; name++) {
            if (!strchr(" ._", *name)) {
                *out++ = *name;
            }
        }
    }
    return true;
}

bool ulna_match_loosely(const ulna_match_side *a, const ulna_match_side *b, ulna_arena *scratch,
                        ulna_error *error) {
    ulna_match_side loose[2] = {*a, *b};
    for (int i = 0; i < 2; i++) {
        loose[i].names =
            ulna_arena_copy(scratch, loose[i].names, loose[i].count, sizeof(char *), error);
    }
    if (!loose[0].names || !loose[1].names || !ulna_match_exactly(a, b, scratch, error)) {
        return false;
    }
    take_off_prefixes(&loose[0]);
    take_off_prefixes(&loose[1]);
    return ulna_match_exactly(&loose[0], &loose[1], scratch, error) &&
           take_out_separators(&loose[0], scratch, error) &&
           take_out_separators(&loose[1], scratch, error) &&
           ulna_match_exactly(&loose[0], &loose[1], scratch, error);
}

bool ulna_name_fits(const char *name, const char *pattern) {
    return strcmp(name, pattern) == 0 || ulna_pattern_fits(pattern, name);
}

ulna_result ulna_mark_nodes(const ulna_model *model, const char *pattern, bool *marks,
                            ulna_error *error) {
    bool found = false;
    ulna_suggestion suggestion = {.typed = pattern};
    for (uint32_t i = 0; i < model->node_count; i++) {
        const char *name = model->nodes[i].name ? model->nodes[i].name : "";
        if (ulna_name_fits(name, pattern) || ulna_name_fits(ulna_name_stem(name), pattern)) {
            marks[i] = found = true;
        } else if (!found) {
            ulna_suggest(&suggestion, ulna_name_stem(name));
        }
    }
    return found ? ULNA_OK : ulna_fail_unknown("node to keep called", &suggestion, error);
}
