#include "runtime/base/error.h"

#include <stdarg.h>
#include <stdio.h>

void ulna_error_set(ulna_error *error, ulna_result code, const char *format, ...) {
    if (!error) {
        return;
    }
    error->code = code;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void ulna_error_prefix(ulna_error *error, const char *format, ...) {
    if (!error) {
        return;
    }
    char place[sizeof error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    const ulna_error cause = *error;
    ulna_error_set(error, cause.code, "%s: %s", place, cause.message);
}
