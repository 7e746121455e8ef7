#include "import/base/number.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    LARGEST_EXACT_POWER = 22,
    WIDEST_EXPONENT = 400, /* Past this, every double is zero or infinite. */
};

typedef struct decimal {
    uint64_t digits;
    int64_t exponent;
} decimal;

static bool is_digit(const char *at, const char *end) {
    return at < end && (unsigned)(*at - '0') < 10;
}

static const char *read_sign(const char *at, const char *end, bool *negative) {
    *negative = at < end && *at == '-';
    return at + (at < end && (*at == '-' || *at == '+'));
}

/* Digits that no longer fit are dropped; before the point, they still count for the exponent. */
static const char *read_digits(const char *at, const char *end, bool fraction, decimal *number) {
    for (; is_digit(at, end); at++) {
        if (number->digits < UINT64_C(1000000000000000000)) {
            number->digits = number->digits * 10 + (uint64_t)(*at - '0');
            number->exponent -= fraction;
        } else {
            number->exponent += !fraction;
        }
    }
    return at;
}

static const char *read_exponent(const char *start, const char *end, decimal *number) {
    if (start == end || (*start != 'e' && *start != 'E')) {
        return start;
    }
    bool negative;
    const char *at = read_sign(start + 1, end, &negative);
    if (!is_digit(at, end)) {
        return start;
    }
    int64_t exponent = 0;
    for (; is_digit(at, end); at++) {
        exponent = exponent < INT32_MAX ? exponent * 10 + (*at - '0') : exponent;
    }
    number->exponent += negative ? -exponent : exponent;
    return at;
}

static double to_double(decimal number) {
    static const double powers[LARGEST_EXACT_POWER + 1] = {
        1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
        1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const bool shrink = number.exponent < 0;
    int64_t left = shrink ? -number.exponent : number.exponent;
    left = left < WIDEST_EXPONENT ? left : WIDEST_EXPONENT;
    double value = (double)number.digits;
    while (left > 0) {
        const int64_t step = left < LARGEST_EXACT_POWER ? left : LARGEST_EXACT_POWER;
        value = shrink ? value / powers[step] : value * powers[step];
        left -= step;
    }
    return value;
}

const char *ulna_parse_number(const char *text, const char *end, double *value) {
    bool negative;
    decimal number = {0, 0};
    const char *start = read_sign(text, end, &negative);
    const char *at = read_digits(start, end, false, &number);
    const bool has_point = at < end && *at == '.';
    if (has_point) {
        at = read_digits(at + 1, end, true, &number);
    }
    if (at - start == has_point) {
        return NULL;
    }
    at = read_exponent(at, end, &number);
    *value = negative ? -to_double(number) : to_double(number);
    return at;
}
