#include "import/bvh/scanner.h"

#include "import/base/letters.h"
#include "import/base/number.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { LONGEST_QUOTE = 40 };

static bool is_line_end(char c) {
    return c == '\n' || c == '\r';
}

/* This takes in the NUL and Ctrl-Z that old tools end a file with. */
static bool is_space(char c) {
    return (unsigned char)c <= ' ';
}

static bool is_punctuation(char c) {
    return c == '{' || c == '}' || c == ':';
}

static bool ends_word(const bvh_scanner *scan, const char *at) {
    return at == scan->end || is_space(*at) || is_punctuation(*at);
}

bool ulna_bvh_skip_space(bvh_scanner *scan) {
    bool in_comment = false;
    const char *at = scan->at;
    for (; at < scan->end && (is_space(*at) || *at == '#' || in_comment); at++) {
        in_comment = *at == '#' || (in_comment && !is_line_end(*at));
    }
    scan->at = at;
    return at < scan->end;
}

bool ulna_bvh_at_line_end(bvh_scanner *scan) {
    while (scan->at < scan->end && is_space(*scan->at) && !is_line_end(*scan->at)) {
        scan->at++;
    }
    return scan->at == scan->end || is_line_end(*scan->at) || *scan->at == '#';
}

bool ulna_bvh_accept(bvh_scanner *scan, const char *word) {
    const size_t length = strlen(word);
    const bool found = ulna_bvh_skip_space(scan) && (size_t)(scan->end - scan->at) >= length &&
                       ulna_starts_with_word(scan->at, word) &&
                       (is_punctuation(*word) || ends_word(scan, scan->at + length));
    scan->at += found ? length : 0;
    return found;
}

ulna_result ulna_bvh_expect(bvh_scanner *scan, const char *word) {
    return ulna_bvh_accept(scan, word) ? ULNA_OK : ulna_bvh_unexpected(scan, word);
}

ulna_result ulna_bvh_number(bvh_scanner *scan, double *number) {
    ulna_bvh_skip_space(scan);
    const char *stop = ulna_parse_number(scan->at, scan->end, number);
    if (!stop || !ends_word(scan, stop) || fabs(*number) > FLT_MAX) {
        *number = 0;
        return ulna_bvh_unexpected(scan, "a finite number such as -1.5");
    }
    scan->at = stop;
    return ULNA_OK;
}

ulna_result ulna_bvh_count(bvh_scanner *scan, const char *what, uint32_t limit, uint32_t *count) {
    double number;
    const ulna_result result = ulna_bvh_number(scan, &number);
    const bool is_count = number >= 0 && number <= limit && number == floor(number);
    *count = is_count ? (uint32_t)number : 0;
    if (result || is_count) {
        return result;
    }
    const ulna_result code = number > limit ? ULNA_ERROR_LIMIT : ULNA_ERROR_FORMAT;
    return ULNA_FAIL(scan->error, code,
                     "%.15g %s: it must be a whole number from 0 to the limit of %u", number, what,
                     limit);
}

size_t ulna_bvh_name(bvh_scanner *scan, const char **name) {
    ulna_bvh_at_line_end(scan);
    *name = scan->at;
    const char *last = scan->at;
    for (; scan->at < scan->end && !is_line_end(*scan->at); scan->at++) {
        if (*scan->at == '{' && ends_word(scan, scan->at + 1)) {
            break;
        }
        last = is_space(*scan->at) ? last : scan->at + 1;
    }
    return (size_t)(last - *name);
}

ulna_result ulna_bvh_unexpected(bvh_scanner *scan, const char *wanted) {
    if (!ulna_bvh_skip_space(scan)) {
        return ULNA_FAIL(scan->error, ULNA_ERROR_FORMAT,
                         "expected %s, but the file ends; it may have been cut short", wanted);
    }
    int length = 0;
    while (length < LONGEST_QUOTE && scan->at + length < scan->end && !is_space(scan->at[length])) {
        length++;
    }
    return ULNA_FAIL(scan->error, ULNA_ERROR_FORMAT, "expected %s, not \"%.*s\"", wanted, length,
                     scan->at);
}

size_t ulna_bvh_line(const bvh_scanner *scan) {
    size_t line = 1;
    for (const char *at = scan->start; at < scan->at && at + 1 < scan->end; at++) {
        line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    }
    return line;
}
