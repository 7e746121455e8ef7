/* libFuzzer's way into the target that ULNA_FUZZ_TARGET names, and mutations that keep a shape. */
#include "fuzz/targets.h"

#include <ctype.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

/* NOLINTBEGIN(readability-identifier-naming): libFuzzer chooses these names. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
/* NOLINTEND(readability-identifier-naming) */

/* Processor time, since libFuzzer's own limit counts the time that others take from it. */
enum { MOST_SECONDS_FOR_AN_INPUT = 10 };

enum { GLB_SIZE_AT = 8, GLB_JSON_SIZE_AT = 12, GLB_JSON_AT = 20 };

#define PICK(array, seed) (array)[(size_t)rand_r(seed) % (sizeof(array) / sizeof *(array))]

static void stop_slow_input(int signal_number) {
    (void)signal_number;
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static fuzz_function *target;
    if (!target) {
        const char *name = getenv("ULNA_FUZZ_TARGET");
        target = fuzz_find(name ? name : "");
        sigaction(SIGPROF, &(struct sigaction){.sa_handler = stop_slow_input}, NULL);
    }
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = MOST_SECONDS_FOR_AN_INPUT}, NULL);
    target(data, size);
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
    return 0;
}

typedef struct span {
    size_t start, end;
} span;

static int is_in_number(int letter) {
    return isdigit(letter) || letter == '.' || letter == '-';
}

static int is_in_word(int letter) {
    return isalpha(letter) || letter == '_';
}

/* The whole run of such letters that follows a random place. It may be empty. */
static span find_token(const uint8_t *data, size_t size, int (*belongs)(int), unsigned *seed) {
    size_t start = (size_t)rand_r(seed) % size;
    while (start < size && !belongs(data[start])) {
        start++;
    }
    size_t end = start;
    while (start > 0 && belongs(data[start - 1])) {
        start--;
    }
    while (end < size && belongs(data[end])) {
        end++;
    }
    return (span){start, end};
}

/* Swaps a number for an extreme one, or a number or a word for another from the same text. */
static size_t swap_token(uint8_t *data, size_t size, size_t room, unsigned *seed) {
    static const char *const extremes[] = {"0",
                                           "1",
                                           "-1",
                                           "2",
                                           "3",
                                           "7",
                                           "255",
                                           "65535",
                                           "65536",
                                           "2147483647",
                                           "4294967295",
                                           "9223372036854775807",
                                           "1e-40",
                                           "1e-9",
                                           "0.001",
                                           "600000",
                                           "1e19",
                                           "3e38",
                                           "-3e38",
                                           "1e300",
                                           "90",
                                           "-2147483648",
                                           "-9223372036854775807"};
    const int kind = rand_r(seed) % 3;
    int (*belongs)(int) = kind ? is_in_number : is_in_word;
    const span old = find_token(data, size, belongs, seed);
    const span other = find_token(data, size, belongs, seed);
    char text[64];
    if (kind == 1) {
        snprintf(text, sizeof text, "%s", PICK(extremes, seed));
    } else {
        const size_t length = other.end - other.start;
        *(char *)mempcpy(text, data + other.start, length < sizeof text ? length : 0) = '\0';
    }
    const size_t length = strlen(text), changed = size - (old.end - old.start) + length;
    if (changed > room) {
        return size;
    }
    memmove(data + old.start + length, data + old.end, size - old.end);
    mempcpy(data + old.start, text, length);
    return changed;
}

/* Counts and floats at their edges. The last four are also the upper halves of such doubles. */
static void swap_word(uint8_t *data, size_t size, bool aligned, unsigned *seed) {
    static const uint32_t extremes[] = {0,          1,          2,          0xFFFF,     0x10000,
                                        0xFFFFFFFF, 0x7FFFFFFF, 0x80000000, 0x7F800000, 0x49000000,
                                        0x7F7FFFFF, 0xFF7FFFFF, 0x7FF00000, 0x47E00000};
    const size_t at = (size_t)rand_r(seed) % (size - 3) & (aligned ? ~(size_t)3 : ~(size_t)0);
    memcpy(data + at, &PICK(extremes, seed), sizeof *extremes);
}

static void add_to_word(uint8_t *at, size_t amount) {
    uint32_t word;
    memcpy(&word, at, sizeof word);
    word += (uint32_t)amount;
    memcpy(at, &word, sizeof word);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    if (size < GLB_JSON_AT) {
        return LLVMFuzzerMutate(data, size, room);
    }
    const bool is_glb = memcmp(data, "glTF", 4) == 0, is_text = !memchr(data, 0, size);
    const int choice = rand_r(&seed) % 8;
    size_t changed = size;
    if (choice < (is_text ? 5 : is_glb ? 3 : 0)) {
        changed = swap_token(data, size, room, &seed);
    } else if (choice < 4 || (is_glb && choice == 4)) {
        swap_word(data, size, data[0] != 'K', &seed);
    } else {
        /* Offsets in a binary file seldom survive a change of size. */
        changed = LLVMFuzzerMutate(data, size, is_text || choice == 7 ? room : size);
        changed = is_text || choice == 7 ? changed : size;
    }
    if (is_glb && changed >= GLB_JSON_AT) {
        add_to_word(data + GLB_SIZE_AT, changed - size);
        add_to_word(data + GLB_JSON_SIZE_AT, changed - size);
    }
    return changed;
}
