/* Comparing words without regard to case. Only A to Z have one, whatever the host's locale. */
#ifndef ULNA_LETTERS_H
#define ULNA_LETTERS_H

#include <stdbool.h>
#include <string.h>

static inline int ulna_lower_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

/* Reads `text` no further than its first difference from `word`. */
static inline bool ulna_starts_with_word(const char *text, const char *word) {
    while (*word && ulna_lower_case(*text) == ulna_lower_case(*word)) {
        text++;
        word++;
    }
    return !*word;
}

static inline bool ulna_is_word(const char *text, const char *word) {
    return ulna_starts_with_word(text, word) && !text[strlen(word)];
}

#endif
