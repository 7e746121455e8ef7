/* JSON that people write by hand. */
#ifndef ULNA_JSON_H
#define ULNA_JSON_H

#include "runtime/base/error.h"

#include <jansson.h>

/* Allows a byte-order mark, and refuses a repeated key. A message gives the line and column. */
ulna_result ulna_json_parse(const char *text, size_t size, json_t **root, ulna_error *error);

#endif
