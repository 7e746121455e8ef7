/* Reading JSON, and quoting it. */
#ifndef ULNA_JSON_H
#define ULNA_JSON_H

#include "import/base/arena.h"

#include <jansson.h>

/*
 * json_loadb, which blames the text when memory runs out. This fails only for want of memory; if
 * the text is at fault, `*root` is NULL and `fault` says why.
 */
ulna_result ulna_json_load(const char *text, size_t size, size_t flags, json_t **root,
                           json_error_t *fault, ulna_error *error);

/* For files that people write by hand. Allows a byte-order mark, and refuses a repeated key. A
 * message gives the line and column. */
ulna_result ulna_json_parse(const char *text, size_t size, json_t **root, ulna_error *error);

/* Any JSON as compact text, with 0.1 written as 0.1. NULL without memory. */
const char *ulna_json_text(const json_t *value, ulna_arena *arena, ulna_error *error);

#endif
