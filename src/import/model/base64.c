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

ulna_result ulna_base64_decode(const char *text, size_t length, ulna_arena *arena,
                               const unsigned char **data, size_t *size, ulna_error *error) {
    unsigned char *bytes = ULNA_NEW(arena, length / 4 * 3 + 2, unsigned char, error);
    if (!bytes) {
        return ulna_failure(error);
    }
    unsigned char digits[256];
    fill_digits(digits);
    size_t count = 0;
    uint32_t bits = 0, bit_count = 0;
    for (size_t i = 0; i < length; i++) {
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
