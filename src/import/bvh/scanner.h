/* Words and numbers of a BVH file. Lines are counted only when a message needs one. */
#ifndef ULNA_BVH_SCANNER_H
#define ULNA_BVH_SCANNER_H

#include "runtime/base/error.h"

typedef struct bvh_scanner {
    const char *start, *at, *end;
    ulna_error *error;
} bvh_scanner;

/* Skips to the next word, past line ends and lines that begin with #. False at the end. */
bool ulna_bvh_skip_space(bvh_scanner *scan);

/* Skips blanks, and tells whether the line has ended. */
bool ulna_bvh_at_line_end(bvh_scanner *scan);

/* Takes the next word if it is this one, in any letter case. */
bool ulna_bvh_accept(bvh_scanner *scan, const char *word);

ulna_result ulna_bvh_expect(bvh_scanner *scan, const char *word);

/* A number that a float can hold. */
ulna_result ulna_bvh_number(bvh_scanner *scan, double *number);

/* A whole number from 0 to `limit`. */
ulna_result ulna_bvh_count(bvh_scanner *scan, const char *what, uint32_t limit, uint32_t *count);

/* Takes the rest of the line up to an opening brace, and returns its length without blanks. */
size_t ulna_bvh_name(bvh_scanner *scan, const char **name);

/* Fails, saying what was wanted and what stands there instead. */
ulna_result ulna_bvh_unexpected(bvh_scanner *scan, const char *wanted);

/* The line that the scanner is on, from 1. */
size_t ulna_bvh_line(const bvh_scanner *scan);

#endif
