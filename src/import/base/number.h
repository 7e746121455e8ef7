/* Numbers as files hold them. */
#ifndef ULNA_NUMBER_H
#define ULNA_NUMBER_H

#include <float.h>
#include <math.h>

/*
 * Reads a number such as 12, -.5 or 1.5E-03 from the start of [text, end), and returns where it
 * stops, or NULL if there is none. The value is correctly rounded for up to 15 digits, and within
 * a few units of a double's last place beyond that. One too large for a double is infinite.
 * Unlike strtod, it needs no terminator and ignores locales.
 */
const char *ulna_parse_number(const char *text, const char *end, double *value);

/* The nearest finite float. A plain cast is undefined past FLT_MAX. */
static inline float ulna_narrow(double value) {
    return (float)fmax(-FLT_MAX, fmin(value, FLT_MAX));
}

#endif
