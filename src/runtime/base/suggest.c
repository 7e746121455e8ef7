#include "runtime/base/suggest.h"

#include <string.h>

/* Only this much of each name is compared, which bounds the work. */
enum { LONGEST = 63 };

static uint32_t fold(const char *text, char *folded) {
    uint32_t length = 0;
    for (; length < LONGEST && text[length]; length++) {
        const char letter = text[length];
        folded[length] = (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
    }
    folded[length] = '\0';
    return length;
}

static uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

/* Letters to insert, delete, replace or swap with a neighbour. */
static uint32_t edit_distance(const char *a, uint32_t a_length, const char *b, uint32_t b_length) {
    uint32_t rows[3][LONGEST + 1] = {{0}};
    for (uint32_t i = 0; i <= a_length; i++) {
        uint32_t *row = rows[i % 3];
        const uint32_t *above = rows[(i + 2) % 3];
        row[0] = i;
        for (uint32_t j = 1; j <= b_length; j++) {
            row[j] = row[j - 1] + 1;
            if (i > 0) {
                row[j] = least(row[j], least(above[j] + 1, above[j - 1] + (a[i - 1] != b[j - 1])));
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = least(row[j], rows[(i + 1) % 3][j - 2] + 1);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

void ulna_suggest(ulna_suggestion *suggestion, const char *name) {
    char typed[LONGEST + 1];
    char valid[LONGEST + 1];
    const uint32_t typed_length = fold(suggestion->typed, typed);
    const uint32_t valid_length = fold(name, valid);
    uint32_t distance = edit_distance(typed, typed_length, valid, valid_length);
    /* People leave out the ends of long names: "walk" for "Armature|Walk_Loop". */
    if (typed_length > 2 && strstr(valid, typed)) {
        distance = least(distance, 1);
    }
    if (!suggestion->nearest || distance < suggestion->distance) {
        suggestion->nearest = name;
        suggestion->distance = distance;
    }
}

ulna_result ulna_fail_unknown(const char *kind, const ulna_suggestion *suggestion,
                              ulna_error *error) {
    if (!suggestion->nearest) {
        return ULNA_FAIL(error, ULNA_ERROR_NOT_FOUND, "there is no %s \"%.160s\", nor any other",
                         kind, suggestion->typed);
    }
    return ULNA_FAIL(error, ULNA_ERROR_NOT_FOUND,
                     "there is no %s \"%.160s\"; did you mean \"%.160s\"?", kind, suggestion->typed,
                     suggestion->nearest);
}

uint32_t ulna_name_find(ulna_name_list list, const char *name, ulna_error *error) {
    ulna_suggestion suggestion = {.typed = name ? name : ""};
    for (uint32_t i = 0; i < list.count; i++) {
        if (strcmp(list.name(list.context, i), suggestion.typed) == 0) {
            return i;
        }
    }
    for (uint32_t i = 0; error && i < list.count; i++) {
        const char *valid = list.name(list.context, i);
        if (*valid) {
            ulna_suggest(&suggestion, valid);
        }
    }
    ulna_fail_unknown(list.kind, &suggestion, error);
    return ULNA_NONE;
}
