#include "print.h"

#include "command.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FLOAT_DIGITS = 9, LONGEST_FLOAT = 24 };

cli_text cli_bytes(size_t bytes) {
    cli_text out;
    if (bytes < 1000) {
        snprintf(out.text, sizeof out.text, "%zu B", bytes);
    } else {
        const bool mega = bytes >= 1000000;
        snprintf(out.text, sizeof out.text, "%.1f %s", (double)bytes / (mega ? 1e6 : 1e3),
                 mega ? "MB" : "kB");
    }
    return out;
}

cli_text cli_length(double metres) {
    cli_text out;
    const bool small = metres < 0.1;
    snprintf(out.text, sizeof out.text, "%.3g %s", small ? 1e3 * metres : metres,
             small ? "mm" : "m");
    return out;
}

cli_text cli_count(uint32_t count, const char *one, const char *many) {
    cli_text out;
    snprintf(out.text, sizeof out.text, "%u %s", count, count == 1 ? one : many);
    return out;
}

/* Writes `digits` over ten to the power `decimals`, without trailing zeros. */
static char *write_decimal(char *out, uint32_t digits, int decimals) {
    for (; decimals > 0 && digits % 10 == 0; decimals--) {
        digits /= 10;
    }
    char text[LONGEST_FLOAT];
    char *start = text + sizeof text;
    for (; digits > 0 || decimals >= 0; digits /= 10) {
        *--start = (char)('0' + digits % 10);
        if (--decimals == 0) {
            *--start = '.';
        }
    }
    const size_t length = (size_t)(text + sizeof text - start);
    memcpy(out, start, length);
    return out + length;
}

/* printf would take most of the time that posing does, so it gets only the rare magnitudes. */
static char *write_float(char *out, float value) {
    static const double powers[] = {1e0, 1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,
                                    1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17};
    const double size = fabs((double)value);
    if (size != 0 && !(size > 1e-9 && size < 1e9)) {
        return out + (isfinite(size) ? snprintf(out, LONGEST_FLOAT, "%.9g", (double)value)
                                     : snprintf(out, LONGEST_FLOAT, "null"));
    }
    int decimals = size == 0 ? 0 : size < 10 ? FLOAT_DIGITS - 1 : 0;
    while (size != 0 && size * powers[decimals] < powers[FLOAT_DIGITS - 1]) {
        decimals++;
    }
    *out = '-';
    return write_decimal(out + (value < 0), (uint32_t)lrint(size * powers[decimals]), decimals);
}

void cli_print_floats(const float *values, size_t count) {
    char text[16 * LONGEST_FLOAT];
    char *out = text;
    *out++ = '[';
    for (size_t i = 0; i < count; i++) {
        if (out + LONGEST_FLOAT + 2 > text + sizeof text) {
            fwrite(text, 1, (size_t)(out - text), stdout);
            out = text;
        }
        *out = ',';
        out = write_float(out + (i > 0), values[i]);
    }
    *out++ = ']';
    fwrite(text, 1, (size_t)(out - text), stdout);
}

char *cli_quote(const char *text) {
    json_t *string = json_string(text ? text : "");
    char *quoted = json_dumps(string, JSON_ENCODE_ANY);
    json_decref(string);
    return quoted;
}

int cli_print_json(json_t *document) {
    if (!document) {
        return cli_fail("cannot write JSON: a name is not UTF-8, or memory ran out");
    }
    json_dumpf(document, stdout, JSON_COMPACT | JSON_REAL_PRECISION(15));
    putchar('\n');
    json_decref(document);
    return EXIT_SUCCESS;
}

json_t *cli_append(json_t *array, json_t *item) {
    if (json_array_append_new(array, item) != 0) {
        json_decref(array);
        return NULL;
    }
    return array;
}

json_t *cli_texts(const char *const *texts, uint32_t count) {
    json_t *array = json_array();
    for (uint32_t i = 0; i < count; i++) {
        array = cli_append(array, json_string(texts[i]));
    }
    return array;
}
