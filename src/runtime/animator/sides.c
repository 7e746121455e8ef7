#include "runtime/animator/sides.h"

#include <string.h>

static const char *const pairs[][2] = {
    {"Left", "Right"}, {"left", "right"}, {"LEFT", "RIGHT"}, {"L", "R"}, {"l", "r"}};

enum { SPELLINGS = 2 * sizeof pairs / sizeof *pairs };

bool ulna_other_side(const char *name, size_t *at, char other[ULNA_SIDE_NAME_SIZE]) {
    const size_t length = strlen(name);
    while (length + 2 <= ULNA_SIDE_NAME_SIZE && *at < length * SPELLINGS) {
        const size_t spelling = *at / length, place = *at % length;
        const char *word = pairs[spelling / 2][spelling % 2];
        const char *swapped = pairs[spelling / 2][1 - spelling % 2];
        ++*at;
        if (name[place] == *word && strncmp(name + place, word, strlen(word)) == 0) {
            const size_t end = place + strlen(word), size = strlen(swapped);
            memcpy(other, name, place);
            memcpy(other + place, swapped, size + 1);
            memcpy(other + place + size, name + end, length - end + 1);
            return true;
        }
    }
    return false;
}
