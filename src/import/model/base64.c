#include "import/model/base64.h"

#include "import/model/model.h"

#include <string.h>

enum { PADDING = 64, BLANK, INVALID };

static void fill_digits(unsigned char digits[256]) {
    static const char alphabet[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    memset(digits, INVALID, 256);
    for (int i = 0; i < 64; i++) {
        digits[(unsigned char)alphabet[i]] = (unsigned char)i;
    }
    digits['-'] = digits['+'];
    digits['_'] = digits['/'];
    digits['='] = PADDING;
    digits[' '] = digits['\t'] = digits['\r'] = digits['\n'] = BLANK;
}

/* Decodes groups of four digits, up to the first that holds anything else. Returns how many. */
static size_t decode_groups(const unsigned char *text, size_t length,
                            const unsigned char digits[256], unsigned char *bytes) {
    size_t count = 0;
    for (; count < length / 4; count++, text += 4, bytes += 3) {
        const uint32_t a = digits[text[0]], b = digits[text[1]], c = digits[text[2]],
                       d = digits[text[3]];
        if ((a | b | c | d) >= PADDING) {
            break;
        }
        const uint32_t bits = a << 18 | b << 12 | c << 6 | d;
        bytes[0] = (unsigned char)(bits >> 16);
        bytes[1] = (unsigned char)(bits >> 8);
        bytes[2] = (unsigned char)bits;
    }
    return count;
}

ulna_result ulna_base64_decode(const char *text, size_t length, ulna_arena *arena,
                               const unsigned char **data, size_t *size, ulna_error *error) {
    unsigned char *bytes = ULNA_NEW(arena, length / 4 * 3 + 2, unsigned char, error);
    if (!bytes) {
        return ulna_failure(error);
    }
    unsigned char digits[256];
    fill_digits(digits);
    const size_t groups = decode_groups((const unsigned char *)text, length, digits, bytes);
    size_t count = 3 * groups;
    uint32_t bits = 0, bit_count = 0;
    for (size_t i = 4 * groups; i < length; i++) {
        const uint32_t digit = digits[(unsigned char)text[i]];
        if (digit < PADDING) {
            bits = bits << 6 | digit;
            bit_count += 6;
            if (bit_count >= 8) {
                bit_count -= 8;
                bytes[count++] = (unsigned char)(bits >> bit_count);
            }
        } else if (digit == PADDING) {
            bit_count = 0;
        } else if (digit == INVALID) {
            return ULNA_FAIL(error, ULNA_ERROR_FORMAT, "character %zu is not base64", i);
        }
    }
    *data = bytes;
    *size = count;
    return ULNA_OK;
}
