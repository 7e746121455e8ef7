/* Reporting failures. */
#ifndef ULNA_ERROR_H
#define ULNA_ERROR_H

#include "ulna/base.h"

#if defined(__MINGW32__) && !defined(__clang__)
/* There, "printf" means the dialect of the old msvcrt, which MinGW-w64 replaces from C99 on. */
#define ULNA_PRINTF(format_index)                                                                  \
    __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#elif defined(__GNUC__)
#define ULNA_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define ULNA_PRINTF(format_index)
#endif

void ulna_error_set(ulna_error *error, ulna_result code, const char *format, ...) ULNA_PRINTF(3);

/* Puts the place of a failure, then ": ", before its message. */
void ulna_error_prefix(ulna_error *error, const char *format, ...) ULNA_PRINTF(2);

/* Fills `error` and yields `code`. A macro, so that analysers see that it is not ULNA_OK. */
#define ULNA_FAIL(error, code, ...) (ulna_error_set(error, code, __VA_ARGS__), (code))

#endif
