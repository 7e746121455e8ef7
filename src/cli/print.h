/* Numbers and JSON on stdout. main notices when a write has failed. */
#ifndef ULNA_CLI_PRINT_H
#define ULNA_CLI_PRINT_H

#include "ulna/base.h"

#include <jansson.h>

typedef struct cli_text {
    char text[32];
} cli_text;

/* For people: "12.3 kB" and "0.045 mm". */
cli_text cli_bytes(size_t bytes);
cli_text cli_length(double metres);

/* "1 joint" or "2 joints". */
cli_text cli_count(uint32_t count, const char *one, const char *many);

/* A JSON array whose numbers give back the same floats. What is not finite becomes null. */
void cli_print_floats(const float *values, size_t count);

/* A JSON string with its quotes, to free. NULL if the text is not UTF-8. */
char *cli_quote(const char *text);

/* Prints a document on one line and releases it. Takes NULL, which jansson gives on failure. */
int cli_print_json(json_t *document);

/* Appends to an array. If either is NULL, releases the other and gives NULL. */
json_t *cli_append(json_t *array, json_t *item);

/* An array of strings, or NULL. */
json_t *cli_texts(const char *const *texts, uint32_t count);

#endif
